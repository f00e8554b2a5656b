// --leaks: prints a report on each occasion, and with --strict turns a leak into an exit status.
#pragma once

#include "jlaunch/command/flags.hpp"
#include "jlaunch/jvm/vm.hpp"

namespace jlaunch {

// Does nothing without the flag. Throws Error at once for a file or a format that no report could be written to.
void add_leak_reports(const Flags& flags, const Jdk& jdk, VmHooks& hooks);

}  // namespace jlaunch
