"""The living things of a world. They hold data; the rules that change them are in `rules`."""

from __future__ import annotations

from typing import Annotated, Any, Final, TypeVar, cast

from buffkit.clock import INF
from buffkit.declared import Age, Deadlines, Derived, Given, Moment, Saved, Transient
from buffkit.definitions.actors import ActorDef
from buffkit.definitions.base import Handler, HandlerTable
from buffkit.definitions.numbers import PoolDef, StatDef
from buffkit.definitions.senders import AbilityDef, AreaDef, EffectDef, ProjectileDef, SenderDef
from buffkit.geometry import Shape
from buffkit.state.paths import Course, Flight
from buffkit.state.schedule import Timer
from buffkit.tags import NO_TAGS

# Shared by every sender that has no vars; nothing is ever written to it.
NO_VARS: Final[list[object]] = []

# Shared by every actor for the lists that most never use, which the garbage collector would have to go through.
NONE_YET: Final[list[Any]] = []
# The same for dicts. Whoever adds to one of those first gives the actor its own if it is empty.
NO_ENTRIES: Final[dict[Any, Any]] = {}

T = TypeVar("T")
# By name, the position of each random stream.
Streams = dict[str, int]
# By slot, the value of each var.
Vars = list[object]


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

    __slots__ = ("base", "bonus", "buffs", "has_base", "is_inherited", "kept", "stamp", "stat", "value")

    def __init__(self, stat: StatDef) -> None:
        self.stat: Given[StatDef] = stat
        self.has_base: Saved[bool] = False
        # The base is the number that a definition in `actors` gives, so it follows a change of content.
        self.is_inherited: Saved[bool] = False
        self.base: Saved[float] = 0.0
        self.bonus: Saved[float] = 0.0
        self.buffs: Derived[list[BuffState] | None] = None
        self.value: Transient[float] = 0.0
        self.stamp: Derived[int] = -1
        # In a frozen actor: the value that its modifiers, rounding and bounds gave, if that is not its base.
        self.kept: Saved[float | None] = None


class Flow:
    """A pool had its `stored` and this `part` at `since`, and has moved at `rate` a second toward `limit`."""

    __slots__ = ("ends", "limit", "part", "rate", "since")

    def __init__(self) -> None:
        self.rate: Saved[float] = 0.0
        self.since: Saved[Moment] = 0
        # What the pool's rounding does not show.
        self.part: Saved[float] = 0.0
        self.limit: Saved[float] = 0.0
        # When it gets there, if ever.
        self.ends: Saved[Moment | None] = None


class PoolState:
    """`stored` was written when the maximum was `stored_high`; the rest hold while `stamp` equals the epoch."""

    __slots__ = ("flow", "high", "low", "pool", "stamp", "stored", "stored_high", "value")

    def __init__(self, pool: PoolDef) -> None:
        self.pool: Given[PoolDef] = pool
        self.stored: Saved[float] = 0.0
        self.stored_high: Saved[float] = INF
        # While it has one, its `stamp` never holds.
        self.flow: Saved[Flow | None] = None
        self.value: Transient[float] = 0.0
        self.low: Transient[float] = 0.0
        self.high: Transient[float] = INF
        self.stamp: Derived[int] = -1


class Innate:
    """An effect that an actor applies to itself at spawn, and the buff that came of it."""

    __slots__ = ("buff", "effect", "level")

    def __init__(self, effect: EffectDef, level: int, buff: BuffState | None = None) -> None:
        self.effect: Given[EffectDef] = effect
        self.level: Given[int] = level
        self.buff: Given[BuffState | None] = buff


class Blow:
    """Who and what took an actor's health."""

    __slots__ = ("sender", "source", "tags")

    def __init__(self, source: ActorState, sender: SenderState | None = None, tags: frozenset[str] = NO_TAGS) -> None:
        self.source: Saved[ActorState] = source
        self.sender: Saved[SenderState | None] = sender
        self.tags: Saved[frozenset[str]] = tags


class Hands:
    """What an actor's past input leaves pending. One that has never recovered, queued or recast has none."""

    __slots__ = ("finished", "gives_up", "queued", "recovers", "series_counts", "series_ends", "series_gaps")

    def __init__(self) -> None:
        # The cast that keeps it busy until it `recovers`.
        self.finished: Saved[SenderState | None] = None
        self.recovers: Saved[Moment] = 0
        # A cast that has not begun stands for the use that waits.
        self.queued: Saved[SenderState | None] = None
        self.gives_up: Saved[Moment] = 0
        # By an ability's `stream`: the casts of its series so far, and from and until when the next may come.
        self.series_counts: Saved[Streams] = {}
        self.series_gaps: Saved[Deadlines] = {}
        self.series_ends: Saved[Deadlines] = {}


class Press:
    """The input behind one cast, if its ability has rules for that. `number` is its place in a series of recasts."""

    __slots__ = (
        "held",
        "is_aimless",
        "is_aside",
        "is_borrowed",
        "is_holding",
        "is_released",
        "is_unattended",
        "number",
        "reach",
    )

    def __init__(self) -> None:
        self.number: Saved[int] = 1
        # It was used with `owned` false, so it spends no charge.
        self.is_borrowed: Saved[bool] = False
        # It is one of its caster's `side_casts`.
        self.is_aside: Saved[bool] = False
        self.is_holding: Saved[bool] = False
        self.held: Saved[float] = 0.0
        # The release came before there was a hold or a channel to end.
        self.is_released: Saved[bool] = False
        # A plan or a preview made it, so no release will come.
        self.is_unattended: Saved[bool] = False
        # It is queued, and was given no target.
        self.is_aimless: Saved[bool] = False
        # The range of its channel.
        self.reach: Saved[float] = INF


class BuffListener:
    __slots__ = ("buff", "handler")

    def __init__(self, buff: BuffState, handler: Handler) -> None:
        self.buff = buff
        self.handler = handler


class Hearers(BuffListener):
    """An actor's listeners for one type of event: this one alone, or else the whole `crowd`.

    An actor's are chained by `next`. Next to a dict of lists, that is a third of the objects to reach, fork and free.
    """

    __slots__ = ("crowd", "event", "next")

    def __init__(self, buff: BuffState, handler: Handler, event: int, next: Hearers | None) -> None:
        self.buff = buff
        self.handler = handler
        self.event = event
        self.next = next
        self.crowd: list[BuffListener] | None = None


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
        "birth",
        "blow",
        "buff_index",
        "buffs",
        "buffs_changed",
        "cast",
        "clock_lost",
        "clocked",
        "course",
        "crossing",
        "dead",
        "definition",
        "departed",
        "epoch",
        "facing",
        "fleeting",
        "frozen",
        "gaze_x",
        "gaze_y",
        "gone",
        "guarded",
        "handle",
        "hands",
        "health",
        "hearers",
        "hearing",
        "home",
        "id",
        "immunities",
        "innate",
        "leg",
        "lifetime",
        "limited",
        "locks",
        "motions",
        "name",
        "observed",
        "own_team",
        "player",
        "pools",
        "pulse",
        "radius",
        "rated",
        "readers",
        "recharges",
        "seems_alive",
        "side_casts",
        "stats",
        "streams",
        "summoner",
        "tags",
        "team",
        "ties",
        "undying",
        "unsettled",
        "waiting",
        "walks_as",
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
        self.id: Given[int] = id
        self.health: Given[PoolState] = health
        self.epoch: Transient[int] = 0
        self.hearers: Derived[Hearers | None] = None
        # The built-in events that it has `hearers` for, as bits.
        self.hearing: Derived[int] = 0
        # The bridge of the world that owns this actor; used to reject handles from other worlds.
        self.home: Transient[object] = None
        self.handle: Transient[object] = None
        self.immunities: Derived[list[BuffState]] = NONE_YET
        self.dead: Saved[bool] = False
        self.observed: Transient[bool] = False
        self.cast: Derived[CastState | None] = None
        # While it has one, (x, y) is where its present line began: read its position with `space.locate`.
        self.course: Saved[Course | None] = None
        # The casts that run without keeping it busy, oldest first.
        self.side_casts: Derived[list[CastState]] = NONE_YET
        self.readers: Derived[dict[int, ActorState]] = NO_ENTRIES
        self.buffs: Derived[list[BuffState]] = []
        self.stats: Saved[list[StatState]] = stats

        self.name: Annotated[Saved[str], {"default": ""}] = name
        self.definition: Given[ActorDef] = definition
        self.team: Saved[str | None] = None
        # While a buff sets its team: see `rules.teams`.
        self.own_team: Saved[str | None] = None
        self.tags: Saved[frozenset[str]] = NO_TAGS
        self.x: Saved[float] = 0.0
        self.y: Saved[float] = 0.0
        self.radius: Saved[float] = 0.5
        self.leg: Derived[Timer | None] = None
        self.crossing: Derived[Timer | None] = None
        self.pulse: Derived[Timer | None] = None
        # It faces along its gaze, which a cast or a walk sets. If that is 0, it faces as it was last told in degrees.
        self.facing: Saved[float] = 0.0
        self.gaze_x: Saved[float] = 0.0
        self.gaze_y: Saved[float] = 0.0
        # The key of its `walk_speed` in the library, if a scenario gave it one: a save keeps no such definition.
        self.walks_as: Saved[str | None] = None
        self.lifetime: Derived[Timer | None] = None
        # Its death has been dealt with; `gone` means despawned.
        self.departed: Saved[bool] = False
        self.gone: Saved[bool] = False
        # It is in another world, and here keeps the numbers that it last had: see `rules.freezing`.
        self.frozen: Saved[bool] = False
        # It stands in for a living actor. No rule reaches it, as it is `dead`, but it does not read as dead.
        self.seems_alive: Saved[bool] = False
        self.pools: Saved[list[PoolState]] = pools
        self.innate: Saved[list[Innate]] = []
        self.abilities: Saved[dict[AbilityDef, int]] = {}
        self.recharges: Saved[dict[AbilityDef, Recharge]] = {}
        self.locks: Saved[Deadlines] = {}
        self.hands: Saved[Hands | None] = None
        # The timer of its queued use.
        self.waiting: Derived[Timer | None] = None
        # What took its health to 0, while a buff keeps it alive there.
        self.blow: Saved[Blow | None] = None
        self.summoner: Saved[ActorState | None] = None
        self.streams: Saved[Streams] = {}
        # Once it has been adopted: the seed of its first world and its id there, from which its streams start.
        self.birth: Saved[str | None] = None
        # Buffs up to this age were on its clock when it died, and count their owners' events even if it is revived.
        self.clock_lost: Saved[Age] = 0
        # A question for it makes the world wait. This says who answers, not how, so it is no part of the checksum.
        self.player: Saved[bool] = False

        # Indexes, which follow from the fields above.
        self.guarded: Derived[list[BuffState]] = NONE_YET
        self.undying: Derived[list[BuffState]] = NONE_YET
        self.motions: Derived[list[BuffState]] = NONE_YET
        self.rated: Derived[list[Timed]] = NONE_YET
        self.clocked: Derived[dict[int, Timed]] = NO_ENTRIES
        self.limited: Derived[dict[SenderDef, list[SenderState]]] = NO_ENTRIES
        self.buff_index: Derived[BuffIndex | None] = None
        self.ties: Derived[dict[int, SenderState] | None] = None
        self.fleeting: Derived[SenderState | None] = None

        # Live values: see `state.live`.
        self.unsettled: Derived[bool] = False

        # The host's side.
        self.buffs_changed: Transient[bool] = False

    def start_over(self, blank: ActorState) -> None:
        """Take the definition and numbers of a blank actor of another content. The host's handle stays good."""
        self.definition = blank.definition
        self.stats = blank.stats
        self.pools = blank.pools
        self.health = blank.health
        self.epoch += 1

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
        self.id: Saved[Age] = 0
        self.origin: Saved[Moment] = 0
        self.elapsed: Saved[float] = 0.0
        self.rate: Saved[float] = 1.0
        self.expires: Saved[float] = INF
        self.last_tick: Saved[float] = 0.0
        self.period: Saved[float] = INF
        self.tick_timer: Derived[Timer | None] = None
        self.expiry_timer: Derived[Timer | None] = None
        self.counter: Derived[ActorState | None] = None
        self.skips: Saved[bool] = False


class ScriptState:
    """A sender's script: the host's object, and handlers that call it."""

    __slots__ = ("instance", "table")

    def __init__(self, instance: object, table: HandlerTable) -> None:
        self.instance = instance
        self.table = table


class SenderState(Timed):
    """`ended` is true until it joins the world, and again after it leaves. Only a buff's `owner` is not its caster."""

    __slots__ = ("caster", "cooldowns", "definition", "ended", "level", "links", "owner", "parent", "script", "vars")

    def __init__(self, definition: SenderDef, caster: ActorState, level: int = 1) -> None:
        # Not `super()`, here and in the commonest records: uncompiled, that is a fifth of the cost of making one.
        Timed.__init__(self)
        self.definition: Given[SenderDef] = definition
        self.vars: Saved[Vars] = NO_VARS
        self.script: Annotated[Saved[ScriptState | None], {"name": "host"}] = None
        self.caster: Saved[ActorState] = caster
        self.owner: Saved[ActorState] = caster
        self.level: Saved[int] = level
        self.ended: Annotated[Saved[bool], {"default": False}] = True
        self.parent: Saved[SenderState | None] = None
        self.links: Derived[dict[int, SenderState] | None] = None
        self.cooldowns: Saved[Deadlines | None] = None

    def redefine(self, definition: SenderDef) -> None:
        """Take another content's definition. The host's handles stay good."""
        self.definition = definition

    def __str__(self) -> str:
        return f"the {self.definition.kind} {self.definition.name}"


class Dose:
    """Stacks that share a timer, under `expire: each`."""

    __slots__ = ("expires", "stacks")

    def __init__(self, stacks: float = 1.0, expires: float = INF) -> None:
        self.stacks: Saved[float] = stacks
        self.expires: Saved[float] = expires


class BuffState(SenderState):
    """`active` holds while `stamp` equals the owner's epoch."""

    __slots__ = (
        "active",
        "doses",
        "duration",
        "effect",
        "max_stacks",
        "stacks",
        "stamp",
        "ticking",
        "user_data",
        "was_active",
    )

    def __init__(
        self, effect: EffectDef, owner: ActorState, caster: ActorState, level: int = 1, stacks: float = 1.0
    ) -> None:
        SenderState.__init__(self, effect, caster, level)
        self.effect: Given[EffectDef] = effect
        self.owner = owner
        self.stacks: Saved[float] = stacks
        self.max_stacks: Saved[float] = INF
        self.duration: Saved[float] = INF
        self.doses: Saved[list[Dose] | None] = None
        self.ticking: Derived[int] = BETWEEN_TICKS
        self.active: Derived[bool] = True
        self.was_active: Transient[bool] = True
        self.user_data: Transient[object] = None
        self.stamp: Derived[int] = -1

    def redefine(self, definition: SenderDef) -> None:
        super().redefine(definition)
        self.effect = cast(EffectDef, definition)


class CastState(SenderState):
    """One use of an ability. `target` is an actor or a point; `tick_timer` also times the cast time."""

    __slots__ = ("ability", "channelling", "modifiers", "press", "target")

    def __init__(self, ability: AbilityDef, caster: ActorState, level: int = 1, target: object = None) -> None:
        SenderState.__init__(self, ability, caster, level)
        self.ability: Given[AbilityDef] = ability
        self.target: Saved[object] = target
        self.channelling: Saved[bool] = False
        self.press: Saved[Press | None] = None
        # Those that were in force when it started: see `rules.ability_modifiers`.
        self.modifiers: Saved[dict[str, object] | None] = None

    def redefine(self, definition: SenderDef) -> None:
        super().redefine(definition)
        self.ability = cast(AbilityDef, definition)


class Recharge(Timed):
    """The `spent` charges of one actor's ability. `cast` is the latest use, in which each cooldown is evaluated."""

    __slots__ = ("cast", "spent")

    def __init__(self, cast: CastState) -> None:
        Timed.__init__(self)
        self.cast: Given[CastState] = cast
        self.spent: Saved[int] = 1


class ProjectileState(SenderState):
    """It left (x, y) at `origin` along (dx, dy). `tick_timer` times its touching `victim`."""

    __slots__ = (
        "aim",
        "crossing",
        "dx",
        "dy",
        "flight",
        "last_speed",
        "leg",
        "passed",
        "pierce",
        "projectile",
        "quarry",
        "radius",
        "range",
        "riders",
        "spared",
        "speed",
        "touching",
        "turned",
        "upcoming",
        "victim",
        "x",
        "y",
    )

    def __init__(self, projectile: ProjectileDef, caster: ActorState, level: int = 1, aim: object = None) -> None:
        super().__init__(projectile, caster, level)
        self.projectile: Given[ProjectileDef] = projectile
        self.aim: Saved[object] = aim
        self.quarry: Saved[ActorState | None] = None
        self.spared: Saved[ActorState | None] = None
        self.victim: Saved[ActorState | None] = None
        # While its `impact.in` and `hit` are being delivered: to whom, and whether they have redirected it.
        self.touching: Derived[ActorState | None] = None
        # Once it has pierced many: when it touches each actor ahead, and who, the first last.
        self.upcoming: Derived[list[tuple[int, int, ActorState]] | None] = None
        self.turned: Derived[bool] = False
        self.passed: Saved[set[int]] = set()
        self.x: Saved[float] = 0.0
        self.y: Saved[float] = 0.0
        self.dx: Saved[float] = 1.0
        self.dy: Saved[float] = 0.0
        self.speed: Saved[float] = 0.0
        # While its last events are being delivered: the speed that it had.
        self.last_speed: Derived[float] = 0.0
        self.radius: Saved[float] = 0.0
        self.range: Saved[float] = INF
        self.pierce: Saved[float] = 1.0
        self.flight: Saved[Flight | None] = None
        self.leg: Derived[Timer | None] = None
        self.crossing: Derived[Timer | None] = None
        # The areas that follow it. The list is replaced, never changed.
        self.riders: Derived[list[AreaState]] = NONE_YET

    def redefine(self, definition: SenderDef) -> None:
        super().redefine(definition)
        self.projectile = cast(ProjectileDef, definition)


class AreaState(SenderState):
    """`members` have had their `enter` and not yet their `exit`. It is `open` to them once `created` is over."""

    __slots__ = (
        "anchor",
        "area",
        "auras",
        "carrier",
        "caught",
        "grows_since",
        "growth",
        "is_carried",
        "members",
        "open",
        "reoffer",
        "shape",
        "x",
        "y",
    )

    def __init__(self, area: AreaDef, caster: ActorState, level: int = 1, x: float = 0.0, y: float = 0.0) -> None:
        super().__init__(area, caster, level)
        self.area: Given[AreaDef] = area
        self.x: Saved[float] = x
        self.y: Saved[float] = y
        self.anchor: Saved[ActorState | None] = None
        # The projectile that it follows.
        self.carrier: Saved[SenderState | None] = None
        # `shape` is as it was at `grows_since`.
        self.shape: Saved[Shape] = Shape()
        self.growth: Saved[float] = 0.0
        self.grows_since: Saved[Moment] = 0
        # The ids of the projectiles that have had their `caught` and not yet their `freed`.
        self.caught: Saved[set[int]] = set()
        self.open: Derived[bool] = False
        self.members: Saved[dict[int, ActorState]] = {}
        # Its parent has placed it, by its effect's `area`.
        self.is_carried: Saved[bool] = False
        self.reoffer: Derived[Timer | None] = None
        self.auras: Derived[dict[int, BuffState]] = {}

    def redefine(self, definition: SenderDef) -> None:
        super().redefine(definition)
        self.area = cast(AreaDef, definition)


def age(thing: Timed) -> int:
    return thing.id
