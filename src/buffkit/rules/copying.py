"""The time that a copy of a buff takes over from it."""

from __future__ import annotations

from buffkit.clock import INF, SECOND, nearest_unit
from buffkit.rules import timing
from buffkit.state.records import BuffState, Dose
from buffkit.state.work import Application, CopiedTime
from buffkit.state.world import WorldState


def take_time(state: WorldState, application: Application, buff: BuffState) -> None:
    """The time left is the application's duration, which handlers of `buff.in` may change like any other."""
    now = timing.own_time(state, buff)
    application.duration = max(0.0, buff.expires - now) / SECOND
    doses = buff.doses if buff.doses is not None and application.stacks == buff.stacks else []
    application.copied = CopiedTime(buff.duration, [Dose(dose.stacks, dose.expires - now) for dose in doses])


def give_time(buff: BuffState, copied: CopiedTime) -> None:
    """For a copy that does not merge: later stacks get the whole duration, and each stack keeps its timer."""
    if buff.expires == INF or copied.duration == INF:
        return
    buff.duration = copied.duration
    doses = copied.doses
    if buff.doses is None or not doses or sum([dose.stacks for dose in doses]) != buff.stacks:
        return
    if 0.0 < doses[-1].expires < INF:
        scale = buff.expires / doses[-1].expires
        buff.doses = [Dose(dose.stacks, max(1.0, nearest_unit(dose.expires * scale))) for dose in doses]
        buff.doses[-1].expires = buff.expires
