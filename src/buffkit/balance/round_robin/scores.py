"""The wins, draws and losses of match-ups, and what follows from them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from buffkit import limits
from buffkit.balance.intervals import UNIT, Estimate, Sums, rate_of
from buffkit.balance.totals import Failure, Totals

Pair = tuple[str, str]


def rate(count: int, runs: int) -> Estimate:
    return rate_of(Sums(count * UNIT), runs) if runs else Estimate(0.0, 0.0, 1.0)


@dataclass(frozen=True, slots=True)
class Score:
    """A run that nobody won is a draw, even if it failed."""

    runs: int = 0
    wins: int = 0
    losses: int = 0

    def __add__(self, other: Score) -> Score:
        return Score(self.runs + other.runs, self.wins + other.wins, self.losses + other.losses)

    def turned(self) -> Score:
        return Score(self.runs, self.losses, self.wins)

    @property
    def win_rate(self) -> Estimate:
        return rate(self.wins, self.runs)

    @property
    def draw_rate(self) -> Estimate:
        return rate(self.runs - self.wins - self.losses, self.runs)

    @property
    def lead(self) -> float:
        """From -1 if every run was lost, to 1 if every run was won."""
        return (self.wins - self.losses) / (self.runs or 1)

    @property
    def is_ahead(self) -> bool:
        """Whether there are more wins than losses, by more than chance explains."""
        return rate(self.wins, self.wins + self.losses).low > 0.5


def total(scores: Iterable[Score]) -> Score:
    return sum(scores, Score())


class Scores:
    def __init__(self, scenario: str, seed: int, names: list[str], remarks: list[str]) -> None:
        self.scenario = scenario
        self.seed = seed
        self.names = names
        self.remarks = remarks
        self.runs = self.failed = 0
        # By the contenders on the first and the second side, as the first sees it.
        self.by_sides: dict[Pair, Score] = {}
        self.failures: list[tuple[Pair, Failure]] = []

    def add(self, pair: Pair, teams: Pair, batch: Totals) -> None:
        wins, losses = (batch.figures[0].get(("win_rate", team), Sums()).total // UNIT for team in teams)
        self.by_sides[pair] = self.from_first_side(*pair) + Score(batch.runs, wins, losses)
        self.runs += batch.runs
        self.failed += batch.failed
        self.failures += [(pair, each) for each in batch.failures[: limits.FAILURES_LISTED - len(self.failures)]]

    def from_first_side(self, name: str, other: str) -> Score:
        return self.by_sides.get((name, other), Score())

    def between(self, name: str, other: str) -> Score:
        return self.from_first_side(name, other) + self.from_first_side(other, name).turned()

    def overall(self, name: str) -> Score:
        return total(self.between(name, other) for other in self.names)

    def ranked(self) -> list[str]:
        return sorted(self.names, key=lambda name: -self.overall(name).lead)

    def beaten_by(self, name: str) -> list[str]:
        return [other for other in self.names if self.between(name, other).is_ahead]

    def beating(self, name: str) -> list[str]:
        return [other for other in self.names if self.between(other, name).is_ahead]

    def dominant(self) -> str | None:
        return next((name for name in self.names if len(self.beaten_by(name)) == len(self.names) - 1), None)

    def dominated(self) -> str | None:
        return next((name for name in self.names if len(self.beating(name)) == len(self.names) - 1), None)
