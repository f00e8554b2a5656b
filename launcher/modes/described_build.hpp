// The program that --lock or --check is asked about, where a build, a script or a file may supply it.
#pragma once

#include <optional>
#include <string>

#include "jlaunch/builds/build.hpp"
#include "jlaunch/jvm/jdk.hpp"
#include "jlaunch/lock/config.hpp"

namespace jlaunch {

// Runs the build or script that the flags name, showing what it says. With neither, it is the described program.
Build described_build(const CommandLine& line, const Config& config, const std::optional<Jdk>& jdk, int release,
                      const std::string& locked_main = {});

}  // namespace jlaunch
