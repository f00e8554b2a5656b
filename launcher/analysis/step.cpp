#include "step.hpp"

namespace jlaunch {
namespace {

std::uint16_t bit_of(Action action) {
  return 1U << static_cast<unsigned>(action);
}

void insert_sorted(std::vector<Signature>& sorted, Signature signature) {
  sorted.insert(std::ranges::lower_bound(sorted, signature), signature);
}

}  // namespace

bool is_taken(const Step& step) {
  if (step.action == Action::kList) return false;
  const Marks& marks = step.type->marks;
  if (step.action == Action::kCall) {
    return !marks.called.empty() && marks.called[step.type->file->index_of(*step.method.member)];
  }
  if (step.action == Action::kDispatch)
    return std::ranges::binary_search(marks.dispatched, step.method.member->signature);
  if (step.lambda != 0) return std::ranges::binary_search(marks.lambdas, step.lambda);
  return (marks.actions & bit_of(step.action)) != 0;
}

void mark_taken(const Step& step) {
  Marks& marks = step.type->marks;
  if (step.action == Action::kCall) {
    marks.called.resize(step.type->file->members().size());
    marks.called[step.type->file->index_of(*step.method.member)] = true;
  } else if (step.action == Action::kDispatch) {
    insert_sorted(marks.dispatched, step.method.member->signature);
  } else if (step.lambda != 0) {
    insert_sorted(marks.lambdas, step.lambda);
  } else {
    marks.actions |= bit_of(step.action);
  }
}

void Yield::add(Step step) {
  if (step.reach.doubt > (step.reach.guarded() ? doubts::kMostWhenGuarded : doubts::kMostForMismatch)) return;
  if (step.type != nullptr && step.type->in_jdk && step.action != Action::kDispatch) return;
  if (is_taken(step)) return;
  step.from = visit;
  steps.push_back(step);
}

}  // namespace jlaunch
