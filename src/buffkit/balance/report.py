"""A result as one HTML page, which holds all that it needs."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import resources
from typing import Any

from buffkit.balance.estimates import Estimates
from buffkit.balance.optional_imports import needing
from buffkit.balance.output.cells import Table, name_of, plain
from buffkit.balance.output.styles import GREY
from buffkit.balance.output.tables import Tables
from buffkit.balance.output.timeline import Timeline
from buffkit.errors import UsageError
from buffkit.schema.figures import Figure

with needing("report", "a report"):
    from bokeh.core.types import ID
    from bokeh.embed import json_item
    from bokeh.resources import Resources
    from jinja2 import Environment

    from buffkit.balance.output.charts import Chart, Charts


@dataclass(frozen=True, slots=True)
class ReportSection:
    """The parts of each row stand side by side."""

    title: str
    rows: list[list[Chart | Table]]
    lead: str = ""


def _section(title: str, *rows: list[Any], lead: str = "") -> ReportSection:
    kept = [[part for part in row if isinstance(part, Chart) or (part is not None and part.rows)] for row in rows]
    return ReportSection(title, [row for row in kept if row], lead)


def _what_if(tables: Tables, charts: Charts) -> ReportSection:
    rows: list[list[Any]] = []
    for field, variants in tables.sweeps().items():
        rows += [[tables.sweep(field)], charts.sweep(variants)]
    rows += [[part] for part in (*tables.rivals(), *charts.weights(), *tables.weights())]
    return _section("What if", *rows)


def _one_fight(result: Estimates, tables: Tables, charts: Charts) -> ReportSection:
    focus = result.focus()
    if not result.notable(focus):
        return _section("One fight")
    value, example = result.notable(focus)[1]
    median = "length" if focus == tables.length else f"{name_of(focus)} ({plain(value)})"
    job = result.job
    fight = Timeline(job.variants[0], job.name, example.seed, job.plans)
    winners = fight.measure().winners
    fight.look()
    outcome = f"won by {' and '.join(winners)}" if winners else "a draw"
    lead = f"Seed {example.seed}, a fight of median {median}: {outcome} after {example.length:.4g} {tables.unit}."
    rows: list[list[Any]] = [[chart] for chart in charts.timeline(fight)]
    return _section("One fight", *rows, *([table] for table in tables.notable()), lead=lead)


def _cards(result: Estimates, tables: Tables, charts: Charts) -> list[dict[str, Any]]:
    rates = [(f"{team} wins", ("win_rate", team), colour) for team, colour in charts.team_colours.items()]
    cards = []
    for label, figure, colour in [*rates, ("draws", ("draw_rate",), GREY)]:
        rate = result.estimate(figure)
        if (not rate.mean or colour == GREY) and tables.headline() and not result.is_contest():
            continue
        ends = f"{rate.low:.1%} to {rate.high:.1%}"
        cards.append({"label": label, "value": f"{rate.mean:.1%}", "range": ends, "colour": colour, "share": rate.mean})

    def card(label: str, figure: Figure) -> dict[str, Any]:
        mean, _, margin = tables.cell(*figure).partition(" ")
        return {"label": label, "value": mean, "range": margin, "share": 0}

    own = [card(name_of(figure), figure) for figure in tables.headline()]
    return [*own, *cards, card(f"{tables.unit} a fight", tables.length)]


def render(result: Estimates) -> str:
    if not result.runs:
        raise UsageError("no run was finished, so there is nothing to report")
    tables = Tables(result)
    charts = Charts(tables)
    sections = [
        _section("Summary", [tables.by_actor()], [tables.limits()], [tables.failures()]),
        _what_if(tables, charts),
        _section("Distributions", [charts.of_focus(), charts.lengths(), charts.spread()]),
        _section(
            "Damage and healing",
            *([part(family)] for family in ("damage", "healing") for part in (charts.breakdown, tables.by_source)),
            [tables.uses()],
        ),
        _section("Buffs and resources", [tables.uptime(), tables.waste()]),
        _one_fight(result, tables, charts),
    ]
    scenario = result.job.scenario
    heading = f"{tables.heading()}. Each figure is a mean with its 95% interval."
    return page(
        scenario.title, [scenario.description, heading], tables.warnings(), _cards(result, tables, charts), sections
    )


def page(
    title: str, lines: list[str], warnings: list[str], cards: list[dict[str, Any]], sections: list[ReportSection]
) -> str:
    plots: list[Any] = []

    def embed(chart: Chart) -> str:
        name = f"chart{len(plots)}"
        plots.append(json_item(chart.plot, ID(name)))
        return name

    template = (resources.files("buffkit.balance.output") / "report.html").read_text(encoding="utf-8")
    templates = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    # Bokeh defines each model where it first comes, so the keys must stay in their order.
    templates.policies["json.dumps_kwargs"] = {"sort_keys": False}
    return templates.from_string(template).render(
        title=title,
        lines=lines,
        warnings=warnings,
        cards=cards,
        sections=[section for section in sections if section.rows],
        embed=embed,
        plots=plots,
        bokeh=Resources(mode="inline", components=["bokeh"], log_level="warn").render_js,
    )
