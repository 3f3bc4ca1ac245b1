"""`tune`: checking what is asked for, searching, and checking the answer on fresh seeds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from buffkit.balance.measuring import Plans
from buffkit.balance.results import keeping
from buffkit.balance.simulation import as_mapping, make_job
from buffkit.balance.tuning.findings import Tuning
from buffkit.balance.tuning.goals import Wanted, knobs_of, limits_of, targets_of
from buffkit.balance.tuning.search import Search
from buffkit.balance.tuning.trials import FailedRunError, Trial, Trials
from buffkit.balance.venue import Venue, check_count
from buffkit.errors import UsageError
from buffkit.world.content import Content
from buffkit.world.internals import library_of

_RUNS = 2_000
_LEAST_RUNS = 10
# Unless the user sets the runs, a trial ends once its figures are known to this share of their targets.
_ENOUGH = 0.005


def tune(
    content: Content,
    scenario: str | None = None,
    *,
    vary: Mapping[str, Sequence[float]],
    targets: Mapping[str, float | tuple[float | None, float | None]] | None = None,
    runs: int | None = None,
    seed: int | None = None,
    plans: Plans | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool = True,
) -> Tuning:
    """Find the values of fields at which figures meet their targets. It needs the `tune` extra.

    `vary` gives each field's range, as `(low, high)` or `(low, high, step)`. `targets` gives each figure a value or a
    `(least, most)`; by default they are the scenarios' `balance` limits. `runs` is the most for each value tried.
    Raises `SimulationError` if the workers fail, and `Interrupted` at Ctrl-C. Each has the best so far as `result`.
    """
    return Tuner(content, scenario, vary, targets, runs, seed, plans).carry_out(Venue(workers, cluster, progress))


class Tuner:
    def __init__(
        self,
        content: Content,
        scenario: str | None,
        vary: Mapping[str, Sequence[float]],
        wanted: Mapping[str, Wanted] | None,
        runs: int | None,
        seed: int | None,
        plans: Plans | None = None,
    ) -> None:
        check_count("runs", runs)
        if runs is not None and runs < _LEAST_RUNS:
            raise UsageError(f"runs must be at least {_LEAST_RUNS} to tune, but is {runs}")
        jobs = [make_job(content, scenario, seed, plans)]
        targets = targets_of(jobs[0], as_mapping(wanted, "targets", "{'win_rate.blue': 0.5}"))
        if not targets:
            if scenario is None:
                limited = [name for name, each in library_of(content).scenarios.items() if each.balance]
                jobs = [make_job(content, name, seed, plans) for name in limited]
            targets = [target for job in jobs for target in limits_of(job)]
        if not targets:
            raise UsageError("there is nothing to aim at: give a target, or give a scenario 'balance' limits")
        self.knobs = knobs_of(content, as_mapping(vary, "vary", "{'effects.burn.duration': (2, 8)}"))
        self.search = Search(Trials(jobs, self.knobs, targets, runs or _RUNS, 0.0 if runs else _ENOUGH))
        for knob in self.knobs:
            if knob.field.number is None and not self.search.is_single:
                raise UsageError(f"vary: {knob.name} is not set, so no change of it is smallest; give it a value first")

    def carry_out(self, venue: Venue) -> Tuning:
        search, trials = self.search, self.search.trials
        check: Trial | None = None
        try:
            with (
                keeping(lambda: Tuning(search, None, None, partial=True)),
                venue.open(trials.most) as (trials.engine, trials.show),
            ):
                trials.show("Starting", 0, 1)
                search.run()
                if search.best is not None and search.unmoved is None and search.has_answer():
                    check = trials.check(search.best.point)
        except FailedRunError as failed:
            return Tuning(search, None, failed, partial=False)
        return Tuning(search, check, None, partial=False)
