// The part of MethodScanner that sees the handler in `safely(() -> ...)`.
#include "method_scanner.hpp"

namespace jlaunch {

void MethodScanner::note_callback(std::uint32_t place, std::size_t first_step) {
  if (yield_.steps.size() == first_step) return;
  const Instruction& instruction = code_.instructions[place];
  if (instruction.op == Op::kNew) {
    const char last = method_.owner->file->class_name(instruction.operand).back();
    if (last < '0' || last > '9') return;  // a class with a name has other users
  }
  callbacks_.push_back({.place = place, .first_step = first_step, .end_step = yield_.steps.size()});
}

void MethodScanner::hand_over_callbacks(const Instruction& instruction, const Reference& reference) {
  const bool has_receiver = instruction.op == Op::kInvokeVirtual || instruction.op == Op::kInvokeInterface;
  for (std::size_t slot = 0; slot < operand_slots() + (has_receiver ? 1 : 0); ++slot) {
    const auto origin = static_cast<std::uint32_t>(peek(slot).origin);
    const auto found = std::ranges::lower_bound(callbacks_, origin, {}, &Callback::place);
    if (found == callbacks_.end() || found->place != origin || found->caught == 0) continue;
    Errors caught = instruction.invokes() ? here_.caught : 0;
    if (instruction.invokes() && slot < operand_slots()) caught |= caught_around_calls(reference);
    found->caught = found->caught.value_or(kAllErrors) & caught;
  }
}

// What the callee catches around every call that it makes on one of its parameters' types.
Errors MethodScanner::caught_around_calls(const Reference& callee) {
  const Declared target = target_of(callee);
  if (!target || target.owner->in_jdk) return 0;
  Code code;
  code.decode(*target.owner->file, *target.member);
  if (std::ranges::none_of(code.handlers, errors_caught_by, &Handler::type)) return 0;
  Conditions conditions(loader_);
  conditions.weigh(*target.owner, code, own_code_.runs_all_of(*target.owner));
  std::optional<Errors> caught;
  for (std::uint32_t place = 0; place < code.instructions.size(); ++place) {
    if (!code.instructions[place].invokes()) continue;
    const std::string_view owner = target.owner->file->reference(code.instructions[place].operand).owner;
    if (owner == "java/lang/String" || !contains(parameters_of(callee.descriptor), fmt::format("L{};", owner)))
      continue;
    caught = caught.value_or(kAllErrors) & conditions.at(place).caught;
  }
  return caught.value_or(0);
}

void MethodScanner::guard_callbacks() {
  for (const Callback& callback : callbacks_) {
    for (std::size_t at = callback.first_step; at < callback.end_step; ++at) {
      Step& step = yield_.steps[at];
      const bool is_later =
          step.action == Action::kCall || step.action == Action::kDispatch || step.action == Action::kCreate;
      if (is_later) step.reach.caught |= callback.caught.value_or(0);
    }
  }
}

}  // namespace jlaunch
