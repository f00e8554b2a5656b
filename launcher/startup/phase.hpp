// The start-up phase: cheap compilation while the application starts, full compilation afterwards.
//
// It changes only the thresholds at which HotSpot promotes a method. Once the VM has checked its arguments, nothing but
// its compilation policy reads them, and every tier that results is one that it also reaches by itself when C2 is busy.
// TieredStopAtLevel was rejected: it also changes the code that C1 emits, and on aarch64 leaves out a barrier.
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
