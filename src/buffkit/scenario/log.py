"""A line of the combat log: as data, as text with its causes, and as JSON."""

from __future__ import annotations

import math
import textwrap
from dataclasses import dataclass, field
from typing import Any

from buffkit.bridge.bridge import Handle
from buffkit.bridge.wording import at
from buffkit.definitions.senders import EffectDef
from buffkit.errors import printable
from buffkit.explain.hits import HitResult, HitStep
from buffkit.handles.results import Refusal
from buffkit.scenario.causes import Cause, CauseTable, ancestry, cause_of, place_as_json
from buffkit.state.records import ActorState, SenderState
from buffkit.state.trace import Why
from buffkit.world.internals import record_of


@dataclass(frozen=True, slots=True)
class LogEntry:
    """One line of the combat log."""

    time: float
    """The world's time, in seconds."""
    event: str
    """The event's name, or a name that only the log uses, such as `cue` or `refused`."""
    text: str
    """What happened, in English."""
    fields: dict[str, Any]
    """The source, target, sender and the event's fields, as plain data."""
    hit: HitResult | None = field(default=None, repr=False, compare=False)
    """For damage or healing, the result with its steps. Otherwise `None`."""
    refusal: Refusal | None = field(default=None, repr=False, compare=False)
    """For a refused ability or effect, the details. Otherwise `None`."""
    _why: Why | None = field(default=None, repr=False, compare=False)
    _parent: Why | None = field(default=None, repr=False, compare=False)

    @property
    def causes(self) -> tuple[Cause, ...]:
        """What led to this line, nearest first, back to your call or a timer."""
        return tuple(map(cause_of, ancestry(self._parent)))

    def explain(self) -> str:
        """The line, how its number came about, and its causes."""
        because = [f"  because {cause}" for cause in self.causes]
        return "\n".join([printable(self.text), *(f"  | {line}" for line in details_of(self)), *because])

    def __str__(self) -> str:
        return f"{self.time:7.2f}s  {printable(self.text)}"


def details_of(entry: LogEntry) -> list[str]:
    """Why it was refused, or how its number came about."""
    if entry.refusal is not None:
        return [f"{entry.refusal}{printable(at(entry.refusal.place))}"]
    if entry.hit is None or not entry.hit.steps:
        return []
    return textwrap.dedent(str(entry.hit).partition("\n")[2]).splitlines()


def entry_as_json(entry: LogEntry, causes: CauseTable) -> dict[str, Any]:
    """Its `id` is there if it is an event, which later lines may have among their causes."""
    data = {"time": entry.time, "event": entry.event, "text": entry.text, **entry.fields}
    data |= {"id": None if entry._why is None else entry._why.id, "cause": causes.enter(entry._parent)}
    if entry.hit is not None:
        data["steps"] = [
            _as_json(step, ("kind", "event", "buff", "before", "after", "cancelled", "text"))
            for step in entry.hit.steps
        ]
    if entry.refusal is not None:
        data["refusal"] = _as_json(entry.refusal, ("reason", "text", "buff", "tag", "pool", "missing"))
    return data


def _as_json(part: HitStep | Refusal, names: tuple[str, ...]) -> dict[str, Any]:
    return {**{name: plain(getattr(part, name)) for name in names}, **place_as_json(part.place)}


def plain(value: object) -> Any:
    """A value as strict JSON: actors and senders by name, and infinity as text."""
    if isinstance(value, Handle):
        value = record_of(value)
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, (ActorState, SenderState)):
        return value.name if isinstance(value, ActorState) else value.definition.name
    if isinstance(value, EffectDef):
        return value.name
    return value if value is None or isinstance(value, (str, int)) else str(value)
