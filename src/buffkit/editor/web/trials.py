"""Try it: a scenario, or one definition used on a dummy, played with the unsaved content and recorded for the page."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from buffkit import events
from buffkit.clock import SECOND
from buffkit.editor.model.survey import Survey
from buffkit.editor.web.request import Json
from buffkit.editor.web.staging import DUMMY, TrialSetup, stage
from buffkit.editor.web.views import link_to
from buffkit.errors import HandlerError
from buffkit.handles.actor import Actor
from buffkit.handles.senders import Area
from buffkit.scenario.log import LogEntry, details_of
from buffkit.scenario.runner import ScenarioRun
from buffkit.state.trace import ACTION, HANDLER, Why
from buffkit.state.work import Event
from buffkit.world.content import Content
from buffkit.world.internals import bridge_of
from buffkit.world.space import Walls

_FRAMES = 400
_SHORTEST_FRAME = SECOND // 30
# A run is cut here, so that one that would never end does not hold the editor.
_MOST_STEPS = 100_000
_MOST_LINES = 3000
_MOST_ACTORS = 60
_MOST_CAUSES = 12
# For the computed columns. They follow each edit, so a long table gets fewer seeds for each row.
_MOST_SEEDS = 25
_RUNS_FOR_A_TABLE = 500


class _Cut(BaseException):
    """Not an `Exception`, which the engine would take for a failing subscriber."""


class _RecordedRun(ScenarioRun):
    """With a `pace`, time passes in frames of that length, and `snapshot` is called after each, and at each turn."""

    def __init__(
        self, content: Content, name: str, seed: int | None, pace: int, snapshot: Callable[[_RecordedRun], object]
    ) -> None:
        super().__init__(content, name, self.note, seed)
        self.pace = pace
        self.snapshot = snapshot
        self.lines: list[LogEntry] = []
        self.ran: Counter[str] = Counter()
        self.bursts: list[Json] = []
        self.steps = self.moments = 0
        self.was_cut = False
        self.log.tracer.watch(self.see)

    def record(self) -> _RecordedRun:
        try:
            self.play()
        except _Cut:
            self.was_cut = True
        else:
            with suppress(_Cut):
                self.snapshot(self)
        return self

    def count(self) -> None:
        self.steps += 1
        if self.steps > _MOST_STEPS or len(self.lines) >= _MOST_LINES:
            raise _Cut

    def see(self, why: Why, subject: object) -> None:
        self.count()
        if why.kind in (HANDLER, ACTION) and why.place is not None:
            self.ran[f"{why.kind} {why.place.path}"] += 1
        elif isinstance(subject, Event) and subject.type is events.AREA_CREATED:
            self.bursts.append(_area(bridge_of(self.world).wrap(subject.sender)))

    def note(self, entry: LogEntry) -> None:
        if entry.event == "turn.start":
            self.moment()
        self.lines.append(entry)

    def take_step(self, step: Any) -> None:
        self.moment()
        self.ran[f"{ACTION} {step.values.place.path}"] += step.action is None
        super().take_step(step)

    def moment(self) -> None:
        self.moments += 1
        if self.moments <= _FRAMES:
            self.snapshot(self)

    def pass_time(self, units: int) -> None:
        self.count()
        while self.pace and units >= (step := self.pace - int(self.state.time) % self.pace) and not self.failures:
            super().pass_time(step)
            self.snapshot(self)
            units -= step
            if not units:
                return
        super().pass_time(units)


class Trial:
    def __init__(self, survey: Survey, setup: TrialSetup, seed: int | None) -> None:
        self.survey = survey
        self.content, [name] = stage(survey, [setup])
        self.start = partial(_RecordedRun, self.content, name, seed)
        # First as `buffkit test` would play it, for the verdict and the length.
        self.whole = self.start(0, lambda run: None).record()
        self.pace = int(max(_SHORTEST_FRAME, self.whole.state.time // _FRAMES))

    def film(self) -> Json:
        frames: list[Json] = []
        actors: dict[int, Json] = {}

        def snapshot(run: _RecordedRun) -> None:
            shown = run.world.actors[:_MOST_ACTORS]
            actors.update({actor.id: {"id": actor.id, "title": actor.title, "team": actor.team} for actor in shown})
            frames.append(_frame(run, shown))

        run = self.start(self.pace, snapshot).record()
        return {
            "seed": run.world.seed,
            "actors": list(actors.values()),
            "walls": space.segments if isinstance(space := run.world.space, Walls) else [],
            "frames": frames,
            "lines": [self._line(entry) for entry in run.lines],
            "ran": dict(run.ran),
            "cut": self.whole.was_cut or run.was_cut,
            "failures": [{"message": each.message, **link_to(self.survey, each.place)} for each in self.whole.failures],
        }

    def _line(self, entry: LogEntry) -> Json:
        causes = [
            {"text": cause.text, **({} if cause.place is None else link_to(self.survey, cause.place))}
            for cause in entry.causes[:_MOST_CAUSES]
        ]
        return {
            "time": entry.time,
            "event": entry.event,
            "text": entry.text,
            "details": details_of(entry),
            "causes": causes,
        }

    def explain(self, frame: int, actor: int) -> list[Json]:
        """Each of an actor's pools and stats at a frame, by playing up to it again."""
        numbers: list[Json] = []
        frames = iter(range(frame))

        def snapshot(run: _RecordedRun) -> None:
            if next(frames, None) is None:
                names = [*self.content.names("pools"), *self.content.names("stats")]
                numbers.extend(
                    _explained(each, name) for each in run.world.actors if each.id == actor for name in names
                )
                raise _Cut

        self.start(self.pace, snapshot).record()
        return numbers


def _explained(actor: Actor, name: str) -> Json:
    try:
        told = actor.explain(name)
    except HandlerError as error:
        return {"name": name, "value": None, "text": str(error), "changed": True}
    return {"name": name, "value": _finite(told.value), "text": str(told), "changed": bool(told.modifiers)}


def _finite(number: float) -> float | None:
    return round(number, 3) if math.isfinite(number) else None


def _frame(run: _RecordedRun, actors: list[Actor]) -> Json:
    world = run.world
    bursts, run.bursts = run.bursts, []
    return {
        "time": world.time,
        "lines": len(run.lines),
        "actors": [
            {
                "id": actor.id,
                "at": list(map(_finite, actor.position)),
                "radius": _finite(actor.radius),
                "facing": _finite(actor.facing),
                "velocity": list(map(_finite, actor.velocity)),
                "health": _finite(actor["health"]),
                "most": _finite(actor.maximum("health")),
                "dead": actor.dead,
                "buffs": [[buff.title, buff.stacks, buff.active] for buff in actor.buffs],
            }
            for actor in actors
        ],
        "shots": [
            {"at": list(map(_finite, shot.position)), "radius": _finite(shot.radius)}
            for shot in world.projectiles[:200]
        ],
        "areas": [_area(area) for area in world.areas[:200]],
        "bursts": bursts[:200],
    }


def _area(area: Area) -> Json:
    sizes = {name: _finite(getattr(area, name)) for name in ("radius", "arc", "length", "width", "heading")}
    return {"title": area.title, "at": list(map(_finite, area.position)), "shape": area.shape, **sizes}


@dataclass(frozen=True, slots=True)
class Totals:
    """What a run did to the dummy, with any excess, and the dummy's pools and stats at its end."""

    damage: float | None
    healing: float | None
    numbers: dict[str, float | None]
    failure: str


def try_each(survey: Survey, setup: TrialSetup) -> dict[str, Totals]:
    """Try every definition of the setup's section in the same way."""
    names = list(survey.sections.get(setup.section, ()))
    content, scenarios = stage(survey, [replace(setup, name=name) for name in names])
    seeds = max(1, min(_MOST_SEEDS, _RUNS_FOR_A_TABLE // max(1, len(names))))
    return {name: _totals(content, each, setup, seeds) for name, each in zip(names, scenarios, strict=True)}


def _totals(content: Content, scenario: str, setup: TrialSetup, seeds: int) -> Totals:
    """If chance plays a part, the damage and healing are means, so that one lucky roll does not decide the order."""

    def play(seed: int) -> _RecordedRun:
        return _RecordedRun(content, scenario, seed, 0, lambda run: None).record()

    def mean(event: str) -> float | None:
        lines = (line for run in runs for line in run.lines if line.event == event)
        hits = (line.hit for line in lines if line.fields.get("target") == DUMMY)
        return _finite(sum(hit.amount + hit.excess for hit in hits if hit is not None) / len(runs))

    runs = [first := play(0)]
    if setup.section == "actors":
        names = [*content.names("pools"), *content.names("stats")]
        numbers = {name: _explained(actor, name)["value"] for actor in first.world.actors[:1] for name in names}
    else:
        numbers = {}
        if any(actor.streams for actor in first.state.actors.values()) and not first.was_cut:
            runs += map(play, range(1, seeds))
    failures = [failure.message for run in runs for failure in run.failures]
    failure = failures[0] if failures else "The run was too long, and was cut short." * first.was_cut
    return Totals(mean("damage.taken"), mean("heal.taken"), numbers, failure)
