#include <algorithm>
#include <utility>

#include "described_program.hpp"
#include "jlaunch/analysis/conflicts.hpp"
#include "jlaunch/base/error.hpp"
#include "jlaunch/base/glob.hpp"
#include "jlaunch/base/paths.hpp"
#include "jlaunch/base/sha256.hpp"
#include "jlaunch/lock/make_lock.hpp"
#include "jlaunch/modes/modes.hpp"
#include "jlaunch/report/console.hpp"
#include "jlaunch/startup/training.hpp"
#include "plan.hpp"

namespace jlaunch {
namespace {

Config lock_config(const CommandLine& line) {
  Config config = load_config(line.flags.value("--config"));
  for (const std::string& glob : line.flags.values("--verify")) {
    config.verify.push_back(normal_path(join_path(escape_glob(absolute_path(".")), glob)));
  }
  if (const auto text = line.flags.value("--release")) {
    const std::int64_t release = parse_integer(*text).value_or(0);
    if (!is_release(release)) throw Error("usage", fmt::format("--release {} is not a Java release", *text), "give 8 or later");
    config.release = static_cast<int>(release);
  }
  return config;
}

// With a release given, a build machine needs no JDK.
std::optional<Jdk> jdk_for_lock(const CommandLine& line, const Config& config) {
  try {
    return find_jdk(line.flags.value("--java-home"), line.program_name);
  } catch (const Error&) {
    if (!config.release || line.flags.has("--java-home")) throw;
    return std::nullopt;
  }
}

void drop_empty_elements(SearchPath& path) {
  if (std::erase_if(path.elements, [](const PathElement& element) { return element.path.empty(); }) > 0) {
    say(Severity::kNote, "dropped the class path's empty elements, which `java` reads as the working directory");
  }
}

void require_something_to_run(const Program& program, const Application& application) {
  if (program.main.kind == MainKind::kNone) {
    throw Error("usage", "nothing to lock: no main class, jar or module is named",
                "give the words that `java` would get: jlaunch --lock -cp 'libs/*' com.example.Main");
  }
  if (program.main.kind == MainKind::kJar && application.main_class.empty()) {
    throw Error("usage", fmt::format("{} is missing, or has no Main-Class in its manifest", program.main.name),
                "check the path, or use -cp and name the main class");
  }
  if (application.class_path.entries.empty() && program.main.kind != MainKind::kModule) {
    throw Error("usage", "nothing to lock: the class path is empty", "name its jars with -cp");
  }
}

// Returns the links that no order mends.
Findings settle_order(Application& application, Unsettled unsettled) {
  const ConflictVerdict verdict = judge_conflicts(application, unsettled);
  if (!verdict.working_order) return verdict.broken_links;
  application.class_path = reordered(application.class_path, *verdict.working_order);
  for (const std::string& move : verdict.moves) say(Severity::kNote, "moved " + move);
  return {};
}

// Copies that somebody ordered are recorded too, so that a later lock can be compared with this one.
std::vector<LockedConflict> recorded_conflicts(const Application& application, const LockPlace& place) {
  const ClassPath& class_path = application.class_path;
  ConflictVerdict verdict = judge_conflicts(application, Unsettled::kEverything);
  for (Finding& finding : verdict.broken_links) {
    finding.severity = Severity::kWarning;
    if (verdict.working_order) finding.fix = "the order that you gave is kept; `jlaunch --lock --reorder` mends it";
  }
  say_findings(verdict.broken_links);
  std::vector<LockedConflict> conflicts;
  for (const Overlap& overlap : verdict.overlaps) {
    conflicts.push_back({.winner = place.spell(class_path.source(overlap.winner).path()),
                         .loser = place.spell(class_path.source(overlap.loser).path()),
                         .classes = overlap.classes});
  }
  return conflicts;
}

void refuse_to_overwrite_input(const Lock& lock, const LockPlace& place, const Config& config) {
  const auto is_target = [&](const LockedFile& file) { return place.resolve(file.path) == place.path(); };
  if (place.path() == config.path || std::ranges::any_of(lock.entries, is_target) || std::ranges::any_of(lock.files, is_target)) {
    throw Error("usage", fmt::format("the lock would overwrite {}", shown_path(place.path())), "give --lockfile another name");
  }
}

void write_lock(const Lock& lock, const LockPlace& place) {
  const std::string text = format_lock(lock);
  write_atomically(place.path(), text);
  remove_unused_archives(place, lock);
  const std::string name = shown_path(place.path());
  const std::string conflicts = lock.conflicts.empty() ? "" : fmt::format(", {} settled", counted(lock.conflicts.size(), "conflict"));
  print_line(fmt::format("Wrote {}: {}{}", name, counted(lock.entries.size() + lock.files.size(), "entry"), conflicts));
  print_line(fmt::format("Pin it with JLAUNCH_LOCK_SHA256={}", sha256_of(text)));
  print_line("Launch it with:");
  print_line("  " + shell_words({"jlaunch", "--lockfile", name, "--"}));
}

}  // namespace

int run_lock(const CommandLine& line) {
  const Config config = lock_config(line);
  const std::optional<Jdk> jdk = jdk_for_lock(line, config);
  const int release = config.release.value_or(jdk ? jdk->release : 0);
  const LockPlace place(named_lock(line).value_or(std::string(kDefaultLockName)));

  Program program = described_program(line, config, release);
  drop_empty_elements(program.class_path);
  const int version = multi_release_version(options_from(program.jvm_options, ""), release);
  Application application{.class_path = open_class_path(program.class_path, version),
                          .jdk = jdk,
                          .jvm_options = program.jvm_options,
                          .entry_points = config.entry_points,
                          .accepted = config.accept};
  application.main_class = main_class_of(program.main, application.class_path);

  Findings errors = skipped_jars(application.class_path);
  if (errors.empty()) {
    require_something_to_run(program, application);
    errors = settle_order(application, line.flags.has("--reorder") ? Unsettled::kEverything : Unsettled::kWildcards);
  }
  if (!errors.empty()) {
    say_findings(errors);
    return kExitFound;
  }

  MadeLock made = make_lock(program, application.class_path, config, place, progress_bar());
  made.lock.conflicts = recorded_conflicts(application, place);
  for (const std::string& remark : made.remarks) say(Severity::kNote, remark);
  refuse_to_overwrite_input(made.lock, place, config);
  write_lock(made.lock, place);
  return kExitFine;
}

}  // namespace jlaunch
