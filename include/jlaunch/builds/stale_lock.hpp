// Whether a lock still says what its build says.
#pragma once

#include "jlaunch/base/finding.hpp"
#include "jlaunch/builds/build.hpp"
#include "jlaunch/classpath/class_path.hpp"
#include "jlaunch/lock/lock.hpp"

namespace jlaunch {

// An error if locking the build now would give other code, another order or another main class. The lock may be a
// staged one. `class_path` is the build's, opened.
Findings stale_lock(const LockFile& file, const Build& build, const ClassPath& class_path);

}  // namespace jlaunch
