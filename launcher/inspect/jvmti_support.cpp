#include "jvmti_support.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "jlaunch/base/error.hpp"
#include "jlaunch/base/text.hpp"

namespace jlaunch {
namespace {

std::string name_of_signature(std::string_view signature) {
  if (signature.starts_with('[')) {
    return name_of_signature(signature.substr(1)) + "[]";
  }
  if (signature.starts_with('L')) {
    // A hidden class's suffix starts with a digit. It follows a dot in its signature, or before 15 a slash.
    std::string name(signature.substr(1, signature.size() - 2));
    std::ranges::replace(name, '/', '.');
    const std::size_t dot = name.rfind('.');
    if (dot != std::string::npos && name[dot + 1] >= '0' && name[dot + 1] <= '9') name[dot] = '/';
    return name;
  }
  constexpr std::array<std::string_view, 9> kPrimitives = {"boolean", "byte",  "char",   "short", "int",
                                                           "long",    "float", "double", "void"};
  return std::string(kPrimitives.at(std::string_view("ZBCSIJFDV").find(signature.front())));
}

jfieldID declared_field(jvmtiEnv* jvmti, jclass type, std::string_view name, std::string_view signature) {
  JvmtiMemory<jfieldID> fields(jvmti);
  jvmti->GetClassFields(type, fields.out_count(), fields.out());
  for (jfieldID field : fields) {
    JvmtiMemory<char> its_name(jvmti);
    JvmtiMemory<char> its_signature(jvmti);
    check_jvmti(jvmti->GetFieldName(type, field, its_name.out(), its_signature.out(), nullptr), "name a field");
    if (name == its_name.get() && signature == its_signature.get()) {
      return field;
    }
  }
  return nullptr;
}

}  // namespace

jvmtiEnv* new_jvmti(JavaVM* vm, const jvmtiCapabilities& capabilities) {
  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK) {
    throw Error("no-jvmti", "this JVM has no JVMTI, so jlaunch cannot look inside it", "use a JDK's server VM");
  }
  check_jvmti(jvmti->AddCapabilities(&capabilities), "get JVMTI capabilities");
  return jvmti;
}

void check_jvmti(jvmtiError result, std::string_view action) {
  if (result != JVMTI_ERROR_NONE) {
    throw Error("jvmti", fmt::format("cannot {}: JVMTI error {}", action, static_cast<int>(result)));
  }
}

void enable_event(jvmtiEnv* jvmti, jvmtiEvent event) {
  check_jvmti(jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr), "listen to the JVM");
}

std::string class_name(jvmtiEnv* jvmti, jclass type) {
  JvmtiMemory<char> signature(jvmti);
  check_jvmti(jvmti->GetClassSignature(type, signature.out(), nullptr), "name a class");
  return name_of_signature(signature.get());
}

jfieldID find_field(jvmtiEnv* jvmti, JNIEnv* env, jclass type, std::string_view name, std::string_view signature) {
  const LocalFrame frame(env);
  // The topmost declaration wins: callers ask for the JDK's fields, and a subclass may reuse their names.
  jfieldID found = nullptr;
  for (; type != nullptr; type = env->GetSuperclass(type)) {
    if (jfieldID field = declared_field(jvmti, type, name, signature)) {
      found = field;
    }
  }
  return found;
}

std::string java_text(JNIEnv* env, jobject string) {
  if (string == nullptr) {
    return {};
  }
  auto* text = static_cast<jstring>(string);
  std::string bytes(static_cast<std::size_t>(env->GetStringUTFLength(text)), '\0');
  env->GetStringUTFRegion(text, 0, env->GetStringLength(text), bytes.data());
  return bytes;
}

std::string given_loader_name(jvmtiEnv* jvmti, JNIEnv* env, jobject loader) {
  if (loader == nullptr) {
    return "bootstrap";
  }
  const LocalFrame frame(env);
  jclass base = env->GetObjectClass(loader);
  while (class_name(jvmti, base) != "java.lang.ClassLoader") {
    base = env->GetSuperclass(base);
  }
  jfieldID field = declared_field(jvmti, base, "name", "Ljava/lang/String;");
  return field == nullptr ? std::string() : java_text(env, env->GetObjectField(loader, field));
}

ProtectionDomains::ProtectionDomains(jvmtiEnv* jvmti, JNIEnv* env, jclass any_class) {
  const LocalFrame frame(env);
  jclass mirror = env->GetObjectClass(any_class);
  field_ = find_field(jvmti, env, mirror, "protectionDomain", "Ljava/security/ProtectionDomain;");
  if (field_ != nullptr) return;
  // Before 24 the field is the JVM's own, behind a native method.
  method_ = env->GetMethodID(mirror, "getProtectionDomain0", "()Ljava/security/ProtectionDomain;");
  env->ExceptionClear();
}

jobject ProtectionDomains::of(JNIEnv* env, jclass type) const {
  if (field_ != nullptr) return env->GetObjectField(type, field_);
  jobject domain = method_ == nullptr ? nullptr : env->CallObjectMethod(type, method_);
  if (env->ExceptionCheck() == JNI_TRUE) env->ExceptionClear();
  return domain;
}

std::string with_process_id(std::string_view name) {
  return replace_all(name, "%p", std::to_string(getpid()));
}

}  // namespace jlaunch
