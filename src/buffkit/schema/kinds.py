"""The kinds of value that a field can hold. They describe; `authoring` validates them and `content` links them."""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import Literal

# What a formula must give. Lists of "number", "condition" and "value" are read by level; the others are real lists.
Wants = Literal["number", "condition", "value", "actor", "place", "list", "senders"]
Bound = Literal["", "above 0", "at least 0", "at least 1"]


@dataclass(frozen=True, eq=False)
class Kind:
    """`as_map` is what a map means here, for a kind whose values are otherwise no maps."""

    as_map: Kind | None = field(default=None, kw_only=True)


@dataclass(frozen=True, eq=False)
class Anything(Kind):
    pass


@dataclass(frozen=True, eq=False)
class Text(Kind):
    """Prose."""


@dataclass(frozen=True, eq=False)
class Word(Kind):
    """A literal name of the designer's choosing."""


@dataclass(frozen=True, eq=False)
class Flag(Kind):
    pass


@dataclass(frozen=True, eq=False)
class Number(Kind):
    """A literal number."""

    whole: bool = False


@dataclass(frozen=True, eq=False)
class Choice(Kind):
    options: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Tag(Kind):
    """A tag that this field gives to something, or else tests for."""

    given: bool = False


@dataclass(frozen=True, eq=False)
class Ref(Kind):
    """The name of a definition, an event, or something that the host registers.

    With `or_sender`, a sender that is at hand may stand for its definition.
    """

    section: str
    or_sender: bool = False


@dataclass(frozen=True, eq=False)
class Expr(Kind):
    """A formula.

    `live` ones follow what they read, and may read only what can be followed; `followed` ones are not restricted, but
    a live one may ask for their result. `hides` names what the field cannot read ("vars", "timers", "target"), `event`
    the event that it can, and `merging` adds `new`. `bound` is checked where the formula is a constant.
    """

    wants: Wants = "number"
    bound: Bound = ""
    live: bool = False
    followed: bool = False
    hides: tuple[str, ...] = ()
    event: str = ""
    merging: bool = False
    constant: bool = False
    words: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Many(Kind):
    """A list, for which a single item will do."""

    item: Kind


@dataclass(frozen=True, eq=False)
class MapOf(Kind):
    """The `keys` name a section, "vars" of this sender, the "fields" of what a verb makes, or nothing."""

    value: Kind
    keys: str = ""


@dataclass(frozen=True, eq=False)
class Leveled(Kind):
    """A list of names, or a map from name to level."""

    section: str


@dataclass(frozen=True, eq=False)
class Vars(Kind):
    """A sender's vars, each of which may read those before it."""

    value: Expr


@dataclass(frozen=True, eq=False)
class Locals(Kind):
    """Formulas whose keys become names for the rest of the handler."""


@dataclass(frozen=True, eq=False)
class Local(Kind):
    """A name for the rest of the handler or, with `loop`, for the items of the verb's list."""

    loop: bool = False


@dataclass(frozen=True, eq=False)
class Writes(Kind):
    """Formulas whose keys are paths to write to."""


@dataclass(frozen=True, eq=False)
class Recipients(Kind):
    """Whom a verb serves, and whom it serves when none is given. Later fields can read `recipient`.

    "usual" is the owner, those inside or the target; "source" the same, but `from` in a scenario; "self" the owner or
    caster; "here" the projectile or area itself, otherwise the usual; with "once" the verb runs once for nobody,
    and with "optional" it does so only in a scenario.
    """

    default: Literal["usual", "source", "self", "here", "once", "optional"] = "usual"
    points: bool = False


@dataclass(frozen=True, eq=False)
class Actions(Kind):
    """A list of actions, run now or `later`. `event` is the own event that a definition's `do` stands for."""

    later: bool = False
    event: str = ""


@dataclass(frozen=True, eq=False)
class Steps(Kind):
    """A scenario's steps: actions, and the verbs that only scenarios have."""


@dataclass(frozen=True, eq=False)
class Handlers(Kind):
    """A map from event to handler."""


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    kind: Kind
    description: str
    default: object = None
    required: bool = False


@dataclass(frozen=True, eq=False)
class Record(Kind):
    """A map with fixed keys, linked in the order declared.

    A value that is not a map stands for the field `short`; with `switch`, true stands for every default. In a
    record that `annotates`, the other fields only say more about `short`: they are not inherited without it, and alone
    it has the digest of a plain value.
    """

    name: str
    fields: tuple[Field, ...]
    description: str = ""
    short: str = ""
    switch: bool = False
    annotates: bool = False
    # Its definition complains if none of these is given. A misspelt one counts as given.
    needs_one_of: tuple[str, ...] = ()
    by_name: dict[str, Field] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "by_name", {declared.name: declared for declared in self.fields})


class Broken:
    """Stands in for a value that validation refused, so that linking can go on to find the other problems."""


BROKEN = Broken()

_TRUTHS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


def as_flag(value: object) -> bool | None:
    """A true/false field's value, however YAML 1.1 habits spell it."""
    if isinstance(value, str):
        return _TRUTHS.get(value.strip().lower())
    return value if isinstance(value, bool) else None


def verbs_in(keys: Iterable[str], verbs: Container[str]) -> list[str]:
    """The verbs among an action's keys. `if` is one only where there is no other, and then `do` alone will do."""
    written = list(keys)
    found = [key for key in written if key in verbs and key != "if"]
    return found or (["if"] if "do" in written or "else" in written else [])
