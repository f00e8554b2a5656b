// config/leaks.toml, which explains each of these.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jlaunch/base/text.hpp"

namespace jlaunch {

struct LifecycleRule {
  std::string field;
  Words dead;
  Words live;
  std::string state;
};

struct RootRule {
  std::string kind;
  Words through;
  bool anywhere = false;
  std::string cause;
  std::string fix;
};

struct LeakRules {
  Words generators;
  Words plumbing;
  std::vector<LifecycleRule> lifecycles;
  std::vector<RootRule> roots;

  [[nodiscard]] const RootRule& root(std::string_view kind) const;
};

LeakRules built_in_leak_rules();
// Whether a list of the rules' names covers this one.
bool is_listed(const Words& patterns, std::string_view name);

}  // namespace jlaunch
