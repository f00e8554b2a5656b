"""The README, docs/launching.md, docs/lock.md and docs/order.md say what jlaunch does."""

import pytest

from harness.jars import write_files, write_jar
from harness.javac import compile_java
from harness.locks import read_lock, tomllib
from harness.pages import blocks, run_commands

MAIN = """package com.example;
public class Main {
  public static void main(String[] words) { System.out.println("ran [" + String.join(" ", words) + "]"); }
}"""
HELLO = 'class Hello { public static void main(String[] a) { System.out.println(System.getProperty("from")); } }'


def stub(version):
    return compile_java(f"package io.grpc.stub; public class ClientCalls {{ int version{version}; }}")


@pytest.fixture
def run_page(jdk, tmp_path):
    """Runs a page's commands in a folder that stands for /app."""
    classes = write_files(tmp_path / "classes", compile_java(MAIN))
    write_jar(tmp_path / "libs/app.jar", classes, {"logback.xml": ""})
    coordinates = "groupId=io.grpc\nartifactId=grpc-stub\nversion=1.28.0\n"
    write_jar(
        tmp_path / "libs/grpc-stub-1.28.0.jar",
        stub(28),
        {"META-INF/maven/io.grpc/grpc-stub/pom.properties": coordinates},
    )

    def run(page):
        commands = "".join(blocks(page, "sh")).replace("/app/", '"$PWD"/').replace("/opt/", '"$PWD"/')
        return run_commands(commands, jdk, tmp_path)

    return run


@pytest.mark.jdks(17)
def test_the_commands_of_the_launching_page(run_page, jlaunch, tmp_path):
    write_jar(tmp_path / "app.jar", tmp_path / "classes", manifest={"Main-Class": "com.example.Main"})
    write_jar(tmp_path / "mods/app.jar", tmp_path / "classes")
    script = '#!/bin/sh\nexec "$JAVA_HOME/bin/java" -cp "libs/*" com.example.Main script\n'
    write_files(tmp_path, {"options.txt": "-Dfrom=file", "Hello.java": HELLO, "bin/start.sh": script})
    (tmp_path / "bin/start.sh").chmod(0o755)
    jlaunch("--lock", "-cp", "libs/*", "com.example.Main").ok()
    result = run_page("launching.md")
    assert result.lines[:4] == ["ran [a b]", "ran []", "ran []", "file"]
    result.ok("ran [script]", "sorted in libs/*", "from   libs/grpc-stub-1.28.0.jar", "from   libs/app.jar")


def test_the_commands_and_the_sample_of_the_lock_page(run_page, jdk, tmp_path):
    assert run_page("lock.md").lines[-2:] == ["ran [--port 80]", "ran [--port 8080]"]
    [sample] = map(tomllib.loads, blocks("lock.md", "toml"))
    written = read_lock(tmp_path)
    [shown], entry = sample.pop("entry"), written["entry"][-1]
    assert {**shown, "sha256": entry["sha256"], "size": entry["size"]} == entry
    assert {**sample, "release": jdk.release} == {key: written[key] for key in sample}


def test_the_command_of_the_order_page(run_page, jlaunch, tmp_path):
    write_jar(tmp_path / "libs/analytics-all.jar", stub(22))
    jlaunch("-cp", "libs/*", "com.example.Main").ok("warning", "analytics-all.jar")
    assert run_page("order.md").output == "ran []\n"


def test_the_commands_of_the_readme(run_page, jdk, tmp_path):
    [commands] = [block for block in blocks("../README.md", "sh") if "--train" in block]
    assert run_commands(commands, jdk, tmp_path).ok("0 errors", "Wrote jlaunch.lock").lines[-1] == "ran []"


def test_a_lock_for_a_given_release_needs_no_jdk(run_page, jlaunch, tmp_path):
    write_jar(tmp_path / "libs/analytics-all.jar", stub(22))
    words = ["--lock", "--release", "17", "-cp", "libs/*", "com.example.Main"]
    jlaunch(*words).ok()
    with_jdk = read_lock(tmp_path)
    (tmp_path / "jlaunch.lock").unlink()
    jlaunch(*words, env={"JAVA_HOME": None, "PATH": "/absent"}).ok("1 conflict")
    assert read_lock(tmp_path) == with_jdk
