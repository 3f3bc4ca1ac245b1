"""Tags are dotted and ignore case: `debuff` matches `debuff.fire`, but not `debuffed`.

A thing holds its tags *expanded*, with every parent of each, so that a match is one set lookup.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

Tags = frozenset[str]
NO_TAGS: Final[frozenset[str]] = frozenset()


def fold(tag: str) -> str:
    return tag.lower()


def is_well_formed(tag: str) -> bool:
    return all(part and part == part.strip() for part in tag.split("."))


def lineage(tag: str) -> list[str]:
    """The tag's parents, outermost first, and then the tag itself."""
    parts = tag.split(".")
    return [".".join(parts[: count + 1]) for count in range(len(parts))]


def expand(tags: Iterable[str]) -> frozenset[str]:
    return frozenset(parent for tag in tags for parent in lineage(fold(tag)))


def most_specific(expanded: frozenset[str]) -> list[str]:
    """Undo `expand`: the tags that no other lies below, sorted."""
    parents = {parent for tag in expanded for parent in lineage(tag)[:-1]}
    return sorted(expanded - parents)


def is_below(tag: str, parent: str) -> bool:
    return tag.startswith(parent + ".")
