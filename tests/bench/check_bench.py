"""--check beside other linkage checkers: time, failures caught and false alarms.

The others are slow, so each runs once, and is stopped at a time limit.
"""

import json
import re
import time

from harness.failures import failures

from bench.measure import Command
from bench.peers import PEERS, complaints_in, peer_command
from harness import apps
from harness.jdks import default_jdk
from harness.launcher import BINARY, Launcher, class_path
from harness.process import Process, free_port

LIMIT_SECONDS = 40


def check_command(application):
    return Command([BINARY, "--check", *application.launch], expect="0 errors")


def spark_speed(bench, work):
    spark = apps.spark()
    jdk = default_jdk()
    jdeps = [jdk.tool("jdeps"), "-verbose:class", "-R", "--multi-release", jdk.release, "-cp", class_path(*spark.jars)]
    commands = {"jlaunch --check": check_command(spark), "jdeps": Command([*jdeps, spark.own_jar], expect="not found")}
    times = bench.compare(work, commands, runs=1, warmups=0, cpus=2)
    ours = times["jlaunch --check"]
    bench.row(work, times["jdeps"].over(ours), "x as fast as jdeps", at_least=10)
    bench.row(work, ours.peak_mb, "MB", at_most=600)


def boot_speed(bench, work):
    boot, port = apps.boot_jpa(), free_port()
    start = Command([default_jdk().java, *boot.launch, *boot.arguments_for(port)], expect=boot.expected, port=port)
    times = bench.compare(work, {"jlaunch --check": check_command(boot), "java": start}, runs=1, warmups=0, cpus=2)
    bench.row(work, times["jlaunch --check"].over(times["java"]), "x its start time", at_most=0.25)


def our_errors(bench, jdk, words):
    """The text of each error. A finding may stand for many symbols, so each of those counts as one."""
    report = json.loads(Launcher(BINARY, jdk, bench.scratch)("--check", "--format", "json", *words).stdout)
    errors = [finding for finding in report["findings"] if finding["severity"] == "error"]
    return {symbol for finding in errors for symbol in [finding["symbol"], *finding["other_symbols"]]}


def peer_complaints(label, paths, limit):
    """The seconds that it took, and its complaints for each path; or why there are none."""
    start = time.perf_counter()
    with Process(peer_command(label, *paths), env=default_jdk().environment()) as process:
        try:
            result = process.wait(limit)
        except AssertionError:
            return f"stopped at {limit} s"
    if result.status != 0:
        return "failed: " + next(iter(re.findall(r"[\w.]+(?:Error|Exception)\b", result.stderr)), "?")
    return time.perf_counter() - start, complaints_in(result.stdout, len(paths))


def on_healthy(application):
    def measure(bench, work):
        healthy = application()
        print(f"\n| {work} | Time | False alarms |\n|---|---|---|")
        start = time.perf_counter()
        errors = our_errors(bench, default_jdk(), healthy.launch)
        print(f"| jlaunch | {time.perf_counter() - start:.2f} s | {len(errors)} |")
        for label in PEERS:
            outcome = peer_complaints(label, [[healthy.own_jar, *healthy.jars]], LIMIT_SECONDS)
            cells = f"{outcome} | " if isinstance(outcome, str) else f"{outcome[0]:.1f} s | {len(outcome[1][0])}"
            print(f"| {label} | {cells} |", flush=True)

    return measure


def score(cases, complaints):
    """Any complaint about the failing path that is gone from the mended one counts as a catch, whatever its words."""
    caught = sum(bool(failing - fixed) for failing, fixed in zip(complaints[::2], complaints[1::2], strict=True))
    alarms = sum(map(bool, complaints[1::2]))
    return f"{caught} of {len(cases)} | {alarms} of {len(cases)}"


def real_failures(bench, work):
    """The peers run on the default JDK. Cases that need another are left out, as are those that only warn."""
    jdk = default_jdk()
    cases = [case for case in failures() if case.symbol and case.jdk == jdk.release]
    paths = []
    for case in cases:
        paths += case.paths(bench.scratch / case.name)
    print(f"\n| {work} | Caught | Mended paths with a false alarm |\n|---|---|---|")
    ours = [our_errors(bench, jdk, ["-cp", class_path(*jars), "Main"]) for jars in paths]
    print(f"| jlaunch | {score(cases, ours)} |")
    for label in PEERS:
        outcome = peer_complaints(label, paths, 3 * LIMIT_SECONDS)
        print(f"| {label} | {outcome + ' | ' if isinstance(outcome, str) else score(cases, outcome[1])} |", flush=True)


WORK = {
    "Checking Spark": spark_speed,
    "Checking Spring Boot with JPA": boot_speed,
    "Peers on real failures": real_failures,
    "Peers on Spring Boot with JPA": on_healthy(apps.boot_jpa),
    "Peers on Spark": on_healthy(apps.spark),
}


def run(bench):
    for work, measure in WORK.items():
        if bench.wants(work):
            measure(bench, work)
