// The start-up phase: cheap compilation while the application starts, full compilation afterwards.
//
// It changes the thresholds at which HotSpot promotes a method, and how much C1 inlines. Once the VM has checked its
// arguments, only its compilation policy reads the thresholds, and every tier that results is one that it also reaches
// by itself when C2 is busy.
// TieredStopAtLevel was rejected: it is read all over HotSpot, and on aarch64 makes C1 leave out a barrier.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "jlaunch/command/options.hpp"
#include "jlaunch/jvm/vm.hpp"

namespace jlaunch {

// Why this launch must not have the phase.
std::optional<std::string> phase_obstacle(const Options& options, int release);

// A thread of its own waits for the VM, and ends with the phase.
void add_phase(int release, std::chrono::milliseconds cpu_bound, VmHooks& hooks);

}  // namespace jlaunch
