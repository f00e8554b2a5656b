// The shortest path from a root into each loader: to itself, one of its classes, or an instance of one.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "census.hpp"
#include "heap_walk.hpp"

namespace jlaunch {

enum class Grip : std::uint8_t { kStrong, kSoft, kFinalizer, kUnsure };

struct Hop {
  Node from = 0;
  Node type = 0;  // the class of `from`
  Label label;
  std::size_t skipped = 0;  // hops left out just before this one
};

struct HeapPath {
  Grip grip = Grip::kStrong;
  Root root;
  std::vector<Hop> hops;  // of a very long path, the first and the last few
  Node end = 0;
  Node end_type = 0;
};

// The loader that an object belongs to: itself, a class's, or an instance's class's.
LoaderId owner_of(const Census& census, Node node, Node type);

// A loader that nothing leads to is left out. Paths are tried in this order, and the shortest of the first sort wins:
// from static fields and threads; from stacks and native code; through another `dead` loader; through soft references;
// through the finalizer's queue; from the JVM's own tables.
std::map<LoaderId, HeapPath> shortest_paths(const Census& census, const HeapSnapshot& heap,
                                            const std::set<LoaderId>& wanted, const std::set<LoaderId>& dead);

}  // namespace jlaunch
