"""A file's bytes, within a limit; its text however Unicode was saved; and whether two paths lead to one file."""

from __future__ import annotations

import codecs
import os
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path

from buffkit import limits
from buffkit.authoring.tree import Unreadable

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    if not os.path.exists(path):
        raise Unreadable("there is no such file or folder")
    if not os.path.isfile(path):
        raise Unreadable("this is neither a file nor a folder")
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}") from None
    if len(data) > most:
        raise Unreadable(f"the file is larger than the limit of {most // 2**20} MiB; split it", (1, 1))
    return data


def unicode_encoding(data: bytes) -> str | None:
    """The encoding that shows in the first bytes, if one does."""
    marked = next((name for bom, name in _BOMS if data.startswith(bom)), None)
    # With no BOM, UTF-16 shows in the zero half of each ASCII character.
    even, odd = data[:400:2].count(0), data[1:400:2].count(0)
    if marked is not None or even == odd or max(even, odd) * 8 < len(data[:400]):
        return marked
    return "utf-16-be" if even > odd else "utf-16-le"


def decode(data: bytes) -> str:
    encoding = unicode_encoding(data) or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        lines = data[: error.start].decode(encoding, "ignore").split("\n")
        raise Unreadable(
            "the text is not UTF-8 or UTF-16; save the file as UTF-8", (len(lines), len(lines[-1]) + 1)
        ) from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def file_identity(path: str | Path) -> Hashable:
    """What `os.path.samefile` compares, as a key: equal whatever the links, or the case of a name on macOS.

    A file that does not exist yet is known by its folder and its name.
    """
    real = Path(os.path.realpath(path))
    with suppress(OSError):
        status = real.stat()
        # Some network drives give every file the number 0.
        if status.st_ino:
            return status.st_dev, status.st_ino
    return (file_identity(real.parent) if real.name else real.anchor), os.path.normcase(real.name)


def path_within(path: Path, folder: Path) -> Path | None:
    """The way from the folder to where the path really leads, or `None` if that is outside."""
    real, wanted = Path(os.path.realpath(path)), file_identity(folder)
    return next((real.relative_to(each) for each in (real, *real.parents) if file_identity(each) == wanted), None)
