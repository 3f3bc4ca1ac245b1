"""The scenario in which one definition is tried on a dummy."""

from __future__ import annotations

from dataclasses import dataclass

from buffkit.content.clocks import SECONDS
from buffkit.content.forms import in_full
from buffkit.content.source import Document
from buffkit.editor.model.ancestry import completed
from buffkit.editor.model.language import SENDERS, as_list
from buffkit.editor.model.survey import Survey
from buffkit.editor.text.refusal import RefusedError
from buffkit.editor.web.plots import number_at
from buffkit.editor.web.request import Json
from buffkit.errors import ContentError
from buffkit.schema.senders import HOLD
from buffkit.world.content import Content, make_content
from buffkit.world.internals import documents_of

DUMMY = "dummy"
_USER = "user"
_SCENARIO_NAME = "try it"
_DUMMY_HEALTH = 1000
_USUAL_DISTANCE = 5
_MOST_ROUNDS = 1000
_ROUND = (
    *(("round.start", actor) for actor in (_USER, DUMMY)),
    *((event, actor) for actor in (_USER, DUMMY) for event in ("turn.start", "turn.end")),
    *(("round.end", actor) for actor in (_USER, DUMMY)),
)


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


def stage(survey: Survey, setups: list[TrialSetup]) -> tuple[Content, list[str]]:
    """The content with a scenario for each setup, and the names of those scenarios."""
    if survey.content is None:
        raise RefusedError(f"Fix the errors first, such as {survey.errors[0]}")
    if all(setup.section == "scenarios" for setup in setups):
        return survey.content, [survey.find(setup.section, setup.name).name for setup in setups]
    prefix = _SCENARIO_NAME
    while any(name.startswith(prefix) for name in survey.sections["scenarios"]):
        prefix += "!"
    turn_events = _turn_events(survey)
    scenarios = {f"{prefix} {number}": _scenario(survey, setup, turn_events) for number, setup in enumerate(setups)}
    try:
        documents = [*documents_of(survey.content), Document("", {"scenarios": scenarios})]
        return make_content(documents, survey.language.extensions), list(scenarios)
    except ContentError as error:
        raise RefusedError(error.problems[0].message) from None


def _scenario(survey: Survey, setup: TrialSetup, turn_events: set[str]) -> Json:
    """A caster uses the definition on a dummy. An actor is only spawned."""
    fields = completed(survey, survey.find(setup.section, setup.name))
    if setup.section == "actors":
        return {"actors": {DUMMY: {"is": setup.name}}}
    if setup.section not in SENDERS:
        raise RefusedError(f"The {setup.section} cannot be tried by themselves.")
    is_ally = fields.get("target") in ("ally", "dead_ally") or "allies" in (fields.get("affects"), fields.get("hits"))
    caster: Json = {"title": "Caster", "team": "caster's side", "position": [0, 0]}
    distance = _within_reach(fields) if setup.distance is None else setup.distance
    dummy: Json = {"title": "Dummy", "team": caster["team"] if is_ally else "dummy's side", "position": [distance, 0]}
    dummy["facing"] = 180
    if survey.content and "max_health" in survey.content.names("stats") and not setup.target:
        dummy["stats"] = {"max_health": _DUMMY_HEALTH}
        # An ally is hurt, so that healing shows.
        dummy |= {"pools": {"health": _DUMMY_HEALTH // 2}} if is_ally else {}
    for actor, parent in ((caster, setup.caster), (dummy, setup.target)):
        if parent:
            del actor["title"]
            actor["is"] = survey.find("actors", parent).name
    if setup.section == "abilities":
        caster["abilities"] = {setup.name: setup.level}
    steps = [*_steps(survey, setup, fields), *_rounds(turn_events, setup.seconds), {"wait": setup.seconds}]
    return {"actors": {_USER: caster, DUMMY: dummy}, "steps": steps}


def _turn_events(survey: Survey) -> set[str]:
    """Those of turns and rounds that the content hears or counts."""
    named = {each.name for user in survey.definitions for each in user.entry.mentions if each.section == "events"}
    return {event.name for name in named for event in survey.events.find(name)} & {name for name, _ in _ROUND}


def _rounds(events: set[str], seconds: float) -> list[Json]:
    """A round passes in each second, or else nothing that counts turns would ever tick or end."""
    emits = [{"emit": event, "to": actor} for event, actor in _ROUND if event in events]
    delay = {"after": "it + 1", "clock": SECONDS, "do": emits}
    return [{"for": f"range({min(int(seconds), _MOST_ROUNDS)})", "do": delay}] if emits else []


def _within_reach(fields: Json) -> float:
    """Where the dummy stands unless a distance is given. A reach that is a formula is taken to be short."""
    names = ("range", "length", "radius") if fields.get("arc") else ("range", "length")
    reaches = [each for name in names for each in as_list(fields.get(name))]
    reaches += as_list((fields.get("orbit") or {}).get("radius"))
    return min([_USUAL_DISTANCE, *(each if isinstance(each, (int, float)) else 1 for each in reaches)])


def _steps(survey: Survey, setup: TrialSetup, fields: Json) -> list[Json]:
    name, level = setup.name, setup.level
    if setup.section == "areas":
        is_aimed = fields.get("arc") or fields.get("length")
        place = {"at": _USER, "toward": DUMMY} if is_aimed else {"at": DUMMY}
        return [{"area": name, "from": _USER, "level": level, **place}]
    if setup.section != "abilities":
        return [{"apply" if setup.section == "effects" else "launch": name, "from": _USER, "to": DUMMY, "level": level}]
    target = str(fields.get("target"))
    steps: list[Json] = [{"set": {f"{DUMMY}.health": 0}}] if target.startswith("dead") else []
    steps.append({"use": name, "from": _USER, "to": _USER if target == "self" else DUMMY})
    hold = in_full(HOLD, fields.get("hold"))
    if fields.get("hold") is not None and isinstance(hold, dict) and hold.get("max") is None:
        # As a plan does, it holds until `min` if there is no `max` to release it.
        seconds = sum(number_at(survey, each, level) or 0 for each in (fields.get("cast_time"), hold.get("min")))
        steps += [{"wait": seconds}, {"release": name, "from": _USER}]
    return steps
