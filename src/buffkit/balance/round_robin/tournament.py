"""`matchups`: playing each pair of contenders from both sides, and counting who won."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator

from buffkit.balance.jobs import Job
from buffkit.balance.measuring import Plans
from buffkit.balance.results import keeping
from buffkit.balance.round_robin.arena import Arena
from buffkit.balance.round_robin.scores import Scores
from buffkit.balance.round_robin.standings import Matchups
from buffkit.balance.simulation import plan_functions, require_content
from buffkit.balance.variants import Variant
from buffkit.balance.venue import Venue, check_count
from buffkit.balance.workers import uninterrupted
from buffkit.bridge import validation
from buffkit.world.content import Content
from buffkit.world.internals import extensions_of

_RUNS = 400


def matchups(
    content: Content,
    scenario: str | None = None,
    *,
    between: Iterable[str] = (),
    runs: int | None = None,
    seed: int | None = None,
    plans: Plans | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool = True,
) -> Matchups:
    """Play every one of `between` against every other, in the places and with the steps of a scenario.

    Each is an actor, a team, or several joined by `+`. `runs` is for each pair, and half are played from each side.
    Raises `SimulationError` if the workers fail, and `Interrupted` at Ctrl-C. Each has what was finished as `result`.
    """
    return Tournament(content, scenario, between, runs, seed, plans).carry_out(Venue(workers, cluster, progress))


class Tournament:
    def __init__(
        self,
        content: Content,
        scenario: str | None,
        between: Iterable[str],
        runs: int | None,
        seed: int | None,
        plans: Plans | None = None,
    ) -> None:
        require_content(content)
        check_count("runs", runs)
        self.arena = arena = Arena(content, scenario)
        wishes = [validation.word(wish, "between") for wish in validation.several(between, "between")]
        self.contenders = arena.contenders(wishes)
        actors = [member.definition for contender in self.contenders for member in contender.members]
        self.plans = plan_functions(content, actors, plans)
        self.has_python_plans = bool(self.plans or extensions_of(content).plans)
        self.half = math.ceil((runs or _RUNS) / 2)
        # A contender that cannot be staged is refused now, not after the others have played.
        for pair in itertools.pairwise([*self.contenders, self.contenders[0]]):
            arena.staged(*pair)
        first_seed = arena.seed if seed is None else validation.seed(seed)
        self.scores = Scores(arena.name, first_seed, [each.name for each in self.contenders], list(self.remarks()))
        # Who is on which side in each job that is under way, by the job's id.
        self.playing: dict[int, tuple[str, str]] = {}

    def remarks(self) -> Iterator[str]:
        for contender in self.contenders:
            if not self.has_python_plans and not any(member.definition.plan for member in contender.members):
                yield f"{contender.name} has no plan, and so does nothing in a fight."
        if self.arena.left_out:
            yield f"Steps that name the scenario's actors were left out: {', '.join(self.arena.left_out)}."

    def jobs(self) -> Iterator[tuple[Job, range]]:
        """They are made as they are needed, as each holds a content. The two sides share no seed, so that their
        results are independent."""
        for pair in itertools.combinations(self.contenders, 2):
            for (first, second), start in ((pair, 0), (pair[::-1], self.half)):
                variant = Variant("baseline", "baseline", self.arena.staged(first, second))
                job = Job([variant], self.arena.name, self.scores.seed, self.plans, "")
                self.playing[id(job)] = first.name, second.name
                yield job, range(start, start + self.half)

    def carry_out(self, venue: Venue) -> Matchups:
        scores, teams = self.scores, (self.arena.sides[0].team, self.arena.sides[1].team)
        total = 2 * self.half * math.comb(len(self.contenders), 2)
        with keeping(lambda: Matchups(scores, partial=True)), venue.open(total) as (engine, show):
            show("Starting", 0, total)
            for job, (batch, _) in engine.play(self.jobs()):
                pair = self.playing[id(job)]
                with uninterrupted():
                    scores.add(pair, teams, batch)
                show(" against ".join(pair), scores.runs, total)
        return Matchups(scores, partial=False)
