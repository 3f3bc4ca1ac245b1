"""`untargetable`: whom an actor is hidden from, and what of theirs is aimed at it."""

from __future__ import annotations

from buffkit.dispatch.dormancy import is_active
from buffkit.rules import space
from buffkit.state.buff_index import CONTROLLING, candidates
from buffkit.state.records import ActorState, CastState, ProjectileState, SenderState
from buffkit.state.ties import tied_to
from buffkit.state.world import WorldState


def is_hidden_from(state: WorldState, target: object, other: ActorState) -> bool:
    if not state.library.has_untargetable or not isinstance(target, ActorState):
        return False
    for buff in candidates(target, CONTROLLING):
        if buff.effect.untargetable and is_active(state, buff):
            return space.relation(state, other, target) == "enemies"
    return False


def aim_of(sender: SenderState) -> object:
    """The target of a cast, or the actor on whom a projectile homes."""
    if isinstance(sender, CastState):
        return sender.target
    return sender.quarry if isinstance(sender, ProjectileState) else None


def first_thwarted(state: WorldState, actor: ActorState) -> SenderState | None:
    """The oldest cast or projectile that is aimed at an actor which its caster cannot target."""
    for sender in tied_to(actor):
        if aim_of(sender) is actor and is_hidden_from(state, actor, sender.caster):
            return sender
    return None
