// Which loaders should be gone: closed ones, stopped ones, and older copies of the same classes.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "census.hpp"
#include "leak_rules.hpp"

namespace jlaunch {

struct Suspicion {
  std::string state;  // "closed", "stopped", "older copy"
  // Set where a newer loader only resembles this one. They are then peers, not copies, if both are held the same way.
  std::optional<LoaderId> unless_held_like;
};

std::map<LoaderId, Suspicion> suspect_loaders(const Census& census, const LeakRules& rules);

// Whether a class comes from one jar among several places of its loader, and not from the one that the loader began
// with.
bool is_from_library(const Census& census, Node type);

}  // namespace jlaunch
