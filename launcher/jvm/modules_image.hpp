// lib/modules, the image in which a JDK keeps its classes from 9 on.
//
// The JDK's own libjimage was rejected: it needs libjvm loaded, maps the image for good, and on recent releases asks
// the VM to inflate, so it cannot serve a check that runs beside the VM's boot or without one.
#pragma once

#include <memory>
#include <string>

#include "jlaunch/jvm/jdk_classes.hpp"

namespace jlaunch {

// Throws Error.
std::unique_ptr<const JdkClasses> open_modules_image(const std::string& path);

}  // namespace jlaunch
