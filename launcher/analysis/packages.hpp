// A package must come from one jar if that jar seals it, and all its classes must have the same signers.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "walk.hpp"

namespace jlaunch {

class PackageRules {
 public:
  explicit PackageRules(const ClassPath& path) : path_(path) {}

  // What loading both classes throws, in whichever order. They are in one package.
  std::optional<Fault> clash(const Loader& loader, Class& first, Class& second);
  // Among the classes that the walk has loaded.
  std::vector<Sighting> clashes(const Loader& loader, const Walk& walk);
  // Whether that entry seals or signs its copy of the class.
  bool restricts(std::size_t entry, const Class& type) {
    return seals(entry, type) || !signers_of(entry, type).empty();
  }

 private:
  [[nodiscard]] bool seals(std::size_t entry, const Class& type) const;
  // Empty for an unsigned class.
  std::string signers_of(std::size_t entry, const Class& type);

  const ClassPath& path_;
  std::map<std::size_t, std::string> signers_;  // by entry
};

}  // namespace jlaunch
