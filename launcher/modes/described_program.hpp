// The program that a command line and jlaunch.toml describe together, for --lock and --check.
#pragma once

#include "jlaunch/command/java_command.hpp"
#include "jlaunch/lock/config.hpp"

namespace jlaunch {

// The command line wins. Options in the environment are not read.
Program described_program(const CommandLine& line, const Config& config, int release);

}  // namespace jlaunch
