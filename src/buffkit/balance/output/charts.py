"""The report's charts. Names from content go only where bokeh draws plain text: never in a title, which reads TeX."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import Any

from bokeh import models, plotting
from bokeh.models.annotations.geometry import Span

from buffkit.balance.intervals import Estimate
from buffkit.balance.output.tables import Tables, is_clear
from buffkit.balance.output.timeline import Timeline
from buffkit.balance.totals import quantile
from buffkit.balance.variants import Variant, read_share, spelt
from buffkit.schema.figures import Figure

# Told apart with the common kinds of colour blindness.
_COLOURS = ("#2a78b8", "#e07b27", "#1a9c7a", "#b5589b", "#c9a100", "#6b5bd0", "#8c5a3c", "#56aee0")
GREY = "#98a1ab"
_INK = "#39424c"
_ROW = 26
_LABEL = 26
_BINS = 40
_MOST_ROWS = 40
_FONT = "system-ui, sans-serif"


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    plot: Any
    note: str = ""
    legend: dict[str, str] = field(default_factory=dict)


def _plot(height: int, across: str, up: str = "", **ranges: Any) -> Any:
    plot: Any = plotting.figure(height=height, sizing_mode="stretch_width", tools="", toolbar_location=None, **ranges)
    plot.outline_line_color = plot.axis.minor_tick_line_color = plot.axis.major_tick_line_color = None
    plot.axis.axis_line_color = "#c8ced5"
    plot.grid.grid_line_color = "#edf0f3"
    plot.xaxis.axis_label, plot.yaxis.axis_label = across or None, up or None
    plot.axis.axis_label_text_font_style = "normal"
    for text in ("axis_label", "major_label"):
        for name, value in (("color", _INK), ("font", _FONT), ("font_size", "12px")):
            setattr(plot.axis, f"{text}_text_{name}", value)
    return plot


def _rows_plot(labels: Sequence[str], across: str, **ranges: Any) -> Any:
    plot = _plot(60 + _ROW * len(labels), across, y_range=list(labels)[::-1], **ranges)
    plot.ygrid.grid_line_color = None
    return plot


def _distinct(labels: Sequence[str]) -> list[str]:
    """As the rows of a chart must be, and short enough to leave it room."""
    seen: Counter[str] = Counter()
    distinct = []
    for label in labels:
        short = label if len(label) <= _LABEL else f"{label[: _LABEL // 2]}…{label[1 - _LABEL // 2 :]}"
        distinct.append(short + "\N{ZERO WIDTH SPACE}" * seen[short])
        seen[short] += 1
    return distinct


def _source(**columns: Sequence[object]) -> Any:
    return models.ColumnDataSource({name: list(column) for name, column in columns.items()})


def _with_intervals(estimates: Sequence[Estimate], **columns: Sequence[object]) -> Any:
    ends = {
        end: [getattr(each, end) if each.margin < math.inf else each.mean for each in estimates]
        for end in ("low", "high")
    }
    return _source(mean=[estimate.mean for estimate in estimates], **ends, **columns)


def _telling(plot: Any, glyph: Any) -> None:
    """Pointing at it shows its `tip`, which bokeh escapes."""
    plot.add_tools(models.HoverTool(renderers=[glyph], tooltips="@tip"))


def _percent(axis: Any) -> None:
    axis.formatter = models.NumeralTickFormatter(format="0.[00]%")


def _from_zero() -> Any:
    return models.DataRange1d(start=0)


def _bin_width(span: float, is_whole: bool) -> float:
    """A round number that cuts the span into about as many bins as are wanted."""
    rough = max(span / _BINS, 1.0 if is_whole else 1e-6)
    unit = 10.0 ** math.floor(math.log10(rough))
    return next(unit * step for step in (1, 2, 5, 10) if unit * step >= rough)


class Charts:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.result = tables.result
        self.totals = self.result.totals
        self.team_colours = dict(zip(tables.teams, cycle(_COLOURS)))
        # Going on from the teams' colours, so that an actor is not taken for a team.
        self.actor_colours = dict(zip(tables.actors, islice(cycle(_COLOURS), len(tables.teams), None), strict=False))

    def lengths(self) -> Chart | None:
        if not self.totals.extremes:
            return None
        values = [value for counts in self.totals.lengths.values() for value in counts]
        is_whole = all(value.is_integer() for value in values)
        # The lengths were kept to three digits, so narrower bins would show gaps that are not there.
        width = _bin_width(max(max(values) - min(values), max(values) * 0.4 * (not is_whole) or 1.0), is_whole)
        shift = -0.5 if is_whole and width == 1 else 0.0
        span = (min(values) - 3 * width, max(values) + 3 * width)
        plot = _plot(280, self.tables.unit, "fights", x_range=span, y_range=_from_zero())
        stacked: Counter[int] = Counter()
        legend = {}
        for winners, counts in sorted(self.totals.lengths.items(), key=lambda pair: (not pair[0], pair[0])):
            bins: Counter[int] = Counter()
            for value, count in counts.items():
                bins[math.floor(value / width + 1e-9)] += count
            name = f"{' and '.join(winners)} won" if winners else "draw"
            legend[name] = self.team_colours.get(winners[0], GREY) if winners else GREY
            source = _source(
                left=[at * width + shift for at in bins],
                right=[(at + 1) * width + shift for at in bins],
                bottom=[stacked[at] for at in bins],
                top=[stacked[at] + count for at, count in bins.items()],
                tip=[f"{name}: {count:,}, from {at * width:.4g} {self.tables.unit}" for at, count in bins.items()],
            )
            bars = plot.quad("left", "right", "top", "bottom", source=source, color=legend[name], line_color="white")
            _telling(plot, bars)
            stacked.update(bins)
        return Chart("How long fights last", plot, legend=legend)

    def spread(self) -> Chart | None:
        actors = [actor for actor in self.tables.actors if actor in self.totals.damage][:_MOST_ROWS]
        if not actors:
            return None
        whole = sum(counts.total() for counts in self.totals.lengths.values())
        spreads = [
            self.totals.damage[actor] + Counter({0.0: whole - self.totals.damage[actor].total()}) for actor in actors
        ]
        marks = {f"p{mark}": [quantile(counts, mark / 100) for counts in spreads] for mark in (5, 25, 50, 75, 95)}
        tips = [
            f"{actor}: median {marks['p50'][at]:g}; nine fights in ten from {marks['p5'][at]:g} to {marks['p95'][at]:g}"
            for at, actor in enumerate(actors)
        ]
        labels = _distinct(actors)
        source = _source(label=labels, colour=[self.actor_colours[actor] for actor in actors], tip=tips, **marks)
        plot = _rows_plot(labels, "damage in a fight", x_range=_from_zero())
        plot.height = max(plot.height, 280)
        plot.segment("p5", "label", "p95", "label", source=source, color="colour", line_width=2)
        _telling(plot, plot.hbar("label", 0.5, "p75", "p25", source=source, color="colour"))
        plot.scatter("p50", "label", source=source, size=8, color="white", line_color=_INK)
        note = "The dot is the median. Half of the fights fall in the box, and nine in ten on the line."
        return Chart("How much damage varies", plot, note)

    def breakdown(self, family: str) -> Chart | None:
        figures = self.tables.largest_first(family, "breakdown")[:_MOST_ROWS]
        figures.sort(key=lambda figure: (-self.result.estimate((family, "by_actor", figure[2])).mean, figure[2]))
        if not figures:
            return None
        labels = _distinct([f"{actor}: {name}" for _, _, actor, name in figures])
        source = _with_intervals(
            [self.result.estimate(figure) for figure in figures],
            label=labels,
            colour=[self.actor_colours.get(figure[2], GREY) for figure in figures],
            tip=[f"{figure[2]}: {figure[3]}, {self.tables.cell(*figure)}" for figure in figures],
        )
        plot = _rows_plot(labels, f"{family} in a fight", x_range=_from_zero())
        _telling(plot, plot.hbar("label", 0.7, "mean", source=source, color="colour"))
        plot.segment("low", "label", "high", "label", source=source, color=_INK, line_width=2)
        return Chart(f"{family.capitalize()} by actor and source", plot)

    def sweep(self, variants: list[tuple[int, Variant]]) -> list[Chart]:
        is_numeric = all(_as_number(variant.value) is not None for _, variant in variants)
        if is_numeric:
            variants = sorted(variants, key=lambda pair: _as_number(pair[1].value) or 0.0)
        labels = _distinct([spelt(variant.value) for _, variant in variants])
        places = [_as_number(variant.value) for _, variant in variants] if is_numeric else labels
        across: dict[str, Any] = {} if is_numeric else {"x_range": labels}

        def draw(plot: Any, figure: Figure, colour: str) -> None:
            estimates = [self.result.estimate(figure, index) for index, _ in variants]
            tips = [f"{variant.name}: {self.tables.cell(*figure, variant=index)}" for index, variant in variants]
            source = _with_intervals(estimates, place=places, tip=tips)
            if is_numeric:
                plot.varea("place", "low", "high", source=source, color=colour, alpha=0.15)
                plot.line("place", "mean", source=source, color=colour, line_width=2)
            plot.segment("place", "low", "place", "high", source=source, color=colour)
            _telling(plot, plot.scatter("place", "mean", source=source, size=9, color=colour))

        wins = _plot(280, "", "wins", y_range=(-0.03, 1.03), **across)
        _percent(wins.yaxis)
        for team, colour in self.team_colours.items():
            draw(wins, ("win_rate", team), colour)
        length = _plot(280, "", self.tables.unit, **across)
        draw(length, self.tables.length, _INK)
        charts = [Chart("Win rate", wins, legend=self.team_colours), Chart("Length of a fight", length)]
        if not self.tables.is_contest():
            charts.append(Chart("Damage", _plot(280, "", "damage in a fight", **across), legend=self.team_colours))
            for team, colour in self.team_colours.items():
                draw(charts[-1].plot, ("damage", "by_team", team), colour)
        return charts

    def weights(self) -> Chart | None:
        is_contest = self.tables.is_contest()
        rows = [
            (variant.name, index, ("win_rate", variant.boost.team) if is_contest else variant.boost.damage)
            for index, variant in self.result.of_kind("weight")
            if variant.boost is not None
        ]
        if not rows:
            return None
        rows.sort(key=lambda row: -self.result.change(row[2], row[1]).mean)
        changes = [self.result.change(figure, index) for _, index, figure in rows]
        labels = _distinct([name for name, _, _ in rows])
        source = _with_intervals(
            changes,
            label=labels,
            colour=[_COLOURS[0] if is_clear(change) else GREY for change in changes],
            tip=[f"{name}: {self.tables.change(figure, index)}" for name, index, figure in rows],
        )
        plot = _rows_plot(labels, "change in its team's win rate" if is_contest else "change in its damage")
        if is_contest:
            _percent(plot.xaxis)
        plot.add_layout(Span(location=0, dimension="height", line_color=GREY))
        plot.segment("low", "label", "high", "label", source=source, color="colour", line_width=3)
        _telling(plot, plot.scatter("mean", "label", source=source, size=10, color="colour"))
        return Chart("What a step of each stat is worth", plot, "Grey ones cannot be told from no change.")

    def timeline(self, fight: Timeline) -> list[Chart]:
        end = fight.clock()
        unit = "turns" if fight.in_turns else "seconds"
        # A margin of one size in both, so that their times line up.
        frame: dict[str, Any] = {"x_range": (0, end * 1.01 or 1), "min_border_left": 200}
        health = _plot(280, unit, "health", y_range=_from_zero(), **frame)
        legend = {}
        for actor, changes in [(actor, changes) for actor, changes in fight.health.items() if changes][:_MOST_ROWS]:
            colour = legend[actor.name] = self.actor_colours.get(actor.name, GREY)
            points = changes if actor.dead else [*changes, (end, changes[-1][1])]
            source = _source(
                at=[at for at, _ in points],
                value=[value for _, value in points],
                tip=[f"{actor.name}: {value:.4g} at {at:.4g}" for at, value in points],
            )
            health.step("at", "value", source=source, mode="after", color=colour, line_width=2)
            _telling(health, health.scatter("at", "value", source=source, size=9, alpha=0))
        charts = [Chart("Health", health, legend=legend)]
        order = {actor: rank for rank, actor in enumerate(self.tables.actors)}
        worn = {
            wearing for wearing, start, stop in fight.spans if stop > start and not self.tables.is_fixture(*wearing)
        }
        shown = sorted(worn, key=lambda wearing: (order.get(wearing[0], len(order)), wearing))[:_MOST_ROWS]
        if shown:
            labels = dict(zip(shown, _distinct([": ".join(wearing) for wearing in shown]), strict=True))
            spans = [span for span in fight.spans if span[0] in labels]
            source = _source(
                label=[labels[wearing] for wearing, _, _ in spans],
                start=[start for _, start, _ in spans],
                stop=[stop for _, _, stop in spans],
                colour=[self.actor_colours.get(wearing[0], GREY) for wearing, _, _ in spans],
                tip=[f"{': '.join(wearing)}, from {start:.4g} to {stop:.4g}" for wearing, start, stop in spans],
            )
            buffs = _rows_plot(list(labels.values()), unit, **frame)
            _telling(buffs, buffs.hbar("label", 0.6, "stop", "start", source=source, color="colour"))
            charts.append(Chart("Buffs", buffs))
        return charts


def _as_number(value: object) -> float | None:
    return None if isinstance(value, bool) else read_share(str(value))
