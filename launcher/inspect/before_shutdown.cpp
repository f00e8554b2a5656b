#include "before_shutdown.hpp"

#include <string_view>

#include "jlaunch/base/error.hpp"
#include "jvmti_support.hpp"

namespace jlaunch {
namespace {

using namespace std::string_view_literals;

// final class jlaunch.BeforeShutdown implements Runnable { public native void run(); }
constexpr std::string_view kBeforeShutdownClass =
    "\xCA\xFE\xBA\xBE\0\0\0\x34"                  // a class file of Java 8
    "\0\x09"                                      // with eight constants
    "\x01\0\x16jlaunch/BeforeShutdown\x07\0\x01"  // 2: this class
    "\x01\0\x10java/lang/Object\x07\0\x03"        // 4: its superclass
    "\x01\0\x12java/lang/Runnable\x07\0\x05"      // 6: its interface
    "\x01\0\x03run\x01\0\x03()V"                  // 7 and 8: its method
    "\x10\x30\0\x02\0\x04\0\x01\0\x06"            // synthetic and final; 2 extends 4 implements 6
    "\0\0"                                        // no fields
    "\0\x01\x01\x01\0\x07\0\x08\0\0"              // one public native method
    "\0\0"sv;                                     // no attributes

// java.lang.Shutdown runs a few Runnables in turn. The one in this slot starts the application's hooks.
constexpr jsize kApplicationHooksSlot = 1;

struct ShutdownDetour {
  void (*call)(JNIEnv*);
  jobject original;
  jmethodID run;
} shutdown_detour;

void JNICALL run_shutdown_detour(JNIEnv* env, jobject /*self*/) {
  shutdown_detour.call(env);
  env->CallVoidMethod(shutdown_detour.original, shutdown_detour.run);
}

template <typename T>
T needed_for_shutdown(JNIEnv* env, T value) {
  if (env->ExceptionCheck() == JNI_FALSE && value) return value;
  env->ExceptionClear();
  throw Error("leaks", "cannot report leaks at exit: this JDK's java.lang.Shutdown is of an unknown kind",
              "run without --leaks");
}

}  // namespace

void call_before_shutdown(JNIEnv* env, void (*call)(JNIEnv*)) {
  const LocalFrame frame(env);
  const auto need = [&](auto value) { return needed_for_shutdown(env, value); };
  need(env->FindClass("java/lang/ApplicationShutdownHooks"));  // initialising it fills the slot
  jclass shutdown = need(env->FindClass("java/lang/Shutdown"));
  jfieldID field = need(env->GetStaticFieldID(shutdown, "hooks", "[Ljava/lang/Runnable;"));
  auto* slots = static_cast<jobjectArray>(need(env->GetStaticObjectField(shutdown, field)));
  jobject original = need(env->GetObjectArrayElement(slots, kApplicationHooksSlot));
  shutdown_detour = {call, need(env->NewGlobalRef(original)),
                     need(env->GetMethodID(env->GetObjectClass(original), "run", "()V"))};

  const auto* bytes = reinterpret_cast<const jbyte*>(kBeforeShutdownClass.data());
  jclass detour = need(env->DefineClass(nullptr, nullptr, bytes, kBeforeShutdownClass.size()));
  std::string name = "run";
  std::string signature = "()V";
  const JNINativeMethod method{name.data(), signature.data(), reinterpret_cast<void*>(&run_shutdown_detour)};
  need(env->RegisterNatives(detour, &method, 1) == JNI_OK);
  env->SetObjectArrayElement(slots, kApplicationHooksSlot, need(env->AllocObject(detour)));
}

}  // namespace jlaunch
