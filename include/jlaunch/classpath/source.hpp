// One jar or directory, as one Java release sees it. It may be used from many threads.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jlaunch/base/text.hpp"
#include "jlaunch/base/zip.hpp"
#include "jlaunch/classpath/manifest.hpp"

namespace jlaunch {

enum class SourceKind : std::uint8_t {
  kJar,
  kDirectory,
  kAbsent,
  kNotAJar,  // such as a .pom: it keeps its place and supplies nothing
  kBroken,   // meant as a jar, but the JVM would skip it in silence
};

// A file that a source supplies. It is valid as long as its source.
struct Resource {
  std::string_view name;            // "a/B.class", also where it is stored under META-INF/versions/
  const ZipEntry* entry = nullptr;  // null in a directory

  [[nodiscard]] bool versioned() const { return entry != nullptr && entry->name.starts_with("META-INF/versions/"); }
};

class Source {
 public:
  // What a file holds never makes this throw: see kind() and problem().
  static std::shared_ptr<const Source> open(const std::string& path, int release);
  // A jar inside `outer`, or with a name that ends in "/" a folder inside it. Its path is "outer!/name".
  static std::shared_ptr<const Source> open_nested(const std::shared_ptr<const Source>& outer, std::string_view name,
                                                   int release);
  // A place that supplies nothing.
  static std::shared_ptr<const Source> absent(const std::string& path);

  [[nodiscard]] SourceKind kind() const { return kind_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::string& problem() const { return problem_; }
  [[nodiscard]] const Manifest& manifest() const { return manifest_; }
  [[nodiscard]] bool multi_release() const { return multi_release_; }
  // The relative URLs that it adds to the search: its manifest's Class-Path, and the jars of an INDEX.LIST.
  [[nodiscard]] const Words& links() const { return links_; }
  // Null unless it is a jar.
  [[nodiscard]] const Zip* zip() const { return zip_.get(); }

  // Its files; of two with one name, the later is the one that the JVM loads. A directory is walked on first use.
  [[nodiscard]] const std::vector<Resource>& resources() const;
  // A linear search in a jar: use NameIndex for many names. In a directory the result borrows `name`.
  [[nodiscard]] std::optional<Resource> find(std::string_view name) const;
  // Throws Error, naming this source and the resource.
  [[nodiscard]] std::string read(const Resource& resource) const;

 private:
  void load_jar(std::shared_ptr<const Zip> zip, std::string_view folder, int release);
  void read_manifest(int release);
  void list_jar(std::string_view folder, int release);

  SourceKind kind_ = SourceKind::kAbsent;
  std::string path_;
  std::string problem_;
  std::shared_ptr<const Zip> zip_;
  Manifest manifest_;
  bool multi_release_ = false;
  Words links_;
  mutable std::mutex walk_mutex_;
  mutable bool walked_ = false;
  mutable Words file_names_;
  mutable std::vector<Resource> resources_;
};

// "group:artifact:version" of each pom.properties in a jar, sorted. A fat jar has several.
Words embedded_coordinates(const Source& source);
// The jar's own coordinates, where its metadata leaves no doubt; else empty.
std::string own_coordinates(const Source& source);

}  // namespace jlaunch
