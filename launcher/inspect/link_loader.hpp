// Loads and links classes through JNI, in a URLClassLoader of their own.
#pragma once

#include <jvmti.h>

#include <optional>
#include <string>

#include "jlaunch/inspect/link_check.hpp"

namespace jlaunch {

class LinkLoader {
 public:
  LinkLoader(JavaVM* vm, JNIEnv* env, const Words& urls);

  // What the JVM throws, if it does.
  [[nodiscard]] std::optional<LinkFailure> link(const std::string& dotted_name) const;

 private:
  [[nodiscard]] jobject make_loader(const Words& urls) const;
  [[nodiscard]] LinkFailure described(jthrowable thrown) const;
  void require_no_exception() const;

  JNIEnv* env_;
  jvmtiEnv* jvmti_;
  jclass class_class_;
  jmethodID for_name_;
  jmethodID get_fields_;
  jmethodID get_message_;
  jobject loader_;
};

}  // namespace jlaunch
