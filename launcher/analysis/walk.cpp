#include "walk.hpp"

#include <utility>

#include "explorer.hpp"

namespace jlaunch {
namespace {

constexpr std::size_t kDoubtLevels = doubts::kMostForMismatch + 1;
constexpr std::size_t kVisitsPerTask = 48;
// Most waves are small, and on a busy machine a new thread takes longer to start than they take to do.
constexpr std::size_t kVisitsWorthThreads = 256;
// Bounds what a wave holds at once, and lets later waves drop the steps that this one took.
constexpr std::size_t kVisitsPerWave = 8192;

// Unguarded paths come first; then those under handlers for some errors; then the guarded.
std::size_t queue_of(const Reach& reach) {
  const std::size_t tier = (reach.caught & kLinkageErrors) == 0 ? 0 : 1;
  return ((reach.guarded() ? 2 : tier) * kDoubtLevels) + reach.doubt;
}

}  // namespace

Walk::Walk(Loader& loader, const OwnCode& own, const std::vector<Step>& roots, WalkScope scope,
           const Progress& progress)
    : loader_(loader), own_(own), scope_(scope), queues_(3 * kDoubtLevels) {
  for (const Step& root : roots) queue(root);
  for (std::size_t level = 0; level < queues_.size(); ++level) {
    if (progress) progress("following calls", level, queues_.size());
    while (!queues_[level].empty()) {
      const std::vector<Step> steps = std::exchange(queues_[level], {});
      std::size_t first = visits_.size();
      for (const Step& step : steps) {
        take(step);
        if (visits_.size() - first == kVisitsPerWave) explore_from(std::exchange(first, visits_.size()));
      }
      explore_from(first);
    }
  }
}

void Walk::queue(const Step& step) {
  if ((step.reach.guarded() && !scope_.guarded) || (step.action == Action::kVerify && !scope_.verify)) return;
  if (step.reach.doubt <= scope_.most_doubt) queues_[queue_of(step.reach)].push_back(step);
}

void Walk::take(const Step& step) {
  if (step.action == Action::kList ? !listings_.insert(step.listing).second : is_taken(step)) return;
  const auto visit = static_cast<std::uint32_t>(visits_.size());
  visits_.push_back(step);
  if (step.action == Action::kList) return;
  mark_taken(step);
  if (step.action == Action::kDispatch) step.type->marks.dispatches.push_back(visit);
  if (step.action != Action::kCreate) return;
  step.type->marks.receivers.push_back(visit);
  for (Class* above : step.type->ancestors) above->marks.receivers.push_back(visit);
}

void Walk::explore_from(std::size_t first) {
  const std::size_t count = visits_.size() - first;
  const std::size_t per_task = count < kVisitsWorthThreads ? kVisitsWorthThreads : kVisitsPerTask;
  std::vector<Yield> yields((count + per_task - 1) / per_task);
  parallel_for(yields.size(), [&](std::size_t task) {
    Explorer explorer(loader_, own_, yields[task]);
    const std::size_t begin = first + (task * per_task);
    for (std::size_t visit = begin; visit < std::min(begin + per_task, visits_.size()); ++visit) {
      explore(visit, explorer, yields[task]);
    }
  });
  for (Yield& yield : yields) {
    for (const Step& step : yield.steps) queue(step);
    std::ranges::move(yield.sightings, std::back_inserter(sightings_));
    absent_names_.insert(yield.absent_names.begin(), yield.absent_names.end());
  }
}

// Each call meets each receiver once: when the later of the two is visited.
void Walk::explore(std::uint32_t visit, Explorer& explorer, Yield& yield) const {
  const Step& step = visits_[visit];
  yield.visit = visit;
  explorer.explore(step);
  if (step.action == Action::kDispatch) {
    const std::vector<std::uint32_t>& receivers = step.type->marks.receivers;
    for (const std::uint32_t creation : receivers) {
      if (creation < visit) explorer.dispatch(step, visits_[creation], receivers.size());
    }
  }
  if (step.action != Action::kCreate) return;
  const auto meet_calls_on = [&](const Class& type) {
    for (const std::uint32_t call : type.marks.dispatches) {
      yield.visit = call;
      if (call < visit) explorer.dispatch(visits_[call], step, type.marks.receivers.size());
    }
  };
  meet_calls_on(*step.type);
  for (const Class* above : step.type->ancestors) meet_calls_on(*above);
}

}  // namespace jlaunch
