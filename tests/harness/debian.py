"""Debian's packages, unpacked and not installed: another architecture's, or a kernel."""

import re

from harness.cache import ROOT, cached
from harness.process import run


def unpacked_packages(name, architecture, *packages):
    """Returns a folder that holds the files of these packages of Debian 12, and the packages themselves."""

    def fetch(folder):
        wanted = [f"{package}/bookworm" for package in packages]
        run([ROOT / "packaging/lib/debian-get", architecture, *wanted], cwd=folder, timeout=900).ok()
        for package in folder.glob("*.deb"):
            run(["dpkg-deb", "--extract", package, folder]).ok()
        for link in [path for path in folder.rglob("*") if path.is_symlink()]:
            if (target := link.readlink()).is_absolute():
                link.unlink()
                link.symlink_to(folder / target.relative_to("/"))

    return cached(f"debian/{name}", fetch, recipe=" ".join(packages))


def arm64_root():
    packages = ["openjdk-17-jre-headless", "libc6", "libstdc++6", "libgcc-s1", "zlib1g"]
    return unpacked_packages("arm64", "arm64", *packages)


def debian_kernel():
    [latest] = unpacked_packages("kernel-name", "amd64", "linux-image-cloud-amd64").glob("*.deb")
    package = re.search(r"linux-image-\S+", run(["dpkg-deb", "--field", latest, "Depends"]).ok().stdout).group()
    return next(unpacked_packages("kernel", "amd64", package).glob("boot/vmlinuz-*"))
