"""Trying a guessed mapping on its table, and writing it as YAML with notes for the designer."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from buffkit.authoring.loading import load
from buffkit.authoring.suggestion.guesses import Guess, Guesser, guess_section, pair_template, suggests_a_field
from buffkit.authoring.suggestion.survey import Survey, SurveyedColumn, sheets_in, survey
from buffkit.authoring.tables.cell_writer import inline
from buffkit.authoring.tables.sheets import CellError, as_text
from buffkit.authoring.tree import Unreadable
from buffkit.content.forms import DEFINITIONS
from buffkit.content.references import singular
from buffkit.errors import ContentError, Problem, printable

_NOTE_LENGTH = 110
_TRIALS = 3


def first_mapping(path: Path, sheet: str | None, section: str | None) -> tuple[str, list[Problem]]:
    """The YAML, and the problems that remain when the file is loaded with it alone. Raises `Unreadable`."""
    surveys = [survey(each, suggests_a_field) for each in sheets_in(path, sheet) if any(each.rows.values())]
    drafts = [_Draft(path, each, section) for each in surveys if each.columns]
    if not drafts:
        raise Unreadable("this file holds no table")
    # A workbook's other sheets are often notes, or tables of something else.
    wanted = [draft for draft in drafts if draft.is_likely] or drafts[:1]
    problems = _try(wanted)
    for _ in range(_TRIALS):
        if not sum(draft.withdraw(problem) for problem in problems for draft in wanted):
            break
        problems = _try(wanted)
    lines = ["# The path is read from the folder of the file that holds this section.", "tables:"]
    lines += [line for draft in wanted for line in draft.lines()]
    for draft in drafts:
        if draft not in wanted:
            lines.append(_note(f"The sheet '{draft.survey.sheet.name}' is left out; --sheet maps it.").strip())
    return "\n".join(lines), [problem for problem in problems if not _names_something_elsewhere(problem)]


def _try(drafts: list[_Draft]) -> list[Problem]:
    try:
        return list(load({"tables": {draft.key: draft.mapping() for draft in drafts}}).warnings)
    except ContentError as error:
        return [*error.problems, *error.warnings]


class _Draft:
    def __init__(self, path: Path, found: Survey, section: str | None) -> None:
        self.survey = found
        name = found.sheet.name
        self.key = str(path).replace(os.sep, "/") + (f":{name}" if name else "")
        named = section or guess_section([name, path.stem])
        self.template = pair_template(name or path.stem, found.columns) if named in (None, "lookups") else None
        self.section = "lookups" if self.template else named or "effects"
        self.is_section_guessed = named is None
        self.guesses = {} if self.template else Guesser(self.section, found.columns).guess()
        self.is_likely = bool(self.template or len(self.guesses) > 1 or guess_section([name]))
        # Why a column's guess was withdrawn.
        self.reasons: dict[SurveyedColumn, str] = {}
        self.column_at = {found.sheet.mark(row, each.index): each for each in found.columns for row in each.cells}

    def withdraw(self, problem: Problem) -> bool:
        """Gives up the guess for the column that a problem is in, and says whether it did."""
        is_own = problem.file == self.survey.sheet.file and problem.sheet == self.survey.sheet.place().sheet
        column = self.column_at.get((problem.line, problem.column)) if is_own and not problem.warning else None
        if column is None or column not in self.guesses:
            return False
        guess = self.guesses[column]
        names_rows = guess.rule["field"] in ("name", ["name", "id"], "level")
        if names_rows or (guess.is_certain and _names_something_elsewhere(problem)):
            return False
        self.reasons[column] = f"not '{self.guesses.pop(column).rule['field']}': {problem.message}"
        return True

    def _settings(self) -> dict[str, Any]:
        header = None if self.survey.sheet.positions is not None or self.survey.header == 1 else self.survey.header
        settings = {"section": self.section, "header": header, "first_row": self.survey.first_row}
        return {key: value for key, value in (settings | {"template": self.template}).items() if value is not None}

    def _unplaced(self) -> list[SurveyedColumn]:
        # A chart's template uses the last three columns.
        columns = self.survey.columns[:-3] if self.template else self.survey.columns
        return [column for column in columns if column not in self.guesses]

    def mapping(self) -> dict[str, Any]:
        columns = {column.header: guess.rule for column, guess in self.guesses.items()}
        return self._settings() | {"columns": columns, "ignore": [_pattern(column) for column in self._unplaced()]}

    def lines(self) -> Iterator[str]:
        yield f"  {inline(self.key)}:"
        for key, value in self._settings().items():
            note = "a guess; --section sets it" if key == "section" and self.is_section_guessed else ""
            yield f"    {key}: {inline(value)}{_note(note)}"
        if self.guesses:
            yield "    columns:"
        for column in sorted(self.guesses, key=lambda each: each.index):
            yield f"      {inline(column.header)}: {_rule_text(self.guesses[column], column)}"
        if unplaced := self._unplaced():
            yield "    # Not placed. Move each that matters to 'columns', or use it in a 'template' as $Header."
            yield "    ignore:"
        for column in unplaced:
            notes = [self.reasons[column]] if column in self.reasons else [*column.labels, _examples(column)]
            yield f"      - {inline(_pattern(column))}{_note(*notes)}"


def _names_something_elsewhere(problem: Problem) -> bool:
    """Stats, effects and so on may be defined in the rest of the content, which is not loaded here."""
    return problem.message.startswith(tuple(f"unknown {what} " for what in ("name", *map(singular, DEFINITIONS))))


def _pattern(column: SurveyedColumn) -> str:
    return column.header.removeprefix("*") or column.header


def _rule_text(guess: Guess, column: SurveyedColumn) -> str:
    rule = guess.rule if len(guess.rule) > 1 else guess.rule["field"]
    if "values" in guess.rule:
        rule = rule | {"values": {str(key): value for key, value in rule["values"].items()}}
    return inline(rule) + _note("" if guess.is_certain else "a guess", *guess.notes, *column.labels)


def _examples(column: SurveyedColumn) -> str:
    texts = dict.fromkeys(as_text(cell) for cell in column.cells.values() if not isinstance(cell, CellError))
    return "such as " + ", ".join(list(texts)[:3]) if texts else "empty"


def _note(*parts: str) -> str:
    text = printable("; ".join(" ".join(part.split()) for part in parts if part))
    return f"  # {text if len(text) <= _NOTE_LENGTH else text[: _NOTE_LENGTH - 3] + '...'}" if text else ""
