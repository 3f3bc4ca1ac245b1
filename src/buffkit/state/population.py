"""Counting what content can multiply, so that a plague or a splitting slime is cut before it fills the memory.

A key is the definition of a buff, projectile or area, the actions of an `after`, or the name of a kind of summon.
"""

from __future__ import annotations

from buffkit.state import binding
from buffkit.state.records import ActorState
from buffkit.state.world import HeadCount, WorldState


def join(state: WorldState, key: object) -> None:
    head_count = state.population.get(key)
    if head_count is None:
        head_count = state.population[key] = HeadCount()
    count = head_count.living = head_count.living + 1
    # What the host makes by itself is its own affair.
    if count > state.population_limit and (state.cause is not None or state.firing is not None):
        state.overgrown = key
        state.handler_budget = min(state.handler_budget, -1)


def leave(state: WorldState, key: object) -> None:
    state.population[key].living -= 1


def count_summon(state: WorldState, actor: ActorState, change: int) -> None:
    if actor.summoner is None:
        return
    binding.note_presence(state, actor, change > 0)
    if change > 0:
        join(state, actor.definition.name)
    else:
        leave(state, actor.definition.name)
