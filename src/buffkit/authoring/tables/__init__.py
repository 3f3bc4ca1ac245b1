"""Spreadsheets as content, and content as spreadsheets.

`table_files` finds the tables. `delimited`, `workbook` and `json_records` turn a file into a `Sheet` of cells. `layout`
finds the header row, `columns` and `headers` say what each column means, `rows` picks the rows that hold data,
`grouping` says which of them belong together, and `definitions` builds the content from them. The content's schema
says what each column holds.
"""

from __future__ import annotations

import json
import os
from pathlib import Path

from buffkit.content.forms import DEFINITIONS

TEXT_SUFFIXES = (".csv", ".tsv")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
FOREIGN_SUFFIXES = (".xls", ".xlsb", ".ods", ".fods", ".numbers")


def section_named(name: str) -> str | None:
    """The section that a file's or sheet's name stands for."""
    folded = name.strip().lower()
    return folded if folded in DEFINITIONS else None


def is_json(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def is_table(path: Path) -> bool:
    suffix = path.suffix.lower()
    if is_json(path):
        # Content is a map, so a list can only be a list of records.
        return _first_text(path, 256).lstrip().startswith("[")
    if suffix == ".txt":
        # Excel saves TSV under this suffix, which notes have too.
        lines = _first_text(path, 65536).lower().splitlines() if section_named(path.stem) else []
        return any("\t" in line and "name" in [cell.strip('" ') for cell in line.split("\t")] for line in lines)
    return suffix in (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, *FOREIGN_SUFFIXES)


def _first_text(path: Path, size: int) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with path.open("rb") as file:
            head = file.read(size)
    except OSError:
        return ""
    return head.decode(json.detect_encoding(head), "replace").replace("\0", "").lstrip("\ufeff")
