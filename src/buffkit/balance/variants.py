"""The versions of a content that are played on the same seeds: as it is, and as it might be."""

from __future__ import annotations

import json
import math
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from buffkit.balance.field_paths import with_value
from buffkit.definitions.actors import ActorDef
from buffkit.definitions.library import Step
from buffkit.errors import HandlerError, UnknownNameError, UsageError, brief, unknown
from buffkit.rules.stats import base_value
from buffkit.scenario.log import LogEntry
from buffkit.scenario.runner import ScenarioRun
from buffkit.state.records import ActorState
from buffkit.world.content import Content
from buffkit.world.internals import library_of
from buffkit.world.python_plans import PlanFunction


@dataclass(frozen=True, slots=True)
class Boost:
    """`step` more of a stat for some of the scenario's actors, whom the user called `whom`."""

    whom: str
    actors: tuple[str, ...]
    team: str
    stat: str
    step: float

    @property
    def point(self) -> float:
        """How much of the stat its weight is given for. A small step is taken for a chance, where a point is 1%."""
        return 1.0 if abs(self.step) >= 0.5 else 0.01


class BoostedRun(ScenarioRun):
    def __init__(
        self,
        content: Content,
        name: str,
        on_entry: Callable[[LogEntry], object],
        seed: int | None = None,
        plans: Mapping[str, PlanFunction] | None = None,
        boost: Boost | None = None,
    ) -> None:
        super().__init__(content, name, on_entry, seed, plans)
        self.boost = boost

    def prepare(self, definition: ActorDef) -> ActorState:
        actor = super().prepare(definition)
        if self.boost is not None and definition.name in self.boost.actors:
            actor.stats[self.state.library.stats[self.boost.stat].slot].bonus += self.boost.step
            actor.epoch += 1
        return actor


@dataclass(frozen=True, slots=True)
class Variant:
    """`kind` is "baseline", "vary", "against" or "weight"."""

    kind: str
    name: str
    content: Content
    field: str = ""
    value: object = None
    boost: Boost | None = None

    @property
    def options(self) -> str:
        """What `buffkit run` needs in order to play this variant."""
        if self.boost is not None:
            return shlex.join(["--weights", f"{self.boost.whom}.{self.boost.stat}={self.boost.step:.15g}"])
        return shlex.join(["--vary", self.name]) if self.kind == "vary" else ""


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


def weighings(content: Content, scenario: str, weights: Iterable[str]) -> tuple[list[Variant], list[str]]:
    """Each of `weights` is `WHOM`, `WHOM.STAT` or `WHOM.STAT=STEP`, for an actor or a team.

    Also returns, as `WHOM.STAT`, the stats of a plain `WHOM` that need a step and were given none.
    """
    variants, unweighed = [], []
    wishes = [(wish, *_subject(content, scenario, wish.partition("=")[0].strip())) for wish in weights]
    named = {(whom, stat) for _, whom, _, stat in wishes}
    for wish, whom, actors, only in wishes:
        for stat in [only] if only else [stat for stat in library_of(content).stats if (whom, stat) not in named]:
            _, has_step, step = wish.partition("=")
            amount = _step(wish, step) if has_step else _usual_step(_base(content, scenario, actors[0].name, stat))
            if amount is None and only:
                raise UsageError(f"weights: {why_no_step([f'{whom}.{stat}'])}")
            if amount is None:
                unweighed.append(f"{whom}.{stat}")
                continue
            team = actors[0].team or actors[0].name
            boost = Boost(whom, tuple(actor.name for actor in actors), team, stat, amount)
            variants.append(Variant("weight", f"{whom}.{stat} {amount:+g}", content, boost=boost))
    return variants, unweighed


def why_no_step(stats: Sequence[str]) -> str:
    return (
        f"{', '.join(stats)} {'is' if len(stats) == 1 else 'are'} 0 or infinite, so a tenth more would be no change. "
        f"Give the step to try, as in {stats[0]}=1% for a chance or {stats[0]}=10 for an amount"
    )


def one_boost(content: Content, scenario: str, wish: str) -> Boost:
    """For playing one run of a weight again."""
    variants, unweighed = weighings(content, scenario, [wish])
    if len(variants) != 1 or unweighed or variants[0].boost is None:
        raise UsageError(f"weights: one run takes one stat, as in ACTOR.STAT=STEP, not {brief(wish)}")
    return variants[0].boost


def _base(content: Content, scenario: str, whose: str, stat: str) -> float:
    """An actor's stat at the start. If that is 0, another's shows what scale the stat is on."""
    start = _Unplayed(content, scenario, lambda entry: None)
    start.play()
    actors = sorted(start.actors(), key=lambda actor: actor.name != whose)
    try:
        bases = [base_value(start.state, actor, library_of(content).stats[stat].slot) for actor in actors]
    except HandlerError:
        # Any step will do, as the runs will report the error.
        return 1.0
    return next(filter(None, bases), 0.0)


def _subject(content: Content, scenario: str, path: str) -> tuple[str, list[ActorDef], str]:
    """The actor or team, its actors, and the stat, which is empty for all of them."""
    library = library_of(content)
    cast = library.scenarios[scenario].actors
    groups = {actor.team: [other for other in cast if other.team == actor.team] for actor in cast if actor.team}
    groups |= {actor.name: [actor] for actor in cast}
    if path in groups:
        return path, groups[path], ""
    whom, _, stat = path.rpartition(".")
    if whom not in groups:
        raise UnknownNameError("weights: " + unknown("actor or team", whom or path, groups))
    if stat not in library.stats:
        raise UnknownNameError("weights: " + unknown("stat", stat, library.stats))
    return whom, groups[whom], stat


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


def _usual_step(base: float) -> float | None:
    """A tenth: a single point is lost in the noise of a large stat, and swamps one that is a chance."""
    if base == 0.0 or not math.isfinite(base):
        return None
    return float(max(1, round(abs(base) / 10))) if base.is_integer() else float(f"{abs(base) / 10:.2g}")
