// TOML with a fixed shape. Every fault throws Error with the file, the line and the cause.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jlaunch/base/text.hpp"

namespace jlaunch {

struct TomlOrigin {
  std::string path;
  std::string error_kind;
  std::string fix;
};

class TomlTable {
 public:
  static TomlTable parse(std::string_view text, TomlOrigin origin);

  void allow_only(const Words& keys) const;
  [[nodiscard]] bool has(std::string_view key) const;

  // A missing key gives an empty value.
  [[nodiscard]] std::string text(std::string_view key) const;
  [[nodiscard]] std::string required_text(std::string_view key) const;
  [[nodiscard]] std::optional<std::uint64_t> number(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key) const;
  // A lone string counts as a list of one.
  [[nodiscard]] Words texts(std::string_view key) const;
  [[nodiscard]] std::optional<TomlTable> table(std::string_view key) const;
  // Where `short_key` is given, a string in the list stands for a table with only that key.
  [[nodiscard]] std::vector<TomlTable> tables(std::string_view key, std::string_view short_key = {}) const;

  // At the key's line, or the table's if the key is missing.
  [[noreturn]] void fail(std::string_view key, std::string_view cause, std::string_view fix = {}) const;

 private:
  struct Node;

  explicit TomlTable(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::shared_ptr<const Node> node_;
};

// A quoted string on one line. Throws Error for text that is not UTF-8, which TOML cannot hold.
std::string toml_string(std::string_view text);

}  // namespace jlaunch
