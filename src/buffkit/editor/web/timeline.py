"""One use of an ability as bars in time: the parts of its cast, what it locks, and its delays."""

from __future__ import annotations

from buffkit.content.clocks import SECONDS
from buffkit.content.forms import inner
from buffkit.editor.edits.cells import Cell, cells_of
from buffkit.editor.edits.fields import text_of
from buffkit.editor.edits.graph import DO, Graph, Node
from buffkit.editor.model.ancestry import completed, inherited
from buffkit.editor.model.language import as_list
from buffkit.editor.model.survey import Definition, Survey
from buffkit.editor.web.plots import number_at
from buffkit.editor.web.request import Json
from buffkit.schema import kinds
from buffkit.schema.kinds import as_flag
from buffkit.schema.sections import MACRO
from buffkit.schema.senders import ABILITY

_MOST_BARS = 100


class Timeline:
    """The bars at one level. A bar whose length is not known has `None` for it."""

    def __init__(self, survey: Survey, definition: Definition, level: int) -> None:
        self.survey, self.level = survey, level
        self.fields, self.cells = completed(survey, definition), cells_of(survey, definition)
        self.bars: list[Json] = []
        times = self.add_phases()
        self.add("cooldown", "lock", times["cast"], self.cell("cooldown"), counts=self.clock_of(self.fields))
        groups = self.fields.get("lockout")
        for cell in self.cells.values():
            if cell.path[:1] == ("lockout",) and not cell.node and cell.path[2:] in ((), ("time",)) and cell.path[1:]:
                counts = self.clock_of(groups.get(cell.path[1]) if isinstance(groups, dict) else None)
                self.add(f"lockout {cell.path[1]}", "lock", 0, cell, counts=counts)
        graph = Graph(survey.language, ABILITY, self.fields, {})
        borrowed = inherited(survey, definition)
        # Only the nodes that the ability writes itself can be changed from here.
        self.addresses = {
            node: address
            for address, node in graph.nodes().items()
            if borrowed.keys().isdisjoint((node.path[0], ".".join(map(str, node.path[:2]))))
        }
        self.macros_drawn: list[Definition] = []
        for entry in graph.entries:
            kind = ABILITY.by_name[entry.home].kind
            heard = survey.events.find(kind.event if isinstance(kind, kinds.Actions) else entry.name, "ability")
            event = heard[0].name.removeprefix("ability.") if len(heard) == 1 else entry.name
            self.add_delays(entry.below(DO), times.get(event, 0), event)

    def cell(self, column: str) -> Cell:
        """An empty one for a field that is not given."""
        kind: kinds.Kind = ABILITY
        for name in column.split("."):
            kind = inner(kind, name)
        return self.cells.get(column) or Cell("", tuple(column.split(".")), kind)

    def has(self, field: str) -> bool:
        return self.fields.get(field) is not None and as_flag(self.fields[field]) is not False

    def clock_of(self, holder: object) -> str:
        """The event that its lengths are counted in, by its own `clock` or the content's. Empty for seconds."""
        own = holder.get("clock") if isinstance(holder, dict) else None
        given = own or next((each.value for each in self.survey.sections["clock"].values()), None)
        event = given.get("event") if isinstance(given, dict) else given
        return "" if event in (None, SECONDS) else str(event)

    def add_phases(self) -> dict[str, float]:
        """Returns when each of the ability's own events first happens."""
        cast = self.add("cast time", "phase", 0, self.cell("cast_time"))
        least = self.add("shortest hold", "phase", cast, self.cell("hold.min")) if self.has("hold") else 0
        cast += (
            self.add("hold", "phase", cast, self.cell("hold.max"), None, "until released" * self.has("hold")) or least
        )
        ticks = number_at(self.survey, self.cell("channel.period").value, self.level)
        endless = "until released" * self.has("channel")
        counts = self.clock_of(self.fields.get("channel"))
        finished = cast + self.add("channel", "phase", cast, self.cell("channel.duration"), ticks, endless, counts)
        self.add("recovery", "phase", finished, self.cell("recovery"))
        if self.has("recast"):
            self.add("recast within", "lock", cast, self.cell("recast.within"))
        return {"cast": cast, "period": cast + (ticks or 0), "finished": finished}

    def add(
        self,
        label: str,
        style: str,
        start: float,
        cell: Cell,
        ticks: float | None = None,
        endless: str = "",
        counts: str = "",
    ) -> float:
        """Returns its length, or 0 if that is not known. With `endless`, an empty cell means that, and not 0."""
        levels = as_list(cell.value)
        index = min(self.level, len(levels)) - 1
        value = levels[index] if levels else None if endless else 0
        length = number_at(self.survey, value, self.level)
        is_by_level = isinstance(cell.value, list) and bool(levels)
        self.bars.append(
            {
                "label": label,
                "style": style,
                "start": start,
                "length": length,
                "text": endless if value is None else text_of(cell.kind, value),
                "ticks": ticks,
                "counts": counts,
                "mayBeZero": getattr(cell.kind, "bound", "") != "above 0",
                "node": cell.node,
                "path": [*cell.path, index] if is_by_level else list(cell.path),
                # Dragging would overwrite a formula, or would need the parent's other levels.
                "fixed": isinstance(value, str) or (cell.is_inherited and (is_by_level or style == "delay")),
            }
        )
        return max(0.0, length or 0.0)

    def add_delays(self, chain: list[Node], start: float, event: str) -> None:
        for node in chain:
            if node.name == "run":
                self.add_macro(str(node.fields["run"]), start, event)
            for port in node.branches:
                kind, delay = node.record.by_name[port].kind if node.record else None, 0.0
                if isinstance(kind, kinds.Actions) and kind.later and len(self.bars) < _MOST_BARS:
                    address, value = self.addresses.get(node, ""), node.fields.get(node.name)
                    cell = Cell(address, (node.name,), kinds.Expr(), "", value, is_inherited=not address)
                    actions = ", ".join(each.name for each in node.below(port)) or "nothing"
                    delay = self.add(
                        f"{node.name} {event}: {actions}", "delay", start, cell, counts=self.clock_of(node.fields)
                    )
                self.add_delays(node.below(port), start + delay, event)

    def add_macro(self, name: str, start: float, event: str) -> None:
        """Each macro is drawn once, which also ends a circle of them."""
        macro = self.survey.sections["macros"].get(name)
        if macro is not None and macro not in self.macros_drawn:
            self.macros_drawn.append(macro)
            for entry in Graph(self.survey.language, MACRO, completed(self.survey, macro), {}).entries:
                self.add_delays(entry.below(DO), start, event)
