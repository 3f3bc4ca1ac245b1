"""Tables of words, which the terminal and the report both show, and how a figure is written in one."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

from rich.cells import cell_len

from buffkit.balance.intervals import Estimate
from buffkit.errors import printable
from buffkit.schema.figures import Figure


class Zero(str):
    """A cell whose figure is exactly 0."""


@dataclass(frozen=True, slots=True)
class Table:
    """Its first `labels` columns are words, and the rest figures. `shades` are colours for cells, by row and column."""

    title: str
    heads: list[str]
    rows: list[list[str]]
    labels: int = 1
    note: str = ""
    shades: dict[tuple[int, int], str] = field(default_factory=dict)

    def without_zero_columns(self) -> Table:
        kept = [
            at
            for at in range(len(self.heads))
            if at < self.labels or any(row[at] and not isinstance(row[at], Zero) for row in self.rows)
        ]
        return replace(
            self, heads=[self.heads[at] for at in kept], rows=[[row[at] for at in kept] for row in self.rows]
        )

    def lines(self) -> list[str]:
        rows = [list(map(printable, row)) for row in (self.heads, *self.rows) if row]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

        def line(row: list[str]) -> str:
            return "".join(
                f"  {cell}{' ' * (width - cell_len(cell))} " for cell, width in zip(row, widths, strict=True)
            )

        return [self.title, *(line(row).rstrip() for row in rows), *([f"  {self.note}"] if self.note else [])]


def as_lines(opening: list[str], tables: list[Table]) -> str:
    """The same text on any terminal, or none. Empty tables are left out."""
    lines = [*opening, *(line for table in tables if table.rows for line in ["", *table.lines()])]
    return "\n".join(map(printable, lines))


def _digits(size: float) -> int:
    """Enough decimals to show three digits."""
    return 0 if not 0 < size < math.inf else max(0, min(6, 2 - math.floor(math.log10(size))))


def plain(value: float) -> str:
    """One run's value, to four digits or more."""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def amount(estimate: Estimate, sign: str = "") -> str:
    digits = _digits(max(abs(estimate.mean), estimate.margin if math.isfinite(estimate.margin) else 0))
    mean = f"{estimate.mean + 0.0:{sign},.{digits}f}" if estimate.mean else "0"
    margin = estimate.high - estimate.mean
    if not 0 < margin < math.inf:
        return mean if estimate.mean else Zero(mean)
    return f"{mean} ±{margin:,.{digits if round(margin, digits) else max(0, _digits(margin) - 2)}f}"


def share(estimate: Estimate, sign: str = "") -> str:
    size = 100 * max(abs(estimate.low), abs(estimate.high))
    digits = 1 if not 0 < size < 1 else min(6, _digits(size) - 1) if sign else 1
    mean, low, high = (
        f"{100 * value + 0.0:{sign}.{digits}f}" for value in (estimate.mean, estimate.low, estimate.high)
    )
    text = f"{mean}%" + (f" ({low} to {high})" if 0 < estimate.margin < math.inf else "")
    return text if estimate.mean else Zero(text)


def bounds_in_words(low: float | None, high: float | None, is_share: bool) -> str:
    scale, unit = (100, "%") if is_share else (1, "")
    least, most = ("" if at is None else f"{scale * at:.10g}{unit}" for at in (low, high))
    if least and most:
        return least if low == high else f"{least} to {most}"
    return f"at least {least}" if least else f"at most {most}"


def name_of(figure: Figure) -> str:
    """What a heading calls a figure."""
    match figure:
        case ("figures", name):
            return name
        case ("win_rate", team):
            return f"{team} wins"
        case ("fight_length",):
            return "seconds"
        case (family, "per_second", _, whom):
            return f"{family} a second by {whom}"
        case (family, "by_team" | "by_actor", whom):
            return f"{family} by {whom}"
    return ".".join(figure)
