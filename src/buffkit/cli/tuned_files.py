"""`tune --write`: putting new numbers in a content's files, and changing nothing else in them."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from buffkit import Content, ContentError, SaveError, load
from buffkit.authoring.files import decode, read_bytes
from buffkit.authoring.sources import stored_kind
from buffkit.authoring.tree import Unreadable
from buffkit.balance.field_paths import with_value_in
from buffkit.balance.tuning.goals import Knob, Point, with_point
from buffkit.balance.workers import uninterrupted
from buffkit.cli.tuned_cells import in_delimited, in_json_records
from buffkit.content.forms import normal_definitions
from buffkit.editor.text.disk import OnDisk
from buffkit.editor.text.patching import read_documents, rewrite
from buffkit.editor.text.refusal import RefusedError
from buffkit.errors import Place
from buffkit.storage.files import write_atomically
from buffkit.world.internals import documents_of, extensions_of


class TunedFiles:
    """Raises `SaveError` as soon as it is made if a field cannot be written, so that no search is wasted."""

    def __init__(self, path: Path, host: dict[str, Any], content: Content, knobs: list[Knob]) -> None:
        self.path = path
        self.host = host
        self.content = content
        self.knobs = knobs
        self.changed(tuple(knob.high if knob.field.number == knob.low else knob.low for knob in knobs))

    def write(self, point: Point) -> list[str]:
        """Returns the files that were changed. They are put back unless they load as the content that was tuned."""
        if not self.loads_as(self.content):
            raise SaveError(f"{self.path} was changed during the search")
        files, before = self.changed(point), {}
        with uninterrupted():
            try:
                for file, data in files.items():
                    old = _read(file)
                    write_atomically(file, data)
                    before[file] = old
                if not self.loads_as(with_point(self.content, self.knobs, point)):
                    raise SaveError("a table's cell fills more than that field, or is translated; change it by hand")
            except SaveError:
                for file, data in before.items():
                    write_atomically(file, data)
                raise
        return list(files)

    def loads_as(self, content: Content) -> bool:
        try:
            return _meaning(load(self.path, **self.host)) == _meaning(content)
        except ContentError:
            return False

    def changed(self, point: Point) -> dict[str, bytes]:
        """The new bytes of each file that has a field to change."""
        files: dict[str, bytes] = {}
        # From the end of each file, so that a longer number does not move the places of the others.
        pairs = sorted(zip(self.knobs, point, strict=True), key=lambda pair: -_place_of(pair[0]).column)
        for knob, value in pairs:
            file = knob.field.document.file
            try:
                if value != knob.field.number:
                    self.require_writable(knob)
                    files[file] = self.with_number(files.get(file) or _read(file), knob, value)
            except (Unreadable, RefusedError) as error:
                where = f" ({_place_of(knob).position})" * (knob.field.document in documents_of(self.content))
                raise SaveError(f"--write cannot change {knob.name}{where}: {str(error).rstrip('.')}") from None
        return files

    def require_writable(self, knob: Knob) -> None:
        file = knob.field.document.file
        if stored_kind(self.path) or stored_kind(Path(file)):
            raise RefusedError("this is a bundle; tune the content that it was built from")
        if knob.field.document not in documents_of(self.content):
            raise RefusedError("it is built in; write its present value in a file first")
        if _place_of(knob).sheet:
            raise RefusedError("a workbook's formulas could not be recalculated; leave out --write, and type the value")
        if _place_of(knob).file != file:
            raise RefusedError("it comes from a template that other rows share; give it a column of its own")
        if not os.access(file, os.W_OK):
            raise RefusedError("the file is read-only")

    def with_number(self, data: bytes, knob: Knob, value: float) -> bytes:
        document = knob.field.document
        if document.sheet is not None:
            return in_delimited(data, _place_of(knob), _number_in_table(knob), value)
        text = decode(data)
        on_disk = OnDisk(data, text)
        index = [each for each in documents_of(self.content) if each.file == document.file].index(document)
        written = read_documents(document.file, text, [])[index : index + 1]
        if not written or written[0].marks.get(knob.field.address[:2]) is None:
            return on_disk.encode(in_json_records(text, _place_of(knob), _number_in_table(knob), value))
        new = with_value_in(written[0].data, knob.field, knob.as_written(value), extensions_of(self.content).verbs)
        # The whole document is given, so that an alias of the changed part keeps its old value, as in the search.
        return on_disk.encode(rewrite(document.file, text, index, lambda _: new))


def _read(file: str) -> bytes:
    return read_bytes(Path(file))


def _place_of(knob: Knob) -> Place:
    return knob.field.document.place(knob.field.address)


def _number_in_table(knob: Knob) -> float:
    written: Any = knob.field.document.data
    for step in knob.field.address:
        written = written[step]
    if knob.field.number is None or written != knob.field.value:
        raise RefusedError("its row has no cell for it; give it a value there first")
    return knob.field.number


def _meaning(content: Content) -> object:
    """To twelve digits, as a table's percentages and scales are rounded on their way in."""
    definitions = json.dumps(normal_definitions(documents_of(content), extensions_of(content).verbs), default=str)

    def rounded(number: str) -> str:
        return f"{float(number):.12g}"

    return json.loads(definitions, parse_float=rounded, parse_int=rounded, parse_constant=str)
