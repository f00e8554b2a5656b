// What a trained lock adds to a launch: its class archive and the start-up phase.
//
// The JVM's own checks cannot be relied on. They compare a jar's size and mtime but never its content, JDK 25.0.3 makes
// none for an AOT cache, and a refusal is silent and costs the JDK's default archive too. So all is decided here first.
#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "jlaunch/jvm/vm.hpp"
#include "jlaunch/lock/lock.hpp"

namespace jlaunch {

struct FastStart {
  std::string archive;     // its path, once verified; else empty
  std::string no_archive;  // why not
  bool dropped = false;    // the lock has an archive that this launch cannot use
  Words options;           // for the VM, ahead of all others

  std::chrono::milliseconds phase_bound{0};  // in CPU time; zero for no phase
  std::string no_phase;                      // why not
};

// For a launch of the lock's own program. `files_match` is false where files are known to differ from the lock.
FastStart plan_fast_start(const LockFile& file, const Jdk& jdk, const VmLaunch& launch, bool files_match = true);

// `declined` is called if the JVM turns the archive down after all. The lock must outlive the launch.
void apply_fast_start(const FastStart& start, const LockFile& file, VmLaunch& launch, VmHooks& hooks,
                      std::function<void()> declined);

}  // namespace jlaunch
