"""Numbers to draw: a curve, the values that depend on the level, and the timeline of an ability."""

from __future__ import annotations

import math
from typing import Any

from buffkit.content.linker import link
from buffkit.content.source import Document
from buffkit.editor.edits.cells import Cell, cells_of
from buffkit.editor.edits.fields import text_of
from buffkit.editor.edits.graph import DO, Graph, Node
from buffkit.editor.model.language import as_list
from buffkit.editor.model.survey import Definition, Survey
from buffkit.editor.web.request import Json
from buffkit.formula.syntax import TOKEN
from buffkit.schema import kinds

# How many levels a formula that reads `level` is plotted for, unless a list in the definition has more.
_LEVELS = 10
# The parts of a cast, in order: the column, the event at its start, and the column of its period.
_PHASES = (("cast_time", "started", ""), ("channel.duration", "cast", "channel.period"))


def number_at(survey: Survey, definition: Definition, value: Any, level: int) -> float | None:
    """`None` if it depends on more than the level, curves and lookups."""
    levels = as_list(value)
    value = levels[min(level, len(levels)) - 1] if levels else None
    if type(value) in (int, float):
        return float(value) if math.isfinite(value) else None
    if not isinstance(value, str):
        return None
    # Loading works out the points of a curve, so a curve of one point gives the formula's value by the engine's rules.
    formula = TOKEN.sub(lambda token: str(level) if _is_level(value, token) else token[0], value)
    tables = [
        survey.sections[mention.section].get(mention.name)
        for mention in definition.entry.mentions
        if mention.section in ("curves", "lookups")
    ]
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
    for column, cell in cells_of(survey.language, definition).items():
        if isinstance(cell.kind, kinds.Expr) and cell.kind.wants in ("number", "value"):
            reads_level = any(_is_level(cell.text, token) for token in TOKEN.finditer(cell.text))
            if reads_level or isinstance(cell.value, list):
                values[column] = cell, reads_level
    plots = []
    for column, (cell, reads_level) in values.items():
        levels = range(1, max(len(as_list(cell.value)), _LEVELS * reads_level) + 1)
        numbers = [number_at(survey, definition, cell.value, level) for level in levels]
        points = [[level, number] for level, number in zip(levels, numbers, strict=True) if number is not None]
        plots.append({"name": column, "text": cell.text, "points": points})
    return plots


def _declared(kind: kinds.Kind, column: str) -> kinds.Kind:
    for name in column.split("."):
        kind = kind.by_name[name].kind if isinstance(kind, kinds.Record) else kind
    return kind


class Timeline:
    """The bars of one use of an ability, at one level. A bar whose length is not known has `None` for it."""

    def __init__(self, survey: Survey, definition: Definition, graph: Graph, level: int) -> None:
        self.survey, self.definition, self.level = survey, definition, level
        self.addresses = {node: address for address, node in graph.nodes().items()}
        self.bars: list[Json] = []
        cells = cells_of(survey.language, definition)
        # When each of the ability's own events first happens.
        times, now = {}, 0.0
        for column, event, period in _PHASES:
            times[event] = now
            cell = cells.get(column) or Cell("", tuple(column.split(".")), _declared(graph.record, column))
            is_endless = cell.value is None and period in cells
            ticks = number_at(survey, definition, cells[period].value, level) if period in cells else None
            if ticks:
                times["period"] = now + ticks
            now += self.add(column.partition(".")[0].replace("_", " "), "phase", now, cell, ticks, is_endless)
        times["finished"] = now
        self.add("cooldown", "lock", times["cast"], cells.get("cooldown") or Cell("", ("cooldown",), kinds.Expr()))
        for column, cell in cells.items():
            if cell.path[:1] == ("lockout",) and not cell.node and len(cell.path) == 2:
                self.add(column.replace(".", " ", 1), "lock", 0, cell)
        for entry in graph.entries:
            kind = graph.record.by_name[entry.home].kind
            heard = survey.events.find(kind.event if isinstance(kind, kinds.Actions) else entry.name, "ability")
            event = heard[0].name.removeprefix("ability.") if len(heard) == 1 else entry.name
            self.add_delays(entry.below(DO), times.get(event, 0), event)

    def add(
        self, label: str, style: str, start: float, cell: Cell, ticks: float | None = None, is_endless: bool = False
    ) -> float:
        """Returns its length, or 0 if that is not known."""
        levels = as_list(cell.value)
        index = min(self.level, len(levels)) - 1
        value = levels[index] if levels else None if is_endless else 0
        length = number_at(self.survey, self.definition, value, self.level)
        self.bars.append(
            {
                "label": label,
                "style": style,
                "start": start,
                "length": length,
                "text": "until interrupted" if is_endless else text_of(cell.kind, value),
                "ticks": ticks,
                "mayBeZero": getattr(cell.kind, "bound", "") != "above 0",
                "node": cell.node,
                "path": [*cell.path, index] if isinstance(cell.value, list) and levels else list(cell.path),
                # Dragging would overwrite a formula.
                "fixed": isinstance(value, str),
            }
        )
        return max(0.0, length or 0.0)

    def add_delays(self, chain: list[Node], start: float, event: str) -> None:
        for node in chain:
            for port in node.branches:
                kind, delay = node.record.by_name[port].kind if node.record else None, 0.0
                if isinstance(kind, kinds.Actions) and kind.later:
                    cell = Cell(self.addresses[node], (node.name,), kinds.Expr(), "", node.fields.get(node.name))
                    actions = ", ".join(each.name for each in node.below(port)) or "nothing"
                    delay = self.add(f"{node.name} {event}: {actions}", "delay", start, cell)
                self.add_delays(node.below(port), start + delay, event)
