#include "link_loader.hpp"

#include "jlaunch/base/error.hpp"
#include "jvmti_support.hpp"

namespace jlaunch {

LinkLoader::LinkLoader(JavaVM* vm, JNIEnv* env, const Words& urls)
    : env_(env),
      jvmti_(new_jvmti(vm)),
      class_class_(env->FindClass("java/lang/Class")),
      for_name_(env->GetStaticMethodID(class_class_, "forName",
                                       "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;")),
      get_fields_(env->GetMethodID(class_class_, "getFields", "()[Ljava/lang/reflect/Field;")),
      get_message_(env->GetMethodID(env->FindClass("java/lang/Throwable"), "getMessage", "()Ljava/lang/String;")),
      loader_(make_loader(urls)) {}

void LinkLoader::require_no_exception() const {
  if (env_->ExceptionCheck() == 0) return;
  env_->ExceptionDescribe();
  throw Error("link", "cannot make a class loader");
}

jobject LinkLoader::make_loader(const Words& urls) const {
  jclass url_class = env_->FindClass("java/net/URL");
  jmethodID make_url = env_->GetMethodID(url_class, "<init>", "(Ljava/lang/String;)V");
  jobjectArray array = env_->NewObjectArray(static_cast<jsize>(urls.size()), url_class, nullptr);
  for (std::size_t at = 0; at < urls.size(); ++at) {
    const LocalFrame frame(env_);
    jobject url = env_->NewObject(url_class, make_url, env_->NewStringUTF(urls[at].c_str()));
    require_no_exception();
    env_->SetObjectArrayElement(array, static_cast<jsize>(at), url);
  }
  jclass loader_class = env_->FindClass("java/net/URLClassLoader");
  jobject loader =
      env_->NewObject(loader_class, env_->GetMethodID(loader_class, "<init>", "([Ljava/net/URL;)V"), array);
  require_no_exception();
  return loader;
}

LinkFailure LinkLoader::described(jthrowable thrown) const {
  env_->ExceptionClear();
  const std::string type = class_name(jvmti_, env_->GetObjectClass(thrown));
  const std::string message = java_text(env_, env_->CallObjectMethod(thrown, get_message_));
  if (type == "java.lang.OutOfMemoryError") throw Error("link", "out of memory: " + message);
  return {.throws = type.substr(type.rfind('.') + 1), .message = message};
}

std::optional<LinkFailure> LinkLoader::link(const std::string& dotted_name) const {
  const LocalFrame frame(env_);
  jstring name = env_->NewStringUTF(dotted_name.c_str());
  auto* type = static_cast<jclass>(env_->CallStaticObjectMethod(class_class_, for_name_, name, JNI_FALSE, loader_));
  if (jthrowable thrown = env_->ExceptionOccurred()) return described(thrown);
  // Nothing only links a class. Reflection links it first and then loads its fields' types, which a run need never do:
  // so what is thrown counts only if the class is left unlinked.
  env_->CallObjectMethod(type, get_fields_);
  jthrowable thrown = env_->ExceptionOccurred();
  if (thrown == nullptr) return std::nullopt;
  env_->ExceptionClear();
  jint status = 0;
  check_jvmti(jvmti_->GetClassStatus(type, &status), "ask whether a class is linked");
  if ((static_cast<unsigned>(status) & JVMTI_CLASS_STATUS_PREPARED) != 0) return std::nullopt;
  return described(thrown);
}

}  // namespace jlaunch
