#include "leak_finder.hpp"

#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "census.hpp"
#include "dead_loaders.hpp"
#include "heap_walk.hpp"
#include "holders.hpp"
#include "jvmti_support.hpp"
#include "leak_report.hpp"
#include "metaspace.hpp"
#include "path_search.hpp"

namespace jlaunch {
namespace {

std::map<LoaderId, Hold> find_holds(Census& census, const LeakRules& rules,
                                    const std::map<LoaderId, Suspicion>& suspects) {
  std::set<LoaderId> wanted;
  std::set<LoaderId> dead;
  for (const auto& [loader, suspicion] : suspects) {
    wanted.insert({loader, suspicion.unless_held_like.value_or(loader)});
    if (!suspicion.unless_held_like) dead.insert(loader);
  }
  census.prepare_walk();
  PathReader reader(census, rules);
  std::map<LoaderId, Hold> holds;
  for (const auto& [loader, path] : shortest_paths(census, walk_heap(census), wanted, dead)) {
    holds[loader] = reader.read(path);
  }
  return holds;
}

DeadLoaders find_dead_loaders(Census& census, const LeakRules& rules) {
  const std::map<LoaderId, Suspicion> suspects = suspect_loaders(census, rules);
  if (suspects.empty()) return {};
  const std::map<LoaderId, Hold> holds = find_holds(census, rules, suspects);
  const auto hold_of = [&](std::optional<LoaderId> loader) {
    return loader && holds.contains(*loader) ? std::optional(holds.at(*loader)) : std::nullopt;
  };
  DeadLoaders dead;
  for (const auto& [loader, suspicion] : suspects) {
    const std::optional<Hold> hold = hold_of(loader);
    const std::optional<Hold> peer = hold_of(suspicion.unless_held_like);
    if (!hold || !peer || hold->way() != peer->way()) dead[loader] = {suspicion.state, hold};
  }
  return dead;
}

// The compiler pins a class while it compiles one of its methods, with references like a native library's or with
// none that show. And a thread that was told to stop needs a moment to do so.
bool may_pass(const DeadLoader& loader) {
  if (!loader.hold || loader.hold->grip == Grip::kUnsure) return true;
  return contains(Words{"native-reference", "running-thread", "local-variable"}, loader.hold->rule->kind);
}

struct LeakAttempt {
  LeakReport report;
  bool settled = true;
};

LeakAttempt attempt_report(JavaVM* vm, JNIEnv* env, const LeakRules& rules, const std::string& libraries,
                           bool collect) {
  Census census(vm, env);
  if (collect) check_jvmti(census.vm.jvmti->ForceGarbageCollection(), "collect garbage");
  census.count_classes();
  const std::map<LoaderId, std::int64_t> metaspace = metaspace_by_loader(census, libraries);
  const DeadLoaders dead = find_dead_loaders(census, rules);
  LeakAttempt attempt{{loader_tree(census, dead, metaspace), leak_findings(census, dead, metaspace)}};
  if (!collect) std::erase_if(attempt.report.findings, [](auto& each) { return each.severity == Severity::kNote; });
  attempt.settled = !collect || std::ranges::none_of(dead, [](const auto& each) { return may_pass(each.second); });
  return attempt;
}

}  // namespace

LeakReport find_leaks(JavaVM* vm, JNIEnv* env, const std::string& libraries, bool collect) {
  using namespace std::chrono_literals;
  const LeakRules rules = built_in_leak_rules();
  const auto start = std::chrono::steady_clock::now();
  for (auto pause = 50ms;; pause *= 4) {
    LeakAttempt attempt = attempt_report(vm, env, rules, libraries, collect);
    malloc_trim(0);
    if (attempt.settled || pause > 1s || std::chrono::steady_clock::now() - start > 3s)
      return std::move(attempt.report);
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace jlaunch
