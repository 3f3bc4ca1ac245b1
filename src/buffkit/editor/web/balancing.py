"""The Balance panel: a scenario played many times with the unsaved content, and with the saved one on the same seeds.

The page asks for the runs a few at a time, so nothing goes on once it is closed, and its edits get in between.
"""

from __future__ import annotations

import threading
import time
from dataclasses import replace

from buffkit.balance.estimates import Estimates, Verdict
from buffkit.balance.intervals import is_clear
from buffkit.balance.jobs import seed_of
from buffkit.balance.measuring import Meter, Run
from buffkit.balance.output.cells import bounds_in_words, name_of
from buffkit.balance.output.json_form import estimate_json
from buffkit.balance.output.tables import Tables
from buffkit.balance.simulation import make_job
from buffkit.balance.totals import Totals
from buffkit.balance.variants import Variant
from buffkit.editor.model.survey import Survey
from buffkit.editor.model.workspace import Workspace
from buffkit.editor.text.refusal import RefusedError
from buffkit.editor.web.request import Json, Request
from buffkit.errors import UsageError
from buffkit.schema.figures import Figure
from buffkit.world.content import Content
from buffkit.world.internals import documents_of, library_of

_SECONDS_A_REQUEST = 0.25
_LONGEST_RUN_SECONDS = 10
_USUAL_RUNS = 1_000
_MOST_RUNS = 1_000_000
_PAGES_KEPT = 8
_MOST_ROWS = 40


class _TooLong(BaseException):
    """Not an `Exception`, which would count as a failure of the run."""


class _TimedMeter(Meter):
    def measure(self) -> Run:
        self.deadline = time.monotonic() + _LONGEST_RUN_SECONDS
        # Without its world, so that it can be kept.
        return replace(super().measure(), world=None)  # type: ignore[arg-type]

    def pass_time(self, units: int) -> None:
        if time.monotonic() > self.deadline:
            raise _TooLong
        super().pass_time(units)


def _is_same(one: Content, other: Content) -> bool:
    return [each.data for each in documents_of(one)] == [each.data for each in documents_of(other)]


class _Comparison:
    """Its last variant is the unsaved content. It has no other if the saved one is the same, or cannot be played."""

    def __init__(self, unsaved: Survey, saved: Survey, scenario: str, before: _Comparison | None) -> None:
        if unsaved.content is None:
            raise RefusedError(f"Fix the errors first, such as {unsaved.errors[0]}")
        try:
            job = make_job(unsaved.content, scenario or None, None, None)
        except UsageError:
            raise RefusedError("There is no such scenario to run.") from None
        self.survey = unsaved
        self.scenario = job.scenario
        self.note = ""
        if saved.content is None:
            self.note = "The saved content has errors, so there is nothing to compare with."
        elif job.name not in library_of(saved.content).scenarios:
            self.note = "This scenario is not saved yet, so there is nothing to compare with."
        elif _is_same(saved.content, unsaved.content):
            self.note = "Nothing is unsaved. Make an edit to see what it changes."
        else:
            variants = [Variant("baseline", "saved", saved.content), Variant("against", "unsaved", unsaved.content)]
            job = replace(job, variants=variants)
        self.job = job
        self.totals = Totals(len(job.variants))
        self.lock = threading.Lock()
        # The first variant's runs, which the next edit's comparison need not play again.
        self.kept: list[Run] = []
        if before is not None and (before.job.name, before.job.seed) == (job.name, job.seed):
            self.kept = before.kept[:] if _is_same(before.job.variants[0].content, job.variants[0].content) else []

    def play_a_while(self, most: int) -> None:
        job, end = self.job, time.monotonic() + _SECONDS_A_REQUEST
        while (index := self.totals.runs) < most and time.monotonic() < end:
            runs = self.kept[index : index + 1]
            try:
                seed = seed_of(job.seed, index)
                runs += [_TimedMeter(variant, job.name, seed).measure() for variant in job.variants[len(runs) :]]
            except _TooLong:
                seconds = _LONGEST_RUN_SECONDS
                raise RefusedError(f"One run takes over {seconds} s. Shorten it, or use 'buffkit sim'.") from None
            if len(self.kept) == index < _USUAL_RUNS:
                self.kept.append(runs[0])
            self.totals.add(runs, job.ranked)

    def describe(self) -> Json:
        result, last = Estimates(self.job, self.totals), len(self.job.variants) - 1
        tables = Tables(result)

        def every(*branch: str) -> list[Figure]:
            return list(dict.fromkeys([*result.figures(*branch), *result.figures(*branch, variant=last)]))

        def row(label: str, figure: Figure) -> Json:
            cells = {"label": label, "path": ".".join(figure), "now": tables.cell(*figure, variant=last)}
            if not last:
                return cells
            change = result.change(figure, last)
            changed = {"change": tables.change(figure, last), "isClear": is_clear(change), **estimate_json(change)}
            return cells | changed | {"saved": tables.cell(*figure)}

        def group(title: str, labels: dict[Figure, str]) -> Json:
            shown = [each for each in labels if result.estimate(each).mean or result.estimate(each, last).mean]
            return {"title": title, "rows": [row(labels[figure], figure) for figure in shown[:_MOST_ROWS]]}

        def limit(figure: Figure) -> Json:
            bounds = self.scenario.balance[figure]
            wanted = bounds_in_words(bounds.low, bounds.high, result.is_share(figure, last))
            passed = Verdict(figure, bounds, result.estimate(figure, last)).passed
            return row(name_of(figure), figure) | {"wanted": wanted, "passed": passed}

        outcome = [*every("figures"), *tables.headline(), *every("win_rate")]
        ending: dict[Figure, str] = {("draw_rate",): "draws", ("failure_rate",): "failed", tables.length: tables.unit}
        groups = [
            group("Outcome", {figure: name_of(figure) for figure in outcome} | ending),
            {"title": "Limits", "rows": list(map(limit, self.scenario.balance))},
            *(
                group(title, {figure: ": ".join(figure[len(branch) :]) for figure in every(*branch)})
                for title, branch in (
                    ("Damage", ("damage", "by_actor")),
                    ("Healing", ("healing", "by_actor")),
                    ("Deaths", ("deaths",)),
                    ("Damage by source", ("damage", "breakdown")),
                )
            ),
        ]
        failure = next((each for each in self.totals.failures if each.variant == last), None)
        return {
            "scenario": self.job.name,
            "runs": result.runs,
            "isCompared": bool(last),
            "notes": [note for note in (self.note, *tables.about_scenario()) if note],
            "failure": failure and f"The run with seed {failure.seed} failed: {failure.message}",
            "groups": [each for each in groups if each["rows"]],
        }


class Balancing:
    """Each page has one comparison, which goes on for as long as it asks for the same of the same content."""

    def __init__(self, workspace: Workspace, lock: threading.Lock) -> None:
        self.workspace = workspace
        self.lock = lock
        self.comparisons: dict[str, _Comparison] = {}

    def advance(self, request: Request, survey: Survey) -> Json:
        page, most = request.text("page"), int(request.number("runs", _USUAL_RUNS, 1, _MOST_RUNS))
        comparison = self.comparisons.get(page)
        if comparison is None or comparison.survey is not survey or request.get("afresh", False):
            with self.lock:
                workspace = self.workspace
                is_saved = workspace.saved.texts == workspace.now.texts
                texts = dict.fromkeys(workspace.now.texts, "") | workspace.saved.texts
                saved = workspace.survey if is_saved else workspace.try_out(texts)
            comparison = _Comparison(survey, saved, request.text("scenario"), comparison)
            with self.lock:
                others = [pair for pair in self.comparisons.items() if pair[0] != page]
                self.comparisons = dict([*others, (page, comparison)][-_PAGES_KEPT:])
        with comparison.lock:
            comparison.play_a_while(most)
            return comparison.describe() | {"most": most}
