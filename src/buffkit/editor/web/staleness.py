"""Telling whether a page has seen the latest version of what it edits, so that it overwrites nothing in silence."""

from __future__ import annotations

import hashlib

from buffkit.editor.model.layouts import key_of
from buffkit.editor.model.workspace import Workspace

# A section and a name, or a file.
Subject = tuple[str, ...]

_REMEMBERED = 200


def fingerprint(workspace: Workspace, subject: Subject) -> str:
    """It depends only on the content, so it means the same after the command is restarted."""
    held: object = workspace.now.texts.get(subject[0])
    if len(subject) > 1:
        definition = workspace.survey.sections.get(subject[0], {}).get(subject[1])
        held = definition and (definition.value, workspace.now.layouts.get(key_of(*subject)))
    return hashlib.blake2b(repr(held).encode(errors="replace"), digest_size=8).hexdigest()


class OwnEdits:
    """A page sends its next edit before it has the answer to the last. Its own edits must not make it stale."""

    def __init__(self) -> None:
        # By page and subject: the fingerprints that the page's edits have led through, the latest last.
        self._trails: dict[tuple[str, Subject], list[str]] = {}

    def note(self, page: str, subject: Subject, before: str, after: str) -> None:
        trail = self._trails.pop((page, subject), [])
        self._trails[page, subject] = [*(trail[-_REMEMBERED:] if trail[-1:] == [before] else [before]), after]
        if len(self._trails) > _REMEMBERED:
            del self._trails[next(iter(self._trails))]

    def lead(self, page: str, subject: Subject, seen: str, now: str) -> bool:
        """Whether nothing but the page's own edits lies between what it has seen and what is there now."""
        trail = self._trails.get((page, subject), [])
        return seen == now or (trail[-1:] == [now] and seen in trail)
