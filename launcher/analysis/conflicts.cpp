#include "jlaunch/analysis/conflicts.hpp"

#include <map>

#include "jlaunch/classpath/name_index.hpp"

namespace jlaunch {

ConflictVerdict judge_conflicts(const Application& application, Unsettled unsettled) {
  const ClassPath& path = application.class_path;
  const NameIndex index(path, Directories::kProbed);
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> counts;
  for (const std::string_view name : index.repeated_names()) {
    if (!name.ends_with(".class") || name.ends_with("-info.class") || name.starts_with("META-INF/")) continue;
    const std::vector<Copy> copies = index.copies(name);
    const std::string& wildcard = path.wildcard(copies[0].entry);
    for (std::size_t i = 1; i < copies.size(); ++i) {
      const bool open =
          unsettled == Unsettled::kEverything || (!wildcard.empty() && wildcard == path.wildcard(copies[i].entry));
      if (open && !same_content(path, copies[0], copies[i])) ++counts[{copies[0].entry, copies[i].entry}];
    }
  }
  ConflictVerdict verdict;
  for (const auto& [pair, classes] : counts) verdict.overlaps.push_back({pair.first, pair.second, classes});
  return verdict;
}

}  // namespace jlaunch
