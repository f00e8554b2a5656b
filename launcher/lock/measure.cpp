#include "measure.hpp"

#include <algorithm>
#include <atomic>
#include <functional>

#include "jlaunch/base/error.hpp"
#include "jlaunch/base/glob.hpp"
#include "jlaunch/base/paths.hpp"
#include "jlaunch/base/sha256.hpp"

namespace jlaunch {
namespace {

bool is_code(std::string_view name) {
  // Kubernetes keeps a volume's real files under ..data and ..<time>, which no class name can reach.
  if (name.starts_with("..")) return false;
  return name.ends_with(".class") || name.starts_with("META-INF/services/");
}

struct HashJob {
  std::size_t owner;
  std::string path;
  std::string name;  // inside a directory
  std::uint64_t size;
  std::string sha256;
  Findings failure;
};

FileKind plan_hashing(const LockedFile& locked, const LockPlace& place, const FreeFiles& free_files, std::size_t owner,
                      std::vector<HashJob>& jobs) {
  const std::string path = place.resolve(locked.path);
  const FileStatus status = file_status(path);
  if (status.kind == FileKind::kRegular) jobs.push_back({.owner = owner, .path = path, .size = status.size});
  if (status.kind == FileKind::kDirectory) {
    walk_files(path, [&](const std::string& name) {
      if (free_files.is_free(locked, name)) return;
      const std::string inner = join_path(path, name);
      jobs.push_back({.owner = owner, .path = inner, .name = name, .size = file_status(inner).size});
    });
  }
  const bool unmounted = status.kind == FileKind::kAbsent && free_files.may_be_mounted(locked);
  return unmounted ? FileKind::kDirectory : status.kind;
}

// Largest first, so that no thread is left alone with a big file at the end.
void run_hash_jobs(std::vector<HashJob>& jobs, const Progress& progress) {
  std::vector<HashJob*> queue;
  std::uint64_t total = 0;
  for (HashJob& job : jobs) {
    queue.push_back(&job);
    total += job.size;
  }
  std::ranges::sort(queue, std::greater(), &HashJob::size);
  std::atomic<std::uint64_t> done = 0;
  parallel_for(queue.size(), [&](std::size_t at) {
    HashJob& job = *queue[at];
    try {
      job.sha256 = sha256_of_file(job.path);
    } catch (const Error& error) {
      job.failure = error.findings();
    }
    if (progress) progress("hashing", done += job.size, total + 1);
  });
  if (progress) progress("hashing", total, total);
}

}  // namespace

FreeFiles::FreeFiles(const Lock& lock, const LockPlace& place) : place_(place) {
  for (const std::string& pattern : lock.mutable_paths) patterns_.push_back(place.resolve_glob(pattern));
}

bool FreeFiles::under_mutable(const std::string& path) const {
  return std::ranges::any_of(patterns_,
                             [&](const std::string& pattern) { return glob_matches(pattern + "/**", path); });
}

bool FreeFiles::may_be_mounted(const LockedFile& directory) const {
  if (directory.is_mutable) return true;
  if (directory.kind == FileKind::kRegular || to_lower(directory.path).ends_with(".jar")) return false;
  const std::string path = place_.resolve(directory.path);
  return under_mutable(path) || std::ranges::any_of(patterns_, [&](const std::string& pattern) {
           return glob_matches(parent_path(pattern), path);
         });
}

bool FreeFiles::is_free(const LockedFile& directory, const std::string& name) const {
  if (is_code(name)) return false;
  const std::string path = join_path(place_.resolve(directory.path), name);
  if (directory.is_mutable || place_.is_own_file(path) || under_mutable(path)) return true;
  // In a Kubernetes volume each file shows again under its hidden names. It counts once, under its plain one.
  const std::size_t hidden = path.rfind("/..");
  const std::size_t inner = hidden == std::string::npos ? hidden : path.find('/', hidden + 1);
  if (inner == std::string::npos) return false;
  const std::string plain = path.substr(0, hidden) + path.substr(inner);
  return under_mutable(plain) || (name.starts_with("..") && real_path(plain) == real_path(path));
}

std::vector<const LockedFile*> all_locked(const Lock& lock) {
  std::vector<const LockedFile*> all;
  for (const LockedFile& entry : lock.entries) all.push_back(&entry);
  for (const LockedFile& file : lock.files) all.push_back(&file);
  return all;
}

std::vector<Measurement> measure(const Lock& lock, const LockPlace& place, const Progress& progress) {
  const std::vector<const LockedFile*> locked = all_locked(lock);
  const FreeFiles free_files(lock, place);
  std::vector<Measurement> results(locked.size());
  std::vector<HashJob> jobs;
  for (std::size_t owner = 0; owner < locked.size(); ++owner) {
    try {
      results[owner].kind = plan_hashing(*locked[owner], place, free_files, owner, jobs);
    } catch (const Error& error) {
      results[owner].failure = error.findings();
    }
  }
  run_hash_jobs(jobs, progress);
  // A directory's digest is that of what `sha256sum --zero` would print for its files.
  Words listings(locked.size());
  for (const HashJob& job : jobs) {
    Measurement& result = results[job.owner];
    result.size += job.size;
    result.sha256 = job.sha256;
    append(result.failure, job.failure);
    listings[job.owner].append(job.sha256).append("  ").append(job.name).push_back('\0');
  }
  for (std::size_t owner = 0; owner < locked.size(); ++owner) {
    if (results[owner].kind == FileKind::kDirectory) results[owner].sha256 = sha256_of(listings[owner]);
  }
  return results;
}

}  // namespace jlaunch
