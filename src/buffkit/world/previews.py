"""What an ability would do, summed up over rehearsals with evenly spread rolls."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, cast

from buffkit import limits
from buffkit.definitions.senders import AbilityDef
from buffkit.errors import UsageError, brief
from buffkit.snapshots.indexing import living_senders
from buffkit.state.asking import HIGHEST, LOWEST, spread_rolls
from buffkit.state.records import ActorState
from buffkit.world import checking
from buffkit.world.refusals import Refusal
from buffkit.world.rehearsal import Rehearsal, Tally
from buffkit.world.results import UseResult, Verdict, use_result
from buffkit.world.wording import figure, lines

if TYPE_CHECKING:
    from buffkit.world.actor import Actor
    from buffkit.world.facade import World


@dataclass(frozen=True, slots=True, kw_only=True)
class Spread:
    """An amount that may depend on rolls: the least and the most that was seen, and the mean."""

    low: float = 0.0
    mean: float = 0.0
    high: float = 0.0

    def __bool__(self) -> bool:
        return bool(self.low or self.high)

    def __str__(self) -> str:
        low, high = figure(self.low), figure(self.high)
        return low if low == high else f"{low} to {high} (mean {figure(round(self.mean, 1))})"


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    """What would happen to one actor. `gains` and `loses` give each effect's chance.

    `pools` are the changes that are no damage or healing, such as the cost.
    """

    actor: Actor
    damage: Spread = Spread()
    absorbed: Spread = Spread()
    healing: Spread = Spread()
    kill_chance: float = 0.0
    pools: Mapping[str, Spread] = field(default_factory=dict)
    gains: Mapping[str, float] = field(default_factory=dict)
    loses: Mapping[str, float] = field(default_factory=dict)

    def __str__(self) -> str:
        library = self.actor._bridge.state.library
        amounts = {"damage": self.damage, "absorbed": self.absorbed, "healing": self.healing}
        parts = [f"{amount} {what}" for what, amount in amounts.items() if amount]
        for name, change in self.pools.items():
            parts.append(f"{'+' if change.low > 0 else ''}{change} {_title(library.pools, name)}")
        for verb, chances in (("gains", self.gains), ("loses", self.loses)):
            parts += [f"{verb} {_title(library.effects, name)}{_odds(chance)}" for name, chance in chances.items()]
        if self.kill_chance:
            parts.append(f"dies{_odds(self.kill_chance)}")
        return f"{self.actor.title}: {', '.join(parts) or 'nothing'}"


def _title(section: Mapping[str, Any], name: str) -> str:
    return str(section[name].title) if name in section else name


def _odds(chance: float) -> str:
    return "" if chance == 1.0 else f" ({chance:.0%})"


@dataclass(frozen=True, slots=True, kw_only=True)
class Preview(Verdict):
    """False if the ability would be refused. `preview[actor]` is that one's outcome, which may be nothing.

    `left_out` names the functions of the host's that content would have called, and `problems` are the errors that
    the use would cause. It is not `complete` if its cast, a projectile or a delay went on beyond the time looked at.
    """

    outcomes: tuple[Outcome, ...] = ()
    left_out: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    complete: bool = True

    def __getitem__(self, actor: Actor) -> Outcome:
        if not isinstance(getattr(actor, "_record", None), ActorState):
            raise UsageError(f"a preview has an outcome for each actor, but this is {brief(actor)}")
        return next((outcome for outcome in self.outcomes if outcome.actor == actor), Outcome(actor=actor))

    # With __getitem__ alone, Python would try to iterate over it.
    __iter__ = None

    def __str__(self) -> str:
        told = list(map(str, self.outcomes)) or ["no damage, healing or buff" if self else Verdict.__str__(self)]
        told += [f"and whatever the host's {name} does" for name in self.left_out]
        told += [] if self.complete else ["and whatever comes later"]
        return lines([*told, *(f"error: {problem}" for problem in self.problems)])


def preview(
    actor: Actor, ability: AbilityDef, aim: object, seconds: float | None, samples: int, calls: bool
) -> Preview:
    world: World = cast(Any, actor._bridge).world
    ahead = None if seconds is None else min(checking.number(seconds, "seconds", 0), limits.LONGEST_TICK)
    if type(samples) is not int or not 1 <= samples <= limits.PREVIEW_SAMPLES:
        raise UsageError(
            f"samples must be a whole number from 1 to {limits.PREVIEW_SAMPLES:,}, but is {brief(samples)}"
        )
    if world._bridge.depth:
        raise UsageError("preview cannot be called from a script, a subscriber or a handler: the world has not settled")
    left_out: dict[str, None] = {}
    results: list[UseResult] = []
    problems: dict[str, None] = {}
    drew = is_cut = False

    def rehearse(rolls: tuple[float, ...]) -> Tally:
        nonlocal drew, is_cut
        rehearsal = Rehearsal(world, actor._record, aim, rolls, calls)
        rehearsal.play(ability, ahead)
        problems.update(rehearsal.problems)
        is_cut |= rehearsal.is_waiting()
        left_out.update(rehearsal.left_out)
        drew = rehearsal.asking.drawn > 0
        attempt = rehearsal.attempt
        results.append(UseResult(reason="error") if attempt is None else use_result(rehearsal.bridge, attempt, False))
        return rehearsal.tally

    extremes = typical = [rehearse(LOWEST)]
    if drew:
        extremes = [*extremes, rehearse(HIGHEST)]
        typical = [rehearse(rolls) for rolls in spread_rolls(samples)]
    if not any(results):
        refusal = _in_world(world, cast(Refusal, results[0].refusal))
        return Preview(reason=refusal.reason, _tell=lambda: refusal, problems=tuple(problems))
    outcomes = _outcomes(world, typical, extremes)
    return Preview(outcomes=outcomes, left_out=tuple(left_out), problems=tuple(problems), complete=not is_cut)


def _in_world(world: World, refusal: Refusal) -> Refusal:
    """With the real buff for the fork's."""
    if refusal.buff is None:
        return refusal
    real = next(sender for sender in living_senders(world._bridge.state) if sender.id == refusal.buff.id)
    return replace(refusal, buff=world._bridge.wrap(real))


def _outcomes(world: World, typical: list[Tally], extremes: list[Tally]) -> tuple[Outcome, ...]:
    state = world._bridge.state
    found: dict[int, dict[str, Any]] = {}
    for key in dict.fromkeys(key for tally in typical + extremes for key in tally):
        id, what, name = key
        seen = [tally.get(key, 0.0) for tally in typical + extremes]
        low, high = min(seen), max(seen)
        mean = low if low == high else sum(seen[: len(typical)]) / len(typical)
        is_chance = what in ("kill", "gains", "loses")
        value = mean if is_chance else Spread(low=low, mean=mean, high=high)
        # A summon exists only in the fork.
        if not value or not (id == 0 or id in state.actors):
            continue
        fields = found.setdefault(id, {})
        if name:
            fields.setdefault(what, {})[name] = value
        else:
            fields["kill_chance" if what == "kill" else what] = value
    return tuple(Outcome(actor=world.actor(id), **fields) for id, fields in sorted(found.items()))
