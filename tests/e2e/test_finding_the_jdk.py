"""Which JDK runs the application, and --shim."""

import dataclasses
import shutil

import pytest

from harness.jars import tamper, write_files
from harness.jdks import find_jdk
from harness.launcher import BINARY
from harness.locks import SMALL_PATH, small_application

PROBE = ["-jar", "app.jar"]


@pytest.fixture(autouse=True)
def application(tmp_path):
    small_application(tmp_path)


@pytest.fixture
def other(jdk):
    return find_jdk(25 if jdk.release != 25 else 17)


def home_of(jdk):
    return f"java.home=[{jdk.home}"


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)
    return path


def test_the_flag_beats_java_home_which_beats_the_path(jlaunch, jdk, other):
    jlaunch("--java-home", other.home, *PROBE).ok(home_of(other))
    jlaunch(*PROBE, env={"JAVA_HOME": other.home}).ok(home_of(other))
    jlaunch(*PROBE, env={"JAVA_HOME": None}).ok(home_of(jdk))
    jlaunch(*PROBE, env={"JAVA_HOME": ""}).ok(home_of(jdk))


@pytest.mark.jdks
def test_java_on_the_path_is_followed_through_links(jlaunch, jdk, tmp_path):
    link(tmp_path / "bin/java", link(tmp_path / "alternatives/java", jdk.java))
    jlaunch(*PROBE, env={"JAVA_HOME": None, "PATH": f"/absent:{tmp_path}/bin"}).ok(home_of(jdk))


@pytest.mark.jdks(8)
def test_a_plain_jre_8(jlaunch, jdk):
    jlaunch("--java-home", jdk.home / "jre", *PROBE).ok(home_of(jdk))


def test_a_java_home_whose_java_is_a_link_into_the_real_one(jlaunch, jdk, tmp_path):
    link(tmp_path / "prefix/bin/java", jdk.java)
    jlaunch("--java-home", "prefix", *PROBE).ok(home_of(jdk))


def test_no_jdk_is_a_refusal_and_a_wrong_home_is_not_passed_over(jlaunch, tmp_path):
    jlaunch(*PROBE, env={"JAVA_HOME": None, "PATH": "/absent"}).refused("JAVA_HOME", "--java-home")
    jlaunch(*PROBE, env={"JAVA_HOME": tmp_path}).refused("JAVA_HOME", tmp_path)
    jlaunch("--java-home", "absent", *PROBE).refused("absent")


@pytest.mark.parametrize("install", [link, lambda path, binary: shutil.copy(binary, path)], ids=["link", "copy"])
def test_under_the_name_java_the_path_comes_first_and_jlaunch_skips_itself(jlaunch, jdk, other, tmp_path, install):
    (tmp_path / "bin").mkdir()
    install(tmp_path / "bin/java", BINARY)
    as_java = dataclasses.replace(jlaunch, program=tmp_path / "bin/java")
    path = f"{tmp_path}/bin:{jdk.home}/bin"
    as_java(*PROBE, env={"JAVA_HOME": other.home, "PATH": path}).ok(home_of(jdk))
    jlaunch(*PROBE, env={"JAVA_HOME": None, "PATH": path}).ok(home_of(jdk))
    as_java(*PROBE, env={"JAVA_HOME": None, "PATH": tmp_path / "bin"}).refused("JAVA_HOME")


@pytest.mark.jdks
def test_a_start_script_goes_through_a_shim(jlaunch, jdk, other, tmp_path):
    jlaunch("--shim", "my shim").ok()
    write_files(tmp_path, {"start.sh": """exec "$JAVA_HOME/bin/java" -cp 'app.jar:libs/*' "$@" """})
    script = dataclasses.replace(jlaunch, program="sh", jdk=other)
    shimmed = {"JAVA_HOME": tmp_path / "my shim"}
    script("start.sh", "Probe", env=shimmed).ok(home_of(jdk), "app.jar:libs/a.jar:libs/b.jar")

    jlaunch("--lock", *SMALL_PATH, "Find").ok()
    locked = {**shimmed, "JLAUNCH_LOCKFILE": "jlaunch.lock"}
    script("start.sh", "Find", env=locked).ok("found: a b.")
    script("start.sh", "-version", env=locked).ok("version")
    tamper(tmp_path / "libs/a.jar", b"who.txt", b"why.txt")
    script("start.sh", "Find", env=locked).refused("libs/a.jar")


def test_a_shim_serves_as_a_whole_java_home(jlaunch, jdk, tmp_path):
    jlaunch("--shim", "shim").ok()
    jlaunch("--shim", "shim").ok()
    dataclasses.replace(jlaunch, program=tmp_path / "shim/bin/javac")("-version").ok(f"javac {jdk.release}")
    assert (tmp_path / "shim/include/jni.h").exists()
    jlaunch(*PROBE, env={"JAVA_HOME": tmp_path / "shim"}).ok(home_of(jdk))
    jlaunch(*PROBE, env={"JAVA_HOME": None, "PATH": tmp_path / "shim/bin"}).ok(home_of(jdk))


def test_a_shim_does_not_overwrite_other_files(jlaunch, tmp_path):
    write_files(tmp_path / "jdk", {"bin/java": "precious"})
    jlaunch("--shim", "jdk").expect(2, "jdk")
    assert (tmp_path / "jdk/bin/java").read_text() == "precious"


def test_a_jdk_whose_java_was_replaced_by_jlaunch_does_not_hand_over_for_ever(jlaunch, tmp_path):
    jlaunch("--shim", "jdk").ok()
    (tmp_path / "jdk/jlaunch-shim").unlink()
    jlaunch("-help", env={"JAVA_HOME": tmp_path / "jdk", "PATH": "/absent"}, timeout=20).refused("is jlaunch")
