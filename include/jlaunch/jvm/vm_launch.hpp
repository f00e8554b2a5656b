// Everything that starting a JVM takes, with nothing left to expand.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "jlaunch/base/text.hpp"

namespace jlaunch {

// The numbers are those of the JDK's LauncherHelper.
enum class MainKind : std::uint8_t { kNone = 0, kClass = 1, kJar = 2, kModule = 3, kSource = 4 };

struct MainTarget {
  MainKind kind = MainKind::kNone;
  std::string name;  // a class, a jar's path, "module[/class]", or a source file's path
};

// What `java` itself does once the VM is up.
struct LauncherActions {
  bool print_version = false;
  bool version_to_stdout = false;
  bool exit_after_version = false;
  bool dry_run = false;
  std::optional<std::string> show_settings;  // the whole -XshowSettings word
};

struct VmLaunch {
  Words options;  // as the VM takes them, the class path among them
  MainTarget main;
  Words arguments;
  LauncherActions actions;
};

}  // namespace jlaunch
