#include "platform.hpp"

#include <algorithm>

#include "class_file.hpp"
#include "names.hpp"

namespace jlaunch {

Platform::Platform(const Application& application)
    : classes_(application.jdk ? JdkClasses::open(*application.jdk) : nullptr),
      release_(application.jdk ? application.jdk->release : application.class_path.release),
      lenient_(release_ < 16) {
  for (const std::string& option : application.jvm_options) take_option(option);
  if (application.class_path.entries.empty()) return;
  // A manifest has this say only under -jar.
  const Manifest& manifest = application.class_path.source(0).manifest();
  if (application.class_path.given.elements.size() != 1 || !manifest.value("Main-Class")) return;
  for (const char* attribute : {"Add-Exports", "Add-Opens"}) {
    append(added_exports_, split_any(manifest.value(attribute).value_or("")));
  }
}

void Platform::take_option(std::string_view option) {
  if (option == "--enable-preview") previews_ = true;
  if (option == "-Xverify:none" || option == "-XX:-BytecodeVerificationRemote") verifies_ = false;
  if (const auto mode = after_prefix(option, "--illegal-access=")) lenient_ = release_ < 17 && *mode != "deny";
  if (const auto modules = after_prefix(option, "--add-modules=")) append(added_modules_, split(*modules, ','));
  if (option.starts_with("--add-exports=") || option.starts_with("--add-opens=")) {
    const Words parts = split(option, '=');
    if (parts.size() == 3) added_exports_.push_back(parts[1]);
  }
}

bool Platform::claims(std::string_view name) const {
  if (!classes_) return false;
  const auto module = classes_->module_of(package_of(name));
  if (!module) return false;
  if (release_ <= 8) return classes_->has(name);
  return !module->starts_with("jdk.incubator.") || contains(added_modules_, *module);
}

bool Platform::exports(std::string_view package) const {
  Package& known = packages_[package];
  known.judged([&] { known.exported = judge_export(package); });
  return known.exported;
}

bool Platform::judge_export(std::string_view package) const {
  if (release_ <= 8 || (lenient_ && !package.starts_with("jdk/internal/"))) return true;
  const std::string_view module = classes_->module_of(package).value_or("");
  if (contains(added_exports_, fmt::format("{}/{}", module, dotted(package)))) return true;
  const ClassFile descriptor(classes_->descriptor_of(module).value_or(""));
  return std::ranges::count(read_module(descriptor).exports, package) != 0;
}

bool has_jdk_like_name(std::string_view name) {
  constexpr std::string_view kPrefixes[] = {
      // NOLINT(modernize-avoid-c-arrays)
      "java/", "javax/", "jdk/", "sun/", "com/sun/", "org/w3c/", "org/xml/", "org/ietf/", "org/omg/"};
  return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

}  // namespace jlaunch
