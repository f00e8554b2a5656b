#include "../../launcher/inspect/heap_graph.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <random>
#include <utility>

namespace jlaunch {
namespace {

using FieldTargets = std::vector<std::pair<std::uint32_t, std::uint64_t>>;

// Keys in clusters that lie far apart, as a heap's addresses do, in no order.
std::vector<ObjectKey> scattered_keys(std::mt19937_64& random, Node landmarks) {
  std::vector<ObjectKey> keys;
  for (ObjectKey key = 1; keys.size() < 3000;) {
    keys.push_back(key);
    key += 1 + (key < landmarks ? 0 : random() % (random() % 50 == 0 ? ObjectKey{1} << 40U : 9));
  }
  std::ranges::shuffle(keys, random);
  return keys;
}

TEST_CASE("a heap graph gives back every reference between recorded objects, and no other") {
  constexpr Node kLandmarks = 40;
  for (unsigned seed = 0; seed < 5; ++seed) {
    std::mt19937_64 random(seed);
    const std::vector<ObjectKey> keys = scattered_keys(random, kLandmarks);
    HeapGraph graph(kLandmarks);
    std::map<ObjectKey, FieldTargets> recorded;
    for (std::size_t at = 0; at < keys.size(); at += 2) {
      graph.add_object(keys[at], keys[at] % 1000);
      FieldTargets& targets = recorded[keys[at]];
      for (std::uint64_t count = random() % 5; count > 0; --count) {
        const auto [field, target] = targets.emplace_back(random() % 70'000, keys[random() % keys.size()]);
        graph.add_reference({Link::kField, field}, target);
      }
    }
    const KeySet nodes = graph.finish();

    CHECK(nodes.node_of(kLandmarks - 1) == kLandmarks - 1);
    for (const auto& [key, targets] : recorded) {
      FieldTargets expected;
      for (const auto& [field, target] : targets) {
        if (target < kLandmarks || recorded.contains(target)) expected.emplace_back(field, *nodes.node_of(target));
      }
      FieldTargets found;
      const Node node = *nodes.node_of(key);
      graph.for_each_edge(node, [&](const Edge& edge) { found.emplace_back(edge.label.index, edge.target); });
      REQUIRE(found == expected);
      REQUIRE(graph.type_of(node) == key % 1000);
    }
  }
}

}  // namespace
}  // namespace jlaunch
