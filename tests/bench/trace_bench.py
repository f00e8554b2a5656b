"""--trace-classes beside the JVM's own log, which also writes a line to a file for each class."""

from bench.measure import Command
from harness import apps
from harness.jdks import default_jdk
from harness.launcher import BINARY

WORK = {"Hello world, traced": (apps.hello, 61), "The Groovy script, traced": (apps.groovy, 11)}


def run(bench):
    for work, (make, runs) in WORK.items():
        if not bench.wants(work):
            continue
        application = make()
        words = [*application.launch, *application.arguments]
        log = "-Xlog:class+load:file=classes.log::filecount=0"
        contenders = {
            "java -Xlog:class+load": [default_jdk().java, log],
            "jlaunch -Xlog:class+load": [BINARY, log],
            "jlaunch --trace-classes": [BINARY, "--trace-classes=classes.trace"],
        }
        commands = {
            label: Command([*start, *words], expect=application.expected) for label, start in contenders.items()
        }
        times = bench.compare(work, commands, runs=runs, cpus=2)
        assert f"\t{application.main}\t" in (bench.scratch / "classes.trace").read_text()
        traced = times["jlaunch --trace-classes"]
        bench.row(work, traced.over(times["jlaunch -Xlog:class+load"]), "x jlaunch -Xlog:class+load", at_most=1)
        bench.row(work, traced.over(times["java -Xlog:class+load"]), "x java -Xlog:class+load")
