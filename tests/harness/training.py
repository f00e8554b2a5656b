"""A small application to train (tests/fixtures/trainee), and ways to see what a trained lock does."""

import re
import zipfile

from harness.jars import files_of, write_jar
from harness.javac import compile_fixture
from harness.locks import read_lock

# Training proper, without the launches that time it.
TRAIN = ("--train", "--measure", "0")
LOG_CLASSES = "-Xlog:class+load"


def trainee_jar(path, attributes=None):
    """Uncompressed, so that `tamper` can turn its "old code" into other text."""
    classes = {name: data for name, data in files_of(compile_fixture("trainee")).items() if name != "Watcher.class"}
    manifest = {"Main-Class": "Trainee", **(attributes or {})}
    return write_jar(path, classes, manifest=manifest, compression=zipfile.ZIP_STORED)


def watcher_jar(path):
    """An agent that turns "old code" into "old seen"."""
    agent = {"Watcher.class": files_of(compile_fixture("trainee"))["Watcher.class"]}
    return write_jar(path, agent, manifest={"Premain-Class": "Watcher"})


def archive_of(folder):
    return folder / read_lock(folder)["archive"]["path"]


def is_archived(result, name="Trainee"):
    """Whether a run with LOG_CLASSES took this class from an archive."""
    sources = re.findall(rf"\] {re.escape(name)} source: (.*)", result.stdout)
    assert sources, f"{name} was not loaded by {result!r}"
    return sources[0].startswith("shared objects file")


def set_phase(folder, milliseconds):
    """Records a gain from the start-up phase, or with 0 none, whatever training measured."""
    lock = folder / "jlaunch.lock"
    text, count = re.subn(r"phase_milliseconds = \d+", f"phase_milliseconds = {milliseconds}", lock.read_text())
    assert count == 1
    lock.write_text(text)
