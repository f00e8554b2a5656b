"""The start-up phase, seen through the JVM's own compilation log and flags."""

import re
from pathlib import Path

import pytest

from harness.training import TRAIN, set_phase, trainee_jar

USUAL = " 5 2 200 5000\n"
HELD = " -1 -1 1000000 1000000000\n"
FOR_EVER = 10**15


@pytest.fixture
def busy(jlaunch, tmp_path):
    trainee_jar(tmp_path / "app.jar")
    jlaunch("--lock", "-cp", "app.jar", "Busy").ok()
    jlaunch(*TRAIN, "--", "500", "1000").ok()
    set_phase(tmp_path, 60_000)
    return jlaunch


def tiers_of_hot(log):
    return {int(tier) for tier in re.findall(r"(\d) +Busy::hot \(\d+ bytes\)\n", log)}


@pytest.mark.jdks
def test_hot_methods_are_compiled_cheaply_at_first_and_reach_c2_afterwards(busy):
    with busy.start("-XX:+PrintCompilation", "--", "2000", FOR_EVER) as process:
        process.wait_until(lambda: 4 in tiers_of_hot(process.so_far().stdout))
        starting, computing = process.so_far().stdout.split("started", 1)
    assert HELD in starting
    assert 2 in tiers_of_hot(starting) and 4 not in tiers_of_hot(starting)
    assert 3 in tiers_of_hot(starting + computing), "C2 had no profile"


def test_it_ends_when_idle_and_at_its_bound_and_leaves_no_thread(busy, tmp_path):
    def threads(process):
        return [path.read_text() for path in Path(f"/proc/{process.pid}/task").glob("*/comm")]

    with busy.start("--", "1000", "idle") as process:
        process.wait_for_output("starting with" + HELD)
        process.wait_for_output("idle with" + USUAL)
        process.wait_until(lambda: "jlaunch phase\n" not in threads(process))
    set_phase(tmp_path, 300)
    with busy.start("--", FOR_EVER, "0") as process:
        process.wait_until(lambda: process.so_far().stdout.endswith("starting with" + USUAL))


def test_it_stands_aside(busy, tmp_path):
    def assert_aside(reason, *options, env=None):
        busy("--explain", *options, env=env).ok(reason)
        assert " -1 " not in busy(*options, "--", "1000", "0", env=env).ok("starting with").stdout

    assert HELD in busy("--", "1000", "0").ok().stdout
    assert_aside("JLAUNCH_STARTUP_PHASE is off", env={"JLAUNCH_STARTUP_PHASE": "off"})
    assert_aside("-XX:TieredStopAtLevel=1", "-XX:TieredStopAtLevel=1")
    assert_aside("-XX:CompileThresholdScaling=2", env={"JAVA_TOOL_OPTIONS": "-XX:CompileThresholdScaling=2"})
    assert_aside("-XX:-UsePerfData", "-XX:-UsePerfData")
    set_phase(tmp_path, 0)
    assert_aside("no gain")
    busy("--lock", "-cp", "app.jar", "Busy").ok()
    assert " -1 " not in busy("--", "1000", "0").ok("starting with").stdout
