"""A small server, and an application for it to deploy again and again."""

import os
import re
import signal
import time
from pathlib import Path
from typing import NamedTuple

from harness.jars import write_jar
from harness.javac import compile_fixture, compile_java


def server_words(*steps):
    """The words that run the server through these steps, which tests/fixtures/leak-server explains."""
    return ["-cp", compile_fixture("leak-server"), "server.Server", *steps]


def write_application(path, parts=299, *extra):
    """Writes the application's jar: app.App and its parts, each of which it loads."""
    classes = compile_fixture("leak-app", against=[compile_fixture("leak-server")])
    body = "".join(f"int method{i}(int x) {{ return x * {i}; }}" for i in range(10))
    source = "package app;" + "".join(f"class Part{i} {{ {body} }}" for i in range(parts))
    return write_jar(path, classes, compile_java(source), *extra)


class ReportCost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of resident memory, above what it was before


def _megabytes(pid, field):
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text()).group(1)) / 1024


def _cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure_report(jlaunch, shape, objects):
    """Asks for a report on ten loaders of app.jar that are buried in one of the server's large structures."""
    steps = [f"fill:{shape}:{objects}", "redeploy:app.jar:buried:10", "await-file:never"]
    # The heap is touched beforehand, so that what the collection moves into it does not count as the report's.
    heap = [f"-Xms{objects // 10_000}m", f"-Xmx{objects // 10_000}m", "-XX:+AlwaysPreTouch"]
    if jlaunch.jdk.release == 8:
        # As in a server that has run for a while. Objects made before biased locking starts cost HotSpot more to walk.
        heap.append("-XX:BiasedLockingStartupDelay=0")
    with jlaunch.start("--leaks", *heap, *server_words(*steps)) as server:
        server.wait_for_output("waiting")
        Path(f"/proc/{server.pid}/clear_refs").write_text("5")  # starts the peak afresh
        start, cpu, memory = time.perf_counter(), _cpu_seconds(server.pid), _megabytes(server.pid, "VmRSS")
        server.popen.send_signal(signal.SIGQUIT)
        server.wait_for_output("class loaders on request")
        cost = ReportCost(
            time.perf_counter() - start, _cpu_seconds(server.pid) - cpu, _megabytes(server.pid, "VmHWM") - memory
        )
        assert "error[leak-static-field]: 10 class loaders" in server.so_far().stderr
    return cost
