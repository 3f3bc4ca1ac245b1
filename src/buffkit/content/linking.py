"""What linking one content keeps track of, and the names that a formula can see at one place in it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from buffkit.content.extensions import Extensions
from buffkit.content.source import Written
from buffkit.definitions.base import Definition, Handler, Later, Values
from buffkit.definitions.library import Library
from buffkit.definitions.senders import SenderDef
from buffkit.errors import Place, Problem
from buffkit.events import EventType
from buffkit.formula.nodes import ANY, Formula
from buffkit.formula.syntax import Syntax, parse


@dataclass(frozen=True, slots=True)
class PlacedAction:
    """`slots` tells which handler it is in. It runs only if all the `conditions` are true."""

    verb: str
    values: Values
    sender: SenderDef
    slots: Slots
    conditions: list[Formula]


class Linking:
    def __init__(self, extensions: Extensions) -> None:
        self.extensions = extensions
        self.library = Library()
        self.problems: list[Problem] = []
        self.errors = 0
        self.var_names: set[str] = set()
        self.reads_facing = False
        self.live_reads: set[str] = set()
        self.live_formulas: list[Formula] = []
        self.tags_given: set[str] = set()
        # If so, nothing is known of which tags a hit or an emitted event can have.
        self.has_tags_by_formula = False
        self.tags_tested: dict[str, Place] = {}
        self.emitted: set[str] = set()
        self.default_clock: Written | None = None
        self.counted: set[EventType] = set()
        # For each definition: those that it names, and its fields that count seconds.
        self.named_by: dict[Definition, list[Definition]] = {}
        self.in_seconds: dict[Definition, list[Place]] = {}
        # Each `apply` that gives a duration: where it is written, the effect, and that duration.
        self.durations_given: list[tuple[Definition, object, Formula]] = []
        # For `content.lint`: each action with where it stands, and the tags that handlers test on damage.
        self.actions: list[PlacedAction] = []
        self.damage_tags_tested: set[str] = set()
        # For `content.macros`.
        self.macros: dict[str, Written] = {}
        self.running_macros: list[str] = []
        self.macros_run: set[str] = set()
        self.macro_budget = 0
        self.told_of_macros: set[object] = set()
        self._trees: dict[str, Syntax] = {}
        self._events: dict[tuple[str, str], list[EventType]] = {}

    def error(self, written: Written, message: str) -> None:
        self.error_at(written.place, message)

    def error_at(self, place: Place, message: str) -> None:
        self.errors += 1
        self.problems.append(Problem.at(place, message))

    def warn(self, place: Place, message: str) -> None:
        self.problems.append(Problem.at(place, message, warning=True))

    def keep(self, events: list[EventType]) -> None:
        """A handler of these events lets the event out of its hands, as into a var, a delay or the host's code."""
        for event in events:
            self.library.kept_events |= event.bit

    def parse(self, text: str) -> Syntax:
        tree = self._trees.get(text)
        if tree is None:
            tree = self._trees[text] = parse(text)
        return tree

    def events_named(self, spelling: str, kind: str = "") -> list[EventType]:
        """Kept, as finding them goes through every event. Only for use once all are declared."""
        if (spelling, kind) not in self._events:
            self._events[spelling, kind] = self.library.events.find(spelling, kind)
        return self._events[spelling, kind]

    def section(self, name: str) -> Mapping[str, object]:
        """The things that a reference into a section can name."""
        owner = self.extensions if name in ("scripts", "calls") else self if name == "macros" else self.library
        named: Mapping[str, object] = getattr(owner, name)
        return named


@dataclass(frozen=True, slots=True)
class LocalName:
    slot: int
    result: str = ANY


@dataclass(slots=True)
class Slots:
    """How many locals one handler, or one scenario, needs, and the `after` blocks that share them."""

    count: int = 0
    laters: list[Later] = field(default_factory=list)
    handler: Handler | None = None
    # Of the handler and the branches around the action that is being linked.
    conditions: list[Formula] = field(default_factory=list)

    def close(self, sender: SenderDef, key: str) -> int:
        """The handler `key` has been linked to its end."""
        sender.laters[key] = self.laters
        for index, later in enumerate(self.laters):
            later.key, later.index, later.siblings, later.locals = key, index, len(self.laters), self.count
        return self.count


@dataclass(slots=True)
class Scope:
    """`inside` is a kind of sender, or "scenario", "actor" or "constant".

    `vars` is how many of the sender's vars have a value by now, and `recipient` its type, where there is one.
    In a scope that `is_open`, that of a macro which nothing runs, any name and any field will do.
    A formula `in_clock` has an `owner` in any kind of sender, as one default clock serves them all.
    """

    inside: str
    sender: SenderDef | None = None
    vars: int = 1_000_000
    events: list[EventType] = field(default_factory=list)
    locals: dict[str, LocalName] = field(default_factory=dict)
    slots: Slots = field(default_factory=Slots)
    recipient: str = ""
    later: bool = False
    is_open: bool = False
    in_clock: bool = False

    def for_handler(self, events: list[EventType]) -> Scope:
        return Scope(self.inside, self.sender, self.vars, events, {}, Slots(), self.recipient, self.later)

    def declare(self, name: str, result: str = ANY, fresh: bool = False) -> int:
        """Give a local a slot. A name keeps its slot, so that a `let` in a branch changes the one before it."""
        known = self.locals.get(name)
        if known is None or fresh:
            self.slots.count += 1
            slot = self.slots.count - 1
        else:
            slot = known.slot
        self.locals[name] = LocalName(slot, result)
        return slot
