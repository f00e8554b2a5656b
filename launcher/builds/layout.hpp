// Where each file goes in a staged folder.
//
// Files keep their names, which module names and jar scanners depend on. Manifests link jars by relative paths, so
// linked files keep their places relative to each other, and a link that led nowhere must still lead nowhere: among
// new neighbours it could bring a jar in early, and change the order. What does not fit gets a numbered subfolder.
#pragma once

#include <string>
#include <vector>

#include "jlaunch/base/text.hpp"

namespace jlaunch {

struct Piece {
  std::string location;  // absolute
  std::string name;      // kept unless a manifest links to it or from it
  bool own = false;
  Words links;  // relative URLs, from its manifest
};

// A path relative to the staged folder for each piece. `reserved` are such paths that are already in use.
Words lay_out(const std::vector<Piece>& pieces, const Words& reserved);

}  // namespace jlaunch
