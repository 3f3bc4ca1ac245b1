"""What is to be played, in batches that give the same totals wherever they are played."""

from __future__ import annotations

from dataclasses import dataclass, fields
from hashlib import blake2b

from buffkit.balance.csv_rows import Row, row_of
from buffkit.balance.measuring import Meter, Plans, damage_of, length_of
from buffkit.balance.totals import Totals
from buffkit.balance.variants import Variant
from buffkit.content.figures import figure_names
from buffkit.definitions.library import ScenarioDef
from buffkit.errors import UnknownNameError
from buffkit.schema.figures import Figure, find_figure, why_no_figure
from buffkit.world.internals import extensions_of, library_of

BATCH = 25
Batch = tuple[Totals, list[Row]]


def seed_of(first: int, run: int) -> int:
    """Hashed, so that neighbouring first seeds share no runs. It fits a double, which is all that some JSON has."""
    return int.from_bytes(blake2b(f"{first:x}/{run}".encode(), digest_size=6).digest(), "big")


@dataclass(frozen=True)
class Job:
    """`command` is how the user would play the scenario once.

    `columns` are the figures that each run's row is to have, if rows are wanted. `chosen` is the figure that the user
    asked about, if any, and `unweighed` lists the stats that were left out of the weights for want of a step.
    """

    variants: list[Variant]
    name: str
    seed: int
    plans: Plans
    command: str
    columns: list[Figure] | None = None
    chosen: Figure | None = None
    unweighed: tuple[str, ...] = ()

    def __setstate__(self, state: dict[str, object] | list[object]) -> None:
        # Version 0.1 pickled a list of the fields that it had.
        names = (field.name for field in fields(self))
        vars(self).update(state if isinstance(state, dict) else zip(names, state, strict=False))

    @property
    def scenario(self) -> ScenarioDef:
        return library_of(self.variants[0].content).scenarios[self.name]

    @property
    def asked(self) -> Figure | None:
        """The figure that the user chose, or else the first that the scenario defines."""
        return self.chosen or next((("figures", name) for name in self.scenario.figures), None)

    @property
    def ranked(self) -> list[Figure]:
        """The fight's length, and the one other figure that may turn out to be the figure in question."""
        scenario = self.scenario
        planned = {*self.plans, *extensions_of(self.variants[0].content).plans}
        fighter = next((actor for actor in scenario.actors if actor.plan or actor.name in planned), None)
        fighter = fighter or next(iter(scenario.actors), None)
        damage = None if fighter is None else damage_of(scenario, "by_team", fighter.team or fighter.name)
        return list(dict.fromkeys(filter(None, [length_of(scenario), self.asked or damage])))

    def find(self, path: str) -> Figure:
        names = figure_names(library_of(self.variants[0].content), self.scenario)
        figure = find_figure(path, names)
        if figure is None:
            raise UnknownNameError(why_no_figure(path, names))
        return figure

    def play(self, start: int, stop: int) -> Batch:
        totals = Totals(len(self.variants))
        rows: list[Row] = []
        ranked = self.ranked
        for index in range(start, stop):
            seed = seed_of(self.seed, index)
            runs = [Meter(variant, self.name, seed, self.plans).measure() for variant in self.variants]
            totals.add(runs, ranked)
            for variant, run in zip(self.variants, runs, strict=True):
                rows += [] if self.columns is None else [row_of(index, variant.name, run, self.columns)]
        return totals, rows
