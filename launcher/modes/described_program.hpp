// The program that a command line and jlaunch.toml describe together, for --lock and --check.
#pragma once

#include "jlaunch/command/java_command.hpp"
#include "jlaunch/lock/config.hpp"

namespace jlaunch {

// The command line wins. Options in the environment are not read. `default_path` is false where something else will
// supply the class path.
Program described_program(const CommandLine& line, const Config& config, int release, bool default_path = true);

}  // namespace jlaunch
