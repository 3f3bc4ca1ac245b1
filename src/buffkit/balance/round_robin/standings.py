"""`Matchups`: the result of match-ups, as estimates, as JSON, as text and as a report."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from buffkit.balance.intervals import Estimate
from buffkit.balance.output.cells import Table, as_lines, share
from buffkit.balance.output.json_form import estimate_json
from buffkit.balance.output.styles import heat, short_names
from buffkit.balance.round_robin.scores import Score, Scores, total
from buffkit.errors import UnknownNameError, UsageError, brief, unknown
from buffkit.storage.files import FilePath, write_atomically

_FAILURES_SHOWN = 20
# With more contenders than this, columns are headed by numbers and cells have no interval, to keep the table narrow.
_FEW = 8


class Matchups:
    """What `matchups` returns. `str(matchups)` is what the command prints."""

    def __init__(self, scores: Scores, partial: bool) -> None:
        self._scores = scores
        self._partial = partial
        self._ranked = scores.ranked()

    @property
    def contenders(self) -> list[str]:
        """Their names, strongest first: by wins less losses."""
        return list(self._ranked)

    @property
    def dominant(self) -> str | None:
        """The contender that beats every other by more than chance explains, if there is one."""
        return self._scores.dominant()

    @property
    def runs(self) -> int:
        """How many runs were played in all."""
        return self._scores.runs

    @property
    def partial(self) -> bool:
        """Whether it was cut short."""
        return self._partial

    @property
    def passed(self) -> bool:
        """Whether it is whole, and no run failed."""
        return not self._partial and not self._scores.failed

    def win_rate(self, contender: str, against: str | None = None) -> Estimate:
        """The share of its fights that a contender won, from both sides: against one other, or against all."""
        for name in [contender] if against is None else [contender, against]:
            if name not in self._ranked:
                raise UnknownNameError(unknown("contender", str(name), self._ranked))
        if contender == against:
            raise UsageError(f"{brief(contender)} does not fight itself")
        return (
            self._scores.overall(contender) if against is None else self._scores.between(contender, against)
        ).win_rate

    def as_json(self) -> dict[str, Any]:
        """What `buffkit matchups --json` prints."""
        scores = self._scores

        def by_pair(estimate: Callable[[str, str], Estimate]) -> dict[str, Any]:
            return {
                name: {
                    other: estimate_json(estimate(name, other))
                    for other in self._ranked
                    if scores.between(name, other).runs
                }
                for name in self._ranked
            }

        return {
            "scenario": scores.scenario,
            "seed": scores.seed,
            "runs": self.runs,
            "partial": self.partial,
            "passed": self.passed,
            "contenders": self.contenders,
            "dominant": self.dominant,
            "overall": {name: estimate_json(self.win_rate(name)) for name in self._ranked},
            "beats": {name: scores.beaten_by(name) for name in self._ranked},
            "win_rate": by_pair(self.win_rate),
            "draw_rate": by_pair(lambda *pair: scores.between(*pair).draw_rate),
            "from_first_side": by_pair(lambda *pair: scores.from_first_side(*pair).win_rate),
            "warnings": scores.remarks,
            "failed": scores.failed,
            "failures": [
                {"sides": list(pair), "seed": failure.seed, "message": failure.message}
                for pair, failure in scores.failures
            ],
        }

    def write_report(self, path: FilePath) -> None:
        """One HTML file with the heat map, which needs no network."""
        from buffkit.balance.report import ReportSection, page

        note = "Blue: the row wins more often than it loses. Orange: it loses more often."
        sections = [
            ReportSection(
                "Match-ups", [[table] for table in self._grids(len(self._ranked) <= _FEW) if table.rows], note
            ),
            ReportSection("Standings", [[table] for table in (self._standings(), self._failures()) if table.rows]),
        ]
        lines = [*self._findings(), f"{self._heading()}."]
        write_atomically(path, page(f"Match-ups in {self._scores.scenario}", lines, self._warnings(), [], sections))

    def __str__(self) -> str:
        opening = [f"Match-ups in {self._scores.scenario}: {self._heading()}", *self._warnings()]
        tables = [*self._grids(has_intervals=False), self._standings(), self._failures()]
        return as_lines(opening + self._findings(), tables) if self.runs else as_lines(opening, [])

    def __repr__(self) -> str:
        return f"<Matchups of {len(self._ranked)} in {self.runs:,} runs{', partial' * self.partial}>"

    def _heading(self) -> str:
        return f"{self.runs:,} runs from seed {self._scores.seed}, with sides swapped"

    def _warnings(self) -> list[str]:
        stopped = ["PARTIAL: it was stopped, and these are the runs that were finished."] * self.partial
        failed = self._scores.failed
        return stopped + [f"{failed:,} FAILED: they are listed at the end."] * bool(failed) + self._scores.remarks

    def _findings(self) -> list[str]:
        scores = self._scores
        lines = [f"{self.dominant} beats every other." if self.dominant else "Nobody beats every other."]
        if (weakest := scores.dominated()) is not None:
            lines.append(f"{weakest} loses to every other.")
        first = total(scores.by_sides.values())
        for side, score in (("first", first), ("second", first.turned())):
            if score.is_ahead and not self.partial:
                won, lost = score.wins / score.runs, score.losses / score.runs
                lines.append(
                    f"Sides matter: whoever has the {side} wins {won:.1%} of the fights, and loses {lost:.1%}."
                )
        return lines

    def _grids(self, has_intervals: bool) -> list[Table]:
        """Wins, and draws if there are any. A pair that has not played has an empty cell."""
        short = short_names(self._ranked)
        is_few = len(self._ranked) <= _FEW
        heads = ["", *(short[name] if is_few else str(at) for at, name in enumerate(self._ranked, 1))]
        labels = [name if is_few else f"{at} {name}" for at, name in enumerate(self._ranked, 1)]
        grid = [[self._scores.between(name, other) for other in self._ranked] for name in self._ranked]
        played = {(row, at): score for row, line in enumerate(grid) for at, score in enumerate(line, 1) if score.runs}

        def table(title: str, rate: Callable[[Score], Estimate], shades: dict[tuple[int, int], str]) -> Table:
            words: Callable[[Estimate], str] = share if has_intervals else lambda estimate: f"{estimate.mean:.0%}"
            cells = [[words(rate(score)) if score.runs else "" for score in line] for line in grid]
            margin = max((rate(score).margin for score in played.values()), default=0.0)
            note = (
                "Each is a mean with its 95% interval."
                if has_intervals
                else f"Each is known to ±{margin:.1%} or better."
            )
            rows = [[label, *line] for label, line in zip(labels, cells, strict=True)]
            return Table(title, heads, rows, note=note, shades=shades)

        shades = {at: heat(score.lead) for at, score in played.items()}
        tables = [table("How often the row beats the column", lambda score: score.win_rate, shades)]
        if any(score.draw_rate.mean for score in played.values()):
            tables.append(table("Draws", lambda score: score.draw_rate, dict.fromkeys(played, heat(0.0))))
        return tables

    def _standings(self) -> Table:
        scores = self._scores
        rows = [
            [
                name,
                share(score.win_rate),
                share(score.draw_rate),
                *(str(len(each(name))) for each in (scores.beaten_by, scores.beating)),
            ]
            for name in self._ranked
            if (score := scores.overall(name)).runs
        ]
        note = "One beats another if it wins more often than it loses, by more than chance explains."
        return Table("Against all", ["", "wins", "draws", "beats", "loses to"], rows, note=note).without_zero_columns()

    def _failures(self) -> Table:
        shown = self._scores.failures[:_FAILURES_SHOWN]
        rows = [[" against ".join(pair), f"seed {failure.seed}", failure.message] for pair, failure in shown]
        rest = self._scores.failed - len(rows)
        return Table("Failed runs", [], rows, 3, f"And {rest:,} more." * bool(rest))
