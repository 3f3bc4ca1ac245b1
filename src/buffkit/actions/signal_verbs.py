"""Verbs that tell others: buffs by `emit`, and the host by `cue`, `call` and verbs of its own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from buffkit.actions.combat_verbs import TAGS, WITH_FIELDS
from buffkit.actions.verb import OnActors, Served, Verb, evaluate
from buffkit.definitions.base import Action, Values
from buffkit.events import EventType
from buffkit.formula.nodes import Formula
from buffkit.rules.emitting import emit
from buffkit.schema.common import VALUE, WORD
from buffkit.schema.kinds import Field, MapOf, Recipients, Ref
from buffkit.state.records import ActorState
from buffkit.state.work import Cue
from buffkit.state.world import Frame
from buffkit.tags import expand


class Emit(OnActors):
    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.type: EventType = values["emit"]
        self.tags = expand(values["tags"])
        self.fields: dict[str, Formula] = values["with"]

    def serve(self, frame: Frame, source: ActorState, actor: ActorState) -> None:
        emit(frame.state, self.type, source, actor, frame.origin(), self.tags, evaluate(self.fields, frame))


class RaiseCue(Served):
    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.name: str = values["cue"]
        self.given: dict[str, Formula] = values["with"]

    def serve(self, frame: Frame, source: ActorState, recipient: object) -> None:
        frame.state.host.cue(Cue(self.name, source, recipient, frame.origin(), evaluate(self.given, frame)))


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
        "Raises a turn or round event, or one that the content declares.",
        Emit,
        Ref("emitted"),
        "an event's name",
        Recipients("source"),
        (TAGS, WITH_FIELDS),
    ),
    Verb(
        "cue",
        "Tells the host at once, for a sound, a flash or a line of text. It changes nothing.",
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
