"""Each actor's index of the motions, casts, projectiles and areas that its moving or dying concerns, wherever it is."""

from __future__ import annotations

from buffkit.state.records import ActorState, AreaState, BuffState, CastState, ProjectileState, SenderState, age
from buffkit.state.sender_kinds import unknown_kind
from buffkit.state.world import WorldState


def goal_of(buff: BuffState) -> object:
    """Where a buff that has a motion is carrying its owner."""
    return buff.vars[buff.effect.motion_slot]


def is_followed_by(actor: ActorState, sender: SenderState) -> bool:
    """Whether the sender is lost without the actor."""
    if isinstance(sender, ProjectileState):
        is_orbited = sender.flight is not None and sender.flight.is_orbiting and sender.caster is actor
        return is_orbited or sender.quarry is actor
    if isinstance(sender, BuffState):
        return sender.effect.motion_speed is not None and goal_of(sender) is actor
    return isinstance(sender, AreaState) and sender.anchor is actor


def _is_tied(sender: SenderState, actor: ActorState) -> bool:
    if isinstance(sender, ProjectileState):
        return sender.victim is actor or is_followed_by(actor, sender)
    if isinstance(sender, AreaState):
        return sender.anchor is actor or actor.id in sender.members
    if isinstance(sender, CastState):
        return sender.target is actor and (sender.caster.cast is sender or sender in sender.caster.side_casts)
    return is_followed_by(actor, sender)


def retie(sender: SenderState, actor: object) -> None:
    """An actor has become, or has ceased to be, a sender's target, victim, quarry, anchor or member."""
    if not isinstance(actor, ActorState):
        return
    if actor.fleeting is sender:
        actor.fleeting = None
    ties = actor.ties
    if not sender.ended and _is_tied(sender, actor):
        if ties is None:
            actor.ties = {sender.id: sender}
        else:
            ties[sender.id] = sender
    elif ties is not None:
        ties.pop(sender.id, None)
        if not ties:
            actor.ties = None


def enter_cast(state: WorldState, cast: CastState) -> None:
    """Most casts are over within the call that starts them. One such has a field for itself, and is in no dict."""
    is_fleeting = cast.ability.is_instant and not cast.ability.channels and cast.press is None
    if is_fleeting and state.fleeting is None:
        state.fleeting = cast
    else:
        state.casts[cast.id] = cast
    target = cast.target
    if not isinstance(target, ActorState):
        return
    if is_fleeting and target.fleeting is None:
        target.fleeting = cast
    else:
        retie(cast, target)


def leave_cast(state: WorldState, cast: CastState) -> None:
    if state.fleeting is cast:
        state.fleeting = None
    else:
        del state.casts[cast.id]
    target = cast.target
    if isinstance(target, ActorState) and target.fleeting is cast:
        target.fleeting = None
    else:
        retie(cast, target)


def running_casts(state: WorldState) -> list[CastState]:
    """Oldest first."""
    casts = list(state.casts.values())
    return casts if state.fleeting is None else sorted([*casts, state.fleeting], key=age)


def retie_all(sender: SenderState) -> None:
    """A sender has been restored, or has ended."""
    if isinstance(sender, CastState):
        retie(sender, sender.target)
    elif isinstance(sender, ProjectileState):
        retie(sender, sender.victim)
        retie(sender, sender.quarry)
        if sender.flight is not None:
            retie(sender, sender.caster)
    elif isinstance(sender, AreaState):
        retie(sender, sender.anchor)
        for member in sender.members.values():
            retie(sender, member)
    else:
        raise unknown_kind(sender)


def tied_to(actor: ActorState) -> list[SenderState]:
    """Oldest first."""
    ties = actor.ties
    tied = [] if ties is None else [ties[id] for id in sorted(ties)]
    return tied if actor.fleeting is None else sorted([*tied, actor.fleeting], key=age)


def aura_source(buff: BuffState) -> AreaState | None:
    area = buff.parent
    return area if isinstance(area, AreaState) and area.auras.get(buff.owner.id) is buff else None


def carried_by(buff: BuffState) -> AreaState | None:
    """The living area that a buff has placed by its effect's `area`."""
    for sender in [] if buff.links is None else buff.links.values():
        if isinstance(sender, AreaState) and sender.is_carried:
            return sender
    return None
