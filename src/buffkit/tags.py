"""Tags are dotted and ignore case: `debuff` matches `debuff.fire`, but not `debuffed`.

A thing holds its tags *expanded*, with every parent of each, so that a match is one set lookup. Each tag that was
given is also held with a dot at its end, which no tag that is asked for can have.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Final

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
    # Interned, here and where formulas test them, so that a match compares no characters.
    return frozenset([sys.intern(held) for tag in tags for held in [*lineage(fold(tag)), fold(tag) + "."]])


def written(expanded: frozenset[str]) -> list[str]:
    """Undo `expand`: the tags that were given, sorted."""
    return sorted([tag[:-1] for tag in expanded if tag.endswith(".")])


def is_below(tag: str, parent: str) -> bool:
    return tag.startswith(parent + ".")


def written_below(expanded: frozenset[str], parent: str) -> list[str]:
    return [tag for tag in written(expanded) if is_below(tag, parent)] if parent in expanded else []
