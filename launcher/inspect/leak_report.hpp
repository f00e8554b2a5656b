// What was found, as the tree of loaders and as findings.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "census.hpp"
#include "holders.hpp"
#include "jlaunch/inspect/leaks.hpp"

namespace jlaunch {

struct DeadLoader {
  std::string state;
  std::optional<Hold> hold;  // none if no path shows
};

using DeadLoaders = std::map<LoaderId, DeadLoader>;
using MetaspaceUse = std::map<LoaderId, std::int64_t>;

std::vector<LoaderRow> loader_tree(const Census& census, const DeadLoaders& dead, const MetaspaceUse& metaspace);
// One for each way in which loaders are held, the one with the most classes first.
Findings leak_findings(const Census& census, const DeadLoaders& dead, const MetaspaceUse& metaspace);

}  // namespace jlaunch
