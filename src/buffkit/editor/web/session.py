"""Answering the page's requests. They are no public interface: the page and this module change together.

A command is a method: `do_` ones change the content, `ask_` ones read it, and `compute_` ones take long, so they get
the survey of the moment and run while other requests are answered.
"""

from __future__ import annotations

import secrets
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from buffkit.editor.edits import definitions, starters
from buffkit.editor.model.history import Version
from buffkit.editor.model.language import KINDS
from buffkit.editor.model.survey import Survey
from buffkit.editor.model.workspace import Workspace
from buffkit.editor.text.merging import comments_changed, comments_on, merged
from buffkit.editor.text.refusal import RefusedError
from buffkit.editor.web import search, table, trials, views
from buffkit.editor.web.balancing import Balancing
from buffkit.editor.web.edit_commands import EditCommands
from buffkit.editor.web.request import Json, Request
from buffkit.editor.web.staging import TrialSetup
from buffkit.editor.web.staleness import OwnEdits, Subject, fingerprint
from buffkit.errors import brief

_TRIALS_KEPT = 8
# These do the same whatever the page shows, so it does not matter if the page is behind.
_ALWAYS_SAFE = ("save", "create", "create_file", "set_cells")
# These act on more than what is open, so the page must have seen everything.
_GLOBAL = ("undo", "redo", "settle", "keep_both", "discard", "delete")
# With these the designer asks for text to go, so the comments in it need no mention.
_OVERWRITING = ("undo", "redo", "settle", "keep_both", "discard", "retype", "delete", "save")


class Session(EditCommands):
    """All edits are held here and none in the page, so a reload loses nothing."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.lock = threading.Lock()
        # By this a page can tell that the command was restarted.
        self._id = secrets.token_hex(8)
        self._indexed: Survey | None = None
        self._index: Json = {}
        # A page that outlives a restart must not take its old index for the new one.
        self._index_number = secrets.randbits(40)
        self._status: Json = {}
        self._trials: dict[str, trials.Trial] = {}
        self._balancing = Balancing(workspace, self.lock)
        self._own_edits = OwnEdits()
        # Each renamed definition's other name, both ways, so that a page can follow a rename and its undoing.
        self._other_names: dict[Subject, str] = {}

    def answer(self, command: str, data: Json) -> Json:
        """The command's own answer, and how things stand after it."""
        request = Request(data)
        if computing := getattr(self, f"compute_{command}", None):
            with self.lock:
                survey = self.workspace.survey
            return _or_refusal(lambda: computing(request, survey))
        with self.lock:
            answer = _or_refusal(lambda: self._carry_out(command, request))
            return answer | _or_refusal(lambda: self._current_state(command, request, answer))

    def _carry_out(self, command: str, request: Request) -> Json | None:
        reading: Callable[[Request], Json | None] | None = getattr(self, f"ask_{command}", None)
        changing: Callable[[Request], Json | None] | None = getattr(self, f"do_{command}", None)
        if reading is not None:
            return reading(request)
        if changing is None:
            raise RefusedError(f"There is no command {brief(command)}.")
        workspace, subject = self.workspace, _subject(request, {})
        before, seen = workspace.now, fingerprint(workspace, subject)
        if self._is_behind(command, request, subject, seen):
            return {"refused": "The content was changed from elsewhere, so that was not done.", "behind": True}
        answer = {**(changing(request) or {}), "done": True}
        self._own_edits.note(request.text("page"), subject, seen, fingerprint(workspace, subject))
        if command == "rename":
            self._other_names |= {subject: answer["opened"], _subject(request, answer): subject[1]}
        is_step = command not in ("undo", "redo") and not workspace.now.holds_the_same(before)
        if is_step and workspace.past and workspace.now.label:
            workspace.now = replace(workspace.now, places=_places(command, request, answer))
        # Typing is sent again after a reload. It then changes nothing, but the first answer was never shown.
        untyped = workspace.before_typing(request.text("run"))
        if (is_step or untyped) and command not in _OVERWRITING:
            answer["lostComments"] = _lost_comments(untyped or before, workspace.now)
        return answer

    def _is_behind(self, command: str, request: Request, subject: Subject, now: str) -> bool:
        """Whether what the request would change is no longer as its page shows it."""
        if command in _GLOBAL:
            return bool(request.get("revision", self.workspace.revision) != self.workspace.revision)
        seen = request.get("seen", now)
        return command not in _ALWAYS_SAFE and not self._own_edits.lead(request.text("page"), subject, seen, now)

    def _current_state(self, command: str, request: Request, answer: Json) -> Json:
        workspace, survey = self.workspace, self.workspace.survey
        if self._indexed is not survey:
            index = views.index_of(workspace)
            self._index_number += index != self._index
            self._indexed, self._index = survey, index
        if [self._status.get(key) for key in ("revision", "checked")] != [workspace.revision, survey.is_linked]:
            self._status = views.status_of(workspace) | {"session": self._id}
        subject = _subject(request, answer)
        seen = fingerprint(workspace, subject)
        state: Json = {"status": self._status, "indexNumber": self._index_number, "seen": seen}
        if request.data.get("indexNumber") != self._index_number:
            state["index"] = self._index
        if (section := request.text("table")) in KINDS:
            if command != "refresh" or request.data.get("revision") != workspace.revision:
                state["table"] = table.table_of(survey, section)
        elif len(subject) == 1:
            is_own_typing = command == "retype" and "done" in answer
            if request.data.get("seen") != seen and not is_own_typing:
                state["fileText"] = workspace.now.texts.get(subject[0])
        elif definition := survey.sections.get(subject[0], {}).get(subject[1]):
            level = int(request.number("timelineLevel", 1, 1, 1000))
            state["view"] = views.definition_view(workspace, definition, request.text("tab"), level)
        elif command != "delete" and self._other_names.get(subject) in survey.sections.get(subject[0], {}):
            state["renamed"] = self._other_names[subject]
        return state

    def ask_start(self, request: Request) -> Json:
        self.workspace.refresh()
        return {"language": views.language_of(self.workspace)}

    def ask_open(self, request: Request) -> None:
        """The view of what is open comes with every answer."""

    def ask_refresh(self, request: Request) -> None:
        self.workspace.refresh()

    def ask_file(self, request: Request) -> Json:
        return {"text": self.workspace.now.texts.get(request.text("file"))}

    def ask_lines(self, request: Request) -> Json:
        return {"text": views.lines_of(self._definition(request))}

    def ask_changes(self, request: Request) -> Json:
        workspace = self.workspace
        return {
            "changes": {file: workspace.difference(file) for file in workspace.unsaved()},
            "onDisk": {file: workspace.difference_on_disk(file) for file in sorted(workspace.conflicts)},
        }

    def ask_merge(self, request: Request) -> Json:
        """Typing that a page could not deliver, merged with what the file now holds."""
        theirs = self.workspace.now.texts.get(request.text("file"), "")
        text = merged(request.text("base"), request.text("text"), theirs)
        if text is None:
            raise RefusedError("The same lines were changed here and elsewhere. Choose one version.")
        return {"text": text}

    def ask_starters(self, request: Request) -> Json:
        section = request.text("kind")
        if section not in KINDS:
            raise RefusedError(f"There is no section {brief(section)}.")
        return {"home": definitions.home_of(self.workspace, section), "starters": starters.offered(section)}

    def compute_search(self, request: Request, survey: Survey) -> Json:
        return {"found": search.search(survey, request.text("text"))}

    def compute_check(self, request: Request, survey: Survey) -> None:
        """Link everything. The next answer then has all the problems."""
        survey.link()

    def compute_measure(self, request: Request, survey: Survey) -> Json:
        return {"rows": table.measure(survey, _setup(request))}

    def compute_run(self, request: Request, survey: Survey) -> Json:
        seed = request.number("seed", -1, 0, 2**53)
        trial, key = trials.Trial(survey, _setup(request), None if seed < 0 else int(seed)), secrets.token_hex(8)
        with self.lock:
            # Each page keeps only its latest run, so that one page's many runs do not push out another's.
            self._trials.pop(request.text("replaces"), None)
            self._trials = dict([*self._trials.items(), (key, trial)][-_TRIALS_KEPT:])
        return {"film": trial.film() | {"trial": key}}

    def compute_balance(self, request: Request, survey: Survey) -> Json:
        return self._balancing.advance(request, survey)

    def compute_explain(self, request: Request, survey: Survey) -> Json:
        trial = self._trials.get(request.text("trial"))
        if trial is None:
            raise RefusedError("This run is no longer kept. Run it again.")
        return {"numbers": trial.explain(request.get("frame", 0), request.get("actor", 0))}


def _or_refusal(answer: Callable[[], Json | None]) -> Json:
    try:
        return answer() or {}
    except RefusedError as refusal:
        return {"refused": str(refusal)}


def _setup(request: Request) -> TrialSetup:
    distance = request.number("distance", -1, 0, 1e6)
    return TrialSetup(
        request.text("kind"),
        request.text("subject"),
        caster=request.text("caster"),
        target=request.text("target"),
        level=int(request.number("level", 1, 1, 1000)),
        distance=None if distance < 0 else distance,
        seconds=request.number("seconds", 10, 0, 1e6),
    )


def _subject(request: Request, answer: Json) -> Subject:
    """The definition that a page has open, or else the file."""
    data = request.data
    if data.get("section") is None:
        return (str(data.get("file")),)
    return str(data["section"]), str(answer.get("opened", data.get("name")))


def _places(command: str, request: Request, answer: Json) -> tuple[Json | None, Json | None]:
    """What the page shows once the edit is undone, and once it is redone."""
    data = request.data
    if command in ("settle", "keep_both", "discard"):
        return None, None
    if command == "create_file":
        return {"changes": True}, {"file": answer["created"]}
    if command == "set_cells":
        cells = [[each.text("name"), each.text("column")] for each in request.parts("cells")]
        return ({"table": data.get("table"), "cells": cells},) * 2
    if command == "retype":
        return ({"file": data.get("file")},) * 2
    here = {key: data.get(key) for key in ("section", "name", "tab", "node", "path")}
    there = here | {"name": answer.get("opened", here["name"]), "node": answer.get("node", here["node"])}
    missing = {"table": here["section"]}
    return missing if command == "create" else here, missing if command == "delete" else there


def _lost_comments(before: Version, after: Version) -> list[str]:
    """Those that an edit took out of the files. The layout still keeps the comments of disconnected actions."""
    lost: Counter[str] = Counter()
    for file, text in after.texts.items():
        if text != before.texts.get(file, ""):
            old, new = comments_changed(before.texts.get(file, ""), text)
            lost.update(old)
            lost.subtract(new)
    was_aside, is_aside = ({layout.get("uncut", "") for layout in each.layouts.values()} for each in (before, after))
    dropped = comments_on("\n".join(was_aside - is_aside).split("\n"))
    gone = {comment for comment in dropped if not any(comment in text for text in after.texts.values())}
    return sorted(comment for comment in gone | (+lost).keys() if not any(comment in text for text in is_aside))
