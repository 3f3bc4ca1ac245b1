"""`Result`: the figures of a balance run, as estimates, as JSON, and as text."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from buffkit.balance.estimates import WIN_RATES, Estimates, Precision
from buffkit.balance.intervals import Estimate
from buffkit.balance.jobs import Job
from buffkit.balance.output.json_form import Json, as_json
from buffkit.balance.output.text import as_text
from buffkit.balance.totals import Totals
from buffkit.errors import BuffkitError, UnknownNameError, unknown
from buffkit.storage.files import FilePath, write_atomically


class SimulationError(BuffkitError):
    """A worker died, or a cluster could not be used. `result` is what was finished before that."""

    result: Any
    """The `Result`, `Tuning` or `Matchups` of the runs that had finished."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a balance run. `result` is what was finished before that."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result
        """The `Result`, `Tuning` or `Matchups` of the runs that had finished."""


@contextmanager
def keeping(so_far: Callable[[], object]) -> Iterator[None]:
    """Ctrl-C and a failure of the workers both leave with what was finished."""
    try:
        yield
    except KeyboardInterrupt:
        raise Interrupted(so_far()) from None
    except SimulationError as error:
        error.result = so_far()
        raise


class Result:
    """What `simulate` returns. `result["deaths.mage"]` is one figure, and `str(result)` what the command prints."""

    def __init__(self, job: Job, totals: Totals, precision: Precision, partial: bool) -> None:
        self._job = job
        self._totals = totals
        self._precision: Precision | float | None = precision
        self._partial = partial

    @property
    def _estimates(self) -> Estimates:
        # Version 0.1 pickled a bare margin.
        precision = {WIN_RATES: self._precision} if isinstance(self._precision, float) else self._precision
        return Estimates(self._job, self._totals, precision, self._partial)

    @property
    def runs(self) -> int:
        """Of each variant, failed ones included."""
        return self._totals.runs

    @property
    def partial(self) -> bool:
        """Whether it was cut short."""
        return self._partial

    @property
    def passed(self) -> bool:
        """Whether it is whole, no run failed, and the scenario's limits hold."""
        return self._estimates.passed

    @property
    def win_rate(self) -> Mapping[str, Estimate]:
        """By team."""
        return {figure[1]: self._estimates.estimate(figure) for figure in self._estimates.figures("win_rate")}

    @property
    def variants(self) -> list[str]:
        """The names of the what-ifs."""
        return [variant.name for variant in self._job.variants[1:]]

    def __getitem__(self, figure: str) -> Estimate:
        """The estimate of one figure, by its path: `result["deaths.mage"]`."""
        return self._estimates.estimate(self._estimates.named(figure, 0))

    # With __getitem__ alone, Python would try to iterate over a result.
    __iter__ = None

    def difference(self, variant: str, figure: str) -> Estimate:
        """How much more a figure is in one of the `variants` than in the baseline, on the same seeds."""
        if variant not in self.variants:
            raise UnknownNameError(unknown("variant", str(variant), self.variants))
        index = 1 + self.variants.index(variant)
        return self._estimates.change(self._estimates.named(figure, index), index)

    def as_json(self) -> Json:
        """What `buffkit sim --json` prints."""
        return as_json(self._estimates)

    def write_report(self, path: FilePath) -> None:
        """One HTML file that needs no network."""
        from buffkit.balance.report import render

        write_atomically(path, render(self._estimates))

    def __str__(self) -> str:
        return as_text(self._estimates)

    def __repr__(self) -> str:
        return f"<Result of {self.runs:,} runs of {self._job.name!r}{', partial' if self.partial else ''}>"
