"""How fast a buff's or a recharge's own time runs.

No time passes within a settling, so following a rate as the world settles is following it at the instant it changes.
"""

from __future__ import annotations

from buffkit.clock import INF
from buffkit.errors import HandlerError
from buffkit.rules import charges, drifting, timing
from buffkit.state.live import touch
from buffkit.state.records import BuffState, Recharge, SenderState, Timed
from buffkit.state.schedule import Timer
from buffkit.state.world import WorldState, frame_of


def follow_rate(state: WorldState, thing: Timed) -> None:
    if isinstance(thing, Recharge):
        frame = charges.idle_frame(state, thing.cast.caster, thing.cast.ability)
    else:
        assert isinstance(thing, SenderState)
        if state.is_offline and isinstance(thing, BuffState) and thing.effect.offline == "pause":
            return
        frame = frame_of(state, thing)
    formula = frame.sender.definition.rate
    assert formula is not None
    # The average of a buff's `progress` depends on that buff's rate.
    lens = drifting.AVERAGED if isinstance(thing, Recharge) else drifting.STEPPED
    rate = max(0.0, drifting.followed(formula, frame, lens, thing.rate))
    if rate == INF:
        state.report(HandlerError("a rate must be finite", formula.place))
    elif rate != thing.rate:
        elapsed = timing.own_time(state, thing)
        # What is already due fires at any rate, though its real time was rounded and its own has not quite come.
        if _is_due(state, thing.tick_timer):
            elapsed = max(elapsed, timing.tick_due(thing))
        if _is_due(state, thing.expiry_timer):
            elapsed = max(elapsed, timing.expiry_due(thing))
        thing.elapsed = elapsed
        thing.origin = state.time
        thing.rate = rate
        timing.retime(state, thing)
        if state.library.follows_progress and isinstance(thing, BuffState):
            touch(state, thing.owner)


def _is_due(state: WorldState, timer: Timer | None) -> bool:
    return timer is not None and timer.subject is not None and timer.time == state.time
