// Turns symptoms into findings, one for each cause.
#pragma once

#include <optional>
#include <vector>

#include "solver.hpp"

namespace jlaunch {

// The first symptom of each cause leads its finding. `solution` is what the search for a better order came to.
Findings findings_for(const Examination& examination, const std::vector<const Symptom*>& symptoms,
                      const std::optional<Solution>& solution);

}  // namespace jlaunch
