#include "jlaunch/builds/repository.hpp"

#include <optional>
#include <pugixml.hpp>

#include "checksums.hpp"
#include "jlaunch/base/files.hpp"
#include "jlaunch/base/paths.hpp"

namespace jlaunch {
namespace {

// What lies between "artifact-version-" and ".jar"; no value if the name is not of that form.
std::optional<std::string> classifier_in(std::string_view file, const Artifact& artifact) {
  auto rest = after_prefix(file, fmt::format("{}-{}", artifact.name, artifact.resolved_version));
  if (!rest || !rest->ends_with(".jar")) return std::nullopt;
  rest->remove_suffix(std::string_view(".jar").size());
  if (rest->empty()) return "";
  return rest->starts_with('-') ? std::optional<std::string>(rest->substr(1)) : std::nullopt;
}

// files-2.1/GROUP/ARTIFACT/VERSION/SHA1/FILE
std::optional<Artifact> in_gradle_cache(const std::string& jar, const Words& parts) {
  const std::size_t end = parts.size();
  if (end < 6 || parts[end - 6] != "files-2.1") return std::nullopt;
  Artifact artifact{jar, parts[end - 5], parts[end - 4], parts[end - 3], parts[end - 3]};
  artifact.classifier = classifier_in(parts.back(), artifact).value_or("");
  return artifact;
}

// GROUP/AS/FOLDERS/ARTIFACT/VERSION/FILE. Only the POM can tell at which folder the group starts.
std::optional<Artifact> in_maven_repository(const std::string& jar, const Words& parts) {
  const std::size_t end = parts.size();
  if (end < 4) return std::nullopt;
  Artifact artifact{jar, "", parts[end - 3], parts[end - 2], parts[end - 2]};
  const auto classifier = classifier_in(parts.back(), artifact);
  const std::string pom = fmt::format("{}/{}-{}.pom", parent_path(jar), artifact.name, artifact.version);
  if (!classifier || !is_regular_file(pom)) return std::nullopt;
  const std::string text = read_file(pom);
  pugi::xml_document document;
  document.load_buffer(text.data(), text.size());
  const pugi::xml_node project = document.document_element();
  artifact.group = trim((project.child("groupId").empty() ? project.child("parent") : project).child_value("groupId"));
  artifact.classifier = *classifier;
  const std::string folder =
      fmt::format("/{}/{}/{}", replace_all(artifact.group, ".", "/"), artifact.name, artifact.version);
  return parent_path(jar).ends_with(folder) ? std::optional(artifact) : std::nullopt;
}

std::optional<Artifact> in_repository(const std::string& path) {
  const std::string jar = absolute_path(path);
  const Words parts = split_any(jar, "/");
  const auto cached = in_gradle_cache(jar, parts);
  return cached ? cached : in_maven_repository(jar, parts);
}

}  // namespace

std::string repository_coordinates(const std::string& jar) {
  return in_repository(jar).value_or(Artifact{}).coordinates();
}

void identify_repository_jars(SearchPath& path) {
  std::vector<Artifact> artifacts;
  for (PathElement& element : path.elements) {
    const auto artifact = element.maven.empty() ? in_repository(element.path) : std::nullopt;
    if (!artifact) continue;
    element.maven = artifact->coordinates();
    artifacts.push_back(*artifact);
  }
  ChecksumBook().require_agreement(artifacts);
}

SearchPath read_class_path_file(const std::string& path) {
  const std::string content = read_file(path);
  std::string_view text = trim(without_byte_order_mark(content));
  // As with -Dmdep.outputFilterFile.
  text = after_prefix(text, "classpath=").value_or(text);
  const Words elements = split_any(text, ":\r\n");
  return elements.empty() ? SearchPath{} : expand_class_path(join(elements, ":"));
}

}  // namespace jlaunch
