"""`Events`: the tag of each built-in event, with its description and the class of its arguments."""

from __future__ import annotations

from buffkit import events
from buffkit.bridge.gameplay_tag import GameplayTag
from buffkit.errors import UnknownNameError, unknown
from buffkit.events import EventCatalogue, EventType
from buffkit.handles import event_args
from buffkit.handles.event_args import EventArgs


class EventTag(GameplayTag):
    """`event` is its name in content, and `args` the class of what its handlers are given."""

    __slots__ = ("args", "description", "event")

    def __init__(self, type: EventType, args: type[EventArgs] = EventArgs) -> None:
        super().__init__(type.tag)
        self.event = type.name
        self.description = type.description
        self.args = args


class Events:
    """The built-in events. Name an event that content declares by its text, such as `"attack.dealt"`.

    Each constant is a `GameplayTag` that also has `event` (its name in content), `description`, and `args` (the class
    of its arguments).
    """

    EFFECT_CREATED = EventTag(events.EFFECT_CREATED)
    EFFECT_DESTROYED = EventTag(events.EFFECT_DESTROYED, event_args.Ended)
    EFFECT_PERIOD = EventTag(events.EFFECT_PERIOD, event_args.Ticked)
    EFFECT_STACKS_CHANGED = EventTag(events.EFFECT_STACKS_CHANGED, event_args.StackCountChanged)
    EFFECT_STACK_OVERFLOW = EventTag(events.EFFECT_STACK_OVERFLOW, event_args.StackOverflow)
    EFFECT_REFRESHED = EventTag(events.EFFECT_REFRESHED)
    EFFECT_MERGED = EventTag(events.EFFECT_MERGED, event_args.Merged)
    EFFECT_SLEPT = EventTag(events.EFFECT_SLEPT)
    EFFECT_WOKE = EventTag(events.EFFECT_WOKE)

    ABILITY_STARTED = EventTag(events.ABILITY_STARTED)
    ABILITY_CAST = EventTag(events.ABILITY_CAST)
    ABILITY_PERIOD = EventTag(events.ABILITY_PERIOD)
    ABILITY_FINISHED = EventTag(events.ABILITY_FINISHED)
    ABILITY_INTERRUPTED = EventTag(events.ABILITY_INTERRUPTED, event_args.Ended)

    PROJECTILE_LAUNCHED = EventTag(events.PROJECTILE_LAUNCHED)
    PROJECTILE_HIT = EventTag(events.PROJECTILE_HIT)
    PROJECTILE_DESTROYED = EventTag(events.PROJECTILE_DESTROYED, event_args.Ended)

    AREA_CREATED = EventTag(events.AREA_CREATED)
    AREA_ENTER = EventTag(events.AREA_ENTER)
    AREA_EXIT = EventTag(events.AREA_EXIT)
    AREA_PERIOD = EventTag(events.AREA_PERIOD)
    AREA_DESTROYED = EventTag(events.AREA_DESTROYED, event_args.Ended)

    DAMAGE_OUT = EventTag(events.DAMAGE_OUT, event_args.PendingHit)
    DAMAGE_IN = EventTag(events.DAMAGE_IN, event_args.PendingHit)
    DAMAGE_ABSORB = EventTag(events.DAMAGE_ABSORB, event_args.PendingHit)
    DAMAGE_LETHAL = EventTag(events.DAMAGE_LETHAL, event_args.PendingHit)
    DAMAGE_DEALT = EventTag(events.DAMAGE_DEALT, event_args.HitLanded)
    DAMAGE_TAKEN = EventTag(events.DAMAGE_TAKEN, event_args.HitLanded)
    HEAL_OUT = EventTag(events.HEAL_OUT, event_args.PendingHit)
    HEAL_IN = EventTag(events.HEAL_IN, event_args.PendingHit)
    HEAL_DEALT = EventTag(events.HEAL_DEALT, event_args.HitLanded)
    HEAL_TAKEN = EventTag(events.HEAL_TAKEN, event_args.HitLanded)

    BUFF_OUT = EventTag(events.BUFF_OUT, event_args.PendingBuff)
    BUFF_IN = EventTag(events.BUFF_IN, event_args.PendingBuff)
    BUFF_GAINED = EventTag(events.BUFF_GAINED, event_args.BuffGained)
    BUFF_LOST = EventTag(events.BUFF_LOST, event_args.BuffLost)
    BUFF_REFUSED = EventTag(events.BUFF_REFUSED, event_args.Ended)

    IMPACT_IN = EventTag(events.IMPACT_IN, event_args.Pending)

    CAST_OUT = EventTag(events.CAST_OUT, event_args.PendingCast)
    CAST_IN = EventTag(events.CAST_IN, event_args.PendingCast)

    DIED = EventTag(events.DIED)
    KILLED = EventTag(events.KILLED)

    TURN_START = EventTag(events.TURN_START)
    TURN_END = EventTag(events.TURN_END)
    ROUND_START = EventTag(events.ROUND_START)
    ROUND_END = EventTag(events.ROUND_END)


ARGS_BY_EVENT = {tag.event: tag.args for tag in vars(Events).values() if isinstance(tag, EventTag)}


def events_named(catalogue: EventCatalogue, event: GameplayTag | str, kind: str = "") -> list[EventType]:
    found = catalogue.find(str(event), kind)
    if not found:
        raise UnknownNameError(unknown("event", str(event), catalogue.spellings(kind)))
    return found
