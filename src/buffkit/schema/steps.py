"""The steps that only scenarios have. Any action is a step too."""

from __future__ import annotations

from collections.abc import Collection
from typing import Literal, get_args

from buffkit.schema.common import NOT_NEGATIVE, NUMBER, PLACE, POSITIVE, WORD
from buffkit.schema.kinds import Choice, Expr, Field, Many, MapOf, Record, Ref
from buffkit.schema.uses import TERMS

FailedCheck = Literal["unknown", "dead", "busy", "blocked", "cooldown", "target", "range", "sight", "requires", "cost"]
REFUSALS: tuple[str, ...] = get_args(FailedCheck)

_FRAME = Field("step", POSITIVE, "The length of a frame. The last one may be shorter.")

_STEPS = (
    Record(
        "wait",
        (
            Field("wait", NOT_NEGATIVE, "Seconds.", required=True),
            _FRAME,
        ),
        "Lets time pass.",
    ),
    Record(
        "fight",
        (Field("fight", NOT_NEGATIVE, "The most seconds that it may last.", required=True), _FRAME),
        "Lets actors follow their plans until no enemies are left alive, or the time is up, which is a draw.",
    ),
    Record(
        "rounds",
        (
            Field("rounds", NOT_NEGATIVE, "The most rounds that it may last.", required=True),
            Field(
                "initiative",
                NUMBER,
                "Evaluated in each round for each actor, as `caster`. The highest goes first, and ties go in spawn "
                "order.",
                0,
            ),
            Field(
                "actions",
                NOT_NEGATIVE,
                "How many entries of its plan an actor may carry out in a turn. The actor is `caster`.",
                1,
            ),
            Field("seconds", NOT_NEGATIVE, "The time that passes after each round.", 0),
        ),
        "A fight in turns, with the round events for everyone and each actor's turn events.",
    ),
    Record(
        "use",
        (
            Field("use", Ref("abilities"), "The ability.", required=True),
            Field("from", Expr("actor"), "Who uses it.", required=True),
            Field("to", PLACE, "Its target, if it has one."),
            Field("refused", Choice(REFUSALS), "The reason for which it must be refused."),
            *TERMS,
        ),
        "Uses an ability, with all of its checks. A refusal without `refused` or `as` fails the scenario.",
    ),
    Record(
        "expect",
        (
            Field(
                "expect",
                MapOf(Expr("list"), keys="formulas"),
                "For each formula, its expected value: a number (to within 1e-6), a boolean or another formula.",
                required=True,
            ),
        ),
        "Checks the state of the world.",
    ),
    Record(
        "expect_cues",
        (Field("expect_cues", Many(WORD), "Their names, in order.", required=True),),
        "Checks that exactly these cues were raised since the previous `expect_cues`.",
    ),
)

STEPS = {step.name: step for step in _STEPS}
# Added after the format was released, so these give way to a host's verb or key of the same name.
YIELDING_STEPS = ("fight", "rounds")


def steps_beside(verbs: Collection[Record]) -> dict[str, Record]:
    taken = {key for verb in verbs for key in verb.by_name}
    return {name: step for name, step in STEPS.items() if name not in YIELDING_STEPS or name not in taken}
