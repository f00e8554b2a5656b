// Spring Boot's executable jar hides its class path from the JVM. These make a plain one of it, in the build's order.
#pragma once

#include <string>

#include "jlaunch/builds/build.hpp"

namespace jlaunch {

// If the program starts Boot's launcher from a jar, unpacks that into `scratch` and starts its Start-Class instead.
void unpack_boot_jar(Build& build, const std::string& scratch, int release);

// The same for a jar that is already unpacked into a folder. Nothing is written.
void open_boot_folder(Build& build, int release);

}  // namespace jlaunch
