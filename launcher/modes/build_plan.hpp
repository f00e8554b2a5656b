// For --check: a plan whose class path comes from a build, which a named lock is then held to.
#pragma once

#include "plan.hpp"

namespace jlaunch {

bool checks_a_build(const Flags& flags);
// Runs the build. The plan uses no lock; what is wrong with the named one is in its `lock_faults`.
Plan plan_build(const CommandLine& line, const Config& config);

}  // namespace jlaunch
