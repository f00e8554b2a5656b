// What only the real `java` can do: its help, its module listings, its words for a mistake, and a splash screen.
#pragma once

#include "plan.hpp"

namespace jlaunch {

[[nodiscard]] bool needs_real_java(const Plan& plan);
// The plan must have been vetted.
[[noreturn]] void hand_over(const CommandLine& line, const Plan& plan);
// Has `java` report a mistake in its own words. Returns under a lock, since `java` runs agents even to print its usage.
void hand_over_mistake(const CommandLine& line);

}  // namespace jlaunch
