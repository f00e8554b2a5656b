#include "jlaunch/analysis/unpacking.hpp"

#include <algorithm>

#include "jlaunch/base/files.hpp"
#include "jlaunch/base/parallel.hpp"
#include "jlaunch/base/paths.hpp"
#include "roots.hpp"

namespace jlaunch {
namespace {

void add_source(ClassPath& path, std::shared_ptr<const Source> source, std::string location) {
  if (std::ranges::count(path.entries, location, &ClassPathEntry::location) != 0) return;
  const std::size_t element = path.given.elements.size();
  path.given.elements.push_back({.path = source->path()});
  path.entries.push_back(
      {.source = std::move(source), .location = std::move(location), .element = element, .named_as = element});
}

// In the archive's order. In an unpacked one, in that of its index.
Words nested_jars(const Source& outer, const Words& folders) {
  Words names;
  const auto index_name = outer.manifest().value("Spring-Boot-Classpath-Index").value_or("BOOT-INF/classpath.idx");
  if (const auto index = outer.kind() == SourceKind::kDirectory ? outer.find(index_name) : std::nullopt) {
    for (const std::string& word : split_any(outer.read(*index), "\"\r\n")) {
      if (word.ends_with(".jar")) names.push_back(word);
    }
  }
  for (const Resource& resource : outer.resources()) {
    if (resource.name.ends_with(".jar") && contains(folders, parent_path(resource.name)))
      names.emplace_back(resource.name);
  }
  return names;
}

Manifest manifest_of(const Source& source) {
  const auto file = source.kind() == SourceKind::kDirectory ? source.find("META-INF/MANIFEST.MF") : std::nullopt;
  return file ? Manifest::parse(source.read(*file)) : source.manifest();
}

void add_nested(Unpacked& unpacked) {
  Application& application = unpacked.application;
  ClassPath& path = application.class_path;
  if (path.entries.empty()) return;
  const ClassPathEntry outer = path.entries.front();
  const bool by_boot = application.main_class.starts_with("org.springframework.boot.loader.");
  const auto start_class = by_boot ? manifest_of(*outer.source).value("Start-Class") : std::nullopt;
  if (!start_class && !application.main_class.empty()) return;
  const auto has_folder = [&](std::string_view folder) {
    return std::ranges::any_of(outer.source->resources(),
                               [&](const Resource& each) { return each.name.starts_with(folder); });
  };
  const std::string top = has_folder("BOOT-INF/") ? "BOOT-INF" : "WEB-INF";
  if (!has_folder(top + "/")) return;
  Words names = {top + "/classes/"};
  append(names, nested_jars(*outer.source, {top + "/lib", top + "/lib-provided"}));
  std::vector<std::shared_ptr<const Source>> sources(names.size());
  parallel_for(names.size(),
               [&](std::size_t at) { sources[at] = Source::open_nested(outer.source, names[at], path.release); });
  for (std::size_t at = 0; at < names.size(); ++at) add_source(path, sources[at], outer.location + "!/" + names[at]);
  if (start_class) application.main_class = trim(*start_class);
  unpacked.in_container = !start_class;
}

Words paths_in_options(const Words& options) {
  Words paths;
  for (const std::string& option : options) {
    if (const auto boot = after_prefix(option, "-Xbootclasspath/a:")) append(paths, split_any(*boot, ":"));
    for (const std::string& path : split_any(after_prefix(option, "--module-path=").value_or(""), ":")) {
      if (!is_directory(path) || file_exists(join_path(path, "module-info.class"))) {
        paths.push_back(path);
        continue;
      }
      for (const std::string& name : list_directory(path)) {
        const std::string module = join_path(path, name);
        if (name.ends_with(".jar") || is_directory(module)) paths.push_back(module);
      }
    }
  }
  append(paths, agent_jars(options));
  return paths;
}

}  // namespace

Unpacked unpack(const Application& application) {
  Unpacked unpacked{.application = application};
  add_nested(unpacked);
  ClassPath& path = unpacked.application.class_path;
  for (const std::string& file : paths_in_options(application.jvm_options)) {
    add_source(path, Source::open(file, path.release), real_path(file));
  }
  return unpacked;
}

}  // namespace jlaunch
