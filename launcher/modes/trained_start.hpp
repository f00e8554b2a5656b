// A trained lock's archive and start-up phase, for the modes that launch or describe a launch.
#pragma once

#include <string>

#include "jlaunch/jvm/vm.hpp"
#include "plan.hpp"

namespace jlaunch {

// Whether the plan runs the main class of a trained lock.
bool is_trained(const Plan& plan);

// The plan's launch, with what training added. Says in one line if the archive is dropped.
VmLaunch trained_launch(const Plan& plan, bool matches_lock, VmHooks& hooks);

struct StartOutlook {
  std::string archive;
  std::string phase;
};

// Whether a launch would use each, and why not. The plan must be trained.
StartOutlook start_outlook(const Plan& plan, bool matches_lock);

}  // namespace jlaunch
