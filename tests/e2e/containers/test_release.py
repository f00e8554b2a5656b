"""What packaging/release writes, and each way to install jlaunch."""

import os
import platform
import re
import shutil
from pathlib import Path

import pytest

from harness.cache import ROOT, Unavailable, cached, digest
from harness.conda import conda_prefix
from harness.containers import JAVA_HOME, LOCKED_DOWN, application_jar, runtime_root
from harness.debian import arm64_root
from harness.jars import files_of, tamper, write_files
from harness.jdks import find_jdk
from harness.launcher import Launcher
from harness.locks import read_lock, sha256_of
from harness.pages import code_blocks
from harness.process import run

BUILD_TIMEOUT = 3600
ARCHITECTURES = ["x86_64", pytest.param("aarch64", marks=pytest.mark.full("a second release build"))]
SOURCES = ["CMakeLists.txt", "LICENSE", "cmake", "config", "include", "launcher", "packaging"]
INSTALLED = ["bin/jlaunch", "share/bash-completion/completions/jlaunch"]
LICENCES = {"fmt", "json", "libdeflate", "libstdc++", "minizip", "openssl", "pugixml", "toml++", "zlib"}
FIXED_TIME = {"SOURCE_DATE_EPOCH": "1700000000"}


def make_release(checkout, output, architecture, **variables):
    command = [checkout / "packaging/release", "--output", output, architecture]
    return run(command, env={**os.environ, **FIXED_TIME, **variables}, timeout=BUILD_TIMEOUT)


def release(architecture="x86_64"):
    """dist/ for this tree, built once however many tests and processes ask."""
    if platform.machine() != "x86_64" or not shutil.which("micromamba"):
        raise Unavailable("a release is built on x86-64, with micromamba")

    def build(folder):
        make_release(ROOT, folder, architecture, CMAKE_CXX_COMPILER_LAUNCHER="ccache").ok()

    tree = [files_of(path) if path.is_dir() else path.read_bytes() for path in (ROOT / name for name in SOURCES)]
    return cached(f"release-{architecture}", build, recipe=digest(tree))


def copy_of_sources(folder):
    folder.mkdir()
    run(["cp", "-r", *SOURCES, folder], cwd=ROOT).ok()
    return folder


def locks_and_runs(launch, folder):
    jar = application_jar(folder / "libs/app.jar")
    launch("--lock", "-cp", "libs/*", "Server").ok()
    assert read_lock(folder)["entry"][0]["sha256"] == sha256_of(jar)
    result = launch().ok("libs/app.jar")
    tamper(jar, b"Server", b"Sorver")
    launch().refused("changed")
    return result


def check_installed(prefix, jdk, folder, *also):
    assert [name for name in [*INSTALLED, *also] if not (prefix / name).is_file()] == []
    locks_and_runs(Launcher(prefix / "bin/jlaunch", jdk, folder), folder)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_binary_is_small_stripped_and_needs_only_glibc_2_17(architecture):
    binary = release(architecture) / architecture / "jlaunch"
    assert binary.stat().st_size <= 4_000_000
    elf = run(["readelf", "--wide", "--dynamic", "--sections", "--segments", "--dyn-syms", binary]).ok("PIE").stdout
    glibc = r"lib(c|m|dl|pthread)\.so\.\d|ld-linux.*"
    assert [name for name in re.findall(r"Shared library: \[(.*)\]", elf) if not re.fullmatch(glibc, name)] == []
    assert max(int(minor) for minor in re.findall(r"@GLIBC_2\.(\d+)", elf)) <= 17
    assert not re.search(r"RPATH|RUNPATH|\.symtab|\.debug_|GNU_STACK.* RWE ", elf)
    assert re.findall(r"(?m)FUNC +(?:GLOBAL|WEAK) +DEFAULT +\d+ (.*)", elf) == []
    assert [path for path in (ROOT, Path.home() / ".cache") if f"{path}/".encode() in binary.read_bytes()] == []


def test_the_binary_keeps_the_sha_instructions():
    code = run(["sh", "-c", 'objdump -d --no-show-raw-insn "$0" | grep -c sha256rnds2', release() / "x86_64/jlaunch"])
    assert int(code.ok().stdout) > 0


def test_the_checksums_cover_every_file_and_the_licences_are_there():
    dist = release()
    checked = run(["sha256sum", "--check", "SHA256SUMS"], cwd=dist).ok().lines
    assert {line.removesuffix(": OK") for line in checked} == files_of(dist).keys() - {"SHA256SUMS"}
    assert {path.stem for path in (dist / "licenses").iterdir()} == {"jlaunch", *LICENCES}


def test_it_runs_as_pid_1_on_glibc_2_17(store, tmp_path):
    old = next(conda_prefix("glibc-2.17", "sysroot_linux-64=2.17").glob("*/sysroot/lib64"))
    java = runtime_root(find_jdk(25)) / JAVA_HOME[1:]
    if b"libstdc++.so" in (java / "lib/server/libjvm.so").read_bytes():
        raise Unavailable("this machine's JDK 25 needs more than glibc")
    names = ["ld-linux-x86-64.so.2", "libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1"]
    write_files(tmp_path / "lib64", {name: (old / name).read_bytes() for name in names})
    (tmp_path / "lib64" / names[0]).chmod(0o755)
    application_jar(tmp_path / "app.jar")
    shutil.copy(release() / "x86_64/jlaunch", tmp_path)
    steps = f"""FROM scratch
        COPY . /
        ENV JAVA_HOME={JAVA_HOME}
        RUN ["/jlaunch", "--lock", "-jar", "app.jar"]
        RUN ["/jlaunch", "--check"]
        ENTRYPOINT ["/jlaunch", "--"]"""
    with_java = f"--volume={java}:{JAVA_HOME}:ro"
    store.run(store.build(steps, tmp_path, with_java), options=[*LOCKED_DOWN, with_java]).ok("pid=1")


def test_installed_from_the_deb(jdk, tmp_path):
    command = code_blocks("install.md", "From a release")[0].splitlines()[0]
    # A root of its own, in which libc6 counts as installed, so that dpkg does check the dependency.
    write_files(tmp_path / "root/var/lib/dpkg", {"status": run(["dpkg", "--status", "libc6"]).ok().stdout})
    (tmp_path / "dist").symlink_to(release())
    dpkg = ["dpkg", f"--root={tmp_path}/root", f"--log={tmp_path}/log", "--force-not-root", "--path-include=*"]
    run([*dpkg, *command.split()[1:]], cwd=tmp_path).ok("Setting up jlaunch")
    assert run([*dpkg, "--verify", "jlaunch"]).ok().stdout == ""
    files = ["share/man/man1/jlaunch.1.gz", "share/zsh/vendor-completions/_jlaunch", "share/doc/jlaunch/copyright"]
    check_installed(tmp_path / "root/usr", jdk, tmp_path, *files)
    run([*dpkg, "--remove", "jlaunch"]).ok()
    assert not (tmp_path / "root/usr").exists()


def test_installed_from_the_tarball(jdk, tmp_path):
    command = code_blocks("install.md", "From a release")[0].splitlines()[1]
    (tmp_path / "dist").symlink_to(release())
    (tmp_path / "prefix").mkdir()
    run(command.replace("/usr/local", "prefix").split(), cwd=tmp_path).ok()
    files = ["share/man/man1/jlaunch.1", "share/zsh/site-functions/_jlaunch", "share/doc/jlaunch/licenses/openssl.txt"]
    check_installed(tmp_path / "prefix", jdk, tmp_path, *files)


def test_a_source_that_does_not_match_its_pin_stops_the_release(tmp_path):
    pins = [line.split() for line in (ROOT / "packaging/lib/sources.txt").read_text().splitlines() if line[0] != "#"]
    write_files(tmp_path / "cache/sources", {archive: "something else" for *_, archive in pins})
    result = make_release(ROOT, tmp_path / "dist", "x86_64", JLAUNCH_RELEASE_CACHE=str(tmp_path / "cache"))
    result.expect(1, pins[0][-1], "pinned hash")
    assert not (tmp_path / "dist").exists()


@pytest.mark.full("a whole build")
def test_installed_from_a_clone(jdk, tmp_path):
    run(["git", "clone", "--quiet", ROOT.as_uri(), tmp_path / "clone"]).ok()
    [commands] = code_blocks("install.md", "From source")
    script = commands.replace("/usr/local", str(tmp_path / "prefix"))
    run(["sh", "-ec", script], cwd=tmp_path / "clone", timeout=BUILD_TIMEOUT).ok()
    shutil.rmtree(tmp_path / "clone")
    check_installed(tmp_path / "prefix", jdk, tmp_path, "share/man/man1/jlaunch.1", "share/zsh/site-functions/_jlaunch")


@pytest.mark.full("a second release build, of the libraries too")
def test_building_twice_gives_the_same_bytes(tmp_path):
    first = release()
    elsewhere = {
        "JLAUNCH_RELEASE_CACHE": str(tmp_path / "cache"),
        "CMAKE_CXX_COMPILER_LAUNCHER": "",
        "TZ": "Asia/Tokyo",
    }
    make_release(copy_of_sources(tmp_path / "checkout"), tmp_path / "dist", "x86_64", **elsewhere).ok()
    assert (tmp_path / "dist/SHA256SUMS").read_text() == (first / "SHA256SUMS").read_text()


@pytest.mark.full("a second release build, run under emulation")
def test_aarch64_under_qemu_with_a_real_jre(jdk, tmp_path):
    if not shutil.which("qemu-aarch64-static"):
        raise Unavailable("qemu-aarch64-static is not installed; `tests/setup --full` installs it")
    root = arm64_root()
    binary = Launcher(release("aarch64") / "aarch64/jlaunch", jdk, tmp_path)
    emulator = ["qemu-aarch64-static", "-L", root]

    def launch(*words):
        return binary(*words, under=emulator, env={"JAVA_HOME": root / "usr/lib/jvm/java-17-openjdk-arm64"})

    launch("--check", "-cp", application_jar(tmp_path / "checked.jar"), "Server").ok()
    locks_and_runs(launch, tmp_path).ok("arch=aarch64")
