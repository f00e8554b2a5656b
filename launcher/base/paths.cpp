#include "jlaunch/base/paths.hpp"

#include <cstdlib>
#include <filesystem>
#include <memory>

#include "anchor.hpp"
#include "jlaunch/base/error.hpp"
#include "jlaunch/base/root.hpp"
#include "jlaunch/base/text.hpp"

namespace jlaunch {

std::string& starting_directory() {
  // Never destroyed: other threads may use it while the process exits.
  static std::string& directory = *[] {
    std::error_code ignored;
    return new std::string(std::filesystem::current_path(ignored));
  }();
  return directory;
}

std::string anchored(const std::string& path) {
  return path.empty() ? path : on_disk(join_path(starting_directory(), path));
}

std::string join_path(std::string_view folder, std::string_view name) {
  if (name.starts_with('/') || folder.empty()) return std::string(name);
  return std::string(folder).append(folder.ends_with('/') ? "" : "/").append(name);
}

std::string parent_path(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return std::string(path.substr(0, slash == 0 ? 1 : slash));
}

std::string file_name(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

std::string normal_path(std::string_view path) {
  std::string normal = std::filesystem::path(path).lexically_normal();
  if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  return normal.empty() ? "." : normal;
}

std::string absolute_path(std::string_view path) {
  std::string full = join_path(starting_directory(), path);
  if (!full.starts_with('/')) throw Error("file", "the working directory no longer exists", "change to one that does");
  full += '/';
  const std::size_t up = full.rfind("/../");
  if (up != std::string::npos) full = real_path(full.substr(0, up + 3)) + full.substr(up + 3);
  return normal_path(full);
}

std::string real_path(std::string_view path) {
  std::string text(path.empty() ? "." : path);
  if (auto rooted = real_path_in_root(join_path(starting_directory(), text))) return *rooted;
  const std::unique_ptr<char, void (*)(void*)> resolved(realpath(anchored(text).c_str(), nullptr), std::free);
  if (resolved) return resolved.get();
  const std::string parent = parent_path(text);
  if (parent == text) return text;
  return normal_path(join_path(real_path(parent), file_name(text)));
}

std::optional<std::string> path_inside(std::string_view folder, std::string_view path) {
  if (path == folder) return ".";
  const auto rest = after_prefix(path, join_path(folder, ""));
  return rest ? std::optional<std::string>(*rest) : std::nullopt;
}

std::string shown_path(std::string_view path) {
  const std::string& here = starting_directory();
  if (here.empty() || here == "/") return std::string(path);
  return path_inside(here, path).value_or(std::string(path));
}

}  // namespace jlaunch
