"""--stage --pack: folders become jars, and the application finds what it found before."""

import os
import zipfile

import pytest

from harness.jars import manifest_bytes, write_files
from harness.locks import locked_paths
from harness.probe import main_class, marked_jar, probe_classes
from harness.staged import snapshot

PACK = ["--lock", "--stage", "out", "--pack"]


@pytest.mark.jdks(8, 17, 25)
def test_the_same_files_and_folders_are_found(jlaunch, java, tmp_path):
    body = """for (String name : "p/ p/q empty/ p/q/\\u00e9.txt absent META-INF/MANIFEST.MF".split(" "))
        System.out.println(java.util.Collections.list(Main.class.getClassLoader().getResources(name))
            .stream().filter(url -> !url.toString().contains("/jre/")).count());"""
    write_files(tmp_path / "classes", main_class(body), {"p/q/é.txt": ""})
    write_files(tmp_path / "resources", {"p/other.txt": "", "META-INF/MANIFEST.MF": manifest_bytes({"A": "b"})})
    (tmp_path / "resources/empty").mkdir()
    expected = java("-cp", "resources:classes", "Main").ok("2\n1\n1\n1\n0\n").stdout
    jlaunch(*PACK, "-cp", "resources:classes", "Main").ok()
    assert locked_paths(tmp_path / "out") == ["app/resources.jar", "app/classes.jar"]
    assert jlaunch(cwd=tmp_path / "out").ok().stdout == expected


def test_the_jar_depends_on_its_content_alone(jlaunch, tmp_path):
    for age, name in enumerate(["one", "other"]):
        folder = write_files(tmp_path / name / "classes", dict(list(probe_classes().items())[:: -1 if age else 1]))
        os.utime(folder / "Find.class", (age * 10**9, age * 10**9))
        jlaunch(*PACK, "-cp", "classes", "Find", cwd=folder.parent, env={"TZ": ["UTC", "Asia/Tokyo"][age]}).ok()
    assert snapshot(tmp_path / "one/out") == snapshot(tmp_path / "other/out")
    with zipfile.ZipFile(tmp_path / "one/out/app/classes.jar") as jar:
        assert jar.testzip() is None


def test_a_class_archive_serves_the_packed_classes(jlaunch, java, tmp_path):
    write_files(tmp_path / "classes", probe_classes())
    jlaunch(*PACK, "-cp", "classes", "Find").ok()
    words = ["-cp", "out/app/classes.jar", "Find"]
    java("-XX:ArchiveClassesAtExit=a.jsa", *words).ok()
    java("-XX:SharedArchiveFile=a.jsa", "-Xlog:class+load", *words).ok("Find source: shared objects file")


MANIFEST = "META-INF/MANIFEST.MF"


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({MANIFEST: manifest_bytes({"Class-Path": "../lib/late.jar"})}, "Class-Path"),
        ({"meta-inf/manifest.mf": manifest_bytes({"Class-Path": "../lib/late.jar"})}, "Class-Path"),
        ({MANIFEST: manifest_bytes({"Multi-Release": "true"}), "META-INF/versions/9/who.txt": "9"}, "Multi-Release"),
        ({MANIFEST: manifest_bytes({"Sealed": "true"})}, "seals"),
        ({MANIFEST: "no colon\n"}, "malformed"),
        ({"META-INF/KEY.SF": "", "META-INF/KEY.RSA": ""}, "KEY.RSA"),
        ({"META-INF/INDEX.LIST": ""}, "INDEX.LIST"),
        ({os.fsdecode(b"caf\xe9.txt"): ""}, "UTF-8"),
        ({"../jlaunch.toml": 'mutable = ["classes/*.txt"]'}, "mutable"),
    ],
)
def test_a_folder_that_would_behave_differently_stays_a_folder(jlaunch, tmp_path, files, reason):
    write_files(tmp_path / "classes", probe_classes(), {"who.txt": "classes"}, files)
    words = ["-cp", "classes:early.jar:late.jar", "Find"]
    marked_jar(tmp_path / "early.jar")
    marked_jar(tmp_path / "late.jar")
    jlaunch(*PACK, *words).ok("classes stays a folder", reason)
    assert locked_paths(tmp_path / "out")[0] == "app/classes"
    jlaunch(cwd=tmp_path / "out").ok("found: classes early late.")


def test_pack_needs_stage(jlaunch):
    jlaunch("--lock", "--pack", "Main").expect(2, "--pack needs --stage")
