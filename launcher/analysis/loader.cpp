#include "loader.hpp"

#include <numeric>
#include <unordered_set>

#include "names.hpp"

namespace jlaunch {
namespace {

void set_fault(Class& type, Fault fault) {
  type.fault = std::make_unique<const Fault>(std::move(fault));
}

Fault own_fault(Class& type, Problem problem, std::string cause) {
  return {.problem = problem, .symbol = dotted(type.name), .cause = std::move(cause), .subject = &type};
}

bool permits(const Class& parent, const Class& child) try {
  const auto permitted = parent.file->attribute("PermittedSubclasses");
  if (!permitted || parent.file->release() < 17) return true;
  ByteReader reader(*permitted);
  for (unsigned left = reader.u2(); left > 0; --left) {
    if (parent.file->class_name(reader.u2()) == child.name) return true;
  }
  return false;
} catch (const Malformed&) {
  return true;
}

void inherit(Class& type, Class& parent) {
  type.parents.push_back(&parent);
  type.incomplete |= parent.incomplete;
  if (type.parents.size() == 1) {
    type.ancestors.push_back(&parent);
    type.ancestors.insert(type.ancestors.end(), parent.ancestors.begin(), parent.ancestors.end());
  } else if (!type.is_a(parent)) {
    type.ancestors.push_back(&parent);
    for (Class* ancestor : parent.ancestors) {
      if (!type.is_a(*ancestor)) type.ancestors.push_back(ancestor);
    }
  }
}

}  // namespace

Fault fault_of(Class& type) {
  Fault fault = *type.fault;
  fault.named = &type;
  return fault;
}

Ranks given_ranks(const ClassPath& path) {
  Ranks ranks(path.entries.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  return ranks;
}

Loader::Loader(const Catalog& catalog, Ranks ranks, std::size_t expected_classes)
    : catalog_(catalog), ranks_(std::move(ranks)), classes_(expected_classes) {}

Class& Loader::load(std::string_view name) {
  Class& type = find(name);
  if (!type.defined.done()) define_with_supertypes(type);
  return type;
}

Class& Loader::find(std::string_view name) {
  Class& type = classes_[name];
  type.found([&] {
    const Platform& platform = catalog_.platform();
    type.supply = &catalog_.supply(name);
    const std::vector<Copy>& copies = type.supply->copies;
    std::size_t copy = copies.size();
    if (platform.claims(name)) {
      type.in_jdk = platform.supplies(name);
    } else if (!copies.empty()) {
      copy =
          std::ranges::min_element(copies, {}, [&](const Copy& each) { return ranks_[each.entry]; }) - copies.begin();
      type.entry = copies[copy].entry;
    }
    if (!type.in_jdk && type.entry == kNoEntry) {
      if (platform.classes() != nullptr || !has_jdk_like_name(name)) {
        set_fault(type, own_fault(type, Problem::kMissingClass, ""));
      }
      return;
    }
    const Parsed& parsed = catalog_.parse(*type.supply, copy);
    type.file = parsed.file.get();
    if (type.file != nullptr) return;
    set_fault(type,
              own_fault(type, Problem::kDamaged,
                        fmt::format("{} in {} is damaged: {}", type.supply->file_name, place_of(type), parsed.damage)));
  });
  return type;
}

// Depth first with a stack of its own, since a hierarchy can be deeper than a thread's. No lock is held on the way
// down.
void Loader::define_with_supertypes(Class& start) {
  std::vector<std::pair<Class*, std::size_t>> stack = {{&start, 0}};
  std::unordered_set<const Class*> entered;
  while (!stack.empty()) {
    auto& [type, next] = stack.back();
    if (type->file == nullptr || next == type->file->parents().size()) {
      type->defined([this, defined = type] { define(*defined); });
      stack.pop_back();
      continue;
    }
    Class& parent = find(type->file->parents()[next++]);
    if (parent.defined.done()) continue;
    if (&parent != &start && entered.insert(&parent).second) {
      stack.emplace_back(&parent, 0);
      continue;
    }
    // Each class on the cycle gets a fault of its own, so that the result is the same wherever the cycle was entered.
    for (std::size_t at = stack.size(); at-- > 0;) {
      Class& member = *stack[at].first;
      member.defined([&] {
        set_fault(member, own_fault(member, Problem::kCircular,
                                    fmt::format("in {} it is its own supertype", place_of(member))));
      });
      if (&member == &parent) break;
    }
  }
}

void Loader::define(Class& type) {
  if (type.file == nullptr) return;
  if (auto fault = type.in_jdk ? std::nullopt : file_fault(type)) return set_fault(type, std::move(*fault));
  for (const std::string_view& name : type.file->parents()) {
    Class& parent = find(name);
    const bool is_super = &name == type.file->parents().data();
    if (parent.file == nullptr && !parent.fault) {
      type.incomplete |= name != kObjectClass;
      continue;
    }
    if (auto fault = parent_fault(type, parent, is_super)) {
      if (fault->declarer == nullptr) fault->declarer = &type;
      return set_fault(type, std::move(*fault));
    }
    if (is_super) type.super = &parent;
    inherit(type, parent);
    if (type.ancestors.size() > limits::kSupertypes) {
      return set_fault(type,
                       own_fault(type, Problem::kTooDeep,
                                 fmt::format("it has more supertypes than the limit of {}", limits::kSupertypes)));
    }
  }
  if (auto fault = type.in_jdk ? std::nullopt : override_fault(type)) set_fault(type, std::move(*fault));
}

std::optional<Fault> Loader::file_fault(Class& type) const {
  const ClassFile& file = *type.file;
  const Platform& platform = catalog_.platform();
  if (file.release() > platform.release()) {
    return own_fault(type, Problem::kTooNew,
                     fmt::format("{} was compiled for Java {} (class file version {}), and this is Java {}",
                                 place_of(type), file.release(), file.release() + 44, platform.release()));
  }
  if (file.uses_preview() && file.release() >= 12 && (file.release() != platform.release() || !platform.previews())) {
    return own_fault(type, Problem::kTooNew,
                     fmt::format("{} uses preview features, which need Java {} and --enable-preview", place_of(type),
                                 file.release()));
  }
  if (file.name() != type.name) {
    return own_fault(type, Problem::kMisplacedClass,
                     fmt::format("{} in {} holds {}", type.supply->file_name, place_of(type), dotted(file.name())));
  }
  for (const Member& method : file.methods()) {
    if (method.code != 0 || method.is(Flag::kAbstract) || method.is(Flag::kNative)) continue;
    return own_fault(type, Problem::kNoCode,
                     fmt::format("{} is for compiling against: its methods have no code", place_of(type)));
  }
  return std::nullopt;
}

std::optional<Fault> Loader::parent_fault(Class& type, Class& parent, bool is_super) const {
  if (parent.fault) return *parent.fault;
  if (type.in_jdk) return std::nullopt;
  const auto mismatch = [&](Problem problem, std::string_view what) {
    return own_fault(parent, problem,
                     fmt::format("{} {} it, but in {} it is {}", dotted(type.name), is_super ? "extends" : "implements",
                                 place_of(parent), what));
  };
  if (parent.is(Flag::kInterface) == is_super)
    return mismatch(Problem::kIncompatible, is_super ? "an interface" : "a class");
  if (is_super && parent.is(Flag::kFinal)) return mismatch(Problem::kFinalOverridden, "final");
  if (!permits(parent, type)) return mismatch(Problem::kIncompatible, "sealed");
  return access_fault(type, parent);
}

std::optional<Fault> Loader::override_fault(Class& type) const {
  for (const Member& method : type.file->methods()) {
    if (method.is(Flag::kStatic) || method.is(Flag::kPrivate)) continue;
    for (Class* above = type.super; above != nullptr; above = above->super) {
      const Member* other = above->file->method(method.signature);
      if (other == nullptr || !other->is(Flag::kFinal) || other->is(Flag::kPrivate) || other->is(Flag::kStatic))
        continue;
      if (!other->is(Flag::kPublic) && !other->is(Flag::kProtected) && above->package() != type.package()) continue;
      return Fault{.problem = Problem::kFinalOverridden,
                   .symbol = Declared{above, other}.spelled(),
                   .cause = fmt::format("{} overrides it, but in {} it is final", dotted(type.name), place_of(*above)),
                   .subject = above,
                   .declarer = &type};
    }
  }
  return std::nullopt;
}

std::optional<Fault> Loader::access_fault(const Class& user, Class& target) const {
  if (!target.is(Flag::kPublic) && user.package() != target.package()) {
    return own_fault(target, Problem::kInaccessible, fmt::format("in {} it is not public", place_of(target)));
  }
  if (!target.in_jdk || user.in_jdk || catalog_.platform().exports(target.package())) return std::nullopt;
  return own_fault(target, Problem::kEncapsulated,
                   fmt::format("{} does not export {}", place_of(target), dotted(target.package())));
}

std::string Loader::place_of(const Class& type) const {
  return type.entry == kNoEntry ? fmt::format("Java {}", catalog_.platform().release()) : catalog_.jar_name(type.entry);
}

}  // namespace jlaunch
