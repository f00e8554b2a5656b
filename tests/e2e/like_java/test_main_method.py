"""Finding and calling main."""

import pytest

from harness.jars import write_files, write_jar
from harness.javac import compile_java
from harness.probe import main_class, marked_jar

pytestmark = pytest.mark.jdks


def says(text):
    return f'{{ System.out.println("ran {text}"); }}'


NEVER = 99

# The source, the first release that runs it without --enable-preview, and what it prints there.
SHAPES = {
    "inherited": (
        f"public class Main extends Base {{}} class Base {{ public static void main(String[] a) {says(1)} }}",
        8,
        1,
    ),
    "interface": (f"public interface Main {{ static void main(String[] a) {says(1)} }}", 8, 1),
    "package-private": (f"class Main {{ static void main(String[] a) {says(1)} }}", 25, 1),
    "no-parameters": (f"class Main {{ static void main() {says(1)} }}", 25, 1),
    "instance": (f"class Main {{ void main(String[] a) {says(1)} }}", 25, 1),
    "instance-no-parameters": (f"class Main {{ void main() {says(1)} }}", 25, 1),
    "both": (f"class Main {{ static void main() {says(1)} void main(String[] a) {says(2)} }}", 25, 2),
    "private": (f"class Main {{ private static void main(String[] a) {says(1)} }}", NEVER, 0),
    "returns-int": ("public class Main { public static int main(String[] a) { return 0; } }", NEVER, 0),
    "no-constructor": (f"class Main {{ Main(int x) {{}} void main() {says(1)} }}", NEVER, 0),
    "constructor-throws": (f"class Main {{ Main() {{ throw new Error(); }} void main() {says(1)} }}", NEVER, 0),
    "initialiser-throws": (
        f"public class Main {{ static int x = 1 / 0; public static void main(String[] a) {says(1)} }}",
        NEVER,
        0,
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_main_method(same, jdk, shape):
    source, since, text = SHAPES[shape]
    result = same("-cp", compile_java(source), "Main")
    if jdk.release >= since:
        result.ok(f"ran {text}")
    else:
        result.expect(1)


@pytest.mark.jdks(21)
@pytest.mark.parametrize("shape", SHAPES)
def test_a_main_method_in_preview(same, shape):
    source, since, _ = SHAPES[shape]
    result = same("--enable-preview", "-cp", compile_java(source), "Main")
    assert (result.status == 0) == (since != NEVER and shape != "inherited")


def test_a_main_class_in_a_package_with_accents_or_slashes(same):
    classes = compile_java(
        {"p/Main.java": f"package p; class Café {{ public static void main(String[] a) {says(1)} }}"}
    )
    same("-cp", classes, "p.Café").ok("ran 1")
    same("-cp", classes, "p/Café").ok("ran 1")


@pytest.mark.jdks(8, 11)
def test_a_main_class_for_a_newer_java(same):
    same("-cp", main_class("", release=17), "Main").expect(1, "UnsupportedClassVersionError")


@pytest.mark.jdks(since=11)
def test_a_dry_run_does_not_initialise_the_main_class(same):
    classes = compile_java(f"public class Main {{ static {says(1)} public static void main(String[] a) {says(2)} }}")
    assert same("--dry-run", "-cp", classes, "Main").ok().output == ""


@pytest.mark.jdks(since=17)
def test_add_opens_in_the_manifest(same, tmp_path):
    classes = main_class('String.class.getDeclaredField("value").setAccessible(true);')
    write_jar(tmp_path / "opens.jar", classes, manifest={"Main-Class": "Main", "Add-Opens": "java.base/java.lang"})
    same("-jar", "opens.jar").ok()
    same("-cp", "opens.jar", "Main").expect(1, "InaccessibleObjectException")


SCRIPT = """
public class Script {
  public static void main(String[] arguments) throws Exception {
    Probe.main(arguments);
    Find.main(arguments);
  }
}
"""


@pytest.mark.jdks(11, 25, full=[17, 21])
def test_a_source_file(same, tmp_path):
    write_files(tmp_path, {"Script.java": SCRIPT})
    marked_jar(tmp_path / "libs/a.jar")
    same("-cp", "app.jar:libs/*", "Script.java", "x").ok("argument=[x]", "found: a.")


@pytest.mark.jdks(17, full=[11, 21, 25])
def test_a_script_with_a_source_release(same, tmp_path):
    write_files(tmp_path, {"script": "#!/usr/bin/java --source 11\n" + SCRIPT})
    result = same("-cp", "app.jar", "--source 11 -Da=1", "script", "x")
    result.ok("jdk.internal.javac.source=[11]", "a=[1]", "argument=[x]")


@pytest.mark.jdks(8, 21, full=[11, 17, 25])
def test_source_files_that_do_not_run(same, tmp_path):
    write_files(tmp_path, {"Broken.java": "class Broken {"})
    same("Broken.java").expect(1, "Broken.java")
    same("Absent.java").expect(1, "Absent.java")
