#include "jlaunch/base/root.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <utility>

#include "anchor.hpp"
#include "jlaunch/base/error.hpp"
#include "jlaunch/base/files.hpp"
#include "jlaunch/base/paths.hpp"

namespace jlaunch {
namespace {

struct EnteredRoot {
  std::string folder;
  Words kept;
};

const EnteredRoot* entered_root = nullptr;

bool is_in_root(std::string_view path) {
  const auto holds_it = [&](const std::string& kept) { return path_inside(kept, path).has_value(); };
  return entered_root != nullptr && std::ranges::none_of(entered_root->kept, holds_it);
}

// As the kernel would, if the tree were "/": neither an absolute link nor ".." leads out of it. No value for a loop.
std::optional<std::string> resolve_in_root(std::string_view path) {
  constexpr int kMostLinks = 40;
  Words pending = split_any(path, "/");
  std::ranges::reverse(pending);
  std::string resolved = "/";
  for (int links = 0; !pending.empty();) {
    const std::string next = normal_path(join_path(resolved, pending.back()));
    pending.pop_back();
    std::error_code not_a_link;
    const std::string target = std::filesystem::read_symlink(entered_root->folder + next, not_a_link);
    if (not_a_link) {
      resolved = next;
      continue;
    }
    if (++links > kMostLinks) return std::nullopt;
    if (target.starts_with('/')) resolved = "/";
    const Words parts = split_any(target, "/");
    pending.insert(pending.end(), parts.rbegin(), parts.rend());
  }
  return resolved;
}

}  // namespace

void enter_root(const std::string& folder, Words kept) {
  if (!is_directory(folder)) throw file_error("enter", folder, file_exists(folder) ? ENOTDIR : ENOENT);
  const std::string real = real_path(folder);
  append(kept, {"/proc", "/sys", "/dev"});
  rebase_relative_paths(normal_path("/" + path_inside(real, real_path(".")).value_or("")));
  static const EnteredRoot root{real, std::move(kept)};
  entered_root = &root;
}

std::string on_disk(std::string path) {
  if (!is_in_root(path)) return path;
  const auto resolved = resolve_in_root(path);
  if (!resolved) throw file_error("read", path, ELOOP);
  return entered_root->folder + *resolved;
}

bool has_entered_root() {
  return entered_root != nullptr;
}

std::optional<std::string> real_path_in_root(std::string_view absolute) {
  if (!is_in_root(absolute)) return std::nullopt;
  return resolve_in_root(absolute).value_or(std::string(absolute));
}

std::string rebase_relative_paths(std::string folder) {
  return std::exchange(starting_directory(), std::move(folder));
}

}  // namespace jlaunch
