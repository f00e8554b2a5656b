"""--check as a command: what it is given, what it prints and how it exits."""

import os
import pty
import subprocess

import pytest
from report_samples import PATH, checked, of_severity, with_error, with_note, with_warning

from harness.jars import tamper, write_files, write_jar


def test_a_healthy_application_passes_and_does_not_run(jlaunch, tmp_path):
    with_note(tmp_path)
    result = jlaunch("--check", "--strict", *PATH).ok()
    summary = f"0 errors, 0 warnings, 1 note: Main on 2 jars, Java {jlaunch.jdk.release}"
    assert result.lines == [summary, "--verbose shows everything"]
    assert result.stderr == ""
    jlaunch("--check", "--verbose", *PATH).ok("note[", "extra.Extra")
    assert sorted(os.listdir(tmp_path)) == ["app.jar", "libs"]


def test_a_warning_fails_only_with_strict(jlaunch, tmp_path):
    with_warning(tmp_path)
    jlaunch("--check", *PATH).ok("warning[", "old.jar")
    jlaunch("--check", "--strict", *PATH).expect(1, "warning[")


def test_an_error_fails_as_the_jvm_does(jlaunch, java, tmp_path):
    with_error(tmp_path)
    java("-cp", "app.jar:libs/a-old.jar:libs/z-new.jar", "Main").expect(1, "NoSuchMethodError")
    jlaunch("--check", *PATH).expect(1, "NoSuchMethodError: lib.Lib.added", "a-old.jar", "1 error")
    jlaunch("--check", *PATH, env={"JLAUNCH_MODE": "warn"}).expect(1)


def test_a_jar_that_the_jvm_would_skip_is_an_error(jlaunch, tmp_path):
    write_files(with_note(tmp_path), {"libs/cut.jar": "PK"})
    jlaunch("--check", *PATH).expect(1, "cut.jar")


def test_an_executable_jar(jlaunch, tmp_path):
    manifest = {"Main-Class": "Main", "Class-Path": "app.jar libs/a-old.jar libs/z-new.jar"}
    write_jar(with_error(tmp_path) / "start.jar", manifest=manifest)
    report = checked(jlaunch, 1, "-jar", "start.jar")
    assert [entry["via"] for entry in report["class_path"]] == [None, 0, 0, 0]
    assert "lib.Lib.added" in of_severity(report, "error")[0]["symbol"]


def test_a_jar_with_no_main_class(jlaunch, java, tmp_path):
    write_jar(tmp_path / "plain.jar", manifest={})
    java("-jar", "plain.jar").expect(1, "no main manifest attribute")
    jlaunch("--check", "-jar", "plain.jar").expect(1, "plain.jar has no Main-Class")


def test_the_lock_gives_the_order(jlaunch, tmp_path):
    with_error(tmp_path)
    jlaunch("--lock", *PATH).ok()
    for words, options in [([], {}), (["--lockfile", "../jlaunch.lock"], {"cwd": tmp_path / "libs"})]:
        report = checked(jlaunch, 0, *words, **options)
        assert [entry["path"].split("/")[-1] for entry in report["class_path"]] == ["app.jar", "z-new.jar", "a-old.jar"]
    checked(jlaunch, 0, "--lockfile", "jlaunch.lock", *PATH)
    checked(jlaunch, 1, *PATH)  # a stray lock changes nothing


def test_a_lock_that_does_not_verify_is_an_error(jlaunch, tmp_path):
    with_note(tmp_path)
    jlaunch("--lock", *PATH).ok()
    jlaunch("--check", "-javaagent:agent.jar").expect(1, "agent.jar")
    tamper(tmp_path / "libs/new.jar", b"lib/", b"lob/")
    [error] = of_severity(checked(jlaunch, 1), "error")
    assert "libs/new.jar" in error["message"]


def test_the_configuration_can_hold_the_command(jlaunch, tmp_path):
    write_files(with_error(tmp_path), {"jlaunch.toml": 'classpath = ["app.jar", "libs/*"]\nmain = "Main"\n'})
    jlaunch("--check").expect(1, "lib.Lib.added")
    jlaunch("--check", "--config", "../jlaunch.toml", cwd=tmp_path / "libs").expect(1, "lib.Lib.added")
    jlaunch("--check", "-cp", "app.jar:libs/z-new.jar").ok()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "names no application"),
        (["--format", "xml", *PATH], "text, json, sarif or html"),
        (["--config", "absent.toml", *PATH], "absent.toml"),
        (["--config", "app.jar", *PATH], "app.jar:1"),
        (["--lockfile", "absent.lock"], "absent.lock"),
        (["--java-home", "libs", *PATH], "libs"),
        (["-cp"], "-cp"),
        (["-cp", "absent/*:absent.jar"], "nothing to check"),
        (["-jar", "absent.jar"], "absent.jar"),
        (["--stirct", *PATH], "did you mean --strict?"),
    ],
)
def test_a_job_that_cannot_be_done_exits_2_and_prints_no_report(jlaunch, tmp_path, words, cause):
    with_note(tmp_path)
    assert jlaunch("--check", *words).expect(2, cause).stdout == ""


def test_a_report_that_cannot_be_written_exits_2(jlaunch, tmp_path):
    with_note(tmp_path)
    jlaunch("--check", *PATH, under=["sh", "-c", '"$@" >/dev/full', "sh"]).expect(2, "standard output")


def on_a_terminal(jlaunch, *words, stream="stdout", **variables):
    ours, theirs = pty.openpty()
    environment = jlaunch.jdk.environment({"TERM": "xterm", **variables})
    subprocess.run([jlaunch.program, *words], **{stream: theirs}, env=environment, cwd=jlaunch.cwd, timeout=60)
    text = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    return text


def test_colour_is_for_text_on_a_terminal_only(jlaunch, tmp_path):
    with_error(tmp_path)
    assert "\x1b[1;31merror[" in on_a_terminal(jlaunch, "--check", *PATH)
    assert "\x1b" not in on_a_terminal(jlaunch, "--check", *PATH, NO_COLOR="1")
    assert "\x1b" not in on_a_terminal(jlaunch, "--check", "--format", "json", *PATH)
    assert "\x1b" not in jlaunch("--check", *PATH, env={"TERM": "xterm"}).output


def test_the_progress_bar_erases_itself(jlaunch, tmp_path):
    with_note(tmp_path)
    shown = on_a_terminal(jlaunch, "--check", "--link", *PATH, stream="stderr")
    assert shown.endswith("\r\x1b[K") and "\n" not in shown
