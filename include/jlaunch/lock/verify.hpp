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

// An error for each option that would bring in code that is neither locked, allowed nor the JDK's own.
Findings unlocked_options(const LockFile& file, const Options& options, const Jdk& jdk);

// A class path that a command names under a lock: in the lock's order, less what is empty or does not exist.
SearchPath in_locked_order(const LockFile& file, const SearchPath& named);
// An error for each of its entries, those that manifests add included, that is not locked.
Findings unlocked_entries(const LockFile& file, const ClassPath& class_path);

}  // namespace jlaunch
