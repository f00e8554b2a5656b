"""The checker and the JVM agree on libraries that are made up and changed from a seed."""

import random
import re
from collections import defaultdict

import pytest
from changed_libraries import changed_type, library, user_sources

from harness.jars import files_of, write_jar
from harness.javac import compile_fixture, compile_java
from harness.launcher import class_path
from harness.probe import main_class

CASES = 300


def build(folder, seed):
    """Returns the class path, with a jar for each changed library, and each case's sources by its package."""
    chance = random.Random(seed)
    before, after, dropped, sources = {}, {}, set(), {}
    for package in (f"p{number}" for number in range(CASES)):
        before |= {f"{package}/lib/{name}.java": each.source(package) for name, each in library().items()}
        before |= user_sources(package, chance)
        name, changed = changed_type(chance)
        if changed:
            after[f"{package}/lib/{name}.java"] = changed.source(package)
        else:
            dropped.add(f"{package}/lib/{name}.class")
        user = before[f"{package}/User.java"].splitlines()[1]
        sources[package] = f"{user}\n    {changed.source(package) if changed else name + ' is dropped'}"
    old = compile_java(before)
    by_package = defaultdict(dict)
    for name, data in files_of(old, compile_java(after, against=[old])).items():
        if name not in dropped:
            by_package[name.split("/")[0]][name] = data
    main = main_class("".join(f"{package}.Start.run();" for package in sources), against=[old])
    return [
        write_jar(folder / "app.jar", main),
        *(write_jar(folder / f"{p}.jar", by_package[p]) for p in sources),
    ], sources


@pytest.mark.jdks(8, 17, 25)
@pytest.mark.parametrize("seed", [1, *(pytest.param(n, marks=pytest.mark.full("more seeds")) for n in range(2, 6))])
def test_the_checker_and_the_jvm_agree(java, check, tmp_path, seed):
    path, sources = build(tmp_path, seed)
    run = java("-cp", class_path(compile_fixture("case-runner"), *path), "CaseRunner", *sources).ok()
    thrown = dict(line.split() for line in run.lines)
    predicted = defaultdict(set)
    for error in check(path, "Main").of("error"):
        predicted[re.search(r"p\d+", error["symbol"]).group()].add(error["throws"])

    def agree(package):
        if thrown[package] == "nothing":
            return not predicted[package]
        # Java 8 wraps whatever a method reference fails with.
        return thrown[package] in predicted[package] or (
            thrown[package] == "BootstrapMethodError" and predicted[package]
        )

    disputes = [f"{p}: {thrown[p]}, not {predicted[p]}\n    {sources[p]}" for p in sources if not agree(p)]
    assert not disputes, "\n".join(disputes)
    assert len(set(thrown.values())) >= 8, "the cases should throw most kinds of error, and some nothing"
