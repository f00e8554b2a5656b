// Answers libjvm's own calls to `stat`, by changing its import table. The JDK's other libraries, and so all that Java
// code sees of files, are left alone. LD_PRELOAD or an exported symbol would reach every library.
#pragma once

#include <sys/stat.h>

#include <functional>

namespace jlaunch {

using StatFunction = int (*)(const char* path, struct stat* status);

// Call once libjvm is loaded, and once only. Returns what undoes it.
std::function<void()> redirect_stat(StatFunction stand_in);

}  // namespace jlaunch
