"""Sorted wildcards, and what a launch and --lock do when copies of a class differ."""

import re
import zipfile

import pytest

from harness import odd_jars
from harness.directory_order import two_directory_orders
from harness.jars import MANIFEST, files_of, write_files, write_jar
from harness.javac import compile_java
from harness.locks import SMALL_PATH, locked_paths, small_application
from harness.probe import main_class, marked_jar, probe_jar

MAIN = [*SMALL_PATH, "Main"]


def library(*methods):
    """The class lib.Lib. Its name() tells the copies apart."""
    members = "".join(f'public static String {method}() {{ return "{method}"; }}' for method in methods)
    name = f'public static String name() {{ return "lib({" ".join(methods)})"; }}'
    return compile_java(f"package lib; public class Lib {{ {name} {members} }}")


def application(folder, body, jars):
    write_jar(folder / "app.jar", main_class(body, against=[library("one", "two")]))
    for name, classes in jars.items():
        write_jar(folder / "libs" / name, classes)


def printing(*methods):
    return "".join(f"System.out.println(lib.Lib.{method}());" for method in methods)


@pytest.fixture
def old_sorts_first(tmp_path):
    application(tmp_path, printing("name", "one"), {"a-old.jar": library(), "z-new.jar": library("one")})


def test_wildcards_are_sorted_by_bytes_and_given_orders_are_kept(jlaunch, tmp_path):
    probe_jar(tmp_path / "app.jar")
    for name in ["libs/b", "libs/a9", "libs/_", "libs/Z", "libs/a10", "libs/a-1", "libs/a", "z", "more/m", "A"]:
        marked_jar(tmp_path / f"{name}.jar")
    for locale in ["C", "C.UTF-8", "en_US.UTF-8"]:
        result = jlaunch("-cp", "app.jar:z.jar:more/*:libs/*:A.jar", "Find", env={"LC_ALL": locale})
        assert result.ok().output == "found: z m Z _ a-1 a a10 a9 b A.\n"


def test_directory_order_changes_java_but_not_jlaunch(java, jlaunch, tmp_path):
    small_application(tmp_path)
    words = ["-cp", f"{tmp_path}/app.jar:libs/*", "Find"]
    with two_directory_orders([tmp_path / "libs/a.jar", tmp_path / "libs/b.jar"]) as folders:
        assert [java(*words, cwd=folder).stdout for folder in folders] == ["found: a b.\n", "found: b a.\n"]
        assert [jlaunch(*words, cwd=folder).stdout for folder in folders] == ["found: a b.\n"] * 2


def test_identical_copies_are_no_conflict(jlaunch, tmp_path):
    application(tmp_path, printing("name"), {"a.jar": library()})
    write_jar(tmp_path / "libs/b.jar", library(), compression=zipfile.ZIP_STORED)
    assert jlaunch(*MAIN).ok().output == "lib()\n"


def test_module_descriptors_are_no_conflict(jlaunch, tmp_path):
    modules = {f"{name}.jar": compile_java(f"module {name} {{}}", release=11) for name in "bc"}
    application(tmp_path, printing("name"), {"a.jar": library(), **modules})
    assert jlaunch(*MAIN).ok().output == "lib()\n"


def test_differing_copies_that_link_warn_once_until_they_are_locked(jlaunch, tmp_path):
    application(tmp_path, printing("name"), {"a.jar": library(), "b.jar": library("one"), "c.jar": library("two")})
    result = jlaunch(*MAIN).ok("a.jar", "--lock")
    assert (result.stdout, len(result.stderr.splitlines())) == ("lib()\n", 1)

    jlaunch("--lock", *MAIN).ok()
    assert locked_paths(tmp_path) == ["app.jar", "libs/a.jar", "libs/b.jar", "libs/c.jar"]
    assert (tmp_path / "jlaunch.lock").read_text().count("libs/b.jar") > 1, "the loser is recorded"
    assert jlaunch().ok().output == "lib()\n"


@pytest.mark.jdks
@pytest.mark.usefixtures("old_sorts_first")
def test_a_link_that_the_sorted_order_breaks_is_refused_and_mended_by_lock(java, jlaunch, tmp_path):
    java("-cp", "app.jar:libs/a-old.jar:libs/z-new.jar", "Main").expect(1, "NoSuchMethodError")
    jlaunch(*MAIN).refused("NoSuchMethodError", "lib.Lib.one", "a-old.jar", "z-new.jar", "jlaunch --lock")

    jlaunch("--lock", *MAIN).ok("z-new.jar", "a-old.jar")
    assert locked_paths(tmp_path) == ["app.jar", "libs/z-new.jar", "libs/a-old.jar"]
    assert jlaunch().ok().output == "lib(one)\none\n"


@pytest.mark.usefixtures("old_sorts_first")
def test_a_refusal_says_which_order_works(jlaunch):
    assert re.search(r"z-new\.jar before \S*a-old\.jar", jlaunch(*MAIN).refused().stderr)


@pytest.mark.usefixtures("old_sorts_first")
def test_naming_a_jar_before_the_wildcard_settles_its_conflicts(jlaunch):
    assert jlaunch("-cp", "app.jar:libs/z-new.jar:libs/*", "Main").ok().output == "lib(one)\none\n"


@pytest.mark.usefixtures("old_sorts_first")
def test_a_given_order_is_kept_unless_reorder_is_asked_for(jlaunch, tmp_path):
    given = ["-cp", "app.jar:libs/a-old.jar:libs/z-new.jar", "Main"]
    jlaunch(*given).expect(1, "java.lang.NoSuchMethodError")
    jlaunch("--lock", "--reorder", *given).ok("z-new.jar")
    assert locked_paths(tmp_path) == ["app.jar", "libs/z-new.jar", "libs/a-old.jar"]
    jlaunch().ok("lib(one)")


@pytest.mark.usefixtures("old_sorts_first")
def test_warn_mode_reports_a_conflict_and_launches(jlaunch):
    result = jlaunch(*MAIN, env={"JLAUNCH_MODE": "warn"}).expect(1, "z-new.jar", "java.lang.NoSuchMethodError")
    assert result.stdout == "lib()\n"


def test_lock_moves_as_few_jars_as_it_can(jlaunch, tmp_path):
    bystanders = {f"{name}.jar": {f"{name}.txt": name} for name in "acdez"}
    application(tmp_path, printing("one"), {**bystanders, "b-old.jar": library(), "y-new.jar": library("one")})
    jlaunch("--lock", *MAIN).ok()
    order = "".join(path.removeprefix("libs/")[0] for path in locked_paths(tmp_path)[1:])
    assert order in ("aybcdez", "acdeybz")


def test_a_conflict_that_no_order_mends(jlaunch, tmp_path):
    application(tmp_path, printing("one", "two"), {"first.jar": library("one"), "second.jar": library("two")})
    jlaunch(*MAIN).refused("first.jar", "second.jar")
    jlaunch("--lock", *MAIN).expect(1, "first.jar", "second.jar")
    assert not (tmp_path / "jlaunch.lock").exists()

    accepted = '[[accept]]\nkind = "hidden-member"\nsymbol = "lib.Lib.*"\nreason = "two() is never called"\n'
    (tmp_path / "jlaunch.toml").write_text(accepted)
    jlaunch("--lock", *MAIN).ok()
    jlaunch().expect(1, "java.lang.NoSuchMethodError")


def test_a_use_inside_a_handler_breaks_nothing(jlaunch, tmp_path):
    body = f'try {{ {printing("one")} }} catch (NoSuchMethodError e) {{ System.out.println("fell back"); }}'
    application(tmp_path, body, {"a.jar": library(), "b.jar": library("one")})
    jlaunch(*MAIN).ok("fell back")


def test_a_use_that_main_cannot_reach_breaks_nothing(jlaunch, tmp_path):
    unused = main_class(printing("one"), name="Unused", against=[library("one")])
    application(tmp_path, printing("name"), {"a.jar": library(), "b.jar": library("one"), "unused.jar": unused})
    jlaunch(*MAIN).ok("lib()")


def test_a_member_that_the_winner_inherits_is_not_missing(jlaunch, tmp_path):
    base = 'package lib; public class Base { public static String one() { return "inherited"; } }'
    heir = compile_java(base, "package lib; public class Lib extends Base {}")
    application(tmp_path, printing("one"), {"a.jar": heir, "b.jar": library("one")})
    jlaunch(*MAIN).ok("inherited")


def test_a_manifest_decides_the_winner_as_in_the_jvm(jlaunch, tmp_path):
    application(tmp_path, printing("one"), {"b-new.jar": library("one"), "c-old.jar": library()})
    jlaunch(*MAIN).ok("one")
    marked_jar(tmp_path / "libs/a.jar", "c-old.jar")
    jlaunch(*MAIN).refused("c-old.jar", "b-new.jar")
    jlaunch("--lock", *MAIN).ok()
    jlaunch().ok("one")


def multi_release_application(folder):
    """The first jar has Lib.one() up to Java 16, and lacks it from 17 on."""
    application(folder, printing("one"), {"b.jar": library("one", "two")})
    newer = {f"META-INF/versions/17/{name}": data for name, data in files_of(library()).items()}
    write_jar(folder / "libs/a.jar", library("one"), newer, manifest={"Multi-Release": "true"})


@pytest.mark.jdks
def test_a_multi_release_jar_is_judged_for_the_jdk_in_use(jlaunch, jdk, tmp_path):
    multi_release_application(tmp_path)
    jlaunch(*MAIN).expect(78 if jdk.release >= 17 else 0)
    jlaunch("-Djdk.util.jar.enableMultiRelease=false", *MAIN).ok("one")
    jlaunch("-Djdk.util.jar.version=11", *MAIN).ok("one")


@pytest.mark.jdks(8, 17)
def test_a_lock_for_another_release_is_judged_again(jlaunch, jdk, tmp_path):
    multi_release_application(tmp_path)
    jlaunch("--lock", "--release", "11", *MAIN).ok()
    if jdk.release >= 17:
        jlaunch().refused("lib.Lib.one", "a.jar")
    else:
        assert jlaunch().ok().output == "one\n"


@pytest.mark.jdks(8, 17, 25)
@pytest.mark.parametrize("kind", odd_jars.SKIPPED)
def test_a_jar_that_the_jvm_would_skip_in_silence_is_an_error(java, jlaunch, tmp_path, kind):
    small_application(tmp_path)
    (tmp_path / "libs/odd.jar").write_bytes(odd_jars.SKIPPED[kind]())
    assert java("-cp", "app.jar:libs/odd.jar", "Find").ok().output == "found:.\n"
    jlaunch(*SMALL_PATH, "Find").refused("libs/odd.jar")
    jlaunch("-cp", "app.jar:libs/odd.jar", "Find").refused("libs/odd.jar")
    locking = jlaunch("--lock", *SMALL_PATH, "Find")
    assert locking.status in (1, 2) and "libs/odd.jar" in locking.stderr
    assert not (tmp_path / "jlaunch.lock").exists()


@pytest.mark.jdks
def test_an_entry_name_that_is_not_utf8_is_an_error_where_the_jvm_skips_the_jar(java, jlaunch, jdk, tmp_path):
    probe_jar(tmp_path / "app.jar")
    (tmp_path / "odd.jar").write_bytes(odd_jars.latin1_entry_name())
    words = ["-cp", "app.jar:odd.jar", "Find"]
    if "odd" in java(*words).ok().stdout:
        jlaunch(*words).ok("found: odd.")
    else:
        jlaunch(*words).refused("odd.jar")


@pytest.mark.jdks(8, 17, 25)
@pytest.mark.parametrize("manifest", ["Class-Path: foo:bar\n", "Class-Path: C:\\x.jar\n", "Class-Path: b.jar\nbad\n"])
def test_a_manifest_that_makes_the_jvm_drop_its_jar_is_an_error(java, jlaunch, tmp_path, manifest):
    probe_jar(tmp_path / "app.jar")
    write_jar(tmp_path / "odd.jar", {MANIFEST: manifest, "who.txt": "odd"})
    java("-cp", "app.jar:odd.jar", "Find").ok("found:.")
    jlaunch("-cp", "app.jar:odd.jar", "Find").refused("odd.jar")


@pytest.mark.parametrize("kind", odd_jars.LOADED)
def test_an_odd_jar_is_read_as_the_jvm_reads_it(jlaunch, tmp_path, kind):
    (tmp_path / "odd.jar").write_bytes(odd_jars.LOADED[kind]())
    jlaunch("--which", "who.txt", "-cp", "odd.jar").ok("odd.jar")
    jlaunch("--lock", "-cp", "odd.jar", "Find").ok()
    jlaunch().ok("found: odd.")


@pytest.mark.parametrize("join", ["entries", "zips"])
def test_the_last_of_two_entries_with_one_name_is_the_one_that_is_checked(jlaunch, tmp_path, join):
    application(tmp_path, printing("one"), {"b.jar": library("one", "two")})
    working, broken = (list(files_of(classes).items()) for classes in (library("one"), library()))

    def launch(first, last):
        parts = [first + last] if join == "entries" else [first, last]
        write_files(tmp_path, {"libs/a.jar": b"".join(map(odd_jars.zip_bytes, parts))})
        return jlaunch(*MAIN)

    launch(broken, working).ok("one")
    launch(working, broken).refused("lib.Lib.one")


# Each names b.jar in a way that a simpler reader would get wrong.
MANIFESTS = {
    "lower-case": [("meta-inf/manifest.mf", "class-path: b.jar\n")],
    "repeated-header": [(MANIFEST, "Class-Path: c.jar\nClass-Path: b.jar\n")],
    "repeated-manifest": [(MANIFEST, "Class-Path: c.jar\n"), (MANIFEST, "Class-Path: b.jar\n")],
    "no-final-newline": [(MANIFEST, "Class-Path: b.jar\nClass-Path: c.jar")],
    "continued": [(MANIFEST, "Class-Path: b.\r\n ja\r r\n")],
    "other-section": [(MANIFEST, "Class-Path: b.jar\n\nName: x\nClass-Path: c.jar\n")],
    "escaped": [(MANIFEST, "Class-Path:  \t%62.jar  sub/../b.jar\n")],
}


@pytest.mark.parametrize("kind", MANIFESTS)
def test_the_lock_follows_a_manifest_as_the_jvm_does(java, jlaunch, tmp_path, kind):
    probe_jar(tmp_path / "app.jar")
    marked_jar(tmp_path / "b.jar")
    marked_jar(tmp_path / "c.jar")
    (tmp_path / "a.jar").write_bytes(odd_jars.zip_bytes(MANIFESTS[kind]))
    assert "c" not in java("-cp", "app.jar:a.jar", "Find").ok("found: b").stdout
    jlaunch("--lock", "-cp", "app.jar:a.jar", "Find").ok()
    assert locked_paths(tmp_path) == ["app.jar", "a.jar", "b.jar"]
