"""Signals and orphans when jlaunch is PID 1, with plain java beside it to show that each fault is real."""

import os
import re
import signal
import subprocess
import time

import pytest

from harness.containers import application_jar, facts
from harness.launcher import BINARY
from harness.pid_one import PidOne

STOP_SIGNALS = [signal.SIGTERM, signal.SIGINT, signal.SIGHUP]
WAITER = ["-cp", "app.jar", "Waiter"]


@pytest.fixture
def container(jdk, tmp_path):
    application_jar(tmp_path / "app.jar")
    return PidOne(jdk, tmp_path)


def lock_with_ballast(jlaunch, folder, megabytes):
    with open(folder / "ballast.bin", "wb") as ballast:
        ballast.truncate(megabytes << 20)
    jlaunch("--lock", "--verify", "ballast.bin", *WAITER).ok()


def seconds_to_start(container, *argv):
    with container.at_main(*argv) as process:
        started = time.monotonic()
        assert any(b"main is waiting" in line for line in open(process.stdout.fileno(), "rb", closefd=False))  # noqa: SIM115
        return time.monotonic() - started


def signal_after(container, argv, number, delay, patience=60):
    """Returns the exit status, None if the signal was lost, and the output."""
    with container.at_main(*argv) as process:
        time.sleep(delay)
        os.kill(container.pid, number)
        try:
            output = process.communicate(timeout=patience)[0].decode()
        except subprocess.TimeoutExpired:
            return None, ""
        return process.returncode, re.sub(r"(?m)^ +1:.*\n", "", output)


@pytest.mark.jdks(8, 17, 25, full=[11, 21])
def test_no_signal_is_lost_at_any_moment_of_start_up(container, jlaunch, jdk, tmp_path, full):
    # Enough for the hashing to end at about the time that the boot does: sometimes before, sometimes after.
    lock_with_ballast(jlaunch, tmp_path, 40)
    span = 1.2 * min(seconds_to_start(container, BINARY) for _ in range(3))
    count = {17: 1000, 25: 1000}.get(jdk.release, 200) if full else 40
    moments = [(signal.SIGTERM, span * step / count) for step in range(count)]
    moments += [(signal.SIGINT, delay) for _, delay in moments[::10]]
    faults = []
    for number, delay in moments:
        status, output = signal_after(container, [BINARY], number, delay)
        if (
            status != 128 + number
            or "Error occurred" in output
            or ("is waiting" in output and "hook ran" not in output)
        ):
            faults.append(f"{number.name} after {delay * 1000:.1f} ms: status {status}, {output!r}")
    assert faults == []


def test_java_loses_an_early_signal(container, jdk):
    assert any(signal_after(container, [jdk.java, *WAITER], signal.SIGTERM, 0, 1)[0] is None for _ in range(10))


def test_a_signal_does_not_wait_for_the_hashing(container, jlaunch, tmp_path):
    lock_with_ballast(jlaunch, tmp_path, 1)
    # An hour's hashing, at the end of which the launch would be refused.
    os.truncate(tmp_path / "ballast.bin", 1 << 42)
    lock = tmp_path / "jlaunch.lock"
    lock.write_text(lock.read_text().replace(f"size = {1 << 20}\n", f"size = {1 << 42}\n"))
    for delay in (0.005, 0.5):
        assert signal_after(container, [BINARY], signal.SIGTERM, delay) == (143, "")


@pytest.mark.parametrize("number", STOP_SIGNALS, ids=lambda number: number.name)
@pytest.mark.parametrize("options", [[], ["-Xrs"]], ids=["hooks", "Xrs"])
def test_a_running_application_stops(container, number, options):
    with container.start(BINARY, *options, *WAITER) as process:
        process.wait_for_output("main is waiting")
        os.kill(container.pid, number)
        result = process.wait().expect(128 + number)
    assert ("hook ran" in result.stdout) == (options == [])


@pytest.mark.jdks(8, 17, 25, full=[11, 21])
def test_a_signal_during_an_agent_runs_its_hooks_and_main_never_starts(container):
    with container.start(BINARY, "-javaagent:app.jar=wait", *WAITER) as process:
        process.wait_for_output("agent is waiting")
        os.kill(container.pid, signal.SIGTERM)
        assert process.wait().expect(143).lines == ["agent is waiting", "hook ran"]
    # Here the signal comes from the agent itself, which then lets the boot finish.
    with container.start(BINARY, "-javaagent:app.jar=signal", *WAITER) as process:
        assert process.wait().expect(143).lines == ["agent outlived the signal", "hook ran"]


def test_a_signal_that_was_ignored_stays_ignored_as_under_java(container):
    with container.start("env", "--ignore-signal=HUP", BINARY, *WAITER) as process:
        process.wait_for_output("main is waiting")
        os.kill(container.pid, signal.SIGHUP)
        os.kill(container.pid, signal.SIGQUIT)
        process.wait_for_output("Full thread dump")
        os.kill(container.pid, signal.SIGTERM)
        process.wait().expect(143)


@pytest.mark.jdks(8, 17, 25, full=[11, 21])
def test_orphans_are_reaped_and_no_status_is_taken(container, full):
    with container.start(BINARY, "-cp", "app.jar", "Orphans", 1000 if full else 200, 30) as process:
        counts = facts(process.wait().ok().stdout)
    assert int(counts["most"]) > 0
    assert (counts["wrong"], counts["zombies"]) == ("0", "0")


def test_java_leaves_zombies(container, jdk):
    with container.start(jdk.java, "-cp", "app.jar", "Orphans", 20, 3) as process:
        assert int(facts(process.wait().ok().stdout)["zombies"]) > 0


def test_the_reaper_sleeps_while_there_is_nothing_to_reap(container):
    with container.start(BINARY, *WAITER) as process:
        process.wait_for_output("main is waiting")
        time.sleep(0.5)
        before = container.first_thread_switches()
        time.sleep(2)
        assert container.first_thread_switches() == before
