// Tells, from a class's code source, which file supplied it and whom it hides. It may be used from many threads.
//
// Generators lend their classes the code source of a neighbour, and name them freely. So a class counts as generated
// when the jar or folder that it claims to come from does not hold it.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "class_trace_file.hpp"
#include "jlaunch/classpath/name_index.hpp"

namespace jlaunch {

class TraceSources {
 public:
  explicit TraceSources(ClassPath class_path);

  [[nodiscard]] std::string path_lines() const;
  // Fills in `source` and `hides`. False for a generated class.
  bool place(TracedClass& traced, const std::string& url);
  // For a class of the JDK.
  void mark_hidden_copies(TracedClass& traced) const;

 private:
  struct Place {
    std::string path;  // empty if the URL is not of a local file
    std::string shown;
    std::optional<std::size_t> entry;
    // Off the class path: the hashes of a jar's names, and the size and time of the file that they were read from.
    std::optional<std::vector<std::size_t>> names;
    std::pair<std::int64_t, std::int64_t> stamp{-1, -1};
  };

  Place& place_at(const std::string& url);
  bool supplies(Place& place, const std::string& file) const;

  ClassPath class_path_;
  NameIndex index_;
  Words shown_;
  std::mutex mutex_;
  std::map<std::string, Place> places_;
};

}  // namespace jlaunch
