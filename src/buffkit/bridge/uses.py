"""The host's use of an ability. This is compiled, as a host may try several for every actor in every frame."""

from __future__ import annotations

from typing import Any

from buffkit.bridge import calls, validation
from buffkit.rules.abilities import Attempt, use
from buffkit.rules.host_calls import perform
from buffkit.state.records import ActorState
from buffkit.state.world import WorldState


def use_ability(bridge: Any, state: WorldState, actor: ActorState, name: object, target: object) -> Attempt | None:
    abilities = state.library.abilities
    ability = abilities.get(name) if isinstance(name, str) else None
    if ability is None:
        ability = validation.named(abilities, name, "ability")
    aim: object = None
    if target is not None:
        aim = getattr(target, "_record", None)
        if not (isinstance(aim, ActorState) and aim.handle is target and aim.home is bridge):
            aim = bridge.place(target, "target")
    if state.reports_calls:
        bridge.noting(calls.USE, bridge.actor(actor), ability.name, aim)
    attempt: Attempt | None = perform(state, use, (actor, ability, aim))
    return attempt
