"""Verbs that tell others: buffs by `emit`, and the host by `cue`, `call` and verbs of its own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from buffkit.actions.naming import TAGS, fixed_tags, tag_formulas, with_tags
from buffkit.actions.strikes import WITH_FIELDS
from buffkit.actions.value_types import as_actor
from buffkit.actions.verb import OnActors, Served, Verb, evaluate, source_of
from buffkit.definitions.base import Action, Values
from buffkit.events import EventType
from buffkit.formula.nodes import LIST, Formula
from buffkit.rules.emitting import emit
from buffkit.rules.space import is_point
from buffkit.schema.common import FLAG, VALUE, WORD
from buffkit.schema.kinds import Field, Local, MapOf, Recipients, Ref
from buffkit.state.records import ActorState
from buffkit.state.work import Event, RaisedCue
from buffkit.state.world import Frame


class Emit(OnActors):
    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.type: EventType = values["emit"]
        self.tags = fixed_tags(values["tags"])
        self.tag_formulas = tag_formulas(values["tags"])
        self.fields: dict[str, Formula] = values["with"]
        self.queued: bool = values["queued"]
        self.slot: int | None = values["as"]
        if self.slot is not None and self.queued:
            values.complain("as", "'as' needs 'queued: false': a queued event has not been heard yet")
        if self.slot is not None and self.to.node.result == LIST:
            values.complain("as", "'as' names one event, so 'to' cannot be a list")

    def run(self, frame: Frame) -> None:
        if self.slot is None:
            super().run(frame)
            return
        recipient = self.to.value(frame)
        source = source_of(self.source, frame)
        event = None
        if recipient is not None and not is_point(recipient):
            frame.recipient = recipient
            event = self.send(frame, source, as_actor(recipient))
        frame.locals[self.slot] = event

    def serve(self, frame: Frame, source: ActorState, actor: ActorState) -> None:
        self.send(frame, source, actor)

    def send(self, frame: Frame, source: ActorState, actor: ActorState) -> Event:
        given = evaluate(self.fields, frame)
        tags = with_tags(self.tags, self.tag_formulas, frame) if self.tag_formulas else self.tags
        return emit(frame.state, self.type, source, actor, frame.origin(), tags, given, self.queued)


class RaiseCue(Served):
    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.name: str = values["cue"]
        self.given: dict[str, Formula] = values["with"]

    def serve(self, frame: Frame, source: ActorState, recipient: object) -> None:
        frame.state.host.cue(RaisedCue(self.name, source, recipient, frame.origin(), evaluate(self.given, frame)))


class CallHost(Served):
    """A `call`, or a verb of the host's. Arguments that are not formulas were literal in the content."""

    def __init__(self, values: Values, function: Callable[..., object], arguments: dict[str, object]) -> None:
        super().__init__(values)
        self.function = function
        self.arguments = arguments

    def serve(self, frame: Frame, source: ActorState, recipient: object) -> None:
        given = {
            name: item.value(frame) if isinstance(item, Formula) else item for name, item in self.arguments.items()
        }
        frame.state.host.call(self.function, frame, source, given)


class Hook(Action):
    """A handler's body that is code of the host's, such as a script's method."""

    def __init__(self, function: Callable[[Frame], None]) -> None:
        super().__init__()
        self.function = function

    def run(self, frame: Frame) -> None:
        self.function(frame)


def _call(values: Values) -> CallHost:
    return CallHost(values, values["call"], values["with"])


_ONCE: Final = Recipients("once", points=True)

VERBS: Final[tuple[Verb, ...]] = (
    Verb(
        "emit",
        "Raises a turn or round event, or an event that the content declares. An event sent to `environment` is "
        "about everyone.",
        Emit,
        Ref("emitted"),
        "an event's name",
        Recipients("source"),
        (
            TAGS,
            WITH_FIELDS,
            Field("queued", FLAG, "With `false` it is delivered at once.", True),
            Field(
                "as",
                Local(),
                "A local name for the event, so that later actions can read its fields. It is `none` if there was no "
                "recipient. Needs `queued: false`.",
            ),
        ),
    ),
    Verb(
        "cue",
        "Notifies the host at once, for example to play a sound or show some text. It changes nothing in the world.",
        RaiseCue,
        WORD,
        "any name",
        _ONCE,
        (Field("with", MapOf(VALUE), "Values for the host."),),
    ),
    Verb(
        "call",
        "Calls a Python function that the host passed to `load`.",
        _call,
        Ref("calls"),
        "the function's name",
        _ONCE,
        (Field("with", MapOf(VALUE, keys="fields"), "Its keyword arguments."),),
    ),
)
