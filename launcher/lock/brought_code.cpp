#include "brought_code.hpp"

#include <algorithm>
#include <utility>

#include "jlaunch/base/glob.hpp"
#include "jlaunch/base/paths.hpp"

namespace jlaunch {
namespace {

LockedFile listed_path(const std::string& path) {
  return {.path = absolute_path(path), .kind = file_status(path).kind};
}

std::string entry_path(const ClassPath& class_path, const ClassPathEntry& entry) {
  return entry.named_as ? absolute_path(class_path.given.elements[*entry.named_as].path) : entry.location;
}

bool is_linked_as_folder(const ClassPathEntry& entry, const ClassPathEntry& via) {
  return std::ranges::any_of(via.source->links(), [&](const std::string& link) {
    return resolve_link(via.location, link) == join_path(entry.location, "");
  });
}

BroughtCode folder_contents(const std::string& folder, const Words& patterns) {
  BroughtCode code;
  for (const std::string& pattern : patterns) {
    code.globs.push_back(join_path(escape_glob(absolute_path(folder)), pattern));
    for (const std::string& match : expand_glob(code.globs.back())) {
      code.files.push_back(listed_path(match));
      if (file_name(match) == "module-info.class") code.files.push_back(listed_path(parent_path(match)));
    }
  }
  return code;
}

}  // namespace

std::vector<LockedFile> listed_entries(const ClassPath& class_path) {
  std::vector<LockedFile> files;
  for (const ClassPathEntry& entry : class_path.entries) {
    LockedFile file = listed_path(entry_path(class_path, entry));
    file.links = entry.source->links();
    file.multi_release = entry.source->multi_release();
    if (entry.named_as) {
      const PathElement& element = class_path.given.elements[*entry.named_as];
      file.maven = element.maven;
      file.is_mutable = normal_path(element.path) == "." || file_name(element.path) == ".";
    } else if (entry.via) {
      file.via = entry_path(class_path, class_path.entries[*entry.via]);
      file.is_mutable = is_linked_as_folder(entry, class_path.entries[*entry.via]);
    }
    files.push_back(std::move(file));
  }
  return files;
}

std::vector<LockedFile> boot_class_path_of(const ClassPathEntry& agent, LockedFile& listed) {
  std::vector<LockedFile> files;
  for (const std::string& link : split_any(agent.source->manifest().value("Boot-Class-Path").value_or(""))) {
    const auto target = resolve_link(agent.location, link);
    if (!target) continue;
    files.push_back(listed_path(*target));
    files.back().via = listed.path;
    listed.links.push_back(files.back().kind == FileKind::kDirectory ? join_path(link, "") : link);
  }
  return files;
}

BroughtCode brought_code(CodeRole role, const std::string& path, int release) {
  if (role == CodeRole::kJarFolders) return folder_contents(path, {"*"});
  if (role == CodeRole::kModulePath && is_directory(path) && !file_exists(join_path(path, "module-info.class"))) {
    BroughtCode code = folder_contents(path, {"*.jar", "module-info.class", "*/module-info.class"});
    // With nothing in it to miss, a jar could take the folder's place unseen.
    if (code.files.empty()) code.files.push_back(listed_path(path));
    return code;
  }
  if (role != CodeRole::kJavaAgent && role != CodeRole::kClassPath && role != CodeRole::kBootClassPath) {
    return {.files = {listed_path(path)}};
  }
  const ClassPath class_path = open_class_path(literal_class_path({path}), release);
  BroughtCode code{.files = listed_entries(class_path)};
  if (role == CodeRole::kJavaAgent) {
    for (LockedFile& file : boot_class_path_of(class_path.entries[0], code.files[0]))
      code.files.push_back(std::move(file));
  }
  return code;
}

}  // namespace jlaunch
