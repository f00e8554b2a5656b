"""What --leaks costs until it reports, and what a report costs on a heap of 10 million objects."""

import re
import signal
import time
from pathlib import Path

from harness.jdks import default_jdk
from harness.launcher import BINARY, Launcher
from harness.redeploy import server_words, write_application

SHAPES = ["chain", "linked-list", "hash-map", "tree-map", "array-list"]
OBJECTS = 10_000_000


def megabytes(pid, field):
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text()).group(1)) / 1024


def large_heap(bench, shape):
    steps = [f"fill:{shape}:{OBJECTS}", "redeploy:app.jar:buried:10", "await-file:never"]
    # The heap is touched beforehand, so that what the collection moves into it does not count as the report's.
    heap = ["-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch"]
    with Launcher(BINARY, default_jdk(), bench.scratch).start("--leaks", *heap, *server_words(*steps)) as server:
        server.wait_for_output("waiting")
        Path(f"/proc/{server.pid}/clear_refs").write_text("5")  # starts the peak afresh
        before, start = megabytes(server.pid, "VmRSS"), time.perf_counter()
        server.popen.send_signal(signal.SIGQUIT)
        server.wait_for_output("class loaders on request")
        seconds, peak = time.perf_counter() - start, megabytes(server.pid, "VmHWM")
        assert "error[leak-static-field]: 10 class loaders" in server.so_far().stderr
    bench.row(f"A report, 10 million objects in a {shape}", seconds, "s", at_most=10)
    bench.row(f"A report, 10 million objects in a {shape}", peak - before, "MB", at_most=200)


def run(bench):
    write_application(bench.scratch / "app.jar")
    for shape in SHAPES:
        if bench.wants(shape):
            large_heap(bench, shape)
