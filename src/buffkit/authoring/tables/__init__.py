"""Spreadsheets as content, and content as spreadsheets.

Reading goes from a file (`delimited`, `workbook`) to a `Sheet` of cells, finds its header (`layout`, `headers`), and
makes a definition of each row (`rows`, `cell_reader`). The content's schema says what each column holds.
"""

from __future__ import annotations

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


def is_table(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix != ".txt":
        return suffix in (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, *FOREIGN_SUFFIXES)
    # Excel saves TSV under this suffix, which notes have too.
    if section_named(path.stem) is None or not os.path.isfile(path):
        return False
    try:
        with path.open("rb") as file:
            lines = file.read(65536).replace(b"\0", b"").lower().splitlines()
    except OSError:
        return False
    return any(
        b"\t" in line and b"name" in [cell.strip(b'" \xef\xbb\xbf\xff\xfe') for cell in line.split(b"\t")]
        for line in lines
    )
