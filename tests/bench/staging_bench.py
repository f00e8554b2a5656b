"""What staging costs beyond copying, and what it gains over Spring Boot's executable jar."""

import shutil

from bench.measure import Command
from harness import apps
from harness.jdks import default_jdk
from harness.launcher import BINARY, Launcher
from harness.process import free_port
from harness.projects import boot_jar


def spark_jars(bench, work):
    spark = apps.spark()

    def clear():
        shutil.rmtree(bench.scratch / "out", ignore_errors=True)

    commands = {
        "cp -r": Command(["cp", "-r", spark.libs, "out"], before=clear),
        "jlaunch": Command([BINARY, "--lock", "--stage", "out", *spark.launch], expect="jlaunch.lock", before=clear),
    }
    times = bench.compare(work, commands, runs=3, cpus=2)
    clear()
    bench.row(work, times["jlaunch"].wall - times["cp -r"].wall, "s beyond cp -r", at_most=3)


def spring_boot(bench, work):
    Launcher(BINARY, default_jdk(), bench.scratch)("--lock", "--stage", "web", "-jar", boot_jar()).ok()

    def server(*words):
        port = free_port()
        return Command([*words, f"--server.port={port}", "--server.address=127.0.0.1"], expect="hello", port=port)

    commands = {
        "java -jar": server(default_jdk().java, "-jar", boot_jar()),
        "staged": server(BINARY, "--lockfile", "web/jlaunch.lock", "--"),
    }
    times = bench.compare(work, commands, runs=5, warmups=0, cpus=2)
    bench.row(work, times["java -jar"].over(times["staged"]), "x as fast as java -jar", at_least=1)


WORK = {"Lock and stage Spark's 404 MB": spark_jars, "Staged Spring Boot, to its first answer": spring_boot}


def run(bench):
    for work, measure in WORK.items():
        if bench.wants(work):
            measure(bench, work)
