// What Maven's local repository and Gradle's cache know of the jars in them.
#pragma once

#include <string>

#include "jlaunch/classpath/search_path.hpp"

namespace jlaunch {

// "group:artifact:version[:classifier]" of a jar that lies in either; else empty.
std::string repository_coordinates(const std::string& jar);

// Gives coordinates to the elements that lie in a repository. Throws Error if one disagrees with a checksum beside it.
void identify_repository_jars(SearchPath& path);

// A file that holds a class path, as dependency:build-classpath and Jib write it.
SearchPath read_class_path_file(const std::string& path);

}  // namespace jlaunch
