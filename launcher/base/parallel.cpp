#include "jlaunch/base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "jlaunch/base/error.hpp"
#include "jlaunch/base/files.hpp"
#include "jlaunch/base/paths.hpp"

namespace jlaunch {
namespace {

std::string control_text(const std::string& path) {
  try {
    return file_exists(path) ? read_stream(path) : "";
  } catch (const Error&) {
    return "";  // an unreadable limit only costs a few idle threads
  }
}

std::size_t quota_in_cpus(const std::string& folder, bool unified) {
  const Words numbers =
      split_any(unified ? control_text(folder + "/cpu.max")
                        : control_text(folder + "/cpu.cfs_quota_us") + control_text(folder + "/cpu.cfs_period_us"));
  if (numbers.size() != 2) return SIZE_MAX;
  const std::int64_t quota = parse_integer(numbers[0]).value_or(0);
  const std::int64_t period = parse_integer(numbers[1]).value_or(0);
  return quota > 0 && period > 0 ? static_cast<std::size_t>((quota + period - 1) / period) : SIZE_MAX;
}

// Every ancestor counts. In a container the mount shows only the lower end of the path, which the last step finds.
std::size_t cgroup_limit() {
  std::size_t limit = SIZE_MAX;
  for (const std::string& line : split_any(control_text("/proc/self/cgroup"), "\n")) {
    const Words fields = split(line, ':');
    if (fields.size() < 3 || !fields[2].starts_with('/')) continue;
    const bool unified = fields[1].empty();
    if (!unified && !contains(split(fields[1], ','), "cpu")) continue;
    const std::string mount = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
    for (std::string group = fields[2];; group = parent_path(group)) {
      limit = std::min(limit, quota_in_cpus(mount + group, unified));
      if (group == "/") break;
    }
  }
  return limit;
}

std::size_t affinity_limit() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return std::max(1U, std::thread::hardware_concurrency());
  return static_cast<std::size_t>(CPU_COUNT(&allowed));
}

std::atomic<bool> vm_is_booting = false;

}  // namespace

void set_vm_booting(bool booting) {
  vm_is_booting = booting;
}

void give_way_to_boot() {
  if (vm_is_booting) sched_yield();
}

std::size_t cpu_limit() {
  static const std::size_t limit = std::min(affinity_limit(), cgroup_limit());
  return limit;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  // More would gain little, and each may hold a file open.
  constexpr std::size_t kMostThreads = 32;
  std::atomic<std::size_t> next = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  std::size_t failed_index = count;
  const auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(failure_mutex);
        if (index < failed_index) {
          failed_index = index;
          failure = std::current_exception();
        }
      }
    }
  };
  const std::size_t threads = count > 1 ? std::min({count, cpu_limit(), kMostThreads}) : 1;
  std::vector<std::thread> workers;
  try {
    while (workers.size() + 1 < threads) workers.emplace_back(drain);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the threads that did start do all the work
  }
  drain();
  for (std::thread& worker : workers) worker.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace jlaunch
