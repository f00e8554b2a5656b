"""The same files in folders that list them in different orders, as two hosts may."""

import contextlib
import os
import tempfile
from pathlib import Path

from harness.cache import Unavailable
from harness.jars import copy_jars


@contextlib.contextmanager
def two_directory_orders(jars):
    """Yields two folders, each with the jars in libs/: listed as given in the first, and reversed in the second.

    They are on tmpfs, which lists by age; ext4 lists by a hash of the name, so there two folders always agree.
    """
    if not os.access("/dev/shm", os.W_OK):
        raise Unavailable("/dev/shm is not writable, and other file systems give no choice of directory order")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        folders = [Path(scratch, "one"), Path(scratch, "two")]
        copy_jars(folders[0] / "libs", *jars)
        copy_jars(folders[1] / "libs", *reversed(jars))
        by_order = {tuple(os.listdir(folder / "libs")): folder for folder in folders}
        names = tuple(jar.name for jar in jars)
        if by_order.keys() != {names, names[::-1]}:
            raise Unavailable("/dev/shm does not list files by age here")
        yield by_order[names], by_order[names[::-1]]
