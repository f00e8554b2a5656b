// Who supplies each name on a class path, and whom it hides. It may be used from many threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "jlaunch/classpath/class_path.hpp"

namespace jlaunch {

struct Copy {
  std::size_t entry = 0;  // index into ClassPath::entries
  Resource resource;
};

// `.` may be a whole home directory, so a launch asks directories name by name rather than walking them.
enum class Directories : std::uint8_t { kWalked, kProbed };

class NameIndex {
 public:
  // Borrows `class_path`.
  NameIndex(const ClassPath& class_path, Directories directories);

  // In search order, one for each entry that has it. A copy in a probed directory borrows `name`.
  [[nodiscard]] std::vector<Copy> copies(std::string_view name) const;
  [[nodiscard]] std::optional<Copy> winner(std::string_view name) const;
  // The names that more than one entry has, sorted. Probed directories do not count.
  [[nodiscard]] const std::vector<std::string_view>& repeated_names() const { return repeated_; }

 private:
  struct Node {
    const Resource* resource;
    std::uint32_t entry;
    std::uint32_t next;  // the next copy in search order, or 0
  };
  struct Slot {
    std::uint32_t hash;
    std::uint32_t node;  // 0 while free
  };

  [[nodiscard]] std::size_t slot_of(std::string_view name, std::size_t hash) const;
  void add(std::uint32_t entry, const Resource& resource, std::size_t hash);

  const ClassPath& class_path_;
  std::vector<Slot> slots_;
  std::vector<Node> nodes_;
  std::vector<std::size_t> probed_;
  std::vector<std::string_view> repeated_;
};

// By size and CRC between jars, which inflates nothing; otherwise by bytes.
bool same_content(const ClassPath& class_path, const Copy& left, const Copy& right);

}  // namespace jlaunch
