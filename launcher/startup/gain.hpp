// Times launches with and without what training made, and decides on the start-up phase.
#pragma once

#include <cstdint>
#include <optional>

#include "jlaunch/startup/training.hpp"

namespace jlaunch {

struct Gain {
  std::optional<StartTime> before;
  std::optional<StartTime> after;
  std::uint64_t phase_milliseconds = 0;
};

// Throws Error if the application fails only when it is trained.
Gain measure_gain(const Training& training, const LockedArchive& archive);

}  // namespace jlaunch
