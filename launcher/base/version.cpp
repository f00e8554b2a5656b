#include "jlaunch/base/environment.hpp"

namespace jlaunch {

std::string_view own_version() {
  return JLAUNCH_VERSION;
}

}  // namespace jlaunch
