"""Writing jars and folders. A "content" is a dict of names to text or bytes, a folder, or a jar."""

import os
import shutil
import zipfile
from pathlib import Path

MANIFEST = "META-INF/MANIFEST.MF"


def files_of(*contents):
    """Merges contents into one dict of names to bytes; a later one wins."""
    files = {}
    for content in contents:
        if isinstance(content, dict):
            files |= {name: data.encode() if isinstance(data, str) else data for name, data in content.items()}
        elif content.is_dir():
            paths = sorted(path for path in content.rglob("*") if path.is_file())
            files |= {str(path.relative_to(content)): path.read_bytes() for path in paths}
        else:
            with zipfile.ZipFile(content) as jar:
                files |= {name: jar.read(name) for name in jar.namelist() if not name.endswith("/")}
    return files


def write_files(folder, *contents):
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files_of(*contents).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def manifest_bytes(attributes):
    lines = (f"{name}: {value}".encode() for name, value in {"Manifest-Version": "1.0", **attributes}.items())
    folded = (b"\r\n ".join(line[at : at + 70] for at in range(0, len(line), 70)) for line in lines)
    return b"\r\n".join(folded) + b"\r\n\r\n"


def write_jar(path, *contents, manifest=None, compression=zipfile.ZIP_DEFLATED):
    """Writes a jar whose bytes depend on its contents alone, with folder entries as build tools write them.

    manifest is a dict of attributes, such as {"Main-Class": "Main"}.
    """
    files = files_of(*contents)
    if manifest is not None:
        files.pop(MANIFEST, None)
        files = {MANIFEST: manifest_bytes(manifest), **files}
    entries = {}
    for name, data in files.items():
        entries |= {f"{parent}/": b"" for parent in reversed(Path(name).parents) if parent.name}
        entries[name] = data
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as jar:
        for name, data in entries.items():
            jar.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_STORED if name.endswith("/") else compression)
    return path


def copy_jars(folder, *jars):
    folder.mkdir(parents=True, exist_ok=True)
    return [Path(shutil.copy(jar, folder)) for jar in jars]


def link_jars(folder, *jars):
    """As copy_jars, but costs nothing for large applications. The links share the originals' bytes: never write."""
    folder.mkdir(parents=True, exist_ok=True)
    for jar in jars:
        try:
            os.link(jar.resolve(), folder / jar.name)
        except OSError:  # another file system
            shutil.copy(jar, folder)
    return [folder / jar.name for jar in jars]


def tamper(path, old, new):
    """Replaces some bytes of a file, keeping its size and mtime."""
    before = path.stat()
    data = path.read_bytes()
    assert old in data and len(old) == len(new) and old != new
    path.unlink()  # it may be a link into the cache
    path.write_bytes(data.replace(old, new, 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
