"""What the start-up phase costs afterwards: a server under load, and a compute loop."""

import contextlib
import re
import socket
import statistics
import time

from bench.measure import Command
from bench.starters import BY_HAND, PLAIN, TRAINED, Starters
from harness import apps
from harness.jdks import find_jdk
from harness.launcher import BINARY, Launcher
from harness.process import Process
from harness.training import TRAIN, set_phase, trainee_jar

REQUEST = b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"
BATCH = 50  # sent at once, so that the server and not this client sets the pace
WARM_UP_REQUESTS = 150_000


def ask(command, count):
    """Sends `count` requests on one connection, and returns the seconds until the last answer."""
    start = time.perf_counter()
    with socket.create_connection(("127.0.0.1", command.port)) as connection:
        connection.sendall(REQUEST * count)
        answers = b""
        while answers.count(command.expect.encode()) < count:
            chunk = connection.recv(1 << 16)
            assert chunk, f"the server hung up: {answers[-500:]}"
            answers += chunk
    return time.perf_counter() - start


def load(command, requests):
    return sum(ask(command, BATCH) for _ in range(requests // BATCH))


def server(bench, work, jdk):
    commands = Starters("Spring Boot", apps.boot_web(), jdk).commands()
    print(work)
    with contextlib.ExitStack() as running:
        for label, command in commands.items():
            process = running.enter_context(Process(command.argv, env=command.env, cwd=bench.scratch))
            process.wait_for_port(command.port)
            first = sorted(ask(command, 1) * 1000 for _ in range(1000))
            latency = f"median {first[500]:.2f} ms, 99% {first[990]:.2f} ms, all {sum(first):.0f} ms"
            print(f"  {label:<24}first 1,000 requests: {latency}", flush=True)
            if label == BY_HAND:
                process.stop()
            else:
                load(command, WARM_UP_REQUESTS)
        ratios = [load(commands[PLAIN], 2000) / load(commands[TRAINED], 2000) for _ in range(61)]
    bench.row(work, statistics.median(ratios), "x the throughput of java", at_least=0.98)


def loop_seconds(command):
    with Process(command.argv, env=command.env) as process:
        start = time.perf_counter()
        output = process.wait().ok().stdout
    return time.perf_counter() - start, int(re.search(r"took (\d+) ns", output).group(1)) / 1e9


def compute_loop(bench, work, jdk):
    """The phase is forced on, with its longest bound: training would find no gain for this program."""
    jar = trainee_jar(bench.scratch / "app.jar")
    jlaunch = Launcher(BINARY, jdk, bench.scratch)
    jlaunch("--lock", "-cp", jar, "Busy").ok()
    jlaunch(*TRAIN, "--", "1", "1000").ok()
    set_phase(bench.scratch, 60_000)

    def commands(calls):
        programs = ([jdk.java, "-cp", jar, "Busy"], [BINARY, "--lockfile", bench.scratch / "jlaunch.lock", "--"])
        return [Command([*program, 0, calls], env=jdk.environment()) for program in programs]

    trial = 200_000_000
    calls = int(trial * 5 / loop_seconds(commands(trial)[0])[1])
    pairs = [[loop_seconds(command) for command in commands(calls)] for _ in range(bench.runs(3))]
    print(work, *(f"  java {java[0]:.2f} s, jlaunch {ours[0]:.2f} s" for java, ours in pairs), sep="\n")
    bench.row(work, statistics.median(ours[0] / java[0] for java, ours in pairs), "x the time of java", at_most=1.03)
    steady = statistics.median(java[1] / ours[1] for java, ours in pairs)
    bench.row(f"{work}, its second half", steady, "x the throughput of java", at_least=0.98)


def run(bench):
    for name, measure in (("Server under load", server), ("Ten-second compute job", compute_loop)):
        for release in (17, 25):
            if bench.wants(work := f"{name}, JDK {release}"):
                measure(bench, work, find_jdk(release))
