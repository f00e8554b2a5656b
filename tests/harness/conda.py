"""Programs from conda-forge, installed on first use."""

import shutil

from harness.cache import Unavailable, cached
from harness.process import run


def conda_prefix(name, *specs, dependencies=False):
    """Returns a prefix that holds these packages, such as conda_prefix("gradle", "gradle=9.1.0").

    Dependencies are left out unless asked for: a Java program's would bring a JDK of their own.
    """

    def install(prefix):
        if not shutil.which("micromamba"):
            raise Unavailable(f"micromamba is not installed, so conda-forge's {' '.join(specs)} cannot be fetched")
        prefix.rmdir()
        create = ["micromamba", "create", "-q", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge"]
        run([*create, *([] if dependencies else ["--no-deps"]), *specs], timeout=900).ok()

    return cached(name, install, recipe=" ".join(specs))
