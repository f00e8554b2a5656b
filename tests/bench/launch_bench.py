"""What sorting, conflict checks and hashing add to a launch."""

from bench.measure import Command
from harness import apps
from harness.jdks import default_jdk
from harness.launcher import BINARY, Launcher, class_path


def commands(bench, words, expect):
    """`java`, and jlaunch with no lock and with one, for the same words."""
    jdk = default_jdk()
    Launcher(BINARY, jdk, bench.scratch)("--lock", *words).ok()
    return {
        "java": Command([jdk.java, *words], expect=expect),
        "no lock": Command([BINARY, *words], expect=expect),
        "locked": Command([BINARY, "--lockfile", "jlaunch.lock"], expect=expect),
    }


def hello_on(bench, *libs):
    hello = apps.hello()
    return commands(bench, ["-cp", class_path(hello.own_jar, *(each / "*" for each in libs)), hello.main], "hello")


def report_time(bench, work, times, label, at_most=None):
    bench.row(f"{work}, {label}", times[label].over(times["java"]), "x java", at_most=at_most)


def report_memory(bench, work, times, label, at_most=None):
    bench.row(f"{work}, {label}", times[label].peak_mb - times["java"].peak_mb, "MB more than java", at_most=at_most)


def one_jar(bench, work):
    times = bench.compare(work, hello_on(bench), runs=61, cpus=2)
    for label in ("no lock", "locked"):
        report_time(bench, work, times, label, 1.03)
        report_memory(bench, work, times, label, 3)


def groovy_jars(bench, work):
    times = bench.compare(work, hello_on(bench, apps.groovy().libs), runs=41, cpus=2)
    report_time(bench, work, times, "no lock", 1.3)
    report_time(bench, work, times, "locked", 1.15)


def spark_jars(bench, work):
    spark = apps.spark()
    contenders = hello_on(bench, spark.libs)
    contenders["openssl"] = Command(["openssl", "dgst", "-sha256", *spark.jars])
    times = bench.compare(work, contenders, runs=11, cpus=2)
    in_sequence = times["openssl"].then(times["java"])
    bench.row(f"{work}, locked", in_sequence.over(times["locked"]), "x as fast as openssl, then java", at_least=1.8)
    report_memory(bench, work, times, "locked", 10)
    report_time(bench, work, times, "no lock")


def spark_job(bench, work):
    spark = apps.spark()
    times = bench.compare(work, commands(bench, spark.launch, spark.expected), runs=5, warmups=0, cpus=2)
    report_time(bench, work, times, "no lock", 1.25)
    report_time(bench, work, times, "locked")


WORK = {
    "Hello world, one jar": one_jar,
    "Hello world on Groovy's 73 jars": groovy_jars,
    "Hello world on Spark's 404 MB": spark_jars,
    "The Spark job": spark_job,
}


def run(bench):
    for work, measure in WORK.items():
        if bench.wants(work):
            measure(bench, work)
