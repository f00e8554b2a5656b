#include "path_search.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>

namespace jlaunch {
namespace {

constexpr Node kUnreached = UINT32_MAX;
constexpr std::size_t kHopsKept = 64;  // at each end of a path

class PathSearch {
 public:
  PathSearch(const Census& census, const HeapSnapshot& heap, const std::set<LoaderId>& wanted,
             const std::set<LoaderId>& dead)
      : census_(census),
        heap_(heap),
        parents_(heap.graph.size(), kUnreached),
        wanted_(census.loaders.size()),
        barred_(census.loaders.size()),
        missing_(wanted.size()) {
    for (const LoaderId loader : wanted) wanted_[loader] = true;
    for (const LoaderId loader : dead) barred_[loader] = true;
  }

  std::map<LoaderId, HeapPath> run() {
    search_from_roots(RootKind::kThread);
    search_from_roots(RootKind::kVm);
    barred_.assign(barred_.size(), false);
    queue_.swap(held_back_);
    search();
    search_through(Grip::kSoft, soft_);
    search_through(Grip::kFinalizer, finalizing_);
    grip_ = Grip::kUnsure;
    search_from_roots(RootKind::kVmUnsure);
    return std::move(paths_);
  }

 private:
  struct Step {
    Node from;
    Node to;
  };

  // An ancestor near the root, and how far off it is.
  struct Shortcut {
    Node ancestor;
    std::size_t hops;
  };

  template <typename Visit>
  void for_each_edge(Node node, Visit visit) const {
    const Node type = heap_.graph.type_of(node);
    if (type != 0 && !census_.classes[type].permanent) visit(Edge{{Link::kVm, JVMTI_HEAP_REFERENCE_CLASS}, type});
    heap_.graph.for_each_edge(node, visit);
    if (node < census_.unreported_edges.size()) std::ranges::for_each(census_.unreported_edges[node], visit);
  }

  bool reach(Node from, Node to) {
    if (parents_[to] != kUnreached) return false;
    parents_[to] = from;
    queue_.push_back(to);
    return true;
  }

  // A root is its own parent.
  void search_from_roots(RootKind last) {
    for (; next_root_ < heap_.roots.size() && heap_.roots[next_root_].kind <= last; ++next_root_) {
      const auto node = static_cast<Node>(heap_.roots[next_root_].target);
      if (reach(node, node)) root_at_[node] = next_root_;
    }
    search();
  }

  void search_through(Grip grip, std::vector<Step>& put_off) {
    grip_ = grip;
    for (const Step& step : put_off) reach(step.from, step.to);
    search();
  }

  void search() {
    for (; !queue_.empty() && missing_ > 0; queue_.pop_front()) {
      const Node node = queue_.front();
      const LoaderId owner = owner_of(census_, node, heap_.graph.type_of(node));
      if (wanted_[owner]) {
        wanted_[owner] = false;
        --missing_;
        paths_[owner] = path_to(node);
      }
      if (barred_[owner]) {
        held_back_.push_back(node);
      } else {
        for_each_edge(node, [&](const Edge& edge) { follow(node, edge); });
      }
    }
  }

  void follow(Node from, const Edge& edge) {
    if (edge.label.link == Link::kSoft && grip_ < Grip::kSoft) {
      soft_.push_back({from, edge.target});
    } else if (edge.label.link == Link::kFinalizer && grip_ < Grip::kFinalizer) {
      finalizing_.push_back({from, edge.target});
    } else {
      reach(from, edge.target);
    }
  }

  [[nodiscard]] Hop hop_to(Node node) const {
    Hop hop{.from = parents_[node], .type = heap_.graph.type_of(parents_[node]), .label = {Link::kElement}};
    // An array may be huge, and has nothing but elements and its class.
    if (census_.classes[hop.type].is_array() && node != hop.type) return hop;
    bool strong = false;
    for_each_edge(hop.from, [&](const Edge& edge) {
      if (edge.target != node || strong) return;
      hop.label = edge.label;
      strong = edge.label.link != Link::kSoft && edge.label.link != Link::kFinalizer;
    });
    return hop;
  }

  // Skips to the ancestor that is kHopsKept from the root. Shortcuts left on the way spare each of a thousand loaders
  // at the end of one long list a walk of its whole length.
  Shortcut skip_middle(Node start) {
    constexpr std::size_t kShortcutEvery = 1024;
    std::vector<Node> marks;
    Shortcut found{start, 0};
    Node scout = start;
    for (std::size_t ahead = 0; ahead < kHopsKept; ++ahead) {
      if (parents_[scout] == scout) return found;
      scout = parents_[scout];
    }
    for (; parents_[scout] != scout; scout = parents_[scout]) {
      if (const auto known = shortcuts_.find(found.ancestor); known != shortcuts_.end()) {
        found = {known->second.ancestor, found.hops + known->second.hops};
        break;
      }
      if (found.hops % kShortcutEvery == 0) marks.push_back(found.ancestor);
      found = {parents_[found.ancestor], found.hops + 1};
    }
    for (std::size_t at = 0; at < marks.size(); ++at) {
      shortcuts_[marks[at]] = {found.ancestor, found.hops - (at * kShortcutEvery)};
    }
    return found;
  }

  HeapPath path_to(Node end) {
    HeapPath path{.grip = grip_, .end = end, .end_type = heap_.graph.type_of(end)};
    Node node = end;
    while (parents_[node] != node) {
      path.hops.push_back(hop_to(node));
      node = parents_[node];
      if (path.hops.size() == kHopsKept) {
        const Shortcut shortcut = skip_middle(node);
        path.hops.back().skipped = shortcut.hops;
        node = shortcut.ancestor;
      }
    }
    std::ranges::reverse(path.hops);
    path.root = heap_.roots[root_at_.at(node)];
    return path;
  }

  const Census& census_;
  const HeapSnapshot& heap_;
  std::vector<Node> parents_;
  std::vector<bool> wanted_;
  std::vector<bool> barred_;  // loaders whose objects are not looked into yet
  std::size_t missing_;
  Grip grip_ = Grip::kStrong;
  std::size_t next_root_ = 0;
  std::deque<Node> queue_;
  std::deque<Node> held_back_;
  std::vector<Step> soft_;
  std::vector<Step> finalizing_;
  std::unordered_map<Node, std::size_t> root_at_;
  std::unordered_map<Node, Shortcut> shortcuts_;
  std::map<LoaderId, HeapPath> paths_;
};

}  // namespace

LoaderId owner_of(const Census& census, Node node, Node type) {
  if (census.is_class(node)) return census.classes[node].loader;
  if (node < census.landmarks()) {
    if (const auto loader = census.loader_at.find(node); loader != census.loader_at.end()) return loader->second;
  }
  return census.classes[type].loader;
}

std::map<LoaderId, HeapPath> shortest_paths(const Census& census, const HeapSnapshot& heap,
                                            const std::set<LoaderId>& wanted, const std::set<LoaderId>& dead) {
  return PathSearch(census, heap, wanted, dead).run();
}

}  // namespace jlaunch
