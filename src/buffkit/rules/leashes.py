"""Channels that break when their target is out of range."""

from __future__ import annotations

from buffkit.clock import INF
from buffkit.geometry import Shape
from buffkit.rules.meetings import Leash
from buffkit.state.live import displace, number_or
from buffkit.state.records import CastState, Press
from buffkit.state.world import WorldState, frame_of


def attach(state: WorldState, cast: CastState, press: Press) -> None:
    formula = cast.ability.input.channel_range
    if formula is not None:
        press.reach = max(0.0, number_or(formula, frame_of(state, cast), INF))
        index(state, cast)
        displace(state, cast.caster)


def index(state: WorldState, cast: CastState) -> None:
    if cast.press is not None and cast.press.reach < INF:
        state.leashed[cast.id] = cast


def leash_of(state: WorldState, cast: CastState) -> Leash | None:
    if cast.id not in state.leashed or cast.press is None:
        return None
    return Leash(state, cast.caster, Shape(cast.press.reach), cast.target, 0.0)


def is_broken(state: WorldState, cast: CastState) -> bool:
    leash = leash_of(state, cast)
    return leash is not None and not leash.holds(0.0)
