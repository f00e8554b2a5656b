// What a jar says of its dependencies: in an OSGi header, a module descriptor or an embedded pom.xml.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "jlaunch/classpath/class_path.hpp"

namespace jlaunch {

struct Need {
  bool optional = false;
  std::string artifact;  // "group:artifact", where a pom has a dependency that looks like the supplier
};

class Declarations {
 public:
  explicit Declarations(const ClassPath& path) : path_(path) {}

  // What the jar at `entry` says of the class `name`.
  Need need(std::size_t entry, std::string_view name);

 private:
  struct Dependency {
    std::string artifact;
    Words words;  // those of its name that may be found in a package's
    bool optional = false;
  };
  struct Stated {
    Words optional_packages;  // with dots
    Words optional_modules;
    std::vector<Dependency> dependencies;
  };

  static void read_pom(const std::string& text, Stated& stated);
  static Stated read(const Source& source);

  const ClassPath& path_;
  std::map<std::size_t, Stated> stated_;
};

}  // namespace jlaunch
