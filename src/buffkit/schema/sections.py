"""The sections of a content file, and the definitions that are not senders."""

from __future__ import annotations

from buffkit.schema.common import ABOUT, CONDITION, GIVEN_TAGS, LIVE, NOT_NEGATIVE, NUMBER, PLACE, VISIBLE, WORD
from buffkit.schema.kinds import (
    Anything,
    Choice,
    Expr,
    Field,
    Leveled,
    Many,
    MapOf,
    Number,
    Record,
    Ref,
    Steps,
    Text,
)
from buffkit.schema.senders import ABILITY, AREA, EFFECT, PROJECTILE

_ROUND = Choice(("down", "up", "nearest"))

STAT = Record(
    "stat",
    (
        *ABOUT,
        Field("base", LIVE, "Its value before modifiers. A bare name is the same actor's stat or pool.", 0),
        Field("min", LIVE, "Its least value."),
        Field("max", LIVE, "Its greatest value."),
        Field("round", _ROUND, "How it is rounded, before `min` and `max`."),
        VISIBLE,
    ),
    "A number that is computed from its base and the modifiers in force.",
    short="base",
)

POOL = Record(
    "pool",
    (
        *ABOUT,
        Field("min", LIVE, "Its least value.", 0),
        Field("max", LIVE, "Its greatest value. For `health` the default is `max_health`.", "inf"),
        Field("start", NUMBER, "Its first value. By default the maximum, or the minimum if there is none."),
        Field(
            "resize",
            Choice(("clamp", "ratio", "gain")),
            "When the maximum moves: only `clamp`, keep the `ratio`, or `gain` a rise and clamp at a fall.",
            "clamp",
        ),
        Field("round", _ROUND, "How it is rounded at each write."),
        VISIBLE,
    ),
    "A number that is stored, such as health or mana. It takes no modifiers.",
)

TACTIC = Record(
    "tactic",
    (
        Field("use", Ref("abilities"), "The ability to use."),
        Field(
            "to",
            PLACE,
            "Its target; of a list, the first that is not refused. By default the nearest enemy that will do for an "
            "`enemy` or `point` ability, the actor itself for an `ally` one, and otherwise nobody.",
        ),
        Field("approach", PLACE, "In place of `use`: whom or where to close in on; of a list, the first."),
        Field("speed", NOT_NEGATIVE, "How far it approaches in a second, or in a turn."),
        Field(
            "within",
            NOT_NEGATIVE,
            "How near is near enough. By default, for an actor, the shortest `range` in the plan, or else touching.",
        ),
        Field("if", CONDITION, "The entry is passed over unless this holds."),
        Field("where", CONDITION, "Which of `to` or `approach` count, each as `it`."),
        Field("sort", NUMBER, "The order in which they are tried, low first, each as `it`."),
    ),
    "One entry of a plan. In its formulas `caster` is the actor whose plan it is.",
    short="use",
)

ACTOR = Record(
    "actor",
    (
        *ABOUT,
        Field("is", Ref("actors"), "The definition that it inherits from: maps merge and lists join."),
        Field("team", WORD, "Its team. With none, it is its own only ally."),
        Field("tags", GIVEN_TAGS, "Its own tags."),
        Field("position", PLACE, "Where it stands, as `[x, y]`; by default `[0, 0]`."),
        Field("radius", Expr(bound="at least 0"), "The radius of its circle; by default 0.5."),
        Field("stats", MapOf(NUMBER, keys="stats"), "Base values, in place of the stats' own formulas."),
        Field("pools", MapOf(NUMBER, keys="pools"), "Starting values."),
        Field("abilities", Leveled("abilities"), "What it can use."),
        Field("effects", Leveled("effects"), "What it applies to itself at spawn, after those in `rules`."),
        Field("plan", Many(TACTIC), "What it does in `fight` and `rounds`, best first, before any that it inherits."),
        Field(
            "limit", Expr(constant=True), "The most living ones that one summoner may have; the oldest is despawned."
        ),
    ),
    "Something that has stats, pools, abilities and buffs.",
)

TEAM = Record(
    "team",
    (
        *ABOUT,
        Field("allies", Many(WORD), "Teams that count as its allies everywhere."),
        Field("neutral", Many(WORD), "Teams that are neither allies nor enemies."),
    ),
    "A team's relations, which are mutual and not transitive. A team needs no entry.",
)

LOOKUP = Record(
    "lookup",
    (
        *ABOUT,
        Field("default", Anything(), "The answer where there is no row; by default `none`."),
        Field("rows", MapOf(Anything()), "Maps, nested to any depth, that end in a number, text or true or false."),
    ),
    "A table for `lookup()`. Keys ignore case, and text that spells a number or a percentage is that number.",
)

BOUNDS = Record(
    "bounds",
    (
        Field("min", Expr(constant=True), "The least that its mean may be."),
        Field("max", Expr(constant=True), "The most that its mean may be."),
    ),
    "The limits on one figure of a balance run.",
)

SCENARIO = Record(
    "scenario",
    (
        *ABOUT,
        Field("seed", Number(whole=True), "The world's seed.", 0),
        Field("rolls", Many(Number()), "What `random()` returns first, across all streams."),
        Field("actors", MapOf(ACTOR), "Spawned in order. Their keys are names in the steps' formulas."),
        Field("steps", Steps(), "What happens, and what is expected."),
        Field("balance", MapOf(BOUNDS), "Limits that `buffkit sim` checks, by figure, such as `win_rate.blue`."),
    ),
    "A test or a demonstration.",
)

CONTENT = Record(
    "content",
    (
        Field("format", Number(whole=True), "The version of the content format.", 1),
        Field("stats", MapOf(STAT), "Numbers that buffs modify."),
        Field("pools", MapOf(POOL), "Numbers that are spent and restored."),
        Field("curves", MapOf(MapOf(Anything())), "Points `{x: y}`: linear between them and flat outside."),
        Field("lookups", MapOf(LOOKUP), "Tables, such as a type chart."),
        Field("teams", MapOf(TEAM), "Alliances and neutrality between teams."),
        Field("events", MapOf(MapOf(Anything())), "Events of the game's own, each with its fields' defaults."),
        Field("effects", MapOf(EFFECT), "Buffs, debuffs and instant effects."),
        Field("abilities", MapOf(ABILITY), "What actors can use."),
        Field("projectiles", MapOf(PROJECTILE), "What can be launched."),
        Field("areas", MapOf(AREA), "What can be placed."),
        Field("actors", MapOf(ACTOR), "What can be spawned."),
        Field("rules", Leveled("effects"), "Effects that every actor applies to itself at spawn."),
        Field("scenarios", MapOf(SCENARIO), "Tests and demonstrations."),
        Field("$schema", Text(), "For text editors; buffkit ignores it."),
    ),
    "buffkit content.",
)
