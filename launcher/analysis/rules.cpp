#include "rules.hpp"

#include <toml++/toml.h>

#include <algorithm>

#include "jlaunch/base/glob.hpp"

namespace jlaunch {
namespace {

constexpr std::string_view kRulesText =
#include "config/rules.toml.inc"
    ;

Words rule_words(const toml::node& table, std::string_view key) {
  Words words;
  for (const toml::node& word : *table.at_path(key).as_array()) words.push_back(word.ref<std::string>());
  return words;
}

std::string rule_word(const toml::node& table, std::string_view key) {
  return table.at_path(key).ref<std::string>();
}

}  // namespace

Rules built_in_rules() {
  const toml::table file = toml::parse(kRulesText);
  Rules rules{.placeholders = rule_words(file, "placeholders"),
              .optional_packages = rule_words(file, "optional_packages"),
              .container_packages = rule_words(file, "container_packages"),
              .single_resources = rule_words(file, "single_resources"),
              .logback_files = rule_words(file, "logback_files"),
              .inert_annotations = rule_words(file, "inert_annotations"),
              .importing_annotations = rule_words(file, "importing_annotations"),
              .condition_words = rule_words(file, "condition_words"),
              .failure_words = rule_words(file, "failure_words")};
  for (const toml::node& list : *file["list"].as_array()) {
    rules.lists.push_back(
        {rule_word(list, "reader"), rule_words(list, "files"), list.at_path("forgiving").value_or(false)});
  }
  for (const toml::node& back_end : *file["back_end"].as_array()) {
    rules.back_ends.push_back({rule_word(back_end, "front"), rule_words(back_end, "files")});
  }
  for (const toml::node& loop : *file["loop"].as_array()) {
    rules.loops.push_back({rule_word(loop, "between"), rule_words(loop, "there"), rule_words(loop, "back")});
  }
  return rules;
}

bool starts_with_any(std::string_view text, const Words& prefixes) {
  return std::ranges::any_of(prefixes, [&](const std::string& prefix) { return text.starts_with(prefix); });
}

bool matches_any(std::string_view file, const Words& patterns) {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    const std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) return file == pattern;
    return file.starts_with(pattern.substr(0, star)) && file.ends_with(pattern.substr(pattern.rfind('*') + 1)) &&
           glob_matches(pattern, file);
  });
}

}  // namespace jlaunch
