"""The catalogue of events: their names, tags, fields, and whose buffs hear them."""

from __future__ import annotations

from typing import Final

from buffkit.errors import brief, unknown
from buffkit.tags import fold, is_below, lineage

SENDER_KINDS: Final = ("effect", "ability", "projectile", "area")
COMMON_FIELDS: Final = ("source", "target", "sender")
_BITS: Final = 60

OWN: Final = "own"
CANCELLABLE: Final = "at once; may be cancelled"
QUEUED: Final = "queued"
SETTLED: Final = "when the world settles"
EMITTED: Final = "by `emit` or the host"


class EventType:
    """`fields` and `writable` are the built-in ones; an `EventCatalogue` knows those that content declares."""

    def __init__(
        self,
        index: int,
        name: str,
        delivery: str,
        description: str,
        fields: str = "",
        writable: str = "",
        tag: str = "",
    ) -> None:
        self.index = index
        # Events past the built-in ones may get none, so that a set of events stays one small number.
        self.bit = 1 << index if index < _BITS else 0
        self.name = name
        self.delivery = delivery
        self.description = description
        self.fields = fields.split()
        self.writable = writable.split()
        self.tag = tag or _tag_of(name)
        self.own = delivery == OWN
        self.cancellable = delivery == CANCELLABLE
        self.emitted = delivery == EMITTED
        self.carries_amount = "amount" in self.fields
        self.about_source = self.own or name == "killed" or name.endswith((".out", ".dealt"))
        self.family = name.partition(".")[0]


def _camel(word: str) -> str:
    return "".join([part.capitalize() for part in word.split("_")])


def _tag_of(name: str) -> str:
    parts = [_camel(part) for part in name.replace(".destroyed", ".destroy").split(".")]
    return ".".join(["Event", *parts[:-1], "On" + parts[-1]])


BUILT_IN: Final[list[EventType]] = []


def _event(
    name: str, delivery: str, description: str, fields: str = "", writable: str = "", tag: str = ""
) -> EventType:
    event = EventType(len(BUILT_IN), name, delivery, description, fields, writable, tag)
    BUILT_IN.append(event)
    return event


def _stage(name: str, description: str) -> EventType:
    return _event(name, CANCELLABLE, description, "amount raw", "amount")


def _result(name: str, description: str) -> EventType:
    return _event(name, QUEUED, description, "amount excess raw absorbed")


EFFECT_CREATED: Final = _event("effect.created", OWN, "A buff joined its owner, or an instant effect landed.")
EFFECT_DESTROYED: Final = _event("effect.destroyed", OWN, "A buff left its owner.", "reason")
EFFECT_PERIOD: Final = _event("effect.period", OWN, "A buff ticks.", "fraction")
EFFECT_STACKS_CHANGED: Final = _event(
    "effect.stacks_changed", OWN, "A buff's stacks changed.", "old new", tag="Event.Effect.OnStackCountChanged"
)
EFFECT_STACK_OVERFLOW: Final = _event("effect.stack_overflow", OWN, "Some stacks did not fit.", "excess")
EFFECT_REFRESHED: Final = _event(
    "effect.refreshed", OWN, "A merge refreshed a buff's duration.", tag="Event.Effect.DurationRefresh"
)
EFFECT_MERGED: Final = _event("effect.merged", OWN, "An application merged into a buff.", tag="Event.Effect.OnMerge")
EFFECT_SLEPT: Final = _event("effect.slept", OWN, "A buff became dormant.")
EFFECT_WOKE: Final = _event("effect.woke", OWN, "A dormant buff became active.")

ABILITY_STARTED: Final = _event("ability.started", OWN, "A use passed its checks; the cast time begins.")
ABILITY_CAST: Final = _event("ability.cast", OWN, "The cost is paid and the ability takes effect.")
ABILITY_PERIOD: Final = _event("ability.period", OWN, "A channel ticks.")
ABILITY_FINISHED: Final = _event("ability.finished", OWN, "The cast, and any channel, ran to its end.")
ABILITY_INTERRUPTED: Final = _event("ability.interrupted", OWN, "A cast or channel was cut short.", "reason")

PROJECTILE_LAUNCHED: Final = _event("projectile.launched", OWN, "A projectile began its flight.")
PROJECTILE_HIT: Final = _event("projectile.hit", OWN, "A projectile hit an actor.")
PROJECTILE_DESTROYED: Final = _event("projectile.destroyed", OWN, "A projectile ended.", "reason")

AREA_CREATED: Final = _event("area.created", OWN, "An area was placed.")
AREA_ENTER: Final = _event("area.enter", OWN, "An actor that an area affects is now inside it.")
AREA_EXIT: Final = _event(
    "area.exit", OWN, "An actor left an area or died in it, or the area ended with the actor inside."
)
AREA_PERIOD: Final = _event("area.period", OWN, "An area ticks.")
AREA_DESTROYED: Final = _event("area.destroyed", OWN, "An area ended.", "reason")
AREA_CAUGHT: Final = _event("area.caught", OWN, "A projectile is now inside an area that `catches`.", "projectile")
AREA_FREED: Final = _event(
    "area.freed", OWN, "A caught projectile left the area, or one of the two ended.", "projectile"
)

DAMAGE_OUT: Final = _stage("damage.out", "The source is about to deal damage.")
DAMAGE_IN: Final = _stage("damage.in", "The target is about to take damage.")
DAMAGE_ABSORB: Final = _stage("damage.absorb", "Shields are about to absorb the damage, which has been rounded.")
DAMAGE_LETHAL: Final = _stage("damage.lethal", "What is left of the damage would kill.")
DAMAGE_DEALT: Final = _result("damage.dealt", "The source dealt damage, even 0.")
DAMAGE_TAKEN: Final = _result("damage.taken", "The target took damage, even 0.")
HEAL_OUT: Final = _stage("heal.out", "The source is about to heal.")
HEAL_IN: Final = _stage("heal.in", "The target is about to be healed.")
HEAL_DEALT: Final = _result("heal.dealt", "The source healed, even by 0.")
HEAL_TAKEN: Final = _result("heal.taken", "The target was healed, even by 0.")

_OFFER: Final = "duration stacks"
BUFF_OUT: Final = _event("buff.out", CANCELLABLE, "The source is about to apply an effect.", _OFFER, _OFFER)
BUFF_IN: Final = _event("buff.in", CANCELLABLE, "The target is about to receive an effect.", _OFFER, _OFFER)
BUFF_GAINED: Final = _event(
    "buff.gained", QUEUED, "The target gained a buff, or an application merged into one of its buffs.", "buff"
)
BUFF_LOST: Final = _event("buff.lost", QUEUED, "The target lost a buff.", "buff reason")
BUFF_REFUSED: Final = _event("buff.refused", QUEUED, "An effect could not be applied to the target.", "reason")

IMPACT_IN: Final = _event("impact.in", CANCELLABLE, "A projectile is about to hit the target.")

CAST_OUT: Final = _event("cast.out", CANCELLABLE, "The source has paid and is about to cast.", writable="target")
CAST_IN: Final = _event("cast.in", CANCELLABLE, "An ability is about to be cast at the target.", writable="target")

DIED: Final = _event("died", SETTLED, "The target died.", tag="Event.Actor.OnDied")
KILLED: Final = _event("killed", SETTLED, "The source killed the target.", tag="Event.Actor.OnKilled")

TURN_START: Final = _event("turn.start", EMITTED, "The target's turn begins.")
TURN_END: Final = _event("turn.end", EMITTED, "The target's turn ends.")
ROUND_START: Final = _event("round.start", EMITTED, "A round begins.")
ROUND_END: Final = _event("round.end", EMITTED, "A round ends.")

DORMANCY: Final = (EFFECT_SLEPT, EFFECT_WOKE)

# Added after the format was released, so an event that content declares under such a name hides the built-in one.
_YIELDING: Final = (AREA_CAUGHT, AREA_FREED)

# Families whose declared fields ride along with the damage or healing, and which cannot be emitted.
PIPELINES: Final = ("damage", "heal")


class EventCatalogue:
    """The built-in events and those that one content declares."""

    def __init__(self) -> None:
        self.types = list(BUILT_IN)
        self.by_name = {event.name: event for event in BUILT_IN}
        self.declared: dict[str, dict[str, object]] = {}

    def can_declare(self, name: str) -> bool:
        """Built-in events that the engine raises take no more fields, except as a whole pipeline."""
        return name in PIPELINES or all(event.emitted or event in _YIELDING for event in self.find(name))

    def declare(self, name: str, defaults: dict[str, object], description: str) -> None:
        self.declared[name] = defaults
        if (name not in self.by_name or self.by_name[name] in _YIELDING) and name not in PIPELINES:
            event = EventType(len(self.types), name, EMITTED, description)
            self.types.append(event)
            self.by_name[name] = event

    def defaults(self, name: str) -> dict[str, object]:
        """The declared fields of an event, with those of its declared parents."""
        fields: dict[str, object] = {}
        for parent in lineage(name):
            fields.update(self.declared.get(parent, {}))
        return fields

    def fields(self, event: EventType) -> list[str]:
        return [*COMMON_FIELDS, *event.fields, *self.defaults(event.name)]

    def writable(self, event: EventType) -> list[str]:
        return [*event.writable, *self.defaults(event.name)]

    def find(self, spelling: str, kind: str = "") -> list[EventType]:
        """The events that a name, a family or a GameplayTag stands for; inside `kind` the prefix may be dropped."""
        name = fold(spelling)
        own = self.by_name.get(f"{kind}.{name}")
        if own is not None and own.own:
            return [own]
        found = [event for event in self.types if event.name == name or is_below(event.name, name)]
        found = [event for event in found if self.by_name[event.name] is event]
        if found or not (name == "event" or name.startswith("event.")):
            return found
        exact = [event for event in self.types if name in (fold(event.tag), fold(_tag_of(event.name)))]
        if exact:
            return self.find(exact[0].name)
        return [
            event
            for event in self.types
            if is_below(fold(event.tag), name) or name == "event." + event.name.replace("_", "")
        ]

    def emittable(self, spelling: str) -> EventType | None:
        """The one event that a name or tag stands for, if `emit` may raise it."""
        name = fold(spelling)
        for event in self.find(spelling):
            if event.emitted and name in (event.name, fold(event.tag)):
                return event
        return None

    def why_not_emittable(self, spelling: str) -> str:
        if self.find(spelling):
            return (
                f"{brief(spelling)} cannot be emitted: only turn and round events can, and those declared in 'events'"
            )
        return unknown("event", spelling, [event.name for event in self.types if event.emitted])

    def spellings(self, kind: str = "") -> list[str]:
        """Every right way to name an event, for suggestions."""
        names = {parent for event in self.types for parent in lineage(event.name)}
        names.update([event.tag for event in self.types])
        names.update([event.name.partition(".")[2] for event in self.types if event.own and event.family == kind])
        return sorted(names)


def bits(*types: EventType) -> int:
    return sum([type.bit for type in types])
