"""What happens when a tick or an expiry falls due, whether a timer or a clock's count brought it."""

from __future__ import annotations

from buffkit import events
from buffkit.clock import INF, SECOND
from buffkit.definitions.senders import SenderDef
from buffkit.dispatch.causes import spend_loop_turns
from buffkit.dispatch.delivery import can_hear, raise_own
from buffkit.rules import buffs, charges, counting, projectiles, timing
from buffkit.rules.checks import run_checks
from buffkit.rules.ending import FINISHED, end
from buffkit.state import countdowns
from buffkit.state.live import note, touch
from buffkit.state.records import AreaState, BuffState, CastState, ProjectileState, Recharge, SenderState, Timed, age
from buffkit.state.sender_kinds import unknown_kind
from buffkit.state.work import Countdown, Event
from buffkit.state.world import Referee, WorldState


def tick(state: WorldState, sender: SenderState) -> None:
    if isinstance(sender, BuffState):
        buffs.tick(state, sender)
        return
    sender.last_tick = timing.tick_due(sender)
    if isinstance(sender, CastState):
        raise_own(state, sender, events.ABILITY_PERIOD, sender.target)
    elif isinstance(sender, AreaState):
        raise_own(state, sender, events.AREA_PERIOD, None)
    else:
        raise unknown_kind(sender)
    if not sender.ended:
        timing.next_period(state, sender)


def expire(state: WorldState, thing: Timed) -> None:
    if isinstance(thing, BuffState):
        buffs.expire(state, thing)
    elif isinstance(thing, Countdown):
        counting.finish(state, thing)
    elif isinstance(thing, Recharge):
        charges.restore(state, thing)
    elif isinstance(thing, ProjectileState):
        projectiles.fall_short(state, thing)
    elif isinstance(thing, SenderState):
        end(state, thing, FINISHED if isinstance(thing, CastState) else "expired")


class Clocks(Referee):
    def count(self, state: WorldState, event: Event) -> None:
        clocked = state.clocked if event.about is None else event.about.clocked
        counted: list[Timed] = []
        for thing in sorted(clocked.values(), key=age):
            if not (_advances(state, thing, event) if isinstance(thing, Countdown) else _counts(thing, event)):
                continue
            if thing.skips:
                thing.skips = False
            else:
                thing.elapsed += SECOND
                note(state, thing)
                if state.library.follows_progress and isinstance(thing, BuffState):
                    touch(state, thing.owner)
                counted.append(thing)
        for thing in counted:
            # As with seconds, what waits on a cooldown is ready for all that comes at that moment.
            if _is_due(thing, (countdowns.COOLDOWN, countdowns.LOCKOUT)):
                expire(state, thing)
        for thing in sorted(counted, key=_senders_age):
            if _is_due(thing, (countdowns.DELAY,)) and _may_go_on(state, thing):
                expire(state, thing)
                run_checks(state)
            _pay_ticks(state, thing)
        for thing in counted:
            # A thing that has ended has no counter.
            while thing.counter is not None and timing.expiry_due(thing) <= thing.elapsed and _may_go_on(state, thing):
                expire(state, thing)
                run_checks(state)
                _pay_ticks(state, thing)


def _is_due(thing: Timed, purposes: tuple[str, ...]) -> bool:
    is_running = isinstance(thing, Countdown) and thing.counter is not None and thing.purpose in purposes
    return is_running and thing.expires <= thing.elapsed


def _senders_age(thing: Timed) -> int:
    return thing.delay.sender.id if isinstance(thing, Countdown) and thing.delay is not None else thing.id


def _advances(state: WorldState, countdown: Countdown, event: Event) -> bool:
    """The dead have no turns, so a delay or a life that waits for those counts each round in which it had none."""
    if countdowns.is_moot(countdown):
        countdowns.drop(state, countdown)
    counter = countdown.counter
    if counter is None or countdown.id > event.horizon:
        return False
    names = countdowns.event_names(countdown)
    counts = event.type.name in names
    if countdown.purpose not in (countdowns.DELAY, countdowns.LIFETIME):
        return counts
    if event.type is events.ROUND_END and not counts:
        counts = counter.dead and not countdown.is_current and names[0].startswith("turn.")
        countdown.is_current = False
    elif counts:
        countdown.is_current = True
    return counts


def _pay_ticks(state: WorldState, thing: Timed) -> None:
    while isinstance(thing, SenderState) and thing.counter is not None and timing.tick_due(thing) <= thing.elapsed:
        if not _may_go_on(state, thing):
            return
        tick(state, thing)
        run_checks(state)


def _may_go_on(state: WorldState, thing: Timed) -> bool:
    """A period or duration that is a tiny part of a count can fall due without end, with or without handlers."""
    if spend_loop_turns(state, 1, _definition_of(state, thing).place):
        return True
    thing.period = INF
    return False


def _definition_of(state: WorldState, thing: Timed) -> SenderDef:
    if isinstance(thing, Countdown):
        return state.library.nothing if thing.delay is None else thing.delay.sender.definition
    sender = thing.cast if isinstance(thing, Recharge) else thing
    assert isinstance(sender, SenderState)
    return sender.definition


def _counts(thing: Timed, event: Event) -> bool:
    clock = timing.clock_of(thing)
    if clock is None or event.type not in clock.events:
        return False
    return can_hear(thing, event) if isinstance(thing, SenderState) else thing.id <= event.horizon
