"""A launch from a lock verifies all that supplies code, before any of it runs."""

import os

import pytest

from harness.jars import tamper, write_files, write_jar
from harness.javac import compile_java
from harness.locks import SMALL_PATH, sha256_of, small_application
from harness.probe import agent_jar, marked_jar, module_jar, probe_classes, probe_jar

LOCK = ["--lock", *SMALL_PATH]


@pytest.fixture(autouse=True)
def application(tmp_path):
    small_application(tmp_path)


def change(jar):
    """Changes one byte of a name that the JVM does not read, so that the jar would still load."""
    tamper(jar, b"META-INF/", b"META-ING/")


@pytest.mark.jdks
def test_a_launch_that_works_prints_and_writes_nothing_of_its_own(jlaunch, tmp_path):
    def snapshot():
        return {path: path.stat().st_mtime_ns for path in [tmp_path, *tmp_path.rglob("*")]}

    jlaunch(*LOCK, "Find").ok()
    before = snapshot()
    assert jlaunch(env={"HOME": tmp_path, "TMPDIR": tmp_path}).ok().output == "found: a b.\n"
    assert snapshot() == before


EARLY = """
public class Early extends ClassLoader {
  static { System.out.println("application code ran"); }
  public Early(ClassLoader parent) { super(parent); }
  public static void premain(String options) {}
  public static void main(String[] arguments) {}
}
"""


@pytest.mark.jdks
@pytest.mark.parametrize(
    ("options", "variables"),
    [
        ([], {}),
        (["-javaagent:early.jar"], {}),
        ([], {"JAVA_TOOL_OPTIONS": "-javaagent:early.jar"}),
        ([], {"_JAVA_OPTIONS": "-Djava.system.class.loader=Early"}),
    ],
    ids=["initialiser", "agent", "agent-from-a-variable", "system-loader"],
)
def test_with_one_byte_changed_no_application_code_runs(jlaunch, tmp_path, options, variables):
    write_jar(tmp_path / "early.jar", compile_java(EARLY), manifest={"Premain-Class": "Early"})
    # The changed byte is the last of so many that the VM would be up long before it is read.
    large = tmp_path / "large.bin"
    large.touch()
    os.truncate(large, 150_000_000)
    os.utime(large, (0, 0))
    jlaunch("--lock", "--verify", "large.bin", *options, "-cp", "early.jar", "Early").ok()
    jlaunch(env=variables).ok("application code ran")

    with open(large, "r+b") as file:
        file.seek(-1, os.SEEK_END)
        file.write(b"x")
    os.utime(large, (0, 0))
    jlaunch(env=variables).refused("large.bin")


@pytest.mark.jdks
def test_a_jar_with_one_byte_changed_behind_the_same_size_and_mtime(jlaunch, tmp_path):
    agent_jar(tmp_path / "agent.jar")
    jlaunch("-javaagent:agent.jar", *LOCK, "Find").ok()
    jlaunch().ok("agent ran", "found: a b.")
    change(tmp_path / "libs/b.jar")
    jlaunch().refused("libs/b.jar", "jlaunch --lock")


def test_a_refusal_lists_every_changed_missing_and_extra_file(jlaunch, tmp_path):
    for name in ["gone", "grown", "lost"]:
        marked_jar(tmp_path / f"libs/{name}.jar")
    jlaunch(*LOCK, "Find").ok()
    change(tmp_path / "libs/a.jar")
    change(tmp_path / "app.jar")
    marked_jar(tmp_path / "libs/grown.jar", "something-longer")
    (tmp_path / "libs/gone.jar").unlink()
    (tmp_path / "libs/lost.jar").rename(tmp_path / "libs/renamed.jar")
    marked_jar(tmp_path / "libs/NEW.JAR")
    names = ["app.jar", "libs/a.jar", "grown.jar", "gone.jar", "lost.jar", "renamed.jar", "NEW.JAR"]
    assert "libs/b.jar" not in jlaunch().refused(*names).stderr
    assert "libs/b.jar" not in jlaunch("--check").expect(1, *names).output


def test_what_supplies_no_code_may_change(jlaunch, tmp_path):
    jlaunch(*LOCK, "Find").ok()
    os.utime(tmp_path / "libs/a.jar", (0, 0))
    (tmp_path / "libs/README.txt").write_text("notes")
    marked_jar(tmp_path / "beside.jar")
    jlaunch().ok("found: a b.")


@pytest.mark.parametrize(
    "alter",
    [
        lambda folder: tamper(folder / "sub/who.txt", b"one", b"two"),
        lambda folder: write_files(folder, {"sub/Extra.class": ""}),
        lambda folder: (folder / "Act.class").unlink(),
        lambda folder: (folder / "sub/who.txt").rename(folder / "who.txt"),
        lambda folder: tamper(folder.parent / "linked/data.txt", b"one", b"two"),
    ],
    ids=["changed", "added", "removed", "moved", "behind-a-link"],
)
def test_a_directory_is_locked_by_names_and_contents(jlaunch, tmp_path, alter):
    classes = write_files(tmp_path / "classes", probe_classes(), {"sub/who.txt": "one"})
    (classes / "link").symlink_to(write_files(tmp_path / "linked", {"data.txt": "one"}))
    jlaunch("--lock", "-cp", "classes", "Find").ok()
    jlaunch().ok("found:")
    alter(classes)
    jlaunch().refused("classes")


def test_a_lock_may_lie_in_a_directory_that_it_locks(jlaunch, tmp_path):
    lock = write_files(tmp_path / "classes", probe_classes()) / "jlaunch.lock"
    texts = set()
    for _ in range(2):
        jlaunch("--lock", "--lockfile", lock, "-cp", "classes", "Find").ok()
        jlaunch("--lockfile", lock).ok("found:")
        texts.add(lock.read_text())
    assert len(texts) == 1


@pytest.mark.parametrize("late", ["late.jar", "late/Main.class", "named.jar", "plugins/late.jar"])
def test_what_was_absent_must_stay_absent(jlaunch, tmp_path, late):
    marked_jar(tmp_path / "c.jar", "named.jar")
    jlaunch("--lock", "-cp", "late.jar:late:app.jar:c.jar:plugins/*", "Find").ok()
    jlaunch().ok("found: c.")
    marked_jar(tmp_path / late)
    jlaunch().refused(late.split("/")[0])


def test_a_jar_reached_through_a_manifest_is_locked(jlaunch, tmp_path):
    probe_jar(tmp_path / "find.jar", {"Main-Class": "Find", "Class-Path": "libs/b.jar"})
    jlaunch("--lock", "-jar", "find.jar").ok()
    jlaunch().ok("found: b.")
    change(tmp_path / "libs/b.jar")
    jlaunch().refused("libs/b.jar")


@pytest.mark.jdks(8, 17)
def test_a_jar_reached_through_an_index_list_cannot_change(java, jlaunch, tmp_path):
    index = "JarIndex-Version: 1.0\n\nindex.jar\n\nlibs/b.jar\nwho.txt\n\n"
    write_jar(tmp_path / "index.jar", {"META-INF/INDEX.LIST": index}, manifest={})
    java("-cp", "app.jar:index.jar", "Find").ok("found: b.")
    jlaunch("--lock", "-cp", "app.jar:index.jar", "Find").ok()
    jlaunch().ok("found: b.")
    change(tmp_path / "libs/b.jar")
    jlaunch().refused("libs/b.jar")


def test_a_link_that_is_pointed_at_an_equal_jar_cannot_bring_other_neighbours(jlaunch, tmp_path):
    for folder in ["old", "new"]:
        marked_jar(tmp_path / folder / "a.jar", "b.jar")
        write_jar(tmp_path / folder / "b.jar", {"who.txt": folder})
    (tmp_path / "link.jar").symlink_to("old/a.jar")
    jlaunch("--lock", "-cp", "app.jar:link.jar", "Find").ok()
    jlaunch().ok("found: a old.")
    (tmp_path / "link.jar").unlink()
    (tmp_path / "link.jar").symlink_to("new/a.jar")
    assert "new" not in jlaunch().stdout


@pytest.mark.parametrize("jar", ["agent.jar", "agent-lib.jar", "agent-boot.jar", "boot.jar"])
def test_agents_and_the_boot_class_path_are_locked(jlaunch, tmp_path, jar):
    agent_jar(tmp_path / "agent.jar", {"Class-Path": "agent-lib.jar", "Boot-Class-Path": "agent-boot.jar"})
    for name in ["agent-lib.jar", "agent-boot.jar", "boot.jar"]:
        marked_jar(tmp_path / name)
    jlaunch("-javaagent:agent.jar", "-Xbootclasspath/a:boot.jar", *LOCK, "Find").ok()
    jlaunch().ok("agent ran", "found: boot", "a b agent-lib.")
    change(tmp_path / jar)
    jlaunch().refused(jar)


@pytest.mark.jdks(11, 25)
def test_a_jar_cannot_take_the_place_of_an_empty_module_folder(jlaunch, tmp_path):
    module_jar(tmp_path / "mods/demo.jar")
    (tmp_path / "first.jar").mkdir()
    jlaunch("--lock", "-p", "first.jar:mods", "-m", "demo/demo.Main").ok()
    jlaunch().ok("in module demo")
    (tmp_path / "first.jar").rmdir()
    module_jar(tmp_path / "first.jar")
    jlaunch().refused("first.jar")


@pytest.mark.jdks(11, 25)
def test_the_module_path_is_locked(jlaunch, tmp_path):
    module_jar(tmp_path / "mods/demo.jar")
    jlaunch("--lock", "-p", "mods", "--patch-module", "demo=libs/a.jar", "-m", "demo/demo.Main").ok()
    jlaunch("--lockfile", "../jlaunch.lock", cwd=tmp_path / "libs").ok("in module demo")
    marked_jar(tmp_path / "mods/extra.jar")
    change(tmp_path / "libs/a.jar")
    jlaunch().refused("mods", "libs/a.jar")


@pytest.mark.jdks(17)
def test_a_class_archive_that_an_option_names_is_locked(java, jlaunch, tmp_path):
    java("-XX:ArchiveClassesAtExit=app.jsa", "-cp", "app.jar", "Find").ok()
    jlaunch("--lock", "-XX:SharedArchiveFile=app.jsa", "-cp", "app.jar", "Find").ok()
    jlaunch("-Xlog:class+load").ok("Find source: shared objects file")
    tamper(tmp_path / "app.jsa", b"who.txt", b"why.txt")
    jlaunch().refused("app.jsa")


@pytest.mark.jdks(17)
def test_a_source_file_is_locked_or_cannot_be(jlaunch, tmp_path):
    source = 'class Script { public static void main(String[] a) { System.out.println("first"); } }'
    write_files(tmp_path, {"Script.java": source})
    locking = jlaunch(*LOCK, "Script.java")
    if locking.status != 0:
        locking.expect(2, "source file")
    else:
        tamper(tmp_path / "Script.java", b"first", b"other")
        jlaunch().refused("Script.java")


def test_verify_locks_files_without_putting_them_on_the_class_path(jlaunch, tmp_path):
    jlaunch("--lock", "--verify", "libs/*.jar", "-cp", "app.jar", "Find").ok()
    jlaunch().ok("found:.")
    change(tmp_path / "libs/a.jar")
    marked_jar(tmp_path / "libs/extra.jar")
    jlaunch().refused("libs/a.jar", "libs/extra.jar")


def test_the_working_directory_may_change_its_resources_but_not_its_code(jlaunch, tmp_path):
    jlaunch("--lock", "-cp", ".:app.jar", "Find").ok("mutable")
    write_files(tmp_path, {"who.txt": "mounted", "logs/app.log": "started"})
    jlaunch().ok("found: mounted.")
    write_files(tmp_path, probe_classes())
    jlaunch().refused()


def test_warn_mode_reports_and_launches(jlaunch, tmp_path):
    jlaunch(*LOCK, "Find").ok()
    change(tmp_path / "libs/a.jar")
    result = jlaunch(env={"JLAUNCH_MODE": "warn"}).ok("libs/a.jar")
    assert result.stdout == "found: a b.\n"
    jlaunch(env={"JLAUNCH_MODE": "wran"}).refused("JLAUNCH_MODE")
    jlaunch("--check", env={"JLAUNCH_MODE": "warn"}).expect(1, "libs/a.jar")


def test_a_pin_vouches_for_the_lock(jlaunch, tmp_path):
    jlaunch(*LOCK, "Find").ok()
    pin = sha256_of(tmp_path / "jlaunch.lock")
    jlaunch(env={"JLAUNCH_LOCK_SHA256": pin}).ok("found: a b.")
    jlaunch(env={"JLAUNCH_LOCK_SHA256": pin.upper()}).ok("found: a b.")
    jlaunch(env={"JLAUNCH_LOCK_SHA256": pin[:12]}).refused("JLAUNCH_LOCK_SHA256")

    pinned_and_lenient = {"JLAUNCH_LOCK_SHA256": pin, "JLAUNCH_MODE": "warn"}
    jlaunch(*SMALL_PATH, "Find", env=pinned_and_lenient).refused("JLAUNCH_LOCK_SHA256")
    change(tmp_path / "libs/a.jar")
    jlaunch(env=pinned_and_lenient).refused("libs/a.jar")
    jlaunch(*LOCK, "Find").ok()
    jlaunch(env=pinned_and_lenient).refused("JLAUNCH_LOCK_SHA256", sha256_of(tmp_path / "jlaunch.lock"))
