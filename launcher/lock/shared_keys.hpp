// Keys that the lock and jlaunch.toml spell alike.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jlaunch/base/toml.hpp"
#include "jlaunch/lock/config.hpp"

namespace jlaunch {

// Empty if the key is missing.
std::string read_sha256(const TomlTable& table, std::string_view key = "sha256");
std::optional<int> read_release(const TomlTable& table);
std::vector<AllowedAgent> read_allowed_agents(const TomlTable& table);
std::vector<Acceptance> read_acceptances(const TomlTable& table);

}  // namespace jlaunch
