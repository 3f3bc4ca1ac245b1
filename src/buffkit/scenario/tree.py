"""A combat log as a tree, with each line below its causes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from buffkit.errors import printable
from buffkit.scenario.causes import ancestry, cause_of, passed_over
from buffkit.scenario.log import LogEntry, details_of
from buffkit.state import trace
from buffkit.state.trace import Why

# A longer chain is indented no further.
_DEEPEST = 40


class _Branch:
    def __init__(self, why: Why | None, entry: LogEntry | None = None) -> None:
        self.why = why
        self.entry = entry
        self.children: list[_Branch] = []


def tree_lines(entries: Iterable[LogEntry]) -> Iterator[tuple[str, LogEntry | None]]:
    """Each line, with its entry unless it is only a cause or a detail."""
    for time, together in groupby(entries, lambda entry: entry.time):
        stamp = f"{time:7.2f}s  "
        pending = [(root, 0) for root in reversed(_grow(together).children)]
        while pending:
            branch, depth = pending.pop()
            margin = " " * (len(stamp) + 2 * min(depth, _DEEPEST)) if depth else stamp
            entry = branch.entry
            if entry is not None:
                yield margin + printable(entry.text), entry
                yield from ((" " * len(margin) + "| " + line, None) for line in details_of(entry))
            else:
                branch, text = _run_of_causes(branch)
                yield margin + text, None
            below = " " * (len(margin) + 2)
            yield from ((below + str(cause), None) for cause in passed_over(branch.why))
            pending += [(child, depth + 1) for child in reversed(branch.children)]


def _grow(entries: Iterable[LogEntry]) -> _Branch:
    top = _Branch(None)
    known: dict[int, _Branch] = {}
    for entry in entries:
        branch = _Branch(entry._why, entry)
        if entry._why is not None:
            known[entry._why.id] = branch
        parent = top
        for why in ancestry(entry._parent):
            if why.id in known:
                parent = known[why.id]
                break
            outer = known[why.id] = _Branch(why)
            outer.children.append(branch)
            branch = outer
        parent.children.append(branch)
    return top


def _run_of_causes(branch: _Branch) -> tuple[_Branch, str]:
    """A handler and its only action share a line, which has the action's place."""
    why = branch.why
    assert why is not None
    text = ""
    while why.kind in (trace.HANDLER, trace.ACTION) and len(branch.children) == 1 and not why.passed_over:
        inner = branch.children[0].why
        if inner is None or inner.kind != trace.ACTION:
            break
        text += printable(cause_of(why).text) + ": "
        branch, why = branch.children[0], inner
    return branch, text + str(cause_of(why))
