"""Try it: a scenario, or one definition used on a dummy, played with the unsaved content and filmed for the page."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from buffkit import events
from buffkit.clock import SECOND
from buffkit.content.source import Document
from buffkit.editor.model.language import as_list
from buffkit.editor.model.survey import Definition, Survey
from buffkit.editor.text.refusal import RefusedError
from buffkit.editor.web.views import Json, link_to
from buffkit.errors import ContentError, HandlerError
from buffkit.handles.actor import Actor
from buffkit.handles.senders import Area
from buffkit.scenario.log import LogEntry
from buffkit.scenario.runner import ScenarioRun
from buffkit.state.trace import ACTION, HANDLER, Why
from buffkit.state.work import Event
from buffkit.world.content import Content, make_content

_SCENARIO_NAME = "try it"
_FRAMES = 400
_SHORTEST_FRAME = SECOND // 30
_DUMMY_HEALTH = 1000
_USUAL_DISTANCE = 5
# A run is cut here, so that one that would never end does not hold the editor.
_MOST_STEPS = 100_000
_MOST_LINES = 3000
_MOST_ACTORS = 60
_MOST_CAUSES = 12


@dataclass(frozen=True, slots=True)
class TrialSetup:
    """What to try. But for a scenario, `caster` uses it on `target`; each is an actor definition, or empty."""

    section: str
    name: str
    caster: str = ""
    target: str = ""
    level: int = 1
    distance: float | None = None
    seconds: float = 10


class _Cut(BaseException):
    """Not an `Exception`, which the engine would take for a failing subscriber."""


class _RecordedRun(ScenarioRun):
    """With a `pace`, time passes in frames of that length, and `snapshot` is called after each, and at each turn."""

    def __init__(self, trial: Trial, pace: int, snapshot: Callable[[_RecordedRun], object]) -> None:
        super().__init__(trial.content, trial.name, self.note, trial.seed)
        self.pace = pace
        self.snapshot = snapshot
        self.lines: list[LogEntry] = []
        self.ran: Counter[str] = Counter()
        self.bursts: list[Json] = []
        self.steps = self.moments = 0
        self.was_cut = False
        self.log.tracer.watch(self.see)

    def film(self) -> _RecordedRun:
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
            self.bursts.append(_area(self.world._bridge.wrap(subject.sender)))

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
        self.content, self.name = _stage(survey, setup)
        self.seed = seed
        # First as `buffkit test` would play it, for the verdict and the length.
        self.whole = _RecordedRun(self, 0, lambda run: None).film()
        self.pace = int(max(_SHORTEST_FRAME, self.whole.state.time // _FRAMES))

    def film(self) -> Json:
        frames: list[Json] = []
        actors: dict[int, Json] = {}

        def snapshot(run: _RecordedRun) -> None:
            shown = run.world.actors[:_MOST_ACTORS]
            actors.update({actor.id: {"id": actor.id, "title": actor.title, "team": actor.team} for actor in shown})
            frames.append(_frame(run, shown))

        run = _RecordedRun(self, self.pace, snapshot).film()
        return {
            "seed": run.world.seed,
            "actors": list(actors.values()),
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
            "details": entry._details(),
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

        _RecordedRun(self, self.pace, snapshot).film()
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
                "health": _finite(actor["health"]),
                "most": _finite(actor._record.health.high),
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


def _within_reach(subject: Definition) -> float:
    """Where the dummy stands unless a distance is given. A reach that is a formula is taken to be short."""
    fields = ("range", "length", "radius") if subject.field("arc") else ("range", "length")
    reaches = [each for field in fields for each in as_list(subject.field(field))]
    return min([_USUAL_DISTANCE, *(each if isinstance(each, (int, float)) else 1 for each in reaches)])


def _stage(survey: Survey, setup: TrialSetup) -> tuple[Content, str]:
    if survey.content is None:
        raise RefusedError(f"Mend the errors first, such as {survey.errors[0]}")
    subject = survey.find(setup.section, setup.name)
    if setup.section == "scenarios":
        return survey.content, setup.name
    caster: Json = {"title": "Caster", "team": "caster's side", "position": [0, 0]}
    distance = _within_reach(subject) if setup.distance is None else setup.distance
    dummy: Json = {"title": "Dummy", "team": "dummy's side", "position": [distance, 0]}
    if "max_health" in survey.content.names("stats") and not setup.target:
        dummy["stats"] = {"max_health": _DUMMY_HEALTH}
    for actor, parent in ((caster, setup.caster), (dummy, setup.target)):
        if parent:
            del actor["title"]
            actor["is"] = survey.find("actors", parent).name
    step: Json
    parties = {"from": "user", "to": "dummy", "level": setup.level}
    if setup.section == "abilities":
        caster["abilities"] = {setup.name: setup.level}
        step = {
            "use": setup.name,
            "from": "user",
            "to": "user" if subject.field("target") in ("self", "ally") else "dummy",
        }
    elif setup.section == "areas":
        step = {"area": setup.name, "from": "user", "at": "dummy", "level": setup.level}
        if subject.field("arc") or subject.field("length"):
            step |= {"at": "user", "toward": "dummy"}
    elif setup.section in ("effects", "projectiles"):
        step = {"apply" if setup.section == "effects" else "launch": setup.name, **parties}
    else:
        raise RefusedError(f"The {setup.section} cannot be tried by themselves.")
    name = _SCENARIO_NAME
    while name in survey.sections["scenarios"]:
        name += "!"
    scenario = {"actors": {"user": caster, "dummy": dummy}, "steps": [step, {"wait": setup.seconds}]}
    try:
        documents = [*survey.content._documents, Document("", {"scenarios": {name: scenario}})]
        return make_content(documents, survey.language.extensions), name
    except ContentError as error:
        raise RefusedError(error.problems[0].message) from None
