"""`simulate` and `play`: checking what is asked for, and taking batches in, in order, until there are enough."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from buffkit.balance.csv_rows import RowFile, columns_of
from buffkit.balance.estimates import WIN_RATES, Estimates, Precision
from buffkit.balance.field_paths import with_value
from buffkit.balance.jobs import BATCH, Job
from buffkit.balance.measuring import Meter, Plans, Run, has_fight
from buffkit.balance.results import Result, keeping
from buffkit.balance.totals import Totals
from buffkit.balance.variants import Variant, one_boost, sweeps, weighings
from buffkit.balance.venue import Venue, check_count
from buffkit.balance.workers import uninterrupted
from buffkit.bridge import validation
from buffkit.definitions.actors import ActorDef
from buffkit.errors import UnknownNameError, UsageError, brief, unknown
from buffkit.storage.files import FilePath
from buffkit.world.content import Content
from buffkit.world.internals import library_of

T = TypeVar("T")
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
    precision: float | Mapping[str, float] | None = None,
    figure: str | None = None,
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
    job = make_job(content, scenario, seed, plans, vary, rival, weights, figure)
    margins = precision if isinstance(precision, Mapping) else {} if precision is None else {"": precision}
    return Study(job, runs, margins, csv).carry_out(Venue(workers, cluster, progress))


def play(
    content: Content,
    scenario: str | None = None,
    *,
    seed: int | None = None,
    plans: Plans | None = None,
    vary: Mapping[str, object] | None = None,
    weights: str | None = None,
) -> Run:
    """Play a scenario once, in a world that has this very seed, as `buffkit run --seed` does.

    To play a run of a variant again, give `vary` one value for each field, or `weights` one `ACTOR.STAT=STEP`.
    """
    job = make_job(content, scenario, seed, plans)
    for field, value in as_mapping(vary, "vary", "{'effects.burn.duration': 3}").items():
        content = with_value(content, field, value)[0]
    boost = None if weights is None else one_boost(content, job.name, validation.word(weights, "weights"))
    return Meter(replace(job.variants[0], content=content, boost=boost), job.name, job.seed, job.plans).measure()


def make_job(
    content: Content,
    scenario: str | None,
    seed: int | None,
    plans: Plans | None,
    vary: Mapping[str, Iterable[object]] | None = None,
    against: tuple[str, Content] | None = None,
    weights: str | Iterable[str] = (),
    figure: str | None = None,
) -> Job:
    name = scenario_in(content, scenario, "content")
    variants = [Variant("baseline", "baseline", content)]
    variants += sweeps(content, as_mapping(vary, "vary", "{'effects.burn.duration': [3, 4, 5]}"))
    if against is not None:
        scenario_in(against[1], name, "against")
        variants.append(Variant("against", *against))
    weighed, unweighed = weighings(
        content, name, [validation.word(wish, "weights") for wish in validation.several(weights, "weights")]
    )
    library = library_of(content)
    functions = plan_functions(content, library.scenarios[name].actors, plans)
    first = library.scenarios[name].seed if seed is None else validation.seed(seed)
    job = Job(variants + weighed, name, first, functions, run_command("PATH", name), unweighed=tuple(unweighed))
    return job if figure is None else replace(job, chosen=job.find(validation.word(figure, "figure")))


def plan_functions(content: Content, cast: Iterable[ActorDef], plans: Plans | None) -> Plans:
    actors = dict.fromkeys([*(actor.name for actor in cast), *library_of(content).actors])
    return {key: validation.callback(plan) for key, plan in validation.entries(plans, "actor", actors).items()}


def as_mapping(given: Mapping[str, T] | None, what: str, example: str) -> Mapping[str, T]:
    if not isinstance(given or {}, Mapping):
        raise UsageError(f"{what} is a dict such as {example}, not {brief(given)}")
    return given or {}


def run_command(path: str, scenario: str, *more: str) -> str:
    return shlex.join(["buffkit", "run", path, "--scenario", scenario, *more])


def require_content(content: Content, what: str = "content") -> None:
    if not isinstance(content, Content):
        raise UsageError(f"{what} must be what buffkit.load returns, but is {brief(content)}")


def scenario_in(content: Content, name: str | None, what: str) -> str:
    require_content(content, what)
    names = content.names("scenarios")
    if not names:
        raise UsageError(f"{what}: there is no scenario to run")
    if name is not None and name not in names:
        raise UnknownNameError(f"{what}: {unknown('scenario', str(name), names)}")
    if name is not None:
        return name
    return next((name for name in names if has_fight(library_of(content).scenarios[name])), names[0])


class Study:
    """A job, and how far to take it. `margins` are by the figure's path; the one under "" is for the win rates."""

    def __init__(self, job: Job, runs: int | None, margins: Mapping[str, float], csv: FilePath | None) -> None:
        check_count("runs", runs)
        self.precision: Precision = {}
        for path, margin in margins.items():
            if not 0 < validation.number(margin, "precision") < 0.5:
                raise UsageError(f"precision is a margin such as 0.01 or 1%, above 0 and below 50%, not {margin:g}")
            self.precision[job.find(str(path)) if path else WIN_RATES] = float(margin)
        self.job = replace(job, chosen=job.chosen or next(filter(None, self.precision), None))
        self.most = runs or (_MOST_RUNS_FOR_PRECISION if margins else _RUNS)
        self.totals = Totals(len(job.variants))
        self.rows: RowFile | None = None
        if csv is not None:
            columns = columns_of([library_of(variant.content).scenarios[job.name] for variant in job.variants])
            self.job = replace(self.job, columns=columns)
            self.rows = RowFile(csv, columns)

    def carry_out(self, venue: Venue) -> Result:
        with keeping(lambda: self.result(partial=True)):
            self.take_batches(venue)
        return self.result(partial=False)

    def result(self, partial: bool) -> Result:
        return Result(self.job, self.totals, self.precision, partial)

    def take_batches(self, venue: Venue) -> None:
        totals, expected = self.totals, self.most
        with venue.open(self.most) as (engine, show):
            show("Fighting", 0, expected)
            for _, (batch, rows) in engine.play([(self.job, range(self.most))]):
                with uninterrupted():
                    totals.merge(batch)
                    if self.rows is not None:
                        self.rows.add(rows)
                if self.precision and totals.runs % _LOOK_EVERY == 0:
                    shortfall = Estimates(self.job, totals, self.precision).shortfall()
                    if shortfall <= 1.0:
                        return
                    expected = int(min(self.most, totals.runs * min(shortfall, 1e9) ** 2))
                show("Fighting", totals.runs, expected)
