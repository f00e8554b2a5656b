"""--root, and the recipes that end in an image."""

import json
import shutil
import tarfile

import pytest

from harness.jars import tamper, write_files
from harness.launcher import BINARY
from harness.locks import locked_paths, read_lock, sha256_of
from harness.pages import code_blocks
from harness.probe import marked_jar, probe_classes
from harness.process import run
from harness.projects import maven_shop, run_tool
from harness.staged import moved_lock

FOUND = "found: cli zeta alpha native nightly."
JIB_OPTIONS = ["-Djib.from.image=scratch", "-Djib.disableUpdateChecks=true"]


def unpack_image(tar, root):
    """Returns the image's configuration, and the file names in each layer."""
    layers = []
    with tarfile.open(tar) as image:
        manifest = json.load(image.extractfile("manifest.json"))[0]
        for name in manifest["Layers"]:
            with tarfile.open(fileobj=image.extractfile(name)) as layer:
                layer.extractall(root)
                layers.append([member.name for member in layer if member.isfile()])
        return json.load(image.extractfile(manifest["Config"]))["config"], layers


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The project after one Maven run, with both recipes in its POM and Jib's plain image beside the recipe's."""
    folder = maven_shop(tmp_path_factory.mktemp("jib") / "shop")
    plugins = code_blocks("recipes.md", "In mvn package")[0] + code_blocks("recipes.md", "In a single Jib build")[0]
    plain = """<execution><id>plain</id><phase>package</phase><goals><goal>buildTar</goal></goals>
        <configuration combine.self="override"><outputPaths><tar>target/plain.tar</tar></outputPaths>
        <container><expandClasspathDependencies>true</expandClasspathDependencies></container></configuration>
        </execution><execution><phase>package</phase><goals><goal>buildTar</goal></goals></execution>"""
    jib = "<artifactId>jib-maven-plugin</artifactId>"
    plugins = plugins.replace(jib, f"{jib}<executions>{plain}</executions>")
    pom = folder / "cli/pom.xml"
    pom.write_text(pom.read_text().replace("</project>", f"<build><plugins>{plugins}</plugins></build></project>"))
    (folder / "cli/src/main/jib/usr/local/bin").mkdir(parents=True)
    shutil.copy(BINARY, folder / "cli/src/main/jib/usr/local/bin/jlaunch")
    run_tool("mvn", "-B", "-q", "-pl", "cli", "-am", *JIB_OPTIONS, "package", cwd=folder).ok()
    return folder / "cli/target"


def test_the_recipe_for_mvn_package(shop, jlaunch, tmp_path):
    jlaunch(*moved_lock(shop / "app", tmp_path / "moved")).ok(FOUND)


def test_the_recipe_for_jib(shop, jdk, tmp_path):
    config, layers = unpack_image(shop / "jib-image.tar", tmp_path)
    command = [f"{tmp_path}{word}" if word.startswith("/") else word for word in config["Entrypoint"]]
    run(command, env=jdk.environment()).ok(FOUND)
    (dependencies,) = [layer for layer in layers if any(name.endswith("native-2.0-linux.jar") for name in layer)]
    assert all(name.startswith("opt/shop/lib/") for name in dependencies)


def test_jibs_own_layout_is_locked_from_outside(shop, jlaunch, tmp_path):
    unpack_image(shop / "plain.tar", tmp_path / "rootfs")
    run_tool("sh", "-ec", code_blocks("builds.md", "An image's tree")[0], cwd=tmp_path).ok("rootfs/app/jlaunch.lock")
    app = tmp_path / "rootfs/app"
    assert [f"/app/{path}" for path in locked_paths(app)] == (app / "jib-classpath-file").read_text().split(":")
    jlaunch(cwd=app).ok(FOUND)


@pytest.fixture
def root(tmp_path):
    """A tree in which every path that matters passes through an absolute link, to places that this machine has too."""
    root = tmp_path / "rootfs"
    write_files(root / "usr/classes", probe_classes())
    write_files(root, {"etc/who": "linked", "etc/options": "-Da=b -cp /app/classes:/app/libs/*"})
    marked_jar(root / "usr/share/java/a.jar", "/usr/share/java/b.jar")
    marked_jar(root / "usr/share/java/b.jar")
    (root / "app/libs").mkdir(parents=True)
    (root / "app/libs/a.jar").symlink_to("/usr/share/java/a.jar")
    (root / "app/classes").symlink_to("../../../../usr/classes")
    (root / "app/options").symlink_to("/etc/options")
    (root / "usr/classes/who.txt").symlink_to("/etc/who")
    return root


@pytest.mark.parametrize("lockfile", ["/app/jlaunch.lock", "rootfs/app/jlaunch.lock"])
def test_links_and_argument_files_are_resolved_inside_the_tree(jlaunch, root, lockfile):
    jlaunch("--lock", "@/app/options", "--lockfile", lockfile, "--root", "rootfs", "Find").ok()
    lock = read_lock(root / "app")
    assert locked_paths(root / "app") == ["classes", "libs/a.jar", "/usr/share/java/b.jar"]
    assert [entry["sha256"] for entry in lock["entry"][1:]] == [
        sha256_of(root / f"usr/share/java/{n}.jar") for n in "ab"
    ]
    assert (lock["jvm_options"], lock["wildcards"]) == (["-Da=b"], ["libs/*"])


def test_the_lock_verifies_inside_the_tree(jlaunch, jdk, root):
    jlaunch("--lock", "--root", "..", "@options", "Find", cwd=root / "app").ok()
    if run(["unshare", "--map-root-user", "--mount", "true"]).status != 0:
        pytest.skip("cannot make a mount namespace here")
    # The tree gets this machine's libraries and JDK, and becomes "/".
    folders = [
        "/lib",
        "/lib64",
        "/usr/lib",
        "/proc",
        jdk.home,
        *(p for p in ["/etc/java-17-openjdk"] if jdk.release == 17),
    ]
    script = """for d; do [ ! -d "$d" ] || { mkdir -p ".$d" && mount --rbind "$d" ".$d"; }; done
        exec chroot . /jlaunch --lockfile /app/jlaunch.lock"""
    shutil.copy(BINARY, root / "jlaunch")
    inside = ["unshare", "--map-root-user", "--mount", "sh", "-ec", script, "sh", *folders]
    environment = jdk.environment({"PATH": "/usr/sbin:/usr/bin:/bin"})
    run(inside, cwd=root, env=environment).ok("found: linked a b.")
    tamper(root / "etc/who", b"linked", b"LINKED")
    run(inside, cwd=root, env=environment).expect(78, "classes")


def test_a_file_that_only_this_machine_has_is_not_seen(jlaunch, root, tmp_path):
    write_files(tmp_path, {"options": "-cp /app/classes"})
    jlaunch("--lock", "--root", "rootfs", f"@{tmp_path}/options", "Find").expect(2, "options")
    jlaunch("--lock", "--root", "absent", "Find").expect(2, "absent")


def test_a_link_loop_is_refused(jlaunch, root):
    (root / "app/libs/loop.jar").symlink_to("/app/libs/loop.jar")
    assert jlaunch("--lock", "--root", "rootfs", "@/app/options", "Find").status in (1, 2)
    assert not (root / "jlaunch.lock").exists()
