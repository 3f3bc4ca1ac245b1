"""Verbs that put things in the world, move them and take them out."""

from __future__ import annotations

from typing import Final

from buffkit.actions.combat_verbs import LEVEL, LINK, WITH_VARS, level_in
from buffkit.actions.names import NAMES
from buffkit.actions.naming import named
from buffkit.actions.verb import FROM, OnActors, Served, Verb, evaluate, places_in, source_of
from buffkit.clock import INF
from buffkit.definitions.actors import ActorDef
from buffkit.definitions.base import Action, Values, clock_in
from buffkit.definitions.numbers import StatDef
from buffkit.definitions.senders import AbilityDef, AreaDef, ProjectileDef
from buffkit.errors import HandlerError
from buffkit.formula.nodes import Constant, Formula, Node
from buffkit.formula.values import as_items, finite, mismatch
from buffkit.rules import actors, areas, movement, projectiles, releasing, space
from buffkit.rules.checks import run_checks
from buffkit.schema.common import BY_FORMULA, CLOCK, FLAG, NUMBER, PLACE
from buffkit.schema.kinds import Expr, Field, Local, MapOf, Recipients, Ref
from buffkit.state import countdowns
from buffkit.state.records import ActorState, ProjectileState
from buffkit.state.world import Frame


class Launch(Served):
    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.projectile: ProjectileDef | Formula = values["launch"]
        self.at: Formula | None = values["at"]
        self.from_owner = values.inside == "effect" and self.source is None
        self.angle: Formula = values["angle"]
        self.level: Formula | None = values["level"]
        self.given: dict[str, Formula] = values["with"]
        self.link: bool = values["link"]

    def serve(self, frame: Frame, source: ActorState, recipient: object) -> None:
        parent = frame.sender if self.link else None
        if parent is not None and parent.ended:
            return
        state = frame.state
        start: object = frame.actor if self.from_owner else space.position(state, source)
        if self.at is not None:
            start = self.at.value(frame)
        projectile = named(self.projectile, "projectile", state.library.projectiles, frame)
        if start is not None and projectile is not None:
            aim = space.actor_or_point(state, recipient)
            shot = ProjectileState(projectile, source, level_in(self.level, frame), aim)
            projectiles.launch(state, shot, start, self.angle.number(frame), evaluate(self.given, frame), parent)


class Redirect(Action):
    def __init__(self, values: Values) -> None:
        super().__init__()
        self.shots: Formula = values["redirect"]
        self.to: Formula = values["to"]
        self.source: Formula | None = values["from"]

    def run(self, frame: Frame) -> None:
        shots = as_items(self.shots.value(frame))
        aim = self.to.value(frame)
        caster = None if self.source is None else source_of(self.source, frame)
        for shot in shots:
            if not isinstance(shot, ProjectileState):
                raise mismatch("a projectile", shot)
            if aim is not None:
                projectiles.redirect(frame.state, shot, aim, caster)


class PlaceArea(Action):
    def __init__(self, values: Values) -> None:
        super().__init__()
        self.area: AreaDef | Formula = values["area"]
        self.at: Formula = values["at"]
        self.source: Formula | None = values["from"]
        self.toward: Formula | None = values["toward"]
        self.level: Formula | None = values["level"]
        self.given: dict[str, Formula] = values["with"]
        self.link: bool = values["link"]

    def run(self, frame: Frame) -> None:
        state = frame.state
        places = places_in(self.at.value(frame))
        source = source_of(self.source, frame)
        for place in places:
            frame.recipient = place
            area = named(self.area, "area", state.library.areas, frame)
            if area is None:
                continue
            toward = None if self.toward is None else self.toward.value(frame)
            level = level_in(self.level, frame)
            parent = frame.sender if self.link else None
            areas.place(state, area, source, level, place, toward, evaluate(self.given, frame), parent)
            run_checks(state)


class Spawn(Action):
    def __init__(self, values: Values) -> None:
        super().__init__()
        self.actor: ActorDef | Formula = values["spawn"]
        self.source: Formula | None = values["from"]
        self.at: Formula | None = values["at"]
        self.stats: dict[StatDef, Formula] = values["stats"]
        self.duration: Formula | None = values["duration"]
        self.clock = clock_in(values)
        self.slot: int | None = values["as"]

    def run(self, frame: Frame) -> None:
        summoner = source_of(self.source, frame)
        place = summoner if self.at is None else self.at.value(frame)
        kind = named(self.actor, "actor", frame.state.library.actors, frame)
        actor = None if place is None or kind is None else self.summon(frame, kind, summoner, place)
        if self.slot is not None:
            frame.locals[self.slot] = actor

    def summon(self, frame: Frame, kind: ActorDef, summoner: ActorState, place: object) -> ActorState:
        state = frame.state
        actor = actors.prepare(state, kind, kind.name)
        if self.at is not None or summoner is not state.environment:
            actor.x, actor.y = space.locate(state, place)
        for stat, formula in self.stats.items():
            actors.set_first_base(actor, stat, formula.number(frame))
        length = INF if self.duration is None else self.duration.number(frame)
        if self.clock is None or not 0.0 < length < INF:
            actors.summon(state, actor, summoner, length)
            return actor
        countdown = countdowns.make(countdowns.LIFETIME, self.clock, length, actor, summoner, frame)
        actors.summon(state, actor, summoner, INF)
        if not actor.gone:
            countdowns.start(state, countdown)
        return actor


class Despawn(OnActors):
    def serve(self, frame: Frame, source: ActorState, actor: ActorState) -> None:
        actors.despawn(frame.state, actor)


class Move(OnActors):
    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.destination: Formula = values["move"]

    def serve(self, frame: Frame, source: ActorState, actor: ActorState) -> None:
        x, y = space.locate(frame.state, self.destination.value(frame))
        space.move(frame.state, actor, x, y)


def doer_in(values: Values, verb: str) -> Formula:
    """For a verb that an actor does to nobody but itself: `from`, or else the owner in an effect, or the caster."""
    if values["from"] is None and values.inside == "scenario":
        values.complain(verb, f"in a scenario, '{verb}' needs 'from'")
    doer: Formula | None = values["from"]
    return doer or Formula(NAMES["owner" if values.inside == "effect" else "caster"].node, values.place)


class Walk(Action):
    def __init__(self, values: Values) -> None:
        super().__init__()
        self.walker = doer_in(values, "walk")
        self.direction: Formula = values["walk"]
        if isinstance(self.direction.node, Constant):
            try:
                _direction(self.direction.node.held)
            except HandlerError as error:
                values.complain("walk", error.message)

    def run(self, frame: Frame) -> None:
        dx, dy = _direction(self.direction.value(frame))
        movement.walk(frame.state, source_of(self.walker, frame), dx, dy)


def _direction(value: object) -> tuple[float, float]:
    if value is None:
        return 0.0, 0.0
    if isinstance(value, list) and space.is_point(value):
        return finite(value[0], "a direction"), finite(value[1], "a direction")
    raise mismatch("a direction such as [1, 0], or none", value)


class Release(Action):
    def __init__(self, values: Values) -> None:
        super().__init__()
        self.caster = doer_in(values, "release")
        self.ability: AbilityDef = values["release"]
        self.target: Formula | None = values["to"]

    def run(self, frame: Frame) -> None:
        target = None if self.target is None else self.target.value(frame)
        releasing.release(frame.state, source_of(self.caster, frame), self.ability, target)


class Destination(Node):
    """A motion's `to`: an actor, which is chased, or else where something is at that moment."""

    def __init__(self, place: Node) -> None:
        super().__init__(place.result)
        self.place = place

    def value(self, frame: Frame) -> object:
        place = self.place.value(frame)
        return None if place is None else space.actor_or_point(frame.state, place)


class Revive(OnActors):
    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.health: Formula = values["revive"]

    def serve(self, frame: Frame, source: ActorState, actor: ActorState) -> None:
        actors.revive(frame.state, actor, self.health.number(frame))


VERBS: Final[tuple[Verb, ...]] = (
    Verb(
        "launch",
        "Launches a projectile toward `to`, an actor or a point.",
        Launch,
        Ref("projectiles", as_map=BY_FORMULA),
        "a projectile's name, or `{name: formula}`",
        Recipients(points=True),
        (
            Field(
                "at", PLACE, "Where it starts. By default at `from`, or at the owner in an effect that gives no `from`."
            ),
            Field("angle", NUMBER, "Degrees to turn it anticlockwise.", 0),
            LEVEL,
            WITH_VARS,
            LINK,
        ),
    ),
    Verb(
        "redirect",
        "Sends projectiles on a new flight from where they are, with their `range` measured from there. It "
        "raises no event.",
        Redirect,
        Expr("senders"),
        "projectiles",
        fields=(
            Field("to", PLACE, "Its new aim.", required=True),
            Field("from", Expr("actor"), "Its new caster; without this, the caster stays."),
        ),
    ),
    Verb(
        "area",
        "Places an area.",
        PlaceArea,
        Ref("areas", as_map=BY_FORMULA),
        "an area's name, or `{name: formula}`",
        fields=(
            Field(
                "at",
                Recipients("here", points=True),
                "Where to place it. In a projectile or area the default is `this`. Elsewhere it is the same as the "
                "default of `to`.",
            ),
            FROM,
            Field("toward", PLACE, "Where a cone or strip points; by default along +x."),
            LEVEL,
            WITH_VARS,
            LINK,
        ),
    ),
    Verb(
        "spawn",
        "Creates an actor on the team of `from`, which becomes its `summoner`.",
        Spawn,
        Ref("actors", as_map=BY_FORMULA),
        "an actor's name, or `{name: formula}`",
        fields=(
            FROM,
            Field("at", PLACE, "Where; by default at `from`."),
            Field("stats", MapOf(NUMBER, keys="stats"), "Base values for its stats."),
            Field("duration", NUMBER, "Seconds until it dies."),
            Field("clock", CLOCK, "Measures the duration in occurrences of this event for the new actor."),
            Field("as", Local(), "A local name for the new actor, for the rest of the handler."),
        ),
    ),
    Verb(
        "despawn",
        "Removes an actor from the world. It is cleaned up as after a death, but with the reason `despawned`, "
        "and with no `died` or `killed`. It then counts as dead, and cannot be revived.",
        Despawn,
        FLAG,
        "`true`",
        Recipients(),
    ),
    Verb("move", "Puts an actor somewhere.", Move, PLACE, "a point", Recipients()),
    Verb(
        "walk",
        "Sets an actor walking in a direction, until it is told otherwise.",
        Walk,
        Expr("list"),
        "a direction such as `[1, 0]`, or `none` to stop",
        fields=(Field("from", Expr("actor"), "Who walks; by default `caster`, or the owner in an effect."),),
    ),
    Verb(
        "release",
        "Releases a held cast of an ability, or finishes its channel. With nothing to release it does nothing.",
        Release,
        Ref("abilities"),
        "the ability",
        fields=(
            Field("from", Expr("actor"), "Who releases it; by default `caster`, or the owner in an effect."),
            Field("to", PLACE, "A new target for a held cast."),
        ),
    ),
    Verb(
        "revive",
        "Brings a dead actor back, with those of its spawn effects that it has lost.",
        Revive,
        NUMBER,
        "its health",
        Recipients(),
    ),
)
