#include "jlaunch/analysis/main_methods.hpp"

#include <set>

#include "class_file.hpp"

namespace jlaunch {
namespace {

bool can_be_started(const ClassFile& file) {
  // Since then, main need not be public or static, nor take arguments.
  constexpr int kFirstWithSimpleMain = 25;
  const Member* main = file.method(signature_of("main", "([Ljava/lang/String;)V"));
  if (file.release() < kFirstWithSimpleMain)
    return main != nullptr && main->is(Flag::kPublic) && main->is(Flag::kStatic);
  if (main == nullptr) main = file.method(signature_of("main", "()V"));
  return main != nullptr && !main->is(Flag::kPrivate) && (main->is(Flag::kStatic) || !file.is(Flag::kAbstract));
}

}  // namespace

Words main_classes_in(const Source& source) {
  std::set<std::string> names;
  for (const Resource& resource : source.resources()) {
    if (!resource.name.ends_with(".class")) continue;
    try {
      const ClassFile file(source.read(resource));
      const bool in_its_place = resource.name == fmt::format("{}.class", file.name());
      if (in_its_place && can_be_started(file)) names.insert(replace_all(file.name(), "/", "."));
    } catch (const Malformed&) {
      continue;
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace jlaunch
