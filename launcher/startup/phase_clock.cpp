#include "jlaunch/startup/phase_clock.hpp"

#include <algorithm>

namespace jlaunch {

PhaseStage PhaseClock::advance(const PhaseSample& now) {
  using std::chrono::milliseconds;
  constexpr std::int64_t kFewClasses = 10;
  constexpr milliseconds kComputing{120};
  constexpr milliseconds kEnoughProfile{60};
  constexpr milliseconds kIdle{2000};

  // Neither a starved process nor a collection on many CPUs may pass for a long computation.
  const auto step = std::min(now.wall - last_.wall, now.cpu - last_.cpu);
  last_ = now;
  busy_ += step;
  profiled_ = profiling_ ? profiled_ + step : milliseconds(0);
  if (now.before_main || now.classes - progress_.classes >= kFewClasses) {
    progress_ = now;
    busy_ = {};
  }
  if (now.wall - progress_.wall >= kIdle || now.wall - start_.wall >= kLongest) return PhaseStage::kOver;
  profiling_ = busy_ >= kComputing || now.cpu - start_.cpu >= cpu_bound_;
  if (!profiling_) return PhaseStage::kStarting;
  return profiled_ >= kEnoughProfile ? PhaseStage::kOver : PhaseStage::kProfiling;
}

}  // namespace jlaunch
