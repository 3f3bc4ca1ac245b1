"""Linking the definitions that are tables of literals: curves, lookups and team relations."""

from __future__ import annotations

import math

from buffkit.content.formulas import link_formula
from buffkit.content.linking import Linking, Scope
from buffkit.content.source import Written
from buffkit.definitions.numbers import Curve, Lookup
from buffkit.errors import brief
from buffkit.formula.syntax import spelt_number
from buffkit.schema.kinds import Expr
from buffkit.tags import fold


def fill_curve(linking: Linking, curve: Curve, written: Written) -> None:
    points: dict[float, float] = {}
    for entry in written.entries_but_about():
        x = spelt_number(entry.key)
        y = link_formula(linking, Scope("constant"), Expr(constant=True), entry)
        if x is None or x in points:
            linking.error(entry, f"{brief(entry.key)} must be a number, and may appear only once in the curve")
        elif not y.fixed or not math.isfinite(abs(x) + abs(y.amount)):
            linking.error(entry, "a curve's points must be finite numbers")
        else:
            points[x] = y.amount
    if not written.entries_but_about() and not written.broken:
        linking.error(written, "a curve needs at least one point, written as {x: y}")
    curve.place = written.place
    curve.xs = sorted(points) or [0.0]
    curve.ys = [points.get(x, 1.0) for x in curve.xs]


def fill_lookup(linking: Linking, lookup: Lookup, written: Written) -> None:
    lookup.place = written.place
    lookup.default = _answer(linking, written.field("default"))
    _fill_rows(linking, lookup, (), written.field("rows"))


def _fill_rows(linking: Linking, lookup: Lookup, keys: tuple[object, ...], rows: Written) -> None:
    seen: dict[object, str] = {}
    for row in rows.entries():
        number = spelt_number(row.key)
        key = fold(row.key) if number is None else number
        if seen.setdefault(key, row.key) != row.key:
            linking.error(row, f"{brief(row.key)} is repeated: it is the same key as {brief(seen[key])}")
        elif isinstance(row.value, dict):
            _fill_rows(linking, lookup, (*keys, key), row)
        elif row.value is not None:
            lookup.answers[(*keys, key)] = _answer(linking, row)


def _answer(linking: Linking, written: Written) -> object:
    value = written.value
    if isinstance(value, str):
        number = spelt_number(value)
        return value if number is None else number
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, (int, float)) and not math.isnan(value):
        return float(value)
    if not written.broken:
        linking.error(written, "a lookup's answer must be a number, text, or true or false")
    return None


def relate_teams(linking: Linking, team: Written) -> None:
    relations = linking.library.relations
    for relation in ("allies", "neutral"):
        for item in team.field(relation).items():
            other = str(item.value)
            if item.broken:
                continue
            if other == team.key and relation == "neutral":
                linking.error(item, f"the team {brief(other)} cannot be neutral to itself")
            elif relations.get((team.key, other), relation) != relation:
                linking.error(item, f"{brief(team.key)} and {brief(other)} are named both as allies and as neutral")
            else:
                relations[team.key, other] = relations[other, team.key] = relation
