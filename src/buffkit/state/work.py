"""Work in hand and work put off: events, queued applications, deaths, delays, and the causes that led to them."""

from __future__ import annotations

from typing import Annotated, Final

from buffkit.declared import Given, Saved, Transient
from buffkit.definitions.base import Handler, Later
from buffkit.definitions.senders import EffectDef
from buffkit.errors import Place
from buffkit.events import EventType
from buffkit.state.records import ActorState, Blow, Dose, SenderState, Timed
from buffkit.state.trace import Ledger, Why
from buffkit.tags import NO_TAGS

# Shared by every event and application that has none; nothing is ever written to it.
NO_FIELDS: Final[dict[str, object]] = {}


class ChainLink:
    """One link of a chain: a sender's handler, or, with no handler, a subscriber of the host's."""

    __slots__ = ("depth", "handler", "parent", "sender")

    def __init__(self, sender: SenderState, handler: Handler | None, parent: ChainLink | None, depth: int) -> None:
        self.sender = sender
        self.handler = handler
        self.parent = parent
        self.depth = depth


class Queued:
    __slots__ = ("cause", "ledger", "why")

    def __init__(self) -> None:
        self.cause: Transient[ChainLink | None] = None
        self.why: Transient[Why | None] = None
        self.ledger: Transient[Ledger | None] = None


class EventModifier:
    """What the action `modify` asks of one field of an event. See `dispatch.modifying`."""

    __slots__ = ("amount", "field", "operation", "place", "sender")

    def __init__(self, field: str, operation: str, amount: float, sender: SenderState, place: Place) -> None:
        self.field = field
        self.operation = operation
        self.amount = amount
        self.sender = sender
        self.place = place


class Event(Queued):
    """`about` is the actor whose buffs hear it, or `None` if it is about everyone.

    Only buffs no newer than `horizon` hear it. The numbers of damage and healing are attributes;
    every other field is in `fields`.
    """

    __slots__ = (
        "about",
        "absorbed",
        "amount",
        "cancelled",
        "excess",
        "fields",
        "horizon",
        "modifiers",
        "raw",
        "sender",
        "source",
        "tags",
        "target",
        "type",
    )

    def __init__(
        self,
        type: EventType,
        source: ActorState,
        target: object = None,
        about: ActorState | None = None,
        sender: SenderState | None = None,
        tags: frozenset[str] = NO_TAGS,
        fields: dict[str, object] = NO_FIELDS,
    ) -> None:
        self.cause = None
        self.why = None
        self.ledger = None
        self.type: Given[EventType] = type
        self.source: Saved[ActorState] = source
        self.sender: Saved[SenderState | None] = sender
        self.target: Saved[object] = target
        self.about: Saved[ActorState | None] = about
        self.tags: Saved[frozenset[str]] = tags
        self.fields: Annotated[Saved[dict[str, object]], {"always": True}] = fields
        self.horizon: Transient[int] = 0
        self.cancelled: Transient[bool] = False
        self.modifiers: Transient[list[EventModifier] | None] = None
        self.amount: Saved[float] = 0.0
        self.raw: Saved[float] = 0.0
        self.excess: Saved[float] = 0.0
        self.absorbed: Saved[float] = 0.0

    def __str__(self) -> str:
        return f"the event {self.type.name}"


class CopiedTime:
    """Of a buff that is being copied: its whole duration, and the time left on each of its stacks' timers."""

    __slots__ = ("doses", "duration")

    def __init__(self, duration: float, doses: list[Dose]) -> None:
        self.duration = duration
        self.doses = doses


class Application(Queued):
    """An effect on its way to an owner. A `duration` of `None` leaves it to the effect."""

    __slots__ = (
        "caster",
        "copied",
        "duration",
        "effect",
        "given",
        "level",
        "owner",
        "parent",
        "refusal",
        "sender",
        "stacks",
    )

    def __init__(self, effect: EffectDef, owner: ActorState, caster: ActorState, level: int, stacks: float) -> None:
        self.cause = None
        self.why = None
        self.ledger = None
        self.effect = effect
        self.owner = owner
        self.caster = caster
        self.level = level
        self.stacks = stacks
        self.duration: float | None = None
        self.copied: CopiedTime | None = None
        self.given = NO_FIELDS
        self.sender: SenderState | None = None
        self.parent: SenderState | None = None
        self.refusal = ""


class Roll(Queued):
    """A sum with dice in it. `dice` are the sides and the face of each die, and `text` is such as `d20 (14) + 5`."""

    __slots__ = ("dice", "sender", "source", "text", "total")

    def __init__(self, source: ActorState, sender: SenderState | None) -> None:
        super().__init__()
        self.source = source
        self.sender = sender
        self.dice: list[tuple[float, float]] = []
        self.text = ""
        self.total = 0.0


class Death:
    __slots__ = ("actor", "blow", "is_announced", "leaves_corpse", "why")

    def __init__(self, actor: ActorState, blow: Blow, why: Why | None) -> None:
        self.actor = actor
        self.blow = blow
        self.is_announced = False
        self.leaves_corpse = True
        self.why = why


class Delay:
    """The actions of an `after`, with what they need of the handler that scheduled them."""

    __slots__ = ("cause", "event", "later", "linked", "locals", "sender")

    def __init__(
        self,
        later: Later,
        sender: SenderState,
        event: Event | None,
        locals: list[object],
        cause: ChainLink | None,
        linked: bool,
    ) -> None:
        self.later: Given[Later] = later
        self.sender: Given[SenderState] = sender
        self.event: Given[Event | None] = event
        self.locals: Given[list[object]] = locals
        self.cause: Given[ChainLink | None] = cause
        self.linked: Given[bool] = linked


class Countdown(Timed):
    """In place of a timer, for a handler's cooldown, a lockout, a delay, a lingering aura or a summon's life.

    It counts the `events` of its `caster` while it has one, and otherwise those of its `holder`.
    """

    __slots__ = ("caster", "delay", "events", "holder", "is_current", "key", "purpose", "sender")

    def __init__(self) -> None:
        super().__init__()
        self.purpose: Saved[str] = ""
        self.events: Saved[object] = None
        self.holder: Saved[ActorState | None] = None
        self.caster: Saved[ActorState | None] = None
        # The handler or the group, and the sender whose handler or aura it is.
        self.key: Saved[str] = ""
        self.sender: Saved[SenderState | None] = None
        self.delay: Given[Delay | None] = None
        # It has counted since the last end of a round.
        self.is_current: Saved[bool] = False


class RaisedCue:
    __slots__ = ("name", "sender", "source", "target", "values")

    def __init__(
        self, name: str, source: ActorState, target: object, sender: SenderState | None, values: dict[str, object]
    ) -> None:
        self.name = name
        self.source = source
        self.target = target
        self.sender = sender
        self.values = values
