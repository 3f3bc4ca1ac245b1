"""A result as plain text. It is the same on any terminal, or none."""

from __future__ import annotations

from buffkit.balance.estimates import Estimates
from buffkit.balance.output.cells import Table, as_lines
from buffkit.balance.output.tables import Tables


def as_text(result: Estimates) -> str:
    tables = Tables(result)
    lines = [f"{result.job.scenario.title}: {tables.heading()}", *tables.warnings()]
    shown: list[Table] = []
    if result.runs:
        lines.append("Each figure is a mean with its 95% interval.")
        shown += [tables.outcome(), tables.by_actor(), tables.by_source("damage"), tables.by_source("healing")]
        shown += [tables.uses(), tables.uptime(), tables.waste()]
        shown += [*map(tables.sweep, tables.sweeps()), *tables.rivals(), *tables.weights()]
        shown += [*tables.notable(), tables.limits(), tables.failures()]
    return as_lines(lines, shown)
