"""The sections of a content file, and the definitions that are not senders."""

from __future__ import annotations

from buffkit.schema.common import (
    ABOUT,
    CLOCK,
    CONDITION,
    FLAG,
    GIVEN_TAGS,
    LIVE,
    NOT_NEGATIVE,
    NUMBER,
    PLACE,
    VALUE,
    VISIBLE,
    WORD,
)
from buffkit.schema.kinds import (
    Actions,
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
_INTEGER = Field(
    "integer", FLAG, "It is a whole number: rounded down unless it has `round`, and an `int` in Python.", False
)

STAT = Record(
    "stat",
    (
        *ABOUT,
        Field("base", LIVE, "Its value before modifiers. A bare name is the same actor's stat or pool.", 0),
        Field("min", LIVE, "Its least value."),
        Field("max", LIVE, "Its greatest value."),
        Field("round", _ROUND, "How it is rounded, before `min` and `max`."),
        _INTEGER,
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
        Field("start", NUMBER, "Its starting value. By default the maximum, or the minimum if there is no maximum."),
        Field("regen", LIVE, "What it gains in a second, or loses if that is below 0, while its actor lives."),
        Field(
            "resize",
            Choice(("clamp", "ratio", "gain", "shift")),
            "How the value follows a changed maximum: `clamp` only caps it, `ratio` keeps the same fraction, "
            "`gain` adds any rise of the maximum and clamps on a fall, and `shift` moves it by as much as the maximum "
            "moves, but health never below 1.",
            "clamp",
        ),
        Field("round", _ROUND, "How it is rounded at each write."),
        _INTEGER,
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
            "The target. Given a list, the first that is not refused. By default: the nearest valid enemy for an "
            "`enemy` or `point` ability, the actor itself for an `ally` ability, the nearest valid corpse for "
            "one that takes the dead, and otherwise nobody.",
        ),
        Field("approach", PLACE, "Instead of `use`: the actor or point to move toward. Given a list, the first."),
        Field("speed", NOT_NEGATIVE, "How far the actor moves in a second, or in a turn."),
        Field(
            "within",
            NOT_NEGATIVE,
            "The distance at which the approach stops. When approaching an actor, the default is the shortest "
            "`range` in the plan, or else until they touch.",
        ),
        Field("if", CONDITION, "The entry is skipped unless this is true."),
        Field("where", CONDITION, "A filter for the candidates in `to` or `approach`. The candidate is named `it`."),
        Field("sort", NUMBER, "A sort key for the candidates, lowest first. The candidate is named `it`."),
    ),
    "One entry of a plan. In its formulas `caster` is the actor whose plan it is.",
    short="use",
)

ACTOR = Record(
    "actor",
    (
        *ABOUT,
        Field("is", Ref("actors"), "The definition that it inherits from: maps merge and lists join."),
        Field("team", WORD, "Its team. An actor with no team has no ally but itself."),
        Field("tags", GIVEN_TAGS, "Its own tags."),
        Field("position", PLACE, "Where it stands, as `[x, y]`; by default `[0, 0]`."),
        Field("radius", Expr(bound="at least 0"), "The radius of its circle; by default 0.5."),
        Field("facing", NUMBER, "Where it faces, in degrees anticlockwise from +x; by default 0."),
        Field("walk_speed", Expr(bound="at least 0", live=True), "How fast it walks; by default its stat `speed`."),
        Field("stats", MapOf(NUMBER, keys="stats"), "Base values, in place of the stats' own formulas."),
        Field("pools", MapOf(NUMBER, keys="pools"), "Starting values."),
        Field("abilities", Leveled("abilities"), "What it can use."),
        Field("effects", Leveled("effects"), "What it applies to itself at spawn, after those in `rules`."),
        Field(
            "plan",
            Many(TACTIC),
            "What it tries in `fight` and `rounds`, in order of priority. These entries come before inherited ones.",
        ),
        Field(
            "limit",
            Expr(constant=True),
            "How many living actors of this kind one summoner may have. The oldest is despawned to make room.",
        ),
        Field(
            "bound",
            FLAG,
            "As a summon it is always on its summoner's team, is despawned when the summoner dies or is despawned, and "
            "goes with the summoner to another world. The summoner's buffs hear its `killed`.",
        ),
    ),
    "Something that has stats, pools, abilities and buffs.",
)

TEAM = Record(
    "team",
    (
        *ABOUT,
        Field("allies", Many(WORD), "Teams that count as its allies for every rule."),
        Field("neutral", Many(WORD), "Teams that are neither allies nor enemies."),
    ),
    "A team's relations. They are mutual, but an ally's ally is not an ally. A team with no relations needs no entry.",
)

LOOKUP = Record(
    "lookup",
    (
        *ABOUT,
        Field("default", Anything(), "The result when no row matches; by default `none`."),
        Field("rows", MapOf(Anything()), "Maps, nested to any depth, that end in a number, text or true or false."),
    ),
    "A table for `lookup()`. Keys ignore case, and text that spells a number or a percentage is that number.",
)

MACRO = Record(
    "macro",
    (
        *ABOUT,
        Field("with", MapOf(VALUE), "Its locals, each with the value that it has unless `run` gives another."),
        Field("do", Actions(), "What it does, as if that stood where it is run.", required=True),
    ),
    "A list of actions with a name, for `run`.",
)

BOUNDS = Record(
    "bounds",
    (
        Field("min", Expr(constant=True), "The lowest acceptable mean."),
        Field("max", Expr(constant=True), "The highest acceptable mean."),
    ),
    "The limits on one figure of a balance run.",
)

# A formula that can also read the figures of a balance run.
OWN_FIGURE = Expr()

SCENARIO = Record(
    "scenario",
    (
        *ABOUT,
        Field("seed", Number(whole=True), "The world's seed.", 0),
        Field(
            "rolls",
            Many(Number()),
            "Fixed results for the first calls of `random()`, whichever actor or definition makes them.",
        ),
        Field(
            "answers",
            Many(Anything()),
            "The answers to the first questions of `ask`, whoever is asked. An actor or a buff is given by name.",
        ),
        Field(
            "actors", MapOf(ACTOR), "The actors, spawned in order. Formulas in the steps refer to them by their keys."
        ),
        Field("walls", Expr("list", constant=True), "Straight walls, each as its two ends: `[[[5, -5], [5, 5]]]`."),
        Field("steps", Steps(), "What happens, and what is expected."),
        Field(
            "figures",
            MapOf(OWN_FIGURE),
            "Figures that `buffkit sim` works out after each run, such as `dps: damage.by_actor.cat / fight_length`.",
        ),
        Field("balance", MapOf(BOUNDS), "Limits that `buffkit sim` checks, by figure, such as `win_rate.blue`."),
    ),
    "A test or a demonstration.",
)

CONTENT = Record(
    "content",
    (
        Field("format", Number(whole=True), "The version of the content format.", 1),
        Field(
            "clock",
            CLOCK,
            "The default clock of every duration, period, cooldown, lockout, delay and `linger`. Cast times and "
            "flights stay in seconds.",
        ),
        Field("stats", MapOf(STAT), "Numbers that buffs modify."),
        Field("pools", MapOf(POOL), "Numbers that are spent and restored."),
        Field(
            "curves",
            MapOf(MapOf(Anything())),
            "Curves for `curve()`, as points `{x: y}`. A curve is linear between its points, and flat beyond them.",
        ),
        Field("lookups", MapOf(LOOKUP), "Tables, such as a type chart."),
        Field("teams", MapOf(TEAM), "Alliances and neutrality between teams."),
        Field("events", MapOf(MapOf(Anything())), "Events of the game's own, each with its fields' defaults."),
        Field("macros", MapOf(MACRO), "Lists of actions that several definitions share."),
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
