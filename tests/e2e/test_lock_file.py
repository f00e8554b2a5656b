"""Locks that are damaged, and locks as editors, Windows and Git save them."""

import re

import pytest

from harness.locks import SMALL_PATH, small_application


@pytest.fixture
def lock(jlaunch, tmp_path):
    small_application(tmp_path)
    jlaunch("--lock", *SMALL_PATH, "Find").ok()
    return tmp_path / "jlaunch.lock"


# The start of a line, what replaces that line, and a word of the cause.
DAMAGE = {
    "syntax": ("main =", 'main = "Find', "string"),
    "accent-outside-quotes": ("main =", "main = é", "value"),
    "table-without-a-name": ("main =", "[=", "key"),
    "merge-conflict": ("main =", "<<<<<<< HEAD", ""),
    "unknown-key": ("main =", 'mian = "Find"', "mian"),
    "unknown-entry-key": ("size =", "sizes = 1", "sizes"),
    "newer-version": ("version =", "version = 2", "version"),
    "short-hash": ("sha256 =", 'sha256 = "abc123"', "64"),
    "not-hex": ("sha256 =", f'sha256 = "{"g" * 64}"', "sha256"),
    "wrong-type": ("size =", 'size = "large"', "size"),
    "negative-size": ("size =", "size = -1", "size"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_bad_lock_gets_its_file_line_and_cause(jlaunch, lock, kind):
    start, replacement, cause = DAMAGE[kind]
    lines = lock.read_text().splitlines()
    index = next(index for index, line in enumerate(lines) if line.startswith(start))
    lines[index] = replacement
    lock.write_text("\n".join(lines) + "\n")
    jlaunch().refused(f"jlaunch.lock:{index + 1}", cause)
    jlaunch("--check").expect(2, f"jlaunch.lock:{index + 1}", cause)


def test_a_newer_lock_is_told_by_its_version_not_by_its_new_keys(jlaunch, lock):
    lock.write_text("a_new_key = 1\n" + lock.read_text().replace("version = 1", "version = 2"))
    jlaunch().refused("version", "newer")


def test_a_lock_without_a_main_class(jlaunch, lock):
    lock.write_text(lock.read_text().replace('main = "Find"', ""))
    jlaunch().refused("jlaunch.lock", "main")


def test_an_entry_without_a_hash_is_not_trusted(jlaunch, lock):
    lock.write_text(re.sub(r"sha256 = .*\n", "", lock.read_text(), count=1))
    jlaunch().refused("jlaunch.lock:", "sha256")


@pytest.mark.parametrize(
    "content", [b"", b"\0" * 100, "version = 1\n".encode("utf-16")], ids=["empty", "zeros", "utf16"]
)
def test_a_file_that_is_no_lock(jlaunch, lock, content):
    lock.write_bytes(content)
    jlaunch().refused("jlaunch.lock")


def test_a_lock_that_is_cut_short_never_launches_with_fewer_jars(jlaunch, lock):
    lines = lock.read_text().splitlines(keepends=True)
    for count in range(len(lines)):
        lock.write_text("".join(lines[:count]))
        result = jlaunch()
        assert result.status == 78 or result.stdout == "found: a b.\n", result


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order-mark": lambda text: "\ufeff" + text,
    "upper-case-hex": lambda text: re.sub(r'"[0-9a-f]{64}"', lambda match: match[0].upper(), text),
    "stray-spaces": lambda text: text.replace("\n", " \t\n  "),
    "no-final-newline": str.rstrip,
    "single-quotes": lambda text: text.replace('"', "'"),
}


@pytest.mark.parametrize("kind", SAVED)
def test_a_lock_as_people_save_it(jlaunch, lock, kind):
    lock.write_bytes(SAVED[kind](lock.read_text()).encode())
    assert jlaunch().ok().output == "found: a b.\n"
