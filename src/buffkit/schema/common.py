"""Fields and shapes that several kinds of definition share."""

from __future__ import annotations

from buffkit.schema.kinds import (
    Actions,
    Anything,
    Choice,
    Expr,
    Field,
    Flag,
    Handlers,
    Many,
    Number,
    Record,
    Ref,
    Tag,
    Text,
    Vars,
    Word,
)

NUMBER = Expr()
POSITIVE = Expr(bound="above 0")
NOT_NEGATIVE = Expr(bound="at least 0")
COUNT = Expr(bound="at least 1")
CONDITION = Expr("condition")
VALUE = Expr("value")
PLACE = Expr("place")
LIVE = Expr(live=True)
LIVE_CONDITION = Expr("condition", live=True)
FLAG = Flag()
WORD = Word()
GIVEN_TAGS = Many(Tag(given=True))
TESTED_TAGS = Many(Tag())

ABOUT = (
    Field("title", Text(), "The name that players see."),
    Field("description", Text(), "What it does, in words. A formula in braces shows its value; `{{` is a brace."),
    Field("meta", Anything(), "Free-form data for the host, such as an icon."),
)

VISIBLE = Field(
    "visible",
    Choice(("all", "owner", "server")),
    "Which clients are told of it: `all`, only those that control its `owner`, or none, as it stays on the `server`.",
    "all",
)

SENDER = (
    *ABOUT,
    Field("tags", GIVEN_TAGS, "Its tags. Its name counts as one too."),
    Field(
        "vars",
        Vars(Expr("value", hides=("timers",))),
        "Its own state, evaluated in order when it is made; `with` overrides them.",
    ),
    Field("script", Ref("scripts"), "A class that the host passed to `load`."),
    Field("on", Handlers(), "For each event, its actions or the long form of a handler."),
)

HANDLER = Record(
    "handler",
    (
        Field("if", CONDITION, "It runs only if this holds."),
        Field("order", Number(), "Low goes first; ties go by the buff's age.", 0),
        Field(
            "hear",
            Choice(("self", "owner", "all")),
            "Whose events: `self` is the default for the sender's own kind of event, `owner` for all others.",
        ),
        Field("cooldown", NOT_NEGATIVE, "Seconds before this buff's handler may run again, from when its `if` passes."),
        Field("do", Actions(), "What it does.", required=True),
    ),
    "The long form of a handler.",
)

CLOCK = Record(
    "clock",
    (
        Field("event", Ref("events"), "The event that is counted in place of seconds.", required=True),
        Field("of", Choice(("owner", "caster")), "The actor whose events count.", "owner"),
        Field("skip_first", CONDITION, "Whether to leave the next one uncounted."),
    ),
    "Time counted in events, such as turns.",
    short="event",
)


def is_long_handler(value: object) -> bool:
    return isinstance(value, dict) and "do" in value and all(key in HANDLER.by_name for key in value)
