"""One row of CSV for each run, written as the runs come in."""

from __future__ import annotations

import csv
import os

from buffkit.balance.measuring import Run, standing_figures
from buffkit.definitions.library import ScenarioDef
from buffkit.errors import SaveError, printable
from buffkit.schema.figures import Figure
from buffkit.storage.files import FilePath

Row = list[str | int]


def columns_of(scenarios: list[ScenarioDef]) -> list[Figure]:
    figures = dict.fromkeys(figure for scenario in scenarios for figure in standing_figures(scenario))
    return [figure for figure in figures if not figure[0].endswith("_rate")]


def _text(text: str) -> str:
    """A terminal would obey control characters, and a spreadsheet would run text that begins as a formula does."""
    return "'" * text.lstrip().startswith(("=", "+", "-", "@")) + printable(text)


def row_of(index: int, variant: str, run: Run, columns: list[Figure]) -> Row:
    numbers = [f"{run._figures.get(figure, 0.0):.12g}" for figure in columns]
    return [index + 1, run.seed, _text(variant), _text("|".join(run.winners)), *numbers, _text(run.failure or "")]


class RowFile:
    """It is opened at once, so that a wrong path shows before the runs, but emptied only when there are rows."""

    def __init__(self, path: FilePath, columns: list[Figure]) -> None:
        self.path = path
        self.heads: Row = [
            "run",
            "seed",
            "variant",
            "winner",
            *(_text(".".join(figure)) for figure in columns),
            "failure",
        ]
        # Without the mark Excel misreads other scripts; with it, some plain readers misread the first heading.
        self.encoding = "utf-8" if str(self.heads).isascii() else "utf-8-sig"
        self.is_begun = False
        self.write([], "a")

    def add(self, rows: list[Row]) -> None:
        self.write(rows if self.is_begun else [self.heads, *rows], "a" if self.is_begun else "w")
        self.is_begun = True

    def write(self, rows: list[Row], mode: str) -> None:
        try:
            with open(self.path, mode, encoding=self.encoding, errors="backslashreplace", newline="") as file:
                csv.writer(file).writerows(rows)
        except OSError as error:
            raise SaveError(f"{os.fspath(self.path)}: cannot be written: {error.strerror or error}") from error
