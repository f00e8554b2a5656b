"""The JDKs to test on: each release that this machine has, and the long-term releases from conda-forge."""

import functools
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from harness.cache import Unavailable
from harness.conda import conda_prefix
from harness.process import run

LONG_TERM_RELEASES = (8, 11, 17, 21, 25)
REQUIRED_IN_CI = (8, 17, 25)


@dataclass(frozen=True)
class Jdk:
    release: int
    home: Path

    @property
    def java(self):
        return self.tool("java")

    def tool(self, name):
        return self.home / "bin" / name

    def environment(self, changes=None, *, inherit=False):
        """An environment that selects this JDK and holds no Java options. A change to None removes the variable.

        It is otherwise bare. Tools that download need inherit=True, for this machine's proxies and certificates.
        """
        java_setting = re.compile(r"_?JAVA_|JDK_|JLAUNCH_|CLASSPATH$|LC_")
        ours = {name: value for name, value in os.environ.items() if not java_setting.match(name)}
        variables = {
            **(ours if inherit else {"HOME": Path.home()}),
            "JAVA_HOME": self.home,
            "PATH": f"{self.home / 'bin'}:{os.environ['PATH'] if inherit else '/usr/bin:/bin'}",
            "LANG": "C.UTF-8",
            **(changes or {}),
        }
        return {name: str(value) for name, value in variables.items() if value is not None}


def _release_of(home):
    notes = home / "release"
    text = notes.read_text() if notes.exists() else run([home / "bin" / "java", "-version"]).stderr
    return int(re.search(r'(?:JAVA_VERSION=|version )"(?:1\.)?(\d+)', text).group(1))


@functools.cache
def system_jdks():
    homes = sorted(Path("/usr/lib/jvm").glob("*"))
    if javac := shutil.which("javac"):
        homes.append(Path(javac).resolve().parents[1])
    if "JAVA_HOME" in os.environ:
        homes.append(Path(os.environ["JAVA_HOME"]))
    homes = [home.resolve() for home in homes if (home / "bin/javac").exists() and (home / "include/jni.h").exists()]
    return {jdk.release: jdk for jdk in (Jdk(_release_of(home), home) for home in homes)}


def releases():
    """Every release to test on. Nothing is fetched to answer this."""
    return sorted({*LONG_TERM_RELEASES, *system_jdks()})


@functools.cache
def find_jdk(release):
    if release in system_jdks():
        return system_jdks()[release]
    try:
        prefix = conda_prefix(f"jdk{release}", f"openjdk={release}", dependencies=True)
    except Unavailable as reason:
        assert os.environ.get("CI") != "true" or release not in REQUIRED_IN_CI, f"CI needs JDK {release}: {reason}"
        raise
    return Jdk(release, (prefix / "bin" / "javac").resolve().parents[1])


def default_jdk():
    """For tests that name no JDK: the machine's oldest from 17 on, since the real applications need 17."""
    return find_jdk(min((release for release in system_jdks() if release >= 17), default=17))
