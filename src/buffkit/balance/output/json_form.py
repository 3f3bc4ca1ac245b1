"""A result as the JSON that `buffkit sim --json` prints."""

from __future__ import annotations

import math
from typing import Any

from buffkit.balance.estimates import BRANCHES, Estimates, Verdict
from buffkit.balance.intervals import Estimate
from buffkit.balance.measuring import length_of
from buffkit.balance.variants import Variant
from buffkit.schema.figures import FIGURES, Figure

Json = dict[str, Any]
_SINGLE = {(shape,) for shape in FIGURES if "." not in shape}


def as_json(result: Estimates) -> Json:
    job, totals = result.job, result.totals
    data: Json = {"scenario": job.name, "seed": job.seed, "runs": result.runs}
    data |= {"partial": result.partial, "passed": result.passed}
    if result.precision is not None:
        data["precision"] = {"wanted": result.precision, "reached": _number(result.margin())}
    data |= _tree({figure: result.estimate(figure) for figure in result.figures()})
    length = length_of(job.scenario)[0]
    data["notable"] = {name: {"seed": run.seed, length: _number(run.length)} for name, run in totals.notable().items()}
    data["limits"] = list(map(_verdict_as_json, result.verdicts()))
    data["variants"] = [_variant_as_json(result, *found) for found in result.of_kind("vary", "against", "weight")]
    data["failed"] = totals.failed
    data["failures"] = [
        {"seed": failure.seed, "variant": job.variants[failure.variant].name, "message": failure.message}
        for failure in totals.failures
    ]
    return data


def _variant_as_json(result: Estimates, index: int, variant: Variant) -> Json:
    data: Json = {"name": variant.name, "kind": variant.kind}
    if variant.kind == "vary":
        data |= {"field": variant.field, "value": _strict(variant.value)}
    figures = result.figures(variant=index)
    changes = {figure: result.change(figure, index) for figure in figures}
    data |= _tree({figure: result.estimate(figure, index) for figure in figures})
    data["difference"] = _tree(changes)
    if (boost := variant.boost) is not None:
        data |= {"actors": list(boost.actors), "stat": boost.stat, "step": boost.step}
        data["per_point"] = _tree({figure: change.per(boost.step) for figure, change in changes.items()})
    return data


def _number(value: float | None) -> float | None:
    return float(f"{value:.10g}") + 0.0 if value is not None and math.isfinite(value) else None


def _strict(value: object) -> object:
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_strict, value))
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _estimate_json(estimate: Estimate) -> Json:
    return {"mean": _number(estimate.mean), "low": _number(estimate.low), "high": _number(estimate.high)}


def _tree(estimates: dict[Figure, Estimate]) -> Json:
    """Every branch is there, even if empty, so that a reader need not ask."""
    tree: Json = {}
    for branch in BRANCHES:
        if branch not in _SINGLE:
            _descend(tree, branch)
        elif branch in estimates:
            tree[branch[0]] = {}
    for figure, estimate in estimates.items():
        _descend(tree, figure).update(_estimate_json(estimate))
    return tree


def _descend(tree: Json, path: Figure) -> Json:
    for step in path:
        tree = tree.setdefault(step, {})
    return tree


def _verdict_as_json(verdict: Verdict) -> Json:
    bounds = {"min": _number(verdict.bounds.low), "max": _number(verdict.bounds.high)}
    return {
        "figure": ".".join(verdict.figure),
        **bounds,
        **_estimate_json(verdict.estimate),
        "passed": verdict.passed,
    }
