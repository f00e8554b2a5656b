// Shell patterns for paths. `*` also matches a leading dot, and a `**` part stands for any number of folders.
#pragma once

#include <string>
#include <string_view>

#include "jlaunch/base/text.hpp"

namespace jlaunch {

bool glob_matches(std::string_view pattern, std::string_view path);
// The existing paths that match an absolute pattern, sorted by bytes.
Words expand_glob(std::string_view pattern);
// A pattern that matches only `path`.
std::string escape_glob(std::string_view path);

}  // namespace jlaunch
