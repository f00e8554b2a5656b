// Path names, as strings. Only `real_path` and `absolute_path` look at the disk.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace jlaunch {

// An absolute `name` stands for itself.
std::string join_path(std::string_view folder, std::string_view name);
std::string parent_path(std::string_view path);
std::string file_name(std::string_view path);
// Without `.`, `..`, doubled or final slashes, judged by the text alone.
std::string normal_path(std::string_view path);
// Absolute and normal. Links are kept, except those that a `..` passes through.
std::string absolute_path(std::string_view path);
// With every link resolved, as far as the path exists.
std::string real_path(std::string_view path);
// `path` relative to `folder` ("." for the folder itself), if it lies there. Both must be normal.
std::optional<std::string> path_inside(std::string_view folder, std::string_view path);
// For messages: relative where it lies in the working directory.
std::string shown_path(std::string_view path);

}  // namespace jlaunch
