"""What an ability would do, summed up over rehearsals with evenly spread rolls."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, cast

from buffkit import limits
from buffkit.bridge import validation
from buffkit.bridge.bridge import Bridge
from buffkit.definitions.senders import AbilityDef
from buffkit.errors import UsageError, brief
from buffkit.explain.rehearsal import Rehearsal, Tally
from buffkit.handles.actor import Actor
from buffkit.handles.preview import Outcome, Preview, Spread
from buffkit.handles.results import Refusal, UseResult, use_result
from buffkit.portable_math import total
from buffkit.rules.judging import Terms
from buffkit.rules.senders import living_senders
from buffkit.state.set_rolls import HIGHEST, LOWEST, spread_rolls


def preview(
    actor: Actor,
    ability: AbilityDef,
    aim: object,
    seconds: float | None,
    samples: int,
    calls: bool,
    terms: Terms | None,
) -> Preview:
    bridge = actor._bridge
    ahead = None if seconds is None else min(validation.number(seconds, "seconds", 0), limits.LONGEST_TICK)
    if not validation.is_whole(samples) or not 1 <= samples <= limits.PREVIEW_SAMPLES:
        raise UsageError(
            f"samples must be a whole number from 1 to {limits.PREVIEW_SAMPLES:,}, but is {brief(samples)}"
        )
    if bridge.depth:
        raise UsageError("preview cannot be called from a script, a subscriber or a handler: the world has not settled")
    left_out: dict[str, None] = {}
    results: list[UseResult] = []
    problems: dict[str, None] = {}
    drew = is_cut = False

    def rehearse(rolls: tuple[float, ...]) -> Tally:
        nonlocal drew, is_cut
        rehearsal = Rehearsal(bridge, actor._record, aim, rolls, calls, terms)
        rehearsal.play(ability, ahead)
        problems.update(rehearsal.problems)
        is_cut |= rehearsal.is_waiting()
        left_out.update(rehearsal.left_out)
        drew = rehearsal.set_rolls.drawn > 0
        results.append(use_result(rehearsal.bridge, rehearsal.attempt, False))
        return rehearsal.tally

    extremes = typical = [rehearse(LOWEST)]
    if drew:
        extremes = [*extremes, rehearse(HIGHEST)]
        typical = [rehearse(rolls) for rolls in spread_rolls(int(samples))]
    if not any(results):
        refusal = _in_world(bridge, cast(Refusal, results[0].refusal))
        return Preview(reason=results[0].reason, _tell=lambda: refusal, problems=tuple(problems))
    outcomes = _outcomes(bridge, typical, extremes)
    return Preview(outcomes=outcomes, left_out=tuple(left_out), problems=tuple(problems), complete=not is_cut)


def _in_world(bridge: Bridge, refusal: Refusal) -> Refusal:
    """With the real buff for the fork's."""
    if refusal.buff is None:
        return refusal
    # In a waiting world it may be yet to come.
    real = next((sender for sender in living_senders(bridge.state) if sender.id == refusal.buff.id), None)
    return replace(refusal, buff=bridge.wrap(real))


def _outcomes(bridge: Bridge, typical: list[Tally], extremes: list[Tally]) -> tuple[Outcome, ...]:
    state = bridge.state
    found: dict[int, dict[str, Any]] = {}
    for key in dict.fromkeys(key for tally in typical + extremes for key in tally):
        id, what, name = key
        seen = [tally.get(key, 0.0) for tally in typical + extremes]
        low, high = min(seen), max(seen)
        mean = low if low == high else total(seen[: len(typical)]) / len(typical)
        is_chance = what in ("kill", "revive", "gains", "loses")
        value = mean if is_chance else Spread(low=low, mean=mean, high=high)
        # A summon exists only in the fork.
        if not value or not (id == 0 or id in state.actors):
            continue
        fields = found.setdefault(id, {})
        if name:
            fields.setdefault(what, {})[name] = value
        else:
            fields[f"{what}_chance" if is_chance else what] = value
    return tuple(
        Outcome(actor=bridge.actor(state.actors.get(id, state.environment)), **fields)
        for id, fields in sorted(found.items())
    )
