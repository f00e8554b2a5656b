#include "heap_graph.hpp"

#include <algorithm>
#include <bit>
#include <new>

namespace jlaunch {
namespace {

constexpr unsigned kLinkBits = 3;

// Small either way round: the sign goes in the lowest bit.
std::uint64_t distance_between(std::uint64_t from, std::uint64_t to) {
  return to >= from ? (to - from) * 2 : ((from - to) * 2) - 1;
}

std::uint64_t at_distance(std::uint64_t from, std::uint64_t distance) {
  return distance % 2 == 0 ? from + (distance / 2) : from - ((distance + 1) / 2);
}

}  // namespace

void NumberLog::append(std::uint64_t number) {
  constexpr std::size_t kLongestNumber = 10;
  constexpr std::size_t kGrowth = std::size_t{32} << 20U;  // large enough for malloc to map it, and so to give it back
  if (size_ + kLongestNumber > capacity_) {
    if (capacity_ + kGrowth > UINT32_MAX) throw std::bad_alloc();
    std::uint8_t* old = bytes_.release();
    auto* grown = static_cast<std::uint8_t*>(std::realloc(old, capacity_ + kGrowth));
    bytes_.reset(grown == nullptr ? old : grown);
    if (grown == nullptr) throw std::bad_alloc();
    capacity_ += kGrowth;
  }
  write(size_, number);
}

void NumberLog::write(std::size_t& at, std::uint64_t number) {
  std::uint8_t* bytes = bytes_.get();
  for (; number >= 0x80; number >>= 7U) bytes[at++] = static_cast<std::uint8_t>(number | 0x80U);
  bytes[at++] = static_cast<std::uint8_t>(number);
}

std::uint64_t NumberLog::read(std::size_t& at) const {
  std::uint64_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    const std::uint64_t byte = bytes_.get()[at++];
    number |= (byte & 0x7FU) << shift;
    if (byte < 0x80) return number;
  }
}

void KeySet::insert(ObjectKey key) {
  pages_[key / kPageKeys].bits[key % kPageKeys / 64] |= std::uint64_t{1} << (key % 64);
}

std::size_t KeySet::number() {
  std::vector<std::uint64_t> order;
  order.reserve(pages_.size());
  for (const auto& page : pages_) order.push_back(page.first);
  std::ranges::sort(order);
  Node count = 0;
  for (const std::uint64_t each : order) {
    Page& page = pages_[each];
    page.first = count;
    for (std::size_t word = 0; word < kWords; ++word) {
      page.before[word] = static_cast<std::uint16_t>(count - page.first);
      count += std::popcount(page.bits[word]);
    }
  }
  return count;
}

std::optional<Node> KeySet::node_of(ObjectKey key) const {
  const auto found = pages_.find(key / kPageKeys);
  if (found == pages_.end()) return std::nullopt;
  const Page& page = found->second;
  const std::size_t word = key % kPageKeys / 64;
  const std::uint64_t bit = std::uint64_t{1} << (key % 64);
  if ((page.bits[word] & bit) == 0) return std::nullopt;
  return page.first + page.before[word] + std::popcount(page.bits[word] & (bit - 1));
}

HeapGraph::HeapGraph(Node landmarks) {
  for (Node node = 0; node < landmarks; ++node) keys_.insert(node);
  // An empty record for key 0, which stands in for every landmark without one.
  log_.append(0);
  log_.append(0);
}

void HeapGraph::add_object(ObjectKey key, Node type) {
  keys_.insert(key);
  log_.append(0);
  log_.append(distance_between(last_object_, key));
  log_.append(type);
  last_object_ = last_target_ = key;
}

void HeapGraph::add_reference(Label label, ObjectKey target) {
  log_.append(std::uint64_t{label.index} << kLinkBits | static_cast<std::uint8_t>(label.link));
  log_.append(distance_between(last_target_, target));
  last_target_ = target;
}

// Nodes lie no further apart than their keys, so the writing never overtakes the reading.
KeySet HeapGraph::finish() {
  log_.append(0);
  records_.resize(keys_.number());
  std::size_t to = 0;
  ObjectKey object = 0;
  for (std::size_t from = 0; from < log_.size();) {
    object = at_distance(object, log_.read(from));
    Node last = *keys_.node_of(object);
    records_[last] = static_cast<std::uint32_t>(to);
    log_.write(to, log_.read(from));
    ObjectKey target = object;
    while (const std::uint64_t label = log_.read(from)) {
      target = at_distance(target, log_.read(from));
      if (const std::optional<Node> node = keys_.node_of(target)) {
        log_.write(to, label);
        log_.write(to, distance_between(last, *node));
        last = *node;
      }
    }
    log_.write(to, 0);
  }
  return std::move(keys_);
}

Node HeapGraph::type_of(Node node) const {
  std::size_t at = records_[node];
  return static_cast<Node>(log_.read(at));
}

bool HeapGraph::read_edge(std::size_t& at, Edge& edge) const {
  const std::uint64_t label = log_.read(at);
  if (label == 0) return false;
  edge.label = {static_cast<Link>(label % (1U << kLinkBits)), static_cast<std::uint32_t>(label >> kLinkBits)};
  edge.target = static_cast<Node>(at_distance(edge.target, log_.read(at)));
  return true;
}

}  // namespace jlaunch
