"""Bringing the world to rest after each host call and each timer, and moving time on."""

from __future__ import annotations

from typing import Final, cast

from buffkit import interrupts, limits
from buffkit.definitions.library import Library
from buffkit.dispatch import audience, causes
from buffkit.dispatch.delivery import deliver
from buffkit.errors import HandlerError
from buffkit.rules import (
    abilities,
    actors,
    areas,
    charges,
    counting,
    deadlines,
    fast_paths,
    membership,
    movement,
    overgrowth,
    pools,
    projectiles,
    pulses,
    queueing,
    rates,
    real_time,
)
from buffkit.rules.applying import apply
from buffkit.rules.checks import run_checks
from buffkit.rules.emitting import deliver_emitted
from buffkit.rules.ending import end
from buffkit.state import delays
from buffkit.state.records import (
    NONE_YET,
    ActorState,
    AreaState,
    BuffState,
    CastState,
    ProjectileState,
    Recharge,
    SenderState,
)
from buffkit.state.schedule import (
    ARRIVAL,
    COMPLETION,
    EXPIRY,
    HIT,
    KIND_MASK,
    KIND_NAMES,
    PULSE,
    QUEUE,
    REOFFER,
    TICK,
    Timer,
)
from buffkit.state.trace import TIMER, Trace, Why
from buffkit.state.work import Application, Delay, Event, Roll
from buffkit.state.world import Host, WorldState

_TIMERS_BETWEEN_POLLS: Final = 256


def new_world(library: Library, seed: int, host: Host) -> WorldState:
    state = empty_world(library, seed, host)
    pools.fill_pools(state, state.environment)
    settle(state)
    return state


def empty_world(library: Library, seed: int, host: Host) -> WorldState:
    state = WorldState(library, seed, host, deadlines.Clocks())
    for type in library.counted_events:
        audience.count(state, type)
    membership.track_dormancy_for(state, library.heard_events)
    return state


def settle(state: WorldState) -> None:
    while True:
        if state.alarm:
            run_checks(state)
        if state.queue:
            _run_queue(state)
        elif state.unsettled:
            _follow_changes(state)
        elif state.deaths:
            state.burying = state.deaths
            state.deaths = []
            actors.bury(state, state.burying)
            state.burying = NONE_YET
        elif state.overgrown is not None:
            overgrowth.cut(state)
        elif state.noticed:
            noticed = sorted(state.noticed.items())
            state.noticed.clear()
            for _, actor in noticed:
                state.host.settled(actor)
        elif state.feed is not None and state.feed.stirred:
            state.feed.show_stirred()
        else:
            break
    if state.feed is not None:
        state.feed.end_settling()
    state.handler_budget = limits.SETTLING_HANDLERS
    state.subscriber_budget = limits.SETTLING_CALLBACKS
    state.cuts = 0
    state.switches = None
    state.loop_budget = limits.SETTLING_LOOP_TURNS


def _run_queue(state: WorldState) -> None:
    queue = state.queue
    outer = state.why
    try:
        while state.queue_head < len(queue):
            item = queue[state.queue_head]
            state.queue_head += 1
            state.cause = item.cause
            state.why = item.why
            if isinstance(item, Event):
                if item.type.emitted:
                    deliver_emitted(state, item)
                else:
                    deliver(state, item)
            elif isinstance(item, Application):
                try:
                    apply(state, item)
                except HandlerError as error:
                    error.locate(item.effect.place)
                    state.report(error)
            elif isinstance(item, Roll):
                state.host.tell_roll(item)
            # Once a settling has been cut, one round of checks at its end is enough.
            if state.alarm and state.handler_budget >= 0:
                run_checks(state)
    finally:
        state.cause = None
        state.why = outer
    queue.clear()
    state.queue_head = 0


def _spawn_order(actor: ActorState) -> int:
    return actor.id


def _follow_changes(state: WorldState) -> None:
    touched = state.unsettled
    state.unsettled = []
    if len(touched) > 1:
        touched.sort(key=_spawn_order)
    for actor in touched:
        actor.unsettled = False
    has_drift = state.library.has_drift
    for actor in touched:
        if has_drift:
            pulses.begin(state, actor)
        pools.follow_maxima(state, actor)
        for thing in actor.rated:
            rates.follow_rate(state, thing)
        if actor.course is not None:
            movement.follow(state, actor, actor.course)
        if has_drift:
            pulses.finish(state, actor)
        if actor.hands is not None:
            queueing.follow(state, actor)
        if actor.observed:
            state.noticed[actor.id] = actor
        if state.feed is not None:
            state.feed.note_touched(actor)


def advance(state: WorldState, time: int, late: bool = True) -> None:
    """Fire every timer due by `time`, settling after each. Without `late`, leave that instant's expiries."""
    rapid = 0
    instant = -1
    outer = state.why
    schedule = state.schedule
    while schedule.is_due(time, late):
        # Between two timers the world is at rest, which is the best moment to let a signal in.
        state.timers_until_poll -= 1
        if state.timers_until_poll < 0:
            state.timers_until_poll = _TIMERS_BETWEEN_POLLS
            interrupts.poll()
        if state.interrupt is not None:
            return
        timer = schedule.heads[0]
        subject = timer.subject
        if isinstance(subject, BuffState) and subject.effect.has_fast_timers and fast_paths.fire_run(state, time, late):
            continue
        state.firing = timer
        schedule.take()
        state.time = timer.time
        if instant != timer.time:
            instant = timer.time
            rapid = 0
        timer.subject = None
        if state.trace is not None:
            state.why = _trace_timer(state.trace, timer, subject)
        if isinstance(subject, Delay):
            delays.strike(state, timer, subject)
        if timer.streak:
            rapid += 1
        if timer.streak and (timer.streak > limits.RAPID_IN_A_ROW or rapid > limits.RAPID_AT_ONE_INSTANT):
            _cut(state, timer, subject)
        else:
            _fire(state, timer, subject)
        settle(state)
        schedule.recycle(timer)
    state.firing = None
    state.why = outer
    if state.interrupt is None:
        state.time = time


def _trace_timer(trace: Trace, timer: Timer, subject: object) -> Why:
    """A timer has no cause: it is where a chain starts."""
    name = KIND_NAMES[timer.kind()]
    if isinstance(subject, Delay):
        return trace.add(TIMER, name, subject.sender, subject.later.body.place, None, subject)
    if isinstance(subject, ActorState):
        why = trace.add(TIMER, name, None, subject.definition.place, None, subject)
        why.text = f"{subject.title()}'s time is up" if timer.kind() == EXPIRY else real_time.describe(timer, subject)
        return why
    sender = subject.cast if isinstance(subject, Recharge) else cast(SenderState, subject)
    return trace.add(TIMER, name, sender, sender.definition.place, None, subject)


def _fire(state: WorldState, timer: Timer, subject: object) -> None:
    kind = timer.order & KIND_MASK
    if isinstance(subject, Recharge):
        charges.restore(state, subject)
    elif PULSE <= kind <= ARRIVAL:
        real_time.fire(state, timer, subject)
    elif isinstance(subject, SenderState):
        if kind == TICK:
            deadlines.tick(state, subject)
        elif kind == EXPIRY:
            deadlines.expire(state, subject)
        elif kind == HIT and isinstance(subject, ProjectileState):
            projectiles.strike(state, subject)
        elif kind == COMPLETION and isinstance(subject, CastState):
            abilities.complete(state, subject)
        elif kind == REOFFER and isinstance(subject, AreaState):
            areas.reoffer(state, subject)
        else:
            end(state, subject, "link")
    elif isinstance(subject, Delay):
        counting.run_delay(state, subject)
    elif isinstance(subject, ActorState) and kind == QUEUE:
        abilities.use_queued(state, subject)
    elif isinstance(subject, ActorState):
        actors.run_out(state, subject)


def _cut(state: WorldState, timer: Timer, subject: object) -> None:
    """End what a runaway timer belongs to, with no handlers, which could only start it again."""
    causes.mute(state)
    what = "a series of timers too close together ever to end"
    if PULSE <= timer.kind() <= ARRIVAL or timer.kind() == QUEUE:
        real_time.cut(state, what, subject)
    elif isinstance(subject, Delay):
        causes.cut(state, what, subject.cause, subject.sender.definition.place)
    elif isinstance(subject, SenderState):
        causes.cut(state, what, None, subject.definition.place)
        end(state, subject, "removed")
    elif isinstance(subject, Recharge):
        deadlines.expire(state, subject)
    elif isinstance(subject, ActorState):
        causes.cut(state, what, None, subject.definition.place)
        actors.despawn(state, subject)
