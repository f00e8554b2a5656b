#include "pid_one.hpp"

#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <map>
#include <set>

#include "jlaunch/base/error.hpp"
#include "jlaunch/base/files.hpp"
#include "stop_signals.hpp"

namespace jlaunch {
namespace {

// Patience is counted in ticks, not read off the clock, so that time spent frozen or throttled does not count.
constexpr std::chrono::milliseconds kReaperTick(500);
constexpr int kTicksBeforeReaping = 4;
constexpr int kTicksHoldingSignal = 2;
// A SIGCHLD that comes just before the wait goes to another thread, which drops it.
constexpr std::chrono::minutes kIdleLook(1);

// Returns the pid of an ended child of this thread, or 0. The children of other threads are never touched.
pid_t ended_child(idtype_t which, pid_t pid, int flags) {
  siginfo_t child{};
  return waitid(which, pid, &child, WEXITED | WNOHANG | __WNOTHREAD | flags) == 0 ? child.si_pid : 0;
}

// Peeking shows only the first zombie, so the others are looked for by number.
std::set<pid_t> zombie_children() {
  const pid_t first = ended_child(P_ALL, 0, WNOWAIT);
  if (first == 0) return {};
  std::set<pid_t> zombies{first};
  try {
    for (const std::string& name : list_directory("/proc")) {
      const auto pid = static_cast<pid_t>(parse_integer(name).value_or(0));
      if (pid > 1 && ended_child(P_PID, pid, WNOWAIT) != 0) zombies.insert(pid);
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): with no /proc or no free descriptor, one at a time
  }
  return zombies;
}

class Reaper {
 public:
  // Returns whether there were any zombies.
  bool tick() {
    const std::set<pid_t> zombies = zombie_children();
    std::erase_if(ages_, [&](const auto& known) { return !zombies.contains(known.first); });
    for (const pid_t pid : zombies) {
      if (ages_[pid]++ < kTicksBeforeReaping) continue;
      ended_child(P_PID, pid, 0);
      ages_.erase(pid);
    }
    return !zombies.empty();
  }

 private:
  std::map<pid_t, int> ages_;
};

// Waits for SIGCHLD without a handler, which would interrupt the application's system calls and could be replaced.
class ChildSignal {
 public:
  ChildSignal() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  }

  void wait(std::chrono::nanoseconds limit) const {
    const timespec timeout{.tv_sec = limit.count() / std::nano::den, .tv_nsec = limit.count() % std::nano::den};
    siginfo_t signal{};
    if (sigtimedwait(&signals_, &signal, &timeout) != SIGCHLD || signal.si_code <= 0) return;
    // Pass the kernel's on, in case the application has a handler.
    raise(SIGCHLD);
    pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  }

  void wait_a_tick(const std::atomic<bool>& finished) const {
    using Clock = std::chrono::steady_clock;
    const auto end = Clock::now() + kReaperTick;
    for (auto now = Clock::now(); now < end && !finished; now = Clock::now()) wait(end - now);
  }

 private:
  sigset_t signals_{};
};

}  // namespace

bool is_pid_one() {
  return getpid() == 1;
}

void serve_as_pid_one(const std::atomic<bool>& finished) {
  if (!is_pid_one()) return;
  const ChildSignal child_signal;
  Reaper reaper;
  int ticks_held = 0;
  // `finished` and a held signal are read after each wait, since passing SIGCHLD on may swallow a wake-up.
  while (!finished) {
    if (stop_signal_is_held() && ticks_held++ == kTicksHoldingSignal) deliver_held_stop_signal();
    if (reaper.tick() || stop_signal_is_held()) {
      child_signal.wait_a_tick(finished);
    } else {
      child_signal.wait(kIdleLook);
    }
  }
}

void wake_first_thread() {
  if (is_pid_one()) syscall(SYS_tgkill, 1, 1, SIGCHLD);
}

}  // namespace jlaunch
