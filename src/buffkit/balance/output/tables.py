"""A result as tables of words, which the terminal and the report both show."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from buffkit.balance.estimates import Estimates, Verdict
from buffkit.balance.intervals import Estimate
from buffkit.balance.measuring import has_fight, is_in_turns, length_of
from buffkit.balance.variants import Variant, spelt
from buffkit.schema.figures import Figure

_FAILURES_SHOWN = 20
_WASTES = {"overkill": "overkill", "overheal": "overhealing", "shields": "unused shields"}


@dataclass(frozen=True, slots=True)
class Table:
    """Its first `labels` columns are words, and the rest figures."""

    title: str
    heads: list[str]
    rows: list[list[str]]
    labels: int = 1
    note: str = ""


def _digits(size: float) -> int:
    """Enough decimals to show three digits."""
    return 0 if not 0 < size < math.inf else max(0, min(6, 2 - math.floor(math.log10(size))))


def amount(estimate: Estimate, sign: str = "") -> str:
    digits = _digits(max(abs(estimate.mean), estimate.margin if math.isfinite(estimate.margin) else 0))
    mean = f"{estimate.mean + 0.0:{sign},.{digits}f}" if estimate.mean else "0"
    margin = estimate.high - estimate.mean
    if not 0 < margin < math.inf:
        return mean
    return f"{mean} ±{margin:,.{digits if round(margin, digits) else max(0, _digits(margin) - 2)}f}"


def share(estimate: Estimate, sign: str = "") -> str:
    size = 100 * max(abs(estimate.low), abs(estimate.high))
    digits = 1 if not 0 < size < 1 else min(6, _digits(size) - 1) if sign else 1
    mean, low, high = (
        f"{100 * value + 0.0:{sign}.{digits}f}" for value in (estimate.mean, estimate.low, estimate.high)
    )
    return f"{mean}%" + (f" ({low} to {high})" if estimate.low < estimate.high else "")


class Tables:
    def __init__(self, result: Estimates) -> None:
        self.result = result
        self.job = result.job
        self.library = self.job.variants[0].content._library
        self.length = length_of(self.job.scenario)
        self.unit = "rounds" if is_in_turns(self.job.scenario) else "seconds"
        self.teams = [figure[1] for figure in result.figures("win_rate")]
        about_actors = [figure for way in ("by_actor", "taken") for figure in result.figures("damage", way)]
        about_actors += result.figures("healing", "by_actor") + result.figures("deaths")
        self.actors = list(dict.fromkeys(figure[-1] for figure in about_actors))

    def heading(self) -> str:
        runs = self.result.runs
        return f"{runs:,} run{'' if runs == 1 else 's'} from seed {self.job.seed}"

    def warnings(self) -> list[str]:
        result = self.result
        lines = ["PARTIAL: it was stopped, and these are the runs that were finished."] if result.partial else []
        if failed := result.totals.failed:
            lines.append(f"{failed:,} FAILED: each counts with what it had come to, and is listed at the end.")
        if result.precision is not None and result.runs and result.margin() > result.precision:
            lines.append(f"Precision is ±{result.margin():.2%}, not the ±{result.precision:.2%} asked for.")
        if not has_fight(self.job.scenario):
            lines.append("The scenario has no 'fight' or 'rounds' step, so no plan acts, and it is judged at its end.")
        return lines

    def is_share(self, figure: Figure, variant: int = 0) -> bool:
        return figure[0] == "uptime" or self.result.is_rate(figure, variant)

    def cell(self, *figure: str, variant: int = 0) -> str:
        return (share if self.is_share(figure, variant) else amount)(self.result.estimate(figure, variant))

    def change(self, figure: Figure, variant: int, step: float = 1.0) -> str:
        words = share if self.is_share(figure) and self.is_share(figure, variant) else amount
        return words(self.result.change(figure, variant).per(step), "+")

    def outcome(self) -> Table:
        rows = [[f"{team} wins", self.cell("win_rate", team)] for team in self.teams]
        rows.append(["draw", self.cell("draw_rate")])
        if self.result.estimate(("failure_rate",)).mean:
            rows.append(["failed", self.cell("failure_rate")])
        rows.append([f"length in {self.unit}", self.cell(*self.length)])
        return Table("Outcome", [], rows)

    def by_actor(self) -> Table:
        columns = [("damage", "by_actor"), ("healing", "by_actor"), ("damage", "taken"), ("deaths",)]
        rows = [[actor, *(self.cell(*column, actor) for column in columns)] for actor in self.actors]
        return Table("Actors", ["", "damage", "healing", "damage taken", "deaths"], rows)

    def largest_first(self, *branch: str) -> list[Figure]:
        return sorted(self.result.figures(*branch), key=lambda figure: -self.result.estimate(figure).mean)

    def by_source(self, family: str) -> Table:
        figures = [
            figure for figure in self.largest_first(family) if figure[1] in ("by_ability", "by_effect", "by_other")
        ]
        whole = math.fsum(self.result.estimate(figure).mean for figure in figures) or 1.0
        rows = [
            [name, way.removeprefix("by_"), self.cell(*figure), f"{self.result.estimate(figure).mean / whole:.0%}"]
            for figure in figures
            for _, way, name in [figure]
        ]
        return Table(f"{family.capitalize()} by source", ["", "", "a fight", "share"], rows, 2)

    def uses(self) -> Table:
        rows = [[*figure[1:], self.cell(*figure)] for figure in self.result.figures("uses")]
        return Table("Uses in a fight", [], rows, 2)

    def is_fixture(self, actor: str, name: str) -> bool:
        """A spawn effect that is simply always there, whose uptime says only how long its owner lived."""
        effect = self.library.effects[name]
        cast = {**self.library.actors, **{member.name: member for member in self.job.scenario.actors}}
        innate = self.library.rules.entries + (cast[actor].effects.entries if actor in cast else [])
        can_end = effect.duration is not None or effect.until is not None or effect.shield_slot >= 0
        return not can_end and not effect.may_sleep and any(known is effect for known, _ in innate)

    def uptime(self) -> Table:
        figures = [figure for figure in self.result.figures("uptime") if not self.is_fixture(*figure[1:])]
        return Table("Buff uptime", [], [[*figure[1:], self.cell(*figure)] for figure in figures], 2)

    def waste(self) -> Table:
        rows = [
            [figure[2], _WASTES.get(figure[1]) or f"{figure[3]} over the maximum", self.cell(*figure)]
            for figure in self.result.figures("wasted")
        ]
        return Table("Wasted in a fight", [], rows, 2)

    def is_contest(self) -> bool:
        """Whether any run can end otherwise than the others. If not, as against a dummy, damage is what matters."""
        endings = [*self.result.figures("win_rate"), ("draw_rate",)]
        return sum(self.result.estimate(ending).mean > 0 for ending in endings) > 1

    def comparison(self, title: str, variants: list[tuple[int, Variant]], label: Callable[[Variant], str]) -> Table:
        found = [figure for index, _ in variants for figure in self.result.figures("win_rate", variant=index)]
        rates = list(dict.fromkeys(found))
        # Of two teams, the second's rate is the first's turned over, but for the draws.
        columns = {figure: f"{figure[1]} wins" for figure in (rates[:1] if len(rates) == 2 else rates)}
        columns[self.length] = self.unit
        if not self.is_contest():
            columns |= {figure: f"damage by {figure[2]}" for figure in self.result.figures("damage", "by_team")}
        heads = [head for words in columns.values() for head in (words, "change")]
        rows = [["baseline", *(cell for figure in columns for cell in (self.cell(*figure), ""))]]
        for index, variant in variants:
            pairs = [(self.cell(*figure, variant=index), self.change(figure, index)) for figure in columns]
            rows.append([label(variant), *(cell for pair in pairs for cell in pair)])
        return Table(title, ["", *heads], rows, note="A change is from the baseline, on the same seeds.")

    def sweeps(self) -> dict[str, list[tuple[int, Variant]]]:
        by_field: dict[str, list[tuple[int, Variant]]] = {}
        for index, variant in self.result.of_kind("vary"):
            by_field.setdefault(variant.field, []).append((index, variant))
        return by_field

    def sweep(self, field: str) -> Table:
        return self.comparison(f"What if {field} were", self.sweeps()[field], lambda variant: spelt(variant.value))

    def rivals(self) -> list[Table]:
        """The other version, and the figures in which it surely differs."""
        tables = []
        for index, variant in self.result.of_kind("against"):
            tables.append(self.comparison("Against the other version", [(index, variant)], lambda other: other.name))
            rows = [
                [".".join(figure), self.cell(*figure), self.cell(*figure, variant=index), self.change(figure, index)]
                for figure in self.result.figures(variant=index)
                if figure[1:2] != ("breakdown",) and is_clear(self.result.change(figure, index))
            ]
            note = "Their intervals of change leave out 0. So does one in twenty of the others, by chance."
            tables.append(Table("Figures that differ", ["", "baseline", variant.name, "change"], rows, note=note))
        return tables

    def weights(self) -> Table:
        rows = []
        for index, variant in self.result.of_kind("weight"):
            boost = variant.boost
            assert boost is not None
            wins = ("win_rate", boost.team)
            # For a chance, a point is one in a hundred.
            point = 1.0 if abs(boost.step) >= 0.5 else 0.01
            worth = [self.change(figure, index, boost.step / point) for figure in (wins, boost.damage)]
            rows.append([boost.whom, boost.stat, f"{boost.step:+g}", self.change(wins, index), f"{point:g}", *worth])
        heads = ["", "", "step tried", "its team's wins", "a point is", "wins a point", "damage a point"]
        return Table("Stat weights", heads, rows, 2)

    def limits(self) -> Table:
        rows = [
            [_verdict(verdict), ".".join(verdict.figure), self.allowed(verdict), self.cell(*verdict.figure)]
            for verdict in self.result.verdicts()
        ]
        is_close = any(not verdict.sure for verdict in self.result.verdicts())
        note = "Close: the interval crosses the limit, so other seeds may disagree. More runs would tell."
        return Table("Limits", [], rows, 3, note if is_close else "")

    def allowed(self, verdict: Verdict) -> str:
        scale, unit = (100, "%") if self.is_share(verdict.figure) else (1, "")
        low, high = ("" if at is None else f"{scale * at:g}{unit}" for at in (verdict.bounds.low, verdict.bounds.high))
        return f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"

    def notable(self) -> Table:
        rows = [
            [name, f"seed {run.seed}", f"{run.length:.4g} {self.unit}"]
            for name, run in self.result.totals.notable().items()
        ]
        return Table("Fights to look at", [], rows, 2, f"Play one again with: {self.job.command} --seed N")

    def failures(self) -> Table:
        totals = self.result.totals
        rows = [
            [f"seed {failure.seed}", f"with {variant.name}: " * bool(failure.variant) + failure.message]
            for failure in totals.failures[:_FAILURES_SHOWN]
            for variant in [self.job.variants[failure.variant]]
        ]
        rest = totals.failed - len(rows)
        note = f"And {rest:,} more: --json lists the first {len(totals.failures):,} in all, and --csv every one."
        again = f"Play one again with: {self.job.command} --seed N"
        again += ", and --vary FIELD=VALUE for one of a sweep" * bool(self.sweeps())
        return Table("Failed runs", [], rows, 2, f"{note} {again}" if rest else again)


def is_clear(change: Estimate) -> bool:
    return change.low > 0 or change.high < 0


def _verdict(verdict: Verdict) -> str:
    return ("ok" if verdict.passed else "BROKEN") + ("" if verdict.sure else ", close")
