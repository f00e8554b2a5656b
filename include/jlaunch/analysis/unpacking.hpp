// Everything that an application loads classes from, as one class path.
#pragma once

#include "jlaunch/analysis/application.hpp"

namespace jlaunch {

struct Unpacked {
  Application application;
  bool in_container = false;  // a WAR that does not start itself
};

// Adds what a Spring Boot jar or a WAR nests, the module path, the appended boot class path, and agents' jars.
Unpacked unpack(const Application& application);

}  // namespace jlaunch
