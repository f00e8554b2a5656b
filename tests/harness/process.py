"""Running programs with a time limit, in the foreground or as servers."""

import contextlib
import os
import shlex
import signal
import socket
import subprocess
import tempfile
import time
import urllib.request
from dataclasses import dataclass

TIMEOUT = 180


@dataclass(frozen=True, repr=False)
class Result:
    argv: list
    status: int  # negative for death by a signal
    stdout: str
    stderr: str

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def lines(self):
        return self.stdout.splitlines()

    def expect(self, status, *words):
        """Asserts the exit status, and that each of the words was printed on either stream."""
        __tracebackhide__ = True
        assert self.status == status, f"expected status {status} from {self!r}"
        for word in words:
            assert str(word) in self.output, f"expected {str(word)!r} from {self!r}"
        return self

    def ok(self, *words):
        __tracebackhide__ = True
        return self.expect(0, *words)

    def refused(self, *words):
        """Asserts jlaunch's refusal to launch: status 78, with nothing on standard output."""
        __tracebackhide__ = True
        self.expect(78, *words)
        assert self.stdout == "", f"a refusal wrote to standard output: {self!r}"
        return self

    def __repr__(self):
        command = shlex.join(map(os.fsdecode, self.argv))[:1000]
        return f"$ {command}\nstatus {self.status}\n-- stdout\n{self.stdout[-4000:]}\n-- stderr\n{self.stderr[-4000:]}"


def _read(file):
    # pread, because the child shares this file's offset.
    return os.pread(file.fileno(), os.fstat(file.fileno()).st_size, 0).decode(errors="backslashreplace")


def _default_signals():
    # A shell ignores INT and QUIT in background jobs, as nohup does HUP, and children would inherit that.
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


_default_signals()


class Process:
    """A running program. Leaving the `with` block kills it and its children."""

    def __init__(self, argv, *, env=None, cwd=None, stdin=b"", **popen_options):
        self.argv = [word if isinstance(word, bytes) else str(word) for word in argv]
        self._files = contextlib.ExitStack()
        source, self._out, self._err = (self._files.enter_context(tempfile.TemporaryFile()) for _ in range(3))  # noqa: SIM115
        source.write(stdin if isinstance(stdin, bytes) else stdin.encode())
        source.seek(0)
        self.popen = subprocess.Popen(
            self.argv,
            env=env,
            cwd=cwd,
            stdin=source,
            stdout=self._out,
            stderr=self._err,
            start_new_session=True,
            **popen_options,
        )
        self.pid = self.popen.pid

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self.popen.wait()
        self._files.close()

    def so_far(self):
        """What it has printed until now; the status is None while it runs."""
        return Result(self.argv, self.popen.poll(), _read(self._out), _read(self._err))

    def wait(self, timeout=TIMEOUT):
        try:
            self.popen.wait(timeout)
        except subprocess.TimeoutExpired:
            raise AssertionError(f"still running after {timeout} s: {self.so_far()!r}") from None
        return self.so_far()

    def stop(self, number=signal.SIGTERM):
        self.popen.send_signal(number)
        return self.wait()

    def wait_until(self, condition, timeout=TIMEOUT):
        """Returns the first true value of condition(). Fails if the program ends first."""
        deadline = time.monotonic() + timeout
        while True:
            ended = self.popen.poll() is not None
            if value := condition():
                return value
            assert not ended, f"ended too soon: {self.so_far()!r}"
            assert time.monotonic() < deadline, f"not ready after {timeout} s: {self.so_far()!r}"
            time.sleep(0.02)

    def wait_for_output(self, text):
        self.wait_until(lambda: text in self.so_far().output)

    def wait_for_port(self, port):
        self.wait_until(lambda: port_is_open(port))


def run(argv, *, timeout=TIMEOUT, **options):
    """Runs a program to its end. Options are those of Process; without env it inherits ours."""
    with Process(argv, **options) as process:
        return process.wait(timeout)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def port_is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def http_get(port, path="/"):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}{path}", timeout=TIMEOUT) as response:
        return response.read().decode()
