"""Small applications: app.jar and one library."""

from harness.jars import files_of, write_jar
from harness.javac import compile_java

THING = "package opt; public class Thing extends lib.Base { public static int use() { return 1; } }"
BASE = "package lib; public class Base {}"


def main_source(body, members=""):
    return (
        f"public class Main {{ public static void main(String[] arguments) throws Throwable {{ {body} }} {members} }}"
    )


def split_build(folder, *sources, lib_files=None, manifest=None, app_files=None, release=8):
    """Compiles with opt.Thing. Package lib goes to lib.jar, package opt nowhere, and the rest to app.jar."""
    files = files_of(compile_java(THING, BASE, *sources, release=release))
    library = {name: data for name, data in files.items() if name.startswith("lib/")}
    own = {name: data for name, data in files.items() if not name.startswith(("lib/", "opt/"))}
    write_jar(folder / "app.jar", own, app_files or {})
    write_jar(folder / "lib.jar", library, lib_files or {}, manifest=manifest)
    return ["-cp", "app.jar:lib.jar", "Main"]
