"""Finding the files of a content, and decoding them however they were saved."""

from __future__ import annotations

import codecs
import copy
import io
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from buffkit import limits
from buffkit.authoring.dict_reader import read_dict
from buffkit.authoring.json_reader import parse_json, read_json
from buffkit.authoring.tree import Mark, Unreadable, to_document
from buffkit.content.source import Document
from buffkit.errors import Problem, SaveError, UsageError, brief
from buffkit.snapshots.stored import KINDS, kind_of
from buffkit.world.bundles import from_bundle

SUFFIXES = (".yaml", ".yml", ".json")
_HEADING = re.compile(rf'\s*\{{\s*"buffkit"\s*:\s*"({"|".join(KINDS)})"')
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_sources(sources: Sequence[object], problems: list[Problem]) -> tuple[list[Document], bool]:
    """The documents, and whether every source could be read."""
    documents: list[Document] = []
    unread: list[Problem] = []
    seen: set[str] = set()
    for index, source in enumerate(sources):
        if isinstance(source, Mapping):
            name = "<dict>" if len(sources) == 1 else f"<dict {index + 1}>"
            try:
                documents += (
                    _unbundle(copy.deepcopy(source)) if kind_of(source) else [read_dict(name, source, problems)]
                )
            except Unreadable as error:
                unread.append(Problem(error.message, name))
            continue
        if not isinstance(source, (str, os.PathLike)):
            raise UsageError(
                f"load takes files, folders and dicts, each as an argument of its own, but got {brief(source)}"
            )
        for path in _files(Path(source), seen, unread, problems):
            try:
                documents += _read_file(path, problems)
            except Unreadable as error:
                unread.append(Problem(error.message, str(path), *error.mark))
    problems += unread
    return documents, not unread


def _files(path: Path, seen: set[str], unread: list[Problem], problems: list[Problem]) -> list[Path]:
    if "\n" in str(path) or "\0" in str(path):
        raise UsageError(f"load takes the path of a file, not its text: {brief(str(path))}")
    if not os.path.isdir(path):
        return [path] if _is_new(path, seen) else []
    was_seen = os.path.realpath(path) in seen
    found = list(_walk(path, seen, unread))
    if not found and not was_seen:
        problems.append(Problem(f"this folder holds no {', '.join(SUFFIXES)} file to load", str(path), warning=True))
    return found


def _is_new(path: Path, seen: set[str]) -> bool:
    """A file is read once, however many ways lead to it; this also ends a loop of links."""
    real = os.path.realpath(path)
    is_new = real not in seen
    seen.add(real)
    return is_new


def _walk(folder: Path, seen: set[str], unread: list[Problem]) -> Iterator[Path]:
    if not _is_new(folder, seen):
        return
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        unread.append(Problem(f"cannot be read: {error.strerror}", str(folder)))
        return
    for path in (folder / name for name in names if not name.startswith((".", "_"))):
        if os.path.isdir(path):
            yield from _walk(path, seen, unread)
        elif path.suffix.lower() in SUFFIXES and stored_kind(path) is None and _is_new(path, seen):
            yield path


def _read_file(path: Path, problems: list[Problem]) -> list[Document]:
    def complain(mark: Mark, message: str) -> None:
        problems.append(Problem(message, str(path), *mark))

    kind = stored_kind(path)
    if kind == "bundle":
        return _unbundle(parse_json(decode(read_bytes(path, limits.BUNDLE_BYTES))))
    if kind is not None:
        raise Unreadable(f"this is a buffkit {kind}, not content")
    text = decode(read_bytes(path))
    if path.suffix.lower() == ".json":
        roots = read_json(text)
    else:
        # Imported here, so that a bundle loads with the standard library alone.
        from buffkit.authoring.yaml_reader import read_yaml

        roots = read_yaml(text, complain)
    return [to_document(str(path), root, problems) for root in roots]


def stored_kind(path: Path) -> str | None:
    """Whether a file is a "save", a "bundle" or a "recording", whole or not, whatever it is called."""
    try:
        with path.open("rb") if os.path.isfile(path) else io.BytesIO() as file:
            head = file.read(256)
            text = head.decode(json.detect_encoding(head), "ignore")
            if match := _HEADING.match(text):
                return match[1]
            # The keys may have been put in another order.
            data = head + file.read(limits.BUNDLE_BYTES) if text.lstrip().startswith("{") else b""
        return kind_of(json.loads(data)) if b"buffkit" in data.replace(b"\0", b"") else None
    except (OSError, ValueError, RecursionError):
        return None


def _unbundle(data: object) -> list[Document]:
    try:
        return from_bundle(data)
    except SaveError as error:
        raise Unreadable(str(error)) from None
    except (TypeError, ValueError, LookupError, RecursionError):
        raise Unreadable("this bundle is damaged; build it again") from None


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


def decode(data: bytes) -> str:
    encoding = next((name for bom, name in _BOMS if data.startswith(bom)), None)
    if encoding is None:
        # With no BOM, UTF-16 shows in the zero half of each ASCII character.
        even, odd = data[:400:2].count(0), data[1:400:2].count(0)
        encoding = "utf-8" if even == odd else "utf-16-be" if even > odd else "utf-16-le"
        if max(even, odd) * 8 < len(data[:400]):
            encoding = "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        lines = data[: error.start].decode(encoding, "ignore").split("\n")
        raise Unreadable(
            "the text is not UTF-8 or UTF-16; save the file as UTF-8", (len(lines), len(lines[-1]) + 1)
        ) from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
