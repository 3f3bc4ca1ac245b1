"""Abilities that switch a buff on and off."""

from __future__ import annotations

from buffkit.definitions.senders import AbilityDef
from buffkit.errors import HandlerError
from buffkit.rules import charges
from buffkit.rules.applying import apply
from buffkit.rules.ending import end
from buffkit.state.buff_index import candidates
from buffkit.state.records import ActorState, BuffState, CastState
from buffkit.state.work import Application
from buffkit.state.world import WorldState


def switched_on(state: WorldState, actor: ActorState, ability: AbilityDef) -> list[BuffState]:
    """The buffs that a use would remove. One who lacks the ability cannot shed what others gave."""
    effect = ability.toggle
    if effect is None:
        return []
    found = [buff for buff in candidates(actor, effect) if buff.effect is effect and buff.parent is None]
    return [buff for buff in found if buff.caster is actor or charges.level_of(state, actor, ability)]


def switch_off(state: WorldState, actor: ActorState, ability: AbilityDef) -> bool:
    """Say whether it was on."""
    buffs = switched_on(state, actor, ability)
    for buff in buffs[::-1]:
        end(state, buff, "removed", actor)
    return bool(buffs)


def switch_on(state: WorldState, cast: CastState) -> None:
    effect = cast.ability.toggle
    assert effect is not None
    application = Application(effect, cast.caster, cast.caster, cast.level, 1.0)
    application.sender = cast
    try:
        apply(state, application)
    except HandlerError as error:
        error.locate(effect.place)
        state.report(error)
