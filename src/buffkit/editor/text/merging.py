"""Putting two people's changes to one text together."""

from __future__ import annotations

import difflib
from itertools import pairwise

# The first line that is replaced, the one after the last, and what takes their place.
_Hunk = tuple[int, int, tuple[str, ...]]


def merged(base: str, mine: str, theirs: str) -> str | None:
    """`None` if both changed the same lines, or one added lines right where the other changed something."""
    lines = base.split("\n")
    hunks = sorted(_hunks(lines, mine) | _hunks(lines, theirs))
    for (start, end, _), (next_start, next_end, _) in pairwise(hunks):
        if next_start < end or (next_start == end and (start == end or next_start == next_end)):
            return None
    for start, end, new in reversed(hunks):
        lines[start:end] = new
    return "\n".join(lines)


def _hunks(old: list[str], text: str) -> set[_Hunk]:
    new = text.split("\n")
    changes = difflib.SequenceMatcher(None, old, new).get_opcodes()
    return {(start, end, tuple(new[first:last])) for what, start, end, first, last in changes if what != "equal"}


def difference(old: str, new: str) -> list[str]:
    return list(difflib.unified_diff(old.split("\n"), new.split("\n"), lineterm=""))[2:]
