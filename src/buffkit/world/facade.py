"""`World`: one running game."""

from __future__ import annotations

import copy
import math
import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any, Self, cast

from buffkit import limits
from buffkit.bridge import calls, validation
from buffkit.bridge.gameplay_tag import Args, GameplayTag
from buffkit.bridge.moves import gather_moves
from buffkit.bridge.validation import TagLike
from buffkit.clock import SECOND, to_units
from buffkit.errors import HandlerError, UnknownNameError, UsageError, brief
from buffkit.explain.hits import HitResult, result_of
from buffkit.handles.actor import Actor, Place
from buffkit.handles.buff_manager import BuffManager, given_vars
from buffkit.handles.event_args import EventArgs
from buffkit.handles.question import Question, question_of
from buffkit.handles.random_stream import RandomStream
from buffkit.handles.results import Cue
from buffkit.handles.senders import Area, Projectile, Sender
from buffkit.rules import actors, areas, autoplay, crossings, emitting, projectiles
from buffkit.rules.damage import STAGES, Hit, damage, heal, skip_bits
from buffkit.rules.parts import damage_in_parts
from buffkit.rules.settling import empty_world, new_world
from buffkit.rules.space import actor_or_point, position
from buffkit.snapshots.comparing import first_difference
from buffkit.snapshots.renames import Renames
from buffkit.state import work
from buffkit.state.records import ActorState, ProjectileState
from buffkit.state.trace import Ledger
from buffkit.state.world import WorldState
from buffkit.tags import written
from buffkit.world import persistence, travelling
from buffkit.world.content import Content
from buffkit.world.hosting import Hosting
from buffkit.world.questions import answering, storing
from buffkit.world.space import Space, terrain_of
from buffkit.world.spawning import define_actor
from buffkit.world.turn_driver import TurnDriver
from buffkit.world.view import Describer

Tags = TagLike | Iterable[TagLike]
OnError = Callable[[HandlerError], object] | None


def _checked(content: Content) -> Content:
    if not isinstance(content, Content):
        raise UsageError(f"a world needs what buffkit.load returns, but got {brief(content)}")
    return content


def _strike(state: WorldState, rule: Callable[[WorldState, Hit, int], None], hit: Hit, skip: int) -> bool:
    """Whether the hit killed is judged before the world settles, as that may revive the target."""
    rule(state, hit, skip)
    return hit.victim.dead and not hit.stopped


@dataclass(frozen=True, slots=True, kw_only=True)
class ActionContext:
    """The first argument that your verbs, and your functions for `call`, are given."""

    world: World
    """The world in which the action is running. In a preview, this is a fork."""
    sender: Sender | None
    """The buff, cast, projectile or area whose action this is, or `None`."""
    source: Actor
    """The action's `from`, which defaults to the caster."""
    recipient: Any
    """The member of the action's `to` that is being handled, or `None`."""
    level: int
    """The sender's level."""
    event: EventArgs | None
    """The event that is being handled, or `None`."""


class World(Describer):
    """One running game: its actors, and everything that happens to them.

    Each call settles the world before it returns. A call from a script or subscriber joins the settling in progress. If
    a handler fails, the call raises `HandlerError` after the world has settled, unless you give an `on_error` function
    to receive the error. Without a `seed`, the world picks one.
    """

    _bridge: Hosting

    def __init__(
        self, content: Content, seed: int | None = None, *, space: Space | None = None, on_error: OnError = None
    ) -> None:
        chosen = secrets.randbits(48) if seed is None else validation.seed(seed)
        self._wire(content, on_error)
        self._bridge.use(new_world(content._library, chosen, self._bridge))
        self._bridge.state.terrain = terrain_of(space)

    def _wire(self, content: Content, on_error: OnError) -> None:
        self._content = _checked(content)
        self._bridge = Hosting(
            self, content, ActionContext, None if on_error is None else validation.callback(on_error)
        )

    @property
    def content(self) -> Content:
        """The content that the world runs on. `reload` replaces it."""
        return self._content

    @property
    def seed(self) -> int:
        """The seed from which all the world's random numbers are derived."""
        return self._bridge.state.seed

    @property
    def time(self) -> float:
        """Seconds since the world began."""
        return self._bridge.state.time / SECOND

    @property
    def buffs(self) -> BuffManager:
        """Applies, finds and removes the buffs of the world's actors."""
        return self._bridge.manager

    @property
    def environment(self) -> Actor:
        """The actor that stands in when there is no caster or source."""
        return self._bridge.actor(self._bridge.state.environment)

    @property
    def acting(self) -> Actor | None:
        """The actor whose turn it is, or `None`."""
        acting = self._bridge.state.acting
        return None if acting is None else self._bridge.actor(acting)

    @property
    def question(self) -> Question | None:
        """The question that the world is waiting on, or `None`. Until it is answered, nothing can be changed."""
        return question_of(self._bridge, self._bridge.state.question)

    def answer(self, option: Any) -> Any:
        """Answer the waiting question with one of its options. The action goes on, and may ask again.

        Returns what the call that the question broke off would have returned.
        """
        return answering.answer(self._bridge, option)

    def autoplay(self, actor: Actor, on: bool = True) -> None:
        """From now on the actor's plan acts during `tick`, as in a `fight`, and so do those of its new summons."""
        bridge = self._bridge
        record = bridge.actor_record(actor, "actor")
        try:
            bridge.noting(calls.AUTOPLAY, None, record, validation.flag(on, "on")).run(autoplay.switch, record, on)
        finally:
            bridge.follow_calls()

    @property
    def random(self) -> RandomStream:
        """Random numbers for your own code, which are saved, forked and recorded with the world."""
        return RandomStream(self._bridge)

    def _turns(self) -> TurnDriver:
        return TurnDriver(self._bridge)

    def _open_journal(self) -> None:
        storing.open_journal(self._bridge).attach()

    @property
    def actors(self) -> list[Actor]:
        """The actors, in spawn order.

        Dead actors stay until they are despawned, except that a dead summon leaves when its last buff ends.
        Content that selects or targets the dead keeps up to 100 dead summons.
        """
        return [self._bridge.actor(actor) for actor in self._bridge.state.actors.values()]

    @property
    def projectiles(self) -> list[Projectile]:
        """The projectiles in flight, oldest first."""
        return [Projectile(self._bridge, shot) for shot in self._bridge.state.projectiles.values()]

    @property
    def areas(self) -> list[Area]:
        """The areas that have not ended, oldest first."""
        return [Area(self._bridge, area) for area in self._bridge.state.areas.values()]

    @property
    def space(self) -> Space | None:
        """Your own `Space`, or `None` for the open plane. Forks share it, and a save does not contain it."""
        terrain = self._bridge.state.terrain
        return None if terrain is None else cast(Space, terrain.space)

    @space.setter
    def space(self, space: Space | None) -> None:
        if self._bridge.journal is not None and not self._bridge.depth:
            self._bridge.journal.refuse_if_waiting()
        self._bridge.state.terrain = terrain_of(space)
        self.space_changed()

    @property
    def population_limit(self) -> int:
        """How many living buffs, projectiles, areas, summons or delays of one definition content may make.

        One more, and all of them are ended and a `RunawayError` is reported. Saves and forks keep the limit.
        """
        return self._bridge.state.population_limit

    @population_limit.setter
    def population_limit(self, limit: int) -> None:
        most = int(min(validation.number(limit, "population_limit", 1, endless=True), 2**50))
        self._bridge.noting(calls.SET_POPULATION_LIMIT, None, most).run(setattr, "population_limit", most)

    def space_changed(self) -> None:
        """Tell the world that the space now gives different answers, for example because a door has opened.

        Areas and projectiles are updated.
        """
        self._bridge.noting(calls.SPACE_CHANGED, None).run(crossings.judge_afresh)

    def move(self, positions: Mapping[Actor, Place] | Iterable[tuple[Actor, Place]]) -> None:
        """Move many actors at once. Areas and projectiles see only where they all end up."""
        bridge = self._bridge
        moved, xs, ys = gather_moves(bridge, positions)
        if bridge.state.reports_calls:
            bridge.noting(
                calls.MOVE, None, positions=[[actor, [x, y]] for actor, x, y in zip(moved, xs, ys, strict=True)]
            )
        bridge.run(crossings.move_all, moved, xs, ys)

    def actor(self, id: int) -> Actor:
        """The actor with this id; 0 is the environment. Raises `UnknownNameError` if there is none."""
        state = self._bridge.state
        found = state.environment if id == 0 else state.present.get(int(id)) if isinstance(id, Integral) else None
        if found is None:
            raise UnknownNameError(f"no actor in this world has the id {brief(id)}")
        return self._bridge.actor(found)

    def spawn(
        self,
        definition: str | None = None,
        *,
        name: str | None = None,
        team: str | None = None,
        tags: Tags | None = None,
        position: Place | None = None,
        radius: float | None = None,
        stats: Mapping[str, float] | None = None,
        pools: Mapping[str, float] | None = None,
        abilities: str | Iterable[str] | Mapping[str, int] | None = None,
        effects: str | Iterable[str | int] | Mapping[str, int] | None = None,
        title: str | None = None,
        meta: Any = None,
        summoner: Actor | None = None,
        duration: float = math.inf,
        player: bool = False,
    ) -> Actor:
        """Create an actor. The keywords add to its definition, or override it, as `is` does in content.

        With a `summoner`, the actor is a summon and joins the summoner's team. It dies after `duration` seconds.
        The world waits for the answers of a `player`.
        """
        bridge = self._bridge
        state = bridge.state
        fields: dict[str, object] = {
            "team": team,
            "tags": tags,
            "position": position,
            "radius": radius,
            "stats": stats,
            "pools": pools,
        }
        fields |= {"abilities": abilities, "effects": effects, "title": title, "meta": meta}
        fields = {key: value for key, value in fields.items() if value is not None}
        defined = define_actor(bridge, definition, fields)
        called = definition or f"actor{state.spawned + 1}" if name is None else validation.word(name, "name")
        master = None if summoner is None else bridge.actor_record(summoner, "summoner")
        lifetime = validation.number(duration, "duration", 0, endless=True)
        actor = actors.prepare(state, defined, called)
        if validation.flag(player, "player"):
            actor.player = fields["player"] = True
            bridge.expect_players()
        bridge.noting(
            calls.SPAWN, None, definition and defined.name, name=called, summoner=master, duration=lifetime, **fields
        )
        if master is None:
            bridge.run(actors.enter, actor, lifetime)
        else:
            bridge.run(actors.summon, actor, master, lifetime)
        return bridge.actor(actor)

    def adopt(
        self,
        data: Mapping[str, Any],
        *,
        elapsed: float = 0,
        team: str | None = None,
        position: Place | None = None,
        renames: Renames | None = None,
        drop: bool = False,
    ) -> Actor:
        """Bring in an actor from the result of `Actor.save` or `Actor.leave`. It goes on as if it had stayed.

        First `elapsed` seconds pass for that actor alone. It keeps its team and position unless you give others.
        Changed content is handled as in `reload`. Data that cannot be used raises `SaveError`, and changes nothing.
        """
        bridge = self._bridge
        return bridge.actor(travelling.adopt(bridge, self._content, data, elapsed, team, position, renames, drop))

    def _save_actor(self, actor: ActorState) -> dict[str, Any]:
        return travelling.save(self._bridge, self._content, actor)

    def _blank_copy(self, on_error: OnError) -> Self:
        """An empty world like this one. Scripts find the attributes of a subclass there too."""
        world = type(self).__new__(type(self))
        vars(world).update(self._own_attributes())
        world._wire(self._content, on_error)
        state = new_world(self._content._library, 0, world._bridge)
        state.terrain = self._bridge.state.terrain
        state.population_limit = self._bridge.state.population_limit
        world._bridge.use(state)
        return world

    def tick(self, dt: float) -> None:
        """Advance time by `dt` seconds. The result is the same however time is divided into ticks."""
        seconds = validation.number(dt, "dt", 0)
        if seconds > limits.LONGEST_TICK:
            raise UsageError(f"dt is beyond the limit of {limits.LONGEST_TICK:g} seconds")
        self._bridge.advance(int(to_units(seconds)), seconds)

    def damage(
        self,
        target: Actor,
        amount: float | Mapping[str, float],
        source: Actor | None = None,
        tags: Tags = (),
        *,
        fields: Mapping[str, Any] | None = None,
        skip: str | Iterable[str] = (),
    ) -> HitResult:
        """Deal damage, as the `damage` action does. A dict from tag to amount is one hit in parts.

        `fields` gives values for the event fields that content declares, and `skip` names stages to leave out.
        """
        return self._hit(calls.DAMAGE, damage, target, amount, source, tags, fields, skip)

    def heal(
        self,
        target: Actor,
        amount: float,
        source: Actor | None = None,
        tags: Tags = (),
        *,
        fields: Mapping[str, Any] | None = None,
        skip: str | Iterable[str] = (),
    ) -> HitResult:
        """Restore health, as the `heal` action does. The arguments are the same as for `damage`."""
        return self._hit(calls.HEAL, heal, target, amount, source, tags, fields, skip)

    def _hit(
        self,
        call: calls.HostCall,
        rule: Callable[[WorldState, Hit, int], None],
        target: Actor,
        amount: float | Mapping[str, float],
        source: Actor | None,
        tags: Tags,
        fields: Mapping[str, Any] | None,
        skip: str | Iterable[str],
    ) -> HitResult:
        bridge = self._bridge
        family = call.member
        victim = bridge.actor_record(target, "target")
        parts = validation.parts(amount) if rule is damage and isinstance(amount, Mapping) else {}
        raw = 0.0 if parts else validation.number(amount, "amount", 0)
        if parts:
            rule = partial(damage_in_parts, amounts=parts)
        given = self._fields(family, fields)
        hit = Hit(bridge.source_record(source, "source"), victim, raw, None, validation.tags(tags), given)
        stages = validation.entries(dict.fromkeys(validation.several(skip, "skip")), "stage", STAGES)
        hit.ledger = Ledger(raw)
        if bridge.state.reports_calls:
            bridge.noting(
                call, None, victim, parts or raw, hit.source, written(hit.tags), fields=given, skip=list(stages)
            )
        killed = bridge.run(_strike, rule, hit, skip_bits(list(stages)))
        if killed is None and bridge.state.question is not None:
            hit.stopped = "waiting"
        return result_of(bridge, family, hit, bool(killed))

    def _fields(self, event: str, fields: Mapping[str, Any] | None) -> dict[str, object]:
        if fields is None:
            return work.NO_FIELDS
        given = validation.entries(fields, "declared event field", self._bridge.state.library.events.defaults(event))
        return {name: self._bridge.unwrap(value, name) for name, value in given.items()}

    def emit(
        self,
        event: TagLike,
        target: Actor | None = None,
        source: Actor | None = None,
        tags: Tags = (),
        *,
        fields: Mapping[str, Any] | None = None,
        queued: bool = True,
    ) -> EventArgs:
        """Raise a turn or round event, or an event that content declares. With no `target` it is about everyone.

        `source` defaults to `target`. The result has the event's fields as the listeners left them. Inside a script or
        subscriber the queue has not run yet, so pass `queued=False` if you need to read them there.
        """
        bridge = self._bridge
        catalogue = bridge.state.library.events
        type = catalogue.emittable(str(event))
        if type is None:
            raise UnknownNameError(catalogue.why_not_emittable(str(event)))
        whom = bridge.source_record(target, "target")
        who = whom if source is None else bridge.actor_record(source, "source")
        folded = validation.tags(tags)
        given = self._fields(type.name, fields)
        raised = emitting.event_for(bridge.state, type, who, whom, None, folded, given)
        bridge.noting(calls.EMIT, None, type.name, whom, who, written(folded), fields=given, queued=bool(queued)).run(
            emitting.send, raised, bool(queued)
        )
        return EventArgs(bridge, raised)

    def cue(self, name: str, target: Place | None = None, source: Actor | None = None, **values: Any) -> None:
        """Raise a cue, as the `cue` action does. Extra keywords become its `values`."""
        bridge = self._bridge
        whom = None if target is None else bridge.place(target, "target")
        given = {key: bridge.unwrap(value, key) for key, value in values.items()}
        cue = work.RaisedCue(validation.word(name, "name"), bridge.source_record(source, "source"), whom, None, given)
        bridge.noting(calls.CUE, None, cue.name, whom, cue.source, **given).run(lambda state: bridge.cue(cue))

    def launch(
        self,
        projectile: str,
        to: Place,
        caster: Actor | None = None,
        *,
        at: Place | None = None,
        angle: float = 0,
        level: int = 1,
        vars: Mapping[str, Any] | None = None,
    ) -> Projectile | None:
        """Launch a projectile from `at`, which defaults to the caster.

        Returns `None` only if the launch failed and the error went to `on_error`.
        """
        bridge = self._bridge
        state = bridge.state
        definition = validation.named(state.library.projectiles, projectile, "projectile")
        source = bridge.source_record(caster, "caster")
        aim = actor_or_point(state, bridge.place(to, "to"))
        start = position(state, source) if at is None else bridge.place(at, "at")
        shot = ProjectileState(definition, source, validation.level(level), aim)
        degrees = validation.number(angle, "angle")
        given = given_vars(bridge, definition, vars)
        bridge.noting(
            calls.LAUNCH, None, definition.name, aim, source, at=start, angle=degrees, level=shot.level, vars=given
        ).run(projectiles.launch, shot, start, degrees, given)
        return Projectile(bridge, shot) if shot.id else None

    def place_area(
        self,
        area: str,
        at: Place,
        caster: Actor | None = None,
        *,
        toward: Place | None = None,
        level: int = 1,
        vars: Mapping[str, Any] | None = None,
    ) -> Area | None:
        """Place an area. Returns `None` only if that failed and the error went to `on_error`."""
        bridge = self._bridge
        definition = validation.named(bridge.state.library.areas, area, "area")
        source = bridge.source_record(caster, "caster")
        is_carried = isinstance(at, Projectile) and definition.follows and not at.ended
        centre = bridge.record(cast(Projectile, at)) if is_carried else bridge.place(at, "at")
        heading = None if toward is None else bridge.place(toward, "toward")
        rank = validation.level(level)
        given = given_vars(bridge, definition, vars)
        placed = bridge.noting(
            calls.PLACE_AREA, None, definition.name, centre, source, toward=heading, level=rank, vars=given
        ).run(areas.place, definition, source, rank, centre, heading, given, None)
        if placed is None and bridge.journal is not None:
            placed = bridge.journal.made_so_far(definition)
        return None if placed is None else Area(bridge, placed)

    def subscribe(self, event: GameplayTag[Args] | str, callback: Callable[[Any, Args], object]) -> Callable[[], None]:
        """Call `callback(sender, args)` for an event, or a family of events, after the event's handlers.

        Returns a function that unsubscribes. With a constant from `Events`, a type checker checks the type of `args`.
        A subscriber to `"roll"` is given a `DiceRoll` for each `roll` in a formula.
        """
        name = str(event)
        return self._bridge.listen(partial(self._bridge.subscribe, name), callback, "subscribe", None, name)

    def on_cue(self, callback: Callable[[Cue], object]) -> Callable[[], None]:
        """Call `callback(cue)` for every cue. Returns a function that unsubscribes."""
        return self._bridge.listen(self._bridge.cue_callbacks.add, callback, "on_cue")

    def save(self) -> dict[str, Any]:
        """The whole world as strict JSON data. Subscribers and `user_data` are not part of it."""
        return persistence.save(self._bridge, self._content)

    @classmethod
    def restore(
        cls,
        content: Content,
        data: Mapping[str, Any],
        *,
        renames: Renames | None = None,
        drop: bool = False,
        space: Space | None = None,
        on_error: OnError = None,
    ) -> Self:
        """Rebuild a world from the result of `save`. Changed content is handled as in `reload`."""
        return cls._restored(content, data, renames, drop, on_error, space)[0]

    @classmethod
    def _restored(
        cls,
        content: Content,
        data: object,
        renames: Renames | None,
        drop: bool,
        on_error: OnError,
        space: Space | None = None,
    ) -> tuple[Self, list[object]]:
        world = cls.__new__(cls)
        world._wire(content, on_error)
        world._bridge.use(empty_world(content._library, 0, world._bridge))
        world._bridge.state.terrain = terrain_of(space)
        return world, storing.restore(world._bridge, content, data, renames, drop)

    def fork(self, seed: int | None = None, *, players: bool = True, on_error: OnError = None) -> Self:
        """An independent copy of the world. With a `seed`, the copy gets different rolls from here on.

        With `players=False` nobody in the copy is a player, so it never waits: every question gets its `default`.
        """
        chosen = None if seed is None else validation.seed(seed)
        return self._forked(chosen, on_error, [], validation.flag(players, "players"))[0]

    def _forked(
        self,
        seed: int | None,
        on_error: OnError,
        extra: list[object],
        players: bool = True,
        left_out: dict[str, None] | None = None,
    ) -> tuple[Self, list[object]]:
        world = type(self).__new__(type(self))
        world._wire(self._content, on_error)
        if left_out is not None:
            world._bridge.left_out = left_out
        return world, storing.fork(self._bridge, world._bridge, seed, extra, players)

    def reload(self, content: Content, *, renames: Renames | None = None, drop: bool = False) -> None:
        """Switch to new content. Handles and subscriptions stay valid.

        Everything in the world keeps its stacks, vars and timers, and uses the new formulas and handlers. If the new
        content lacks something that is in use, this raises `MissingContentError` and changes nothing. To go on, give
        the new names in `renames`, such as `{"effects": {"old": "new"}}`, or pass `drop=True` to remove what is
        missing.
        """
        storing.reload(self._bridge, _checked(content), renames, drop)

    def checksum(self) -> str:
        """A fingerprint of the world's state, which is the same in any process and on any build."""
        return persistence.checksum(self._bridge)

    def difference(self, other: World) -> str | None:
        """Describe the first difference between this world's state and another's. `None` if they are equal."""
        if not isinstance(other, World):
            raise UsageError(f"expected a world, but got {brief(other)}")
        states = [persistence.state_of(world._bridge, "compared") for world in (self, other)]
        return first_difference(*(persistence.without(state, "player") for state in states))

    def _own_attributes(self) -> dict[str, Any]:
        """Those that a subclass, or the host, has added."""
        return {name: value for name, value in vars(self).items() if name not in ("_bridge", "_content")}

    def __copy__(self) -> Self:
        world = self.fork()
        vars(world).update(self._own_attributes())
        return world

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        world = memo[id(self)] = self.fork()
        world._bridge.state.terrain = terrain_of(copy.deepcopy(self.space, memo))
        vars(world).update(copy.deepcopy(self._own_attributes(), memo))
        return world

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self).restore, space=self.space), (self._content, self.save()), self._own_attributes()

    def __repr__(self) -> str:
        return f"<World at {self.time:g} s, {len(self._bridge.state.present)} actors>"
