"""What all definitions are built from: linked field values, actions and handlers."""

from __future__ import annotations

import math
from typing import Any, Final

from buffkit.errors import Place
from buffkit.events import EventType, bits
from buffkit.formula.nodes import Constant, Formula, Scope

NOWHERE: Final = Place()
# A description: literal text, and formulas.
Template = list[str | Formula]


def fixed(value: object) -> Formula:
    return Formula(Constant(value), NOWHERE)


class Values:
    """The fields of one record, linked according to their declarations, with defaults for those left out.

    `inside` is the kind of definition that it is written in, and `events` those of the handler, if it is in one.
    """

    def __init__(self, place: Place, inside: str, events: list[EventType]) -> None:
        self.place = place
        self.inside = inside
        self.events = events
        self.linked: dict[str, Any] = {}
        self.written: set[str] = set()
        self.complaints: list[tuple[str, str]] = []

    def __getitem__(self, field: str) -> Any:
        return self.linked[field]

    def complain(self, field: str, message: str) -> None:
        """Report a combination of fields that has no meaning."""
        self.complaints.append((field, message))


def refuse_endless(values: Values, *fields: str, inner: str = "") -> None:
    """Complain of each field, of the record `inner` if one is named, that is written as `inf`."""
    holder: Values = values[inner] if inner else values
    for field in fields:
        formula: Formula | None = holder[field]
        node = None if formula is None else formula.node
        held = node.held if isinstance(node, Constant) else None
        if any(isinstance(item, float) and math.isinf(item) for item in (held if isinstance(held, list) else [held])):
            values.complain(inner or field, f"'{field}' must be finite")


class Definition:
    def __init__(self, kind: str, name: str) -> None:
        self.kind = kind
        self.name = name
        self.place = NOWHERE
        self.title = name
        self.description = ""
        # Empty if the description has no braces.
        self.template: Template = []
        self.meta: object = None

    def fill(self, values: Values) -> None:
        self.place = values.place
        self.title = values["title"] or self.name
        self.description = values["description"] or ""
        self.meta = values["meta"]


class Reading:
    """A formula that is not a constant, and when it is evaluated: at `events`, whenever it must be, or else once."""

    def __init__(self, formula: Formula, events: list[EventType], is_live: bool) -> None:
        self.formula = formula
        self.events = events
        self.is_live = is_live


class Action:
    """One step of a handler. Actions are stateless, and shared by every sender of their definition."""

    def __init__(self) -> None:
        self.place = NOWHERE
        # How a trace names it. Empty for what is no step of its own, such as the `if` that guards another action.
        self.label = ""

    def run(self, scope: Scope) -> None:
        raise NotImplementedError


class Later:
    """The actions of an `after`, and what a save knows them by.

    They are the `index`th of `siblings` in the handler `key`. `code` is a fingerprint of what is written, `names` the
    slots of the locals that they can see, and `locals` how many slots their frame needs.
    """

    def __init__(self, body: Action, code: str, names: dict[str, int]) -> None:
        self.body = body
        self.code = code
        self.names = names
        self.key = ""
        self.index = 0
        self.siblings = 1
        self.locals = 0


HEAR_SELF: Final = 0
HEAR_OWNER: Final = 1
HEAR_ALL: Final = 2
HEARING: Final = ("self", "owner", "all")


class PlainHit:
    """All that a handler does, when that is one `damage` or `heal`: to its owner, or back at the event's source.

    The `of_` fields are the events, as bits, that would have to be raised for a listener there.
    """

    def __init__(
        self, amount: Formula, heals: bool, strikes_back: bool, rounding: int, family: list[EventType]
    ) -> None:
        self.amount = amount
        self.sign = 1.0 if heals else -1.0
        self.strikes_back = strikes_back
        self.rounding = rounding
        self.of_source = bits(*[event for event in family if event.about_source])
        self.of_anyone = bits(*family)
        self.of_target = self.of_anyone & ~self.of_source


class Handler:
    """What a sender does at some events. `key` names it within its definition; `rank` breaks ties there."""

    def __init__(self, key: str, place: Place, events: list[EventType], hear: int, body: Action) -> None:
        self.key = key
        self.place = place
        self.events = events
        self.hear = hear
        self.body = body
        self.order = 0.0
        self.rank = 0
        self.condition: Formula | None = None
        self.cooldown: Formula | None = None
        self.clock: ClockDef | None = None
        self.repeat: Formula | None = None
        self.locals = 0
        # A shield is heard in turn like a handler, but is no link in a chain of causes.
        self.is_cause = True
        self.plain_hit: PlainHit | None = None


def _running_order(handler: Handler) -> tuple[float, int]:
    return handler.order, handler.rank


class HandlerTable:
    """A sender's handlers: `own` by event index, and `listening` for those that hear others."""

    def __init__(self, handlers: list[Handler]) -> None:
        self.handlers = handlers
        self.own: dict[int, list[Handler]] = {}
        self.listening: list[Handler] = []
        for handler in sorted(handlers, key=_running_order):
            if handler.hear != HEAR_SELF:
                self.listening.append(handler)
                continue
            for event in handler.events:
                self.own.setdefault(event.index, []).append(handler)


class ClockDef:
    def __init__(self, values: Values) -> None:
        self.events: list[EventType] = values["event"] or []
        self.of_caster: bool = values["of"] == "caster"
        self.skip_first: Formula | None = values["skip_first"]


def clock_in(values: Values | None) -> ClockDef | None:
    """That of a record which may have one. `None` is seconds."""
    return None if values is None or values.linked.get("clock") is None else ClockDef(values["clock"])
