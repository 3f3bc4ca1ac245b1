"""Own time, deadlines and the timers that stand for them, for everything that lasts or ticks."""

from __future__ import annotations

from typing import Final

from buffkit import limits
from buffkit.clock import EXACT_UNITS, INF, MICROSECOND, SECOND, WHOLE, nearest_unit, to_units
from buffkit.definitions.base import ClockDef
from buffkit.errors import HandlerError
from buffkit.formula.values import show
from buffkit.state import delays
from buffkit.state.countdowns import count_by
from buffkit.state.live import number_or
from buffkit.state.records import (
    IN_PARTIAL_TICK,
    IN_TICK,
    ActorState,
    BuffState,
    CastState,
    Recharge,
    SenderState,
    Timed,
)
from buffkit.state.schedule import EXPIRY, KIND_BITS, LATE, RECHARGE, TICK, Timer, order_of
from buffkit.state.world import WorldState, frame_of

RAPID: Final = int(limits.RAPID_SECONDS * SECOND)
_INSTANT_WEIGHT: Final = limits.RAPID_IN_A_ROW // limits.INSTANT_IN_A_ROW


def set_timer(state: WorldState, kind: int, age: int, subject: object, delay: int, serial: int = 0) -> Timer:
    timer = state.schedule.set(state.time + delay, order_of(kind, age), subject, delay, serial)
    if delay < RAPID:
        _count_streak(state, timer, delay)
    if state.delays is not None:
        delays.file(state, timer)
    return timer


def _count_streak(state: WorldState, timer: Timer, delay: int) -> None:
    if state.firing is not None:
        timer.streak = state.firing.streak + (1 if delay else _INSTANT_WEIGHT)


def timer_after(
    state: WorldState, kind: int, age: int, subject: object, seconds: float, serial: int = 0
) -> Timer | None:
    """A timer in real seconds; none if that is for ever."""
    units = to_units(seconds)
    return None if units == INF else set_timer(state, kind, age, subject, int(max(0.0, units)), serial)


def own_time(state: WorldState, thing: Timed) -> float:
    return thing.elapsed + float(state.time - thing.origin) * thing.rate


def remaining(state: WorldState, thing: Timed) -> float:
    return max(0.0, thing.expires - own_time(state, thing)) / SECOND


def full_length(thing: Timed) -> float:
    return thing.expires / SECOND


def clock_of(thing: Timed) -> ClockDef | None:
    """Of a sender or a recharge. An ability's own clock is that of its cooldown."""
    if isinstance(thing, CastState):
        return thing.ability.channel_clock if thing.channelling else None
    if isinstance(thing, Recharge):
        return thing.cast.ability.clock
    return thing.definition.clock if isinstance(thing, SenderState) else None


def start(state: WorldState, thing: Timed, clock: ClockDef | None, counter: ActorState) -> None:
    """Start a thing's own time from 0: in seconds, or in counts of the events that are about `counter`."""
    thing.origin = state.time
    if clock is not None:
        thing.rate = 0.0
        count_by(state, thing, counter)


def stop(state: WorldState, thing: Timed) -> None:
    """Cancel its timers, and hold its own time where it is, so that `remaining` stays readable."""
    if thing.origin != state.time:
        thing.elapsed += float(state.time - thing.origin) * thing.rate
        thing.origin = state.time
    thing.rate = 0.0
    if thing.tick_timer is not None or thing.expiry_timer is not None:
        cancel_timers(state, thing)
    if thing.counter is not None:
        count_by(state, thing, None)


def cancel_timers(state: WorldState, thing: Timed) -> None:
    if thing.tick_timer is not None:
        state.schedule.abandon(thing.tick_timer)
        thing.tick_timer = None
    if thing.expiry_timer is not None:
        state.schedule.abandon(thing.expiry_timer)
        thing.expiry_timer = None


def count_afresh(state: WorldState, thing: Timed) -> None:
    """Move the zero of its own time to its last tick, before that time outgrows what a float counts exactly."""
    passed = thing.last_tick
    if thing.rate == 1.0:
        thing.origin += int(passed) - int(thing.elapsed)
        thing.elapsed -= float(int(thing.elapsed))
    else:
        thing.elapsed = own_time(state, thing) - passed
        thing.origin = state.time
    thing.last_tick = 0.0
    thing.expires -= passed
    if isinstance(thing, BuffState) and thing.doses is not None:
        for dose in thing.doses:
            dose.expires -= passed


def next_period(state: WorldState, sender: SenderState) -> None:
    """It has ticked."""
    if sender.period != sender.definition.fixed_period:
        read_period(state, sender)
    if sender.last_tick + sender.period >= EXACT_UNITS and sender.period < INF:
        count_afresh(state, sender)
        retime(state, sender)
    elif sender.counter is None:
        sender.tick_timer = timer_for(state, sender, sender.tick_timer, TICK, tick_due(sender))


def read_period(state: WorldState, sender: SenderState) -> None:
    """A period that fails is reported, and the sender ticks no more."""
    formula = sender.definition.period
    if formula is None:
        return
    seconds = formula.amount if formula.fixed else number_or(formula, frame_of(state, sender), INF)
    if seconds <= 0.0:
        state.report(HandlerError(f"a period must be above 0, but is {show(seconds)}", formula.place))
        seconds = INF
    sender.period = max(1.0, to_units(seconds))


def whole_tick_due(thing: Timed) -> float:
    due = thing.last_tick + thing.period
    if abs(due - thing.expires) <= MICROSECOND and thing.last_tick < thing.expires:
        return thing.expires
    return due


def tick_due(thing: Timed) -> float:
    """When the next tick, whole or partial, falls due in own time; `inf` if the thing ends first."""
    due = thing.last_tick + thing.period
    if due + MICROSECOND < thing.expires or due == INF:
        return due
    due = whole_tick_due(thing)
    if due <= thing.expires:
        return due
    if isinstance(thing, BuffState) and thing.effect.partial and thing.last_tick < thing.expires:
        merge = thing.effect.merge
        if merge is None or not merge.expire_one or thing.stacks <= 1.0:
            return thing.expires
    return INF


def expiry_due(thing: Timed) -> float:
    if isinstance(thing, BuffState) and thing.doses is not None:
        return thing.doses[0].expires
    return thing.expires


def ticks_left(buff: BuffState) -> float:
    if buff.ticking == IN_PARTIAL_TICK:
        return 1.0
    running = 1.0 if buff.ticking == IN_TICK else 0.0
    if buff.period == INF:
        return running
    if buff.expires == INF:
        return INF
    return running + max(0.0, (buff.expires - buff.last_tick + MICROSECOND) // buff.period)


def retime(state: WorldState, thing: Timed) -> None:
    """Make a thing's timers agree with its deadlines. One on a clock has none."""
    if thing.counter is not None:
        return
    if thing.period != INF or thing.tick_timer is not None:
        thing.tick_timer = timer_for(state, thing, thing.tick_timer, TICK, tick_due(thing))
    # A recharge has the age of its cast, whose channel may end at the same instant.
    kind = RECHARGE if isinstance(thing, Recharge) else EXPIRY
    thing.expiry_timer = timer_for(state, thing, thing.expiry_timer, kind, expiry_due(thing))


def timer_for(state: WorldState, thing: Timed, timer: Timer | None, kind: int, due: float) -> Timer | None:
    """The timer for the own time `due`: the one that the thing has, if that is right, or else a new one."""
    ahead = due - thing.elapsed
    if thing.rate == 1.0 and 0.0 <= ahead < WHOLE:
        delay = thing.origin + int(ahead + 0.5) - state.time
        if delay < 0:
            delay = 0
    else:
        delay = _delay_until(state, thing, due)
    if timer is not None:
        if timer.subject is not None and delay >= 0 and timer.time == state.time + delay:
            return timer
        state.schedule.abandon(timer)
    if delay < 0:
        return None
    order = (thing.id << KIND_BITS) + (kind + LATE if kind >= EXPIRY else kind)
    timer = state.schedule.set(state.time + delay, order, thing, delay)
    if delay < RAPID:
        _count_streak(state, timer, delay)
    return timer


def _delay_until(state: WorldState, thing: Timed, due: float) -> int:
    """Real units until an own time comes, or -1 if it never does."""
    if due == INF:
        return -1
    ahead = due - thing.elapsed
    if thing.rate != 1.0:
        if thing.rate == 0.0:
            return 0 if ahead <= 0.0 else -1
        ahead /= thing.rate
    return -1 if ahead == INF else max(0, thing.origin + int(nearest_unit(ahead)) - state.time)
