// The class path as it is handed to the JVM: wildcards expanded and sorted, no jar opened yet.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jlaunch/base/text.hpp"

namespace jlaunch {

struct PathElement {
  std::string path;      // as written; empty means the working directory
  std::string wildcard;  // the element that it came from ("libs/*"); empty where somebody chose its place
  std::string maven;     // coordinates, where a build or a lock gave them
};

struct SearchPath {
  std::vector<PathElement> elements;
  Words wildcards;  // those that match nothing too
};

// Splits at colons and expands wildcards by `java`'s rules, but sorted by bytes.
SearchPath expand_class_path(std::string_view text);
SearchPath literal_class_path(const Words& paths);
// The jars that a wildcard stands for, spelled as `java` spells them.
Words wildcard_jars(std::string_view wildcard);
// The value of `java.class.path`.
std::string class_path_text(const SearchPath& path);

}  // namespace jlaunch
