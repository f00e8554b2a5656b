// Runs Maven or Gradle with an addition from config/, which reports each module that it builds.
#pragma once

#include <string>
#include <vector>

#include "checksums.hpp"
#include "jlaunch/builds/build.hpp"

namespace jlaunch {

struct ToolRequest {
  std::string directory;  // absolute
  std::string project;    // empty for all
  Words arguments;
  std::string java_home;  // empty leaves the choice to the tool
};

struct BuiltArtifact {
  Artifact artifact;
  std::string staged_name;
  Words classes;  // the folders that an own jar was made of
  bool own = false;
  bool reproducible = false;
  bool provided = false;  // not on the runtime class path, though Spring Boot may pack it
};

struct BuiltModule {
  std::string name;
  std::string selector;  // for --project
  std::string directory;
  std::string root;  // of the whole build
  std::vector<BuiltArtifact> code;
  Words packages;  // all that it packaged; a fat jar among them may name the main class
  Words main_classes;
  std::string main_module;
  Words jvm_options;
  std::vector<BuiltArtifact> dependencies;  // in the build's order
};

// Both throw Error if the tool fails, once `console` has been shown its message.
std::vector<BuiltModule> build_with_maven(const ToolRequest& request, const BuildConsole& console);
std::vector<BuiltModule> build_with_gradle(const ToolRequest& request, const BuildConsole& console);

// Without the colours that a tool may write even into a pipe. Blank lines are dropped.
void show_tool_output(std::string_view text, const BuildConsole& console);

}  // namespace jlaunch
