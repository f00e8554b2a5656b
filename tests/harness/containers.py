"""Real containers, from buildah and podman with runc. Images start FROM scratch, so no registry is needed."""

import contextlib
import functools
import itertools
import os
import re
import shutil
import tempfile
from pathlib import Path

from harness.cache import Unavailable, cached, digest
from harness.jars import write_jar
from harness.javac import compile_fixture
from harness.launcher import BINARY
from harness.process import Process, run

JAVA_HOME = "/opt/java"
MODULES = ("java.base", "java.instrument", "jdk.jcmd")
# Parts of glibc that the release binary names, and a JDK built on a recent glibc does not.
RELEASE_LIBRARIES = ("libpthread.so.0", "libdl.so.2")
# What a strict pod gets: no root, no privileges, and nowhere to write, not even /tmp.
LOCKED_DOWN = ["--user=65532:65532", "--read-only", "--read-only-tmpfs=false", "--cap-drop=all"]
LOCKED_DOWN += ["--security-opt=no-new-privileges"]


def copy_shared_libraries(root, *programs):
    for library in set(re.findall(r"\s(/(?:usr/)?lib[^ :]+) \(", run(["ldd", *programs]).stdout)):
        if not library.startswith("/usr/lib/jvm/"):
            (root / library[1:]).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(library, root / library[1:])


def runtime_root(jdk, modules=MODULES):
    """A root file system with a jlinked runtime, the libraries that it needs, and /tmp. It has no shell."""

    def make(root):
        home = root / JAVA_HOME[1:]
        slim = ["--no-man-pages", "--no-header-files", "--add-modules", ",".join(modules)]
        run([jdk.tool("jlink"), "-J-XX:TieredStopAtLevel=1", *slim, "--output", home]).ok()
        copy_shared_libraries(root, home / "bin/java", *home.glob("lib/**/*.so"))
        libc = next(root.rglob("libc.so.6"))
        for name in RELEASE_LIBRARIES:
            shutil.copy(Path("/", libc.relative_to(root)).with_name(name), libc.parent)
        (root / "tmp").mkdir()
        (root / "tmp").chmod(0o1777)

    notes = (jdk.home / "release").read_text()
    return cached(f"roots/{jdk.release}-{digest(sorted(modules))}", make, recipe=digest(notes, RELEASE_LIBRARIES))


class Store:
    """A private image store. Leaving the `with` block removes its containers, mounts and files."""

    def __init__(self, parent="/tmp"):
        # Not under tmp_path: podman refuses a long run root.
        self.folder = Path(tempfile.mkdtemp(prefix="store-", dir=parent))
        self._places = ["--root", self.folder / "root", "--runroot", self.folder / "run", "--storage-driver=overlay"]
        self._numbers = itertools.count()
        self._runtimes = {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.podman("rm", "--all", "--force", "--time=0")
        mounts = [line.split()[1] for line in Path("/proc/self/mounts").read_text().splitlines()]
        for mount in sorted((each for each in mounts if Path(each).is_relative_to(self.folder)), reverse=True):
            run(["umount", mount]).ok()
        shutil.rmtree(self.folder)

    def _podman(self):
        own_state = ["--tmpdir", self.folder / "state", "--events-backend=none", "--cgroup-manager=cgroupfs"]
        return ["podman", *self._places, *own_state, "--runtime=runc"]

    def podman(self, *arguments):
        return run([*self._podman(), *arguments])

    def build(self, containerfile, context, *options):
        """Builds a Containerfile, given as text, and returns the image's name."""
        image = f"localhost/image-{next(self._numbers)}"
        (self.folder / "Containerfile").write_text(containerfile)
        bud = ["buildah", *self._places, "bud", "--runtime=runc", "--pull-never", "--network=none"]
        run(
            [*bud, "--cgroup-manager=cgroupfs", *options, "-t", image, "-f", self.folder / "Containerfile", context]
        ).ok()
        return image

    def runtime_image(self, jdk, modules=MODULES):
        """runtime_root as an image, with JAVA_HOME and PATH set as JRE images set them. It does not hold jlaunch."""
        key = (jdk, tuple(modules))
        if key not in self._runtimes:
            settings = f"ENV JAVA_HOME={JAVA_HOME} PATH={JAVA_HOME}/bin:/usr/local/bin:/usr/bin:/bin"
            self._runtimes[key] = self.build(f"FROM scratch\nCOPY . /\n{settings}", runtime_root(jdk, modules))
        return self._runtimes[key]

    def build_on_runtime(self, jdk, steps, context, *options, modules=MODULES):
        """Builds `steps` on runtime_image, with jlaunch on PATH. With no shell, RUN takes its JSON form."""
        shutil.copy(BINARY, context / "jlaunch")
        start = f"FROM {self.runtime_image(jdk, modules)}\nCOPY jlaunch /usr/local/bin/\n"
        return self.build(start + steps, context, *options)

    def _run_command(self, image, arguments, options, env):
        # podman's default limits are above what root may set without CAP_SYS_RESOURCE.
        limits = ["--ulimit=nofile=4096:4096", "--ulimit=nproc=4096:4096"]
        network = [] if "--network=host" in options else ["--network=none"]
        variables = [f"--env={name}={value}" for name, value in (env or {}).items()]
        start = ["run", "--rm", "--pull=never", "--http-proxy=false", *limits, *network, *variables, *options]
        return [*self._podman(), *start, image, *arguments]

    def run(self, image, *arguments, options=(), env=None):
        """Runs a container to its end. `options` are podman's."""
        return run(self._run_command(image, arguments, options, env))

    @contextlib.contextmanager
    def start(self, image, *arguments, options=(), env=None):
        """Yields a Process that has the container's output and exit status, and its `name` for podman."""
        name = f"container-{next(self._numbers)}"
        with Process(self._run_command(image, arguments, [f"--name={name}", *options], env)) as process:
            process.name = name
            try:
                yield process
            finally:
                if process.so_far().status is None:
                    self.podman("rm", "--force", "--ignore", "--time=0", name)


@functools.cache
def _obstacle():
    if missing := [tool for tool in ("buildah", "podman", "runc", "busybox") if not shutil.which(tool)]:
        return f"{', '.join(missing)} not installed"
    if os.geteuid() != 0:
        return "they need root"
    with Store() as store:
        (store.folder / "trial").mkdir()
        shutil.copy(shutil.which("busybox"), store.folder / "trial/true")
        trial = store.run(store.folder / "trial", "/true", options=["--rootfs"])
    return trial.stderr.strip() if trial.status != 0 else None


def require_containers():
    """Skips the test where this machine cannot run even a container that has nothing of ours."""
    if _obstacle():
        raise Unavailable(f"cannot run containers here: {_obstacle()}")


def open_store(parent="/tmp"):
    require_containers()
    return Store(parent)


def application_jar(path):
    """A jar with Server (its main class), Waiter (its agent) and Orphans, from tests/fixtures/container."""
    return write_jar(path, compile_fixture("container"), manifest={"Main-Class": "Server", "Premain-Class": "Waiter"})


def facts(text):
    """What Server or Orphans printed, as a dict."""
    return dict(line.split("=", 1) for line in text.splitlines() if "=" in line)
