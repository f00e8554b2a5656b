// SIGTERM, SIGINT and SIGHUP in PID 1, to which the kernel delivers only the signals that it handles.
//
// From before `main` until the VM brings its own handler, and for good under -Xrs, they end the process at once. The VM
// installs its handler half way through its boot, when a signal can still be lost (8) or break the boot (25). Blocking
// the signals is no cure, since each of the VM's threads unblocks them. So its handler is kept aside until the boot is
// over, and a signal from that stretch is held. In any other process nothing here has any effect.
#pragma once

#include <jni.h>

namespace jlaunch {

// Call between loading libjvm and the boot.
void defer_vm_stop_handlers();

// Call after the boot; `env` is null if it failed. If a signal is held, runs the shutdown hooks and ends the process.
void finish_deferring_stop_handlers(JNIEnv* env);

// An agent can make the boot last any time, and may have hooks to run: these let a held signal through before its end.
bool stop_signal_is_held();
void deliver_held_stop_signal();

}  // namespace jlaunch
