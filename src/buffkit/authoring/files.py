"""A file's bytes, within a limit; its text; and whether two paths lead to one file."""

from __future__ import annotations

import json
import os
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path

from buffkit import limits
from buffkit.authoring.tree import Unreadable
from buffkit.errors import brief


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


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, with plain line ends. A BOM, or the zero bytes of UTF-16, count for more than `encoding`."""
    shown = json.detect_encoding(data)
    encoding = (encoding or shown) if shown == "utf-8" else shown
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        lines = data[: getattr(error, "start", 0)].decode(encoding, "ignore").split("\n")
        name = "UTF-8 or UTF-16" if encoding.startswith("utf-") else f"valid {brief(encoding)}"
        raise Unreadable(f"the text is not {name}; save the file as UTF-8", (len(lines), len(lines[-1]) + 1)) from None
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
