"""--check holds a lock to a build. A class path file stands in for the tool, which test_maven.py runs."""

import shutil

import pytest

from harness.jars import tamper, write_files, write_jar
from harness.javac import compile_java
from harness.probe import main_class, marked_jar

BUILD = ["--classpath-file", "cp.txt", "Main"]
CHECK = ["--check", "--lockfile", "out/jlaunch.lock", *BUILD]


@pytest.fixture(autouse=True)
def project(tmp_path):
    write_files(tmp_path / "classes", main_class(""))
    for name in "abc":
        marked_jar(tmp_path / f"{name}.jar")
    write_files(tmp_path, {"cp.txt": "classes:a.jar:b.jar"})


@pytest.mark.parametrize("pack", [[], ["--pack"]], ids=["copied", "packed"])
@pytest.mark.parametrize(
    ("files", "difference"),
    [
        ({"cp.txt": "classes:b.jar:a.jar"}, "moved"),
        ({"cp.txt": "classes:a.jar:b.jar:c.jar"}, "added"),
        ({"cp.txt": "classes:a.jar"}, "removed lib/b.jar"),
        ({"classes/new.txt": ""}, "classes"),
    ],
)
def test_any_change_makes_the_lock_stale(jlaunch, tmp_path, pack, files, difference):
    jlaunch("--lock", "--stage", "out", *pack, *BUILD).ok()
    jlaunch(*CHECK).ok()
    write_files(tmp_path, files)
    jlaunch(*CHECK).expect(1, "stale-lock", difference)


def test_the_staged_folder_is_verified_if_it_is_there(jlaunch, tmp_path):
    jlaunch("--lock", "--stage", "out", *BUILD).ok()
    tamper(tmp_path / "out/lib/a.jar", b"who.txt", b"why.txt")
    jlaunch(*CHECK).expect(1, "lib/a.jar")
    for folder in ("app", "lib"):
        shutil.rmtree(tmp_path / "out" / folder)
    jlaunch(*CHECK).ok()


def test_a_reordered_lock_is_current_under_reorder(jlaunch, tmp_path):
    old, new = (compile_java(f"public class Shared {{ {field} }}") for field in ("", "public static int added;"))
    write_jar(tmp_path / "a.jar", old)
    write_jar(tmp_path / "b.jar", new)
    write_files(tmp_path / "classes", main_class("Shared.added++;", against=[new]))
    jlaunch("--lock", "--reorder", "--stage", "out", *BUILD).ok("moved")
    jlaunch(cwd=tmp_path / "out").ok()
    jlaunch("--reorder", *CHECK).ok()
    jlaunch(*CHECK).expect(1, "stale-lock", "NoSuchFieldError")
