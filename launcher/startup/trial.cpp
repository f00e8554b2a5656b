#include "trial.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <ctime>
#include <thread>
#include <utility>

#include "jlaunch/base/error.hpp"
#include "jlaunch/base/process.hpp"

namespace jlaunch {
namespace {

constexpr auto kInterrupts = std::to_array({SIGINT, SIGTERM, SIGHUP});
constexpr std::int64_t kDefaultLimitSeconds = 900;
constexpr std::int64_t kShutdownSeconds = 300;  // it writes the archive as it ends

volatile std::sig_atomic_t interrupted = 0;

// What was ignored, as under nohup, stays so.
void handle_interrupts(void (*handler)(int)) {
  for (const int number : kInterrupts) {
    if (std::signal(number, handler) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

// As exec would. Else the application would keep other trainings off the lock until its last thread is gone.
void close_own_descriptors() {
  constexpr int kAboveOurs = 1024;
  for (int number = STDERR_FILENO + 1; number < kAboveOurs; ++number) {
    if (fcntl(number, F_GETFD) == FD_CLOEXEC) close(number);
  }
}

// Read from the kernel's table, since a connection would be a request that the application has to serve.
bool is_listening(std::int64_t port) {
  const std::string ending = fmt::format(":{:04X}", port);
  for (const char* table : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    if (table == std::string_view("/proc/net/tcp6") && !file_exists(table)) continue;
    for (const std::string& row : split(read_stream(table, 256 * limits::kMebibyte), '\n')) {
      const Words columns = split_any(row);
      if (columns.size() > 3 && columns[1].ends_with(ending) && columns[3] == "0A") return true;
    }
  }
  return false;
}

double cpu_of_ended_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const auto seconds = [](const timeval& time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

double cpu_of_process(pid_t pid) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(pid, &clock) == 0) clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

class TrialRun {
 public:
  TrialRun(const std::function<int()>& body, const StopRule& stop)
      : stop_(stop), child_({.command = {"the JVM"}, .body = [&] {
                               handle_interrupts(SIG_DFL);
                               close_own_descriptors();
                               return body();
                             }}) {}

  Trial finish() && {
    const std::int64_t limit = stop_.seconds.value_or(kDefaultLimitSeconds);
    while (trial_.failure.empty()) {
      listen();
      if (const auto status = child_.poll_status()) return ended(*status);
      if (is_ready()) return stopped();
      if (elapsed() < static_cast<double>(limit)) continue;
      if (stop_.is_timed()) return stopped();
      trial_.failure = fmt::format("after {} s {}", limit, awaited());
    }
    return std::move(trial_);
  }

 private:
  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  [[nodiscard]] std::string awaited() const {
    if (warm_up_) return "the warm-up command had not ended";
    if (stop_.port) return fmt::format("port {} was not open", *stop_.port);
    if (stop_.line) return fmt::format("\"{}\" was not printed", *stop_.line);
    return "it was still running";
  }

  // Waits briefly for output. False if none came.
  bool listen() {
    constexpr std::size_t kKept = std::size_t{32} << 10U;
    constexpr int kPauseMilliseconds = 20;
    throw_if_interrupted();
    const auto chunk = child_.read_output(kPauseMilliseconds);
    if (!chunk) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    if (!chunk || chunk->empty()) return false;
    trial_.output += *chunk;
    printed_line_ = printed_line_ || (stop_.line && contains(trial_.output, *stop_.line));
    if (trial_.output.size() > 2 * kKept) trial_.output.erase(0, trial_.output.size() - kKept);
    return true;
  }

  // The table is slow to read, and a program may print all the time.
  bool port_has_opened() {
    constexpr double kInterval = 0.015;
    if (!stop_.port || elapsed() < port_checked_ + kInterval) return false;
    port_checked_ = elapsed();
    return is_listening(*stop_.port);
  }

  bool is_ready() {
    if (warm_up_) return warm_up_has_ended();
    if (!stop_.awaits_event() || ((stop_.port || stop_.line) && !printed_line_ && !port_has_opened())) return false;
    if (!stop_.command) return true;
    warm_up_.emplace(ProcessSpec{.command = {"/bin/sh", "-c", *stop_.command}});
    return false;
  }

  bool warm_up_has_ended() {
    const auto status = warm_up_->poll_status();
    for (auto chunk = warm_up_->read_output(0); chunk && !chunk->empty(); chunk = warm_up_->read_output(0)) {
      throw_if_interrupted();
      warm_up_output_ = std::move(*chunk);
    }
    if (status && *status != 0) {
      trial_.failure = fmt::format("the warm-up command ended with status {}", *status);
      trial_.output += warm_up_output_;
    }
    return status == 0;
  }

  Trial ended(int status) {
    trial_.status = status;
    trial_.time = {.wall = elapsed(), .cpu = cpu_of_ended_children() - cpu_before_};
    // A process that it left behind may print for ever.
    for (int chunks = 0; chunks < 16 && listen(); ++chunks) {
    }
    throw_if_interrupted();
    if (status != 0) {
      trial_.failure = fmt::format("it ended with status {}", status);
    } else if (stop_.awaits_event() && !printed_line_ && !warm_up_) {
      trial_.failure = fmt::format("when it ended, {}", awaited());
    }
    return std::move(trial_);
  }

  Trial stopped() {
    trial_.time = {.wall = elapsed(), .cpu = cpu_of_process(child_.pid())};
    kill(child_.pid(), SIGTERM);
    while (!child_.poll_status() && trial_.failure.empty()) {
      listen();
      if (elapsed() > trial_.time.wall + kShutdownSeconds) {
        trial_.failure = fmt::format("it had not ended {} s after SIGTERM", kShutdownSeconds);
      }
    }
    return std::move(trial_);
  }

  const StopRule& stop_;
  double cpu_before_ = cpu_of_ended_children();
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  ChildProcess child_;
  std::optional<ChildProcess> warm_up_;
  std::string warm_up_output_;
  bool printed_line_ = false;
  double port_checked_ = 0;
  Trial trial_;
};

}  // namespace

Trial run_trial(const std::function<int()>& body, const StopRule& stop) {
  throw_if_interrupted();
  if (stop.port && is_listening(*stop.port)) {
    throw Error("training", fmt::format("port {} is open before the application has started", *stop.port),
                "stop what listens there, or train on another port");
  }
  return TrialRun(body, stop).finish();
}

void fail_training(const Training& training, const std::string& what, const Trial& trial, std::string fix) {
  constexpr std::ptrdiff_t kShownLines = 20;
  Words lines = split_any(trial.output, "\r\n");
  lines.erase(lines.begin(), lines.end() - std::min(kShownLines, std::ssize(lines)));
  for (const std::string& line : lines) training.report("| " + replace_all(line, "\t", "  "));
  throw Error("training", fmt::format("{}: {}; the lock is unchanged", what, trial.failure), std::move(fix));
}

void defer_interrupts() {
  handle_interrupts([](int) { interrupted = 1; });
}

void throw_if_interrupted() {
  if (interrupted != 0) throw Error("training", "training was interrupted; the lock is unchanged");
}

}  // namespace jlaunch
