"""What an action names by a formula: the definition that it makes, and its tags."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final, TypeVar, cast

from buffkit.definitions.base import Definition
from buffkit.errors import HandlerError, unknown
from buffkit.formula.nodes import ANY, Formula, Node
from buffkit.formula.values import mismatch
from buffkit.schema.common import BY_FORMULA
from buffkit.schema.kinds import Field, Many, Tag
from buffkit.state.records import SenderState
from buffkit.state.world import Frame
from buffkit.tags import expand, is_well_formed

D = TypeVar("D", bound=Definition)

TAGS: Final = Field("tags", Many(Tag(given=True, as_map=BY_FORMULA)), "Its tags.")


def definition_of(value: object, kind: str, section: Mapping[str, D]) -> D:
    """By its name, or as that of a sender of the same kind."""
    if isinstance(value, str):
        if value not in section:
            raise HandlerError(unknown(kind, value, section))
        return section[value]
    if isinstance(value, SenderState) and value.definition.kind == kind:
        return cast(D, value.definition.original)
    raise mismatch(f"{'a' if kind == 'projectile' else 'an'} {kind}", value)


def named(given: D | Formula, kind: str, section: Mapping[str, D], frame: Frame) -> D | None:
    """`None` if a formula gives `none`, and there is nothing to make."""
    if not isinstance(given, Formula):
        return given
    value = given.value(frame)
    return None if value is None else definition_of(value, kind, section)


class NamedAbility(Node):
    """A function's argument that names an ability, and is no literal."""

    def __init__(self, name: Node) -> None:
        super().__init__(ANY)
        self.name = name

    def value(self, frame: Frame) -> object:
        return definition_of(self.name.value(frame), "ability", frame.state.library.abilities)


def fixed_tags(items: list[object]) -> frozenset[str]:
    return expand([item for item in items if isinstance(item, str)])


def tag_formulas(items: list[object]) -> list[Formula]:
    return [item for item in items if isinstance(item, Formula)]


def with_tags(tags: frozenset[str], formulas: list[Formula], frame: Frame) -> frozenset[str]:
    """Each formula gives a tag, a list of them or `none`."""
    words: list[str] = []
    for formula in formulas:
        value = formula.value(frame)
        for word in value if isinstance(value, list) else [value]:
            if isinstance(word, str) and is_well_formed(word):
                words.append(word)
            elif word is not None:
                error = mismatch("a tag, which is words joined by dots", word)
                error.locate(formula.place)
                raise error
    return tags | expand(words)
