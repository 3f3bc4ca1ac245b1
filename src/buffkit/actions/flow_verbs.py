"""Verbs that steer a handler: branches, loops, delays, locals and writes."""

from __future__ import annotations

from typing import Final

from buffkit.actions.fields import event_of
from buffkit.actions.verb import Block, Served, Verb, run_traced
from buffkit.actions.writes import Write
from buffkit.clock import INF
from buffkit.definitions.base import Action, Later, Values, clock_in
from buffkit.dispatch import causes, tracing
from buffkit.formula.nodes import Formula
from buffkit.formula.values import as_items, as_number, round_down
from buffkit.rules.timing import timer_after
from buffkit.schema.common import CLOCK, CONDITION, FLAG, NUMBER, VALUE
from buffkit.schema.kinds import Actions, Expr, Field, Local, Locals, MapOf, Recipients, Ref, Writes
from buffkit.state import countdowns, population
from buffkit.state.records import ActorState
from buffkit.state.schedule import DELAY
from buffkit.state.work import Delay
from buffkit.state.world import Frame


class Branch(Action):
    def __init__(self, condition: Formula | None, then: Action | None, otherwise: Action | None) -> None:
        super().__init__()
        self.condition = condition
        self.then = then
        self.otherwise = otherwise

    def run(self, frame: Frame) -> None:
        chosen = self.then if self.condition is None or self.condition.truth(frame) else self.otherwise
        if chosen is None:
            return
        if frame.state.trace is not None and chosen.label:
            run_traced(chosen, frame)
        else:
            chosen.run(frame)


def _branch(values: Values) -> Action:
    if "else" in values.written and "if" not in values.written:
        values.complain("else", "'else' needs an 'if'")
    return Branch(values["if"], values["do"], values["else"])


def first_few(items: list[object], take: Formula | None, frame: Frame) -> list[object]:
    if take is None:
        return items
    return items[: int(min(max(0.0, round_down(take.number(frame))), float(len(items))))]


class For(Action):
    def __init__(self, values: Values) -> None:
        super().__init__()
        self.items: Formula = values["for"]
        self.take: Formula | None = values["take"]
        self.slot: int = values["as"]
        self.where: Formula | None = values["where"]
        self.sort: Formula | None = values["sort"]
        self.body: Action = values["do"]

    def run(self, frame: Frame) -> None:
        items = as_items(self.items.value(frame))
        if not causes.spend_loop_turns(frame.state, len(items), self.place):
            return
        if self.where is not None:
            items = [item for item in items if self.where.truth(self.at(frame, item))]
        if self.sort is not None:
            items = self.in_order(frame, items, self.sort)
        for item in first_few(items, self.take, frame):
            self.body.run(self.at(frame, item))

    def at(self, frame: Frame, item: object) -> Frame:
        frame.locals[self.slot] = item
        return frame

    def in_order(self, frame: Frame, items: list[object], sort: Formula) -> list[object]:
        keys = [sort.value(self.at(frame, item)) for item in items]
        if all(isinstance(key, str) for key in keys):
            return [items[index] for _, index in sorted([(str(key), index) for index, key in enumerate(keys)])]
        return [items[index] for _, index in sorted([(as_number(key), index) for index, key in enumerate(keys)])]


class After(Action):
    def __init__(self, values: Values) -> None:
        super().__init__()
        self.seconds: Formula = values["after"]
        self.link: bool = values["link"]
        self.later: Later = values["do"]
        self.clock = clock_in(values)

    def run(self, frame: Frame) -> None:
        state = frame.state
        sender = frame.sender
        seconds = self.seconds.number(frame)
        if not (self.link and sender.ended):
            delay = Delay(self.later, sender, frame.event, frame.locals[:], causes.carry(state.cause), self.link)
            if self.clock is not None and 0.0 < seconds < INF:
                countdown = countdowns.make(countdowns.DELAY, self.clock, seconds, sender.owner, sender.caster, frame)
                countdown.delay = delay
                countdowns.start(state, countdown)
            elif timer_after(state, DELAY, sender.id, delay, seconds, state.next_serial()) is not None:
                population.join(state, self.later)
            tracing.note(state, "after", delay)


class Let(Action):
    def __init__(self, bindings: list[tuple[int, Formula]]) -> None:
        super().__init__()
        self.bindings = bindings

    def run(self, frame: Frame) -> None:
        for slot, formula in self.bindings:
            frame.locals[slot] = formula.value(frame)


def _let(values: Values) -> Action:
    return Let(values["let"])


def _run(values: Values) -> Action:
    """`content.macros` has put the macro's actions under `do`."""
    return Block(values["do"])


class Store(Served):
    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.adding = "add" in values.linked
        self.writes: list[Write] = values["add" if self.adding else "set"]

    def run(self, frame: Frame) -> None:
        if self.to is None and self.source is None:
            self.serve(frame, frame.sender.caster, None)
        else:
            super().run(frame)

    def serve(self, frame: Frame, source: ActorState, recipient: object) -> None:
        if len(self.writes) == 1:
            write = self.writes[0]
            subject = None if write.subject is None else write.subject.value(frame)
            write.store(frame, subject, write.formula.value(frame), self.adding, source)
            return
        subjects = [None if write.subject is None else write.subject.value(frame) for write in self.writes]
        results = [write.formula.value(frame) for write in self.writes]
        for index, write in enumerate(self.writes):
            write.store(frame, subjects[index], results[index], self.adding, source)


class Cancel(Action):
    def run(self, frame: Frame) -> None:
        event_of(frame).cancelled = True


def _cancel(values: Values) -> Action:
    fixed = [event.name for event in values.events if not event.cancellable]
    if fixed or not values.events:
        cause = f"{fixed[0]} cannot be cancelled" if fixed else "there is no event to cancel here"
        values.complain(
            "cancel", f"{cause}; 'cancel' is for events that announce what is about to happen, such as damage.in"
        )
    return Cancel()


_DO: Final = Field("do", Actions(), "What to do.", required=True)
_ONCE: Final = Recipients("once", points=True)

RUN: Final = Verb(
    "run",
    "Does a macro's actions, as if they stood here.",
    _run,
    Ref("macros"),
    "a macro's name",
    fields=(Field("with", MapOf(VALUE), "Values for the macro's locals."),),
)

VERBS: Final[tuple[Verb, ...]] = (
    Verb(
        "set",
        "Writes values. All the formulas are evaluated first, and then stored in order. For a stat, the value "
        "replaces the formula of its base.",
        Store,
        Writes(),
        "a map from path to formula",
        _ONCE,
    ),
    Verb(
        "add",
        "Like `set`, but adds to the current value. For a stat, the amount is added on top of its base.",
        Store,
        Writes(),
        "a map from path to formula",
        _ONCE,
    ),
    Verb(
        "let",
        "Defines local variables, in order, for the rest of the handler.",
        _let,
        Locals(),
        "a map from name to formula",
    ),
    Verb(
        "cancel",
        "Cancels the event that is being handled. Its remaining listeners do not run.",
        _cancel,
        FLAG,
        "`true`",
    ),
    Verb(
        "if",
        "Chooses between two lists of actions. `do` without `if` just groups actions.",
        _branch,
        CONDITION,
        "a condition",
        fields=(
            Field("do", Actions(), "What to do if the condition is true."),
            Field("else", Actions(), "What to do if the condition is false."),
        ),
    ),
    Verb(
        "for",
        "Runs actions for each item of a list. The list is evaluated once, before the loop starts.",
        For,
        Expr("list"),
        "a list",
        fields=(
            Field("take", NUMBER, "How many to keep, after `where` and `sort`."),
            Field("as", Local(loop=True), "The item's name.", "it"),
            Field("where", CONDITION, "Which items to keep."),
            Field("sort", VALUE, "A sort key, lowest first. Ties keep their order."),
            _DO,
        ),
    ),
    Verb(
        "after",
        "Runs actions later. They can use the same names as the handler, and get a copy of its locals.",
        After,
        NUMBER,
        "seconds",
        fields=(
            Field(
                "clock",
                CLOCK,
                "Counts this event instead of seconds: the caster's, or in an effect the owner's.",
            ),
            Field("link", FLAG, "If true, the actions do not run if `this` ends first.", False),
            Field("do", Actions(later=True), "What to do then.", required=True),
        ),
    ),
    RUN,
)
