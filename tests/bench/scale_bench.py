"""How the time and memory of --check grow with ten times the input."""

from bench.measure import Command
from harness import apps
from harness.jars import files_of, link_jars, write_jar
from harness.launcher import BINARY, class_path
from harness.maven import maven_jars
from harness.probe import main_class

GUAVA = "com.google.guava:guava:23.0"
USE_GUAVA = "com.PACKAGE.common.cache.CacheBuilder.newBuilder().build().asMap().toString();"


def compare(bench, work, small, large):
    commands = {
        label: Command([BINARY, "--check", *words], expect="0 errors")
        for label, words in (("1 x", small), ("10 x", large))
    }
    times = bench.compare(work, commands, runs=3, cpus=2)
    bench.row(work, times["10 x"].over(times["1 x"]), "x the time", at_most=12)
    bench.row(work, times["10 x"].peak_mb / times["1 x"].peak_mb, "x the memory", at_most=12)


def spark_ten_times(bench, work):
    spark = apps.spark()
    folders = [link_jars(bench.scratch / f"spark{number}", *spark.jars)[0].parent / "*" for number in range(10)]
    compare(bench, work, spark.launch, [*spark.jvm_options, "-cp", class_path(spark.own_jar, *folders), spark.main])


def guava_with(path, old, new):
    """Guava, with some bytes replaced by as many in every name and class."""
    files = files_of(*maven_jars(GUAVA))
    return write_jar(
        path, {name.replace(old, new): data.replace(old.encode(), new.encode()) for name, data in files.items()}
    )


def launch_words(folder, packages, jars):
    own = main_class("".join(USE_GUAVA.replace("PACKAGE", package) for package in packages), against=jars)
    return ["-cp", class_path(write_jar(folder / f"app{len(jars)}.jar", own), *jars), "Main"]


def distinct_libraries(bench, work):
    packages = [f"goog{number:02}" for number in range(50)]
    jars = [guava_with(bench.scratch / f"{package}.jar", "google", package) for package in packages]
    compare(bench, work, *(launch_words(bench.scratch, packages[:count], jars[:count]) for count in (5, 50)))


def conflicting_jars(bench, work):
    jars = [
        guava_with(bench.scratch / f"copy{number}.jar", "SourceFile", f"SourceFi{number:02}") for number in range(50)
    ]
    compare(bench, work, *(launch_words(bench.scratch, ["google"], jars[:count]) for count in (5, 50)))


WORK = {
    "Checking Spark's jars ten times over": spark_ten_times,
    "Checking 50 libraries in use, against 5": distinct_libraries,
    "Checking 50 jars that all conflict, against 5": conflicting_jars,
}


def run(bench):
    for work, measure in WORK.items():
        if bench.wants(work):
            measure(bench, work)
