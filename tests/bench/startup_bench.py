"""How much sooner a trained lock starts than `java`, with and without the best archive made by hand."""

import itertools
import statistics

from bench.starters import BY_HAND, PLAIN, TRAINED, Starters
from harness import apps
from harness.apps import Application
from harness.cache import FIXTURES, cached
from harness.jars import link_jars, write_files
from harness.jdks import find_jdk
from harness.launcher import class_path
from harness.maven import maven_jars, resolve

RELEASES = (17, 25)
TARGETS = {2: {PLAIN: 2.1, BY_HAND: 1.25}, 1: {PLAIN: 2.5, BY_HAND: 1.5}}
MAIN = {"Groovy": apps.groovy, "Kotlin": apps.kotlin, "Spark": apps.spark, "Spring Boot with JPA": apps.boot_jpa}


def from_maven(name, coordinates):
    return cached(f"libs/{name}", lambda folder: link_jars(folder, *resolve(coordinates)), recipe=coordinates)


def clojure():
    libs = from_maven("clojure", "org.clojure:clojure:1.12.0")
    script = "(require 'clojure.pprint) (clojure.pprint/pprint {:sum (reduce + (range 4))})"
    return Application("clojure.main", "{:sum 6}", libs=libs, arguments=("-e", script))


def checkstyle():
    libs = from_maven("checkstyle", "com.puppycrawl.tools:checkstyle:10.18.2")
    arguments = ("-c", "/google_checks.xml", str(FIXTURES / "trainee" / "Trainee.java"))
    return Application("com.puppycrawl.tools.checkstyle.Main", "Audit done", libs=libs, arguments=arguments)


def groovy_behind_a_directory():
    class Exploded(Application):
        @property
        def class_path(self):
            resources = cached("startup/resources", lambda folder: write_files(folder, {"settings.txt": ""}))
            return class_path(resources, super().class_path)

    return Exploded(**vars(apps.groovy()))


def telemetry_agent():
    """OpenTelemetry's agent, which here sends nothing anywhere."""
    (jar,) = maven_jars("io.opentelemetry.javaagent:opentelemetry-javaagent:2.10.0")
    return (f"-javaagent:{jar}", *(f"-Dotel.{signal}.exporter=none" for signal in ("traces", "metrics", "logs")))


def cpu_words(cpus):
    return {1: "one CPU", 2: "two CPUs"}[cpus]


def measure(bench, work, commands, cpus):
    """Reports, and returns the gain over each peer."""
    times = bench.compare(work, commands, runs=5, warmups=0, cpus=cpus)
    gains = {peer: times[peer].over(times[TRAINED]) for peer in commands if peer != TRAINED}
    for peer, gain in gains.items():
        bench.row(work, gain, f"x as fast as {peer}")
    if BY_HAND in times:
        bench.row(work, times[TRAINED].peak_mb / times[BY_HAND].peak_mb, f"x the memory of {BY_HAND}", at_most=1.05)
    return gains


def main_applications(bench):
    for cpus, targets in TARGETS.items():
        gains = []
        for release, (name, app) in itertools.product(RELEASES, MAIN.items()):
            if bench.wants(work := f"{name}, {cpu_words(cpus)}, JDK {release}"):
                gains.append(measure(bench, work, Starters(name, app(), find_jdk(release)).commands(), cpus))
        for peer, target in targets.items() if len(gains) > 1 else ():
            mean = statistics.geometric_mean(gain[peer] for gain in gains)
            bench.row(
                f"Geometric mean of {len(gains)}, {cpu_words(cpus)}", mean, f"x as fast as {peer}", at_least=target
            )


def other_applications(bench):
    others = [
        ("Clojure", clojure, (8, *RELEASES)),
        ("Checkstyle", checkstyle, RELEASES),
        ("Groovy behind a directory", groovy_behind_a_directory, RELEASES),
        ("Spring Boot with an agent", apps.boot_web, RELEASES),
    ]
    for name, app, releases in others:
        for release in releases:
            if bench.wants(work := f"Other: {name}, JDK {release}"):
                starters = Starters(name, app(), find_jdk(release), telemetry_agent() if "agent" in name else ())
                measure(bench, work, starters.commands(by_hand=release > 8 and "directory" not in name), cpus=2)


def run(bench):
    main_applications(bench)
    other_applications(bench)
