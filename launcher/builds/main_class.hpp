// Which module of a build is the application, and which class starts it.
#pragma once

#include <string>
#include <vector>

#include "jlaunch/classpath/manifest.hpp"
#include "tool.hpp"

namespace jlaunch {

// The one that --project names, or the only one that can be started. Throws Error with the candidates.
const BuiltModule& choose_module(const std::vector<BuiltModule>& modules, const ToolRequest& request,
                                 const std::string& given_main, int release);

struct MainClass {
  std::string name;
  Manifest manifest;  // the one that names it, if one does
};

// What the build or a manifest names, else the only class with a main method, else the `earlier` choice among
// several. Throws Error with the candidates.
MainClass choose_main_class(const BuiltModule& module, const std::string& earlier, int release);

}  // namespace jlaunch
