"""Applying an effect: refusing it, running it at once, merging it, or making a buff of it."""

from __future__ import annotations

from typing import Final

from buffkit import events
from buffkit.clock import to_units
from buffkit.dispatch import tracing
from buffkit.dispatch.audience import is_wanted
from buffkit.dispatch.delivery import actor_event, raise_later, raise_now, raise_own
from buffkit.events import EventType
from buffkit.formula.values import as_number, round_down
from buffkit.rules import buffs, copying, membership, senders, timing
from buffkit.rules.ending import make_room
from buffkit.rules.merging import find_partner, merge_into
from buffkit.rules.stats import immunity
from buffkit.state import countdowns
from buffkit.state.records import BETWEEN_TICKS, IN_TICK, AreaState, BuffState, Dose
from buffkit.state.trace import Ledger
from buffkit.state.work import Application
from buffkit.state.world import WorldState, frame_of

_OUT: Final = events.BUFF_OUT.bit
_IN: Final = events.BUFF_IN.bit
_GAINED: Final = events.BUFF_GAINED.bit


def apply(state: WorldState, application: Application, as_aura: bool = False) -> BuffState | None:
    """The buff that came of it: on a merge, the old one. `None` if it was refused or is instant."""
    if state.trace is not None:
        application.ledger = Ledger(0.0)
    buff = _offer(state, application)
    if buff is None:
        return None
    effect = buff.effect
    if effect.instant:
        senders.admit(state, buff, None)
        senders.attach_script(state, buff)
        raise_own(state, buff, events.EFFECT_CREATED, buff.owner)
        return None
    merge = effect.merge
    partner: BuffState | None = None
    if merge is not None:
        buff.max_stacks = merge.fixed_most or max(1.0, round_down(merge.max_stacks.number(frame_of(state, buff))))
        if application.parent is None:
            partner = find_partner(buff, merge)
    if partner is not None and merge is not None:
        if not merge_into(state, partner, buff, merge):
            _drop(state, application, "full")
            return None
        buff = partner
    elif not _create(state, application, buff, as_aura):
        return None
    if (state.audible | buff.owner.hearing) & _GAINED and not buff.ended:
        _announce(state, application, events.BUFF_GAINED, {"buff": buff})
    return buff


def _is_moot(application: Application) -> bool:
    if application.owner.dead:
        application.refusal = "dead"
    elif application.parent is not None and application.parent.ended:
        application.refusal = "link"
    else:
        return False
    return True


def _offer(state: WorldState, application: Application) -> BuffState | None:
    """The newcomer, with its vars, duration and stacks settled, unless it is refused."""
    effect = application.effect
    owner = application.owner
    stacks = application.stacks if application.stacks == 1.0 else round_down(application.stacks)
    if (owner.dead or application.parent is not None) and _is_moot(application):
        return None
    if stacks < 1.0:
        _drop(state, application, "stacks")
        return None
    guard = immunity(state, owner, effect.tags) if owner.immunities else None
    if guard is not None:
        if application.ledger is not None:
            tracing.enter_immunity(application.ledger, guard, effect.tags)
        _refuse(state, application, "immune")
        return None
    buff = BuffState(effect, owner, application.caster, application.level, stacks)
    if effect.vars or application.given:
        senders.evaluate_vars(state, buff, application.given)
    if effect.requires is not None and not effect.requires.truth(frame_of(state, buff)):
        if application.ledger is not None:
            application.ledger.refused = buff
        _refuse(state, application, "requires")
        return None
    if application.duration is not None and not effect.instant:
        buff.duration = application.duration
    elif effect.duration is not None:
        formula = effect.duration
        buff.duration = formula.amount if formula.fixed else formula.number(frame_of(state, buff))
    if (state.audible | buff.caster.hearing) & _OUT and not _negotiate(state, application, buff, events.BUFF_OUT):
        return None
    if (state.audible | owner.hearing) & _IN and not _negotiate(state, application, buff, events.BUFF_IN):
        return None
    if buff.stacks != stacks:
        buff.stacks = round_down(buff.stacks)
    if (owner.dead or application.parent is not None) and _is_moot(application):
        return None
    if buff.duration <= 0.0 or buff.stacks < 1.0:
        _drop(state, application, "stacks" if buff.stacks < 1.0 else "duration")
        return None
    buff.origin = state.time
    buff.expires = to_units(buff.duration)
    return buff


def _negotiate(state: WorldState, application: Application, buff: BuffState, type: EventType) -> bool:
    fields: dict[str, object] = {"duration": buff.duration, "stacks": buff.stacks}
    event = actor_event(type, buff.caster, buff.owner, application.sender, buff.effect.tags, fields)
    if application.ledger is not None:
        tracing.open_stage(application.ledger, event)
    raise_now(state, event)
    buff.duration = as_number(fields["duration"])
    buff.stacks = as_number(fields["stacks"])
    if event.cancelled:
        _refuse(state, application, "cancelled")
    return not event.cancelled


def _drop(state: WorldState, application: Application, reason: str) -> None:
    """It comes to nothing, in one of the ways that raise no `buff.refused`."""
    application.refusal = reason
    tracing.note(state, "apply", application)


def _refuse(state: WorldState, application: Application, reason: str) -> None:
    application.refusal = reason
    if is_wanted(state, events.BUFF_REFUSED, application.owner):
        _announce(state, application, events.BUFF_REFUSED, {"reason": reason, "effect": application.effect})


def _announce(state: WorldState, application: Application, type: EventType, fields: dict[str, object]) -> None:
    event = actor_event(
        type, application.caster, application.owner, application.sender, application.effect.tags, fields
    )
    event.ledger = application.ledger
    raise_later(state, event)


def _create(state: WorldState, application: Application, buff: BuffState, as_aura: bool) -> bool:
    effect = buff.effect
    offered = buff.stacks
    buff.stacks = buffs.capped(offered, buff.max_stacks)
    excess = offered - buff.stacks
    if effect.limit is not None:
        make_room(state, buff)
        if _is_moot(application):
            return False

    parent = application.parent
    senders.admit(state, buff, None if as_aura else parent)
    if as_aura and isinstance(parent, AreaState):
        # An aura is not among the area's links: it may linger after the area, or wait for its owner's death.
        buff.parent = parent
        parent.auras[buff.owner.id] = buff
    if effect.merge is not None and effect.merge.expire_each:
        buff.doses = [Dose(buff.stacks, buff.expires)]
    if application.copied is not None:
        copying.give_time(buff, application.copied)
    membership.join(state, buff)
    if effect.period is not None:
        timing.read_period(state, buff)
    if effect.clock is not None:
        countdowns.judge_skip(buff, effect.clock, frame_of(state, buff))
    timing.retime(state, buff)
    senders.attach_script(state, buff)

    buff.ticking = IN_TICK if effect.tick_at_start else BETWEEN_TICKS
    if not buff.ended:
        raise_own(state, buff, events.EFFECT_CREATED, buff.owner)
    if effect.tick_at_start and not buff.ended:
        buffs.pay_tick(state, buff, IN_TICK, buffs.WHOLE_PERIOD)
    if excess > 0.0 and not buff.ended:
        raise_own(state, buff, events.EFFECT_STACK_OVERFLOW, buff.owner, {"excess": excess})
    return True
