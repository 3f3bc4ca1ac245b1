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

BY_FORMULA = Record(
    "name",
    (
        Field(
            "name",
            VALUE,
            "A formula that gives the name as text. With `none` nothing is made; an unknown name is an error.",
            required=True,
        ),
    ),
    "In an action, stands for the name of what it makes, or for one of its `tags`.",
)

ABOUT = (
    Field("title", Text(), "The name that players see."),
    Field(
        "description",
        Text(),
        "What it does, in words. A formula in braces shows its value; write `{{` for a literal brace.",
    ),
    Field("meta", Anything(), "Free-form data for the host, such as an icon."),
)

VISIBLE = Field(
    "visible",
    Choice(("all", "owner", "server")),
    "Which clients see it: `all`, only those that control its `owner`, or none (`server`).",
    "all",
)

SENDER = (
    *ABOUT,
    Field("tags", GIVEN_TAGS, "Its tags. Its name also counts as a tag."),
    Field(
        "vars",
        Vars(Expr("value", hides=("timers",))),
        "Its own variables, evaluated in order when it is created. An action's `with` overrides them.",
    ),
    Field("script", Ref("scripts"), "A class that the host passed to `load`."),
    Field("on", Handlers(), "For each event, its actions or the long form of a handler."),
)

CLOCK = Record(
    "clock",
    (
        Field(
            "event",
            Ref("events"),
            "The event that is counted, or `seconds` to opt out of the content's own clock.",
            required=True,
        ),
        Field(
            "of",
            Choice(("owner", "caster")),
            "Whose events count. Once the caster has died or gone, it is the owner's.",
            "owner",
        ),
        Field("skip_first", CONDITION, "If true, the next event is not counted."),
    ),
    "Time counted in events, such as turns.",
    short="event",
)

HANDLER = Record(
    "handler",
    (
        Field("if", CONDITION, "The handler runs only if this is true."),
        Field("order", Number(), "Handlers with a lower order run first. In a tie, the oldest buff goes first.", 0),
        Field(
            "hear",
            Choice(("self", "owner", "all")),
            "Whose events it hears: the sender's own (`self`), its `owner`'s, or everyone's (`all`). The default is "
            "`self` for the sender's own kind of event, and otherwise `owner`.",
        ),
        Field(
            "cooldown",
            NOT_NEGATIVE,
            "Seconds before this handler of this buff may run again, counted from when its `if` passes.",
        ),
        Field(
            "repeat",
            NOT_NEGATIVE,
            "How many times over it hears what it caused itself. By default it does not; `repeat: 0` says that this "
            "is meant.",
        ),
        Field("clock", CLOCK, "Measures the cooldown in occurrences of this event for its owner, instead of seconds."),
        Field("do", Actions(), "What it does.", required=True),
    ),
    "The long form of a handler.",
)


def is_long_handler(value: object) -> bool:
    return isinstance(value, dict) and "do" in value and all(key in HANDLER.by_name for key in value)


def inheritance(section: str) -> Field:
    return Field(
        "is",
        Ref(section),
        "The definition that it inherits from: maps merge, lists join, and a `do` or a handler replaces the parent's. "
        "The parent's name is one of its tags.",
    )


def modifier(name: str, number: Expr, description: str, tie: str) -> Record:
    fields = (
        Field("add", number, "Added to the base."),
        Field("increase", number, "Summed with other increases; 20% makes the number a fifth larger."),
        Field("multiply", number, "Multiplies the number. Several multipliers are multiplied together."),
        Field("add_last", number, "Added after increases and multipliers."),
        Field("override", number, f"Replaces the result. Of several overrides, {tie}."),
    )
    return Record(name, fields, description)
