// One function for each mode. Each returns the exit status, or throws Error or JavaError.
#pragma once

#include "jlaunch/command/command_line.hpp"

namespace jlaunch {

constexpr int kExitFine = 0;
constexpr int kExitFound = 1;   // errors or differences; also `java`'s status for a mistake
constexpr int kExitUnable = 2;  // a mode that does not launch could not do its job
constexpr int kExitRefused = 78;

// With --lock --root, enters that tree and reads the words again there; else gives `line` back.
CommandLine within_named_root(const Words& argv, CommandLine line);

int run_launch(const CommandLine& line);
int run_lock(const CommandLine& line);
int run_check(const CommandLine& line);
int run_train(const CommandLine& line);
int run_which(const CommandLine& line);
int run_explain(const CommandLine& line);
int run_diff(const CommandLine& line);
int run_shim(const CommandLine& line);
int run_help();
int run_version();

}  // namespace jlaunch
