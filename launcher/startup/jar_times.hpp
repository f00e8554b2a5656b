// The JVM turns an archive down when a jar's mtime is not the one that it saw in training, and image builders change
// mtimes. The lock's hashes are the better check, so while the VM boots, libjvm alone is shown the recorded times.
//
// Setting the files' times was rejected: it writes to disk, and copies every jar into a new layer of the image.
#pragma once

#include <cstdint>
#include <vector>

#include "jlaunch/jvm/vm.hpp"
#include "jlaunch/lock/lock.hpp"

namespace jlaunch {

// In seconds, for each entry and then each file of the lock; zero for what is not a regular file.
std::vector<std::int64_t> jar_times(const LockFile& file);

// Adds nothing where the times are still as recorded.
void show_recorded_times(const LockFile& file, const std::vector<std::int64_t>& recorded, VmHooks& hooks);

}  // namespace jlaunch
