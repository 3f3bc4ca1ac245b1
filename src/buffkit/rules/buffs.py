"""A living buff: its stacks, its time, its ticks and its shield."""

from __future__ import annotations

from typing import Final

from buffkit import events
from buffkit.clock import INF, MICROSECOND, to_units
from buffkit.dispatch.delivery import raise_own
from buffkit.dispatch.dormancy import is_active
from buffkit.errors import HandlerError
from buffkit.formula.values import FORGIVEN, round_down
from buffkit.rules import membership, timing
from buffkit.rules.ending import end
from buffkit.state.buff_index import candidates
from buffkit.state.live import alter
from buffkit.state.records import BETWEEN_TICKS, IN_PARTIAL_TICK, IN_TICK, ActorState, BuffState, Dose, SenderState
from buffkit.state.work import Event
from buffkit.state.world import WorldState

WHOLE_PERIOD: Final[dict[str, object]] = {"fraction": 1.0}


def matching(actor: ActorState, tag: str) -> list[BuffState]:
    return [buff for buff in candidates(actor, tag) if tag in buff.effect.tags]


def duration_of(buff: BuffState) -> float:
    return INF if buff.expires == INF else buff.duration


def capped(stacks: float, max_stacks: float) -> float:
    kept = max_stacks if max_stacks < stacks else stacks
    if kept == INF:
        raise HandlerError("stacks must be finite where there is no max_stacks")
    return kept


def set_stacks(
    state: WorldState,
    buff: BuffState,
    stacks: float,
    reason: str = "removed",
    source: ActorState | None = None,
    by: SenderState | None = None,
) -> None:
    if buff.ended:
        return
    new = capped(round_down(stacks), buff.max_stacks)
    old = buff.stacks
    if new <= 0.0:
        end(state, buff, reason, source, by)
    elif new != old:
        if buff.doses is not None:
            redose(state, buff, buff.doses, max(0.0, new - old), new)
        _restack(state, buff, new)


def _restack(state: WorldState, buff: BuffState, new: float) -> None:
    old = buff.stacks
    buff.stacks = new
    timing.retime(state, buff)
    membership.changed(state, buff)
    raise_own(state, buff, events.EFFECT_STACKS_CHANGED, buff.owner, {"old": old, "new": new})


def redose(state: WorldState, buff: BuffState, doses: list[Dose], added: float, total: float) -> None:
    """Add stacks with a full duration, then keep the `total` that end last."""
    if added > 0.0:
        dose = Dose(added, timing.own_time(state, buff) + to_units(buff.duration))
        index = len(doses)
        while index > 0 and doses[index - 1].expires > dose.expires:
            index -= 1
        if index > 0 and doses[index - 1].expires == dose.expires:
            doses[index - 1].stacks += added
        else:
            doses.insert(index, dose)
    surplus = buff.stacks + added - total
    while surplus >= doses[0].stacks:
        surplus -= doses.pop(0).stacks
    doses[0].stacks -= surplus
    buff.expires = doses[-1].expires


def set_remaining(
    state: WorldState, buff: BuffState, seconds: float, source: ActorState | None = None, by: SenderState | None = None
) -> None:
    if buff.ended:
        return
    expires = timing.own_time(state, buff) + to_units(max(0.0, seconds))
    if buff.doses is not None:
        for dose in buff.doses:
            if dose.expires == buff.expires or expires == INF:
                dose.expires = expires
            elif buff.expires == INF:
                dose.expires = min(dose.expires, expires)
            else:
                dose.expires += expires - buff.expires
    buff.expires = expires
    if seconds <= 0.0:
        end(state, buff, "expired", source, by)
    else:
        timing.retime(state, buff)
        membership.changed(state, buff)


def tick(state: WorldState, buff: BuffState) -> None:
    due = buff.last_tick + buff.period
    whole = due + MICROSECOND < buff.expires
    if not whole:
        due = timing.tick_due(buff)
        whole = due == timing.whole_tick_due(buff)
    fields: dict[str, object] = WHOLE_PERIOD if whole else {"fraction": (due - buff.last_tick) / buff.period}
    buff.last_tick = due
    pay_tick(state, buff, IN_TICK if whole else IN_PARTIAL_TICK, fields)
    if not buff.ended:
        timing.next_period(state, buff)


def pay_tick(state: WorldState, buff: BuffState, ticking: int, fields: dict[str, object]) -> None:
    if not buff.effect.may_sleep or is_active(state, buff):
        buff.ticking = ticking
        raise_own(state, buff, events.EFFECT_PERIOD, buff.owner, fields)
    buff.ticking = BETWEEN_TICKS


def expire(state: WorldState, buff: BuffState) -> None:
    """Its first deadline has come: some stacks go, or the whole buff."""
    doses = buff.doses
    merge = buff.effect.merge
    left = 0.0
    if doses is not None:
        now = max(doses[0].expires, timing.own_time(state, buff))
        if buff.expires > now:
            left = buff.stacks
            while doses[0].expires <= now:
                left -= doses.pop(0).stacks
    elif merge is not None and merge.expire_one and buff.stacks > 1.0:
        left = buff.stacks - 1.0
        buff.expires += max(1.0, to_units(buff.duration))
    if left > 0.0:
        _restack(state, buff, left)
    else:
        end(state, buff, "expired")


def shield_of(buff: BuffState) -> float:
    shield = buff.vars[buff.effect.shield_slot]
    return shield if isinstance(shield, float) else 0.0


def absorb(state: WorldState, buff: BuffState, event: Event) -> None:
    shield = shield_of(buff)
    spent = min(shield, event.amount)
    if spent <= 0.0:
        return
    left = event.amount - spent if spent < event.amount else 0.0
    event.amount = left if left > FORGIVEN else 0.0
    if shield == INF:
        return
    depleted = shield - spent <= FORGIVEN
    buff.vars[buff.effect.shield_slot] = 0.0 if depleted else shield - spent
    alter(state, buff.owner, buff.effect.vars_impact)
    if depleted:
        end(state, buff, "depleted")
