"""Where runs are to be played, as the user asked, and the progress bar that shows them."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from buffkit.balance.jobs import BATCH
from buffkit.balance.packing import HostModule
from buffkit.balance.workers import Engine, Pool
from buffkit.errors import UsageError, brief, printable

# Told what is being done, how many runs are finished, and how many are expected.
Progress = Callable[[str, int, int], None]


def check_count(what: str, count: int | None) -> None:
    if count is not None and (type(count) is not int or count < 1):
        raise UsageError(f"{what} must be a whole number from 1 up, but is {brief(count)}")


@dataclass(frozen=True)
class Venue:
    """With neither `workers` nor a `cluster`, the runs are played in this process."""

    workers: int | None = None
    cluster: str | None = None
    progress: bool = True
    host: HostModule | None = None

    def __post_init__(self) -> None:
        check_count("workers", self.workers)
        if self.cluster is not None and not str(self.cluster).strip():
            raise UsageError("cluster must be a scheduler's address, such as tcp://127.0.0.1:8786")

    @contextmanager
    def open(self, runs: int) -> Iterator[tuple[Engine, Progress]]:
        """`runs` is the most that will be played at once."""
        with _progress_bar(self.progress) as show, closing(self._engine(runs)) as engine:
            yield engine, show

    def _engine(self, runs: int) -> Engine:
        if self.cluster is not None:
            from buffkit.balance.cluster import Cluster

            return Cluster(self.host, self.cluster)
        return Engine() if self.workers is None else Pool(self.host, min(self.workers, math.ceil(runs / BATCH)))


@contextmanager
def _progress_bar(is_wanted: bool) -> Iterator[Progress]:
    if not is_wanted or sys.stderr is None or not sys.stderr.isatty():
        yield lambda doing, done, total: None
        return
    from rich import progress
    from rich.console import Console

    words = progress.TextColumn("{task.description}", markup=False)
    columns = (words, progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda doing, done, total: bar.update(
            task, description=printable(doing), completed=done, total=max(done, total)
        )
