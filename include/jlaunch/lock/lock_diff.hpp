// What changed between two locks. It reads no other file, so either may come from another host or a commit.
#pragma once

#include <string>
#include <vector>

#include "jlaunch/lock/lock.hpp"

namespace jlaunch {

struct LockChange {
  // "added", "removed", "upgraded", "downgraded", "rebuilt", "moved" (in the order), "renamed" (on the disk),
  // "winner", "conflict" (it appeared or went), "setting"
  std::string kind;
  std::string name;    // coordinates without the version, else the path; for a setting, its key
  std::string before;  // empty where there was nothing
  std::string after;

  bool operator==(const LockChange&) const = default;
};

// Grouped by kind, in the order above. Empty only if the locks run the same code in the same way.
std::vector<LockChange> diff_locks(const Lock& before, const Lock& after);

// "io.grpc:grpc-stub 1.22.0 -> 1.28.0"
std::string describe_change(const LockChange& change);

}  // namespace jlaunch
