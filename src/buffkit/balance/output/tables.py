"""The tables of a balance run."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

from buffkit.balance.estimates import Estimates, Verdict
from buffkit.balance.intervals import is_clear
from buffkit.balance.measuring import has_fight, is_in_turns, length_of
from buffkit.balance.output.cells import Table, amount, bounds_in_words, name_of, plain, share
from buffkit.balance.variants import Variant, spelt, why_no_step
from buffkit.schema.figures import Figure
from buffkit.world.internals import library_of

_FAILURES_SHOWN = 20
_WASTES = {"overkill": "overkill", "overheal": "overhealing", "shields": "unused shields"}


class Tables:
    def __init__(self, result: Estimates) -> None:
        self.result = result
        self.job = result.job
        self.library = library_of(self.job.variants[0].content)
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
        for figure, (wanted, reached) in result.margins().items() if result.runs else ():
            if reached > wanted and figure and not is_clear(result.estimate(figure)):
                lines.append(f"{'.'.join(figure)} cannot be told from 0, so it is not known to {wanted:.2%} of itself.")
            elif reached > wanted:
                whose = f" of {'.'.join(figure)}" * bool(figure)
                lines.append(f"Precision is ±{reached:.2%}{whose}, not the ±{wanted:.2%} asked for.")
        if self.job.unweighed:
            lines.append(f"Not weighed: {why_no_step(self.job.unweighed)}.")
        return lines + self.about_scenario()

    def about_scenario(self) -> list[str]:
        if has_fight(self.job.scenario):
            return []
        return ["The scenario has no 'fight' or 'rounds' step, so no plan acts, and it is judged at its end."]

    def cell(self, *figure: str, variant: int = 0) -> str:
        return (share if self.result.is_share(figure, variant) else amount)(self.result.estimate(figure, variant))

    def change(self, figure: Figure, variant: int, step: float = 1.0) -> str:
        words = share if self.result.is_share(figure) and self.result.is_share(figure, variant) else amount
        return words(self.result.change(figure, variant).per(step), "+")

    def outcome(self) -> Table:
        rows = [[f"{team} wins", self.cell("win_rate", team)] for team in self.teams]
        rows.append(["draw", self.cell("draw_rate")])
        if self.result.estimate(("failure_rate",)).mean:
            rows.append(["failed", self.cell("failure_rate")])
        rows.append([f"length in {self.unit}", self.cell(*self.length)])
        rows += [[name_of(figure), self.cell(*figure)] for figure in self.headline()]
        return Table("Outcome", [], rows)

    def headline(self) -> list[Figure]:
        """The scenario's own figures, and the figure in question, unless the outcome has it anyway."""
        figures = dict.fromkeys([*self.result.figures("figures"), self.result.focus()])
        return [figure for figure in figures if figure != self.length and figure[0] not in ("win_rate", "draw_rate")]

    def by_actor(self) -> Table:
        columns = {
            "damage": ("damage", "by_actor"),
            "a second": ("damage", "per_second", "by_actor"),
            "healing": ("healing", "by_actor"),
            "healing a second": ("healing", "per_second", "by_actor"),
            "damage taken": ("damage", "taken"),
            "deaths": ("deaths",),
            "idle turns" if self.unit == "rounds" else "idle seconds": ("idle",),
        }
        rows = [[actor, *(self.cell(*column, actor) for column in columns.values())] for actor in self.actors]
        return Table("Actors", ["", *columns], rows).without_zero_columns()

    def largest_first(self, *branch: str) -> list[Figure]:
        return sorted(self.result.figures(*branch), key=lambda figure: -self.result.estimate(figure).mean)

    def by_source(self, family: str) -> Table:
        result = self.result
        figures = self.largest_first(family, "breakdown")
        figures.sort(key=lambda figure: self.actors.index(figure[2]))
        fields = list(dict.fromkeys(figure[-1] for figure in result.figures(family, "share_with")))
        whole = math.fsum(result.estimate(figure).mean for figure in figures) or 1.0
        rows = [
            [
                *figure[2:],
                self.cell(*figure),
                f"{result.estimate(figure).mean / whole:.0%}",
                *(self.cell(family, kind, *figure[2:]) for kind in ("hits", "ticks")),
                *(self.cell(family, "share_with", *figure[2:], field) for field in fields),
            ]
            for figure in figures
        ]
        heads = ["", "", "a fight", "share", "hits", "of which ticks", *fields]
        return Table(f"{family.capitalize()} by source", heads, rows, 2).without_zero_columns()

    def uses(self) -> Table:
        def worth(*figure: str) -> str:
            return self.cell(*figure) if self.result.estimate(figure).mean else ""

        columns: list[tuple[str, Figure, Figure]] = []
        for family in ("damage", "healing"):
            columns.append((f"{family} a use", (family, "per_use"), ()))
            columns += [(f"{family} per {pool}", (family, "per_cost"), (pool,)) for pool in self.library.pools]
        rows = [
            [*figure[1:], self.cell(*figure), *(worth(*start, *figure[1:], *end) for _, start, end in columns)]
            for figure in self.result.figures("uses")
        ]
        table = Table("Abilities", ["", "", "uses", *(head for head, _, _ in columns)], rows, 2).without_zero_columns()
        return replace(table, note="A use counts with the buffs that it applied." * (len(table.heads) > 3))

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

    def comparison(self, title: str, variants: list[tuple[int, Variant]], label: Callable[[Variant], str]) -> Table:
        found = [figure for index, _ in variants for figure in self.result.figures("win_rate", variant=index)]
        rates = list(dict.fromkeys(found))
        # Of two teams, the second's rate is the first's turned over, but for the draws.
        figures = [*(rates[:1] if len(rates) == 2 else rates), self.length, *self.headline()]
        if not self.result.is_contest():
            figures += self.result.figures("damage", "by_team")
        columns = {figure: name_of(figure) for figure in figures}
        heads = [head for words in columns.values() for head in (words, "change")]
        rows = [["baseline", *(cell for figure in columns for cell in (self.cell(*figure), ""))]]
        for index, variant in variants:
            pairs = [(self.cell(*figure, variant=index), self.change(figure, index)) for figure in columns]
            rows.append([label(variant), *(cell for pair in pairs for cell in pair)])
        return Table(
            title, ["", *heads], rows, note="A change is from the baseline, on the same seeds."
        ).without_zero_columns()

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
                if not _is_detail(figure) and is_clear(self.result.change(figure, index))
            ]
            note = "Their intervals of change leave out 0. So does one in twenty of the others, by chance."
            tables.append(Table("Figures that differ", ["", "baseline", variant.name, "change"], rows, note=note))
        return tables

    def weights(self) -> list[Table]:
        """One table for each actor or team, with its best stat first."""
        groups: dict[str, list[list[str]]] = {}
        heads: dict[str, list[str]] = {}
        for index, weight in sorted(self.result.weights().items(), key=lambda pair: -pair[1].relative.mean):
            boost = self.job.variants[index].boost
            assert boost is not None
            figures = self.result.weighed_by(index)
            heads[boost.whom] = ["", "step tried", "a point is", "relative to the best"]
            heads[boost.whom] += [f"{name_of(figures[0])}, for the step", *(f"{name_of(f)}, a point" for f in figures)]
            worths = [self.change(figure, index, boost.step / boost.point) for figure in figures]
            steps = [f"{boost.step:+g}", f"{boost.point:g}"]
            row = [boost.stat, *steps, amount(weight.relative), self.change(weight.figure, index), *worths]
            groups.setdefault(boost.whom, []).append(row)
        return [
            Table(f"Stat weights of {whom}", heads[whom], rows).without_zero_columns() for whom, rows in groups.items()
        ]

    def limits(self) -> Table:
        rows = [
            [_verdict(verdict), ".".join(verdict.figure), self.allowed(verdict), self.cell(*verdict.figure)]
            for verdict in self.result.verdicts()
        ]
        is_close = any(not verdict.sure for verdict in self.result.verdicts())
        note = "Close: the interval crosses the limit, so other seeds may disagree. More runs would tell."
        return Table("Limits", [], rows, 3, note if is_close else "")

    def allowed(self, verdict: Verdict) -> str:
        return bounds_in_words(verdict.bounds.low, verdict.bounds.high, self.result.is_share(verdict.figure))

    def notable(self) -> list[Table]:
        focus = self.result.focus()
        is_length = focus == self.length
        names = ["shortest", "median", "longest"] if is_length else ["lowest", "median", "highest"]
        by, unit = ("", f" {self.unit}") if is_length else (f", by {name_of(focus)}", "")
        rows = [
            [name, f"seed {run.seed}", plain(value) + unit]
            for name, (value, run) in zip(names, self.result.notable(focus), strict=False)
        ]
        others = [
            [variant.options or variant.name, *(f"{plain(value)} (seed {run.seed})" for value, run in samples)]
            for index, variant in self.result.of_kind("vary", "against", "weight")
            if (samples := self.result.notable(focus, index))
        ]
        again = f"Play one again with: {self.job.command} --seed N"
        note = "Add the option on the left to that command" + ", or give it the other path." * bool(
            self.result.of_kind("against")
        )
        return [
            Table(f"Fights to look at{by}", [], rows, 2, again),
            Table("The same for each variant", ["", *names], others, note=note.rstrip(".") + "."),
        ]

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
        again += ", and --weights ACTOR.STAT=STEP for a weight's" * bool(self.result.of_kind("weight"))
        return Table("Failed runs", [], rows, 2, f"{note} {again}" if rest else again)


def _is_detail(figure: Figure) -> bool:
    """Whether it is about one source of one actor's hits. There are too many of those to list."""
    return figure[0] in ("damage", "healing") and len(figure) > 3 and figure[1] != "per_second"


def _verdict(verdict: Verdict) -> str:
    return ("ok" if verdict.passed else "BROKEN") + ("" if verdict.sure else ", close")
