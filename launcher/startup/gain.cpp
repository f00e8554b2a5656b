#include "gain.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "jlaunch/lock/verify.hpp"
#include "jlaunch/startup/fast_start.hpp"
#include "phase.hpp"
#include "trial.hpp"

namespace jlaunch {
namespace {

// One way of starting, and its best times: a busy machine only ever adds to them.
struct Variant {
  std::string name;
  std::optional<LockedArchive> archive;
  std::optional<StartTime> best;

  void note(const StartTime& time) {
    const StartTime known = best.value_or(time);
    best = {.wall = std::min(known.wall, time.wall), .cpu = std::min(known.cpu, time.cpu)};
  }
};

// With the hashing, which every launch pays for.
Trial launch_variant(const Training& training, const Variant& variant) {
  const auto body = [&] {
    LockFile file = training.file;
    file.lock.archive = variant.archive;
    VmLaunch launch = training.launch;
    VmHooks hooks{.during_boot = [&] { verify_files(file); }};
    apply_fast_start(plan_fast_start(file, training.jdk, launch), file, launch, hooks, [] {});
    return run_vm(training.jdk, launch, hooks);
  };
  return run_trial(body, training.stop);
}

// Time beyond a run's CPU time was spent waiting, as on a busy builder, and slower code does not cause that.
double working_time(const StartTime& time) {
  return std::min(time.wall, time.cpu);
}

// CPU time counts as much as the clock, since production may have fewer CPUs to hide the compiler on.
bool phase_gains(const StartTime& with, const StartTime& without) {
  constexpr double kNoticeableSeconds = 0.03;
  const double wall = working_time(with) / working_time(without);
  return without.cpu - with.cpu > kNoticeableSeconds && wall < 1.15 && wall * with.cpu / without.cpu < 0.9;
}

// Less work but more time is what a busy neighbour looks like.
bool is_in_doubt(const std::vector<Variant>& variants) {
  const StartTime& last = *variants.back().best;
  const StartTime& rival = *variants[variants.size() - 2].best;
  return last.cpu < 0.9 * rival.cpu && working_time(last) > working_time(rival);
}

// Room for a slower host.
std::uint64_t phase_bound_for(const StartTime& time) {
  constexpr double kMargin = 3;
  return static_cast<std::uint64_t>(std::max(1.0, kMargin * time.cpu) * 1000);
}

// False if the application cannot be run again, as when it will not overwrite its own output.
bool run_rounds(const Training& training, std::vector<Variant>& variants) {
  constexpr std::int64_t kUsualRounds = 3;
  constexpr double kPatienceSeconds = 6;
  double spent = 0;
  for (std::int64_t round = 1; round <= training.rounds.value_or(kUsualRounds); ++round) {
    if (!training.rounds && spent > kPatienceSeconds && !is_in_doubt(variants)) break;
    for (Variant& variant : variants) {
      training.report(fmt::format("timing a start {} (round {})", variant.name, round));
      const Trial trial = launch_variant(training, variant);
      if (trial.failure.empty()) {
        variant.note(trial.time);
        spent += trial.time.wall;
      } else if (variant.archive && launch_variant(training, variants.front()).failure.empty()) {
        fail_training(training, fmt::format("the application failed {}", variant.name), trial,
                      "launch it from the untrained lock");
      } else {
        training.report(
            fmt::format("nothing is measured, since another run of the application failed: {}", trial.failure));
        return false;
      }
    }
  }
  return variants.front().best.has_value();
}

}  // namespace

Gain measure_gain(const Training& training, const LockedArchive& archive) {
  std::vector<Variant> variants = {{.name = "untrained"}};
  if (archive.kind != ArchiveKind::kNone) variants.push_back({.name = "with the archive", .archive = archive});
  const std::size_t without_phase = variants.size() - 1;
  const auto obstacle =
      phase_obstacle(effective_options(options_from(training.launch.options, "")), training.jdk.release);
  if (obstacle) {
    training.report(fmt::format("there will be no start-up phase: {}", *obstacle));
  } else {
    variants.push_back({.name = "with the start-up phase", .archive = archive});
    variants.back().archive->phase_milliseconds = UINT32_MAX;
  }
  if (variants.size() == 1 || !run_rounds(training, variants)) return {};
  Gain gain{.before = variants.front().best, .after = variants[without_phase].best};
  if (!obstacle && phase_gains(*variants.back().best, *gain.after)) {
    gain.after = variants.back().best;
    gain.phase_milliseconds = phase_bound_for(*gain.after);
  }
  return gain;
}

}  // namespace jlaunch
