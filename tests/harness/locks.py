"""Reading what `jlaunch --lock` wrote, with a TOML parser that is not jlaunch's."""

import hashlib
import sys

from harness.probe import marked_jar, probe_jar

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

SMALL_PATH = ["-cp", "app.jar:libs/*"]


def small_application(folder):
    """Writes what SMALL_PATH names: the probe programs in app.jar, and libs/a.jar and libs/b.jar for Find."""
    probe_jar(folder / "app.jar")
    marked_jar(folder / "libs/b.jar")
    marked_jar(folder / "libs/a.jar")
    return folder


def read_lock(folder, name="jlaunch.lock"):
    return tomllib.loads((folder / name).read_text(encoding="utf-8"))


def locked_paths(folder, name="jlaunch.lock"):
    return [entry["path"] for entry in read_lock(folder, name)["entry"]]


def sha256_of(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()
