"""A result as plain text. It is the same on any terminal, or none."""

from __future__ import annotations

from rich.cells import cell_len

from buffkit.balance.estimates import Estimates
from buffkit.balance.output.tables import Table, Tables
from buffkit.errors import printable


def as_text(result: Estimates) -> str:
    tables = Tables(result)
    lines = [f"{result.job.scenario.title}: {tables.heading()}", *tables.warnings()]
    if result.runs:
        lines.append("Each figure is a mean with its 95% interval.")
        shown = [tables.outcome(), tables.by_actor(), tables.by_source("damage"), tables.by_source("healing")]
        shown += [tables.uptime(), tables.waste(), tables.notable()]
        shown += [*map(tables.sweep, tables.sweeps()), *tables.rivals(), tables.weights()]
        for table in [*shown, tables.limits(), tables.failures()]:
            lines += ["", *_lines(table)] if table.rows else []
    return "\n".join(map(printable, lines))


def _lines(table: Table) -> list[str]:
    rows = [list(map(printable, row)) for row in (table.heads, *table.rows) if row]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def line(row: list[str]) -> str:
        return "".join(f"  {cell}{' ' * (width - cell_len(cell))} " for cell, width in zip(row, widths, strict=True))

    return [table.title, *(line(row).rstrip() for row in rows), *([f"  {table.note}"] if table.note else [])]
