"""A bundle: validated content as one piece of strict JSON, which loads with no parser but the standard library's."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, cast

from buffkit.content.source import Document, Path
from buffkit.snapshots.stored import Json, Stored, check_heading, seal

BUNDLE_FORMAT = 1


def _paths(value: object) -> list[Path]:
    """Of the value and of all that is in it, depth first."""
    found: list[Path] = [()]

    def walk(holder: object, path: Path) -> None:
        for key, item in holder.items() if isinstance(holder, dict) else enumerate(cast(list[object], holder)):
            found.append((*path, key))
            if isinstance(item, (dict, list)):
                walk(item, found[-1])

    if isinstance(value, (dict, list)):
        walk(value, ())
    return found


def to_bundle(documents: list[Document], rename: Callable[[str], str]) -> Json:
    """`rename` gives each file the name that errors in a shipped game are to show."""
    parts = [_part(document, rename(document.file)) for document in documents]
    return {"buffkit": "bundle", "format": BUNDLE_FORMAT, "documents": parts, "seals": list(map(_seal, parts))}


def _seal(part: Json) -> str:
    keys = ["file", "data", "marks", "endless", *(["sheet"] if "sheet" in part else [])]
    return seal([part.get(key) for key in keys], in_order=True)


def _part(document: Document, file: str) -> Json:
    endless: list[object] = []

    def strict(value: object, path: Path) -> object:
        if isinstance(value, dict):
            return {key: strict(item, (*path, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [strict(item, (*path, index)) for index, item in enumerate(value)]
        if isinstance(value, float) and not math.isfinite(value):
            endless.append([list(path), str(value)])
            return None
        return value

    marks = [number for path in _paths(document.data) for number in document.mark(path)]
    part = {"file": file, "data": strict(document.data, ()), "marks": marks, "endless": endless}
    return part if document.sheet is None else {**part, "sheet": document.sheet}


def from_bundle(data: object) -> list[Document]:
    """Raises `SaveError` for anything but a bundle just as it was built."""
    check_heading(data, "bundle", BUNDLE_FORMAT)
    bundle = Stored(data, "")
    parts, seals = bundle.field("documents").items(), bundle.field("seals").items()
    if len(parts) != len(seals):
        raise bundle.field("documents").error("a part has been added or taken out since the bundle was built")
    return [_document(part, expected.text()) for part, expected in zip(parts, seals, strict=True)]


def _document(part: Stored, expected: str) -> Document:
    file = part.field("file").text()
    if _seal(part.value) != expected:
        raise part.error(f"the part built from {file} has been changed since; edit that file and build again")
    data = part.field("data").value
    for path, number in part.field("endless").value:
        holder: Any = data
        for step in path[:-1]:
            holder = holder[step]
        holder[path[-1]] = float(number)
    marks = part.field("marks").value
    positions = zip(marks[::2], marks[1::2], strict=True)
    sheet = part.field("sheet").text() if "sheet" in part.value else None
    return Document(file, data, dict(zip(_paths(data), positions, strict=True)), is_validated=True, sheet=sheet)
