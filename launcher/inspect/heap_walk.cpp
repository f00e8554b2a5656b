// JVMTI tells objects apart only by tags, which cost too much on a large heap. But HotSpot's walker keeps each object's
// address on its own stack, just before the tag that it hands out, and nothing moves during a walk. So a small heap is
// tagged, and a large one is read by addresses. Every reference checks that layout; a JVM with another is tagged too.
#include "heap_walk.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "jvmti_support.hpp"

namespace jlaunch {
namespace {

// Tags that were given in vain stay, and slow every step of the next walk.
constexpr jlong kTagsWorthTrying = 15'000;

// One reference, as the walk reports it.
struct Reported {
  jvmtiHeapReferenceKind kind;
  const jvmtiHeapReferenceInfo* info;
  jlong class_tag;
  jlong referrer_class_tag;
  jlong size;
  jlong* tag;
  jlong* referrer_tag;  // null for a root
};

std::uint64_t word_before(const jlong* tag, std::size_t words) {
  std::uint64_t word = 0;
  std::memcpy(&word, tag - words, sizeof word);
  return word;
}

RootKind kind_of_root(jvmtiHeapReferenceKind kind) {
  switch (kind) {
    case JVMTI_HEAP_REFERENCE_THREAD:
      return RootKind::kThread;
    case JVMTI_HEAP_REFERENCE_STACK_LOCAL:
    case JVMTI_HEAP_REFERENCE_JNI_LOCAL:
      return RootKind::kLocal;
    case JVMTI_HEAP_REFERENCE_JNI_GLOBAL:
      return RootKind::kNativeGlobal;
    case JVMTI_HEAP_REFERENCE_OTHER:  // on 8 these include what compiled code holds, which is weak
      return RootKind::kVmUnsure;
    default:
      return RootKind::kVm;
  }
}

class HeapWalk {
 public:
  // Objects are told apart by tags, of which it gives up past `last_tag`; or by addresses if there is none.
  HeapWalk(const Census& census, jlong& next_tag, std::optional<jlong> last_tag)
      : census_(census),
        next_tag_(next_tag),
        last_tag_(last_tag),
        snapshot_{HeapGraph(census.landmarks()), census.unreported_roots},
        addresses_(census.landmarks()),
        pin_seen_(census.landmarks()) {}

  // Nothing if this way of telling objects apart did not work.
  std::optional<HeapSnapshot> run() {
    jvmtiHeapCallbacks callbacks{};
    callbacks.heap_reference_callback = &on_reference;
    check_jvmti(census_.vm.jvmti->FollowReferences(0, nullptr, nullptr, &callbacks, this), "walk the heap");
    if (out_of_memory_) throw std::bad_alloc();
    if (given_up_) return std::nullopt;
    const KeySet keys = snapshot_.graph.finish();
    std::erase_if(snapshot_.roots, [&](const Root& root) { return !keys.node_of(root.target); });
    for (Root& root : snapshot_.roots) root.target = *keys.node_of(root.target);
    std::ranges::stable_sort(snapshot_.roots, {}, &Root::kind);
    return std::move(snapshot_);
  }

 private:
  static jint JNICALL on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info, jlong class_tag,
                                   jlong referrer_class_tag, jlong size, jlong* tag, jlong* referrer_tag,
                                   jint /*length*/, void* self) {
    auto& walk = *static_cast<HeapWalk*>(self);
    try {
      const Reported reported{kind, info, class_tag, referrer_class_tag, size, tag, referrer_tag};
      const bool follow = referrer_tag == nullptr ? walk.add_root(reported) : walk.add_reference(reported);
      if (!walk.given_up_) return follow ? JVMTI_VISIT_OBJECTS : 0;
    } catch (const std::bad_alloc&) {
      walk.out_of_memory_ = true;
    }
    return JVMTI_VISIT_ABORT;
  }

  [[nodiscard]] const LoadedClass& class_of(jlong tag) const { return census_.classes[census_.class_node(tag)]; }
  [[nodiscard]] bool is_landmark(jlong tag) const { return tag != 0 && tag < census_.landmarks(); }

  ObjectKey key_by_tag(jlong* tag) {
    if (*tag == 0) *tag = next_tag_++;
    given_up_ |= next_tag_ > *last_tag_;
    return *tag;
  }

  // A landmark must show one address throughout, whether it refers or is referred to.
  ObjectKey key_by_address(jlong tag, std::uint64_t address) {
    constexpr std::uint64_t kAlignment = 8;
    given_up_ |= address == 0 || address % kAlignment != 0;
    if (!is_landmark(tag)) return census_.landmarks() + (address / kAlignment);
    if (addresses_[tag] == 0) addresses_[tag] = address;
    given_up_ |= addresses_[tag] != address;
    return tag;
  }

  // The words before the target's tag are its address and its size.
  ObjectKey target_key(const Reported& reported) {
    if (last_tag_) return key_by_tag(reported.tag);
    given_up_ |= word_before(reported.tag, 1) != static_cast<std::uint64_t>(reported.size);
    return key_by_address(*reported.tag, word_before(reported.tag, 2));
  }

  // The word before the referrer's tag is its address.
  ObjectKey referrer_key(const Reported& reported) {
    if (last_tag_) return key_by_tag(reported.referrer_tag);
    const std::uint64_t address = word_before(reported.referrer_tag, 1);
    given_up_ |= address == word_before(reported.tag, 2);
    return key_by_address(*reported.referrer_tag, address);
  }

  bool add_root(const Reported& reported) {
    if (class_of(reported.class_tag).inert) return false;
    Root root{kind_of_root(reported.kind), target_key(reported)};
    if (root.kind == RootKind::kNativeGlobal && is_landmark(*reported.tag) && !pin_seen_[*reported.tag]) {
      pin_seen_[*reported.tag] = true;  // one global reference to each landmark is the census's own
      return true;
    }
    jlong thread = root.kind == RootKind::kThread ? *reported.tag : 0;
    if (reported.kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL) {
      thread = reported.info->stack_local.thread_tag;
      root.method = reported.info->stack_local.method;
    } else if (reported.kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL) {
      thread = reported.info->jni_local.thread_tag;
      root.method = reported.info->jni_local.method;
    }
    root.thread = is_landmark(thread) ? thread : 0;
    snapshot_.roots.push_back(root);
    return true;
  }

  // Nothing for a reference that keeps nothing alive.
  [[nodiscard]] std::optional<Label> label_of(const Reported& reported) const {
    if (reported.kind == JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT) return Label{Link::kElement};
    if (reported.kind != JVMTI_HEAP_REFERENCE_FIELD && reported.kind != JVMTI_HEAP_REFERENCE_STATIC_FIELD) {
      return Label{Link::kVm, static_cast<std::uint32_t>(reported.kind)};
    }
    const auto index = static_cast<std::uint32_t>(reported.info->field.index);
    if (reported.kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD) return Label{Link::kStatic, index};
    const LoadedClass& type = class_of(reported.referrer_class_tag);
    if (index == type.discovered) return std::nullopt;
    if (index != type.referent) return Label{Link::kField, index};
    if (!type.referent_link) return std::nullopt;
    return Label{*type.referent_link, index};
  }

  // The walk reports all the references of one object in a row, the one to its class first.
  bool add_reference(const Reported& reported) {
    if (reported.tag == reported.referrer_tag || class_of(reported.class_tag).inert) return false;
    const Node target_class = census_.class_node(*reported.tag);
    if (target_class != 0 && census_.classes[target_class].permanent) return false;
    const std::optional<Label> label = label_of(reported);
    if (!label) return false;
    if (const ObjectKey referrer = referrer_key(reported); referrer != current_) {
      snapshot_.graph.add_object(referrer, census_.class_node(reported.referrer_class_tag));
      current_ = referrer;
    }
    // An object's type stands for the reference to its class.
    if (reported.kind == JVMTI_HEAP_REFERENCE_CLASS && target_class != 0) return false;
    snapshot_.graph.add_reference(*label, target_key(reported));
    return true;
  }

  const Census& census_;
  jlong& next_tag_;
  std::optional<jlong> last_tag_;
  HeapSnapshot snapshot_;
  std::vector<std::uint64_t> addresses_;
  std::vector<bool> pin_seen_;
  ObjectKey current_ = 0;
  bool given_up_ = false;
  bool out_of_memory_ = false;
};

}  // namespace

HeapSnapshot walk_heap(const Census& census) {
  jlong next_tag = census.landmarks();
  if (auto small = HeapWalk(census, next_tag, next_tag + kTagsWorthTrying).run()) return std::move(*small);
  if (auto large = HeapWalk(census, next_tag, std::nullopt).run()) return std::move(*large);
  return *HeapWalk(census, next_tag, INT64_MAX).run();
}

}  // namespace jlaunch
