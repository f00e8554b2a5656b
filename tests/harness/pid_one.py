"""A command as PID 1 of a runc container that sees this machine's files, read-only.

It starts several times faster than podman, takes any JDK, and lets a test time a signal to the millisecond.
"""

import contextlib
import json
import os
import subprocess
from pathlib import Path

from harness.cache import CACHE
from harness.containers import require_containers
from harness.launcher import BINARY
from harness.process import TIMEOUT, Process, run

# With LD_DEBUG=libs, glibc prints this just before it calls main.
BEFORE_MAIN = b"transferring control"


class PidOne:
    """`folder` is the working directory, and holds runc's state too."""

    def __init__(self, jdk, folder):
        require_containers()
        self.jdk, self.folder, self._bundle = jdk, folder, folder / "bundle"
        self._runc = ["runc", "--root", self._bundle / "state"]
        self._name = f"jlaunch-test-{os.getpid()}"
        (self._bundle / "rootfs").mkdir(parents=True)

    def _command(self, argv, env=None):
        shared = ["/usr", "/bin", "/lib", "/lib64", "/etc", CACHE, self.jdk.home, BINARY, self.folder]
        binds = [str(path) for path in shared if os.path.exists(path)]
        variables = [f"{name}={value}" for name, value in self.jdk.environment(env).items()]
        config = {
            "ociVersion": "1.0.2",
            "process": {"args": list(map(str, argv)), "env": variables, "cwd": str(self.folder)},
            "root": {"path": "rootfs", "readonly": True},
            "mounts": [
                {"destination": "/proc", "type": "proc", "source": "proc"},
                {"destination": "/dev", "type": "tmpfs", "source": "tmpfs"},
                *({"destination": path, "source": path, "options": ["rbind", "ro"]} for path in binds),
            ],
            "linux": {"namespaces": [{"type": kind} for kind in ("pid", "mount", "network")]},
        }
        (self._bundle / "config.json").write_text(json.dumps(config))
        return [*self._runc, "run", "--bundle", self._bundle, self._name]

    @property
    def pid(self):
        """The running command's number outside the container."""
        # runc's --pid-file is written too late for the earliest signals.
        lists = Path(f"/proc/{self._runc_pid}/task").glob("*/children")
        [child] = (pid for each in lists for pid in each.read_text().split())
        return int(child)

    def _remove(self):
        if (self._bundle / "state" / self._name).exists():
            run([*self._runc, "delete", "--force", self._name])

    @contextlib.contextmanager
    def start(self, *argv):
        try:
            with Process(self._command(argv)) as process:
                self._runc_pid = process.pid
                yield process
        finally:
            self._remove()

    @contextlib.contextmanager
    def at_main(self, *argv):
        """Yields a Popen, with both streams in its stdout, just as the C function main is called."""
        command = self._command(argv, {"LD_DEBUG": "libs"})
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, bufsize=0
        ) as process:
            self._runc_pid = process.pid
            try:
                printed = b""
                while BEFORE_MAIN not in printed:
                    more = process.stdout.read(1 << 16)
                    assert more, printed.decode()
                    printed += more
                yield process
            finally:
                if process.poll() is None:
                    run([*self._runc, "kill", self._name, "KILL"])
                    process.communicate(timeout=TIMEOUT)
                self._remove()

    def first_thread_switches(self):
        """How often the first thread has stopped running: this stands still while it sleeps."""
        lines = Path(f"/proc/{self.pid}/task/{self.pid}/status").read_text().splitlines()
        return sum(int(line.split()[1]) for line in lines if "ctxt_switches" in line)
