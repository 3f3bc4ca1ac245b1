"""The versions of the open files that undo and redo go through."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from buffkit.editor.model.layouts import Layouts
from buffkit.editor.text.disk import OnDisk

UNDO_STEPS = 200

# A file, and what was on disk before and after something else changed it.
DiskChange = tuple[str, OnDisk, OnDisk]


@dataclass(frozen=True, slots=True)
class Version:
    """`label` names the edit that led to it. Edits in a row with the same `run`, as in typing, are one step."""

    texts: dict[str, str]
    layouts: Layouts
    label: str = ""
    run: str = ""
    # The change on disk that this step accepted. Undoing the step makes that change a conflict.
    accepted: DiskChange | None = None
    # Where the edit was made, for the page to show: once it is undone, and once it is redone.
    places: tuple[Any, Any] = (None, None)

    def holds_the_same(self, other: Version) -> bool:
        return (self.texts, self.layouts) == (other.texts, other.layouts)


# Gives a version with a change on disk merged into it, or `None` if both changed the same lines.
Rebase = Callable[[Version], Version | None]


def rebased(versions: list[Version], rebase: Rebase) -> list[Version]:
    """Each version with the change in it, up to the first that cannot take it."""
    done = []
    for version in versions:
        merged = rebase(version)
        if merged is None:
            break
        done.append(merged)
    return done


def rebased_past(line: list[Version], rebase: Rebase, change: DiskChange) -> list[Version]:
    """`line` is the past and the present, oldest first. The present has no edits that clash with the change.

    Undo then takes back the designer's own edits, and leaves the change in place. If some version clashes with the
    change, the change becomes a step of its own just after that version, so the steps before it can still be undone.
    """
    newer = rebased(line[::-1], rebase)[::-1]
    if len(newer) == len(line):
        return newer
    label = f"Take {change[0]} from disk"
    step = replace(newer[0], label=label, run="", accepted=change, places=(None, None))
    return [*line[: len(line) - len(newer) + 1], step, *newer[1:]]
