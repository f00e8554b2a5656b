// Which options give way when a stronger source sets the same thing.
#pragma once

#include <vector>

#include "jlaunch/command/options.hpp"

namespace jlaunch {

// For each weaker option, the stronger one that takes its place, or null.
std::vector<const Option*> overriding_options(const Words& weaker, const Options& stronger);

}  // namespace jlaunch
