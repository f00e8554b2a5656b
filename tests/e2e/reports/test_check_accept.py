"""--check --accept, and acceptances that people wrote. tests/unit/accept_test.cpp pins the edits byte for byte."""

import os

import pytest
from report_samples import PATH, checked, of_severity, with_error, with_note, with_warning

from harness.jars import tamper, write_files, write_jar
from harness.javac import compile_java
from harness.locks import read_lock

STALE = '{ kind = "gone", symbol = "a.B", reason = "ours" }'


def accepted_in(folder):
    text = (folder / "jlaunch.toml").read_bytes().decode("utf-8-sig")
    write_files(folder, {"plain.toml": text})
    return read_lock(folder, "plain.toml")["accept"]


def test_a_grown_project_fails_only_on_new_findings(jlaunch, tmp_path):
    with_error(tmp_path)
    jlaunch("--check", "--accept", *PATH).ok("jlaunch.toml")
    accepted = accepted_in(tmp_path)
    assert all(each["kind"] and each["symbol"] and each["reason"] for each in accepted)
    report = checked(jlaunch, 0, "--strict", *PATH)
    assert [(each["kind"], each["reason"]) for each in report["accepted"]] == [
        (a["kind"], a["reason"]) for a in accepted
    ]
    assert [each["severity"] for each in report["findings"]] == ["note"]

    before = (tmp_path / "jlaunch.toml").stat()
    jlaunch("--check", "--accept", *PATH).ok()
    assert (tmp_path / "jlaunch.toml").stat().st_ino == before.st_ino
    jlaunch("--check", "-cp", "app.jar", "Main").expect(1, "NoClassDefFoundError: lib.Lib")


def test_a_new_symptom_of_an_accepted_cause_still_fails(jlaunch, tmp_path):
    library = compile_java(
        *(f"package gone; public class {name} {{ public static void run() {{}} }}" for name in "ABC")
    )

    def use(names):
        calls = "".join(f"gone.{name}.run();" for name in names)
        main = f"public class Main {{ public static void main(String[] arguments) {{ {calls} }} }}"
        write_jar(tmp_path / "app.jar", compile_java(main, against=[library]))

    use("AB")
    jlaunch("--check", "--accept", *PATH).ok("2 acceptances")
    use("ABC")
    assert [error["symbol"] for error in of_severity(checked(jlaunch, 1, *PATH), "error")] == ["gone.C"]


def test_nothing_to_accept_writes_nothing(jlaunch, tmp_path):
    with_note(tmp_path)
    jlaunch("--check", "--accept", *PATH).ok()
    assert not (tmp_path / "jlaunch.toml").exists()


@pytest.mark.parametrize(
    "text",
    [
        '# Ours.\n[[accept]] # first\nkind = "gone"\nsymbol = "a.B"\nreason = "ours"',
        f"\ufeff# Ours, café.\r\naccept = [ # first\r\n  {STALE} # last\r\n]\r\nentry_points = []\r\n",
        f"\ufeffaccept = [{STALE}]",
    ],
    ids=["tables", "inline-crlf", "one-line"],
)
def test_what_people_wrote_is_kept(jlaunch, tmp_path, text):
    config = write_files(with_error(tmp_path), {"real.toml": text}) / "jlaunch.toml"
    config.symlink_to("real.toml")
    config.chmod(0o640)
    jlaunch("--check", "--accept", *PATH).ok("stale-acceptance")
    after = config.read_bytes().decode()
    remaining = iter(after)
    assert all(character in remaining for character in text)  # so it was only added to
    assert ("\n" not in after.replace("\r\n", "")) == ("\r\n" in text)
    assert config.is_symlink() and config.stat().st_mode & 0o777 == 0o640
    assert accepted_in(tmp_path)[0] == {"kind": "gone", "symbol": "a.B", "reason": "ours"}
    [stale] = of_severity(checked(jlaunch, 0, *PATH), "warning")
    assert stale["kind"] == "stale-acceptance" and "a.B" in stale["message"]
    jlaunch("--check", "--strict", *PATH).expect(1)


def test_a_star_accepts_many(jlaunch, tmp_path):
    with_error(tmp_path)
    [error] = of_severity(checked(jlaunch, 1, *PATH), "error")
    for symbol, status in [("lib.*", 0), ("other.*", 1)]:
        write_files(
            tmp_path, {"jlaunch.toml": f'[[accept]]\nkind = "{error["kind"]}"\nsymbol = "{symbol}"\nreason = "r"'}
        )
        jlaunch("--check", *PATH).expect(status)


def test_it_writes_the_file_that_config_names(jlaunch, tmp_path):
    write_files(with_error(tmp_path), {"conf/other.toml": ""})
    jlaunch("--check", "--accept", "--config", "conf/other.toml", *PATH).ok()
    jlaunch("--check", "--config", "conf/other.toml", *PATH).ok()
    jlaunch("--check", *PATH).expect(1)


def test_acceptances_hold_under_a_lock(jlaunch, tmp_path):
    with_warning(tmp_path)
    jlaunch("--lock", *PATH).ok()
    jlaunch("--check", "--accept").ok()
    jlaunch("--check", "--strict").ok("1 accepted")


def test_a_failed_verification_cannot_be_accepted(jlaunch, tmp_path):
    with_warning(tmp_path)
    jlaunch("--lock", *PATH).ok()
    tamper(tmp_path / "libs/old.jar", b"lib/", b"lob/")
    jlaunch("--check", "--accept").expect(1, "old.jar", "nothing was accepted")
    assert not (tmp_path / "jlaunch.toml").exists()
    [error] = of_severity(checked(jlaunch, 1), "error")
    write_files(tmp_path, {"jlaunch.toml": f'accept = [{{ kind = "{error["kind"]}", symbol = "*", reason = "r" }}]'})
    assert of_severity(checked(jlaunch, 1), "error") == [error]


def test_a_full_disk_leaves_the_file_as_it_was(jlaunch, tmp_path):
    text = "#" * 4090 + "\n"
    write_files(with_error(tmp_path), {"jlaunch.toml": text})
    limited = ["sh", "-c", "trap '' XFSZ; exec prlimit --fsize=4096 \"$@\"", "sh"]
    jlaunch("--check", "--accept", *PATH, under=limited).expect(2, "jlaunch.toml")
    assert (tmp_path / "jlaunch.toml").read_text() == text
    assert sorted(os.listdir(tmp_path)) == ["app.jar", "jlaunch.toml", "libs"]


def test_runs_at_once_lose_and_repeat_nothing(jlaunch, tmp_path):
    with_error(tmp_path)
    commands = [["-cp", "app.jar", f"Absent{number % 4}"] for number in range(8)]
    for run in [jlaunch.start("--check", "--accept", *words) for words in commands]:
        with run:
            run.wait().ok()
    symbols = [each["symbol"] for each in accepted_in(tmp_path)]
    assert sorted(symbol for symbol in symbols if "Absent" in symbol) == [f"Absent{number}" for number in range(4)]
