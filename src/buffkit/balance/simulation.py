"""`simulate` and `play`: checking what is asked for, and taking batches in, in order, until there are enough."""

from __future__ import annotations

import math
import shlex
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

from buffkit.balance.csv_rows import RowFile, columns_of
from buffkit.balance.jobs import BATCH, Batch, Job
from buffkit.balance.measuring import Meter, Plans, Run, has_fight
from buffkit.balance.packing import HostModule, pack
from buffkit.balance.results import Interrupted, Result, SimulationError
from buffkit.balance.totals import Totals
from buffkit.balance.variants import Variant, sweeps, weighings
from buffkit.balance.workers import Engine, Pool, uninterrupted
from buffkit.bridge import validation
from buffkit.errors import UnknownNameError, UsageError, brief, unknown
from buffkit.storage.files import FilePath
from buffkit.world.content import Content

_RUNS = 1_000
_MOST_RUNS_FOR_PRECISION = 1_000_000
# Precision is judged only this often, so that where it stops does not depend on how the batches were shared out.
_LOOK_EVERY = 4 * BATCH


def simulate(
    content: Content,
    scenario: str | None = None,
    *,
    runs: int | None = None,
    seed: int | None = None,
    precision: float | None = None,
    plans: Plans | None = None,
    vary: Mapping[str, Iterable[object]] | None = None,
    against: Content | None = None,
    weights: str | Iterable[str] = (),
    workers: int | None = None,
    cluster: str | None = None,
    csv: FilePath | None = None,
    progress: bool = True,
) -> Result:
    """Play a scenario many times: in this process, in `workers` others, or on a `cluster`.

    By default it is the first that has a fight.
    Raises `SimulationError` if the workers fail, and `Interrupted` at Ctrl-C. Each has what was finished as `result`.
    """
    rival = None if against is None else ("against", against)
    job = make_job(content, scenario, seed, plans, vary, rival, weights)
    return Study(job, runs, precision, workers, cluster, csv, progress).carry_out()


def play(content: Content, scenario: str | None = None, *, seed: int | None = None, plans: Plans | None = None) -> Run:
    """Play a scenario once, in a world that has this very seed, as `buffkit run --seed` does."""
    job = make_job(content, scenario, seed, plans)
    return Meter(job.variants[0], job.name, job.seed, job.plans).measure()


def make_job(
    content: Content,
    scenario: str | None,
    seed: int | None,
    plans: Plans | None,
    vary: Mapping[str, Iterable[object]] | None = None,
    against: tuple[str, Content] | None = None,
    weights: str | Iterable[str] = (),
) -> Job:
    name = _scenario_in(content, scenario, "content")
    variants = [Variant("baseline", "baseline", content)]
    if not isinstance(vary or {}, Mapping):
        raise UsageError(f"vary is a dict such as {{'effects.burn.duration': [3, 4, 5]}}, not {brief(vary)}")
    variants += sweeps(content, vary or {})
    if against is not None:
        _scenario_in(against[1], name, "against")
        variants.append(Variant("against", *against))
    variants += weighings(
        content, name, [validation.word(wish, "weights") for wish in validation.several(weights, "weights")]
    )
    library = content._library
    actors = dict.fromkeys([*(actor.name for actor in library.scenarios[name].actors), *library.actors])
    functions = {key: validation.callback(plan) for key, plan in validation.entries(plans, "actor", actors).items()}
    first = library.scenarios[name].seed if seed is None else validation.seed(seed)
    return Job(variants, name, first, functions, run_command("PATH", name))


def run_command(path: str, scenario: str, *more: str) -> str:
    return shlex.join(["buffkit", "run", path, "--scenario", scenario, *more])


def _scenario_in(content: Content, name: str | None, what: str) -> str:
    if not isinstance(content, Content):
        raise UsageError(f"{what} must be what buffkit.load returns, but is {brief(content)}")
    names = content.names("scenarios")
    if not names:
        raise UsageError(f"{what}: there is no scenario to run")
    if name is not None and name not in names:
        raise UnknownNameError(f"{what}: {unknown('scenario', str(name), names)}")
    if name is not None:
        return name
    return next((name for name in names if has_fight(content._library.scenarios[name])), names[0])


@dataclass
class Study:
    """A job, and how far and where to take it."""

    job: Job
    runs: int | None
    precision: float | None
    workers: int | None
    cluster: str | None
    csv: FilePath | None
    progress: bool
    host: HostModule | None = None

    def __post_init__(self) -> None:
        for what, count in (("runs", self.runs), ("workers", self.workers)):
            if count is not None and (type(count) is not int or count < 1):
                raise UsageError(f"{what} must be a whole number from 1 up, but is {brief(count)}")
        if self.precision is not None and not 0 < validation.number(self.precision, "precision") < 0.5:
            raise UsageError(f"precision is a margin such as 0.01 or 1%, above 0 and below 50%, not {self.precision:g}")
        if self.cluster is not None and not str(self.cluster).strip():
            raise UsageError("cluster must be a scheduler's address, such as tcp://127.0.0.1:8786")
        self.most = self.runs or (_RUNS if self.precision is None else _MOST_RUNS_FOR_PRECISION)
        self.totals = Totals(len(self.job.variants))
        self.rows: RowFile | None = None
        if self.csv is not None:
            columns = columns_of([variant.content._library.scenarios[self.job.name] for variant in self.job.variants])
            self.job = replace(self.job, columns=columns)
            self.rows = RowFile(self.csv, columns)

    def carry_out(self) -> Result:
        try:
            with _progress_bar(self.progress) as show, closing(self.engine()) as engine:
                self.take_batches(engine, show)
        except KeyboardInterrupt:
            raise Interrupted(self.result(partial=True)) from None
        except SimulationError as error:
            error.result = self.result(partial=True)
            raise
        return self.result(partial=False)

    def result(self, partial: bool) -> Result:
        return Result(self.job, self.totals, self.precision, partial)

    def engine(self) -> Engine:
        if self.cluster is not None:
            from buffkit.balance.cluster import Cluster

            return Cluster(self.job, self.host, self.cluster)
        if self.workers is None:
            return Engine(self.job)
        return Pool(pack(self.job, self.host), min(self.workers, math.ceil(self.most / BATCH)))

    def take_batches(self, engine: Engine, show: Callable[[int, int], None]) -> None:
        totals = self.totals
        waiting: deque[Callable[[], Batch]] = deque()
        sent = 0
        expected = self.most
        show(0, expected)
        while totals.runs < self.most:
            while sent < self.most and len(waiting) < engine.ahead:
                waiting.append(engine.submit(sent, min(sent + BATCH, self.most)))
                sent += BATCH
            batch, rows = waiting.popleft()()
            with uninterrupted():
                totals.merge(batch)
                if self.rows is not None:
                    self.rows.add(rows)
            if self.precision is not None and totals.runs % _LOOK_EVERY == 0:
                shortfall = self.result(partial=True)._estimates.likely_margin() / self.precision
                if shortfall <= 1.0:
                    return
                expected = int(min(self.most, totals.runs * min(shortfall, 1e9) ** 2))
            show(totals.runs, expected)


@contextmanager
def _progress_bar(is_wanted: bool) -> Iterator[Callable[[int, int], None]]:
    if not is_wanted or sys.stderr is None or not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = ("Fighting", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=max(done, total))
