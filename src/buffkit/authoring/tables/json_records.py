"""A JSON list of records as a sheet: a row for each record, under a header row made of their keys."""

from __future__ import annotations

import json
from collections.abc import Collection
from typing import Any

from buffkit.authoring.json_reader import read_json
from buffkit.authoring.tables.mappings import header_key
from buffkit.authoring.tables.sheets import Sheet, text_cell
from buffkit.authoring.tree import Unreadable, to_document
from buffkit.content.source import Written
from buffkit.errors import Problem, brief, unknown

# The column that holds each record's key, where the records are kept in an object.
KEY = "key"


def read_records(file: str, text: str, under: str | None, wanted: Collection[str], problems: list[Problem]) -> Sheet:
    """`under` is the key that holds the records, if one does. `wanted` has the mapping's headers, by `header_key`."""
    roots = read_json(text)
    if not roots:
        return Sheet(file, "", {}, positions={})
    document = to_document(file, roots[0], problems)
    records = Written(document, (), document.data)
    if under is not None:
        if records.field(under).value is None:
            raise Unreadable(unknown("key", under, [entry.key for entry in records.entries()]), document.mark(()))
        records = records.field(under)
    builder = _SheetBuilder(file, wanted)
    for record in records.entries() if isinstance(records.value, dict) else records.items():
        if isinstance(record.value, dict):
            builder.add_record(record, has_key=isinstance(records.value, dict))
        elif record.value is not None:
            message = 'a table in JSON is a list of records, such as [{"id": 1}, {"id": 2}], and this is no record'
            if under is None and isinstance(records.value, dict):
                key = next((each.key for each in records.entries() if isinstance(each.value, list)), record.key)
                message += f"; if the records are under {brief(key)}, give that as the table's 'sheet'"
            raise Unreadable(message, document.mark(record.path))
    builder.add_parts_of_empty_values()
    return builder.sheet


class _SheetBuilder:
    def __init__(self, file: str, wanted: Collection[str]) -> None:
        self.positions: dict[tuple[int, int], tuple[int, int]] = {}
        self.sheet = Sheet(file, "", {}, positions=self.positions)
        self.columns: dict[str, int] = {}
        self.last_row = 1
        self.wanted = wanted
        # The empty values whose parts the mapping names, by their headers.
        self.empty: dict[str, Written] = {}
        # A nested value is one cell, unless the mapping names one of its parts, as in `damage.formula`.
        self.parents = {header[:index] for header in wanted for index, sign in enumerate(header) if sign == "."}

    def add_record(self, record: Written, has_key: bool) -> None:
        row = self.last_row + 1
        if has_key and record.field(KEY).value is None:
            self._add(record.instead(record.key), KEY, row)
        for entry in record.entries():
            self._add(entry, entry.key, row)
        self.positions[row, 0] = record.document.mark(record.path)

    def add_parts_of_empty_values(self) -> None:
        """If every record has `"traits": []`, then `traits.value` is an empty column, and not an unknown one."""
        present = [header_key(header) for header in self.columns]
        for parent, written in self.empty.items():
            if not any(header.startswith(f"{parent}.") for header in present):
                for header in sorted(self.wanted):
                    if header.startswith(f"{parent}."):
                        self._add_header(written, header)

    def _add(self, written: Written, header: str, row: int) -> None:
        value: Any = written.value
        if header_key(header) not in self.parents or isinstance(value, (str, int, float)):
            self._add_cell(written, header, row)
        elif not value:
            self.empty.setdefault(header_key(header), written)
        elif isinstance(value, dict):
            for entry in written.entries():
                self._add(entry, f"{header}.{entry.key}", row)
        elif not header.startswith("*") and all(isinstance(item, dict) for item in value):
            # The same layout as Luban's: one row for each item, in columns that start with `*`.
            for offset, item in enumerate(written.items()):
                self._add(item, f"*{header}", row + offset)
        else:
            for index, item in enumerate(written.items()):
                self._add(item, f"{header}.{index}", row)

    def _add_header(self, written: Written, header: str) -> int:
        column = self.columns.setdefault(header, len(self.columns) + 1)
        self.sheet.rows.setdefault(1, {})[column] = header or '""'
        self.positions.setdefault((1, column), written.document.mark(written.path))
        return column

    def _add_cell(self, written: Written, header: str, row: int) -> None:
        value: Any = written.value
        column = self._add_header(written, header)
        self.positions[row, column] = written.document.mark(written.path)
        if isinstance(value, (list, dict)):
            value = json.dumps(value, ensure_ascii=False) if value else None
        for number in range(self.last_row + 1, row + 1):
            self.sheet.rows[number], self.last_row = {}, number
        if (cell := text_cell(value) if isinstance(value, str) else value) is not None:
            self.sheet.rows[row][column] = cell
