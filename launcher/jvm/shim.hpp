#pragma once

#include <optional>
#include <string>

namespace jlaunch {

// The JDK that `folder` was made from, if it is a shim.
std::optional<std::string> shimmed_home(const std::string& folder);

}  // namespace jlaunch
