"""Wrappers for a launcher's `under=`, which take something away from the process."""

import os

from harness.cache import Unavailable
from harness.process import run

# Input past a limit must be refused within these.
CAPPED = ["prlimit", f"--data={2**30}", "--cpu=10"]
FEW_DESCRIPTORS = ["prlimit", "--nofile=64"]


def _working(wrapper, purpose):
    trial = run([*wrapper, "true"])
    if trial.status != 0:
        raise Unavailable(f"cannot {purpose} here: {trial.stderr.strip()}")
    return wrapper


def _without(*capabilities):
    dropped = ",".join(f"-{name}" for name in capabilities)
    return ["setpriv", f"--bounding-set={dropped}", f"--inh-caps={dropped}"]


def bound_by_permissions():
    """Makes file modes count for root too."""
    return _working(_without("dac_override", "dac_read_search"), "drop capabilities") if os.geteuid() == 0 else []


def no_spare_threads():
    # The kernel does not hold root to the limit.
    not_root = (
        [*_without("sys_resource", "sys_admin"), "--ruid=65534", "--securebits=+no_setuid_fixup"]
        if os.geteuid() == 0
        else []
    )
    return _working([*not_root, "prlimit", "--nproc=1"], "limit threads")


def on_a_full_disk(folder, copy_to):
    """The process sees `folder` on a file system with no room left. What it then holds is copied to `copy_to`."""
    script = """
        folder=$1 copy=$2; shift 2
        cp -a "$folder" "$copy" && mount -t tmpfs -o size=1m none "$folder" && cp -a "$copy/." "$folder" || exit 99
        head -c 2M /dev/zero 2>/dev/null >"$folder/filler"
        "$@"; status=$?
        rm -r "$folder/filler" "$copy"; cp -a "$folder" "$copy"; exit $status
    """
    private_mounts = _working(["unshare", "--map-root-user", "--mount"], "make a mount namespace")
    return [*private_mounts, "sh", "-c", script, "sh", folder, copy_to]
