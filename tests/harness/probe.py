"""Small programs that show what a launcher did (tests/fixtures/probe), and jars for them to find."""

import functools

from harness.jars import files_of, write_jar
from harness.javac import compile_fixture, compile_java


@functools.cache
def probe_classes():
    return files_of(compile_fixture("probe"))


def probe_jar(path, attributes=None):
    """A jar with Probe (its main class), Find, Act, Agent and Loader."""
    return write_jar(path, probe_classes(), manifest={"Main-Class": "Probe", **(attributes or {})})


def agent_jar(path, attributes=None):
    agent = {"Agent.class": probe_classes()["Agent.class"]}
    return write_jar(path, agent, manifest={"Premain-Class": "Agent", **(attributes or {})})


def module_jar(path):
    """The module demo, whose main class is demo.Main."""
    return write_jar(path, compile_fixture("probe-module", release=11, options=["-XDstringConcat=inline"]))


def marked_jar(path, class_path=None, **options):
    """A jar that Find reports by its file name, less the extension."""
    manifest = {"Class-Path": class_path} if class_path else {}
    return write_jar(path, {"who.txt": path.name.removesuffix(".jar")}, manifest=manifest, **options)


def main_class(body, name="Main", **options):
    """Compiles a class whose main method has this body."""
    source = f"public class {name} {{ public static void main(String[] arguments) throws Throwable {{ {body} }} }}"
    return compile_java(source, **options)
