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
    if result.precision:
        data["precision"] = _precision_json(result)
    data |= _tree({figure: result.estimate(figure) for figure in result.figures()})
    data["figure"] = ".".join(result.focus())
    data["notable"] = _notable_json(result, 0)
    data["limits"] = list(map(_verdict_as_json, result.verdicts()))
    variants = {
        at: _variant_as_json(result, at, variant) for at, variant in result.of_kind("vary", "against", "weight")
    }
    for at, weight in result.weights().items():
        worth, relative = map(estimate_json, (weight.worth, weight.relative))
        variants[at]["weight"] = {"figure": ".".join(weight.figure), "worth": worth, "relative": relative}
    data["variants"] = list(variants.values())
    data["unweighed"] = list(job.unweighed)
    data["failed"] = totals.failed
    data["failures"] = [
        {"seed": failure.seed, "variant": job.variants[failure.variant].name, "message": failure.message}
        for failure in totals.failures
    ]
    return data


def _precision_json(result: Estimates) -> Json:
    """At the top is the margin that is furthest from being met."""
    margins = result.margins()
    forms = {figure: {"wanted": wanted, "reached": number(reached)} for figure, (wanted, reached) in margins.items()}
    worst = max(margins, key=lambda figure: margins[figure][1] / margins[figure][0])
    named = {".".join(figure): form for figure, form in forms.items() if figure}
    return forms[worst] | ({"figures": named} if named else {})


def _notable_json(result: Estimates, variant: int) -> Json:
    length = length_of(result.job.scenario)
    samples = dict(zip(("shortest", "median", "longest"), result.notable(length, variant), strict=False))
    data = {name: {"seed": run.seed, length[0]: number(run.length)} for name, (_, run) in samples.items()}
    for name, (value, run) in zip(
        ("lowest", "median", "highest"), result.notable(result.focus(), variant), strict=False
    ):
        data[name] = {"seed": run.seed, length[0]: number(run.length), "value": number(value)}
    return data


def _variant_as_json(result: Estimates, index: int, variant: Variant) -> Json:
    data: Json = {"name": variant.name, "kind": variant.kind}
    if variant.kind == "vary":
        data |= {"field": variant.field, "value": _strict(variant.value)}
    figures = result.figures(variant=index)
    changes = {figure: result.change(figure, index) for figure in figures}
    data |= _tree({figure: result.estimate(figure, index) for figure in figures})
    data["difference"] = _tree(changes)
    data["notable"] = _notable_json(result, index)
    if (boost := variant.boost) is not None:
        data |= {"actors": list(boost.actors), "stat": boost.stat, "step": boost.step, "point": boost.point}
        data["per_point"] = _tree({figure: change.per(boost.step) for figure, change in changes.items()})
    return data


def number(value: float | None) -> float | None:
    return float(f"{value:.10g}") + 0.0 if value is not None and math.isfinite(value) else None


def _strict(value: object) -> object:
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_strict, value))
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def estimate_json(estimate: Estimate) -> Json:
    return {"mean": number(estimate.mean), "low": number(estimate.low), "high": number(estimate.high)}


def _tree(estimates: dict[Figure, Estimate]) -> Json:
    """Every branch is there, even if empty, so that a reader need not ask."""
    tree: Json = {}
    for branch in BRANCHES:
        if branch not in _SINGLE:
            _descend(tree, branch)
        elif branch in estimates:
            tree[branch[0]] = {}
    for figure, estimate in estimates.items():
        _descend(tree, figure).update(estimate_json(estimate))
    return tree


def _descend(tree: Json, path: Figure) -> Json:
    for step in path:
        tree = tree.setdefault(step, {})
    return tree


def _verdict_as_json(verdict: Verdict) -> Json:
    bounds = {"min": number(verdict.bounds.low), "max": number(verdict.bounds.high)}
    return {
        "figure": ".".join(verdict.figure),
        **bounds,
        **estimate_json(verdict.estimate),
        "passed": verdict.passed,
    }
