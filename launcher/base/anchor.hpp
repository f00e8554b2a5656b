// While it boots, the JVM moves the whole process into its performance-data folder and back. Checks run meanwhile, so
// they never give the system a relative path.
#pragma once

#include <string>

namespace jlaunch {

// The working directory at the first use of any path. Empty if it had been removed.
std::string& starting_directory();
// For a system call.
std::string anchored(const std::string& path);

}  // namespace jlaunch
