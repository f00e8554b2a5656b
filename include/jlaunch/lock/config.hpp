// jlaunch.toml, which people write. Its paths are relative to its own folder; here they are absolute.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jlaunch/base/finding.hpp"

namespace jlaunch {

constexpr bool is_release(std::int64_t number) {
  return number >= 8 && number < 1000;
}

struct AllowedAgent {
  std::string path;    // a glob
  std::string sha256;  // empty allows any content

  bool operator==(const AllowedAgent&) const = default;
};

struct Config {
  std::string path;  // where it is, or would be
  Words class_path;
  std::string main;
  Words jvm_options;
  std::optional<int> release;
  Words options_from_env;
  Words verify;         // globs
  Words mutable_paths;  // globs
  std::vector<AllowedAgent> allow_agents;
  Words entry_points;
  std::vector<Acceptance> accept;
};

// The named file, else ./jlaunch.toml if it exists, else an empty configuration. Throws Error with file and line.
Config load_config(const std::optional<std::string>& named_path);

}  // namespace jlaunch
