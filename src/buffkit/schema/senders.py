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
)
from buffkit.schema.kinds import Actions, Choice, Expr, Field, Many, MapOf, Number, Record, Ref

_TIMERS = ("timers",)
_VARS = ("vars",)
_LIMIT = Field("limit", NUMBER, "The most that one caster may have out; the oldest are `evicted` to make room.")

MERGE = Record(
    "merge",
    (
        Field("max_stacks", COUNT, "The most stacks; may be `inf`. The newcomer's formula counts.", 1),
        Field("per", Choice(("owner", "caster")), "With `caster`, each caster has a buff of its own.", "owner"),
        Field(
            "refresh",
            Expr(merging=True, words=("longest", "reset", "keep", "extend")),
            "The time left after a merge: the `longest` of old and new, `reset`, `keep`, `extend`, or a formula.",
            "longest",
        ),
        Field(
            "vars",
            MapOf(Expr("value", merging=True), keys="vars"),
            "Formulas in place of the newcomer's vars. Bare names are the old buff's, `new.<name>` the newcomer's.",
        ),
        Field("restart_period", FLAG, "Whether a merge starts the period again, or keeps the tick rhythm.", False),
        Field(
            "expire",
            Choice(("all", "one", "each")),
            "When time runs out, `all` stacks go; or `one` does and the duration starts again; "
            "or `each` application's stacks have their own timer.",
            "all",
        ),
        Field(
            "at_limit",
            Choice(("refresh", "deny")),
            "With `deny`, a full buff raises `stack_overflow` and nothing else happens.",
            "refresh",
        ),
    ),
    "How an application joins a buff that is already there.",
    switch=True,
)

MODIFIER = Record(
    "modifier",
    (
        Field("add", LIVE, "Added to the base."),
        Field("increase", LIVE, "Summed with other increases; 20% makes the stat a fifth larger."),
        Field("multiply", LIVE, "Compounded with other multipliers."),
        Field("add_last", LIVE, "Added after increases and multipliers."),
        Field("override", LIVE, "Replaces the result. The newest buff's wins."),
    ),
    "A change to one stat. It is not multiplied by stacks unless its formula says so.",
)

STRONGEST = Record(
    "strongest",
    (
        Field("group", WORD, "The name that rival effects share.", required=True),
        Field("by", LIVE, "Its strength. Ties go to the oldest.", required=True),
    ),
    "Of a group's buffs on one owner, only the strongest whose `while` holds is active.",
)

SHIELD = Record(
    "shield",
    (
        Field("amount", Expr(hides=(*_TIMERS, "shield")), "The first value of the var `shield`.", required=True),
        Field("if", Expr("condition", event="damage.absorb"), "Which damage it absorbs."),
        Field("order", Number(), "Its place among the listeners of `damage.absorb`.", 0),
    ),
    "Damage that the buff absorbs. At 0 the buff ends as `depleted`.",
    short="amount",
)

# An instant effect has none of these.
LASTING_EFFECT = (
    Field("duration", Expr(bound="above 0", hides=_TIMERS), "How long it lasts. Absent: permanent."),
    Field("period", POSITIVE, "The time between `period` events, read at creation and again after each tick."),
    Field("tick_at_start", FLAG, "One more tick, just after `created`.", False),
    Field("partial", FLAG, "Pay an unfinished period at expiry, with `event.fraction` below 1.", False),
    Field("clock", CLOCK, "Count duration and period in this event, not in seconds."),
    Field("rate", LIVE, "How fast its own time runs: at 2, duration and periods pass twice as fast. By default 1."),
    Field("merge", MERGE, "`true` takes every default. Absent: each application is a buff of its own."),
    _LIMIT,
    Field("modify", MapOf(MODIFIER, keys="stats"), "Changes to the owner's stats."),
    Field("while", LIVE_CONDITION, "The buff is dormant while this is false."),
    Field("strongest", STRONGEST, "The buff is dormant unless it is the strongest of its group."),
    Field("until", LIVE_CONDITION, "The buff ends once this is true."),
    Field("immune", TESTED_TAGS, "Effects and damage with these tags are refused. Nothing already there is removed."),
    Field("shield", SHIELD, "An amount of damage to absorb."),
    Field("grants", Many(Ref("abilities")), "Abilities that the owner may use, at the buff's level."),
    Field("undying", FLAG, "While it is active, its owner stays alive at 0 health.", False),
    Field("survives_death", FLAG, "The buff stays when its owner dies.", False),
)

EFFECT = Record(
    "effect",
    (
        *SENDER,
        VISIBLE,
        Field("id", Number(whole=True), "Its integer id. By default, the CRC-32 of its UTF-8 name."),
        Field("requires", Expr("condition", hides=_TIMERS), "A condition for applying it."),
        Field("do", Actions(event="created"), "Makes it instant: these run as its `created`, and no buff is made."),
        *LASTING_EFFECT,
    ),
    "Something applied to an actor. One that lasts lives on its owner as a buff.",
)

CHANNEL = Record(
    "channel",
    (
        Field("duration", POSITIVE, "How long it lasts. Absent: until it is interrupted."),
        Field("period", POSITIVE, "The time between `period` events."),
    ),
    "The time for which the caster stays busy after `cast`.",
)

ABILITY = Record(
    "ability",
    (
        *SENDER,
        Field(
            "target",
            Choice(("any", "enemy", "ally", "self", "point")),
            "What it is used on. `any` is a living actor or nobody; for `point`, an actor means its position.",
            "any",
        ),
        Field("range", Expr(bound="at least 0", hides=_VARS), "The greatest distance between centres, inclusive."),
        Field("requires", Expr("condition", hides=_VARS), "A condition for using it."),
        Field(
            "cost",
            MapOf(Expr(hides=_VARS), keys="pools"),
            "What it takes from each pool, all or nothing. It may not kill.",
        ),
        Field("cooldown", NOT_NEGATIVE, "The time for one charge to return, evaluated when that time starts."),
        Field("charges", Expr(bound="at least 1", hides=_VARS, followed=True), "How many uses it holds.", 1),
        Field("clock", CLOCK, "Count the cooldown in this event, not in seconds."),
        Field(
            "rate",
            Expr(live=True, hides=(*_VARS, "target")),
            "How fast it recharges, at the level that the actor now has. By default 1.",
        ),
        Field(
            "lockout",
            MapOf(NOT_NEGATIVE),
            "Seconds for which a use locks each group. It is refused as `cooldown` while any of them is locked.",
        ),
        Field("cast_time", NOT_NEGATIVE, "Seconds between `started` and `cast`.", 0),
        Field("channel", CHANNEL, "Keeps the caster busy after `cast`."),
        Field("blocked_by", TESTED_TAGS, "Tags on the caster that refuse it, and interrupt it as soon as they arrive."),
        Field("do", Actions(event="cast"), "Short for `on.cast`."),
    ),
    "Something that an actor can use.",
)

PROJECTILE = Record(
    "projectile",
    (
        *SENDER,
        Field("speed", NOT_NEGATIVE, "Distance a second.", required=True),
        Field("radius", NOT_NEGATIVE, "The radius of its circle.", 0),
        Field("pierce", COUNT, "How many actors it may hit; may be `inf`.", 1),
        Field("homing", FLAG, "It follows its target without limit.", False),
        Field("range", NOT_NEGATIVE, "How far it flies straight. By default, as far as its aim was at launch."),
        Field(
            "hits",
            Choice(("enemies", "allies", "all", "target")),
            "Whom it hits: by default `enemies`, or its `target` if it is homing.",
        ),
        _LIMIT,
    ),
    "Something that flies and hits.",
)

# An instant area has none of these.
LASTING_AREA = (
    Field("duration", POSITIVE, "How long it lasts. Absent: permanent."),
    Field("period", POSITIVE, "The time between `period` events."),
    Field("clock", CLOCK, "Count duration and period in this event of its caster's, not in seconds."),
    _LIMIT,
    Field("follows", FLAG, "It moves with the actor that it was put `at`, and is `lost` when that one dies.", False),
    Field("aura", Ref("effects"), "An effect that each actor has while it is inside."),
    Field("linger", NOT_NEGATIVE, "Seconds for which the aura outlasts an exit.", 0),
)

AREA = Record(
    "area",
    (
        *SENDER,
        Field("radius", NOT_NEGATIVE, "The radius of a circle or cone."),
        Field("arc", NOT_NEGATIVE, "The full angle of a cone, in degrees."),
        Field("length", NOT_NEGATIVE, "The length of a strip, which starts at the area's position."),
        Field("width", NOT_NEGATIVE, "The full width of a strip."),
        Field("touch", FLAG, "An actor is inside when its circle touches the shape, not only its centre.", False),
        Field("affects", Choice(("enemies", "allies", "all")), "Whom it affects, as its caster sees them.", "enemies"),
        Field("do", Actions(event="created"), "Makes it instant: these run once, for those inside."),
        *LASTING_AREA,
    ),
    "A circle, cone or strip on the ground.",
)
