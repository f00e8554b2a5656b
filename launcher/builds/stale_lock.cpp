#include "jlaunch/builds/stale_lock.hpp"

#include <set>

#include "file_tree.hpp"
#include "jar_writer.hpp"
#include "jlaunch/base/paths.hpp"
#include "jlaunch/base/sha256.hpp"
#include "jlaunch/lock/lock_diff.hpp"
#include "jlaunch/lock/make_lock.hpp"

namespace jlaunch {
namespace {

// Staging rewrites the project's own jars, and may have packed folders.
void use_staged_hash(LockedFile& file, const LockPlace& place, const std::set<std::string>& locked, int release) {
  if (locked.contains(file.sha256)) return;
  const auto source = Source::open(place.resolve(file.path), release);
  const TemporaryFolder scratch;
  const std::string jar = scratch.path() + "/staged.jar";
  if (source->kind() == SourceKind::kDirectory) pack_folder(source->path(), list_tree(source->path()), jar);
  if (source->kind() == SourceKind::kJar) copy_without_stamps(*source, jar);
  if (file_exists(jar) && locked.contains(sha256_of_file(jar))) file.sha256 = sha256_of_file(jar);
}

// What a build decides. Agents and the like are added to a lock by hand.
Lock built_part(const Lock& lock) {
  Lock part{.main = lock.main, .module = lock.module, .entries = lock.entries};
  if (!lock.module.empty()) part.files = lock.files;
  std::erase_if(part.entries, [](const LockedFile& file) { return file.kind == FileKind::kAbsent; });
  return part;
}

}  // namespace

Findings stale_lock(const LockFile& file, const Build& build, const ClassPath& class_path) {
  std::set<std::string> hashes;
  for (const auto* list : {&file.lock.entries, &file.lock.files}) {
    for (const LockedFile& each : *list) hashes.insert(each.sha256);
  }
  Config config;
  for (const std::string& glob : file.lock.mutable_paths) config.mutable_paths.push_back(file.place.resolve_glob(glob));
  Lock built = built_part(make_lock(build.program, class_path, config, file.place).lock);
  for (auto* list : {&built.entries, &built.files}) {
    for (LockedFile& each : *list) {
      const bool may_be_rewritten =
          each.kind == FileKind::kDirectory || build.own.contains(file.place.resolve(each.path));
      if (may_be_rewritten) use_staged_hash(each, file.place, hashes, class_path.release);
    }
  }

  Words differences;
  for (const LockChange& change : diff_locks(built_part(file.lock), built)) {
    if (change.kind != "renamed") differences.push_back(change.kind + " " + describe_change(change));
  }
  for (const std::string& option : build.program.jvm_options) {
    if (!code_option(option) && !contains(file.lock.jvm_options, option)) differences.push_back("added " + option);
  }
  if (differences.empty()) return {};
  const std::string name = shown_path(file.place.path());
  return {{.kind = "stale-lock",
           .message = fmt::format("{} no longer says what the build says", name),
           .symbol = name,
           .cause = differences[0],
           .fix = "run the `jlaunch --lock` command that made it again",
           .details = Words(differences.begin() + 1, differences.end())}};
}

}  // namespace jlaunch
