"""What --leaks costs until it reports, and what a report costs on a heap of 10 million objects."""

import signal

from bench.measure import Command
from harness.javac import compile_java
from harness.jdks import default_jdk, find_jdk
from harness.launcher import BINARY, Launcher, class_path
from harness.redeploy import measure_report, server_words, write_application

SHAPES = ["chain", "linked-list", "hash-map", "tree-map", "array-list"]
# Runs the server and then has itself killed, so that no report is made.
CUT_SHORT = """public class CutShort {
  public static void main(String[] steps) throws Exception {
    server.Server.main(steps);
    System.out.println("done");
    new ProcessBuilder("sh", "-c", "kill -9 $PPID").start().waitFor();
  }
}"""


def until_it_reports(bench, work, steps, runs):
    _, server, _ = server_words()
    words = ["-cp", class_path(server, compile_java(CUT_SHORT, against=[server])), "CutShort", *steps]
    flags = {"plain": [], "--leaks": ["--leaks"]}
    commands = {
        label: Command([BINARY, *each, *words], expect="done", status=-signal.SIGKILL) for label, each in flags.items()
    }
    times = bench.compare(work, commands, runs=runs, cpus=2)
    bench.row(work, times["--leaks"].over(times["plain"]), "x a run without --leaks", at_most=1.01)


def one_report(bench, work, jdk, shape):
    cost = measure_report(Launcher(BINARY, jdk, bench.scratch), shape, 10_000_000)
    bench.row(work, cost.seconds, "s", at_most=10)
    bench.row(work, cost.cpu_seconds, "s of CPU")
    bench.row(work, cost.megabytes, "MB", at_most=200)


def run(bench):
    write_application(bench.scratch / "app.jar")
    if bench.wants(work := "Starting the server, until it reports"):
        until_it_reports(bench, work, [], runs=101)
    if bench.wants(work := "Twenty deployments, until it reports"):
        until_it_reports(bench, work, ["redeploy:app.jar:none:20"], runs=21)
    heaps = [*((default_jdk(), shape) for shape in SHAPES), (find_jdk(8), "hash-map"), (find_jdk(25), "hash-map")]
    for jdk, shape in heaps:
        if bench.wants(work := f"A report on 10 million objects, {shape}, JDK {jdk.release}"):
            one_report(bench, work, jdk, shape)
