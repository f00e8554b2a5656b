// What `java` does between the VM's start and the application's: mostly calls into the JDK's LauncherHelper.
// On failure, each returns false and leaves any exception pending.
#pragma once

#include <jni.h>

#include <cstddef>
#include <string>

#include "jlaunch/jvm/vm_launch.hpp"

namespace jlaunch {

// The bytes of the last option such as -Xss2m, or 0.
std::size_t size_option(const Words& options, std::string_view prefix);
// `sun.java.command`, which jps shows.
std::string java_command_text(const VmLaunch& launch, int release);

class JavaMain {
 public:
  JavaMain(JNIEnv* env, const VmLaunch& launch, int release) : env_(env), launch_(launch), release_(release) {}

  bool show_settings(std::size_t stack_size);
  bool print_version();
  // For a missing or unfit main class, the JDK prints its own message and exits.
  bool load();
  bool invoke();

 private:
  jmethodID helper_method(const char* name, const char* signature);
  jobject platform_string(const std::string& bytes);
  jobjectArray argument_array();
  void read_main_shape(bool& is_static, bool& takes_arguments);

  JNIEnv* env_;
  const VmLaunch& launch_;
  int release_;
  jclass helper_ = nullptr;
  jclass main_class_ = nullptr;
};

}  // namespace jlaunch
