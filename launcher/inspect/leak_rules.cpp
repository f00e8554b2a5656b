#include "leak_rules.hpp"

#include <algorithm>

#include "jlaunch/base/toml.hpp"

namespace jlaunch {
namespace {

constexpr std::string_view kLeakRules =
#include "config/leaks.toml.inc"
    ;

}  // namespace

const RootRule& LeakRules::root(std::string_view kind) const {
  return *std::ranges::find(roots, kind, &RootRule::kind);
}

LeakRules built_in_leak_rules() {
  const TomlTable file = TomlTable::parse(kLeakRules, {"config/leaks.toml", "leaks"});
  LeakRules rules{.generators = file.texts("generators"), .plumbing = file.texts("plumbing")};
  for (const TomlTable& rule : file.tables("lifecycle")) {
    rules.lifecycles.push_back({rule.text("field"), rule.texts("dead"), rule.texts("live"), rule.text("state")});
  }
  for (const TomlTable& rule : file.tables("root")) {
    rules.roots.push_back(
        {rule.text("kind"), rule.texts("through"), rule.flag("anywhere"), rule.text("cause"), rule.text("fix")});
  }
  return rules;
}

bool is_listed(const Words& patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern;
  });
}

}  // namespace jlaunch
