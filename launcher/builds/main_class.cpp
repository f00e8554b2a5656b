#include "main_class.hpp"

#include <algorithm>
#include <functional>

#include "jlaunch/analysis/main_methods.hpp"
#include "jlaunch/base/error.hpp"
#include "jlaunch/base/paths.hpp"
#include "jlaunch/classpath/class_files.hpp"

namespace jlaunch {
namespace {

void add_from_manifest(const std::string& jar, int release, std::vector<MainClass>& declared) {
  const Manifest manifest = Source::open(jar, release)->manifest();
  const auto name = manifest.value("Start-Class") ? manifest.value("Start-Class") : manifest.value("Main-Class");
  if (name) declared.push_back({std::string(trim(*name)), manifest});
}

// The most certain first: a plugin's setting may name a code generator, but what is packaged is meant to be run.
std::vector<MainClass> declared_main_classes(const BuiltModule& module, int release) {
  std::vector<MainClass> declared;
  for (const std::string& jar : module.packages) add_from_manifest(jar, release, declared);
  for (const std::string& name : module.main_classes) declared.push_back({file_name(trim(name))});
  for (const BuiltArtifact& code : module.code) add_from_manifest(code.artifact.file, release, declared);
  return declared;
}

bool holds_class(const std::vector<BuiltArtifact>& artifacts, const std::string& name, int release) {
  const std::string file = class_file_of(name);
  return std::ranges::any_of(artifacts, [&](const BuiltArtifact& each) {
    const auto source = Source::open(each.artifact.file, release);
    return source->find(file) || source->find("BOOT-INF/classes/" + file);
  });
}

Words classes_with_main(const BuiltModule& module, int release) {
  Words names;
  for (const BuiltArtifact& code : module.code)
    append(names, main_classes_in(*Source::open(code.artifact.file, release)));
  return names;
}

bool is_named(const BuiltModule& module, const ToolRequest& request) {
  const std::string& name = request.project;
  return name == module.name || name == ":" + module.name || name == module.selector ||
         real_path(join_path(request.directory, name)) == real_path(module.directory);
}

}  // namespace

const BuiltModule& choose_module(const std::vector<BuiltModule>& modules, const ToolRequest& request,
                                 const std::string& given_main, int release) {
  const auto declares_own_main = [&](const BuiltModule& module) {
    return std::ranges::any_of(declared_main_classes(module, release),
                               [&](const MainClass& main) { return holds_class(module.code, main.name, release); });
  };
  using Test = std::function<bool(const BuiltModule&)>;
  const std::vector<Test> by_name = {[&](const BuiltModule& module) { return is_named(module, request); },
                                     // Gradle reports only the project that it was asked for.
                                     [&](const BuiltModule& module) { return module.selector.starts_with(':'); }};
  const std::vector<Test> by_main = {
      [&](const BuiltModule& module) { return holds_class(module.code, given_main, release); },
      [&](const BuiltModule& module) { return declares_own_main(module); },
      [&](const BuiltModule& module) { return !declared_main_classes(module, release).empty(); },
      [&](const BuiltModule& module) { return !classes_with_main(module, release).empty(); },
      [](const BuiltModule&) { return true; }};
  for (const Test& test : request.project.empty() ? by_main : by_name) {
    Words names;
    const BuiltModule* chosen = nullptr;
    for (const BuiltModule& module : modules) {
      if (!test(module)) continue;
      chosen = &module;
      names.push_back(module.selector.starts_with(':') ? module.selector : module.name);
    }
    if (names.size() == 1) return *chosen;
    if (names.empty()) continue;
    throw Error("build",
                fmt::format("{} has several modules that could be the application: {}", shown_path(request.directory),
                            join(names, ", ")),
                fmt::format("choose one, as in --project {}", names[0]));
  }
  throw Error(
      "build",
      fmt::format("{} builds no jar", request.project.empty() ? shown_path(request.directory) : request.project),
      "name the application's module with --project");
}

MainClass choose_main_class(const BuiltModule& module, const std::string& earlier, int release) {
  const std::vector<MainClass> declared = declared_main_classes(module, release);
  for (const MainClass& main : declared) {
    if (holds_class(module.code, main.name, release) || holds_class(module.dependencies, main.name, release))
      return main;
  }
  if (!declared.empty()) return declared[0];
  const Words candidates = classes_with_main(module, release);
  if (candidates.size() == 1) return {candidates[0]};
  if (contains(candidates, earlier)) return {earlier};
  const std::string problem = candidates.empty() ? "none of its classes has a main method"
                                                 : "these classes have a main method: " + join(candidates, ", ");
  throw Error("build", fmt::format("the build names no main class for {}, and {}", module.name, problem),
              "put the main class at the end of the command");
}

}  // namespace jlaunch
