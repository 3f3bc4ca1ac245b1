"""A bundle: validated content as one piece of strict JSON, which loads with no parser but the standard library's."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from buffkit.content.source import Document, Path
from buffkit.snapshots.stored import BROKEN_SEAL, Json, Stored, as_sealed, check_heading, seal, write_whole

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
    seals = [seal(_sealed_fields(part), in_order=True) for part in parts]
    return {"buffkit": "bundle", "format": BUNDLE_FORMAT, "documents": parts, "seals": seals}


def _sealed_fields(part: Json) -> list[object]:
    return [part.get(key) for key in ["file", "data", "marks", "endless", *(["sheet"] if "sheet" in part else [])]]


def _part(document: Document, file: str) -> Json:
    """What JSON or JavaScript would spoil is kept beside the data, by path.

    `endless` has the numbers that are not finite and the integers that no float holds. `orders` has the keys of each
    map with a numeral among them, as JavaScript moves those keys to the front.
    """
    endless: list[object] = []
    orders: list[object] = []

    def strict(value: object, path: Path) -> object:
        if isinstance(value, dict):
            if len(value) > 1 and any(key.isdigit() for key in value):
                orders.append([list(path), list(value)])
            return {key: strict(item, (*path, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [strict(item, (*path, index)) for index, item in enumerate(value)]
        if (isinstance(value, float) and not math.isfinite(value)) or (
            type(value) is int and write_whole(value) != value
        ):
            endless.append([list(path), str(value)])
            return None
        return value

    marks = [number for path in _paths(document.data) for number in document.mark(path)]
    part = {"file": file, "data": strict(document.data, ()), "marks": marks, "endless": endless}
    if orders:
        part["orders"] = orders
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
    _restore_orders(part)
    fields = as_sealed(_sealed_fields(part.value), expected, in_order=True)
    if fields is BROKEN_SEAL:
        raise part.error(f"the part built from {file} has been changed since; edit that file and build again")
    data, marks, endless = fields[1:4]
    for path, number in endless:
        _at(data, path[:-1])[path[-1]] = int(number) if number[-1].isdigit() else float(number)
    positions = zip(marks[::2], marks[1::2], strict=True)
    sheet = part.field("sheet").text() if "sheet" in part.value else None
    return Document(file, data, dict(zip(_paths(data), positions, strict=True)), is_validated=True, sheet=sheet)


def _restore_orders(part: Stored) -> None:
    """`orders` needs no seal of its own, since a wrong order breaks that of the data."""
    for order in part.field("orders").items():
        with suppress(LookupError, TypeError, ValueError, AttributeError):
            path, keys = order.value
            holder = _at(part.field("data").value, path)
            for key in keys:
                holder[key] = holder.pop(key)


def _at(data: Any, path: list[str | int]) -> Any:
    for step in path:
        data = data[step]
    return data
