// The checksums that builds keep of their dependencies.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "jlaunch/base/text.hpp"

namespace jlaunch {

struct Checksum {
  std::string algorithm;  // "md5", "sha1", "sha256" or "sha512"
  Words allowed;          // in hex; any one will do
  std::string kept_in;
};

using Checksums = std::vector<Checksum>;

struct Artifact {
  std::string file;
  std::string group;  // empty for a plain file
  std::string name;
  std::string version;
  std::string resolved_version;  // a snapshot's has its time in place of SNAPSHOT
  std::string classifier;

  [[nodiscard]] std::string coordinates() const;
  // As a repository names it.
  [[nodiscard]] std::string published_name() const;
};

// Gradle's verification-metadata.xml and Maven's .mvn/checksums, under a project's root.
class ChecksumBook {
 public:
  ChecksumBook() = default;
  explicit ChecksumBook(const std::string& root);

  // Throws Error for each artifact that disagrees with the book, or with a checksum file beside it.
  void require_agreement(const std::vector<Artifact>& artifacts) const;

 private:
  void read_gradle_metadata(const std::string& path);
  void read_maven_summary(const std::string& path);

  std::map<std::string, Checksums> by_repository_path_;
};

}  // namespace jlaunch
