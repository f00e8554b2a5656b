// Learns a start script's command line by running the script, with a stand-in for `java`.
#pragma once

#include "jlaunch/builds/build.hpp"
#include "jlaunch/jvm/jdk.hpp"

namespace jlaunch {

// The JVM that the script ends in, which is not started. If the script fails, `console` is
// shown what it printed.
Build run_start_script(const Words& command, const Jdk& jdk, const BuildConsole& console);

}  // namespace jlaunch
