"""Other linkage checkers, each behind a small driver in tests/fixtures/peers/."""

import functools
import re

from harness.cache import FIXTURES
from harness.javac import compile_java
from harness.jdks import default_jdk
from harness.launcher import class_path
from harness.maven import resolve

# By label: the driver's folder and what it needs. missinglink's own ASM cannot read the classes of Java 17.
PEERS = {
    "jdeps": ("jdeps", []),
    "JarHC 3.0.0": ("jarhc", ["org.jarhc:jarhc:3.0.0"]),
    "missinglink 0.2.2": ("missinglink", ["com.spotify:missinglink-core:0.2.2", "org.ow2.asm:asm-tree:9.8"]),
    "Linkage Checker 1.5.15": ("linkage-checker", ["com.google.cloud.tools:dependencies:1.5.15"]),
}


@functools.cache
def _driver_path(label):
    folder, coordinates = PEERS[label]
    jars = resolve(*coordinates) if coordinates else []
    shared = (FIXTURES / "peers" / "Peer.java").read_text()
    return class_path(compile_java({"Peer.java": shared}, FIXTURES / "peers" / folder, against=jars, release=17), *jars)


def peer_command(label, *class_paths):
    """Checks each list of jars in one JVM. The first jar of a list is the application's own."""
    return [default_jdk().java, "-cp", _driver_path(label), "Peer", *(class_path(*jars) for jars in class_paths)]


def complaints_in(output):
    """The set of complaints for each class path that was checked to its end."""
    finished = re.split(r"^checked \d+$", output, flags=re.MULTILINE)[:-1]
    return [set(re.findall(r"^complaint \d+ (.*)", part, re.MULTILINE)) for part in finished]
