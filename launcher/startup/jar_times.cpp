#include "jar_times.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "stat_redirect.hpp"

namespace jlaunch {
namespace {

using RecordedTimes = std::map<std::pair<dev_t, ino_t>, std::int64_t>;

// Never freed: one of the VM's threads may still be inside the stand-in when the real function is put back.
const RecordedTimes* shown_times = nullptr;

int stat_as_recorded(const char* path, struct stat* status) {
  if (stat(path, status) != 0) return -1;
  const auto found = shown_times->find({status->st_dev, status->st_ino});
  if (found != shown_times->end()) status->st_mtim = {.tv_sec = found->second};
  return 0;
}

std::vector<struct stat> locked_statuses(const LockFile& file) {
  std::vector<struct stat> statuses;
  for (const auto* list : {&file.lock.entries, &file.lock.files}) {
    for (const LockedFile& locked : *list) {
      struct stat& status = statuses.emplace_back();
      if (stat(file.place.resolve(locked.path).c_str(), &status) != 0 || !S_ISREG(status.st_mode)) status = {};
    }
  }
  return statuses;
}

}  // namespace

std::vector<std::int64_t> jar_times(const LockFile& file) {
  std::vector<std::int64_t> times;
  for (const struct stat& status : locked_statuses(file)) times.push_back(status.st_mtime);
  return times;
}

void show_recorded_times(const LockFile& file, const std::vector<std::int64_t>& recorded, VmHooks& hooks) {
  const std::vector<struct stat> statuses = locked_statuses(file);
  RecordedTimes changed;
  for (std::size_t at = 0; at < std::min(statuses.size(), recorded.size()); ++at) {
    if (statuses[at].st_mtime != recorded[at]) changed[{statuses[at].st_dev, statuses[at].st_ino}] = recorded[at];
  }
  if (changed.empty()) return;
  shown_times = new RecordedTimes(std::move(changed));
  const auto undo = std::make_shared<std::function<void()>>();
  hooks.before_boot.emplace_back([undo] { *undo = redirect_stat(stat_as_recorded); });
  hooks.before_main.emplace_back([undo](JavaVM*, JNIEnv*) { (*undo)(); });
}

}  // namespace jlaunch
