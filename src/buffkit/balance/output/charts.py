"""The report's charts. Names from content go only where bokeh draws plain text: never in a title, which reads TeX."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bokeh import models, plotting
from bokeh.models.annotations.geometry import Span
from rich.cells import cell_len

from buffkit.balance.field_paths import find_field
from buffkit.balance.intervals import Estimate, is_clear
from buffkit.balance.output.cells import name_of
from buffkit.balance.output.styles import COLOURS, GREY, colours_of_actors, colours_of_teams, short_names
from buffkit.balance.output.tables import Tables
from buffkit.balance.output.timeline import Timeline
from buffkit.balance.totals import quantile
from buffkit.balance.variants import Variant, read_share, spelt
from buffkit.schema.figures import Figure

_INK = "#39424c"
_ROW = 26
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
    plot.xaxis.axis_label, plot.yaxis.axis_label = (
        models.PlainText(text=text) if text else None for text in (across, up)
    )
    plot.axis.axis_label_text_font_style = "normal"
    for text in ("axis_label", "major_label"):
        for name, value in (("color", _INK), ("font", _FONT), ("font_size", "12px")):
            setattr(plot.axis, f"{text}_text_{name}", value)
    for axis in plot.axis:
        if isinstance(axis, models.LinearAxis):
            # Bokeh would write 200,000 as 2.000e+5.
            axis.update(formatter=models.NumeralTickFormatter(format="0,0.[000000]"))
    return plot


def _rows_plot(labels: Sequence[str], across: str, **ranges: Any) -> Any:
    plot = _plot(60 + _ROW * len(labels), across, y_range=list(labels)[::-1], **ranges)
    plot.ygrid.grid_line_color = None
    return plot


def _distinct(labels: Sequence[str]) -> list[str]:
    """Bokeh wants the rows of a chart to differ, even where the same thing is shown twice."""
    seen: Counter[str] = Counter()
    distinct = []
    for label in labels:
        distinct.append(label + "\N{ZERO WIDTH SPACE}" * seen[label])
        seen[label] += 1
    return distinct


def _labels(names: Sequence[str]) -> list[str]:
    short = short_names(names)
    return _distinct([short[name] for name in names])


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
        self.team_colours = colours_of_teams(tables.teams)
        cast = {actor.name: actor for actor in [*tables.library.actors.values(), *tables.job.scenario.actors]}
        teams = {name: (name in cast and cast[name].team) or name for name in tables.actors}
        self.actor_colours = colours_of_actors(teams, self.team_colours)
        # Made once, so that an actor has the same label in every chart.
        self.actor_labels = short_names(tables.actors)

    def pair_labels(self, pairs: Sequence[tuple[str, str]]) -> list[str]:
        """Such as `orc: burn`."""
        short = short_names(name for _, name in pairs)
        return _distinct([f"{self.actor_labels.get(actor, actor)}: {short[name]}" for actor, name in pairs])

    def lengths(self) -> Chart | None:
        is_fixed = len(self.totals.lengths) == 1 and all(len(counts) == 1 for counts in self.totals.lengths.values())
        if not self.totals.lengths or (is_fixed and self.result.focus() != self.tables.length):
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
        labels = _distinct([self.actor_labels[actor] for actor in actors])
        source = _source(label=labels, colour=[self.actor_colours[actor] for actor in actors], tip=tips, **marks)
        plot = _rows_plot(labels, "damage in a fight", x_range=_from_zero())
        plot.height = max(plot.height, 280)
        plot.segment("p5", "label", "p95", "label", source=source, color="colour", line_width=2)
        _telling(plot, plot.hbar("label", 0.5, "p75", "p25", source=source, color="colour"))
        plot.scatter("p50", "label", source=source, size=8, color="white", line_color=_INK)
        note = "The dot is the median. Half of the fights fall in the box, and nine in ten on the line."
        return Chart("How much damage varies", plot, note)

    def of_focus(self) -> Chart | None:
        """How the figure in question is spread, unless it is the fight's length, which has a chart anyway."""
        focus = self.result.focus()
        ranking = self.totals.rankings[0].get(focus)
        if focus == self.tables.length or ranking is None:
            return None
        low, high = min(ranking.counts), max(ranking.counts)
        is_whole = all(value.is_integer() for value in ranking.counts)
        width = _bin_width((high - low) * 1.5 or abs(high) or 1.0, is_whole)
        bins: Counter[int] = Counter()
        for value, count in ranking.counts.items():
            bins[math.floor(value / width + 1e-9)] += count
        source = _source(
            left=[at * width for at in bins],
            right=[(at + 1) * width for at in bins],
            top=list(bins.values()),
            tip=[f"{count:,} from {at * width:.6g}" for at, count in bins.items()],
        )
        plot = _plot(280, name_of(focus), "fights", x_range=(low - 3 * width, high + 3 * width), y_range=_from_zero())
        _telling(plot, plot.quad("left", "right", "top", 0, source=source, color=COLOURS[0], line_color="white"))
        return Chart(f"How much {name_of(focus)} varies", plot)

    def breakdown(self, family: str) -> Chart | None:
        figures = self.tables.largest_first(family, "breakdown")[:_MOST_ROWS]
        figures.sort(key=lambda figure: (-self.result.estimate((family, "by_actor", figure[2])).mean, figure[2]))
        if not figures:
            return None
        labels = self.pair_labels([(actor, name) for _, _, actor, name in figures])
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
        field = variants[0][1].field
        now = find_field(self.result.job.variants[0].content, field).number
        is_numeric = all(_as_number(variant.value) is not None for _, variant in variants)
        if is_numeric:
            variants = sorted(variants, key=lambda pair: _as_number(pair[1].value) or 0.0)
        baseline, *labels = _labels(["baseline", *(spelt(variant.value) for _, variant in variants)])
        places = [_as_number(variant.value) for _, variant in variants] if is_numeric else labels
        is_placed = now is not None and math.isfinite(now)

        def chart(title: str, up: str, colours: dict[Figure, str], **ranges: Any) -> Chart:
            plot = _plot(280, field, up, **ranges, **({} if is_numeric else {"x_range": [baseline, *labels]}))
            for figure, colour in colours.items():
                estimates = [self.result.estimate(figure, index) for index, _ in variants]
                tips = [f"{variant.name}: {self.tables.cell(*figure, variant=index)}" for index, variant in variants]
                source = _with_intervals(estimates, place=places, tip=tips)
                if is_numeric:
                    plot.varea("place", "low", "high", source=source, color=colour, alpha=0.15)
                    plot.line("place", "mean", source=source, color=colour, line_width=2)
                plot.segment("place", "low", "place", "high", source=source, color=colour)
                _telling(plot, plot.scatter("place", "mean", source=source, size=9, color=colour))
                mark_baseline(plot, figure, colour)
            if all(self.result.is_share(figure) for figure in colours):
                _percent(plot.yaxis)
            if is_numeric and is_placed:
                plot.add_layout(Span(location=now, dimension="height", line_color=GREY, line_dash="dashed"))
            note = "The dashed line is the baseline." if is_numeric and not is_placed else "The ring is the baseline."
            return Chart(title, plot, note, self.team_colours if len(colours) > 1 else {})

        def mark_baseline(plot: Any, figure: Figure, colour: str) -> None:
            mean = self.result.estimate(figure).mean
            if is_numeric and not is_placed:
                plot.hspan([mean], line_color=colour, line_dash="dashed")
                return
            tip = f"baseline: {self.tables.cell(*figure)}"
            source = _source(place=[now if is_numeric else baseline], mean=[mean], tip=[tip])
            ring = {"size": 16, "fill_alpha": 0, "line_color": colour, "line_width": 2}
            _telling(plot, plot.scatter("place", "mean", source=source, **ring))

        def moves(*figures: Figure) -> bool:
            return any(self.result.change(figure, index).mean for figure in figures for index, _ in variants)

        wins: dict[Figure, str] = {("win_rate", team): colour for team, colour in self.team_colours.items()}
        is_contest = self.result.is_contest()
        charts = [chart(name_of(figure), name_of(figure), {figure: COLOURS[0]}) for figure in self.tables.headline()]
        if is_contest or moves(*wins):
            charts.append(chart("Win rate", "wins", wins, y_range=(-0.05, 1.05)))
        if is_contest or moves(self.tables.length) or not charts:
            charts.append(chart("Length of a fight", self.tables.unit, {self.tables.length: _INK}))
        return charts

    def weights(self) -> list[Chart]:
        by_figure: dict[Figure, list[tuple[str, int]]] = {}
        for index, weight in self.result.weights().items():
            by_figure.setdefault(weight.figure, []).append((self.result.job.variants[index].name, index))
        return [self.weights_in(figure, rows) for figure, rows in by_figure.items()]

    def weights_in(self, figure: Figure, rows: list[tuple[str, int]]) -> Chart:
        rows.sort(key=lambda row: -self.result.change(figure, row[1]).mean)
        changes = [self.result.change(figure, index) for _, index in rows]
        labels = _labels([name for name, _ in rows])
        source = _with_intervals(
            changes,
            label=labels,
            colour=[COLOURS[0] if is_clear(change) else GREY for change in changes],
            tip=[f"{name}: {self.tables.change(figure, index)}" for name, index in rows],
        )
        plot = _rows_plot(labels, f"change in {name_of(figure)}")
        if self.result.is_share(figure):
            _percent(plot.xaxis)
        plot.add_layout(Span(location=0, dimension="height", line_color=GREY))
        plot.segment("low", "label", "high", "label", source=source, color="colour", line_width=3)
        _telling(plot, plot.scatter("mean", "label", source=source, size=10, color="colour"))
        return Chart("What a step of each stat is worth", plot, "Grey ones cannot be told from no change.")

    def timeline(self, fight: Timeline) -> list[Chart]:
        end = fight.clock()
        unit = "turns" if fight.in_turns else "seconds"
        frame: dict[str, Any] = {"x_range": (0, end * 1.01 or 1)}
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
        # A training dummy's line would be flat.
        lives = [[value for _, value in changes] for changes in fight.health.values() if changes]
        charts = [Chart("Health", health, legend=legend)] * any(min(each) < 0.99 * max(each) for each in lives)
        order = {actor: rank for rank, actor in enumerate(self.tables.actors)}
        worn = {
            wearing
            for wearing, start, stop in fight.tally.spans
            if stop > start and not self.tables.is_fixture(*wearing)
        }
        shown = sorted(worn, key=lambda wearing: (order.get(wearing[0], len(order)), wearing))[:_MOST_ROWS]
        if shown:
            labels = dict(zip(shown, self.pair_labels(shown), strict=True))
            spans = [span for span in fight.tally.spans if span[0] in labels]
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
            # The same margin in both charts, so that their times line up.
            health.min_border_left = buffs.min_border_left = 30 + 7 * max(map(cell_len, labels.values()))
        return charts


def _as_number(value: object) -> float | None:
    return None if isinstance(value, bool) else read_share(str(value))
