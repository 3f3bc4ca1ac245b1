"""The steps that only scenarios have. Any action is a step too."""

from __future__ import annotations

from buffkit.schema.common import NOT_NEGATIVE, PLACE, POSITIVE, WORD
from buffkit.schema.kinds import Choice, Expr, Field, Many, MapOf, Record, Ref

REFUSALS = ("unknown", "dead", "busy", "blocked", "cooldown", "target", "range", "requires", "cost")

_STEPS = (
    Record(
        "wait",
        (
            Field("wait", NOT_NEGATIVE, "Seconds.", required=True),
            Field("step", POSITIVE, "The length of a frame. The last one may be shorter."),
        ),
        "Lets time pass.",
    ),
    Record(
        "use",
        (
            Field("use", Ref("abilities"), "The ability.", required=True),
            Field("from", Expr("actor"), "Who uses it.", required=True),
            Field("to", PLACE, "Its target, if it has one."),
            Field("refused", Choice(REFUSALS), "The reason for which it must be refused."),
        ),
        "Uses an ability, with all of its checks. A refusal without `refused` fails the scenario.",
    ),
    Record(
        "expect",
        (
            Field(
                "expect",
                MapOf(Expr("list"), keys="formulas"),
                "For each formula, a number (to 1e-6), a boolean or another formula.",
                required=True,
            ),
        ),
        "Checks the state of the world.",
    ),
    Record(
        "expect_cues",
        (Field("expect_cues", Many(WORD), "Their names, in order.", required=True),),
        "Checks that exactly these cues were raised since the previous such step.",
    ),
)

STEPS = {step.name: step for step in _STEPS}
