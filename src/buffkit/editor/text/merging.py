"""Comparing versions of a text, and merging two people's changes to it."""

from __future__ import annotations

import difflib
import re
from collections import Counter
from functools import lru_cache
from itertools import compress, count, pairwise
from operator import ne

# The first line that is replaced, the one after the last, and what takes their place.
_Hunk = tuple[int, int, tuple[str, ...]]
_QUOTE_OR_COMMENT = re.compile(r"""(?<![^\s\[{,])(?:"(?:[^"\\]|\\.)*+"|'[^']*+')|(?<!\S)(#.*)""")


def merged(base: str, mine: str, theirs: str) -> str | None:
    """`None` if both changed the same lines, or one added lines right where the other changed something."""
    lines = base.split("\n")
    hunks = sorted(_hunks(base, mine) | _hunks(base, theirs))
    for (start, end, _), (next_start, next_end, _) in pairwise(hunks):
        if next_start < end or (next_start == end and (start == end or next_start == next_end)):
            return None
    for start, end, new in reversed(hunks):
        lines[start:end] = new
    return "\n".join(lines)


@lru_cache(maxsize=4)
def _hunks(base: str, text: str) -> frozenset[_Hunk]:
    old, new = base.split("\n"), text.split("\n")
    top, old, new = changed_lines(old, new)
    changes = difflib.SequenceMatcher(None, old, new, autojunk=len(new) > 1000).get_opcodes()
    return frozenset(
        (top + start, top + end, tuple(new[first:last])) for what, start, end, first, last in changes if what != "equal"
    )


def changed_lines(old: list[str], new: list[str]) -> tuple[int, list[str], list[str]]:
    """How many lines are the same at the top, and both lists without the lines that are the same at either end."""
    top = _shared(old, new)
    bottom = _shared(old[top:][::-1], new[top:][::-1])
    return top, old[top : len(old) - bottom], new[top : len(new) - bottom]


def _shared(first: list[str], second: list[str]) -> int:
    differing = compress(count(), map(ne, first, second))
    return next(differing, min(len(first), len(second)))


def difference(old: str, new: str) -> list[str]:
    return list(difflib.unified_diff(old.split("\n"), new.split("\n"), lineterm=""))[2:]


def comments_changed(old: str, new: str) -> tuple[Counter[str], Counter[str]]:
    """The comments on the lines that differ, in each text."""
    _, before, after = changed_lines(old.split("\n"), new.split("\n"))
    return comments_on(before), comments_on(after)


def comments_on(lines: list[str]) -> Counter[str]:
    found = (comment for line in lines if "#" in line for comment in _QUOTE_OR_COMMENT.findall(line))
    return Counter(comment.rstrip() for comment in found if comment)
