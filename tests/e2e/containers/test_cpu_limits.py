"""Hashing keeps to the container's CPU limit, and a launch works under the limits of either cgroup version."""

import os
import shutil
from pathlib import Path

import pytest

from harness.cache import Unavailable
from harness.containers import JAVA_HOME, application_jar, copy_shared_libraries, facts, runtime_root
from harness.debian import debian_kernel
from harness.jars import write_files
from harness.launcher import BINARY
from harness.process import run

# Locks two files that would take an hour to hash. No JVM starts, so each thread is one that hashes.
ENDLESS_LOCK = ["--lock", "--lockfile", "/tmp/lock", "--verify", "/ballast/*", "-cp", "/app/libs/*", "Server"]

GUEST_INIT = f"""#!/busybox sh
/busybox mkdir -p /proc /sys /dev /bin /ballast && /busybox --install -s /bin
mount -t proc none /proc && mount -t sysfs none /sys && mount -t devtmpfs none /dev
mount -t cgroup2 none /sys/fs/cgroup && mount -t tmpfs none /ballast && truncate -s 4096G /ballast/a /ballast/b
export JAVA_HOME={JAVA_HOME}
hashing_threads() {{
  /jlaunch {" ".join(f"'{word}'" for word in ENDLESS_LOCK)} 2>/tmp/errors &
  until [ "$(awk '/^rchar/ {{print $2}}' /proc/$!/io)" -gt 20000000 ]; do sleep 0.2; done
  ls /proc/$!/task | wc -l
  kill $!
}}
echo; echo "unlimited=$(hashing_threads)"
# The limits are a pod's, on the parent of the container's own group.
cd /sys/fs/cgroup && echo '+cpu +memory' >cgroup.subtree_control && mkdir -p pod/container
echo '100000 100000' >pod/cpu.max && echo 128M >pod/memory.max && echo $$ >pod/container/cgroup.procs
echo "limited=$(hashing_threads)"
echo '+cpu +memory' >pod/cgroup.subtree_control
echo '100000 100000' >pod/container/cpu.max && echo 128M >pod/container/memory.max
cd /app && /jlaunch --lock -cp 'libs/*' Server && unshare -pf --mount-proc /jlaunch -Xint
echo "status=$?"
poweroff -f
"""


@pytest.fixture
def hashing_threads(store, image, tmp_path):
    cpus = sorted(os.sched_getaffinity(0))
    if len(cpus) < 2:
        raise Unavailable("with one CPU a limit changes nothing")
    for name in "ab":
        os.truncate(write_files(tmp_path / "ballast", {name: ""}) / name, 1 << 42)

    def count(*options):
        plain = ["--entrypoint=jlaunch", "--workdir=/", f"--volume={tmp_path}/ballast:/ballast:ro"]
        plain.append(f"--cpuset-cpus={cpus[0]},{cpus[1]}")
        with store.start(image, *ENDLESS_LOCK, options=[*plain, *options]) as container:

            def running_pid():
                answer = store.podman("inspect", "--format={{.State.Pid}}", container.name)
                return answer.status == 0 and int(answer.stdout)

            process = Path(f"/proc/{container.wait_until(running_pid)}")
            container.wait_until(lambda: int((process / "io").read_text().split()[1]) > 20_000_000)
            return len(list((process / "task").iterdir()))

    return count


def test_hashing_keeps_to_the_limit_of_this_machines_cgroups(hashing_threads):
    assert (hashing_threads(), hashing_threads("--cpus=1"), hashing_threads("--cpus=1.5")) == (2, 1, 2)


@pytest.mark.parametrize(("limit", "threads"), [("max 100000", 2), ("50000 100000", 1)])
def test_hashing_reads_a_cpu_max_file(hashing_threads, tmp_path, limit, threads):
    cgroup = write_files(tmp_path / "cgroup", {"cpu.max": f"{limit}\n"})
    assert hashing_threads(f"--volume={cgroup}:/sys/fs/cgroup:ro") == threads


@pytest.mark.full("boots a kernel under emulation, since a machine has its controllers in one cgroup version only")
def test_under_the_limits_of_a_real_cgroup_v2(jdk, tmp_path):
    if not (shutil.which("qemu-system-x86_64") and shutil.which("busybox")):
        raise Unavailable("qemu-system-x86_64 or busybox is not installed; `tests/setup --full` installs them")
    root = shutil.copytree(runtime_root(jdk), tmp_path / "root", symlinks=True)
    application_jar(root / "app/libs/app.jar")
    shutil.copy(BINARY, root / "jlaunch")
    copy_shared_libraries(root, BINARY)
    shutil.copy(shutil.which("busybox"), root)
    (write_files(root, {"init": GUEST_INIT}) / "init").chmod(0o755)
    run(["sh", "-c", "find . | busybox cpio -o -H newc >../initrd"], cwd=root).ok()
    machine = ["qemu-system-x86_64", "-accel", "tcg", "-smp", "2", "-m", "1024", "-nic", "none", "-nographic"]
    boot = ["-no-reboot", "-kernel", debian_kernel(), "-initrd", tmp_path / "initrd"]
    result = run([*machine, *boot, "-append", "console=ttyS0 quiet panic=-1"], timeout=600).ok("status=0")
    seen = facts(result.stdout)
    assert (seen["unlimited"], seen["limited"], seen["pid"], seen["cpus"]) == ("2", "1", "1", "1")
    assert int(seen["heap"]) <= 64
