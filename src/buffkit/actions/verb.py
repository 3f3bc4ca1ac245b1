"""How a verb is declared, and what most actions share: recipients, a source and `with`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from buffkit.actions.value_types import as_actor
from buffkit.definitions.base import Action, Values
from buffkit.dispatch import tracing
from buffkit.errors import HandlerError
from buffkit.formula.nodes import Formula
from buffkit.formula.values import as_items
from buffkit.rules import space
from buffkit.rules.checks import run_checks
from buffkit.schema.common import CONDITION
from buffkit.schema.kinds import Expr, Field, Flag, Kind, Recipients, Record
from buffkit.state.records import ActorState
from buffkit.state.trace import ACTION
from buffkit.state.work import NO_FIELDS
from buffkit.state.world import Frame

IF: Final = Field(
    "if", CONDITION, "The action runs only if this is true. It is evaluated once, and not for each recipient."
)
FROM: Final = Field("from", Expr("actor"), "Who does it; by default `caster`.")


class Verb:
    """`value` is the kind of what follows the verb, and `takes` says it in words; a `Flag` makes it a bare word."""

    def __init__(
        self,
        name: str,
        description: str,
        build: Callable[[Values], Action],
        value: Kind,
        takes: str,
        to: Recipients | None = None,
        fields: tuple[Field, ...] = (),
    ) -> None:
        self.name: str = name
        self.build = build
        self.takes = takes
        self.bare = isinstance(value, Flag)
        self.to = to
        self.fields = fields
        declared = [] if name == "if" else [IF]
        if to is not None:
            declared += [
                Field("to", to, "The recipients, handled in order. With `none` the action does nothing."),
                FROM,
            ]
        declared.append(Field(name, value, f"{description} Its value is {takes}.", required=name != "if"))
        self.record = Record(name, (*declared, *fields), description)


class Block(Action):
    """A list of actions. Once begun it runs to its end, even if its sender ends, unless one of them fails."""

    def __init__(self, actions: list[Action]) -> None:
        super().__init__()
        self.actions = actions

    def run(self, frame: Frame) -> None:
        state = frame.state
        for action in self.actions:
            try:
                if state.trace is not None:
                    run_traced(action, frame)
                    continue
                action.run(frame)
            except HandlerError as error:
                error.locate(action.place)
                raise
            if state.alarm:
                run_checks(state)


def run_traced(action: Action, frame: Frame) -> None:
    """Run an action, and the checks after it, as the cause of whatever comes of them."""
    state = frame.state
    outer = state.why
    if action.label:
        tracing.begin(state, ACTION, action.label, frame.sender, action.place, outer)
    try:
        action.run(frame)
        if state.alarm:
            run_checks(state)
    finally:
        state.why = outer


def source_of(formula: Formula | None, frame: Frame) -> ActorState:
    if formula is None:
        return frame.sender.caster
    source = formula.value(frame)
    return frame.state.environment if source is None else as_actor(source)


def places_in(value: object) -> list[object]:
    return [value] if space.is_point(value) else [item for item in as_items(value) if item is not None]


def _actors_in(value: object) -> list[ActorState]:
    return [as_actor(item) for item in places_in(value) if not space.is_point(item)]


def evaluate(formulas: dict[str, Formula], frame: Frame) -> dict[str, object]:
    return {name: formula.value(frame) for name, formula in formulas.items()} if formulas else NO_FIELDS


class Served(Action):
    """An action for each of its recipients, whatever they are; with no `to` at all, once for nobody."""

    def __init__(self, values: Values) -> None:
        super().__init__()
        self.to: Formula | None = values["to"]
        self.source: Formula | None = values["from"]

    def run(self, frame: Frame) -> None:
        recipients: list[object] = [None] if self.to is None else places_in(self.to.value(frame))
        source = source_of(self.source, frame)
        for recipient in recipients:
            frame.recipient = recipient
            self.serve(frame, source, recipient)

    def serve(self, frame: Frame, source: ActorState, recipient: object) -> None:
        raise NotImplementedError


class OnActors(Action):
    """An action for each of its recipients that is an actor. A point, such as a missed shot's aim, is nobody."""

    def __init__(self, values: Values) -> None:
        super().__init__()
        self.to: Formula = values["to"]
        self.source: Formula | None = values["from"]

    def run(self, frame: Frame) -> None:
        recipients = self.to.value(frame)
        source = frame.sender.caster if self.source is None else source_of(self.source, frame)
        if isinstance(recipients, ActorState):
            frame.recipient = recipients
            self.serve(frame, source, recipients)
            return
        for actor in _actors_in(recipients):
            frame.recipient = actor
            self.serve(frame, source, actor)

    def parties(self, frame: Frame) -> tuple[ActorState, list[ActorState]]:
        """Its source and its recipients, for an action that serves them in its own way."""
        recipients = self.to.value(frame)
        return source_of(self.source, frame), _actors_in(recipients)

    def serve(self, frame: Frame, source: ActorState, actor: ActorState) -> None:
        raise NotImplementedError
