// Follows types through a method in one pass, as the JVM's type checker does (JVMS 4.10.1).
//
// Only reference types are tracked, since only they can go wrong when a class path changes. Class files from before
// Java 6 have no stack maps: there a type is carried along forward jumps, and is unknown where paths disagree.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "code.hpp"
#include "names.hpp"

namespace jlaunch {

struct Value {
  static constexpr std::int32_t kMerged = -1;  // paths met, so it has no one origin
  static constexpr std::int32_t kParameter = -2;
  static constexpr std::int32_t kThis = -3;

  std::string_view name;  // as in TypeName
  std::uint8_t dimensions = 0;
  std::int32_t origin = kMerged;  // the place of the instruction that made it
};

enum class Use : std::uint8_t { kReceiver, kArgument, kStored, kJoined };

class TypeFlow {
 public:
  TypeFlow(const TypeFlow&) = delete;
  TypeFlow& operator=(const TypeFlow&) = delete;
  virtual ~TypeFlow() = default;

 protected:
  // As the verifier sees it, a local has the type that its stack map declares. As it runs, one that is set only once
  // keeps its value.
  enum class View : std::uint8_t { kVerifier, kRunning };

  explicit TypeFlow(View view) : view_(view) {}

  // Throws Malformed.
  void follow(const ClassFile& file, const Member& method, const Code& code);
  // The value that many slots below the top of the stack.
  [[nodiscard]] Value peek(std::size_t depth) const;
  // During `on_instruction`: the slots that its arguments take, above any receiver.
  [[nodiscard]] std::size_t operand_slots() const;

  // Called before an instruction that has a constant takes effect; `reference` is set if it names a member.
  virtual void on_instruction(std::uint32_t place, const Reference& reference) = 0;
  // A value is used where another type of as many dimensions is wanted.
  virtual void on_assignment(std::uint32_t place, const Value& value, std::string_view wanted, Use use) = 0;

 private:
  struct Frame {
    std::uint32_t locals, stack, end;  // where its parts lie in `frame_values_`
  };

  void start(const Member& method);
  void read_stack_map();
  void read_frame_type(ByteReader& reader, std::vector<Value>& values) const;
  void keep_frame(std::uint32_t place, std::span<const Value> locals, std::span<const Value> stack);
  void enter(const Frame& frame);
  void join_handlers(bool after_store);
  void join(std::uint32_t target, std::span<const Value> stack);
  void infer(std::uint32_t target, std::span<const Value> stack);

  void execute(const Instruction& instruction);
  void execute_constant(const Instruction& instruction);
  void execute_member(const Instruction& instruction);
  void shuffle(unsigned distance_from_dup);
  void assign(const Value& value, std::string_view name, unsigned dimensions, Use use);
  void push(const TypeName& type);
  Value pop(std::size_t slots = 1);
  [[nodiscard]] bool has_frame(std::uint32_t place) const { return frame_at_[place] != 0; }

  View view_;
  const ClassFile* file_ = nullptr;
  const Code* code_ = nullptr;
  std::uint32_t place_ = 0;
  TypeName result_;
  std::vector<Value> locals_;
  std::vector<Value> stack_;
  std::vector<Value> declared_locals_;
  std::vector<Value> frame_values_;
  std::vector<Frame> frames_;
  std::vector<std::uint32_t> frame_at_;  // by place: an index into `frames_`, or 0
  std::vector<std::uint8_t> stores_;     // by local: 0, 1, or 2 for more. A parameter counts as one
  std::vector<TypeName> parameters_;
};

}  // namespace jlaunch
