"""JSON and SARIF against their schemas, and odd names through every format."""

import os
import urllib.parse

import pytest
from report_samples import ODD_NAMES, PATH, checked, of_severity, with_error

from harness.jars import write_files
from harness.reports import sarif_run


def sarif(jlaunch, status, *words):
    return sarif_run(jlaunch("--check", "--format", "sarif", *words).expect(status).stdout)


def place_of(result):
    place = result["locations"][0]["physicalLocation"]
    return place["artifactLocation"]["uri"], place["region"]["startLine"]


def test_json(jlaunch, tmp_path):
    with_error(tmp_path)
    report = checked(jlaunch, 1, *PATH)
    assert report["summary"] == {"errors": 1, "warnings": 1, "notes": 1, "accepted": 0}
    error = report["findings"][0]
    assert error["throws"] == "NoSuchMethodError" and error["symbol"].startswith("lib.Lib.added")
    assert [(entry["path"], entry["classes"]) for entry in report["class_path"]] == [
        ("app.jar", 1),
        ("libs/a-old.jar", 1),
        ("libs/z-new.jar", 1),
    ]
    assert report["hidden"] == [
        {"winner": 1, "loser": 2, "identical": 0, "differing": 1, "different_api": 1, "resources": 0}
    ]


def test_sarif_leaves_out_what_needs_no_alert(jlaunch, tmp_path):
    with_error(tmp_path)
    results = sarif(jlaunch, 1, *PATH)["results"]
    assert [result["level"] for result in results] == ["error", "warning"]
    assert results[0]["message"]["text"].startswith("NoSuchMethodError: lib.Lib.added")
    assert (tmp_path / place_of(results[0])[0]).is_file()
    jlaunch("--check", "--accept", *PATH).ok()
    assert sarif(jlaunch, 0, *PATH)["results"] == []
    everything = sarif(jlaunch, 0, "--verbose", *PATH)["results"]
    assert [(each["level"], "suppressions" in each) for each in everything] == [
        ("note", False),
        ("note", True),
        ("note", True),
    ]


def test_sarif_points_at_the_jars_line_in_the_lock(jlaunch, tmp_path):
    with_error(tmp_path)
    jlaunch("--lock", *PATH).ok()
    write_files(tmp_path, {"libs/a-old.jar": "changed"})
    file, line = place_of(sarif(jlaunch, 1)["results"][0])
    assert (tmp_path / file).read_text().splitlines()[line - 1] == 'path = "libs/a-old.jar"'


def test_an_alert_keeps_its_fingerprint_when_a_jar_is_renamed(jlaunch, tmp_path):
    with_error(tmp_path)
    before = sarif(jlaunch, 1, *PATH)["results"][0]
    (tmp_path / "libs/a-old.jar").rename(tmp_path / "libs/b-old.jar")
    assert sarif(jlaunch, 1, *PATH)["results"][0]["partialFingerprints"] == before["partialFingerprints"]


@pytest.mark.parametrize(("name", "shown"), ODD_NAMES.values(), ids=ODD_NAMES)
def test_an_odd_name_stays_text(jlaunch, tmp_path, name, shown):
    with_error(tmp_path, os.fsdecode(name))

    text = jlaunch("--check", "--verbose", *PATH).expect(1, shown).stdout
    assert all(line.isprintable() for line in text.split("\n"))

    report = checked(jlaunch, 1, *PATH)
    assert report["class_path"][1]["path"] == "libs/" + name.decode(errors="backslashreplace")
    assert of_severity(report, "error")

    results = sarif(jlaunch, 1, *PATH)["results"]
    uris = [place_of(result)[0] for result in results]
    assert b"libs/" + name in map(urllib.parse.unquote_to_bytes, uris)
    assert all(uri == urllib.parse.quote(uri, safe="/%") for uri in uris)
    for result in results:
        message = result["message"]["text"].replace("{{", "").replace("}}", "")
        assert "{" not in message and "](" not in message

    if name.decode(errors="ignore").encode() == name:  # the JVM cannot open any other
        jlaunch("--check", "--accept", *PATH).ok()
        jlaunch("--check", "--strict", *PATH).ok()
