#include "build_plan.hpp"

#include <algorithm>

#include "described_build.hpp"
#include "jlaunch/analysis/conflicts.hpp"
#include "jlaunch/base/error.hpp"
#include "jlaunch/builds/stale_lock.hpp"
#include "jlaunch/lock/verify.hpp"
#include "jlaunch/report/console.hpp"

namespace jlaunch {
namespace {

// A lock may be committed without its staged folder; if the folder is there, it has to verify too.
Findings faults_of_lock(const LockFile& file, const Build& build, const ClassPath& class_path) {
  const auto is_there = [&](const LockedFile& entry) { return file_exists(file.place.resolve(entry.path)); };
  Findings stale = stale_lock(file, build, class_path);
  if (!stale.empty() || std::ranges::none_of(file.lock.entries, is_there)) return stale;
  return verify_files(file, progress_bar());
}

}  // namespace

bool checks_a_build(const Flags& flags) {
  if (names_a_build(flags) || flags.has("--classpath-file")) return true;
  if (flags.has("--reorder")) throw Error("usage", "--check takes --reorder only with a build", "leave it out");
  return false;
}

Plan plan_build(const CommandLine& line, const Config& config) {
  Plan plan{.jdk = find_jdk(line.flags.value("--java-home"), line.program_name)};
  const auto lock_path = named_lock(line);
  const std::optional<LockFile> file = lock_path ? std::optional(read_lock(*lock_path)) : std::nullopt;
  const Build build = described_build(line, config, plan.jdk, plan.jdk.release, file ? file->lock.main : "");
  for (const std::string& remark : build.remarks) say(Severity::kNote, remark);
  plan.class_path = build.program.class_path;
  plan.options = options_from(build.program.jvm_options, "the build");
  plan.vm.main = build.program.main;

  Application application = application_of(plan);
  application.entry_points = config.entry_points;
  application.accepted = config.accept;
  const Unsettled unsettled = line.flags.has("--reorder") ? Unsettled::kEverything : Unsettled::kWildcards;
  if (const auto order = judge_conflicts(application, unsettled).working_order) {
    application.class_path = reordered(application.class_path, *order);
    plan.class_path = application.class_path.given;
  }
  if (file) plan.lock_faults = faults_of_lock(*file, build, application.class_path);
  return plan;
}

}  // namespace jlaunch
