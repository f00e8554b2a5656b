"""What must be excused and what must not. The JVM runs each case too."""

import pytest
from small import main_source, split_build

from harness.jars import files_of, write_jar
from harness.javac import compile_java
from harness.probe import main_class

USE = "opt.Thing.use();"
HAS = (
    "static boolean has(String name) { try { Class.forName(name); return true; } catch "
    "(ClassNotFoundException e) { return false; } }"
)
SET_IN_TRY = (
    'static boolean flag; static { try { Class.forName("opt.Thing"); flag = true; } catch '
    "(Exception e) { flag = false; } }"
)
SAFELY = "static void safely(Runnable job) { try { job.run(); } catch (LinkageError e) {} }"
WINDOWS = 'System.getProperty("os.name").startsWith("Windows")'

# The body of `run`, and other members. Each is tried as the application's own code and as a library's.
EXCUSED = {
    **{
        f"handler-{caught}": (f"try {{ {USE} }} catch ({caught} e) {{ System.out.println(e); }}", "")
        for caught in ("NoClassDefFoundError", "LinkageError", "Error", "Throwable")
    },
    "called-only-under-a-handler": ("try { deep(); } catch (LinkageError e) {}", f"static void deep() {{ {USE} }}"),
    "flag": (f"if (FLAG) {USE}", f'static final boolean FLAG = has("opt.Thing"); {HAS}'),
    "flag-set-in-try": (f"if (!flag) return; {USE}", SET_IN_TRY),
    "inverted-flag": (f"if (!MISSING) {USE}", f'static final boolean MISSING = !has("opt.Thing"); {HAS}'),
    "local-flag": (
        (
            f'boolean gone = false; try {{ Class.forName("opt.Thing"); }} catch (Exception e) {{ gone = '
            f"true; }} if (!gone) {USE}"
        ),
        "",
    ),
    "probe-in-the-condition": (f'if (has("opt.Thing")) {USE}', HAS),
    "probe-then-use": (
        f'try {{ Class.forName("opt.Thing"); }} catch (ClassNotFoundException e) {{ return; }} {USE}',
        "",
    ),
    "class-or-null": (
        f"if (TYPE != null) {USE}",
        'static final Class<?> TYPE = find(); static Class<?> find() { try { return Class.forName("opt.Thing"); } '
        "catch (Exception e) { return null; } }",
    ),
    "helper-behind-a-flag": (
        "if (flag) Helper.go();",
        f"{SET_IN_TRY} public static class Helper {{ public static void go() {{ {USE} }} }}",
    ),
    "lambda-under-a-handler": (f"safely(() -> {{ {USE} }});", SAFELY),
    "anonymous-class-under-a-handler": (f"safely(new Runnable() {{ public void run() {{ {USE} }} }});", SAFELY),
    "other-system": (f"if ({WINDOWS}) {USE}", ""),
    "never-called": ("", f"static void unused() {{ {USE} }}"),
    "never-made": (
        "((Runnable) new Thread()).run();",
        f"static class Job implements Runnable {{ public void run() {{ {USE} }} }}",
    ),
}
NOT_EXCUSED = {
    "plain": (USE, ""),
    "after-the-handler": (f"try {{ {USE} }} catch (LinkageError e) {{}} {USE}", ""),
    "also-called-outside": ("try { deep(); } catch (Throwable e) {} deep();", f"static void deep() {{ {USE} }}"),
    "handler-for-exceptions": (f"try {{ {USE} }} catch (Exception e) {{}}", ""),
    "handler-for-another-error": (f"try {{ {USE} }} catch (NoSuchMethodError e) {{}}", ""),
    "handler-that-throws": (f"try {{ {USE} }} catch (Throwable e) {{ throw new IllegalStateException(e); }}", ""),
    "handler-that-exits": (f"try {{ {USE} }} catch (Throwable e) {{ e.printStackTrace(); System.exit(1); }}", ""),
    "beside-the-flag": (f"if (flag) System.out.println(); {USE}", SET_IN_TRY),
    "probe-that-succeeds": (f'if (has("lib.Base")) {USE}', HAS),
    "this-system": (f"if ({WINDOWS}) System.out.println(); else {USE}", ""),
    "lambda": (f"Runnable job = () -> {{ {USE} }}; job.run();", ""),
    "lambda-also-run-outside": (f"Runnable job = () -> {{ {USE} }}; safely(job); job.run();", SAFELY),
    "called-by-the-jdk": (f'String.valueOf(new Object() {{ public String toString() {{ {USE} return ""; }} }});', ""),
    "initialiser": ("new Holder();", f"static class Holder {{ static {{ {USE} }} }}"),
}


def build(folder, place, body, members, **options):
    if place == "own":
        return split_build(folder, main_source("run();", f"static void run() {{ {body} }} {members}"), **options)
    library = f"package lib; public class Lib {{ public static void run() {{ {body} }} {members} }}"
    return split_build(folder, main_source("lib.Lib.run();"), library, **options)


@pytest.mark.parametrize("place", ["own", "library"])
@pytest.mark.parametrize("case", EXCUSED)
def test_a_use_that_cannot_throw_is_no_error(java, check, tmp_path, place, case):
    words = build(tmp_path, place, *EXCUSED[case])
    java(*words).ok()
    check(*words).clean().one("note", "missing-class", "opt.Thing")


@pytest.mark.parametrize("place", ["own", "library"])
@pytest.mark.parametrize("case", NOT_EXCUSED)
def test_a_use_that_throws_is_an_error(java, check, tmp_path, place, case):
    words = build(tmp_path, place, *NOT_EXCUSED[case])
    java(*words).expect(1, "NoClassDefFoundError")
    check(*words).error("missing-class", "opt.Thing", "Main.main")


POM = (
    "<project><dependencies><dependency><groupId>org.example</groupId>"
    "<artifactId>opt</artifactId>{}</dependency></dependencies></project>"
)
DECLARED = {
    "osgi": {"manifest": {"Import-Package": 'a;version="[1,2)",opt;version="[1,2)";resolution:=optional'}},
    "optional": {"lib_files": {"META-INF/maven/g/lib/pom.xml": POM.format("<optional>true</optional>")}},
    "provided": {"lib_files": {"META-INF/maven/g/lib/pom.xml": POM.format("<scope>provided</scope>")}},
}


@pytest.mark.parametrize("how", DECLARED)
def test_what_a_jar_declares_optional_is_excused_unless_it_is_plainly_called(check, tmp_path, how):
    behind_a_setting = f'if (Boolean.getBoolean("feature")) {USE}'
    check(*build(tmp_path, "library", behind_a_setting, "")).error("missing-class")
    check(*build(tmp_path, "library", behind_a_setting, "", **DECLARED[how])).clean()
    check(*build(tmp_path, "library", USE, "", **DECLARED[how])).error("missing-class", "opt.Thing")


def test_a_probe_elsewhere_does_not_excuse_a_library_that_a_pom_requires(java, check, tmp_path):
    users = "".join(f"class {name} {{ static void run() {{ {USE} }} }}" for name in "ABC")
    body = 'has("opt.Other"); if (!Boolean.getBoolean("off")) { A.run(); B.run(); C.run(); }'
    pom = {"META-INF/maven/g/lib/pom.xml": POM.format("")}
    library = f"package lib; public class Lib {{ public static void run() {{ {body} }} {HAS} }} {users}"
    words = split_build(tmp_path, main_source("lib.Lib.run();"), library, lib_files=pom)
    java(*words).expect(1, "NoClassDefFoundError")
    check(*words).error("missing-class", "opt.Thing")


def test_a_pom_names_the_jar_to_add(check, tmp_path):
    words = build(tmp_path, "library", USE, "", lib_files={"META-INF/maven/g/lib/pom.xml": POM.format("")})
    assert "org.example:opt" in check(*words).error("missing-class")["fix"]


@pytest.mark.jdks(11, 25)
def test_polymorphic_and_array_methods_resolve(java, check, tmp_path):
    body = """
        var lookup = java.lang.invoke.MethodHandles.lookup();
        int length = (int) lookup.findVirtual(String.class, "length", java.lang.invoke.MethodType.methodType(int.class))
            .invokeExact("abc");
        java.lang.invoke.MethodHandles.arrayElementVarHandle(int[].class).setVolatile(new int[1].clone(), 0, length);
        arguments.clone().hashCode();"""
    write_jar(tmp_path / "app.jar", main_class(body, release=11))
    java("-cp", "app.jar", "Main").ok()
    assert not check("-cp", "app.jar", "Main").findings


def test_descriptors_placeholders_identical_copies_and_newer_releases_are_quiet(check, tmp_path):
    def stub(member):
        return compile_java(f"package org.apache.spark.unused; public class UnusedStubClass {{ {member} }}")

    base = compile_java("package lib; public class Base {}")
    newer = {"META-INF/versions/99/lib/Base.class": "not for this Java"}
    write_jar(tmp_path / "app.jar", main_class("new lib.Base();", against=[base]))
    write_jar(
        tmp_path / "a.jar",
        base,
        newer,
        stub(""),
        compile_java("module a {}", release=11),
        manifest={"Multi-Release": "true"},
    )
    write_jar(tmp_path / "b.jar", files_of(base), stub("int x;"), compile_java("module b {}", release=11))
    assert not check("-cp", "app.jar:a.jar:b.jar", "Main").findings
