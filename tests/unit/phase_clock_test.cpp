#include "jlaunch/startup/phase_clock.hpp"

#include <doctest/doctest.h>

namespace {

using jlaunch::PhaseStage;
using std::chrono::milliseconds;

class Application {
 public:
  explicit Application(milliseconds bound = milliseconds(600'000)) : clock_({}, bound) {}

  // Lets time pass in steps of 20 ms, each with this much CPU time and this many new classes.
  PhaseStage run(int wall_milliseconds, int cpu_milliseconds, int classes) {
    for (int passed = 0; passed < wall_milliseconds && stage_ != PhaseStage::kOver; passed += 20) {
      now_.wall += milliseconds(20);
      now_.cpu += milliseconds(cpu_milliseconds);
      now_.classes += classes;
      stage_ = clock_.advance(now_);
    }
    return stage_;
  }

 private:
  jlaunch::PhaseClock clock_;
  jlaunch::PhaseSample now_;
  PhaseStage stage_ = PhaseStage::kStarting;
};

}  // namespace

TEST_CASE("the phase lasts while new classes come, and computing ends it by way of profiling") {
  Application application;
  CHECK(application.run(5000, 20, 20) == PhaseStage::kStarting);
  CHECK(application.run(140, 20, 0) == PhaseStage::kProfiling);
  CHECK(application.run(60, 20, 0) == PhaseStage::kOver);
}

TEST_CASE("a short computation within start-up does not end the phase") {
  Application application;
  CHECK(application.run(140, 20, 0) == PhaseStage::kProfiling);
  CHECK(application.run(20, 20, 20) == PhaseStage::kStarting);
}

TEST_CASE("the time that hashing takes is not the application's") {
  jlaunch::PhaseClock clock({}, milliseconds(5000));
  for (int passed = 20; passed < 3000; passed += 20) {
    const milliseconds time(passed);
    REQUIRE(clock.advance({.wall = time, .cpu = time, .before_main = true}) == PhaseStage::kStarting);
  }
}

TEST_CASE("a trickle of classes is no start-up") {
  CHECK(Application().run(200, 20, 1) == PhaseStage::kOver);
}

TEST_CASE("a starved process, or a pause on many CPUs, is not computing") {
  CHECK(Application().run(1000, 1, 0) == PhaseStage::kStarting);
  CHECK(Application().run(60, 640, 0) == PhaseStage::kStarting);
}

TEST_CASE("the phase ends when idle, at its bound in CPU time, and after a minute at the latest") {
  CHECK(Application().run(2000, 0, 0) == PhaseStage::kOver);
  CHECK(Application(milliseconds(1000)).run(1100, 20, 20) == PhaseStage::kOver);
  Application endless;
  CHECK(endless.run(59'000, 20, 20) == PhaseStage::kStarting);
  CHECK(endless.run(1000, 20, 20) == PhaseStage::kOver);
}
