#include "jlaunch/base/toml.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "jlaunch/base/error.hpp"
#include "jlaunch/base/paths.hpp"

namespace jlaunch {

struct TomlDocument {
  TomlOrigin origin;
  toml::table root;
};

namespace {

Error toml_error(const TomlOrigin& origin, std::size_t line, std::string_view cause, std::string_view fix = {}) {
  return {origin.error_kind, fmt::format("{}:{}: {}", shown_path(origin.path), std::max<std::size_t>(line, 1), cause),
          fix.empty() ? origin.fix : std::string(fix)};
}

// What is left after the string that `text` starts with.
std::string_view after_toml_string(std::string_view text) {
  const std::string triple(3, text[0]);
  const std::string quote = text.starts_with(triple) ? triple : triple.substr(2);
  std::size_t at = quote.size();
  while (at < text.size() && !text.substr(at).starts_with(quote)) at += text[at] == '\\' && quote[0] == '"' ? 2 : 1;
  // Quotes just inside the closing three belong to the string.
  return text.substr(std::min(quote == triple ? text.find_first_not_of(quote, at) : at + 1, text.size()));
}

// toml++ bounds nested lists but not the tables that dots in keys make, and it walks those by recursion.
void refuse_deep_keys(std::string_view text, const TomlOrigin& origin) {
  constexpr std::size_t kMostDots = 1000;
  std::size_t dots = 0;
  for (std::string_view rest = text; !rest.empty();) {
    if (rest[0] == '.' && ++dots > kMostDots) {
      const auto line = static_cast<std::size_t>(std::count(text.data(), rest.data(), '\n')) + 1;
      throw toml_error(origin, line, fmt::format("its keys have more dots than the limit of {}", kMostDots));
    }
    const std::size_t skipped = rest[0] == '#' ? std::min(rest.find('\n'), rest.size()) : 1;
    rest = rest[0] == '"' || rest[0] == '\'' ? after_toml_string(rest) : rest.substr(skipped);
  }
}

}  // namespace

struct TomlTable::Node {
  std::shared_ptr<const TomlDocument> document;
  const toml::node* value;
  std::string short_key;

  [[nodiscard]] const toml::node* find(std::string_view key) const {
    if (const toml::table* table = value->as_table()) return table->get(key);
    return key == short_key ? value : nullptr;
  }
};

TomlTable TomlTable::parse(std::string_view text, TomlOrigin origin) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw toml_error(origin, 1, "the file is UTF-16", "save it as UTF-8");
  }
  refuse_deep_keys(text, origin);
  try {
    toml::table root = toml::parse(text);
    const auto document = std::make_shared<const TomlDocument>(TomlDocument{std::move(origin), std::move(root)});
    return TomlTable(std::make_shared<const Node>(Node{.document = document, .value = &document->root}));
  } catch (const toml::parse_error& error) {
    throw toml_error(origin, error.source().begin.line, error.description());
  }
}

void TomlTable::fail(std::string_view key, std::string_view cause, std::string_view fix) const {
  const toml::node* found = node_->find(key);
  throw toml_error(node_->document->origin, (found != nullptr ? found : node_->value)->source().begin.line, cause, fix);
}

void TomlTable::allow_only(const Words& keys) const {
  const toml::table* table = node_->value->as_table();
  if (table == nullptr) return;
  for (const auto& [key, value] : *table) {
    if (contains(keys, key.str())) continue;
    const auto closest = closest_word(to_lower(key.str()), keys);
    fail(key.str(), fmt::format("unknown key `{}`", key.str()),
         closest ? fmt::format("did you mean `{}`?", *closest) : "the keys here are " + join(keys, ", "));
  }
}

bool TomlTable::has(std::string_view key) const {
  return node_->find(key) != nullptr;
}

std::string TomlTable::text(std::string_view key) const {
  const toml::node* found = node_->find(key);
  if (found == nullptr) return {};
  if (!found->is_string()) fail(key, fmt::format("`{}` must be a string in quotes", key));
  return texts(key)[0];
}

std::string TomlTable::required_text(std::string_view key) const {
  std::string value = text(key);
  if (value.empty()) fail(key, fmt::format("`{}` is missing or empty", key));
  return value;
}

std::optional<std::uint64_t> TomlTable::number(std::string_view key) const {
  const toml::node* found = node_->find(key);
  if (found == nullptr) return std::nullopt;
  const std::int64_t value = found->value_exact<std::int64_t>().value_or(-1);
  if (value < 0) fail(key, fmt::format("`{}` must be a whole number, without quotes", key));
  return static_cast<std::uint64_t>(value);
}

bool TomlTable::flag(std::string_view key) const {
  const toml::node* found = node_->find(key);
  if (found != nullptr && !found->is_boolean()) fail(key, fmt::format("`{}` must be true or false", key));
  return found != nullptr && found->value_or(false);
}

Words TomlTable::texts(std::string_view key) const {
  Words words;
  const auto add = [&](const toml::node& item) {
    const auto* word = item.as_string();
    if (word == nullptr) fail(key, fmt::format("`{}` must be a list of strings", key));
    // The system would cut a name short there.
    if (word->get().find('\0') != std::string::npos) fail(key, fmt::format("`{}` holds a NUL character", key));
    words.push_back(word->get());
  };
  const toml::node* found = node_->find(key);
  if (found != nullptr && found->is_array()) {
    for (const toml::node& item : *found->as_array()) add(item);
  } else if (found != nullptr) {
    add(*found);
  }
  return words;
}

std::optional<TomlTable> TomlTable::table(std::string_view key) const {
  const toml::node* found = node_->find(key);
  if (found == nullptr) return std::nullopt;
  if (!found->is_table()) fail(key, fmt::format("`{}` must be a table", key));
  return TomlTable(std::make_shared<const Node>(Node{.document = node_->document, .value = found}));
}

std::vector<TomlTable> TomlTable::tables(std::string_view key, std::string_view short_key) const {
  std::vector<TomlTable> result;
  const toml::node* found = node_->find(key);
  if (found == nullptr) return result;
  const std::string wrong_shape =
      fmt::format("`{}` must be a list of {}tables", key, short_key.empty() ? "" : "strings or ");
  if (!found->is_array()) fail(key, wrong_shape);
  for (const toml::node& item : *found->as_array()) {
    if (!item.is_table() && (short_key.empty() || !item.is_string())) fail(key, wrong_shape);
    result.push_back(TomlTable(std::make_shared<const Node>(
        Node{.document = node_->document, .value = &item, .short_key = std::string(short_key)})));
  }
  return result;
}

std::string toml_string(std::string_view text) {
  if (!is_utf8(text)) {
    throw Error("not-utf8", fmt::format("cannot record {}: it is not UTF-8", text), "rename it, or leave it out");
  }
  std::ostringstream quoted;
  const toml::value<std::string> value{std::string(text)};
  quoted << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return std::move(quoted).str();
}

}  // namespace jlaunch
