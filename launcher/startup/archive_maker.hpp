// Chooses the kind of archive, records a run of the application, and has the JVM dump the archive.
#pragma once

#include <string>

#include "jlaunch/startup/training.hpp"

namespace jlaunch {

// Leaves an archive that the JVM has been seen to accept at `path`, unless the kind is kNone. Its working files start
// with `path` too.
ArchiveKind make_archive(const Training& training, const std::string& path);

}  // namespace jlaunch
