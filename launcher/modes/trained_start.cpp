#include "trained_start.hpp"

#include "jlaunch/base/paths.hpp"
#include "jlaunch/report/console.hpp"
#include "jlaunch/startup/fast_start.hpp"

namespace jlaunch {
namespace {

void say_dropped(std::string_view reason) {
  say(Severity::kWarning, fmt::format("starting without the class archive: {}", reason));
}

}  // namespace

bool is_trained(const Plan& plan) {
  return plan.lock && plan.lock->lock.archive && plan.runs_locked_main;
}

VmLaunch trained_launch(const Plan& plan, bool matches_lock, VmHooks& hooks) {
  VmLaunch launch = plan.vm;
  if (!is_trained(plan)) return launch;
  const FastStart start = plan_fast_start(*plan.lock, plan.jdk, launch, matches_lock);
  if (start.dropped) say_dropped(start.no_archive);
  apply_fast_start(start, *plan.lock, launch, hooks,
                   [] { say_dropped("the JVM turned it down; -Xlog:cds shows why"); });
  return launch;
}

StartOutlook start_outlook(const Plan& plan, bool matches_lock) {
  const FastStart start = plan_fast_start(*plan.lock, plan.jdk, plan.vm, matches_lock);
  StartOutlook outlook{.archive = "the class archive will not be used: " + start.no_archive,
                       .phase = "the start-up phase is off: " + start.no_phase};
  if (start.no_archive.empty())
    outlook.archive = fmt::format("the class archive {} will be used", shown_path(start.archive));
  if (start.no_phase.empty()) {
    outlook.phase = fmt::format("the start-up phase is on, for at most {} ms of CPU time", start.phase_bound.count());
  }
  return outlook;
}

}  // namespace jlaunch
