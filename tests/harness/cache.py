"""The folder where downloads and compiled fixtures outlive a run. Processes may share it."""

import fcntl
import hashlib
import os
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
CACHE = Path(os.environ.get("JLAUNCH_TEST_CACHE", Path.home() / ".cache" / "jlaunch-tests"))


class Unavailable(Exception):
    """This machine lacks something that a test needs. The test is skipped, with this message as the reason."""


def digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def cached(name, make, recipe=""):
    """Returns the folder CACHE/name, calling make(folder) to fill it unless this recipe has filled it before.

    It is filled in place, since a conda prefix cannot move. Tests must not write into it.
    """
    folder = CACHE / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.state", "a+", encoding="utf-8") as state:
        fcntl.flock(state, fcntl.LOCK_EX)
        state.seek(0)
        finished = f"made: {recipe}\n"
        if state.read() != finished or not folder.is_dir():
            state.truncate(0)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            state.write(finished)
    return folder
