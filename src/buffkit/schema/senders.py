"""The fields of effects, abilities, projectiles and areas."""

from __future__ import annotations

from buffkit.schema.common import (
    CLOCK,
    COUNT,
    FLAG,
    LIVE,
    LIVE_CONDITION,
    NOT_NEGATIVE,
    NUMBER,
    POSITIVE,
    SENDER,
    TESTED_TAGS,
    VISIBLE,
    WORD,
    inheritance,
    modifier,
)
from buffkit.schema.kinds import Actions, Choice, Expr, Field, Many, MapOf, Number, Record, Ref, Text

_TIMERS = ("timers",)
_VARS = ("vars",)
_LIMIT = Field(
    "limit", NUMBER, "How many one caster may have at a time. The oldest are ended as `evicted` to make room."
)


def _requirement(name: str, hidden: tuple[str, ...]) -> Record:
    fields = (
        Field("if", Expr("condition", hides=hidden), "What must be true.", required=True),
        Field("message", Text(), "The text of the refusal. As in a description, a formula in braces shows its value."),
    )
    return Record(name, fields, "A condition, and what to say when it is false.", short="if", annotates=True)


EFFECT_REQUIREMENT = _requirement("effect requirement", _TIMERS)
ABILITY_REQUIREMENT = _requirement("ability requirement", _VARS)

MERGE = Record(
    "merge",
    (
        Field(
            "max_stacks",
            COUNT,
            "The maximum number of stacks; may be `inf`. It is evaluated for each new application.",
            1,
        ),
        Field("per", Choice(("owner", "caster")), "With `caster`, each caster has a buff of its own.", "owner"),
        Field(
            "refresh",
            Expr(merging=True, words=("longest", "reset", "keep", "extend")),
            "The time left after a merge: the `longest` of old and new, `reset` to the new duration, `keep` the old "
            "time, `extend` it by the new duration, or a formula.",
            "longest",
        ),
        Field(
            "vars",
            MapOf(Expr("value", merging=True), keys="vars"),
            "How to combine vars, instead of taking the new application's. A bare name is the existing buff's var, "
            "and `new.<name>` is the new application's.",
        ),
        Field("restart_period", FLAG, "Whether a merge starts the period again, or keeps the tick rhythm.", False),
        Field(
            "expire",
            Choice(("all", "one", "each")),
            "What happens when time runs out. With `all` the buff ends. With `one` it loses one stack and the "
            "duration starts again. With `each`, the stacks of each application have their own timer.",
            "all",
        ),
        Field(
            "at_limit",
            Choice(("refresh", "deny")),
            "With `deny`, applying to a buff at `max_stacks` raises `stack_overflow` and does nothing else.",
            "refresh",
        ),
    ),
    "How an application joins a buff that is already there.",
    switch=True,
)

MODIFIER = modifier(
    "modifier",
    LIVE,
    "A change to one stat, or to one number of an ability. It is not multiplied by stacks unless its formula says so.",
    "that of the newest buff wins",
)

STRONGEST = Record(
    "strongest",
    (
        Field("group", WORD, "A name shared by the effects that compete.", required=True),
        Field("by", LIVE, "Its strength. Ties go to the oldest.", required=True),
    ),
    "Among an owner's buffs in one group, only the strongest whose `while` is true is active.",
)

SHIELD = Record(
    "shield",
    (
        Field(
            "amount",
            Expr(hides=(*_TIMERS, "shield")),
            "How much it can absorb. The var `shield` holds what is left.",
            required=True,
        ),
        Field("if", Expr("condition", event="damage.absorb"), "Which damage it absorbs."),
        Field("order", Number(), "Its `order` among the listeners of `damage.absorb`. Lower goes first.", 0),
    ),
    "Damage that the buff absorbs. At 0 the buff ends as `depleted`.",
    short="amount",
)

MOTION = Record(
    "motion",
    (
        Field(
            "to",
            Expr("place", hides=_TIMERS),
            "A point, or an actor to chase. It is read when the effect is applied.",
            required=True,
        ),
        Field("speed", Expr(bound="at least 0", live=True), "The distance covered in a second.", required=True),
        Field(
            "within",
            Expr(bound="at least 0", hides=_TIMERS),
            "How near the owner's centre must come. It is read when the effect is applied.",
            0,
        ),
        Field("stay", FLAG, "The buff does not end on arrival, and keeps its owner there.", False),
        Field("through_walls", FLAG, "Walls and other obstacles do not stop it.", False),
    ),
    "A straight movement of the buff's owner. The buff ends as `arrived`, `blocked` or `lost`.",
)

# An instant effect has none of these.
LASTING_EFFECT = (
    Field("duration", Expr(bound="above 0", hides=_TIMERS), "How long it lasts. Without this it is permanent."),
    Field(
        "period", POSITIVE, "The time between `period` events. It is evaluated at creation, and again after each tick."
    ),
    Field("tick_at_start", FLAG, "Adds an extra tick just after `created`.", False),
    Field("partial", FLAG, "At expiry, an unfinished period gives a last tick, with `event.fraction` below 1.", False),
    Field("clock", CLOCK, "Measures duration and period in occurrences of this event, instead of seconds."),
    Field("rate", LIVE, "How fast its own time runs: at 2, duration and periods pass twice as fast. By default 1."),
    Field(
        "merge",
        MERGE,
        "How a new application joins an existing buff; `true` uses all the defaults. Without this, each "
        "application is a separate buff.",
    ),
    _LIMIT,
    Field("modify", MapOf(MODIFIER, keys="stats"), "Changes to the owner's stats."),
    Field(
        "modify_abilities",
        MapOf(MapOf(MODIFIER, keys="ability numbers"), keys="ability tags"),
        "For an ability's name or tag, changes to its `cost.<pool>`, `cooldown`, `cast_time`, `range`, `charges`, "
        "`rate`, `level` or `vars.<name>`.",
    ),
    Field(
        "uses",
        Expr(bound="at least 1", hides=(*_TIMERS, "uses", "shield")),
        "Each use of an ability that it modifies takes one, and at 0 it ends as `spent`. The var `uses` holds how "
        "many are left.",
    ),
    Field("while", LIVE_CONDITION, "The buff is dormant while this is false."),
    Field("strongest", STRONGEST, "The buff is dormant unless it is the strongest of its group."),
    Field("until", LIVE_CONDITION, "The buff ends once this is true."),
    Field(
        "immune",
        TESTED_TAGS,
        "Effects and damage with these tags are refused. Buffs that the owner already has are not removed.",
    ),
    Field("suppress", TESTED_TAGS, "Its owner's other buffs that have one of these tags are dormant."),
    Field(
        "untargetable",
        FLAG,
        "Enemies cannot use an ability on its owner, their casts at it are interrupted, and their homing projectiles "
        "are `lost`. Areas still reach it.",
        False,
    ),
    Field(
        "team",
        Expr("value", hides=_TIMERS),
        "The team that its owner is on, such as `caster.team`. It is evaluated when the effect is applied, and the "
        "newest buff wins.",
    ),
    Field("area", Ref("areas"), "An area that follows its living owner, cast by the owner, at the buff's level."),
    Field("shield", SHIELD, "An amount of damage to absorb."),
    Field("grants", Many(Ref("abilities")), "Abilities that the owner may use, at the buff's level."),
    Field("motion", MOTION, "Carries the owner to a point or after an actor, as a dash or a knockback does."),
    Field("undying", FLAG, "While it is active, its owner stays alive at 0 health.", False),
    Field("survives_death", FLAG, "The buff stays when its owner dies.", False),
    Field(
        "offline",
        Choice(("run", "pause", "end")),
        "What the time for which its owner was in no world does to it: its time runs, stands still, or ends at once.",
        "run",
    ),
)

EFFECT = Record(
    "effect",
    (
        *SENDER,
        inheritance("effects"),
        VISIBLE,
        Field("id", Number(whole=True), "Its integer id. By default, the CRC-32 of its UTF-8 name."),
        Field("requires", EFFECT_REQUIREMENT, "A condition for applying it."),
        Field(
            "do",
            Actions(event="created"),
            "Makes the effect instant: these actions run as its `created` event, and no buff is made.",
        ),
        *LASTING_EFFECT,
    ),
    "Something applied to an actor. Unless it is instant, it stays on that actor as a buff.",
)

CHANNEL = Record(
    "channel",
    (
        Field("duration", POSITIVE, "How long it lasts. Without this it lasts until it is released or interrupted."),
        Field("range", NOT_NEGATIVE, "It is interrupted as `range` at the instant that its target is further away."),
        Field("period", POSITIVE, "The time between `period` events."),
        Field("clock", CLOCK, "Measures duration and period in occurrences of this event, instead of seconds."),
    ),
    "The time for which the caster stays busy after `cast`.",
)

HOLD = Record(
    "hold",
    (
        Field("min", NOT_NEGATIVE, "A release before this many seconds interrupts it as `released`.", 0),
        Field("max", NOT_NEGATIVE, "After this many seconds it releases itself. By default it never does."),
    ),
    "The wait for a `release`, between the cast time and `cast`. `hold: true` has no limits.",
    switch=True,
)

RECAST = Record(
    "recast",
    (
        Field("times", NOT_NEGATIVE, "How many more uses may follow the first.", required=True),
        Field("within", POSITIVE, "The most seconds from one cast to the next use.", required=True),
        Field("gap", NOT_NEGATIVE, "The least seconds from one cast to the next use.", 0),
    ),
    "Further uses that have no cost and spend no charge. The cooldown runs from the first.",
)

LOCKOUT = Record(
    "lockout",
    (
        Field("time", NOT_NEGATIVE, "For how long a use locks the group.", required=True),
        Field("clock", CLOCK, "Measures that time in occurrences of this event for the actor, instead of seconds."),
    ),
    "The long form of a lockout.",
)

ABILITY = Record(
    "ability",
    (
        *SENDER,
        inheritance("abilities"),
        Field(
            "target",
            Choice(("any", "enemy", "ally", "self", "point", "dead", "dead_ally", "dead_enemy")),
            "What it can be used on. `any` is any living actor, or no target. With `point`, an actor stands for its "
            "position. The last three take only the dead.",
            "any",
        ),
        Field("range", Expr(bound="at least 0", hides=_VARS), "The greatest distance between centres, inclusive."),
        Field("sight", FLAG, "Its target must be in sight. A dash or a skillshot may be aimed past a wall.", True),
        Field("requires", ABILITY_REQUIREMENT, "A condition for using it."),
        Field(
            "cost",
            MapOf(Expr(hides=_VARS), keys="pools"),
            "What it costs from each pool. All of it must be affordable, and a cost in health may not kill the caster.",
        ),
        Field(
            "cooldown",
            NOT_NEGATIVE,
            "The time for one charge to return. It is evaluated when that charge starts to return.",
        ),
        Field("charges", Expr(bound="at least 1", hides=_VARS, followed=True), "How many uses it can store.", 1),
        Field("clock", CLOCK, "Measures the cooldown in occurrences of this event, instead of seconds."),
        Field(
            "rate",
            Expr(live=True, hides=(*_VARS, "target")),
            "How fast its cooldown runs; by default 1. It is evaluated at the level at which the actor now has the "
            "ability.",
        ),
        Field(
            "lockout",
            MapOf(Expr(bound="at least 0", as_map=LOCKOUT)),
            "For each named group, the seconds for which a use locks that group. The ability is refused as "
            "`cooldown` while any of its groups is locked.",
        ),
        Field("cast_time", NOT_NEGATIVE, "Seconds between `started` and `cast`.", 0),
        Field("hold", HOLD, "After its cast time it waits to be released, and only then is paid for and cast."),
        Field("channel", CHANNEL, "Keeps the caster busy after `cast`."),
        Field("recovery", NOT_NEGATIVE, "Seconds for which the caster stays busy after `finished`."),
        Field(
            "concurrent",
            FLAG,
            "It neither needs its caster free nor keeps it busy. It is `busy` only while its own cast runs.",
            False,
        ),
        Field(
            "cancels",
            TESTED_TAGS,
            "It may be used during a cast that has one of these tags, which is interrupted as `replaced`. The word "
            "`recovery` matches any recovery, and `recovery.attack` that from a cast with the tag `attack`.",
        ),
        Field(
            "queue",
            Expr(bound="at least 0", hides=_VARS),
            "A use that comes no more than this many seconds too early is accepted, and waits.",
        ),
        Field("recast", RECAST, "Lets it be used again, for free, for a while."),
        Field("toggle", Ref("effects"), "A use applies this effect to the caster or, if that has it, only removes it."),
        Field(
            "blocked_by",
            TESTED_TAGS,
            "While the caster has one of these tags, the ability is refused. Gaining one interrupts a cast in "
            "progress.",
        ),
        Field("do", Actions(event="cast"), "Short for `on.cast`."),
    ),
    "Something that an actor can use.",
)

ORBIT = Record(
    "orbit",
    (
        Field("radius", NOT_NEGATIVE, "Its distance from its caster.", required=True),
        Field("period", POSITIVE, "The seconds that one turn takes.", required=True),
        Field("grow", NOT_NEGATIVE, "How much the radius grows in a second, which makes a spiral."),
    ),
    "An anticlockwise circle around the caster, from the launch's `angle`. It ends as `lost` when the caster dies.",
)

PROJECTILE = Record(
    "projectile",
    (
        *SENDER,
        inheritance("projectiles"),
        Field("speed", NOT_NEGATIVE, "The distance that it flies in a second. It needs this or an `orbit`."),
        Field("accelerate", NUMBER, "How much its speed changes in a second. It slows no further than to 0."),
        Field("max_speed", NOT_NEGATIVE, "Its greatest speed."),
        Field("orbit", ORBIT, "In place of `speed`: it circles its caster."),
        Field("bounces", NOT_NEGATIVE, "How many times it bounces off walls before one stops it; may be `inf`."),
        Field("duration", POSITIVE, "Seconds after which it ends as `expired`."),
        Field("rehit", POSITIVE, "Seconds after which it may hit the same actor again. By default it never does."),
        Field("radius", NOT_NEGATIVE, "The radius of its circle.", 0),
        Field("pierce", COUNT, "How many actors it may hit; may be `inf`.", 1),
        Field("homing", FLAG, "It follows its target, with no limit on range.", False),
        Field(
            "range",
            NOT_NEGATIVE,
            "How far it flies, unless it is homing. By default, the distance to its target at launch.",
        ),
        Field(
            "hits",
            Choice(("enemies", "allies", "all", "target")),
            "Whom it hits: by default `enemies`, or its `target` if it is homing.",
        ),
        _LIMIT,
    ),
    "Something that flies and hits.",
    needs_one_of=("speed", "orbit"),
)

# An instant area has none of these.
LASTING_AREA = (
    Field("duration", POSITIVE, "How long it lasts. Without this it is permanent."),
    Field("period", POSITIVE, "The time between `period` events."),
    Field(
        "clock", CLOCK, "Measures duration and period in occurrences of this event for its caster, instead of seconds."
    ),
    _LIMIT,
    Field(
        "follows",
        FLAG,
        "It moves with the actor or projectile that it was placed `at`, and ends as `lost` when that dies or ends.",
        False,
    ),
    Field("turns", FLAG, "A cone or strip that follows an actor always points where that actor faces.", False),
    Field("solid", FLAG, "Its edge stops every actor that walks or is carried, as a wall does.", False),
    Field("grow", NUMBER, "How much its radius, or a strip's length, grows in a second. Below 0 it shrinks."),
    Field("catches", FLAG, "It raises `caught` and `freed` for the projectiles of those whom it affects.", False),
    Field("aura", Ref("effects"), "An effect that each actor has while it is inside."),
    Field("reoffer", POSITIVE, "Seconds between offers of the aura to those inside who lack it."),
    Field("linger", NOT_NEGATIVE, "Seconds for which an actor keeps the aura after leaving.", 0),
)

AREA = Record(
    "area",
    (
        *SENDER,
        inheritance("areas"),
        Field("radius", NOT_NEGATIVE, "The radius of a circle or cone."),
        Field("arc", NOT_NEGATIVE, "The full angle of a cone, in degrees."),
        Field("length", NOT_NEGATIVE, "The length of a strip, which starts at the area's position."),
        Field("width", NOT_NEGATIVE, "The full width of a strip."),
        Field("touch", FLAG, "An actor is inside when its circle touches the shape, not only its centre.", False),
        Field(
            "affects",
            Choice(("enemies", "allies", "all")),
            "Whom it affects, relative to its caster's team.",
            "enemies",
        ),
        Field("do", Actions(event="created"), "Makes the area instant: these actions run once, on the actors inside."),
        *LASTING_AREA,
    ),
    "A circle, cone or strip on the ground.",
)
