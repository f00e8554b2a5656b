#include <utility>

#include "jlaunch/base/paths.hpp"
#include "jlaunch/classpath/name_index.hpp"
#include "jlaunch/jvm/jdk_classes.hpp"
#include "jlaunch/modes/modes.hpp"
#include "jlaunch/report/console.hpp"
#include "plan.hpp"

namespace jlaunch {
namespace {

// A name may be a resource, or a class with dots or slashes.
Words spellings_of(std::string_view name) {
  name = after_prefix(name, "/").value_or(name);
  const std::string_view stem = name.ends_with(".class") ? name.substr(0, name.rfind('.')) : name;
  return {replace_all(stem, ".", "/") + ".class", std::string(name)};
}

std::string copy_place(const ClassPath& class_path, const Copy& copy) {
  const std::string path = shown_path(class_path.source(copy.entry).path());
  return copy.resource.versioned() ? fmt::format("{}, as {}", path, copy.resource.entry->name) : path;
}

// The JDK's classes come before the class path's.
bool print_jdk_class(const std::string& name, const ClassPath& class_path, const NameIndex& index,
                     const JdkClasses& jdk) {
  const std::string file = spellings_of(name)[0];
  const std::string class_name = file.substr(0, file.rfind('.'));
  if (!jdk.has(class_name)) return false;
  const std::string_view module = jdk.module_of(package_of(class_name)).value_or("");
  print_line(name);
  print_line(module.empty() ? "  from   the JDK" : fmt::format("  from   the JDK's module {}", module));
  for (const Copy& copy : index.copies(file)) print_line("  hides  " + copy_place(class_path, copy));
  return true;
}

bool print_suppliers(const std::string& name, const ClassPath& class_path, const NameIndex& index) {
  for (const std::string& spelling : spellings_of(name)) {
    const std::vector<Copy> copies = index.copies(spelling);
    if (copies.empty()) continue;
    print_line(name);
    print_line("  from   " + copy_place(class_path, copies[0]));
    for (std::size_t at = 1; at < copies.size(); ++at) {
      print_line(fmt::format("  hides  {} ({})", copy_place(class_path, copies[at]),
                             same_content(class_path, copies[0], copies[at]) ? "identical" : "differs"));
    }
    return true;
  }
  print_line(fmt::format("{}: nothing on the class path supplies it", name));
  return false;
}

// The JVM looks on the boot class path first, where it follows no manifest, and in agents' jars last.
ClassPath searched_places(const Plan& plan) {
  SearchPath path = plan.class_path.value_or(SearchPath{});
  Words boot;
  for (const Option& option : plan.options) {
    const auto code = code_option(option.text);
    if (code && code->role == CodeRole::kJavaAgent) path.elements.push_back({.path = code->paths[0]});
    if (code && code->prefix.starts_with("-Xbootclasspath")) append(boot, code->paths);
  }
  ClassPath places = open_class_path(std::move(path), multi_release_version(plan.options, plan.jdk.release));
  auto next = places.entries.begin();
  for (const std::string& file : boot) {
    next = places.entries.insert(next, {.source = Source::open(file, 8), .element = places.given.elements.size()}) + 1;
    places.given.elements.push_back({.path = file});
  }
  return places;
}

}  // namespace

int run_which(const CommandLine& line) {
  const Plan plan = make_plan(line);
  require_subject(plan);
  const ClassPath places = searched_places(plan);
  const NameIndex index(places, Directories::kProbed);
  const auto jdk = JdkClasses::open(plan.jdk);
  bool found_all = true;
  for (const std::string& name : line.flags.values("--which")) {
    if (print_jdk_class(name, places, index, *jdk)) continue;
    found_all = print_suppliers(name, places, index) && found_all;
  }
  return found_all ? kExitFine : kExitFound;
}

}  // namespace jlaunch
