"""A small server, and an application for it to deploy again and again."""

from harness.jars import write_jar
from harness.javac import compile_fixture, compile_java


def server_words(*steps):
    """The words that run the server through these steps, which tests/fixtures/leak-server explains."""
    return ["-cp", compile_fixture("leak-server"), "server.Server", *steps]


def write_application(path, parts=299, *extra):
    """Writes the application's jar: app.App and its parts, each of which it loads."""
    classes = compile_fixture("leak-app", against=[compile_fixture("leak-server")])
    body = "".join(f"int method{i}(int x) {{ return x * {i}; }}" for i in range(10))
    source = "package app;" + "".join(f"class Part{i} {{ {body} }}" for i in range(parts))
    return write_jar(path, classes, compile_java(source), *extra)
