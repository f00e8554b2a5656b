// A verdict on conflicts, put as what the user should know or type.
#pragma once

#include <string>
#include <vector>

#include "jlaunch/analysis/conflicts.hpp"

namespace jlaunch {

// One line; empty if there are no overlaps.
std::string overlap_summary(const ClassPath& class_path, const std::vector<Overlap>& overlaps);
// The broken links, with a class path that works added to their cure where there is one.
Findings advised_broken_links(const Application& application, const ConflictVerdict& verdict);

}  // namespace jlaunch
