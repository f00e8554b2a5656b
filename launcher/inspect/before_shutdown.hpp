// A call just before the application's shutdown hooks start.
//
// JVMTI's VMDeath comes too late for a leak report: by then the hooks have unregistered themselves, java.util.logging
// has dropped its handlers, and the concurrent collectors have stopped. An ordinary hook would race with all that.
#pragma once

#include <jni.h>

namespace jlaunch {

// `call` runs on the thread that ends the JVM. Once only for a process. Throws Error if this JDK has no place for it.
void call_before_shutdown(JNIEnv* env, void (*call)(JNIEnv*));

}  // namespace jlaunch
