#include "probes.hpp"

#include "names.hpp"
#include "resolution.hpp"

namespace jlaunch {
namespace {

// What a stretch of code does, as far as it matters to a probe.
using Traits = std::uint16_t;
constexpr Traits kSeeksClass = 0x1;
constexpr Traits kSeeksMember = 0x2;
constexpr Traits kNamesAbsent = 0x4;
constexpr Traits kNamesPresent = 0x8;
constexpr Traits kReadsSystem = 0x10;
constexpr Traits kNamesOtherSystem = 0x20;
constexpr Traits kReadsJavaVersion = 0x40;
constexpr Traits kInverted = 0x80;
constexpr Traits kCached = 0x8000;

constexpr int kProbeDepth = 4;
constexpr std::uint32_t kLongestStatement = 40;

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

bool has_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return contains(text, word); });
}

bool may_hold_an_answer(std::string_view type) {
  return is_one_of(type,
                   {"Z", "Ljava/lang/Boolean;", "Ljava/lang/Class;", "Ljava/lang/reflect/Method;",
                    "Ljava/lang/reflect/Constructor;", "Ljava/lang/invoke/MethodHandle;", "Ljava/lang/Throwable;"});
}

bool sounds_inverted(std::string_view name) {
  const std::string lower = to_lower(name);
  return lower.starts_with("no") || lower.starts_with("isno") ||
         has_one_of(lower, {"missing", "absent", "lack", "unavail", "disable", "fail", "linux", "unix", "posix"});
}

class ProbeReader {
 public:
  ProbeReader(Loader& loader, Class& owner, const Code& code, int depth)
      : loader_(loader), file_(*owner.file), code_(code), depth_(depth) {}

  // Of the expression that the instruction at `place` consumes.
  Traits before(std::uint32_t place, bool through_locals) {
    const bool is_test = code_.instructions[place].tests();
    Traits traits = 0;
    for (std::uint32_t back = 1; back <= std::min(place, kLongestStatement); ++back) {
      const std::uint32_t at = place - back;
      const Instruction& instruction = code_.instructions[at];
      if (ends_statement(instruction) || (is_test && instruction.tests())) break;
      traits |= of_instruction(at);
      if (through_locals && is_asked_local(at)) traits |= of_local(instruction.operand);
    }
    return traits;
  }

  // A flag is often set inside a `try`, or in its handler, rather than from the probe's result.
  Traits of_store(std::uint32_t place, bool through_locals) {
    Traits traits = before(place, through_locals);
    for (const Handler& handler : code_.handlers) {
      constexpr std::uint32_t kShortHandler = 16;
      const bool in_handler =
          place >= handler.target && place - handler.target < kShortHandler && falls_to(handler.target, place);
      if (handler.type.empty() || (!in_handler && (place < handler.begin || place >= handler.end))) continue;
      traits |= of_attempt(handler);
      constexpr Op kPushTrue{4};
      if (in_handler && code_.instructions[place - 1].op == kPushTrue) traits |= kInverted;
    }
    return traits;
  }

  Traits of_whole() {
    Traits traits = 0;
    for (std::uint32_t at = 0; at < code_.instructions.size(); ++at) traits |= of_instruction(at);
    for (const Handler& handler : code_.handlers) {
      if (errors_caught_by(handler.type) != 0) traits |= of_attempt(handler);
    }
    return traits;
  }

 private:
  [[nodiscard]] bool ends_statement(const Instruction& instruction) const {
    if (instruction.invokes()) {
      const Reference reference = file_.reference(instruction.operand);
      return reference.descriptor.ends_with(")V") && reference.name != "<init>";
    }
    return instruction.stores_local() || instruction.op == Op::kPutStatic || instruction.op == Op::kPutField ||
           instruction.op == Op::kPop || instruction.returns() || instruction.op == Op::kThrow;
  }

  [[nodiscard]] bool falls_to(std::uint32_t from, std::uint32_t to) const {
    return from < to && std::all_of(
                            &code_.instructions[from], &code_.instructions[to],
                            [](const Instruction& each) { return each.falls_through(); });
  }

  // A local that is tested or stored as it is, or compared with a string.
  [[nodiscard]] bool is_asked_local(std::uint32_t place) const {
    const Op op = code_.instructions[place].op;
    const Instruction& next = code_.instructions[place + 1];
    if (op != Op::kIload && op != Op::kAload) return false;
    return next.within(Op::kIfEq, Op::kIfNe) || next.within(Op::kIfNull, Op::kIfNonNull) || next.op == Op::kPutStatic ||
           next.op == Op::kPutField || string_at(file_, next);
  }

  Traits of_local(std::uint16_t local) {
    constexpr int kMostStores = 4;
    Traits traits = 0;
    int stores = 0;
    for (std::uint32_t at = 0; at < code_.instructions.size() && stores < kMostStores; ++at) {
      const Instruction& instruction = code_.instructions[at];
      if (!instruction.stores_local() || instruction.operand != local) continue;
      traits |= of_store(at, false);
      ++stores;
    }
    return traits;
  }

  // Of a `try`. Under a handler for linkage errors, a plain use of a class is a probe.
  Traits of_attempt(const Handler& handler) {
    const bool catches_linkage = (errors_caught_by(handler.type) & kLinkageErrors) != 0;
    Traits traits = 0;
    for (std::uint32_t at = handler.begin; at < std::min(handler.end, handler.begin + (4 * kLongestStatement)); ++at) {
      traits |= of_instruction(at);
      if (catches_linkage && fails_to_link(code_.instructions[at])) traits |= kSeeksClass | kNamesAbsent;
    }
    return traits;
  }

  bool fails_to_link(const Instruction& instruction) {
    if (instruction.uses_field() || instruction.invokes()) {
      const Reference reference = file_.reference(instruction.operand);
      if (reference.owner.starts_with('[') || reference.owner.starts_with("java/lang/invoke/")) return false;
      Class& owner = loader_.load(reference.owner);
      return owner.fault || (owner.usable() && !resolve(owner, reference));
    }
    if (instruction.op != Op::kLdc || file_.kind(instruction.operand) != Constant::kClass) return false;
    const std::string_view name = type_of_constant(file_.class_name(instruction.operand)).name;
    return !name.empty() && loader_.load(name).fault;
  }

  Traits of_instruction(std::uint32_t place) {
    const Instruction& instruction = code_.instructions[place];
    if (const auto text = string_at(file_, instruction)) return of_string(*text);
    if (!instruction.invokes() && instruction.op != Op::kGetStatic && instruction.op != Op::kGetField) return 0;
    const Reference reference = file_.reference(instruction.operand);
    if (finds_class_by_name(reference)) return kSeeksClass;
    if (reference.owner.starts_with("java/")) return of_jdk_call(reference);
    const std::string_view type = result_of(reference.descriptor);
    const bool is_static = instruction.op == Op::kGetStatic || instruction.op == Op::kInvokeStatic;
    const bool takes_nothing = parameters_of(reference.descriptor).empty();
    const bool may_answer =
        is_static ? may_hold_an_answer(type) || (takes_nothing && is_one_of(type, {"I", "Ljava/lang/String;"}))
                  : type == "Z" && (takes_nothing || reference.descriptor.starts_with("(Ljava/lang/String;"));
    if (!may_answer || depth_ == 0 || reference.owner.starts_with('[')) return 0;
    Class& owner = loader_.load(reference.owner);
    const Declared target = owner.usable() ? resolve(owner, reference) : Declared{};
    return target && !target.owner->in_jdk ? cached(target, reference.kind == Constant::kField) : 0;
  }

  static Traits of_jdk_call(const Reference& reference) {
    if (reference.owner == "java/lang/Runtime" && reference.name == "version") return kReadsJavaVersion;
    const bool seeks_member =
        reference.owner == "java/lang/Class"
            ? is_one_of(reference.name, {"getMethod", "getDeclaredMethod", "getField", "getDeclaredField"})
            : reference.owner == "java/lang/invoke/MethodHandles$Lookup" && reference.name.starts_with("find");
    return seeks_member ? kSeeksMember : 0;
  }

  Traits of_string(std::string_view text) {
    if (looks_like_class_name(text)) return loader_.load(slashed(text)).fault ? kNamesAbsent : kNamesPresent;
    if (text == "os.name") return kReadsSystem;
    if (is_one_of(text, {"java.version", "java.specification.version", "java.class.version"})) return kReadsJavaVersion;
    constexpr std::size_t kLongestSystem = 12;
    const bool names_system = text.size() <= kLongestSystem &&
                              has_one_of(to_lower(text), {"win", "mac", "osx", "sunos", "solaris", "aix", "bsd"});
    return names_system ? kNamesOtherSystem : 0;
  }

  // The depth is part of the key, so that the answer does not depend on who asked first.
  Traits cached(const Declared& target, bool is_field) {
    Class& type = *target.owner;
    type.traits_made(
        [&] { type.traits = std::vector<std::atomic<Traits>>(type.file->members().size() * kProbeDepth); });
    std::atomic<Traits>& slot = type.traits[(type.file->index_of(*target.member) * kProbeDepth) + depth_ - 1];
    Traits traits = slot.load(std::memory_order_relaxed);
    if (traits != 0) return traits & ~kCached;
    try {
      traits = is_field ? of_field(target) : of_method(target);
    } catch (const Malformed&) {  // NOLINT(bugprone-empty-catch): it is reported where that class is verified
    }
    if (traits != 0 && sounds_inverted(target.name())) traits |= kInverted;
    slot.store(traits | kCached, std::memory_order_relaxed);
    return traits;
  }

  Traits of_method(const Declared& method) {
    constexpr std::size_t kLongestProbe = 200;
    Code code;
    code.decode(*method.owner->file, *method.member);
    return code.instructions.size() > kLongestProbe ? 0
                                                    : ProbeReader(loader_, *method.owner, code, depth_ - 1).of_whole();
  }

  Traits of_field(const Declared& field) {
    const ClassFile& file = *field.owner->file;
    const bool is_static = field.member->is(Flag::kStatic);
    const bool set_anywhere = is_static && !field.member->is(Flag::kFinal);
    Traits traits = 0;
    Code code;
    for (const Member& method : file.methods()) {
      if (!set_anywhere && file.text(method.name) != (is_static ? "<clinit>" : "<init>")) continue;
      code.decode(file, method);
      ProbeReader reader(loader_, *field.owner, code, depth_ - 1);
      for (std::uint32_t at = 0; at < code.instructions.size(); ++at) {
        const Instruction& instruction = code.instructions[at];
        if (instruction.op != (is_static ? Op::kPutStatic : Op::kPutField)) continue;
        if (file.reference(instruction.operand).name == field.name()) traits |= reader.of_store(at, true);
      }
    }
    return traits;
  }

  Loader& loader_;
  const ClassFile& file_;
  const Code& code_;
  int depth_;
};

// Calls `visit` for each method that this one invokes, until it answers true.
template <typename Visit>
bool any_call(const Declared& method, Code& code, const Visit& visit) try {
  code.decode(*method.owner->file, *method.member);
  return std::ranges::any_of(code.instructions, [&](const Instruction& instruction) {
    return instruction.invokes() && visit(method.owner->file->reference(instruction.operand));
  });
} catch (const Malformed&) {
  return false;  // it is reported where that class is verified
}

// Looks for a call, in a method and in those that it passes a class or a name to.
class CallSearch {
 public:
  CallSearch(Loader& loader, bool (*is_wanted)(const Reference&)) : loader_(loader), is_wanted_(is_wanted) {}

  bool finds(const Declared& method, int depth = kProbeDepth) {
    Code code;
    return any_call(method, code, [&](const Reference& reference) {
      if (is_wanted_(reference)) return true;
      const bool passes = has_one_of(parameters_of(reference.descriptor), {"Ljava/lang/Class;", "Ljava/lang/String;"});
      if (depth == 0 || !passes || reference.owner.starts_with("java/") || --calls_left_ < 0) return false;
      Class& owner = loader_.load(reference.owner);
      const Declared target = owner.usable() && !owner.in_jdk ? resolve(owner, reference) : Declared{};
      return target && finds(target, depth - 1);
    });
  }

 private:
  Loader& loader_;
  bool (*is_wanted_)(const Reference&);
  int calls_left_ = 60;
};

}  // namespace

Question question_at(Loader& loader, Class& owner, const Code& code, std::uint32_t place) {
  const Traits traits = ProbeReader(loader, owner, code, kProbeDepth).before(place, true);
  const auto has = [&](Traits some) { return (traits & some) == some; };
  const bool class_is_absent = has(kSeeksClass) && (has(kNamesAbsent) || !has(kNamesPresent));
  return {.fails = class_is_absent || has(kSeeksMember) || has(kReadsSystem | kNamesOtherSystem),
          .inverted = has(kInverted),
          .about_java_version = has(kReadsJavaVersion)};
}

bool finds_class_by_name(const Reference& reference) {
  if (reference.name == "forName") return reference.owner == "java/lang/Class";
  return reference.name == "loadClass" && reference.descriptor == "(Ljava/lang/String;)Ljava/lang/Class;";
}

std::optional<std::string_view> string_at(const ClassFile& file, const Instruction& instruction) {
  if (instruction.op != Op::kLdc || file.kind(instruction.operand) != Constant::kString) return std::nullopt;
  return file.text_of(instruction.operand, Constant::kString);
}

bool loads_services(Loader& loader, const Declared& method) {
  return CallSearch(loader, [](const Reference& call) { return call.owner == "java/util/ServiceLoader"; })
      .finds(method);
}

bool reflects(Loader& loader, const Declared& method) {
  const auto is_reflective = [](const Reference& call) {
    return finds_class_by_name(call) || (call.name == "newInstance" && call.owner.starts_with("java/lang/"));
  };
  return CallSearch(loader, is_reflective).finds(method, 2);
}

Errors errors_handled_in(const Declared& method) {
  Errors errors = 0;
  Code code;
  Code callee_code;
  const auto add_handlers = [&](const Code& of) {
    for (const Handler& handler : of.handlers) errors |= errors_caught_by(handler.type);
  };
  any_call(method, code, [&](const Reference& reference) {
    const Member* callee =
        reference.owner == method.owner->name ? method.owner->file->method(reference.signature()) : nullptr;
    if (callee != nullptr) {
      callee_code.decode(*method.owner->file, *callee);
      add_handlers(callee_code);
    }
    return false;
  });
  add_handlers(code);
  return errors;
}

}  // namespace jlaunch
