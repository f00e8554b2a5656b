// --trace-classes: records each class as it loads, and reads the record back. docs/trace.md gives the format.
//
// Each line is written at once and whole, so the file is complete however the process dies. Nothing in a line depends
// on the run (no time, address or generated name), so the sorted traces of two hosts compare with `diff`.
#pragma once

#include <jni.h>

#include <functional>
#include <string>

#include "jlaunch/base/text.hpp"
#include "jlaunch/classpath/class_path.hpp"

namespace jlaunch {

struct TraceRequest {
  std::string file;  // `%p` stands for the process id
  std::function<ClassPath()> open_class_path;
  std::function<void(const std::string&)> warn;  // the trace has stopped; the application goes on
};

// For VmHooks. They throw nothing.
struct TraceSteps {
  std::function<void()> during_boot;
  std::function<void(JavaVM*, JNIEnv*)> before_main;
};

// Creates the file, or throws Error.
TraceSteps prepare_class_trace(TraceRequest request);

// The classes in a trace that did not come from the JDK, with dots. Throws Error if the file is no trace.
Words read_traced_classes(const std::string& path);

}  // namespace jlaunch
