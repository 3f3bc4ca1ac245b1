"""All the definitions of one section as a table, and the columns that are computed by trying each one."""

from __future__ import annotations

from collections import Counter

from buffkit.editor.edits.cells import cells_of, columns_of
from buffkit.editor.model.language import SENDERS
from buffkit.editor.model.survey import Survey
from buffkit.editor.web import trials
from buffkit.editor.web.request import Json
from buffkit.editor.web.staging import TrialSetup
from buffkit.schema import kinds

_SHOWN_AT_FIRST = 5
_DAMAGE, _HEALING = "damage on a dummy", "healing on a dummy"


def table_of(survey: Survey, section: str) -> Json:
    rows = {name: cells_of(survey, each) for name, each in survey.sections[section].items()}
    used = Counter(column for cells in rows.values() for column in cells)
    columns = columns_of(survey, section)
    numbers = [name for name, _ in used.most_common() if getattr(columns[name].kind, "wants", "") == "number"]
    usual = (numbers or [name for name, _ in used.most_common()])[:_SHOWN_AT_FIRST]
    listed = [
        {
            "name": name,
            "group": "Actions" if cell.node else "Fields in use" if used[name] else "Other fields",
            "usual": name in usual,
            "options": list(cell.kind.options) if isinstance(cell.kind, kinds.Choice) else [],
        }
        for name, cell in columns.items()
    ]
    computed = [
        {"name": name, "group": "Computed", "usual": name == _DAMAGE, "computed": True}
        for name in _computed_columns(survey, section)
    ]
    return {
        "section": section,
        "columns": listed + computed,
        "rows": [
            {
                "name": name,
                "cells": {column: cell.text for column, cell in cells.items()},
                "inherited": [column for column, cell in cells.items() if cell.is_inherited],
            }
            for name, cells in rows.items()
        ],
    }


def _computed_columns(survey: Survey, section: str) -> list[str]:
    if section == "actors":
        names = dict.fromkeys(["health", *survey.sections["pools"], *survey.sections["stats"]])
        return [f"{name} at spawn" for name in names]
    return [_DAMAGE, _HEALING] if section in SENDERS else []


def measure(survey: Survey, setup: TrialSetup) -> dict[str, Json]:
    """For each definition of the section, its computed cells, or why it has none."""
    rows = {}
    for name, outcome in trials.try_each(survey, setup).items():
        if setup.section == "actors":
            cells = {f"{number} at spawn": value for number, value in outcome.numbers.items()}
        else:
            cells = {_DAMAGE: outcome.damage, _HEALING: outcome.healing}
        rows[name] = {"failure": outcome.failure} if outcome.failure else {"cells": cells}
    return rows
