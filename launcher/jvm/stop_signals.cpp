#include "stop_signals.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

#include "jlaunch/jvm/imports.hpp"
#include "pid_one.hpp"

namespace jlaunch {
namespace {

constexpr int kSignalStatusBase = 128;
constexpr int kNoneHeld = 0;
constexpr int kHandedOver = -1;

struct StopSignal {
  int number;
  std::atomic<bool> vm_handles = false;
  struct sigaction vm_action{};
};

constinit std::array<StopSignal, 3> stop_signals{{{SIGTERM}, {SIGINT}, {SIGHUP}}};
constinit std::atomic<int> held_signal = kNoneHeld;
constinit std::mutex hand_over_mutex;

StopSignal* find_stop_signal(int number) {
  auto* found = std::ranges::find(stop_signals, number, &StopSignal::number);
  return found == stop_signals.end() ? nullptr : found;
}

void on_stop_signal(int number) {
  if (!find_stop_signal(number)->vm_handles) _exit(kSignalStatusBase + number);
  int before = kNoneHeld;
  if (held_signal.compare_exchange_strong(before, number)) {
    wake_first_thread();
  } else if (before == kHandedOver) {
    kill(getpid(), number);  // the VM's handler came in after this one had been chosen
  }
}

// Ahead of the libraries' initialisers: until this has run, a signal is lost.
[[gnu::constructor(101)]] void handle_stop_signals() {
  if (!is_pid_one()) return;
  struct sigaction ours{};
  ours.sa_handler = on_stop_signal;
  ours.sa_flags = SA_RESTART;
  for (const StopSignal& stop : stop_signals) {
    struct sigaction inherited{};
    sigaction(stop.number, &ours, &inherited);
    if (inherited.sa_handler == SIG_IGN) sigaction(stop.number, &inherited, nullptr);  // as `java` leaves it
  }
}

int sigaction_for_vm(int number, const struct sigaction* action, struct sigaction* previous) {
  StopSignal* stop = find_stop_signal(number);
  if (stop == nullptr || held_signal == kHandedOver) return sigaction(number, action, previous);
  const std::scoped_lock lock(hand_over_mutex);
  if (held_signal == kHandedOver) return sigaction(number, action, previous);
  if (!stop->vm_handles) sigaction(number, nullptr, &stop->vm_action);
  if (previous != nullptr) *previous = stop->vm_action;
  if (action != nullptr) {
    stop->vm_action = *action;
    stop->vm_handles = true;
  }
  return 0;
}

// Installs the VM's handlers. Returns the signal that was held, or 0.
int hand_over_stop_signals() {
  const std::scoped_lock lock(hand_over_mutex);
  if (held_signal == kHandedOver) return kNoneHeld;
  for (const StopSignal& stop : stop_signals) {
    if (stop.vm_handles) sigaction(stop.number, &stop.vm_action, nullptr);
  }
  return held_signal.exchange(kHandedOver);
}

}  // namespace

void defer_vm_stop_handlers() {
  if (is_pid_one()) redirect_vm_import("sigaction", reinterpret_cast<void*>(&sigaction_for_vm));
}

void finish_deferring_stop_handlers(JNIEnv* env) {
  const int number = hand_over_stop_signals();
  if (number == kNoneHeld) return;
  // What the VM's handler would call, but on this thread, so that main never starts.
  jclass shutdown = env != nullptr ? env->FindClass("java/lang/Shutdown") : nullptr;
  jmethodID run_hooks_and_exit = shutdown != nullptr ? env->GetStaticMethodID(shutdown, "exit", "(I)V") : nullptr;
  if (run_hooks_and_exit != nullptr)
    env->CallStaticVoidMethod(shutdown, run_hooks_and_exit, kSignalStatusBase + number);
  _exit(kSignalStatusBase + number);
}

bool stop_signal_is_held() {
  return held_signal > 0;
}

void deliver_held_stop_signal() {
  if (const int number = hand_over_stop_signals()) kill(getpid(), number);
}

}  // namespace jlaunch
