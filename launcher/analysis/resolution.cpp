#include "resolution.hpp"

#include "names.hpp"

namespace jlaunch {
namespace {

bool is_inherited(const Member& method) {
  return !method.is(Flag::kPrivate) && !method.is(Flag::kStatic);
}

// The declarations in superinterfaces that no other one overrides.
std::vector<Declared> most_specific(const Class& type, Signature signature) {
  std::vector<Declared> found;
  for (Class* above : type.ancestors) {
    const Member* method = above->is(Flag::kInterface) ? above->file->method(signature) : nullptr;
    if (method == nullptr || !is_inherited(*method)) continue;
    if (std::ranges::any_of(found, [&](const Declared& other) { return other.owner->is_a(*above); })) continue;
    std::erase_if(found, [&](const Declared& other) { return above->is_a(*other.owner); });
    found.push_back({above, method});
  }
  return found;
}

bool has_body(const Declared& method) {
  return !method.member->is(Flag::kAbstract);
}

Declared resolve_field(Class& owner, Signature signature) {
  for (Class* type = &owner; type != nullptr; type = type->super) {
    if (const Member* field = type->file->field(signature)) return {type, field};
    for (Class* above : type->ancestors) {
      if (!above->is(Flag::kInterface) || (type->super != nullptr && type->super->is_a(*above))) continue;
      if (const Member* field = above->file->field(signature)) return {above, field};
    }
  }
  return {};
}

// Its descriptor is whatever the caller says (JVMS 2.9.3).
Declared polymorphic_method(Class& owner, std::string_view name) {
  if (owner.name != "java/lang/invoke/MethodHandle" && owner.name != "java/lang/invoke/VarHandle") return {};
  for (const Member& method : owner.file->methods()) {
    if (method.is(Flag::kNative) && method.is(Flag::kVarargs) && owner.file->text(method.name) == name) {
      return {&owner, &method};
    }
  }
  return {};
}

std::string_view nest_host(const Class& type) {
  const auto host = type.file->attribute("NestHost");
  return host && type.file->release() >= 11 ? type.file->class_name(ByteReader(*host).u2()) : type.file->name();
}

// Empty if it is open to the user.
std::string_view barrier(const Class& user, const Declared& target) {
  const Member& member = *target.member;
  if (member.is(Flag::kPublic) || &user == target.owner) return "";
  if (member.is(Flag::kPrivate)) return nest_host(user) == nest_host(*target.owner) ? "" : "private";
  if (user.package() == target.owner->package()) return "";
  if (!member.is(Flag::kProtected)) return "package-private";
  return user.is_a(*target.owner) || user.incomplete ? "" : "protected";
}

// With their packages only where the simple names are the same.
std::pair<std::string, std::string> told_apart(std::string_view one, std::string_view other) {
  if (spelled_types(one) != spelled_types(other)) return {spelled_types(one), spelled_types(other)};
  return {dotted(take_type(one).name), dotted(take_type(other).name)};
}

// A member of the same name says more than "not found".
Fault explained(Fault fault, const Loader& loader, Class& owner, const Reference& reference) {
  const bool is_field = reference.kind == Constant::kField;
  std::vector<Class*> types = {&owner};
  if (reference.name != "<init>") types.insert(types.end(), owner.ancestors.begin(), owner.ancestors.end());
  Words overloads;
  for (const Class* type : types) {
    for (const Member& member : is_field ? type->file->fields() : type->file->methods()) {
      if (type->file->text(member.name) != reference.name) continue;
      const std::string_view descriptor = type->file->text(member.descriptor);
      overloads.push_back(spelled_types(parameters_of(descriptor)));
      if (parameters_of(descriptor) != parameters_of(reference.descriptor)) continue;
      const auto [has, wants] = told_apart(result_of(descriptor), result_of(reference.descriptor));
      fault.retyped = true;
      fault.cause = fmt::format("in {} its {} is {}, and its user was compiled for {}", loader.place_of(*type),
                                is_field ? "type" : "return type", has, wants);
      return fault;
    }
  }
  if (overloads.size() == 1) fault.cause = fmt::format("in {} it takes ({})", loader.place_of(owner), overloads[0]);
  return fault;
}

bool is_method_of_object(std::string_view name) {
  return contains(split_any("<init> clone equals finalize getClass hashCode notify notifyAll toString wait"), name);
}

bool overrides(const Class& type, const Member& method, const Declared& called) {
  if (!is_inherited(method)) return false;
  if (called.member->is(Flag::kPublic) || called.member->is(Flag::kProtected)) return true;
  // A package-private method is overridden from its package, or through a class there that opens it.
  for (const Class* between = &type; between != nullptr; between = between->super) {
    const Member* other = between->file->method(method.signature);
    if (other == nullptr || between->package() != called.owner->package()) continue;
    if (between == &type || other->is(Flag::kPublic) || other->is(Flag::kProtected)) return true;
  }
  return false;
}

}  // namespace

Declared resolve_method(Class& owner, Signature signature) {
  for (Class* type = &owner; type != nullptr; type = type->super) {
    const Member* method = type->file->method(signature);
    const bool object_of_interface = type != &owner && owner.is(Flag::kInterface);
    if (method != nullptr && (!object_of_interface || method->is(Flag::kPublic))) return {type, method};
  }
  const std::vector<Declared> found = most_specific(owner, signature);
  if (found.empty()) return {};
  const auto with_body = std::ranges::find_if(found, has_body);
  return with_body != found.end() ? *with_body : found.front();
}

Declared resolve(Class& owner, const Reference& reference) {
  if (reference.kind == Constant::kField) return resolve_field(owner, reference.signature());
  if (reference.name == "<init>") return {&owner, owner.file->method(reference.signature())};
  const Declared method = resolve_method(owner, reference.signature());
  return method ? method : polymorphic_method(owner, reference.name);
}

std::optional<Fault> use_fault(const Loader& loader, Class& user, Op op, Class& owner, const Reference& reference,
                               const Declared& target) {
  const auto fault = [&](Problem problem, std::string cause) {
    return Fault{.problem = problem,
                 .symbol = spelled_member(owner.name, reference.name, reference.descriptor),
                 .cause = std::move(cause),
                 .subject = target ? target.owner : &owner,
                 .named = &owner};
  };
  const auto it_is = [&](Problem problem, std::string_view what) {
    return fault(problem, fmt::format("in {} it is {}", loader.place_of(*target.owner), what));
  };
  const bool is_field = reference.kind == Constant::kField;
  const bool lax = loader.catalog().platform().release() <= 8 && (op == Op::kInvokeStatic || op == Op::kInvokeSpecial);
  if (!is_field && !lax && owner.is(Flag::kInterface) != (reference.kind == Constant::kInterfaceMethod)) {
    return fault(Problem::kIncompatible, fmt::format("in {}, {} is {}", loader.place_of(owner), simple_name(owner.name),
                                                     owner.is(Flag::kInterface) ? "an interface" : "a class"));
  }
  if (!target) {
    const bool may_be_inherited =
        owner.incomplete || (loader.catalog().platform().classes() == nullptr && is_method_of_object(reference.name));
    if (may_be_inherited && reference.name != "<init>") return std::nullopt;
    return explained(fault(is_field ? Problem::kMissingField : Problem::kMissingMethod, ""), loader, owner, reference);
  }
  if (const std::string_view what = barrier(user, target); !what.empty()) return it_is(Problem::kInaccessible, what);
  const bool wants_static = op == Op::kGetStatic || op == Op::kPutStatic || op == Op::kInvokeStatic;
  if (wants_static != target.member->is(Flag::kStatic)) {
    return it_is(Problem::kIncompatible, wants_static ? "not static" : "static");
  }
  if ((op == Op::kPutField || op == Op::kPutStatic) && target.member->is(Flag::kFinal) && target.owner != &user) {
    return it_is(Problem::kInaccessible, "final");
  }
  if (op == Op::kInvokeSpecial && !has_body(target)) return it_is(Problem::kAbstractMethod, "abstract");
  return std::nullopt;
}

Selection select_method(const Loader& loader, Class& receiver, const Declared& called) {
  const Signature signature = called.member->signature;
  const auto failure = [&](Problem problem, std::string_view what) {
    if (receiver.incomplete) return Selection{};
    return Selection{
        .fault = Fault{.problem = problem,
                       .symbol = called.spelled(),
                       .cause = fmt::format("{} in {} {}", dotted(receiver.name), loader.place_of(receiver), what),
                       .subject = &receiver,
                       .selector = called}};
  };
  std::vector<Declared> found;
  for (Class* type = &receiver; type != nullptr && found.empty(); type = type->super) {
    const Member* method = type->file->method(signature);
    if (method != nullptr && (method == called.member || overrides(*type, *method, called))) found = {{type, method}};
  }
  if (found.empty()) found = most_specific(receiver, signature);
  std::erase_if(found, [](const Declared& method) { return !has_body(method); });
  if (found.empty()) return failure(Problem::kAbstractMethod, "does not implement it");
  if (found.size() > 1) return failure(Problem::kIncompatible, "inherits two default methods for it");
  if (called.owner->is(Flag::kInterface) && !found[0].member->is(Flag::kPublic)) {
    return failure(Problem::kInaccessible, "implements it with a method that is not public");
  }
  return {.method = found[0]};
}

}  // namespace jlaunch
