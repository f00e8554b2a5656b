// One run of a JVM for training, in a forked copy of this process, so that it starts exactly as a launch does.
#pragma once

#include <functional>
#include <string>

#include "jlaunch/startup/training.hpp"

namespace jlaunch {

struct Trial {
  std::string failure;  // empty if it ended well, or ran until it was stopped
  std::string output;   // the last of it
  int status = 0;       // if it ended by itself
  StartTime time;       // until it ended or was stopped
};

// Throws Error if this process is told to end, or the port is taken already.
Trial run_trial(const std::function<int()>& body, const StopRule& stop);

// Reports the end of the output, and throws Error.
[[noreturn]] void fail_training(const Training& training, const std::string& what, const Trial& trial, std::string fix);

// From now on SIGINT, SIGTERM and SIGHUP make the next trial throw, so that its files are cleared away.
void defer_interrupts();
void throw_if_interrupted();

}  // namespace jlaunch
