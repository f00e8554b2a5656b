// The checks that stand between a plan and its main method.
#pragma once

#include "jlaunch/base/parallel.hpp"
#include "plan.hpp"

namespace jlaunch {

struct Vetting {
  Findings refusals;
  std::string warning;  // one line about conflicts that break nothing
};

// Throws JavaError for a main jar that `java` refuses too.
Vetting vet(const Plan& plan);

// Everything that keeps the plan's lock from verifying: its files, and what the command would add to them.
Findings lock_violations(const Plan& plan, const LockFile& lock, const Progress& progress = {});

}  // namespace jlaunch
