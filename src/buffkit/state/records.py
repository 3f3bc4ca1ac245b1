"""The living things of a world. They hold data; the rules that change them are in `rules`."""

from __future__ import annotations

from typing import Any, Final, TypeVar, cast

from buffkit.clock import INF
from buffkit.definitions.actors import ActorDef
from buffkit.definitions.base import Handler, HandlerTable
from buffkit.definitions.numbers import PoolDef, StatDef
from buffkit.definitions.senders import AbilityDef, AreaDef, EffectDef, ProjectileDef, SenderDef
from buffkit.geometry import Shape
from buffkit.state.schedule import Timer
from buffkit.tags import NO_TAGS

# Shared by every sender that has no vars; nothing is ever written to it.
NO_VARS: Final[list[object]] = []

# Shared by every actor for the lists that most never use, which the garbage collector would have to go through.
NONE_YET: Final[list[Any]] = []

T = TypeVar("T")


def appended(items: list[T], item: T) -> list[T]:
    """The only way to add to a list that may be `NONE_YET`."""
    if not items:
        return [item]
    items.append(item)
    return items


BETWEEN_TICKS: Final = 0
IN_TICK: Final = 1
IN_PARTIAL_TICK: Final = 2


class StatState:
    """`value` holds while `stamp` equals the actor's epoch. `base`, once set, replaces the stat's formula."""

    __slots__ = ("base", "bonus", "buffs", "has_base", "is_inherited", "stamp", "stat", "value")

    def __init__(self, stat: StatDef) -> None:
        self.stat = stat
        self.has_base = False
        # The base is the number that a definition in `actors` gives, so it follows a change of content.
        self.is_inherited = False
        self.base = 0.0
        self.bonus = 0.0
        self.buffs: list[BuffState] | None = None
        self.value = 0.0
        self.stamp = -1


class PoolState:
    """`stored` was written when the maximum was `stored_high`; the rest hold while `stamp` equals the epoch."""

    __slots__ = ("high", "low", "pool", "stamp", "stored", "stored_high", "value")

    def __init__(self, pool: PoolDef) -> None:
        self.pool = pool
        self.stored = 0.0
        self.stored_high = INF
        self.value = 0.0
        self.low = 0.0
        self.high = INF
        self.stamp = -1


class Innate:
    """An effect that an actor applies to itself at spawn, and the buff that came of it."""

    __slots__ = ("buff", "effect", "level")

    def __init__(self, effect: EffectDef, level: int) -> None:
        self.effect = effect
        self.level = level
        self.buff: BuffState | None = None


class Blow:
    """Who and what took an actor's health."""

    __slots__ = ("sender", "source", "tags")

    def __init__(self, source: ActorState, sender: SenderState | None, tags: frozenset[str]) -> None:
        self.source = source
        self.sender = sender
        self.tags = tags


class Listener:
    __slots__ = ("buff", "handler")

    def __init__(self, buff: BuffState, handler: Handler) -> None:
        self.buff = buff
        self.handler = handler


class BuffIndex:
    """See `state.buff_index`. `pruned` says how many of the `filed` buffs had ended when a shelf was last cleared."""

    __slots__ = ("filed", "newest", "pruned", "shelves")

    def __init__(self) -> None:
        self.shelves: dict[object, list[BuffState]] = {}
        self.pruned: dict[object, int] = {}
        self.filed = 0
        self.newest = 0


class ActorState:
    """`id` is its place in spawn order; the environment's is 0."""

    __slots__ = (
        "abilities",
        "blow",
        "buff_index",
        "buffs",
        "buffs_changed",
        "cast",
        "clocked",
        "dead",
        "definition",
        "departed",
        "epoch",
        "gone",
        "guarded",
        "handle",
        "health",
        "hearing",
        "home",
        "id",
        "immunities",
        "innate",
        "lifetime",
        "limited",
        "listeners",
        "locks",
        "name",
        "observed",
        "pools",
        "radius",
        "rated",
        "readers",
        "recharges",
        "stats",
        "streams",
        "summoner",
        "tags",
        "team",
        "ties",
        "undying",
        "unsettled",
        "x",
        "y",
    )

    def __init__(
        self,
        id: int,
        name: str,
        definition: ActorDef,
        stats: list[StatState],
        pools: list[PoolState],
        health: PoolState,
    ) -> None:
        # What the fast paths read comes first: compiled, it then lies in one or two lines of the cache.
        self.id = id
        self.health = health
        self.epoch = 0
        # The built-in events among the keys of `listeners`, as bits.
        self.hearing = 0
        # What stands for its world in the handle, by which one from another world is told.
        self.home: object = None
        self.immunities: list[BuffState] = NONE_YET
        self.dead = False
        self.observed = False
        self.cast: CastState | None = None
        self.buffs: list[BuffState] = []
        self.stats = stats

        self.name = name
        self.definition = definition
        self.team: str | None = None
        self.tags = NO_TAGS
        self.x = 0.0
        self.y = 0.0
        self.radius = 0.5
        self.summoner: ActorState | None = None
        self.lifetime: Timer | None = None
        # Its death has been dealt with; `gone` means despawned.
        self.departed = False
        self.gone = False
        self.pools = pools
        self.innate: list[Innate] = []
        self.abilities: dict[AbilityDef, int] = {}
        self.recharges: dict[AbilityDef, Recharge] = {}
        self.locks: dict[str, int] = {}
        # What took its health to 0, while a buff keeps it alive there.
        self.blow: Blow | None = None
        self.streams: dict[str, int] = {}

        # Indexes, which follow from the fields above.
        self.listeners: dict[int, list[Listener]] = {}
        self.guarded: list[BuffState] = NONE_YET
        self.undying: list[BuffState] = NONE_YET
        self.rated: list[Timed] = NONE_YET
        self.clocked: dict[int, Timed] = {}
        self.limited: dict[SenderDef, list[SenderState]] = {}
        self.buff_index: BuffIndex | None = None
        self.ties: dict[int, SenderState] | None = None

        # Live values: see `state.live`.
        self.readers: dict[int, ActorState] = {}
        self.unsettled = False

        # The host's side.
        self.handle: object = None
        self.buffs_changed = False

    def start_over(self, blank: ActorState) -> None:
        """Become a blank actor of another content, but stay the one that the host's handle points to."""
        self.definition = blank.definition
        self.stats = blank.stats
        self.pools = blank.pools
        self.health = blank.health
        self.lifetime = None
        self.cast = None
        self.hearing = 0
        self.buff_index = None
        self.ties = None
        self.epoch += 1
        for held in (self.buffs, self.innate, self.guarded, self.immunities, self.undying, self.rated):
            held.clear()
        for index in (
            self.abilities,
            self.recharges,
            self.streams,
            self.listeners,
            self.clocked,
            self.limited,
            self.readers,
        ):
            index.clear()

    def title(self) -> str:
        definition = self.definition
        return self.name if definition.title == definition.name else definition.title

    def __str__(self) -> str:
        return self.name


class Timed:
    """Something with a time of its own, in which its deadlines are kept as units.

    Own time was `elapsed` at the world time `origin` and has run at `rate` since. On a clock the rate is 0, and each
    count by `counter` adds one second's worth. `id` is its age: all senders are numbered in one series.
    """

    __slots__ = (
        "counter",
        "elapsed",
        "expires",
        "expiry_timer",
        "id",
        "last_tick",
        "origin",
        "period",
        "rate",
        "skips",
        "tick_timer",
    )

    def __init__(self) -> None:
        self.id = 0
        self.origin = 0
        self.elapsed = 0.0
        self.rate = 1.0
        self.expires = INF
        self.last_tick = 0.0
        self.period = INF
        self.tick_timer: Timer | None = None
        self.expiry_timer: Timer | None = None
        self.counter: ActorState | None = None
        self.skips = False


class ScriptState:
    """A sender's script: the host's object, and handlers that call it."""

    __slots__ = ("instance", "table")

    def __init__(self, instance: object, table: HandlerTable) -> None:
        self.instance = instance
        self.table = table


class SenderState(Timed):
    """`ended` is true until it joins the world, and again after it leaves. Only a buff's `owner` is not its caster."""

    __slots__ = ("caster", "cooldowns", "definition", "ended", "level", "links", "owner", "parent", "script", "vars")

    def __init__(self, definition: SenderDef, caster: ActorState, level: int) -> None:
        # Not `super()`, here and in a buff: uncompiled, that is a fifth of the cost of making one.
        Timed.__init__(self)
        self.definition = definition
        self.caster = caster
        self.owner = caster
        self.level = level
        self.vars = NO_VARS
        self.ended = True
        self.parent: SenderState | None = None
        self.links: dict[int, SenderState] | None = None
        self.cooldowns: dict[str, int] | None = None
        self.script: ScriptState | None = None

    def start_over(self, definition: SenderDef) -> None:
        """Take another content's definition and leave every index, but stay what the host's handles point to."""
        self.definition = definition
        self.tick_timer = None
        self.expiry_timer = None
        self.counter = None
        self.links = None
        self.script = None

    def __str__(self) -> str:
        return f"the {self.definition.kind} {self.definition.name}"


class Dose:
    """Stacks that share a timer, under `expire: each`."""

    __slots__ = ("expires", "stacks")

    def __init__(self, stacks: float, expires: float) -> None:
        self.stacks = stacks
        self.expires = expires


class BuffState(SenderState):
    """`active` holds while `stamp` equals the owner's epoch. `linger` is set while an aura outlasts an exit."""

    __slots__ = (
        "active",
        "doses",
        "duration",
        "effect",
        "linger",
        "max_stacks",
        "stacks",
        "stamp",
        "ticking",
        "was_active",
    )

    def __init__(self, effect: EffectDef, owner: ActorState, caster: ActorState, level: int, stacks: float) -> None:
        SenderState.__init__(self, effect, caster, level)
        self.effect = effect
        self.owner = owner
        self.stacks = stacks
        self.max_stacks = INF
        self.duration = INF
        self.doses: list[Dose] | None = None
        self.linger: Timer | None = None
        self.ticking = BETWEEN_TICKS
        self.active = True
        self.was_active = True
        self.stamp = -1

    def start_over(self, definition: SenderDef) -> None:
        super().start_over(definition)
        self.effect = cast(EffectDef, definition)
        self.linger = None
        self.active = True


class CastState(SenderState):
    """One use of an ability. `target` is an actor or a point; `tick_timer` also times the cast time."""

    __slots__ = ("ability", "channelling", "target")

    def __init__(self, ability: AbilityDef, caster: ActorState, level: int, target: object) -> None:
        super().__init__(ability, caster, level)
        self.ability = ability
        self.target = target
        self.channelling = False

    def start_over(self, definition: SenderDef) -> None:
        super().start_over(definition)
        self.ability = cast(AbilityDef, definition)


class Recharge(Timed):
    """The `spent` charges of one actor's ability. `cast` is the latest use, in which each cooldown is evaluated."""

    __slots__ = ("cast", "spent")

    def __init__(self, cast: CastState) -> None:
        super().__init__()
        self.cast = cast
        self.spent = 0


class ProjectileState(SenderState):
    """It left (x, y) at `origin` along (dx, dy). `tick_timer` times its touching `victim`."""

    __slots__ = (
        "aim",
        "dx",
        "dy",
        "passed",
        "pierce",
        "projectile",
        "quarry",
        "radius",
        "range",
        "spared",
        "speed",
        "touching",
        "turned",
        "victim",
        "x",
        "y",
    )

    def __init__(self, projectile: ProjectileDef, caster: ActorState, level: int, aim: object) -> None:
        super().__init__(projectile, caster, level)
        self.projectile = projectile
        self.aim = aim
        self.quarry: ActorState | None = None
        self.spared: ActorState | None = None
        self.victim: ActorState | None = None
        # While its `impact.in` and `hit` are being delivered: to whom, and whether they have redirected it.
        self.touching: ActorState | None = None
        self.turned = False
        self.passed: set[int] = set()
        self.x = 0.0
        self.y = 0.0
        self.dx = 1.0
        self.dy = 0.0
        self.speed = 0.0
        self.radius = 0.0
        self.range = INF
        self.pierce = 1.0

    def start_over(self, definition: SenderDef) -> None:
        super().start_over(definition)
        self.projectile = cast(ProjectileDef, definition)


class AreaState(SenderState):
    """`members` have had their `enter` and not yet their `exit`. It is `open` to them once `created` is over."""

    __slots__ = ("anchor", "area", "auras", "members", "open", "shape", "x", "y")

    def __init__(self, area: AreaDef, caster: ActorState, level: int, x: float, y: float) -> None:
        super().__init__(area, caster, level)
        self.area = area
        self.x = x
        self.y = y
        self.anchor: ActorState | None = None
        self.shape = Shape(0.0, 360.0, 0.0, 0.0, False)
        self.open = False
        self.members: dict[int, ActorState] = {}
        self.auras: dict[int, BuffState] = {}

    def start_over(self, definition: SenderDef) -> None:
        super().start_over(definition)
        self.area = cast(AreaDef, definition)
        self.auras = {}


def age(thing: Timed) -> int:
    return thing.id
