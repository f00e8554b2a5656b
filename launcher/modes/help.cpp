#include "jlaunch/base/environment.hpp"
#include "jlaunch/modes/modes.hpp"
#include "jlaunch/report/console.hpp"

namespace jlaunch {

int run_help() {
  print_result(
#include "config/help.txt.inc"
  );
  return kExitFine;
}

int run_version() {
  print_line(fmt::format("jlaunch {}", own_version()));
  return kExitFine;
}

}  // namespace jlaunch
