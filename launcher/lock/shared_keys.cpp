#include "shared_keys.hpp"

#include "jlaunch/base/sha256.hpp"

namespace jlaunch {

std::string read_sha256(const TomlTable& table, std::string_view key) {
  if (!table.has(key)) return {};
  const std::string text = table.text(key);
  const auto digest = parse_sha256(text);
  if (!digest) table.fail(key, fmt::format("`{}` must be 64 hexadecimal digits, not \"{}\"", key, text));
  return *digest;
}

std::optional<int> read_release(const TomlTable& table) {
  const auto release = table.number("release");
  if (!release) return std::nullopt;
  if (!is_release(static_cast<std::int64_t>(*release)))
    table.fail("release", "`release` must be a Java release, 8 or later");
  return static_cast<int>(*release);
}

std::vector<AllowedAgent> read_allowed_agents(const TomlTable& table) {
  std::vector<AllowedAgent> agents;
  for (const TomlTable& agent : table.tables("allow_agents", "path")) {
    agent.allow_only({"path", "sha256"});
    agents.push_back({.path = agent.required_text("path"), .sha256 = read_sha256(agent)});
  }
  return agents;
}

std::vector<Acceptance> read_acceptances(const TomlTable& table) {
  std::vector<Acceptance> accepted;
  for (const TomlTable& item : table.tables("accept")) {
    item.allow_only({"kind", "symbol", "reason"});
    accepted.push_back({.kind = std::string(trim(item.required_text("kind"))),
                        .symbol = std::string(trim(item.required_text("symbol"))),
                        .reason = item.required_text("reason")});
  }
  return accepted;
}

}  // namespace jlaunch
