"""Counting what happens in one run, and turning the counts into figures. It takes plain values only."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable

from buffkit.schema.figures import Figure

# Where a hit came from: the kind and name of the ability or effect that is credited with it, and then the caster and
# the name of the ability whose use led to it. The last two are empty if no use did, as for a passive effect.
Origin = tuple[str, str, str, str]
# An actor's name and an effect's.
Wearing = tuple[str, str]


class _Hits:
    """The totals of the hits that have the same source, target and origin."""

    __slots__ = ("absorbed", "amount", "count", "excess", "fields", "ticks")

    def __init__(self) -> None:
        self.count = self.ticks = 0
        self.amount = self.absorbed = self.excess = 0.0
        self.fields: dict[str, int] = {}


class Tally:
    """`spans` has each stretch of the fight's clock in which an actor had an active buff of some effect."""

    def __init__(self) -> None:
        self.figures: dict[Figure, float] = defaultdict(float)
        self.hits: dict[tuple[str, str, str, str, Origin], _Hits] = defaultdict(_Hits)
        self.worn: dict[Wearing, set[int]] = defaultdict(set)
        self.since: dict[Wearing, float] = {}
        self.spans: list[tuple[Wearing, float, float]] = []

    def count(self, amount: float, *figure: str) -> None:
        # Infinite damage, or a shield that never breaks, has no mean.
        if 0.0 < amount < math.inf:
            self.figures[figure] += amount

    def hit(
        self,
        family: str,
        actor: str,
        team: str,
        target: str,
        origin: Origin,
        is_tick: bool,
        amount: float,
        absorbed: float,
        excess: float,
        fields: Iterable[str],
    ) -> None:
        """`family` is "damage" or "healing", and `fields` are the declared fields that the hit has set."""
        hits = self.hits[family, actor, team, target, origin]
        hits.count += 1
        hits.ticks += is_tick
        if amount < math.inf:
            hits.amount += amount
        if absorbed < math.inf:
            hits.absorbed += absorbed
        if excess < math.inf:
            hits.excess += excess
        for field in fields:
            hits.fields[field] = hits.fields.get(field, 0) + 1

    def buff(self, wearing: Wearing, id: int, is_active: bool, clock: float) -> None:
        worn = self.worn[wearing]
        if is_active:
            worn.add(id)
            self.since.setdefault(wearing, clock)
        else:
            worn.discard(id)
            if not worn and wearing in self.since:
                self.spans.append((wearing, self.since.pop(wearing), clock))

    def finish(self, clock: float, seconds: float) -> None:
        """Add the figures that need the whole run. `clock` is its length in turns if it has them, or else seconds."""
        self.count(seconds, "fight_length")
        self.spans += [(wearing, start, clock) for wearing, start in self.since.items()]
        for wearing, start, end in self.spans if clock else ():
            self.count((end - start) / clock, "uptime", *wearing)
        for key, hits in self.hits.items():
            self._spread(*key, hits)
        costs: dict[Figure, list[str]] = defaultdict(list)
        for figure in self.figures:
            if figure[0] == "spent":
                costs[figure[1:3]].append(figure[3])
        for figure, total in list(self.figures.items()):
            if figure[0] not in ("damage", "healing"):
                continue
            family, kind, names = figure[0], figure[1], figure[2:]
            if kind in ("by_actor", "by_team"):
                self._divide(total, ("fight_length",), (family, "per_second", kind, *names))
            elif kind == "hits_with":
                self._divide(total, (family, "hits", *names[:2]), (family, "share_with", *names))
            elif kind == "caused":
                self._divide(total, ("uses", *names), (family, "per_use", *names))
                for pool in costs.get(names, ()):
                    self._divide(total, ("spent", *names, pool), (family, "per_cost", *names, pool))

    def _divide(self, total: float, denominator: Figure, figure: Figure) -> None:
        if denominator in self.figures:
            self.figures[figure] = total / self.figures[denominator]

    def _spread(self, family: str, actor: str, team: str, target: str, origin: Origin, hits: _Hits) -> None:
        kind, name, caster, ability = origin
        count, amount = self.count, hits.amount
        count(amount, family, "by_actor", actor)
        count(amount, family, "by_team", team)
        count(amount, family, f"by_{kind}" if kind in ("ability", "effect") else "by_other", name)
        count(amount, family, "breakdown", actor, name)
        count(amount, family, "taken", target)
        count(hits.absorbed, family, "absorbed", target)
        count(hits.excess, "wasted", "overkill" if family == "damage" else "overheal", actor)
        count(hits.count, family, "hits", actor, name)
        count(hits.ticks, family, "ticks", actor, name)
        for field, times in hits.fields.items():
            count(times, family, "hits_with", actor, name, field)
        if ability:
            count(amount, family, "caused", caster, ability)
