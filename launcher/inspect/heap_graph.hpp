// The heap's references, in a few bytes for each object, so that one walk serves every search.
//
// Rejected: tagging each object, which costs 70 bytes apiece, and walking the heap once for each step back from a
// loader, which a linked list makes endless.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

namespace jlaunch {

// What tells objects apart during a walk. Any numbers will do; the closer together, the smaller the graph.
using ObjectKey = std::uint64_t;
// An object's place among the recorded keys, in their order.
using Node = std::uint32_t;

enum class Link : std::uint8_t {
  kField = 1,
  kStatic,
  kElement,
  kSoft,       // a SoftReference's referent
  kFinalizer,  // an object that waits for its finalizer
  kMirror,     // a field of java.lang.Class itself
  kVm,         // the JVM's own link; the index is a jvmtiHeapReferenceKind
};

struct Label {
  Link link = Link::kVm;
  std::uint32_t index = 0;  // of a field, as JVMTI counts them
};

struct Edge {
  Label label;
  Node target = 0;
};

// Numbers of varying length, end to end. It grows by realloc, which moves a large block without a second copy.
class NumberLog {
 public:
  void append(std::uint64_t number);
  // Both step `at` past the number.
  void write(std::size_t& at, std::uint64_t number);
  std::uint64_t read(std::size_t& at) const;
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::unique_ptr<std::uint8_t, decltype(&std::free)> bytes_{nullptr, &std::free};
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

// A sparse set of keys, at one bit each, that can number its members.
class KeySet {
 public:
  void insert(ObjectKey key);
  // Call once, after the last insert. Returns how many there are.
  std::size_t number();
  [[nodiscard]] std::optional<Node> node_of(ObjectKey key) const;

 private:
  static constexpr std::size_t kWords = 64;
  static constexpr std::size_t kPageKeys = kWords * 64;

  struct Page {
    Node first = 0;
    std::array<std::uint16_t, kWords> before{};
    std::array<std::uint64_t, kWords> bits{};
  };

  std::unordered_map<std::uint64_t, Page> pages_;
};

class HeapGraph {
 public:
  // Keys below `landmarks` become the nodes of the same number, whether they are recorded or not.
  explicit HeapGraph(Node landmarks);

  // While walking. An object is recorded at most once, and its references follow it. Throws std::bad_alloc.
  void add_object(ObjectKey key, Node type);
  void add_reference(Label label, ObjectKey target);
  // Ends the walk, and drops the references to objects that were not recorded. Returns the nodes of their keys.
  KeySet finish();

  [[nodiscard]] std::size_t size() const { return records_.size(); }
  // 0 for a landmark that was not recorded.
  [[nodiscard]] Node type_of(Node node) const;

  template <typename Visit>
  void for_each_edge(Node node, Visit visit) const {
    std::size_t at = records_[node];
    log_.read(at);
    for (Edge edge{.target = node}; read_edge(at, edge);) visit(edge);
  }

 private:
  bool read_edge(std::size_t& at, Edge& edge) const;

  // For each object: its key, its type, a label and a key for each reference, and 0. Each key is written as the
  // distance from the one before. `finish` rewrites it in place, with nodes for keys and without the object's own.
  NumberLog log_;
  KeySet keys_;
  ObjectKey last_object_ = 0;
  ObjectKey last_target_ = 0;
  std::vector<std::uint32_t> records_;  // where each node's record starts
};

}  // namespace jlaunch
