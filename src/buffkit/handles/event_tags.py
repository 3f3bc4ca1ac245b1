"""`Events`: the tag of each built-in event, with its description and the class of its arguments."""

from __future__ import annotations

from buffkit import events
from buffkit.bridge.gameplay_tag import Args, GameplayTag
from buffkit.errors import UnknownNameError, unknown
from buffkit.events import EventCatalogue, EventType
from buffkit.handles import event_args
from buffkit.handles.event_args import EventArgs


class EventTag(GameplayTag[Args]):
    """The tag of a built-in event. `event` is its name in content, and `args` is the class of its arguments."""

    __slots__ = ("args", "description", "event")

    def __init__(self, type: EventType, args: type[Args]) -> None:
        super().__init__(type.tag)
        self.event = type.name
        self.description = type.description
        self.args = args


class Events:
    """The built-in events. Name an event that content declares by its text, such as `"attack.dealt"`.

    Each constant is a `GameplayTag` that also has `event` (its name in content), `description`, and `args` (the class
    of its arguments).
    """

    EFFECT_CREATED = EventTag(events.EFFECT_CREATED, EventArgs)
    """A buff joined its owner, or an instant effect landed."""
    EFFECT_DESTROYED = EventTag(events.EFFECT_DESTROYED, event_args.Ended)
    """A buff left its owner."""
    EFFECT_PERIOD = EventTag(events.EFFECT_PERIOD, event_args.Ticked)
    """A buff ticks."""
    EFFECT_STACKS_CHANGED = EventTag(events.EFFECT_STACKS_CHANGED, event_args.StackCountChanged)
    """A buff's stacks changed."""
    EFFECT_STACK_OVERFLOW = EventTag(events.EFFECT_STACK_OVERFLOW, event_args.StackOverflow)
    """Some stacks did not fit."""
    EFFECT_REFRESHED = EventTag(events.EFFECT_REFRESHED, EventArgs)
    """A merge refreshed a buff's duration."""
    EFFECT_MERGED = EventTag(events.EFFECT_MERGED, event_args.Merged)
    """An application merged into a buff."""
    EFFECT_SLEPT = EventTag(events.EFFECT_SLEPT, EventArgs)
    """A buff became dormant."""
    EFFECT_WOKE = EventTag(events.EFFECT_WOKE, EventArgs)
    """A dormant buff became active."""

    ABILITY_STARTED = EventTag(events.ABILITY_STARTED, EventArgs)
    """A use passed its checks; the cast time begins."""
    ABILITY_CAST = EventTag(events.ABILITY_CAST, EventArgs)
    """The cost is paid and the ability takes effect."""
    ABILITY_PERIOD = EventTag(events.ABILITY_PERIOD, EventArgs)
    """A channel ticks."""
    ABILITY_FINISHED = EventTag(events.ABILITY_FINISHED, EventArgs)
    """The cast, and any channel, ran to its end."""
    ABILITY_INTERRUPTED = EventTag(events.ABILITY_INTERRUPTED, event_args.Ended)
    """A cast or channel was cut short."""

    PROJECTILE_LAUNCHED = EventTag(events.PROJECTILE_LAUNCHED, EventArgs)
    """A projectile began its flight."""
    PROJECTILE_HIT = EventTag(events.PROJECTILE_HIT, EventArgs)
    """A projectile hit an actor."""
    PROJECTILE_DESTROYED = EventTag(events.PROJECTILE_DESTROYED, event_args.Ended)
    """A projectile ended."""

    AREA_CREATED = EventTag(events.AREA_CREATED, EventArgs)
    """An area was placed."""
    AREA_ENTER = EventTag(events.AREA_ENTER, EventArgs)
    """An actor that an area affects is now inside it."""
    AREA_EXIT = EventTag(events.AREA_EXIT, EventArgs)
    """An actor left an area or died in it, or the area ended with the actor inside."""
    AREA_PERIOD = EventTag(events.AREA_PERIOD, EventArgs)
    """An area ticks."""
    AREA_DESTROYED = EventTag(events.AREA_DESTROYED, event_args.Ended)
    """An area ended."""
    AREA_CAUGHT = EventTag(events.AREA_CAUGHT, event_args.Caught)
    """A projectile is now inside an area that `catches`."""
    AREA_FREED = EventTag(events.AREA_FREED, event_args.Caught)
    """A caught projectile left the area, or one of the two ended."""

    DAMAGE_OUT = EventTag(events.DAMAGE_OUT, event_args.PendingHit)
    """The source is about to deal damage."""
    DAMAGE_IN = EventTag(events.DAMAGE_IN, event_args.PendingHit)
    """The target is about to take damage."""
    DAMAGE_ABSORB = EventTag(events.DAMAGE_ABSORB, event_args.PendingHit)
    """Shields are about to absorb the damage, which has been rounded."""
    DAMAGE_LETHAL = EventTag(events.DAMAGE_LETHAL, event_args.PendingHit)
    """What is left of the damage would kill."""
    DAMAGE_DEALT = EventTag(events.DAMAGE_DEALT, event_args.HitLanded)
    """The source dealt damage, even 0."""
    DAMAGE_TAKEN = EventTag(events.DAMAGE_TAKEN, event_args.HitLanded)
    """The target took damage, even 0."""
    HEAL_OUT = EventTag(events.HEAL_OUT, event_args.PendingHit)
    """The source is about to heal."""
    HEAL_IN = EventTag(events.HEAL_IN, event_args.PendingHit)
    """The target is about to be healed."""
    HEAL_DEALT = EventTag(events.HEAL_DEALT, event_args.HitLanded)
    """The source healed, even by 0."""
    HEAL_TAKEN = EventTag(events.HEAL_TAKEN, event_args.HitLanded)
    """The target was healed, even by 0."""

    BUFF_OUT = EventTag(events.BUFF_OUT, event_args.PendingBuff)
    """The source is about to apply an effect."""
    BUFF_IN = EventTag(events.BUFF_IN, event_args.PendingBuff)
    """The target is about to receive an effect."""
    BUFF_GAINED = EventTag(events.BUFF_GAINED, event_args.BuffGained)
    """The target gained a buff, or an application merged into one of its buffs."""
    BUFF_LOST = EventTag(events.BUFF_LOST, event_args.BuffLost)
    """The target lost a buff."""
    BUFF_REFUSED = EventTag(events.BUFF_REFUSED, event_args.Ended)
    """An effect could not be applied to the target."""

    IMPACT_IN = EventTag(events.IMPACT_IN, event_args.Pending)
    """A projectile is about to hit the target."""

    CAST_OUT = EventTag(events.CAST_OUT, event_args.PendingCast)
    """The source has paid and is about to cast."""
    CAST_IN = EventTag(events.CAST_IN, event_args.PendingCast)
    """An ability is about to be cast at the target."""

    DIED = EventTag(events.DIED, EventArgs)
    """The target died."""
    KILLED = EventTag(events.KILLED, EventArgs)
    """The source killed the target."""

    TURN_START = EventTag(events.TURN_START, EventArgs)
    """The target's turn begins."""
    TURN_END = EventTag(events.TURN_END, EventArgs)
    """The target's turn ends."""
    ROUND_START = EventTag(events.ROUND_START, EventArgs)
    """A round begins."""
    ROUND_END = EventTag(events.ROUND_END, EventArgs)
    """A round ends."""


ARGS_BY_EVENT = {tag.event: tag.args for tag in vars(Events).values() if isinstance(tag, EventTag)}


def events_named(catalogue: EventCatalogue, event: GameplayTag | str, kind: str = "") -> list[EventType]:
    found = catalogue.find(str(event), kind)
    if not found:
        raise UnknownNameError(unknown("event", str(event), catalogue.spellings(kind)))
    return found
