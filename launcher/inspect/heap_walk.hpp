// Copies the heap's references into a graph, in one JVMTI walk, during which the application stands still.
#pragma once

#include <vector>

#include "census.hpp"
#include "heap_graph.hpp"

namespace jlaunch {

struct HeapSnapshot {
  HeapGraph graph;
  std::vector<Root> roots;  // in the order of their kinds
};

// Weak and phantom references are left out, and so are objects that cannot lead to a loader.
HeapSnapshot walk_heap(const Census& census);

}  // namespace jlaunch
