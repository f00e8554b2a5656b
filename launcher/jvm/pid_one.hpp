// What the first thread does in PID 1 while the JVM runs: it reaps orphans.
//
// The kernel gives that thread each orphan, but also each child whose spawning thread has ended, and whose status
// java.lang.Process is about to collect. Nothing tells the two apart, so only a lasting zombie is reaped. A supervising
// parent process would be simpler, but then the JVM would not be PID 1 for `jcmd 1` and `kill -3 1`.
#pragma once

#include <atomic>

namespace jlaunch {

bool is_pid_one();

// Call on the first thread. Returns once `finished` is set and the thread has been woken; at once if this is not PID 1.
void serve_as_pid_one(const std::atomic<bool>& finished);

// Safe in a signal handler.
void wake_first_thread();

}  // namespace jlaunch
