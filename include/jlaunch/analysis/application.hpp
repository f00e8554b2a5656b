// What the engine is asked about. One engine serves launch, --lock and --check.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jlaunch/base/finding.hpp"
#include "jlaunch/classpath/class_path.hpp"
#include "jlaunch/jvm/jdk.hpp"

namespace jlaunch {

struct Application {
  ClassPath class_path;
  std::optional<Jdk> jdk;  // none only for `--lock --release N` on a machine without one
  std::string main_class;  // with dots; may be empty
  Words jvm_options;       // as the VM takes them: agents, --add-exports, the module path
  Words entry_points;
  std::vector<Acceptance> accepted;
};

}  // namespace jlaunch
