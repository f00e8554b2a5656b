// Decides when the start-up phase ends. An application is starting for as long as it keeps reaching new classes.
#pragma once

#include <chrono>
#include <cstdint>

namespace jlaunch {

enum class PhaseStage : std::uint8_t {
  kStarting,
  kProfiling,  // C2 still waits, so that it never compiles from a profile with gaps
  kOver,
};

struct PhaseSample {
  std::chrono::nanoseconds wall{};
  std::chrono::nanoseconds cpu{};  // of the whole process
  std::int64_t classes = 0;
  bool before_main = false;  // hashing the jars is work too, but not the application's
};

class PhaseClock {
 public:
  static constexpr std::chrono::seconds kLongest{60};

  PhaseClock(const PhaseSample& start, std::chrono::milliseconds cpu_bound)
      : start_(start), last_(start), progress_(start), cpu_bound_(cpu_bound) {}

  PhaseStage advance(const PhaseSample& now);

 private:
  PhaseSample start_;
  PhaseSample last_;
  PhaseSample progress_;  // when new classes last came
  std::chrono::milliseconds cpu_bound_;
  std::chrono::nanoseconds busy_{};  // since then
  std::chrono::nanoseconds profiled_{};
  bool profiling_ = false;
};

}  // namespace jlaunch
