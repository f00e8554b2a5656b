// Finds the JDK to run, without starting it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jlaunch/base/error.hpp"

namespace jlaunch {

struct Jdk {
  std::string home;       // real path; on 8 the folder above jre/, where there is one
  std::string libraries;  // the folder with libjava.so and jvm.cfg
  std::string java;       // the real launcher
  std::string libjvm;
  int release = 0;
  std::string chosen_by;  // for --explain

  // Where rt.jar (8) or the modules image (later) lies: the JVM's `java.home` + "/lib".
  std::string runtime_lib;
};

// `--java-home`, else a shim's own JDK, else JAVA_HOME, else PATH. Under the name `java`, PATH comes before JAVA_HOME.
Jdk find_jdk(const std::optional<std::string>& java_home, std::string_view program_name);

// For a JDK that is built for musl, as Alpine's are.
Error musl_error(std::string_view home);

// Points `libjvm` at the VM that an option such as `-server`, or `-XXaltjvm=`, names. False if jvm.cfg lacks the name.
bool select_vm(Jdk& jdk, std::string_view option);

// Makes `folder` a JAVA_HOME that mirrors `jdk`, with this program as its bin/java.
void make_shim(const Jdk& jdk, const std::string& folder);

}  // namespace jlaunch
