// The part of verification that depends on other classes: it loads some of those that a class names, and compares them.
#pragma once

#include <vector>

#include "loader.hpp"

namespace jlaunch {

// `type` must be usable. Its supertypes are not verified with it.
std::vector<Fault> verify_class(Loader& loader, Class& type);

// What verifying or running throws for a method whose code breaks the format.
Fault damaged_code(const Loader& loader, const Declared& method, const Malformed& damage);

}  // namespace jlaunch
