#include "metaspace.hpp"

#include <dlfcn.h>

#include "jlaunch/base/paths.hpp"
#include "jlaunch/base/text.hpp"
#include "jvmti_support.hpp"

namespace jlaunch {
namespace {

// Calls the native method behind the DiagnosticCommand MBean, since the MBean itself would load hundreds of classes,
// perhaps into a full Metaspace. Empty where the JDK lacks it.
std::string run_diagnostic_command(JNIEnv* env, const std::string& libraries, const char* command) {
  void* library = dlopen(join_path(libraries, "libmanagement_ext.so").c_str(), RTLD_LAZY);
  if (library == nullptr) return {};
  const auto start = reinterpret_cast<jint (*)(JavaVM*, void*)>(dlsym(library, "JNI_OnLoad"));
  const auto execute = reinterpret_cast<jstring (*)(JNIEnv*, jobject, jstring)>(
      dlsym(library, "Java_com_sun_management_internal_DiagnosticCommandImpl_executeDiagnosticCommand"));
  JavaVM* vm = nullptr;
  env->GetJavaVM(&vm);
  const LocalFrame frame(env);
  jstring answer = nullptr;
  if (start != nullptr && execute != nullptr && start(vm, nullptr) != JNI_ERR) {
    if (jstring request = env->NewStringUTF(command)) answer = execute(env, nullptr, request);
  }
  env->ExceptionClear();
  return java_text(env, answer);
}

std::string_view text_between(std::string_view text, std::string_view before, std::string_view after) {
  const std::size_t end = text.rfind(after);
  const std::size_t start = text.substr(0, end).rfind(before);
  if (end == std::string_view::npos || start == std::string_view::npos) return {};
  return text.substr(start + before.size(), end - start - before.size());
}

// The bytes in use for each type of loader ("" for the bootstrap loader), the newest loader first. An entry reads:
//   7: CLD 0x7f80: "app" instance of java.net.URLClassLoader, 12 classes
//      ... Both: 2 chunks, 6144 bytes capacity, ... 4448 bytes ( 72%) used, ...
std::map<std::string, std::vector<std::int64_t>> parse_metaspace(std::string_view answer) {
  std::map<std::string, std::vector<std::int64_t>> sizes;
  std::int64_t* current = nullptr;
  for (const std::string& line : split(answer, '\n')) {
    if (line.empty()) current = nullptr;
    const bool is_hidden_class = contains(line, "class>, loaded by") || contains(line, "(awaiting unloading)");
    const std::string_view type = text_between(line, "instance of ", ", ");
    if (!is_hidden_class && (!type.empty() || contains(line, ": \"<bootstrap>\", "))) {
      current = &sizes[std::string(type)].emplace_back(0);
    } else if (current != nullptr && contains(line, "%) used")) {
      // The last such line has the sum.
      const std::string_view used = trim(text_between(line, ",", "%) used"));
      *current = parse_integer(used.substr(0, used.find(' '))).value_or(0);
    }
  }
  return sizes;
}

}  // namespace

// The answer names no loader in a way that JNI can follow, but it has them in order of age, as the census does.
std::map<LoaderId, std::int64_t> metaspace_by_loader(const Census& census, const std::string& libraries) {
  auto sizes = parse_metaspace(run_diagnostic_command(census.vm.env, libraries, "VM.metaspace show-loaders scale=1"));
  std::map<Node, LoaderId, std::greater<>> newest_first;
  for (LoaderId id = 0; id < census.loaders.size(); ++id) {
    if (!census.loaders[id].classes.empty()) newest_first[census.loaders[id].classes.front()] = id;
  }
  std::map<std::string, std::vector<LoaderId>> by_type;
  for (const auto& [first_class, id] : newest_first) by_type[census.loaders[id].type].push_back(id);
  std::map<LoaderId, std::int64_t> matched;
  for (const auto& [type, loaders] : by_type) {
    const std::vector<std::int64_t>& of_type = sizes[type];
    if (of_type.size() != loaders.size()) continue;
    for (std::size_t at = 0; at < loaders.size(); ++at) matched[loaders[at]] = of_type[at];
  }
  return matched;
}

}  // namespace jlaunch
