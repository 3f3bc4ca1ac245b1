"""The handle to an actor."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from buffkit.bridge import calls, validation
from buffkit.bridge.bridge import Bridge, Handle
from buffkit.bridge.moves import move_quietly
from buffkit.bridge.observers import Observers
from buffkit.bridge.validation import TagLike
from buffkit.clock import SECOND
from buffkit.content.translations import Translation
from buffkit.definitions.senders import AbilityDef
from buffkit.errors import HandlerError, UnknownNameError, UsageError, unknown
from buffkit.handles.buff_component import BuffComponent
from buffkit.handles.buff_manager import given_vars
from buffkit.handles.explanation import Explanation
from buffkit.handles.preview import Preview
from buffkit.handles.results import Tooltip, UseResult, use_result
from buffkit.handles.senders import Area, Cast, Point, Projectile, as_point, own_copy
from buffkit.handles.uses import use_ability
from buffkit.rules import (
    abilities,
    actors,
    busy,
    charges,
    drafts,
    judging,
    movement,
    paths,
    plans,
    pools,
    recasts,
    releasing,
    space,
    stats,
    teams,
)
from buffkit.rules.judging import Attempt, Terms
from buffkit.state.live import touch
from buffkit.state.records import ActorState
from buffkit.state.world import WorldState


def _as_int(number: float) -> float:
    """Infinity, and a base with a fraction, stay as they are."""
    return int(number) if number.is_integer() else number


def _set_player(state: WorldState, actor: ActorState, player: bool) -> None:
    actor.player = player
    touch(state, actor)


class Actor(Handle):
    """Something that has stats, pools, abilities and buffs. `World.spawn` creates one."""

    __slots__ = ("_component", "_unclaimed", "user_data")
    _record: ActorState

    def __init__(self, bridge: Bridge, record: ActorState) -> None:
        super().__init__(bridge, record)
        record.home = bridge
        self.user_data: Any = None
        """Anything that you want to keep with the actor, such as its sprite. It is not saved or forked."""
        self._component: BuffComponent | None = None
        # The data of a `leave` that raised, and so could not return it.
        self._unclaimed: dict[str, Any] | None = None

    @property
    def id(self) -> int:
        """A number that is unique in the actor's world. Ids rise in spawn order."""
        return self._record.id

    @property
    def name(self) -> str:
        """The name given at spawn. By default the name of its definition, or else one such as `actor3`."""
        return self._record.name

    @property
    def title(self) -> str:
        """The name that players see. By default the same as `name`."""
        return self._record.title()

    @property
    def meta(self) -> Any:
        """A copy of the actor's `meta`, or `{}` if it has none."""
        return own_copy(self._record.definition.meta)

    @property
    def team(self) -> str | None:
        """The actor's team, or `None`."""
        return self._record.team

    @team.setter
    def team(self, team: str | None) -> None:
        name = None if team is None else validation.word(team, "team")
        self._bridge.noting(calls.SET_TEAM, self, name).run(teams.set_team, self._record, name)

    @property
    def player(self) -> bool:
        """Whether the world waits for `World.answer` when content asks this actor a question."""
        return self._record.player

    @player.setter
    def player(self, player: bool) -> None:
        if validation.flag(player, "player"):
            self._bridge.expect_players()
        self._bridge.noting(calls.SET_PLAYER, self, player).run(_set_player, self._record, player)

    def _move_to(self, record: ActorState) -> None:
        record.home, record.handle, record.observed = self._bridge, self, self._record.observed
        self._record = record
        if self._component is not None:
            self._component._record = self._component._observers._record = record

    def is_ally(self, other: Actor) -> bool:
        """Whether the other actor is on the same or an allied team. Every actor is its own ally."""
        return space.is_on_side(self._bridge.state, "allies", self._record, self._bridge.actor_record(other, "other"))

    def is_enemy(self, other: Actor) -> bool:
        """Whether the other actor is neither an ally nor neutral."""
        return space.is_on_side(self._bridge.state, "enemies", self._record, self._bridge.actor_record(other, "other"))

    @property
    def dead(self) -> bool:
        """Whether the actor has died, been despawned or left."""
        return self._record.dead and not self._record.seems_alive

    @property
    def summoner(self) -> Actor | None:
        """The actor that summoned this one, or `None`."""
        summoner = self._record.summoner
        return None if summoner is None else self._bridge.actor(summoner)

    @property
    def radius(self) -> float:
        """The radius of the actor's circle."""
        return self._record.radius

    @property
    def position(self) -> Point:
        """The actor's `(x, y)`. To move many actors at once, use `World.move`."""
        return paths.of_actor(self._bridge.state, self._record, 0.0)

    @position.setter
    def position(self, place: Place) -> None:
        bridge = self._bridge
        state = bridge.state
        if move_quietly(state, self._record, place):
            return
        x, y = space.locate(state, bridge.place(place, "position"))
        bridge.noting(calls.SET_POSITION, self, [x, y]).run(space.move, self._record, x, y)

    @property
    def velocity(self) -> Point:
        """The distance that the actor now covers in a second, along x and y, by walking or by a motion."""
        return paths.velocity(self._bridge.state, self._record)

    @property
    def facing(self) -> float:
        """Where the actor faces, in degrees anticlockwise from +x. Walking turns it, and so does starting a cast."""
        return space.facing(self._bridge.state, self._record)

    @facing.setter
    def facing(self, degrees: float) -> None:
        angle = validation.number(degrees, "facing")
        self._bridge.noting(calls.SET_FACING, self, angle).run(space.face, self._record, angle)

    def walk(self, direction: Collection[float] | None) -> None:
        """Set off along `(dx, dy)`, of any length, and keep walking. `None` or `(0, 0)` stops.

        The speed is the `walk_speed` of the actor's definition, or else its stat `speed`.
        """
        dx, dy = (0.0, 0.0) if direction is None else validation.pair(direction, "direction")
        if (dx or dy) and (reason := movement.why_cannot_walk(self._bridge.state, self._record)):
            raise UsageError(reason)
        self._bridge.noting(calls.WALK, self, [dx, dy]).run(movement.walk, self._record, dx, dy)

    @property
    def buffs(self) -> BuffComponent:
        """The actor's buffs."""
        if self._component is None:
            self._component = BuffComponent(self._bridge, self._record, Observers(self._bridge, self._record))
        return self._component

    @property
    def _observers(self) -> Observers:
        return self.buffs._observers

    def has(self, tag: TagLike) -> bool:
        """Whether the actor or one of its active buffs has this tag, or a tag below it."""
        return stats.has_tag(self._bridge.state, self._record, validation.tag(tag))

    def __getitem__(self, name: str) -> float:
        """The current value of a stat or pool: `actor["health"]`. It is an `int` if content says `integer`."""
        bridge = self._bridge
        state = bridge.state
        pool = state.library.pools.get(name) if isinstance(name, str) else None
        if pool is not None:
            value = pools.pool_value(state, self._record, self._record.pools[pool.slot])
            is_integer = pool.is_integer
        else:
            slot = self._stat_slot(name)
            is_integer = self._record.stats[slot].stat.is_integer
            try:
                value = stats.stat_value(state, self._record, slot)
            except HandlerError as error:
                if bridge.depth:
                    raise
                # A game that takes errors by callback goes on drawing, with the last value that there was.
                state.report(error)
                value = self._record.stats[slot].value
        if state.errors and not bridge.depth:
            bridge.hand_over_errors()
        return _as_int(value) if is_integer else value

    def maximum(self, pool: str) -> float:
        """The most that a pool can now hold."""
        slot = validation.named(self._bridge.state.library.pools, pool, "pool").slot
        # Reading a pool brings its bounds up to date.
        self[pool]
        held = self._record.pools[slot]
        return _as_int(held.high) if held.pool.is_integer else held.high

    def regen(self, pool: str) -> float:
        """What a pool now gains in a second by its `regen`, whether or not it is full."""
        flow = self._record.pools[validation.named(self._bridge.state.library.pools, pool, "pool").slot].flow
        return 0.0 if flow is None else flow.rate

    def explain(self, name: str, field: str | None = None) -> Explanation:
        """Why a stat, or a pool, has its value: its base, each buff that counted or did not, rounding and bounds.

        With `field`, the same for one number of the ability `name`, as in `explain("fireball", "cost.mana")`.
        """
        return self._bridge.explain(self, name, field)

    def _is_hidden(self, name: str) -> bool:
        return False

    def _stat_slot(self, name: str) -> int:
        library = self._bridge.state.library
        name = name if isinstance(name, str) else repr(name)
        if name in library.stats:
            return library.stats[name].slot
        if name in library.pools:
            raise UsageError(f"'{name}' is a pool, which has no base; write actor['{name}'] = value")
        raise UnknownNameError(unknown("stat or pool", str(name), [*library.stats, *library.pools]))

    def __setitem__(self, name: str, value: float) -> None:
        """Set a pool, as the `set` action does."""
        state = self._bridge.state
        pool = state.library.pools.get(name) if isinstance(name, str) else None
        if pool is None:
            self._stat_slot(name)
            raise UsageError(f"'{name}' is a stat, which is computed; use set_base('{name}', value)")
        amount = validation.exact(value, name) if pool.is_integer else validation.number(value, name)
        self._bridge.noting(calls.SET_POOL, self, pool.name, amount).run(
            pools.set_pool, self._record, self._record.pools[pool.slot], amount, state.environment
        )

    # With __getitem__ alone, Python would try to iterate over an actor.
    __iter__ = None

    def watch(self, name: str, callback: Callable[[float, float], object]) -> Callable[[], None]:
        """Call `callback(old, new)` once for each settling in which a stat or pool changed.

        Returns a function that unsubscribes.
        """
        register = partial(self._observers.add_for_number, lambda: self[name])
        return self._bridge.listen(register, callback, "watch", self._record, name)

    def base(self, stat: str) -> float:
        """A stat before its modifiers."""
        slot = self._stat_slot(stat)
        base = stats.base_value(self._bridge.state, self._record, slot)
        return _as_int(base) if self._record.stats[slot].stat.is_integer else base

    def set_base(self, stat: str, value: float) -> None:
        """Set a stat's value before modifiers, replacing its formula."""
        slot = self._stat_slot(stat)
        is_integer = self._record.stats[slot].stat.is_integer
        amount = validation.exact(value, stat) if is_integer else validation.number(value, stat)
        self._bridge.noting(calls.SET_BASE, self, str(stat), amount).run(stats.set_base, self._record, slot, amount)

    def _ability(self, name: str) -> AbilityDef:
        return validation.named(self._bridge.state.library.abilities, name, "ability")

    def _target(self, target: Place | None) -> object:
        return None if target is None else self._bridge.place(target, "target")

    @property
    def abilities(self) -> dict[str, int]:
        """The name and level of each ability that the actor has, including those that active buffs grant."""
        return {ability.name: level for ability, level in charges.known(self._bridge.state, self._record).items()}

    @property
    def casting(self) -> Cast | None:
        """The cast or channel that keeps the actor busy, or `None`."""
        cast = self._record.cast
        return None if cast is None else Cast(self._bridge, cast)

    @property
    def casts(self) -> list[Cast]:
        """All of the actor's casts and channels in progress, concurrent ones too, oldest first."""
        return [Cast(self._bridge, cast) for cast in busy.running(self._record)]

    @property
    def recovery(self) -> float:
        """Seconds for which the `recovery` of its last cast still keeps the actor busy."""
        return busy.recovery_left(self._bridge.state, self._record) / SECOND

    @property
    def queued(self) -> str | None:
        """The name of the ability whose use is waiting in the actor's queue, or `None`."""
        hands = self._record.hands
        return None if hands is None or hands.queued is None else hands.queued.definition.name

    def recast_window(self, ability: str) -> float:
        """Seconds for which the ability may still be recast; 0 if its next use would be a first one."""
        return recasts.window_left(self._bridge.state, self._record, self._ability(ability)) / SECOND

    def release(self, ability: str, target: Place | None = None) -> None:
        """Release a held cast, at a new target if you give one, or finish a channel. Otherwise this does nothing."""
        definition, aim = self._ability(ability), self._target(target)
        self._bridge.noting(calls.RELEASE, self, definition.name, aim).run(
            releasing.release, self._record, definition, aim
        )

    def _terms(
        self, ability: AbilityDef, level: int | None, vars: Mapping[str, Any] | None, owned: bool
    ) -> Terms | None:
        if level is None and vars is None and owned is True:
            return None
        rank = 0 if level is None else validation.level(level)
        return Terms(rank, given_vars(self._bridge, ability, vars), validation.flag(owned, "owned"), [])

    def use(
        self,
        ability: str,
        target: Place | None = None,
        level: int | None = None,
        vars: Mapping[str, Any] | None = None,
        owned: bool = True,
    ) -> UseResult:
        """Use an ability. The result is false, with a `reason`, if it is refused.

        `level` and `vars` replace the actor's level and the ability's formulas. With `owned=False`, as for a card or a
        scroll, the actor need not have the ability, no charge is needed or spent, and the level defaults to 1.
        """
        # The last three are not keyword-only, as that would make every call slower.
        if level is None and vars is None and owned is True:
            return use_ability(self._bridge, self._record, ability, target)
        bridge = self._bridge
        definition, aim = self._ability(ability), self._target(target)
        terms = self._terms(definition, level, vars, owned)
        assert terms is not None
        bridge.noting(calls.USE, self, definition.name, aim, level=terms.level or None, vars=terms.given, owned=owned)
        return use_result(bridge, bridge.run(abilities.use_on_terms, self._record, definition, aim, terms), True)

    def can_use(
        self,
        ability: str,
        target: Place | None = None,
        *,
        level: int | None = None,
        vars: Mapping[str, Any] | None = None,
        owned: bool = True,
    ) -> UseResult:
        """Whether `use` would succeed, and if not, why. This changes nothing and uses no random numbers."""
        definition = self._ability(ability)
        aim = self._target(target)
        terms = self._terms(definition, level, vars, owned)
        return use_result(self._bridge, self._bridge.ask(abilities.ask, self._record, definition, aim, terms), False)

    def options(self) -> list[Choice]:
        """Every `(ability, target)` that `use` would accept now. A `point` ability is listed once for each enemy.

        The target is `None` where the actor would use an ability that needs no target on itself.
        """
        return list(map(self._choice, self._bridge.ask(plans.open_uses, self._record) or []))

    def choose(self) -> Choice | None:
        """The `(ability, target)` that the actor's plan would use now, or `None`. This changes nothing."""
        attempt = self._bridge.ask(plans.intent, self._record)
        return None if attempt is None else self._choice(attempt)

    def _choice(self, attempt: Attempt) -> Choice:
        is_aimless = attempt.target is self._record and not attempt.ability.needs_target
        return attempt.ability.name, None if is_aimless else as_point(self._bridge.wrap(attempt.target))

    def act(self) -> UseResult | None:
        """Carry out the first entry of the actor's plan that can be, and return `None` if there is none.

        After an `approach` the result has no `cast`. In its turn of a `Turns`, time passes until the cast is done and
        its projectiles have landed.
        """
        result: UseResult | None = self._bridge.act(self._record)
        return result

    def preview(
        self,
        ability: str,
        target: Place | None = None,
        *,
        seconds: float | None = None,
        samples: int = 60,
        calls: bool = False,
        level: int | None = None,
        vars: Mapping[str, Any] | None = None,
        owned: bool = True,
    ) -> Preview:
        """What `use` would do, up to the end of its projectiles and delays, or else in the next `seconds`.

        The use is played in forks of the world: once, or `samples` times with evenly spread rolls if anything is
        random. Your verbs and your functions for `call` are skipped. Pass `calls=True` to run them, if they change only
        the world that they are given.
        """
        definition = self._ability(ability)
        terms = self._terms(definition, level, vars, owned)
        return self._bridge.preview(self, definition, self._target(target), seconds, samples, calls, terms)

    def tooltip(
        self,
        ability: str,
        target: Actor | None = None,
        *,
        level: int | None = None,
        vars: Mapping[str, Any] | None = None,
        owned: bool = True,
        texts: Translation | None = None,
    ) -> Tooltip:
        """The ability's title and description, with the numbers that `use` would give it now."""
        name = self._ability(ability).name
        tooltip: Tooltip = self._bridge.ability_tooltip(name, self, level, target, 1, texts, vars, owned)
        return tooltip

    def cast(
        self, ability: str, target: Place | None = None, *, level: int = 1, vars: Mapping[str, Any] | None = None
    ) -> None:
        """Cast any ability at once, with no checks, cost or cooldown, as the `cast` action does."""
        definition = self._ability(ability)
        aim = self._target(target) or self._record
        rank = validation.level(level)
        given = given_vars(self._bridge, definition, vars)
        self._bridge.noting(calls.CAST, self, definition.name, aim, level=rank, vars=given).run(
            abilities.cast_free, self._record, definition, rank, aim, given
        )

    def cost(
        self,
        ability: str,
        target: Place | None = None,
        *,
        level: int | None = None,
        vars: Mapping[str, Any] | None = None,
        owned: bool = True,
    ) -> dict[str, float]:
        """What a use would now take from each pool, with the modifiers that are in force."""
        definition = self._ability(ability)
        terms = self._terms(definition, level, vars, owned)
        bill = self._bridge.ask(judging.bill_for, self._record, definition, self._target(target), terms)
        return bill or {}

    def cooldown(self, ability: str) -> float:
        """The time until the ability's next charge returns; 0 if it has all its charges."""
        return charges.cooldown_left(self._bridge.state, self._record, self._ability(ability))

    def full_cooldown(self, ability: str) -> float:
        """How long a whole cooldown would now take, for drawing the sweep on an icon. Never less than `cooldown`."""
        definition = self._ability(ability)
        return max(self.cooldown(ability), drafts.cooldown(self._bridge.state, self._record, definition))

    def lockout(self, ability: str) -> float:
        """The time until none of the groups in the ability's `lockout` is locked: in seconds, or a clock's events."""
        return charges.lock_left(self._bridge.state, self._record, self._ability(ability))

    def charges(self, ability: str) -> int:
        """How many charges of the ability the actor has now."""
        return int(min(charges.in_hand(self._bridge.state, self._record, self._ability(ability)), 1e300))

    def recharge(self, ability: TagLike, by: float = math.inf) -> None:
        """Shorten the cooldown of each ability that has this name or tag. By default every charge is restored."""
        tag = validation.tag(ability)
        seconds = validation.number(by, "by", endless=True)
        self._bridge.noting(calls.RECHARGE, self, tag, seconds).run(charges.hasten, self._record, tag, seconds)

    def grant(self, ability: str, level: int = 1) -> None:
        """Give the actor an ability, or change the level at which it has the ability."""
        definition, rank = self._ability(ability), validation.level(level)
        self._bridge.noting(calls.GRANT, self, definition.name, rank).run(charges.grant, self._record, definition, rank)

    def revoke(self, ability: str) -> None:
        """Take an ability away. This does not affect a cast in progress, or a buff that grants the ability."""
        definition = self._ability(ability)
        self._bridge.noting(calls.REVOKE, self, definition.name).run(charges.grant, self._record, definition, 0)

    def interrupt(self, reason: str = "interrupted") -> None:
        """Interrupt all of the actor's casts and channels. Handlers read `reason` as `event.reason`."""
        reason = validation.word(reason, "reason")
        self._bridge.noting(calls.INTERRUPT, self, reason).run(abilities.interrupt, self._record, reason)

    def revive(self, health: float) -> None:
        """Bring a dead actor back with this much health, unless it has been despawned."""
        amount = validation.number(health, "health", 0)
        self._bridge.noting(calls.REVIVE, self, amount).run(actors.revive, self._record, amount)

    def despawn(self) -> None:
        """Remove the actor from the world, without raising `died`. The handle stays readable."""
        self._bridge.noting(calls.DESPAWN, self).run(actors.despawn, self._record)

    def save(self) -> dict[str, Any]:
        """The actor, with its buffs, cooldowns and bound summons, as strict JSON data that `World.adopt` takes."""
        return self._bridge.save_actor(self._record)

    def leave(self) -> dict[str, Any]:
        """Return what `save` does, and take the actor out of the world. Its buffs go with it, and raise no event.

        If this raises because a handler failed, the actor has left all the same: call `leave` again to get the data.
        """
        if self._unclaimed is None or not self._record.frozen:
            self._unclaimed = self.save()
            self._bridge.send_away(self._record)
        data, self._unclaimed = self._unclaimed, None
        return data

    def __repr__(self) -> str:
        return f"<Actor {self.name!r} #{self.id}{' dead' if self.dead else ''}>"


# A point that the host gives may be any pair of numbers, such as a list or a game engine's vector.
Place = Actor | Projectile | Area | Collection[float]
Choice = tuple[str, Actor | Point | None]
