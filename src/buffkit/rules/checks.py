"""The checks that follow every action, timer, queued item and host call.

They look only at what has been touched or displaced. Each finding is claimed by the run that found it and waits its
turn there, so a handler that one finding sets off meets only its own consequences: a crowd that enters an area is
served one by one, not as a chain as deep as the crowd.
"""

from __future__ import annotations

from heapq import heappop, heappush
from typing import Final

from buffkit import events, geometry
from buffkit.dispatch.causes import spend_loop_turns
from buffkit.dispatch.delivery import raise_own
from buffkit.dispatch.dormancy import is_active
from buffkit.rules import control, crossings, leashes, pools, space
from buffkit.rules.ability_modifiers import is_spent
from buffkit.rules.areas import enter_area
from buffkit.rules.ending import end, exit_area
from buffkit.rules.membership import is_shield_spent
from buffkit.rules.stats import has_any_tag
from buffkit.state.live import holds
from buffkit.state.records import ActorState, AreaState, BuffState, CastState, SenderState
from buffkit.state.world import WorldState, frame_of

_EXIT: Final = 0
_ENTER: Final = 1
_BLOCKED: Final = 2
_SPENT: Final = 3
_FALLEN: Final = 4
_CONTROL: Final = 5
_STIRRED: Final = 6
_CROWDED: Final = 1000

# Stage, the sender's age, distance, the actor's id; then the sender and the actor.
Finding = tuple[int, int, float, int, SenderState, ActorState]


def run_checks(state: WorldState) -> None:
    """Callers on a hot path test `state.alarm` first."""
    agenda: list[Finding] = []
    try:
        while True:
            if state.alarm:
                _gather(state, agenda)
            if not agenda:
                return
            stage, age, _, actor_id, sender, actor = heappop(agenda)
            state.claimed.discard((stage, age, actor_id))
            _act(state, stage, sender, actor)
    finally:
        for finding in agenda:
            state.claimed.discard((finding[0], finding[1], finding[3]))


def glance(state: WorldState, actor: ActorState) -> None:
    """Read all that the checks would of an actor, and act on none of it."""
    _gather_actor(state, [], actor)
    state.claimed.clear()


def _claim(state: WorldState, agenda: list[Finding], stage: int, sender: SenderState, actor: ActorState) -> None:
    key = (stage, sender.id, actor.id)
    if key not in state.claimed:
        state.claimed.add(key)
        distance = geometry.rank(space.distance_between(state, sender, actor)) if stage <= _ENTER else 0.0
        heappush(agenda, (stage, sender.id, distance, actor.id, sender, actor))


def _gather(state: WorldState, agenda: list[Finding]) -> None:
    if state.turned:
        control.follow_turned(state)
    if state.displaced or state.shifted:
        for sender, actor in crossings.find(state):
            if isinstance(sender, AreaState):
                _claim(state, agenda, _EXIT if actor.id in sender.members else _ENTER, sender, actor)
            else:
                _claim(state, agenda, _BLOCKED, sender, actor)
    state.alarm = False
    if not state.alerted:
        return
    alerted = list(state.alerted.values())
    state.alerted.clear()
    for actor in alerted:
        _gather_actor(state, agenda, actor)


def _gather_actor(state: WorldState, agenda: list[Finding], actor: ActorState) -> None:
    if actor.cast is not None and _is_blocked(state, actor.cast):
        _claim(state, agenda, _BLOCKED, actor.cast, actor)
    for cast in actor.side_casts:
        if _is_blocked(state, cast):
            _claim(state, agenda, _BLOCKED, cast, actor)
    if len(actor.guarded) > _CROWDED and state.cause is not None:
        # A runaway that piles up such buffs would take weeks to reach the limit on handlers.
        spend_loop_turns(state, len(actor.guarded), actor.guarded[-1].effect.place)
    for buff in actor.guarded:
        if _why_spent(state, buff):
            _claim(state, agenda, _SPENT, buff, actor)
        if buff.effect.controls and control.has_work(state, buff):
            _claim(state, agenda, _CONTROL, buff, actor)
        if state.tracks_dormancy and _has_stirred(state, buff):
            _claim(state, agenda, _STIRRED, buff, actor)
    if actor.blow is not None and _has_fallen(state, actor):
        _claim(state, agenda, _FALLEN, state.nobody, actor)


def _act(state: WorldState, stage: int, sender: SenderState, actor: ActorState) -> None:
    """Act on a finding if it still holds: those before it may have changed anything."""
    if stage == _FALLEN:
        if actor.blow is not None and _has_fallen(state, actor):
            pools.die(state, actor, actor.blow)
    elif sender.ended:
        return
    elif isinstance(sender, AreaState):
        covered = space.covers(state, sender, actor)
        if stage == _ENTER and covered and actor.id not in sender.members:
            enter_area(state, sender, actor)
        elif stage == _EXIT and not covered and actor.id in sender.members:
            exit_area(state, sender, actor)
    elif isinstance(sender, CastState):
        if _is_blocked(state, sender):
            end(state, sender, "blocked")
        elif leashes.is_broken(state, sender):
            end(state, sender, "range")
    elif isinstance(sender, BuffState) and stage == _CONTROL:
        control.enforce(state, sender)
    elif isinstance(sender, BuffState) and stage == _STIRRED:
        if _has_stirred(state, sender):
            sender.was_active = not sender.was_active
            raise_own(state, sender, events.EFFECT_WOKE if sender.was_active else events.EFFECT_SLEPT, actor)
    elif isinstance(sender, BuffState):
        reason = _why_spent(state, sender)
        if reason:
            end(state, sender, reason)


def _is_blocked(state: WorldState, cast: CastState) -> bool:
    return has_any_tag(state, cast.caster, cast.ability.blocked_by)


def _why_spent(state: WorldState, buff: BuffState) -> str:
    effect = buff.effect
    if effect.shield_slot >= 0 and is_shield_spent(buff):
        return "depleted"
    if effect.uses_slot >= 0 and is_spent(buff):
        return "spent"
    return "until" if effect.until is not None and holds(effect.until, frame_of(state, buff)) else ""


def _has_stirred(state: WorldState, buff: BuffState) -> bool:
    return not buff.owner.dead and is_active(state, buff) != buff.was_active


def _has_fallen(state: WorldState, actor: ActorState) -> bool:
    """Whether an actor that was kept alive at 0 health is still there, and is kept no longer."""
    if actor.health.stored > 0.0 or (
        actor.health.flow is not None and pools.pool_value(state, actor, actor.health) > 0
    ):
        actor.blow = None
        return False
    return pools.pool_value(state, actor, actor.health) <= 0.0 and not pools.is_undying(state, actor)
