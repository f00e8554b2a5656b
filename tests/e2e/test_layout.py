"""The rules of the source tree, and of the binary that shares its process with the application."""

import re

import pytest

from harness.cache import ROOT
from harness.launcher import BINARY
from harness.process import run

# Lowest first.
PARTS = ["base", "jvm", "classpath", "command", "lock", "analysis", "inspect", "startup", "builds", "report", "modes"]
FOLDERS = [ROOT / "launcher", ROOT / "include" / "jlaunch"]


def sources_of(part):
    return [path for folder in FOLDERS for path in (folder / part).rglob("*.[ch]pp")]


def test_every_folder_is_a_known_part():
    assert {path.name for folder in FOLDERS for path in folder.iterdir() if path.is_dir()} <= set(PARTS)


@pytest.mark.parametrize("part", PARTS)
def test_a_part_includes_only_parts_below_it(part):
    allowed = PARTS[: PARTS.index(part) + 1]
    upward = [
        f"{path.relative_to(ROOT)} includes {other}"
        for path in sources_of(part)
        for other in re.findall(r'#\s*include\s*["<](?:jlaunch|\.\.)/(\w+)/', path.read_text())
        if other not in allowed
    ]
    assert upward == []


def test_the_binary_exports_no_function_and_needs_only_the_c_library():
    exported = run(["nm", "--dynamic", "--defined-only", BINARY]).ok().lines
    assert [line for line in exported if "@GLIBC" not in line] == []
    needed = re.findall(r"NEEDED.*\[([\w+-]+)", run(["readelf", "--dynamic", BINARY]).ok().stdout)
    assert "libc" in needed
    assert {name for name in needed if not name.startswith("ld-linux")} <= {"libc", "libm", "libdl", "libpthread"}
