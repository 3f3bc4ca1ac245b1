"""Letting go of an ability: a held cast is cast, and a channel finishes."""

from __future__ import annotations

from buffkit.definitions.senders import AbilityDef
from buffkit.rules import abilities, busy, holding, judging, space
from buffkit.rules.ending import FINISHED, end
from buffkit.state.live import note
from buffkit.state.records import ActorState, CastState, Press
from buffkit.state.ties import retie
from buffkit.state.world import WorldState


def release(state: WorldState, actor: ActorState, ability: AbilityDef, target: object) -> None:
    """A use that has yet to reach its hold or channel keeps the release until then, or a quick tap would stick."""
    aim = None if target is None else judging.aim_at(state, ability, target)
    queued = None if actor.hands is None else actor.hands.queued
    # A player lets go of the key that they pressed last.
    for cast in [queued, *busy.running(actor)[::-1]]:
        if isinstance(cast, CastState) and cast.ability is ability and _let_go(state, cast, aim):
            return


def _let_go(state: WorldState, cast: CastState, aim: object) -> bool:
    """Say whether there was anything to release."""
    if cast.channelling:
        end(state, cast, FINISHED)
        return True
    press = cast.press or Press()
    is_held = press.is_holding or cast.ability.input.holds
    if press.is_released or not (is_held or cast.ability.channels):
        return False
    cast.press = press
    if is_held and not cast.ended and holding.is_too_soon(state, cast):
        end(state, cast, "released")
        return True
    if is_held and aim is not None:
        _aim_again(state, cast, aim)
        press.is_aimless = False
    if press.is_holding:
        abilities.complete(state, cast)
    else:
        press.is_released = True
    return True


def _aim_again(state: WorldState, cast: CastState, aim: object) -> None:
    former, cast.target = cast.target, aim
    if not cast.ended:
        retie(cast, former)
        retie(cast, aim)
        space.look_at(state, cast.caster, aim)
        note(state, cast)
