// The digests that tie an archive to its own bytes, and to all that it was made from.
#pragma once

#include <string>

#include "jlaunch/command/options.hpp"
#include "jlaunch/jvm/jdk.hpp"
#include "jlaunch/lock/lock.hpp"

namespace jlaunch {

// The SHA-256 of the digests of its 4 MiB pieces, one a line, so that every CPU can help.
std::string archive_digest(const std::string& path);
// Of the main class, and of each locked file's path and hash, in order.
std::string entries_digest(const Lock& lock);
// Of the files that the class path leads to on this host.
std::string class_path_digest(const Options& options, int release);
// Tells one build of a JDK from another without starting it.
std::string jdk_digest(const Jdk& jdk);

// The JDK's default archive, which a dynamic one builds on. It may not exist.
std::string base_archive(const Jdk& jdk);

}  // namespace jlaunch
