"""The differential suite: each case runs under java and under jlaunch, and both must give the same."""

import re

import pytest

from harness.jars import write_files
from harness.probe import probe_classes, probe_jar

# What differs between any two runs.
VOLATILE = [
    (re.compile(r"(launcher\.pid=\[?|NMT_LEVEL_)\d+"), r"\1PID"),
    (re.compile(r"^\[[\d.]+s\]", re.MULTILINE), "[TIME]"),
]


def steady(text):
    for pattern, replacement in VOLATILE:
        text = pattern.sub(replacement, text)
    return text.splitlines()


@pytest.fixture(autouse=True)
def application(tmp_path):
    probe_jar(tmp_path / "app.jar")
    write_files(tmp_path / "classes", probe_classes())


@pytest.fixture
def same(java, jlaunch):
    """Runs a command under both, compares status and output, and returns jlaunch's Result for further checks."""

    def compare(*arguments, **options):
        expected, actual = java(*arguments, **options), jlaunch(*arguments, **options)
        assert actual.status == expected.status, f"{expected!r}\n{actual!r}"
        assert steady(actual.stderr) == steady(expected.stderr)
        assert steady(actual.stdout) == steady(expected.stdout)
        return actual

    return compare
