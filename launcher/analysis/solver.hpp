// Looks for an order of the jars in which hidden copies break no link.
//
// Each error knows the swaps that mend it. The search makes the most helpful ones, examines the whole new order, and
// goes back if that leads nowhere. So an order that it gives has been checked; but it may miss one, as it gives up
// early.
#pragma once

#include <optional>
#include <vector>

#include "examination.hpp"
#include "jlaunch/analysis/conflicts.hpp"

namespace jlaunch {

struct Solution {
  std::vector<std::size_t> order;  // of the search path's elements
  Words moves;
};

// "new.jar before old.jar".
std::string spelled_move(const Catalog& catalog, const Swap& swap);
// Null if none matches.
const Acceptance* acceptance_of(const Application& application, const Symptom& symptom);
bool is_unsettled(const ClassPath& path, Unsettled unsettled, const Swap& swap);
// The errors that a swap would mend, less the accepted ones.
std::vector<const Symptom*> broken_links(const Examination& examination);
// `first` examined the order as given, by `plan`, and has broken links.
std::optional<Solution> solve_order(const Examination& first, ExaminationPlan plan);

}  // namespace jlaunch
