"""Numbers to draw: a curve, and the values that depend on the level."""

from __future__ import annotations

import math
from typing import Any

from buffkit.content.linker import link
from buffkit.content.source import Document
from buffkit.editor.edits.cells import cells_of
from buffkit.editor.model.language import as_list
from buffkit.editor.model.survey import Definition, Survey
from buffkit.editor.web.request import Json
from buffkit.formula.syntax import TOKEN
from buffkit.schema import kinds

# How many levels a formula that reads `level` is plotted for, unless a list in the definition has more.
_LEVELS = 10


def number_at(survey: Survey, value: Any, level: int) -> float | None:
    """`None` if it depends on more than the level, curves and lookups."""
    levels = as_list(value)
    value = levels[min(level, len(levels)) - 1] if levels else None
    if type(value) in (int, float):
        return float(value) if math.isfinite(value) else None
    if not isinstance(value, str):
        return None
    # Loading works out the points of a curve, so a curve of one point gives the formula's value by the engine's rules.
    formula = TOKEN.sub(lambda token: str(level) if _is_level(value, token) else token[0], value)
    texts = dict.fromkeys(token[0].strip()[1:-1] for token in TOKEN.finditer(value) if token.lastgroup == "text")
    tables = [survey.sections[section].get(name) for section in ("curves", "lookups") for name in texts]
    probe = Document("", {"curves": {"": {"0": formula}}})
    library, problems = link([*(each.alone() for each in tables if each), probe], survey.language.extensions)
    return library.curves[""].ys[0] if all(problem.warning for problem in problems) else None


def _is_level(formula: str, token: Any) -> bool:
    return bool(token[0] == "level" and formula[token.start() - 1 : token.start()] != ".")


def curve_points(survey: Survey, curve: Definition) -> list[list[float]]:
    library, problems = link([curve.alone()], survey.language.extensions)
    linked = library.curves.get(curve.name)
    is_sound = all(problem.warning for problem in problems)
    return [list(point) for point in zip(linked.xs, linked.ys, strict=True)] if linked and is_sound else []


def by_level(survey: Survey, definition: Definition) -> list[Json]:
    """Each number that is a list by level, or a formula that reads `level`."""
    values = {}
    for column, cell in cells_of(survey, definition).items():
        if isinstance(cell.kind, kinds.Expr) and cell.kind.wants in ("number", "value"):
            reads_level = any(_is_level(cell.text, token) for token in TOKEN.finditer(cell.text))
            if reads_level or isinstance(cell.value, list):
                values[column] = cell, reads_level
    plots = []
    for column, (cell, reads_level) in values.items():
        levels = range(1, max(len(as_list(cell.value)), _LEVELS * reads_level) + 1)
        numbers = [number_at(survey, cell.value, level) for level in levels]
        points = [[level, number] for level, number in zip(levels, numbers, strict=True) if number is not None]
        plots.append({"name": column, "text": cell.text, "points": points})
    return plots
