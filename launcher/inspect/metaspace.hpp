// How much Metaspace each loader uses, as `jcmd PID VM.metaspace` gives it, from Java 11 on.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "census.hpp"

namespace jlaunch {

// Bytes, for the loaders that the JVM's answer can be matched with. `libraries` is the folder with libjava.so.
std::map<LoaderId, std::int64_t> metaspace_by_loader(const Census& census, const std::string& libraries);

}  // namespace jlaunch
