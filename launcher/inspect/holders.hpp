// Puts a path into words, and picks out its holder: the thing to fix.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "census.hpp"
#include "leak_rules.hpp"
#include "path_search.hpp"

namespace jlaunch {

struct Hold {
  Grip grip = Grip::kStrong;
  const RootRule* rule = nullptr;
  std::string holder;  // a field or a method, or else the root
  std::string anchor;  // the last static field on the path, if any
  std::string thread;  // `thread "main"`, if the path starts at one
  Words steps;         // from the root to the loader
  Node entry = 0;      // the class through which the path enters the loader, unless it leads to the loader itself

  // The same for loaders that are held the same way.
  [[nodiscard]] std::string way() const;
};

class PathReader {
 public:
  PathReader(const Census& census, const LeakRules& rules) : census_(census), rules_(rules) {}

  Hold read(const HeapPath& path);

 private:
  struct Step {
    std::string text;
    std::string field;  // "Owner.name", if the step is one
    bool is_static = false;
    bool in_jdk = true;
  };

  std::string field_name(Node type, std::uint32_t index);
  Step step_of(const Hop& hop);
  [[nodiscard]] std::string method_name(jmethodID method) const;
  [[nodiscard]] Step root_step(const HeapPath& path, const std::string& thread) const;
  // The index of the holder among the steps. Sets the rule.
  std::size_t find_holder(const std::vector<Step>& steps, const HeapPath& path, Hold& hold) const;

  const Census& census_;
  const LeakRules& rules_;
  std::map<Node, Words> field_names_;
};

}  // namespace jlaunch
