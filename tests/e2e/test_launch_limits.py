"""Input past a limit, and files that are not what their names say: a launch and --lock refuse them quickly."""

import os
import struct

import pytest

from harness import odd_jars
from harness.constraints import CAPPED
from harness.jars import MANIFEST, files_of, write_files, write_jar
from harness.javac import compile_java
from harness.locks import SMALL_PATH, small_application
from harness.probe import main_class, marked_jar

PAST_ENTRY_LIMIT = 65 * 2**20


@pytest.fixture
def capped(jlaunch, tmp_path):
    small_application(tmp_path)
    return lambda *words: jlaunch("-Xmx32m", *words, under=CAPPED)


@pytest.fixture
def both_refuse(capped, tmp_path):
    def check(*names):
        capped(*SMALL_PATH, "Find").refused(*names)
        locking = capped("--lock", *SMALL_PATH, "Find")
        assert locking.status in (1, 2), locking
        locking.expect(locking.status, *names)
        assert not (tmp_path / "jlaunch.lock").exists()

    return check


def test_a_manifest_that_is_a_zip_bomb(both_refuse, tmp_path):
    write_jar(tmp_path / "libs/bomb.jar", {MANIFEST: bytes(PAST_ENTRY_LIMIT)})
    both_refuse("bomb.jar", "limit")


@pytest.mark.parametrize("size", [10, 0xFFFFFFF0], ids=["understated", "overstated"])
def test_an_entry_that_lies_about_its_size(both_refuse, tmp_path, size):
    data = bytearray(write_jar(tmp_path / "libs/liar.jar", {MANIFEST: bytes(2**20)}).read_bytes())
    struct.pack_into("<I", data, data.rindex(odd_jars.CENTRAL_HEADER) + 24, size)
    (tmp_path / "libs/liar.jar").write_bytes(data)
    both_refuse("liar.jar")


def test_a_fifo_named_like_a_jar(both_refuse, tmp_path):
    os.mkfifo(tmp_path / "libs/fifo.jar")
    both_refuse("fifo.jar")


def test_a_link_loop_named_like_a_jar(both_refuse, tmp_path):
    (tmp_path / "libs/loop.jar").symlink_to("loop.jar")
    both_refuse("loop.jar")


def test_a_manifest_chain_past_the_limit(both_refuse, tmp_path):
    marked_jar(tmp_path / "libs/a.jar", "../chain/0.jar")
    for link in range(1002):
        marked_jar(tmp_path / f"chain/{link}.jar", f"{link + 1}.jar")
    both_refuse("chain/", "1000")


@pytest.mark.parametrize(
    "replace", [os.mkfifo, os.mkdir, lambda path: path.symlink_to(path)], ids=["fifo", "dir", "loop"]
)
@pytest.mark.parametrize("name", ["libs/a.jar", "jlaunch.lock"])
def test_a_locked_file_that_became_something_else(capped, tmp_path, name, replace):
    capped("--lock", *SMALL_PATH, "Find").ok()
    (tmp_path / name).unlink()
    replace(tmp_path / name)
    capped("--lockfile", "jlaunch.lock").refused(name)


def test_a_directory_with_a_fifo_and_links_that_multiply(capped, tmp_path):
    """Links to an ancestor make a tree endless, and pairs of links to the next folder make it 2^40 folders."""
    classes = write_files(tmp_path / "classes", {"who.txt": "classes"})
    os.mkfifo(classes / "Fifo.class")
    (classes / "up").symlink_to(".")
    capped("--lock", "-cp", "app.jar:classes", "Find").ok()
    capped().ok("found: classes.")

    for level in range(40):
        (classes / str(level)).mkdir()
        for name in "ab":
            (classes / str(level) / name).symlink_to(f"../{level + 1}")
    capped("--lock", "-cp", "app.jar:classes", "Find").expect(2, "classes", "limit")


def test_a_directory_nested_past_the_limit(capped, tmp_path):
    write_files(tmp_path / "classes", {"d/" * 300 + "deep.txt": ""})
    capped("--lock", "-cp", "app.jar:classes", "Find").expect(2, "classes", "256")


def test_text_files_past_the_limit(capped, tmp_path):
    write_files(
        tmp_path, {"large": "#" * 17 * 2**20, "deep": "a = " + "[" * 100_000, "dotted": "a." * 1_000_000 + "a = 1"}
    )
    for name in ["large", "deep", "dotted"]:
        capped("--lockfile", name).refused(name)
        capped("--lock", "--config", name, *SMALL_PATH, "Find").expect(2, name)
    capped("@large", *SMALL_PATH, "Find").refused("large", "limit")


def test_dots_in_strings_and_comments_do_not_count_as_keys(capped, tmp_path):
    dots = "." * 2000
    strings = [f'"-Da=\\"{dots}"', f"'-Db={dots}\\'", f'"""-Dc="{dots}""""', f'"-Dd={dots}"']
    write_files(tmp_path, {"jlaunch.toml": f"# it's {dots}\njvm_options = [{', '.join(strings)}]"})
    capped("--lock", *SMALL_PATH, "Probe").ok()
    capped().ok(f'a=["{dots}]', f"b=[{dots}\\]", f'c=["{dots}"]')


def test_an_options_file_that_names_itself(capped, tmp_path):
    write_files(tmp_path, {"options": "-XX:VMOptionsFile=options"})
    capped("-XX:VMOptionsFile=options", *SMALL_PATH, "Find").expect(1, "options file")


def test_a_cyclic_hierarchy_among_differing_copies(capped, tmp_path):
    def hierarchy(child, parent, member=""):
        return files_of(compile_java(f"public class {child} extends {parent} {{ {member} }} class {parent} {{}}"))

    sound = compile_java("public class A { public static void run() {} }")
    write_jar(tmp_path / "libs/a.jar", {"A.class": hierarchy("A", "B")["A.class"]})
    write_jar(tmp_path / "libs/b.jar", {"B.class": hierarchy("B", "A")["B.class"]})
    write_jar(tmp_path / "libs/c.jar", sound, main_class("A.run();", against=[sound]))
    result = capped(*SMALL_PATH, "Main")
    assert result.status == 78 or "ClassCircularityError" in result.stderr, result
    assert capped("--lock", *SMALL_PATH, "Main").status in (0, 1)
