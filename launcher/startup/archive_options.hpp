// What JVM options mean for a class archive. The rules are those of HotSpot's filemap.cpp and cdsConfig.cpp.
#pragma once

#include <optional>
#include <string>

#include "jlaunch/command/options.hpp"
#include "jlaunch/lock/lock.hpp"

namespace jlaunch {

// The options that an archive must be made and used with alike, each once, as a dump takes them.
Words options_that_matter(const Options& options, ArchiveKind kind);
// Why a launch cannot use an archive of this kind at all.
std::optional<std::string> archive_obstacle(const Options& options, ArchiveKind kind, int release);
// The options that map the archive, and keep the JVM's remarks about it off standard output unless they are asked for.
Words mapping_options(const std::string& path, ArchiveKind kind, const Options& options, int release);
// A diagnostic flag, which leaves the user's own diagnostic flags as locked or unlocked as they were.
Words with_diagnostic_flag(const std::string& flag, const Options& options);

}  // namespace jlaunch
