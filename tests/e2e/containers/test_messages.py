"""JLAUNCH_LOG=json, and the message for a musl JDK."""

import json
import shutil

import pytest

from harness.jars import write_files
from harness.locks import SMALL_PATH, small_application
from harness.pages import code_blocks
from harness.probe import marked_jar
from harness.process import run

AS_JSON = {"JLAUNCH_LOG": "json"}


def logged(result):
    assert result.stderr.isascii()
    lines = [json.loads(line) for line in result.stderr.splitlines()]
    assert all(line["logger"] == "jlaunch" and line["message"] for line in lines)
    return [(line["severity"], line.get("kind")) for line in lines]


@pytest.fixture
def locked(jlaunch, tmp_path):
    small_application(tmp_path)
    jlaunch("--lock", *SMALL_PATH, "Find").ok()


def test_each_message_is_one_line_of_json(jlaunch, locked, tmp_path):
    assert logged(jlaunch(env=AS_JSON).ok("found: a b.")) == []
    assert logged(jlaunch(env={**AS_JSON, "JDK_JAVA_OPTIONS": "-Dx=1"}).ok()) == [("note", None)]
    assert logged(jlaunch("--lock", "@absent", env=AS_JSON).expect(2)) == [("error", None)]
    assert logged(jlaunch("--leaks", env=AS_JSON).ok()) == [("note", None)]
    (tmp_path / "libs/a.jar").unlink()
    marked_jar(tmp_path / 'libs/"new\n\x1b[2J é.jar')
    assert sorted(logged(jlaunch(env=AS_JSON).refused())) == [("error", "extra"), ("error", "missing")]
    warned = logged(jlaunch(env={**AS_JSON, "JLAUNCH_MODE": "warn"}).ok())
    assert [severity for severity, _ in warned] == ["warning"] * 3


def test_the_line_in_the_manual(jlaunch, locked, tmp_path):
    marked_jar(tmp_path / "libs/a.jar", "b.jar")
    [shown] = code_blocks("containers.md", "Seeing why a pod was refused")
    printed = json.loads(jlaunch(env=AS_JSON).refused().stderr)
    assert json.loads(shown.replace("app.jar", "a.jar")).items() <= printed.items()


def test_an_unknown_log_format_is_refused(jlaunch, locked):
    jlaunch(env={"JLAUNCH_LOG": "jsno"}).refused("JLAUNCH_LOG", "json or text")
    jlaunch(env={"JLAUNCH_LOG": "text"}).ok()


@pytest.mark.parametrize("release_file", ['LIBC="musl"\n', ""], ids=["says-so", "only-links-musl"])
def test_a_musl_jdk_gets_a_clear_message(jlaunch, jdk, locked, tmp_path, release_file):
    # No real one is at hand. This one's libjvm asks for musl's C library, by the name that Alpine gives it.
    home = write_files(tmp_path / "alpine", {"release": f'JAVA_VERSION="{jdk.release}"\n{release_file}'})
    write_files(home, {"lib/libjava.so": "", "lib/jvm.cfg": "-server KNOWN\n", "bin/java": "", "lib/server/a.c": ""})
    if not release_file:
        link = ["gcc", "-shared", "-nostdlib", "-Wl,--no-as-needed", "a.c", "-o"]
        run([*link, "libc.so", "-Wl,-soname,libc.musl-x86_64.so.1"], cwd=home / "lib/server").ok()
        run([*link, "libjvm.so", "./libc.so"], cwd=home / "lib/server").ok()
    else:
        shutil.copy(jdk.home / "lib/libjava.so", home / "lib/server/libjvm.so")
    jlaunch("--java-home", home).refused(home, "built for musl", "glibc")
