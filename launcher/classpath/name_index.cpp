#include "jlaunch/classpath/name_index.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "jlaunch/base/parallel.hpp"

namespace jlaunch {
namespace {

std::uint32_t hash_tag(std::size_t hash) {
  return static_cast<std::uint32_t>(hash >> 32U);
}

}  // namespace

NameIndex::NameIndex(const ClassPath& class_path, Directories directories) : class_path_(class_path), nodes_(1) {
  std::vector<std::size_t> listed;
  for (std::size_t entry = 0; entry < class_path.entries.size(); ++entry) {
    const bool probed = directories == Directories::kProbed &&
                        class_path.source(entry).kind() == SourceKind::kDirectory && class_path.wildcard(entry).empty();
    (probed ? probed_ : listed).push_back(entry);
  }
  std::vector<std::vector<std::size_t>> hashes(listed.size());
  parallel_for(listed.size(), [&](std::size_t at) {
    const std::vector<Resource>& resources = class_path.source(listed[at]).resources();
    hashes[at].reserve(resources.size());
    for (const Resource& resource : resources) hashes[at].push_back(std::hash<std::string_view>()(resource.name));
  });
  std::size_t total = 1;
  for (const auto& some : hashes) total += some.size();
  slots_.resize(std::bit_ceil(total + (total / 2) + 1));
  nodes_.reserve(total);
  // Backwards, so that each new copy goes to the head of its chain, and the last of a jar's repeated names is kept.
  for (std::size_t at = listed.size(); at-- > 0;) {
    const std::vector<Resource>& resources = class_path.source(listed[at]).resources();
    for (std::size_t item = resources.size(); item-- > 0;) {
      add(static_cast<std::uint32_t>(listed[at]), resources[item], hashes[at][item]);
    }
  }
  std::ranges::sort(repeated_);
}

std::size_t NameIndex::slot_of(std::string_view name, std::size_t hash) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
    const Slot& slot = slots_[at];
    if (slot.node == 0 || (slot.hash == hash_tag(hash) && nodes_[slot.node].resource->name == name)) return at;
  }
}

void NameIndex::add(std::uint32_t entry, const Resource& resource, std::size_t hash) {
  Slot& slot = slots_[slot_of(resource.name, hash)];
  if (slot.node != 0 && nodes_[slot.node].entry == entry) return;
  if (slot.node != 0 && nodes_[slot.node].next == 0) repeated_.push_back(resource.name);
  nodes_.push_back({.resource = &resource, .entry = entry, .next = slot.node});
  slot = {.hash = hash_tag(hash), .node = static_cast<std::uint32_t>(nodes_.size() - 1)};
}

std::vector<Copy> NameIndex::copies(std::string_view name) const {
  std::vector<Copy> found;
  const Slot& slot = slots_[slot_of(name, std::hash<std::string_view>()(name))];
  for (std::uint32_t node = slot.node; node != 0; node = nodes_[node].next) {
    found.push_back({.entry = nodes_[node].entry, .resource = *nodes_[node].resource});
  }
  for (const std::size_t entry : probed_) {
    if (const auto resource = class_path_.source(entry).find(name))
      found.push_back({.entry = entry, .resource = *resource});
  }
  std::ranges::sort(found, {}, &Copy::entry);
  return found;
}

std::optional<Copy> NameIndex::winner(std::string_view name) const {
  const std::uint32_t node = slots_[slot_of(name, std::hash<std::string_view>()(name))].node;
  for (const std::size_t entry : probed_) {
    if (node != 0 && entry > nodes_[node].entry) break;
    if (const auto resource = class_path_.source(entry).find(name)) return Copy{.entry = entry, .resource = *resource};
  }
  if (node == 0) return std::nullopt;
  return Copy{.entry = nodes_[node].entry, .resource = *nodes_[node].resource};
}

bool same_content(const ClassPath& class_path, const Copy& left, const Copy& right) {
  const ZipEntry* first = left.resource.entry;
  const ZipEntry* second = right.resource.entry;
  if (first != nullptr && second != nullptr) return first->size == second->size && first->crc == second->crc;
  return class_path.source(left.entry).read(left.resource) == class_path.source(right.entry).read(right.resource);
}

}  // namespace jlaunch
