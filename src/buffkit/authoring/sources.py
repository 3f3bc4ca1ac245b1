"""Finding the files of a content, and reading each by its kind."""

from __future__ import annotations

import copy
import io
import json
import os
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path

from buffkit import limits
from buffkit.actions.vocabulary import VERBS
from buffkit.authoring.dict_reader import read_dict
from buffkit.authoring.files import decode, file_identity, path_within, read_bytes
from buffkit.authoring.json_reader import parse_json, read_json
from buffkit.authoring.tables import is_table
from buffkit.authoring.tree import Mark, Unreadable, to_document
from buffkit.bundles import from_bundle
from buffkit.content.forms import Verbs
from buffkit.content.source import Document
from buffkit.errors import Problem, SaveError, UsageError, brief
from buffkit.snapshots.stored import KINDS, kind_of

SUFFIXES = (".yaml", ".yml", ".json")
_HEADING = re.compile(rf'\s*\{{\s*"buffkit"\s*:\s*"({"|".join(KINDS)})"')


def read_sources(
    sources: Sequence[object], problems: list[Problem], verbs: Verbs = VERBS
) -> tuple[list[Document], bool]:
    """The documents, and whether every source could be read."""
    documents: list[Document] = []
    unread: list[Problem] = []
    seen: set[Hashable] = set()
    tables: list[Path] = []
    order: dict[str, int] = {}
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
            if is_table(path):
                tables.append(path)
                order[str(path)] = len(documents)
                continue
            try:
                documents += _read_file(path, problems)
            except Unreadable as error:
                unread.append(Problem(error.message, str(path), *error.mark))
    problems += unread
    read, all_read = read_tables(tables, documents, problems, verbs, all_read=not unread)
    # Each table goes where its file came among the others, as the order of `rules` and of scenarios counts.
    ranked = [(order.get(table.file, len(documents)), table) for table in read]
    # A JSON object was read as content before a mapping showed that it holds records.
    mapped = {file_identity(file) for file in {table.file for table in read}}
    ranked += [pair for pair in enumerate(documents) if not mapped or file_identity(pair[1].file) not in mapped]
    return [document for _, document in sorted(ranked, key=lambda pair: pair[0])], all_read


def read_tables(
    files: Sequence[Path],
    documents: list[Document],
    problems: list[Problem],
    verbs: Verbs = VERBS,
    *,
    all_read: bool = True,
    within: Path | None = None,
) -> tuple[list[Document], bool]:
    """The documents in table files and in those that `documents` map, and whether everything has been read so far.

    This takes the `tables` sections out of `documents`. With `within`, no file outside that folder is read.
    """
    if not files and not any(isinstance(document.data, dict) and "tables" in document.data for document in documents):
        return [], all_read
    # Imported here, so that a bundle loads with the standard library alone.
    from buffkit.authoring.tables.table_files import TableReader

    reader = TableReader(documents, problems, verbs, all_read)
    return reader.read(files, within), reader.names.is_complete


def content_files(path: Path, problems: list[Problem], within: Path | None = None) -> list[Path]:
    """The files that `load` finds at a path. `is_table` tells which of them are for `read_tables`.

    With `within`, no link is followed out of that folder.
    """
    return _files(path, set(), problems, problems, within)


def _files(
    path: Path, seen: set[Hashable], unread: list[Problem], problems: list[Problem], within: Path | None = None
) -> list[Path]:
    if "\n" in str(path) or "\0" in str(path):
        raise UsageError(f"load takes the path of a file, not its text: {brief(str(path))}")
    if not os.path.isdir(path):
        return [path] if not path.name.startswith("~$") and _is_new(path, seen) else []
    was_seen = file_identity(path) in seen
    found = list(_walk(path, seen, unread, within))
    if not found and not was_seen:
        problems.append(
            Problem("this folder holds no YAML, JSON, CSV, TSV or xlsx file to load", str(path), warning=True)
        )
    return found


def _is_new(path: Path, seen: set[Hashable]) -> bool:
    """A file is read once, however many ways lead to it; this also ends a loop of links."""
    identity = file_identity(path)
    is_new = identity not in seen
    seen.add(identity)
    return is_new


def _walk(folder: Path, seen: set[Hashable], unread: list[Problem], within: Path | None) -> Iterator[Path]:
    if not _is_new(folder, seen):
        return
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        unread.append(Problem(f"cannot be read: {error.strerror}", str(folder)))
        return
    for path in (folder / name for name in names if not name.startswith((".", "_", "~$"))):
        if within is not None and path_within(path, within) is None:
            unread.append(Problem("this link leads out of the folder, so it is not opened", str(path), warning=True))
        elif os.path.isdir(path):
            yield from _walk(path, seen, unread, within)
        elif _is_content(path) and _is_new(path, seen):
            yield path


def _is_content(path: Path) -> bool:
    return stored_kind(path) is None if path.suffix.lower() in SUFFIXES else is_table(path)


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
