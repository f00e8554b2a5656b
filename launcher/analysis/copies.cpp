#include "copies.hpp"

#include <algorithm>

#include "jlaunch/base/parallel.hpp"
#include "names.hpp"

namespace jlaunch {
namespace {

// The flags that linking looks at.
constexpr unsigned kLinkingFlags = 0x61F;

// Even a private member counts where a nested class may use it, but not the bodies of lambdas.
std::vector<std::pair<Signature, unsigned>> linkable_members(const ClassFile& file) {
  std::vector<std::pair<Signature, unsigned>> members;
  const bool has_nest = file.attribute("NestHost") || file.attribute("NestMembers");
  for (const Member& member : file.members()) {
    if (member.is(Flag::kPrivate) && (!has_nest || member.is(Flag::kSynthetic))) continue;
    if (file.text(member.name) != "<clinit>") members.emplace_back(member.signature, member.flags & kLinkingFlags);
  }
  return members;
}

Difference compare_files(const ClassFile* winner, const ClassFile* loser) {
  if (winner == nullptr || loser == nullptr || winner->parents() != loser->parents() ||
      ((winner->flags() ^ loser->flags()) & kLinkingFlags) != 0) {
    return Difference::kHierarchy;
  }
  return linkable_members(*winner) == linkable_members(*loser) ? Difference::kCode : Difference::kMembers;
}

}  // namespace

std::vector<HiddenCopy> hidden_copies(const ClassPath& path, const NameIndex& index) {
  std::vector<HiddenCopy> hidden;
  for (const std::string_view file : index.repeated_names()) {
    const auto name = class_in_file(file);
    if (!name) continue;
    const std::vector<Copy> copies = index.copies(file);
    for (const Copy& copy : std::span(copies).subspan(1)) {
      hidden.push_back({*name, copies.front().entry, copy.entry, !same_content(path, copies.front(), copy)});
    }
  }
  return hidden;
}

std::vector<Difference> compare_copies(const Catalog& catalog, const std::vector<HiddenCopy>& copies) {
  std::vector<Difference> differences(copies.size());
  parallel_for(copies.size(), [&](std::size_t at) {
    Supply& supply = catalog.supply(copies[at].name);
    const auto file_in = [&](std::size_t entry) {
      return catalog.parse(supply, std::ranges::find(supply.copies, entry, &Copy::entry) - supply.copies.begin())
          .file.get();
    };
    differences[at] = compare_files(file_in(copies[at].winner), file_in(copies[at].loser));
  });
  return differences;
}

}  // namespace jlaunch
