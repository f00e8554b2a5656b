#include "jlaunch/modes/modes.hpp"
#include "jlaunch/report/console.hpp"
#include "vetting.hpp"

namespace jlaunch {

int run_check(const CommandLine& line) {
  const Vetting vetting = vet(make_plan(line));
  if (!vetting.warning.empty()) print_line(vetting.warning);
  say_findings(vetting.refusals);
  return vetting.refusals.empty() ? kExitFine : kExitFound;
}

}  // namespace jlaunch
