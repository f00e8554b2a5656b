// Copies a program into a folder that can move: dependencies in lib/, its own code in app/.
#pragma once

#include "jlaunch/base/parallel.hpp"
#include "jlaunch/builds/build.hpp"
#include "jlaunch/builds/staging_folder.hpp"
#include "jlaunch/classpath/class_path.hpp"
#include "jlaunch/lock/config.hpp"

namespace jlaunch {

struct StageRequest {
  const Build& build;
  const ClassPath& class_path;  // the build's, opened, in its final order
  const Config& config;
  std::string lock_name;
  std::string jdk_home;  // what lies there is not copied
  bool pack = false;     // folders become jars, where that changes nothing that the application finds
};

// The same program, with every path in the staging's tree.
struct Staged {
  Program program;
  ClassPath class_path;
  Config config;
  Words places;  // for each entry of the request's class path
  Words remarks;
};

// Throws Error if the copy would be searched in another order than the original.
Staged stage_program(const StageRequest& request, const StagingFolder& folder, const Progress& progress);

}  // namespace jlaunch
