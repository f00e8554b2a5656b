// From a Maven or Gradle project to the program that it builds. The tool is asked; its files are never interpreted.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "jlaunch/command/flags.hpp"
#include "jlaunch/command/java_command.hpp"

namespace jlaunch {

// A part of the class path that the project itself made.
struct OwnCode {
  std::string name;      // its file name when staged
  bool stamped = false;  // a jar that holds the time of its build, so that no two builds give the same bytes
};

struct Build {
  Program program;
  std::map<std::string, OwnCode> own;  // by path, as in `program`
  Words mutable_paths;                 // globs, beside those of jlaunch.toml
  Words remarks;                       // what was decided on the user's behalf
};

// Whether --maven or --gradle is among the flags. Throws Error for their companions without them.
bool names_a_build(const Flags& flags);

struct BuildConsole {
  bool chatty = false;  // false asks the tool for errors only
  std::function<void(std::string_view line)> show;
};

struct BuildRequest {
  // Its class path comes before the build's, its options after the build's, and its main class in place of the build's.
  Program given;
  int release = 0;
  std::string locked_main;  // settles a choice that the build leaves open
};

// Builds the project that the flags name, and holds its jars to the build's checksums.
Build run_build(const Flags& flags, const BuildRequest& request, const BuildConsole& console);

}  // namespace jlaunch
