"""What is to be played, in batches that give the same totals wherever they are played."""

from __future__ import annotations

from dataclasses import dataclass
from hashlib import blake2b

from buffkit.balance.csv_rows import Row, row_of
from buffkit.balance.measuring import Meter, Plans, length_of
from buffkit.balance.totals import Totals
from buffkit.balance.variants import Variant
from buffkit.definitions.library import ScenarioDef
from buffkit.schema.figures import Figure

BATCH = 25
Batch = tuple[Totals, list[Row]]


def seed_of(first: int, run: int) -> int:
    """Hashed, so that neighbouring first seeds share no runs. It fits a double, which is all that some JSON has."""
    return int.from_bytes(blake2b(f"{first:x}/{run}".encode(), digest_size=6).digest(), "big")


@dataclass(frozen=True, slots=True)
class Job:
    """`columns` are the figures that each run's row is to have, if rows are wanted.

    `command` is how the user would play the scenario once.
    """

    variants: list[Variant]
    name: str
    seed: int
    plans: Plans
    command: str
    columns: list[Figure] | None = None

    @property
    def scenario(self) -> ScenarioDef:
        return self.variants[0].content._library.scenarios[self.name]

    def play(self, start: int, stop: int) -> Batch:
        totals = Totals(len(self.variants))
        rows: list[Row] = []
        length = length_of(self.scenario)
        for index in range(start, stop):
            seed = seed_of(self.seed, index)
            runs = [Meter(variant, self.name, seed, self.plans).measure() for variant in self.variants]
            totals.add(runs, length)
            for variant, run in zip(self.variants, runs, strict=True):
                rows += [] if self.columns is None else [row_of(index, variant.name, run, self.columns)]
        return totals, rows
