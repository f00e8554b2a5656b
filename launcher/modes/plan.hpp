// What a launch would do: the JDK, the lock, the class path and the options, each with its reason.
// Planning opens no jar and hashes nothing, so that the VM can start before the checks end.
#pragma once

#include <optional>
#include <string>

#include "jlaunch/analysis/application.hpp"
#include "jlaunch/command/java_command.hpp"
#include "jlaunch/jvm/jdk.hpp"
#include "jlaunch/lock/lock.hpp"

namespace jlaunch {

struct Plan {
  Jdk jdk;
  JavaCommand command;  // what the user asked for

  std::optional<LockFile> lock;
  std::string lock_chosen_by;
  bool pinned = false;
  bool runs_locked_main = false;  // so the lock's options and archive apply
  Findings lock_faults;           // in warn mode, why a named lock is not used

  std::optional<SearchPath> class_path;
  Options options;          // all that the VM will act on, weakest first, less the class path
  Options foreign_options;  // those of them that the lock does not vouch for
  Options left_out;         // the lock's, each with the source that overrides it
  VmLaunch vm;
};

// Throws Error or JavaError. With nothing to run, `vm.main.kind` is kNone.
Plan make_plan(const CommandLine& line);

// The lock that --lockfile or JLAUNCH_LOCKFILE names.
std::optional<std::string> named_lock(const CommandLine& line);
// JLAUNCH_MODE=warn, unless the lock is pinned.
bool only_warns();

// For the modes that ask about a launch: throws Error if there is nothing to ask about.
void require_subject(const Plan& plan);
// Opens the class path, for the engine.
Application application_of(const Plan& plan);

}  // namespace jlaunch
