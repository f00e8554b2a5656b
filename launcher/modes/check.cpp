#include "jlaunch/modes/modes.hpp"
#include "jlaunch/report/console.hpp"
#include "trained_start.hpp"
#include "vetting.hpp"

namespace jlaunch {

int run_check(const CommandLine& line) {
  const Plan plan = make_plan(line);
  const Vetting vetting = vet(plan);
  if (is_trained(plan)) say(Severity::kNote, start_outlook(plan, vetting.refusals.empty()).archive);
  if (!vetting.warning.empty()) print_line(vetting.warning);
  say_findings(vetting.refusals);
  return vetting.refusals.empty() ? kExitFine : kExitFound;
}

}  // namespace jlaunch
