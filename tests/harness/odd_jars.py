"""Unusual zip files, made from bytes. Each holds who.txt, whose text is "odd" in the copy that the JVM takes."""

import io
import struct
import warnings
import zipfile
from unittest import mock

from harness.jars import MANIFEST, manifest_bytes
from harness.probe import probe_classes

SCRIPT = b'#!/bin/sh\nexec java -jar "$0" "$@"\n'
CENTRAL_HEADER = b"PK\x01\x02"
END_RECORD = b"PK\x05\x06"


def zip_bytes(entries):
    """A zip of stored (name, data) pairs, in which a name may repeat."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(), zipfile.ZipFile(buffer, "w") as archive:
        warnings.simplefilter("ignore")
        for name, data in entries:
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


def _plain(*before, who="odd"):
    runnable = [(MANIFEST, manifest_bytes({"Main-Class": "Find"})), ("Find.class", probe_classes()["Find.class"])]
    return zip_bytes([*runnable, *before, ("who.txt", who), ("spare.txt", "spare")])


def _zip64():
    with mock.patch("zipfile.ZIP_FILECOUNT_LIMIT", 1):
        return _patched(END_RECORD, 8, "<HHII", 0xFFFF, 0xFFFF, 0xFFFFFFFF, 0xFFFFFFFF)


def _patched(signature, offset, layout, *values):
    """Overwrites fields of the last record that has this signature."""
    data = bytearray(_plain())
    struct.pack_into(layout, data, data.rindex(signature) + offset, *values)
    return bytes(data)


LOADED = {
    "script-in-front": lambda: SCRIPT + _plain(),
    "comment": lambda: _patched(END_RECORD, 20, "<H", 7) + b"comment",
    "zip64": _zip64,
    "100-trailing-bytes": lambda: _plain() + bytes(100),
    "repeated-entry": lambda: _plain(("who.txt", "first")),
    "two-zips-joined": lambda: _plain(who="first") + _plain(),
    "wrong-crc": lambda: _plain(who="ODD").replace(b"ODD", b"odd"),
    "other-local-name": lambda: _plain().replace(b"who.txtodd", b"why.txtodd"),
    "entry-count-too-low": lambda: _patched(END_RECORD, 8, "<HH", 1, 1),
}

SKIPPED = {
    "zip64-behind-a-script": lambda: SCRIPT + _zip64(),
    "70000-trailing-bytes": lambda: _plain() + bytes(70_000),
    "empty-file": lambda: b"",
    "not-a-zip": lambda: b"<html>404 Not Found</html>\n",
    "truncated": lambda: _plain()[:-40],
    "encrypted-entry": lambda: _patched(CENTRAL_HEADER, 8, "<H", 1),
    "unsupported-method": lambda: _patched(CENTRAL_HEADER, 10, "<H", zipfile.ZIP_BZIP2),
}


def latin1_entry_name():
    """Loaded on 8, and skipped from 11 on."""
    return _plain().replace(b"spare.txt", b"sp\xe4re.txt")
