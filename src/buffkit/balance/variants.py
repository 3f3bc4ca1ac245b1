"""The versions of a content that are played on the same seeds: as it is, and as it might be."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from buffkit.balance.field_paths import with_value
from buffkit.definitions.actors import ActorDef
from buffkit.definitions.library import Step
from buffkit.errors import HandlerError, UnknownNameError, UsageError, brief, unknown
from buffkit.rules.stats import base_value
from buffkit.scenario.runner import ScenarioRun
from buffkit.schema.figures import Figure
from buffkit.world.content import Content


@dataclass(frozen=True, slots=True)
class Boost:
    """`step` more of a stat for some of the scenario's actors, whom the user called `whom`."""

    whom: str
    actors: tuple[str, ...]
    team: str
    stat: str
    step: float

    @property
    def damage(self) -> Figure:
        return "damage", "by_actor" if self.whom in self.actors else "by_team", self.whom


@dataclass(frozen=True, slots=True)
class Variant:
    """`kind` is "baseline", "vary", "against" or "weight"."""

    kind: str
    name: str
    content: Content
    field: str = ""
    value: object = None
    boost: Boost | None = None


def spelt(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def sweeps(content: Content, vary: Mapping[str, Iterable[object]]) -> list[Variant]:
    variants = []
    for field, given in vary.items():
        values = [] if isinstance(given, (str, Mapping)) or not isinstance(given, Iterable) else list(given)
        if not values:
            raise UsageError(f"vary: {brief(field)} needs a list of values")
        for value in values:
            changed, plain = with_value(content, field, value)
            variants.append(Variant("vary", f"{field}={spelt(plain)}", changed, field, plain))
    return variants


class _Unplayed(ScenarioRun):
    def take_step(self, step: Step) -> None:
        pass


def weighings(content: Content, scenario: str, weights: Iterable[str]) -> list[Variant]:
    """Each of `weights` is `WHOM`, `WHOM.STAT` or `WHOM.STAT=STEP`, for an actor or a team."""
    variants = []
    for wish in weights:
        path, has_step, step = wish.partition("=")
        whom, actors, stats = _subject(content, scenario, path.strip())
        for stat in stats:
            amount = _step(wish, step) if has_step else _usual_step(_base(content, scenario, actors[0].name, stat))
            team = actors[0].team or actors[0].name
            boost = Boost(whom, tuple(actor.name for actor in actors), team, stat, amount)
            variants.append(Variant("weight", f"{whom}.{stat} {amount:+g}", content, boost=boost))
    return variants


def _base(content: Content, scenario: str, whose: str, stat: str) -> float:
    """An actor's stat at the start. If that is 0, another's shows what scale the stat is on."""
    start = _Unplayed(content, scenario, lambda entry: None)
    start.play()
    actors = sorted(start.actors(), key=lambda actor: actor.name != whose)
    try:
        bases = [base_value(start.state, actor, content._library.stats[stat].slot) for actor in actors]
    except HandlerError:
        # The runs will report it.
        return 0.0
    return next(filter(None, bases), 0.0)


def _subject(content: Content, scenario: str, path: str) -> tuple[str, list[ActorDef], list[str]]:
    library = content._library
    cast = library.scenarios[scenario].actors
    groups = {actor.team: [other for other in cast if other.team == actor.team] for actor in cast if actor.team}
    groups |= {actor.name: [actor] for actor in cast}
    if path in groups:
        return path, groups[path], list(library.stats)
    whom, _, stat = path.rpartition(".")
    if whom not in groups:
        raise UnknownNameError("weights: " + unknown("actor or team", whom or path, groups))
    if stat not in library.stats:
        raise UnknownNameError("weights: " + unknown("stat", stat, library.stats))
    return whom, groups[whom], [stat]


def read_share(text: str) -> float | None:
    """A finite number, which may be written as a percentage."""
    try:
        number = float(text.strip().removesuffix("%")) / (100 if text.strip().endswith("%") else 1)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _step(wish: str, text: str) -> float:
    step = read_share(text)
    if not step:
        raise UsageError(f"weights: in {brief(wish)}, the step must be a number other than 0")
    return step


def _usual_step(base: float) -> float:
    """A tenth: a single point is lost in the noise of a large stat, and swamps one that is a chance."""
    if base == 0.0 or not math.isfinite(base):
        return 1.0
    return float(max(1, round(abs(base) / 10))) if base.is_integer() else float(f"{abs(base) / 10:.2g}")
