"""`Preview`: what an ability would do. `explain.previews` works it out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from buffkit.bridge.wording import figure, lines
from buffkit.errors import UsageError, brief
from buffkit.handles.results import Verdict
from buffkit.state.records import ActorState

if TYPE_CHECKING:
    from buffkit.handles.actor import Actor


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
