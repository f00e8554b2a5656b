#include "type_flow.hpp"

#include <algorithm>

namespace jlaunch {
namespace {

// The slots that each opcode pops and pushes, 50 opcodes a line. Those that depend on an operand are handled apart.
constexpr std::string_view kPoppedSlots =
    "00000000000000000000000000000000000000000000002222"
    "22221212100000000000000000000343433331200000002424"
    "24242424242424241212232323242424011122211122211142"
    "24411111122222222000110000000000000000101000110011";
constexpr std::string_view kPushedSlots =
    "01111111122111221100012121000000000000000000001212"
    "11110000000000000000000000000000000000000000001212"
    "12121212121212121212121212121212021211212212111111"
    "11100000000000000010000000000000000000101000000000";

// Marks the second slot of a long or double in a stack map's locals, which are dropped by type and not by slot.
constexpr std::int32_t kSecondSlot = -4;
// Bounds the memory of a method with thousands of both locals and frames. The frames past it declare no locals.
constexpr std::size_t kMostFrameValues = 4'000'000;

}  // namespace

void TypeFlow::follow(const ClassFile& file, const Member& method, const Code& code) {
  if (code.instructions.empty()) return;
  file_ = &file;
  code_ = &code;
  start(method);
  bool falls_in = true;
  for (place_ = 0; place_ < code.instructions.size(); ++place_) {
    const Instruction& instruction = code.instructions[place_];
    if (has_frame(place_)) {
      if (falls_in) join(place_, stack_);
      enter(frames_[frame_at_[place_]]);
    } else if (!falls_in) {
      enter({});
    }
    if (!code.handlers.empty()) join_handlers(place_ > 0 && code.instructions[place_ - 1].op == Op::kAstore);
    execute(instruction);
    falls_in = instruction.falls_through();
  }
}

void TypeFlow::start(const Member& method) {
  locals_.clear();
  stack_.clear();
  if (!method.is(Flag::kStatic)) locals_.push_back({.name = file_->name(), .origin = Value::kThis});
  const std::string_view descriptor = file_->text(method.descriptor);
  for (std::string_view rest = parameters_of(descriptor); !rest.empty();) {
    const TypeName type = take_type(rest);
    locals_.push_back({type.name, type.dimensions, Value::kParameter});
    if (type.slots == 2) locals_.push_back({.origin = kSecondSlot});
  }
  std::string_view result = result_of(descriptor);
  result_ = take_type(result);
  frames_.assign(1, {});
  frame_values_.clear();
  frame_at_.assign(code_->instructions.size(), 0);
  if (!code_->stack_map.empty()) read_stack_map();
  stores_.assign(locals_.size(), 1);
  stores_.resize(std::max<std::size_t>(code_->locals, locals_.size()));
  locals_.resize(stores_.size());
  for (const Instruction& instruction : code_->instructions) {
    if (!instruction.stores_local() && !instruction.loads_local()) continue;
    if (instruction.operand >= locals_.size()) throw Malformed("a method uses a local that it lacks");
    if (instruction.stores_local() && stores_[instruction.operand] < 2) ++stores_[instruction.operand];
  }
}

// JVMS 4.7.4.
void TypeFlow::read_stack_map() {
  constexpr unsigned kOneItem = 64;
  constexpr unsigned kOneItemExtended = 247;
  constexpr unsigned kSameExtended = 251;
  constexpr unsigned kFull = 255;
  ByteReader reader(code_->stack_map);
  declared_locals_ = locals_;
  std::size_t offset = SIZE_MAX;
  for (unsigned left = reader.u2(); left > 0; --left) {
    const unsigned kind = reader.u1();
    offset += 1 + (kind < 2 * kOneItem ? kind % kOneItem : reader.u2());
    if ((kind >= kOneItem && kind < 2 * kOneItem) || kind == kOneItemExtended) {
      read_frame_type(reader, stack_);
    } else if (kind == kFull) {
      declared_locals_.clear();
      for (unsigned count = reader.u2(); count > 0; --count) read_frame_type(reader, declared_locals_);
      for (unsigned count = reader.u2(); count > 0; --count) read_frame_type(reader, stack_);
    } else if (kind > kOneItemExtended) {
      for (unsigned at = kSameExtended; at < kind; ++at) read_frame_type(reader, declared_locals_);
      for (unsigned at = kind; at < kSameExtended && !declared_locals_.empty(); ++at) {
        declared_locals_.resize(declared_locals_.size() - (declared_locals_.back().origin == kSecondSlot ? 2 : 1));
      }
    }
    keep_frame(code_->place_at(offset), declared_locals_, stack_);
    stack_.clear();
  }
}

void TypeFlow::read_frame_type(ByteReader& reader, std::vector<Value>& values) const {
  enum : std::uint8_t { kDouble = 3, kLong = 4, kUninitialisedThis = 6, kClass = 7, kUninitialised = 8 };
  const unsigned tag = reader.u1();
  Value& value = values.emplace_back();
  if (tag == kUninitialisedThis) value.name = file_->name();
  if (tag == kClass) {
    const TypeName type = type_of_constant(file_->class_name(reader.u2()));
    value = {type.name, type.dimensions};
  }
  if (tag == kUninitialised) {
    const std::uint32_t place = code_->place_at(reader.u2());
    value = {.name = file_->class_name(code_->instructions[place].operand), .origin = static_cast<std::int32_t>(place)};
  }
  if (tag == kDouble || tag == kLong) values.push_back({.origin = kSecondSlot});
}

void TypeFlow::keep_frame(std::uint32_t place, std::span<const Value> locals, std::span<const Value> stack) {
  if (frame_values_.size() > kMostFrameValues) locals = stack = {};
  const auto add = [&](std::span<const Value> values) {
    frame_values_.insert(frame_values_.end(), values.begin(), values.end());
    return static_cast<std::uint32_t>(frame_values_.size());
  };
  frame_at_[place] = frames_.size();
  frames_.push_back({.locals = add({}), .stack = add(locals), .end = add(stack)});
}

void TypeFlow::enter(const Frame& frame) {
  for (std::size_t local = 0; local < locals_.size(); ++local) {
    if (view_ == View::kRunning && stores_[local] == 1) continue;
    locals_[local] = frame.locals + local < frame.stack ? frame_values_[frame.locals + local] : Value{};
    locals_[local].origin = Value::kMerged;
  }
  stack_.assign(frame_values_.begin() + frame.stack, frame_values_.begin() + frame.end);
}

void TypeFlow::join_handlers(bool after_store) {
  if (view_ == View::kRunning && !code_->stack_map.empty()) return;
  for (const Handler& handler : code_->handlers) {
    if (place_ != handler.begin && !(after_store && place_ > handler.begin && place_ < handler.end)) continue;
    const Value thrown{.name = handler.type};
    join(handler.target, {&thrown, 1});
  }
}

void TypeFlow::join(std::uint32_t target, std::span<const Value> stack) {
  if (code_->stack_map.empty()) return infer(target, stack);
  if (view_ == View::kRunning || !has_frame(target)) return;
  const Frame& frame = frames_[frame_at_[target]];
  const auto match = [&](std::span<const Value> values, std::size_t begin, std::size_t end) {
    for (std::size_t at = 0; at < std::min(values.size(), end - begin); ++at) {
      assign(values[at], frame_values_[begin + at].name, frame_values_[begin + at].dimensions, Use::kJoined);
    }
  };
  match(locals_, frame.locals, frame.stack);
  match(stack, frame.stack, frame.end);
}

void TypeFlow::infer(std::uint32_t target, std::span<const Value> stack) {
  if (target < place_) return;
  if (!has_frame(target)) return keep_frame(target, locals_, stack);
  const Frame& frame = frames_[frame_at_[target]];
  const auto merge = [&](std::span<const Value> values, std::size_t begin, std::size_t end) {
    for (std::size_t at = 0; at < std::min(values.size(), end - begin); ++at) {
      Value& kept = frame_values_[begin + at];
      if (kept.name != values[at].name || kept.dimensions != values[at].dimensions) kept = {};
      if (kept.origin != values[at].origin) kept.origin = Value::kMerged;
    }
  };
  merge(locals_, frame.locals, frame.stack);
  merge(stack, frame.stack, frame.end);
}

void TypeFlow::execute(const Instruction& instruction) {
  const auto opcode = static_cast<unsigned>(instruction.op);
  switch (instruction.op) {
    case Op::kAload:
      return stack_.push_back(locals_[instruction.operand]);
    case Op::kAstore:
      locals_[instruction.operand] = pop();
      return;
    case Op::kAaload: {
      const Value array = pop(2);
      return stack_.push_back(array.dimensions == 0 ? Value{} : Value{array.name, std::uint8_t(array.dimensions - 1)});
    }
    case Op::kAreturn:
      return assign(pop(), result_.name, result_.dimensions, Use::kStored);
    case Op::kThrow:
      return assign(pop(), "java/lang/Throwable", 0, Use::kStored);
    case Op::kLdc:
    case Op::kNew:
    case Op::kNewObjectArray:
    case Op::kCheckCast:
    case Op::kInstanceOf:
    case Op::kNewMultiArray:
      return execute_constant(instruction);
    default:
      break;
  }
  if (instruction.within(Op::kGetStatic, Op::kInvokeDynamic)) return execute_member(instruction);
  if (instruction.within(Op::kDup, Op::kSwap)) return shuffle(opcode - static_cast<unsigned>(Op::kDup));
  if (instruction.stores_local()) locals_[instruction.operand] = {};
  pop(kPoppedSlots[opcode] - '0');
  for (int left = kPushedSlots[opcode] - '0'; left > 0; --left) stack_.emplace_back();
  if (instruction.switches()) {
    for (const Jump& jump : code_->jumps_from(place_)) join(jump.to, stack_);
  } else if (instruction.tests() || instruction.within(Op::kGoto, Op::kJsr)) {
    join(instruction.operand, stack_);
    if (instruction.op == Op::kJsr) pop();
  }
}

void TypeFlow::execute_constant(const Instruction& instruction) {
  on_instruction(place_, {});
  if (instruction.op == Op::kLdc) {
    const Constant kind = file_->kind(instruction.operand);
    std::string_view descriptor = kind == Constant::kLong || kind == Constant::kDouble ? "J" : "I";
    if (kind == Constant::kString) descriptor = "Ljava/lang/String;";
    if (kind == Constant::kClass) descriptor = "Ljava/lang/Class;";
    if (kind == Constant::kDynamic) descriptor = file_->reference(instruction.operand).descriptor;
    return push(take_type(descriptor));
  }
  TypeName type = type_of_constant(file_->class_name(instruction.operand));
  if (instruction.op != Op::kNew) pop(instruction.op == Op::kNewMultiArray ? instruction.dimensions : 1);
  if (instruction.op == Op::kNewObjectArray) ++type.dimensions;
  push(instruction.op == Op::kInstanceOf ? TypeName{} : type);
}

void TypeFlow::execute_member(const Instruction& instruction) {
  const Reference reference = file_->reference(instruction.operand);
  const bool writes = instruction.op == Op::kPutStatic || instruction.op == Op::kPutField;
  parameters_.clear();
  for (std::string_view rest = writes ? reference.descriptor : parameters_of(reference.descriptor); !rest.empty();) {
    parameters_.push_back(take_type(rest));
  }
  on_instruction(place_, reference);
  for (std::size_t at = parameters_.size(); at-- > 0;) {
    const TypeName& type = parameters_[at];
    assign(pop(type.slots), type.name, type.dimensions, writes ? Use::kStored : Use::kArgument);
  }
  if (instruction.within(Op::kGetField, Op::kInvokeSpecial) || instruction.op == Op::kInvokeInterface) {
    const Value receiver = pop();
    if (instruction.op != Op::kInvokeSpecial) {
      if (!reference.owner.starts_with('[')) assign(receiver, reference.owner, 0, Use::kReceiver);
    } else if (reference.name != "<init>") {
      assign(receiver, reference.owner, 0, Use::kJoined);
    }
  }
  std::string_view result = result_of(reference.descriptor);
  if (!writes) push(take_type(result));
}

// dup, dup_x1, dup_x2, dup2, dup2_x1, dup2_x2, swap.
void TypeFlow::shuffle(unsigned distance_from_dup) {
  const bool swaps = distance_from_dup == 6;
  const int copied = distance_from_dup < 3 || swaps ? 1 : 2;
  const int passed = swaps ? 1 : static_cast<int>(distance_from_dup % 3);
  while (std::ssize(stack_) < copied + passed) stack_.insert(stack_.begin(), Value{});
  if (swaps) return std::swap(stack_.end()[-1], stack_.end()[-2]);
  for (int count = 0; count < copied; ++count) stack_.push_back(peek(copied - 1));
  if (passed > 0) std::rotate(stack_.end() - (2 * copied) - passed, stack_.end() - copied, stack_.end());
}

void TypeFlow::assign(const Value& value, std::string_view name, unsigned dimensions, Use use) {
  if (value.name.empty() || name.empty() || value.dimensions != dimensions) return;
  if (value.name != name && name != kObjectClass) on_assignment(place_, value, name, use);
}

void TypeFlow::push(const TypeName& type) {
  if (type.slots > 0) stack_.push_back({type.name, type.dimensions, static_cast<std::int32_t>(place_)});
  if (type.slots > 1) stack_.emplace_back();
}

Value TypeFlow::pop(std::size_t slots) {
  const Value deepest = peek(slots - 1);
  stack_.resize(stack_.size() - std::min(slots, stack_.size()));
  return deepest;
}

std::size_t TypeFlow::operand_slots() const {
  std::size_t slots = 0;
  for (const TypeName& type : parameters_) slots += type.slots;
  return slots;
}

Value TypeFlow::peek(std::size_t depth) const {
  return depth < stack_.size() ? stack_[stack_.size() - 1 - depth] : Value{};
}

}  // namespace jlaunch
