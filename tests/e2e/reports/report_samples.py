"""Small applications with a known error, warning or note. Each is app.jar and libs/, run as PATH."""

from harness.jars import files_of, write_jar
from harness.javac import compile_java
from harness.reports import json_report

PATH = ["-cp", "app.jar:libs/*", "Main"]

# A jar's name, and how people are shown it.
ODD_NAMES = {
    "spaces-accents": ("a café 日本 %41#?.jar".encode(), "a café 日本 %41#?.jar"),
    "quotes": (b"""a'"\\{0}[x](y).jar""", """a'"\\{0}[x](y).jar"""),
    "control": (b"a\x1b[31m\n\t\x7f\xc2\x9b.jar", r"a\x1b[31m\x0a\x09\x7f\xc2\x9b.jar"),
    "not-utf8": (b"a\xff\xc3.jar", r"a\xff\xc3.jar"),
    "markup": (
        b"a<!--<script><img src=x onerror=alert(1)>&amp;.jar",
        "a<!--<script><img src=x onerror=alert(1)>&amp;.jar",
    ),
}

NEW_LIBRARY = "package lib; public class Lib { public static void old() {} public static void added() {} }"
OLD_LIBRARY = "package lib; public class Lib { public static void old() {} }"
OPTIONAL = "package extra; public class Extra { public static void run() {} }"
MAIN = """public class Main {
    public static void main(String[] arguments) {
        System.out.println("the application ran");
        lib.Lib.%s();
        try { extra.Extra.run(); } catch (NoClassDefFoundError absent) {}
    }
}"""


def _application(folder, call, libraries):
    main = compile_java(MAIN % call, against=[compile_java(NEW_LIBRARY, OPTIONAL)])
    write_jar(folder / "app.jar", main)
    for name, source in libraries.items():
        write_jar(folder / "libs" / name, files_of(compile_java(source)))
    return folder


def with_note(folder):
    """Healthy: it only lacks an optional class."""
    return _application(folder, "added", {"new.jar": NEW_LIBRARY})


def with_warning(folder):
    """It runs, with two copies of a class."""
    return _application(folder, "old", {"new.jar": NEW_LIBRARY, "old.jar": OLD_LIBRARY})


def with_error(folder, first="a-old.jar"):
    """The first jar hides the method lib.Lib.added."""
    return _application(folder, "added", {first: OLD_LIBRARY, "z-new.jar": NEW_LIBRARY})


def checked(jlaunch, status, *words, **options):
    return json_report(jlaunch("--check", "--format", "json", *words, **options).expect(status).stdout)


def of_severity(report, severity):
    return [finding for finding in report["findings"] if finding["severity"] == severity]
