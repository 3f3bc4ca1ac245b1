"""Cutting content that has multiplied past the world's `population_limit`."""

from __future__ import annotations

from buffkit.definitions.base import Later
from buffkit.definitions.senders import SenderDef
from buffkit.dispatch import causes
from buffkit.rules import actors, senders
from buffkit.rules.ending import end
from buffkit.state import countdowns, delays
from buffkit.state.work import Delay
from buffkit.state.world import WorldState


def cut(state: WorldState) -> None:
    """End all of the kind, with no handlers: any that were left would only multiply again."""
    key = state.overgrown
    causes.mute(state)
    what = f"a population of more than {state.population_limit:,} (the world's population_limit)"
    if isinstance(key, SenderDef):
        causes.cut(state, f"{what} of the {key.kind} '{key.name}'", None, key.place)
        for sender in reversed(senders.living_senders(state)):
            if sender.definition.original is key:
                end(state, sender, "removed")
    elif isinstance(key, Later):
        causes.cut(state, f"{what} of waiting delays", None, key.body.place)
        for timer in state.schedule.pending():
            if isinstance(timer.subject, Delay) and timer.subject.later is key:
                delays.cancel(state, timer)
        for countdown in countdowns.running(state):
            if countdown.delay is not None and countdown.delay.later is key:
                countdowns.drop(state, countdown)
    else:
        summons = [actor for actor in state.actors.values() if actor.summoner and actor.definition.name == key]
        for actor in reversed(summons):
            actors.despawn(state, actor)
        if summons:
            causes.cut(state, f"{what} of summons of '{key}'", None, summons[0].definition.place)
    state.overgrown = None
