// Lets this process see an image's tree as "/", for --root. From then on, the functions of files.hpp and paths.hpp
// take and give paths as the image has them.
//
// chroot was rejected: it needs root or a user namespace, which build machines often deny, and it would hide the JDK.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jlaunch/base/text.hpp"

namespace jlaunch {

// The working directory becomes "/", unless it lies in the tree. What lies under `kept` is still this machine's.
// Call it before any thread starts.
void enter_root(const std::string& folder, Words kept);

bool has_entered_root();
// For an absolute path, the one to give to the system. Without a root that is `path` itself.
std::string on_disk(std::string path);
// No value without a root.
std::optional<std::string> real_path_in_root(std::string_view absolute);

// From now on, relative paths start at `folder`. Returns where they started before.
std::string rebase_relative_paths(std::string folder);

}  // namespace jlaunch
