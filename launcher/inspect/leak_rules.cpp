#include "leak_rules.hpp"

#include <toml++/toml.h>

#include <algorithm>

namespace jlaunch {
namespace {

constexpr std::string_view kLeakRules =
#include "config/leaks.toml.inc"
    ;

std::string rule_text(const toml::node& table, std::string_view key) { return table.at_path(key).value_or(""); }

Words rule_words(const toml::node& table, std::string_view key) {
  Words words;
  if (const toml::array* list = table.at_path(key).as_array()) {
    for (const toml::node& each : *list) words.emplace_back(each.value_or(""));
  }
  return words;
}

}  // namespace

const RootRule& LeakRules::root(std::string_view kind) const { return *std::ranges::find(roots, kind, &RootRule::kind); }

LeakRules built_in_leak_rules() {
  const toml::table file = toml::parse(kLeakRules);
  LeakRules rules{.generators = rule_words(file, "generators"), .plumbing = rule_words(file, "plumbing")};
  for (const toml::node& rule : *file["lifecycle"].as_array()) {
    rules.lifecycles.push_back(
        {rule_text(rule, "field"), rule_words(rule, "dead"), rule_words(rule, "live"), rule_text(rule, "state")});
  }
  for (const toml::node& rule : *file["root"].as_array()) {
    rules.roots.push_back({rule_text(rule, "kind"), rule_words(rule, "through"),
                           rule.at_path("anywhere").value_or(false), rule_text(rule, "cause"), rule_text(rule, "fix")});
  }
  return rules;
}

bool is_listed(const Words& patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern;
  });
}

}  // namespace jlaunch
