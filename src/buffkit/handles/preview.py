"""`Preview`: what an ability would do. `explain.previews` works it out."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from buffkit.bridge.wording import figure, lines
from buffkit.errors import UsageError, brief
from buffkit.handles.results import Refusal, UseReason, Verdict
from buffkit.handles.unpickling import restore_fields
from buffkit.state.records import ActorState

if TYPE_CHECKING:
    from buffkit.handles.actor import Actor


@dataclass(frozen=True, slots=True, kw_only=True)
class Spread:
    """An amount that may depend on rolls. It is false if the amount is always 0."""

    low: float = 0.0
    """The smallest amount in any sample."""
    mean: float = 0.0
    """The mean of the samples."""
    high: float = 0.0
    """The largest amount in any sample."""

    def __bool__(self) -> bool:
        return bool(self.low or self.high)

    def __str__(self) -> str:
        low, high = figure(self.low), figure(self.high)
        return low if low == high else f"{low} to {high} (mean {figure(round(self.mean, 1))})"


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    """What a previewed ability would do to one actor."""

    actor: Actor
    """The actor."""
    damage: Spread = Spread()
    """The health that it would lose to damage."""
    absorbed: Spread = Spread()
    """The damage that its shields would absorb."""
    healing: Spread = Spread()
    """The health that it would gain from healing."""
    kill_chance: float = 0.0
    """The chance that it would die, from 0 to 1."""
    pools: Mapping[str, Spread] = field(default_factory=dict)
    """Changes to its pools other than damage and healing, such as the ability's cost."""
    gains: Mapping[str, float] = field(default_factory=dict)
    """For each effect, the chance that the actor would gain it."""
    loses: Mapping[str, float] = field(default_factory=dict)
    """For each effect, the chance that the actor would lose it."""
    revive_chance: float = 0.0
    """The chance that it would be revived, from 0 to 1."""

    def __setstate__(self, state: list[object]) -> None:
        restore_fields(self, state)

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
        if self.revive_chance:
            parts.append(f"is revived{_odds(self.revive_chance)}")
        return f"{self.actor.title}: {', '.join(parts) or 'nothing'}"


def _title(section: Mapping[str, Any], name: str) -> str:
    return str(section[name].title) if name in section else name


def _odds(chance: float) -> str:
    return "" if chance == 1.0 else f" ({chance:.0%})"


@dataclass(frozen=True, slots=True, kw_only=True)
class Preview(Verdict):
    """What an ability would do. It is false if the ability would be refused."""

    reason: UseReason | None = None
    """Why the ability would be refused, or `None`."""
    outcomes: tuple[Outcome, ...] = ()
    """The outcome for each actor that would be affected."""
    left_out: tuple[str, ...] = ()
    """The names of your verbs and functions that would have been called, but were skipped."""
    problems: tuple[str, ...] = ()
    """The errors that the use would cause."""
    complete: bool = True
    """False if the cast, a projectile or a delay was still pending when the preview ended."""
    _tell: Callable[[], Refusal] | None = field(default=None, repr=False, compare=False)

    def __getitem__(self, actor: Actor) -> Outcome:
        """The outcome for one actor. It is empty if the actor would not be affected."""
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
