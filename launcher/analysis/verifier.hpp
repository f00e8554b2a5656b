// The part of verification that depends on other classes: it loads some of those that a class names, and compares them.
#pragma once

#include <vector>

#include "loader.hpp"

namespace jlaunch {

// `type` must be usable. Its supertypes are not verified with it.
std::vector<Fault> verify_class(Loader& loader, Class& type);

// What verifying or running throws where a class breaks the format. The method's member may be null.
Fault damaged_code(const Loader& loader, const Declared& method, const Malformed& damage);

}  // namespace jlaunch
