"""`GameplayTag`, the public form of a tag."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, TypeVar

from buffkit.errors import UsageError, brief
from buffkit.tags import fold, is_below, is_well_formed

# The class of an event's arguments, for a tag that names an event. It is `Any` for every other tag.
if TYPE_CHECKING:
    # The `TypeVar` of Python 3.11 takes no default. Type checkers have this module built in.
    import typing_extensions

    Args = typing_extensions.TypeVar("Args", covariant=True, default=Any)
else:
    Args = TypeVar("Args", covariant=True)


class GameplayTag(Generic[Args]):
    """A dotted name that ignores case, such as `Event.Effect.OnPeriod` or `debuff.fire`."""

    __slots__ = ("_folded", "name")

    def __init__(self, name: str) -> None:
        if not isinstance(name, str) or not is_well_formed(name):
            raise UsageError(f"a tag is words joined by dots, but this is {brief(name)}")
        self.name = name
        """The tag as it was written."""
        self._folded = fold(name)

    @property
    def parent(self) -> GameplayTag | None:
        """The tag without its last part, or `None` if it has only one part."""
        above = self.name.rpartition(".")[0]
        return GameplayTag(above) if above else None

    def matches(self, other: GameplayTag | str) -> bool:
        """Whether this tag is `other`, or is below it: `debuff.fire` matches `debuff`."""
        wanted = fold(str(other))
        return self._folded == wanted or is_below(self._folded, wanted)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GameplayTag) and other._folded == self._folded

    def __hash__(self) -> int:
        return hash(self._folded)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"GameplayTag({self.name!r})"
