// A method's bytecode as a list of instructions. Places in it are indexes into that list.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "class_file.hpp"

namespace jlaunch {

// The opcodes that matter here. Short and wide forms are decoded to the plain ones.
enum class Op : std::uint8_t {
  kLdc = 18,
  kIload = 21,
  kAload = 25,
  kAaload = 50,
  kIstore = 54,
  kLstore = 55,
  kDstore = 57,
  kAstore = 58,
  kPop = 87,
  kDup = 89,
  kSwap = 95,
  kIinc = 132,
  kIfEq = 153,
  kIfNe = 154,
  kGoto = 167,
  kJsr = 168,
  kRet = 169,
  kTableSwitch = 170,
  kLookupSwitch = 171,
  kIreturn = 172,
  kAreturn = 176,
  kReturn = 177,
  kGetStatic = 178,
  kPutStatic = 179,
  kGetField = 180,
  kPutField = 181,
  kInvokeVirtual = 182,
  kInvokeSpecial = 183,
  kInvokeStatic = 184,
  kInvokeInterface = 185,
  kInvokeDynamic = 186,
  kNew = 187,
  kNewObjectArray = 189,
  kThrow = 191,
  kCheckCast = 192,
  kInstanceOf = 193,
  kWide = 196,
  kNewMultiArray = 197,
  kIfNull = 198,
  kIfNonNull = 199,
};

struct Instruction {
  Op op{};
  std::uint8_t dimensions = 0;
  std::uint16_t offset = 0;
  std::uint16_t operand = 0;  // a constant, a local, or the place that a branch goes to

  [[nodiscard]] bool within(Op first, Op last) const { return op >= first && op <= last; }
  [[nodiscard]] bool loads_local() const { return within(Op::kIload, Op::kAload); }
  [[nodiscard]] bool stores_local() const { return within(Op::kIstore, Op::kAstore); }
  [[nodiscard]] bool uses_field() const { return within(Op::kGetStatic, Op::kPutField); }
  [[nodiscard]] bool invokes() const { return within(Op::kInvokeVirtual, Op::kInvokeInterface); }
  [[nodiscard]] bool returns() const { return within(Op::kIreturn, Op::kReturn); }
  [[nodiscard]] bool switches() const { return within(Op::kTableSwitch, Op::kLookupSwitch); }
  [[nodiscard]] bool tests() const { return (op >= Op::kIfEq && op < Op::kGoto) || op >= Op::kIfNull; }
  [[nodiscard]] bool falls_through() const {
    return op != Op::kGoto && op != Op::kThrow && !within(Op::kRet, Op::kReturn);
  }
};

struct Jump {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
};

struct Handler {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint32_t target = 0;
  std::string_view type;  // empty for `finally`
};

struct Code {
  std::vector<Instruction> instructions;
  std::vector<Jump> jumps;  // sorted by `from`
  std::vector<Handler> handlers;
  std::string_view stack_map;
  std::uint16_t locals = 0;

  // Reuses this object's memory. A method with no code leaves it empty. Throws Malformed.
  void decode(const ClassFile& file, const Member& method);
  [[nodiscard]] std::span<const Jump> jumps_from(std::size_t place) const;
  // The place of the instruction at a byte offset.
  [[nodiscard]] std::uint32_t place_at(std::size_t offset) const;

 private:
  void decode_instruction(ByteReader& reader, std::uint16_t offset);
  void decode_switch(ByteReader& reader, const Instruction& instruction);
  void add_jump(std::uint16_t offset, std::int32_t distance);

  std::vector<std::uint32_t> places_;  // by byte offset
};

}  // namespace jlaunch
