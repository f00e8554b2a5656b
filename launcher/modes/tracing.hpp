// The class trace, at both its ends: a launch writes it, and --check reads it.
#pragma once

#include "jlaunch/jvm/vm.hpp"
#include "jlaunch/report/report.hpp"
#include "plan.hpp"

namespace jlaunch {

// Does nothing without --trace-classes. Call it once `hooks.during_boot` is set. It borrows `plan`.
void add_class_trace(const CommandLine& line, const Plan& plan, VmHooks& hooks);

// The classes in every trace that --trace names.
Words traced_classes(const Flags& flags);
// The entries that hold classes, and supply none of these. Names decide, since a trace's paths may be another host's.
Section unused_jars(const ClassPath& class_path, const Words& traced);

}  // namespace jlaunch
