// Holds the disk, and a command, to a lock.
#pragma once

#include "jlaunch/base/finding.hpp"
#include "jlaunch/base/parallel.hpp"
#include "jlaunch/classpath/class_path.hpp"
#include "jlaunch/command/options.hpp"
#include "jlaunch/jvm/jdk.hpp"
#include "jlaunch/lock/lock.hpp"

namespace jlaunch {

// Hashes every byte. An error for each changed, missing and extra file.
Findings verify_files(const LockFile& file, const Progress& progress = {});

// An error for each foreign option that would bring in code that is neither locked, allowed nor the JDK's own.
// `all` has the lock's options too, where they apply.
Findings unlocked_options(const LockFile& file, const Options& foreign, const Options& all, const Jdk& jdk);
// An error for each manifest that this JVM would follow to a URL, such as http:, where nothing can be verified.
Findings unlockable_links(const Lock& lock, const Options& options, int release);

// A class path that a command names under a lock: absolute, in the lock's order, less what is empty or does not exist.
SearchPath in_locked_order(const LockFile& file, const SearchPath& named);
// An error for each of its entries, those that manifests add included, that is not locked.
Findings unlocked_entries(const LockFile& file, const ClassPath& class_path);

}  // namespace jlaunch
