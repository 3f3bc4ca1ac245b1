"""Starting, finding and dropping what is counted in events instead of seconds. `rules.deadlines` does the counting."""

from __future__ import annotations

from typing import Final, cast

from buffkit.clock import INF, SECOND, deadline, to_units
from buffkit.definitions.base import ClockDef, Handler
from buffkit.state import population
from buffkit.state.live import holds, note
from buffkit.state.records import ActorState, SenderState, Timed, age
from buffkit.state.work import Countdown
from buffkit.state.world import Frame, WorldState

COOLDOWN: Final = "cooldown"
LOCKOUT: Final = "lockout"
DELAY: Final = "delay"
LINGER: Final = "linger"
LIFETIME: Final = "lifetime"
PURPOSES: Final = (COOLDOWN, LOCKOUT, DELAY, LINGER, LIFETIME)


def count_by(state: WorldState, thing: Timed, counter: ActorState | None) -> None:
    if thing.counter is not None:
        del thing.counter.clocked[thing.id]
        del state.clocked[thing.id]
    thing.counter = counter
    if counter is not None:
        if not counter.clocked:
            counter.clocked = {}
        counter.clocked[thing.id] = thing
        state.clocked[thing.id] = thing


def judge_skip(thing: Timed, clock: ClockDef | None, frame: Frame) -> None:
    if clock is not None and clock.skip_first is not None:
        thing.skips = holds(clock.skip_first, frame)


def of_events(purpose: str, events: list[str], count: float, holder: ActorState) -> Countdown:
    """One that has yet to be started."""
    countdown = Countdown()
    countdown.purpose = purpose
    countdown.events = events
    countdown.expires = to_units(count)
    countdown.rate = 0.0
    countdown.holder = holder
    return countdown


def make(
    purpose: str, clock: ClockDef, count: float, holder: ActorState, caster: ActorState, frame: Frame
) -> Countdown:
    countdown = of_events(purpose, [event.name for event in clock.events], count, holder)
    countdown.caster = caster if clock.of_caster and caster is not holder and not caster.departed else None
    judge_skip(countdown, clock, frame if frame.actor is holder else _with_owner(frame, holder))
    return countdown


def _with_owner(frame: Frame, owner: ActorState) -> Frame:
    """In a clock, `owner` is the actor that `of: owner` means, such as the summon."""
    other = Frame(frame.state, frame.sender, owner, frame.event)
    other.locals = frame.locals
    return other


def start(state: WorldState, countdown: Countdown) -> None:
    countdown.id = state.next_serial()
    index(state, countdown)
    note(state, countdown)


def index(state: WorldState, countdown: Countdown) -> None:
    count_by(state, countdown, counter_of(countdown))
    if countdown.caster is not None and countdown.holder is not None:
        state.lent.setdefault(countdown.holder.id, {})[countdown.id] = countdown
    if countdown.delay is not None:
        population.join(state, countdown.delay.later)


def counter_of(countdown: Countdown) -> ActorState | None:
    caster = countdown.caster
    return countdown.holder if caster is None or caster.departed else caster


def drop(state: WorldState, countdown: Countdown) -> None:
    """What it held back is free again, and what it would have done is not done."""
    if countdown.counter is None:
        return
    count_by(state, countdown, None)
    holder = countdown.holder
    if holder is not None and (lent := state.lent.get(holder.id)) is not None:
        lent.pop(countdown.id, None)
        if not lent:
            del state.lent[holder.id]
    note(state, countdown)
    if countdown.delay is not None:
        population.leave(state, countdown.delay.later)
    elif countdown.purpose == LOCKOUT and countdown.holder is not None:
        countdown.holder.locks.pop(countdown.key, None)
    elif (
        countdown.purpose == COOLDOWN
        and countdown.sender is not None
        and countdown.sender.cooldowns
        and not is_moot(countdown)
    ):
        countdown.sender.cooldowns.pop(countdown.key, None)


def event_names(countdown: Countdown) -> list[str]:
    return cast(list[str], countdown.events)


def is_moot(countdown: Countdown) -> bool:
    """Whether what it is for has ended. It is then dropped at its next count."""
    return countdown.sender is not None and countdown.sender.ended


def running(state: WorldState) -> list[Countdown]:
    """Oldest first."""
    return _running_among(state.clocked)


def held_by(state: WorldState, actors: list[ActorState]) -> list[Countdown]:
    """Oldest first, and without going through those of the whole world."""
    things: dict[int, Timed] = {}
    for actor in actors:
        things.update(actor.clocked)
        things.update(state.lent.get(actor.id, {}))
    return [countdown for countdown in _running_among(things) if countdown.holder in actors]


def _running_among(things: dict[int, Timed]) -> list[Countdown]:
    return [thing for thing in sorted(things.values(), key=age) if isinstance(thing, Countdown) and not is_moot(thing)]


def counted_by(actor: ActorState, purpose: str) -> list[Countdown]:
    return [thing for thing in actor.clocked.values() if isinstance(thing, Countdown) and thing.purpose == purpose]


def lingering(buff: SenderState) -> Countdown | None:
    for countdown in counted_by(buff.owner, LINGER) + counted_by(buff.caster, LINGER):
        if countdown.sender is buff:
            return countdown
    return None


def lock_of(actor: ActorState, group: str) -> Countdown | None:
    for countdown in counted_by(actor, LOCKOUT):
        if countdown.key == group:
            return countdown
    return None


def lock(state: WorldState, actor: ActorState, group: str, countdown: Countdown) -> None:
    """The group is locked as if for ever, until the countdown frees it."""
    if countdown.expires > 0.0:
        countdown.key = group
        actor.locks[group] = deadline(state.time, INF)
        start(state, countdown)


def cool_down(frame: Frame, handler: Handler, clock: ClockDef, count: float) -> bool:
    """Say whether the handler must wait. The event that it handles counts too, as clocks count after the handlers."""
    sender = frame.sender
    countdown = make(COOLDOWN, clock, count, sender.owner, sender.caster, frame)
    countdown.key = handler.key
    countdown.sender = sender
    event = frame.event
    if event is not None and event.type in clock.events and event.about in (None, counter_of(countdown)):
        countdown.elapsed = 0.0 if countdown.skips else SECOND
        countdown.skips = False
    if countdown.expires <= countdown.elapsed or sender.ended:
        return False
    start(frame.state, countdown)
    return True
