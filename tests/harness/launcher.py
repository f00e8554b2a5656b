"""The two programs under comparison: jlaunch and the real java."""

import os
from dataclasses import dataclass
from pathlib import Path

from harness.cache import ROOT
from harness.jdks import Jdk
from harness.process import TIMEOUT, Process

BINARY = Path(os.environ.get("JLAUNCH_BINARY", ROOT / "build" / "jlaunch")).absolute()


@dataclass(frozen=True)
class Launcher:
    """Runs one program with one JDK selected, in a bare environment: launcher("-cp", jar, "Main").ok("hello")."""

    program: Path
    jdk: Jdk
    cwd: Path

    def start(self, *arguments, env=None, inherit=False, cwd=None, under=(), **options):
        """Returns a Process. env and inherit are as for Jdk.environment; under is a wrapper, such as prlimit."""
        environment = self.jdk.environment(env, inherit=inherit)
        return Process([*under, self.program, *arguments], env=environment, cwd=cwd or self.cwd, **options)

    def __call__(self, *arguments, timeout=TIMEOUT, **options):
        with self.start(*arguments, **options) as process:
            return process.wait(timeout)


def class_path(*entries):
    return ":".join(map(str, entries))
