// All the files that one path in a JVM option brings in. `--lock` locks these, and a launch demands that they be
// locked.
#pragma once

#include <string>
#include <vector>

#include "jlaunch/classpath/class_path.hpp"
#include "jlaunch/command/options.hpp"
#include "jlaunch/lock/lock.hpp"

namespace jlaunch {

struct BroughtCode {
  std::vector<LockedFile> files;  // with absolute paths, not yet measured
  Words globs;                    // where more could appear
};

BroughtCode brought_code(CodeRole role, const std::string& path, int release);

// A class path's entries, with absolute paths, not yet measured.
std::vector<LockedFile> listed_entries(const ClassPath& class_path);
// What an agent's manifest puts on the boot class path.
std::vector<LockedFile> boot_class_path_of(const ClassPathEntry& agent, LockedFile& listed);

}  // namespace jlaunch
