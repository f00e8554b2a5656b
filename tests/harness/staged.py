"""Looking at staged folders."""

import shutil

from harness.locks import read_lock


def snapshot(folder):
    """All that an image's layer would record of the folder."""
    return {
        str(path.relative_to(folder)): (
            path.stat().st_mode,
            path.stat().st_mtime_ns,
            path.is_file() and path.read_bytes(),
        )
        for path in [folder, *folder.rglob("*")]
    }


def moved_lock(folder, to):
    """Copies a staged folder, and returns the flag that launches the copy."""
    return ["--lockfile", shutil.copytree(folder, to) / "jlaunch.lock"]


def locked_coordinates(folder):
    return [entry.get("maven") for entry in read_lock(folder)["entry"]]
