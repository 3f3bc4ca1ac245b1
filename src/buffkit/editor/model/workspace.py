"""The files under one path, their unsaved versions, and the history between them."""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from buffkit.authoring.files import path_within
from buffkit.authoring.tree import Unreadable
from buffkit.content.extensions import Extensions
from buffkit.editor.model import layouts
from buffkit.editor.model.checks import Findings
from buffkit.editor.model.file_finder import FileFinder
from buffkit.editor.model.fragments import Fragment, Splitter
from buffkit.editor.model.history import UNDO_STEPS, Version, rebased, rebased_past
from buffkit.editor.model.language import Language
from buffkit.editor.model.survey import Survey
from buffkit.editor.text.disk import OnDisk, Stamp, stamp_of
from buffkit.editor.text.merging import difference, merged
from buffkit.editor.text.patching import is_json
from buffkit.editor.text.refusal import RefusedError
from buffkit.errors import Problem, SaveError
from buffkit.storage.files import write_atomically


@dataclass(slots=True)
class _Typing:
    """One visit to a box: how things were before its first key, and the version that its latest key made."""

    run: str
    before: Version
    survey: Survey
    latest: Version


class Workspace:
    def __init__(self, path: Path, extensions: Extensions) -> None:
        self.path = Path(os.path.realpath(path))
        self.is_folder = self.path.is_dir()
        self.folder = self.path if self.is_folder else self.path.parent
        self.language = Language(extensions)
        # It starts at random, so that a page that outlives a restart cannot take an old revision for this one.
        self.revision = secrets.randbits(40)
        self.now = self.saved = Version({}, {})
        self.past: list[Version] = []
        self.future: list[Version] = []
        self.disk: dict[str, OnDisk] = {}
        # Files with unsaved edits that something else has changed too.
        self.conflicts: set[str] = set()
        # What the designer should be told of a change on disk, and the revision at which it happened.
        self.notice = ("", 0)
        self._typing: _Typing | None = None
        self._findings: Findings | None = None
        self._stamps: dict[str, Stamp] = {}
        self._splitters: dict[str, Splitter] = {}
        self._layout_fault = ""
        self._finder = FileFinder(self.path, self.folder, self.language)
        self.survey = Survey(self.language, [], [])
        self.refresh()

    def fragments(self, file: str, text: str | None = None) -> list[Fragment]:
        """Of the file as it is now, or with another text."""
        splitter = self._splitters.setdefault(file, Splitter(self.language, file))
        return splitter.split(self.now.texts.get(file, "") if text is None else text)

    def _survey(self) -> None:
        fragments = [fragment for file in self.now.texts for fragment in self.fragments(file)]
        tables, faults = self._finder.tables(fragments)
        unread = [*self._finder.skipped, *faults]
        for file, found in self.disk.items():
            if found.error is not None and file != layouts.FILE:
                unread.append(Problem(found.error.message, file, *found.error.mark))
        if self._layout_fault:
            message = f"{self._layout_fault}, so it is left alone"
            unread.append(Problem(message, self._layout_file, warning=True))
        self.survey = Survey(
            self.language, sorted(fragments + tables, key=lambda fragment: fragment.file.split("/")), unread
        )

    @property
    def findings(self) -> Findings:
        known = self._findings
        if known is None or known.survey is not self.survey or known.is_complete != self.survey.is_linked:
            known = self._findings = Findings(self.survey, known)
        return known

    def _become(self, version: Version) -> None:
        is_same_content = version.texts == self.now.texts
        self.now = version
        self.revision += 1
        if not is_same_content:
            self._survey()

    def commit(self, label: str, texts: dict[str, str], graphs: layouts.Layouts | None = None, run: str = "") -> None:
        """One step of the history: these files' texts, and these graphs' layouts."""
        kept = {key: layout for key, layout in (self.now.layouts | (graphs or {})).items() if layout}
        version = Version(self.now.texts | texts, kept, label, run)
        if version.holds_the_same(self.now):
            return
        if not run or run != self.now.run or self.future:
            self.past = [*self.past[1 - UNDO_STEPS :], self.now]
        self.future = []
        self._become(version)

    @contextmanager
    def typing(self, run: str) -> Iterator[None]:
        """The edit inside starts from how things were before the run's first key, and replaces the run's earlier edits.

        So what a box held on the way leaves no trace. Emptying it would else take its line and comment away for good.
        """
        latest, survey, past, future, revision = self.now, self.survey, self.past, self.future, self.revision
        typing = self._typing
        if not run or typing is None or typing.run != run or not typing.latest.holds_the_same(latest):
            typing = _Typing(run, latest, survey, latest)
        self.now, self.survey = typing.before, typing.survey
        try:
            yield
        except BaseException:
            self.now, self.survey = latest, survey
            raise
        is_same_step = bool(run) and latest.run == run
        if self.now.holds_the_same(latest):
            self.now, self.survey, self.past, self.future, self.revision = latest, survey, past, future, revision
        elif is_same_step and self.now.holds_the_same(past[-1]):
            self.now, self.past, self.revision = past[-1], past[:-1], revision + 1
        else:
            label = latest.label if self.now is typing.before else self.now.label
            self.now = Version(self.now.texts, self.now.layouts, label, run)
            self.past = past if is_same_step else [*past[1 - UNDO_STEPS :], latest]
            self.future, self.revision = [], revision + 1
        typing.latest, self._typing = self.now, typing

    def before_typing(self, run: str) -> Version | None:
        return self._typing.before if run and self._typing and self._typing.run == run else None

    def try_out(self, texts: dict[str, str]) -> Survey:
        """How things would be with these texts."""
        now, survey = self.now, self.survey
        try:
            self.now = replace(now, texts=now.texts | texts)
            self._survey()
            return self.survey
        finally:
            self.now, self.survey = now, survey

    def undo(self) -> None:
        if self.past:
            if self.now.accepted:
                # What comes back knows nothing of the change on disk, so it is in conflict again.
                file, before, _ = self.now.accepted
                self._take(file, before)
                self.conflicts.add(file)
            self.future = [*self.future, self.now]
            self._become(replace(self.past.pop(), run=""))

    def redo(self) -> None:
        if self.future:
            self.past = [*self.past, self.now]
            self._become(replace(self.future.pop(), run=""))
            if self.now.accepted:
                file, _, after = self.now.accepted
                if self._read(file).data == after.data:
                    self._take(file, after)
                    self.conflicts.discard(file)

    @property
    def _layout_file(self) -> str:
        return layouts.FILE if self.is_folder else self.path.name

    @property
    def can_save_layouts(self) -> bool:
        file = self._layout_file
        return not self._layout_fault and (self.is_folder or (file in self.now.texts and not is_json(file)))

    def _stored(self, version: Version) -> dict[str, str]:
        """A version as the text of each file on disk."""
        file = self._layout_file
        if not self.can_save_layouts or not (self.is_folder or file in version.texts):
            return version.texts
        if self.is_folder:
            return version.texts | {file: layouts.as_file(version.layouts)}
        return {file: layouts.with_comment(version.texts[file], version.layouts)}

    def unsaved(self) -> list[str]:
        now, saved = self._stored(self.now), self._stored(self.saved)
        edited = {file for file in now.keys() | saved.keys() if now.get(file, "") != saved.get(file, "")}
        return sorted(edited | self.conflicts)

    def difference(self, file: str) -> list[str]:
        return difference(self._stored(self.saved).get(file, ""), self._stored(self.now).get(file, ""))

    def difference_on_disk(self, file: str) -> list[str]:
        """What something else has done to a file that is in conflict."""
        return difference(self._stored(self.saved).get(file, ""), self._read(file).text or "")

    def _read(self, file: str) -> OnDisk:
        return OnDisk.read(self.folder / file) if self.holds(file) else OnDisk()

    def holds(self, file: str) -> bool:
        return path_within(self.folder / file, self.path) is not None

    def refresh(self) -> None:
        """Take in what has changed on disk, except in files that have unsaved edits."""
        is_stale = self._finder.look()
        files = {*self._finder.texts, *([layouts.FILE] if self.is_folder and self.holds(layouts.FILE) else [])}
        stamps = {file: stamp_of(self.folder / file) if file in files else None for file in (*files, *self.disk)}
        changed = [file for file, stamp in stamps.items() if stamp != self._stamps.get(file)]
        self._stamps = stamps
        conflicts = set(self.conflicts)
        unsaved = self.unsaved() if changed else []
        for file in changed:
            found = OnDisk.read(self.folder / file) if file in files else OnDisk()
            self.conflicts.discard(file)
            if found.data == self.disk.get(file, OnDisk()).data and found.error is None:
                continue
            if file in unsaved:
                self.conflicts.add(file)
                continue
            self._follow_disk(file, found)
            is_stale = True
        if is_stale:
            self._survey()
        self.revision += is_stale or conflicts != self.conflicts

    def _follow_disk(self, file: str, found: OnDisk) -> None:
        """Take in a file that has no unsaved edits, and keep the history."""
        base, change = self.saved, (file, self.disk.get(file, OnDisk()), found)
        self._take(file, found)
        present, redoable = self.now, self.future[::-1]
        merge = partial(self._merged, file, base, self.saved)
        *self.past, self.now = rebased_past(
            [*self.past, present], lambda each: self._with_saved(file, each) if each is present else merge(each), change
        )
        self.now = replace(self.now, run="")
        self.future = rebased(redoable, merge)[::-1]
        if len(self.future) < len(redoable):
            lost = redoable[len(self.future)].label
            self.notice = f"{file} changed on disk, on the same lines, so '{lost}' cannot be redone.", self.revision

    def _merged(self, file: str, base: Version, theirs: Version, mine: Version) -> Version | None:
        """`mine`, with what changed in a file from `base` to `theirs`. `None` if both changed the same lines."""
        old, own, new = (each.texts.get(file) for each in (base, mine, theirs))
        text = new
        if own not in (old, new):
            if own is None or new is None:
                return None
            # A single file's layout is merged graph by graph below, not as a line.
            versions = [each if self.is_folder else layouts.with_comment(each, {}) for each in (old or "", own, new)]
            if (text := merged(*versions)) is None:
                return None
        graphs = layouts.with_changes(base.layouts, mine.layouts, theirs.layouts)
        return replace(mine, texts=_with_text(mine.texts, file, text), layouts=graphs)

    def _take(self, file: str, found: OnDisk) -> None:
        """Note what is on disk as the saved version."""
        self.disk[file] = found
        self.saved, self._layout_fault = self._as_saved(file, found)

    def _as_saved(self, file: str, found: OnDisk) -> tuple[Version, str]:
        """The saved version with this file in it, and why its layout cannot be read, if it cannot."""
        text, graphs, fault = found.text, self.saved.layouts, self._layout_fault
        if file == self._layout_file:
            stored, text = (text or "", None) if self.is_folder else (layouts.comment_in(text or ""), text)
            try:
                graphs, fault = layouts.read_layouts(stored), ""
            except Unreadable as error:
                graphs, fault = {}, error.message
        return Version(_with_text(self.saved.texts, file, text), graphs), fault

    def _with_saved(self, file: str, version: Version) -> Version:
        texts = _with_text(version.texts, file, self.saved.texts.get(file))
        return replace(version, texts=texts, layouts=(self.saved if file == self._layout_file else version).layouts)

    def settle(self, file: str, keep_mine: bool) -> None:
        """End a conflict, in favour of the edits or of what is on disk."""
        if file in self.conflicts:
            label = f"Keep my version of {file}" if keep_mine else f"Take {file} from disk"
            self._end_conflict(file, self._read(file), label, self.now if keep_mine else None)

    def keep_both(self, file: str) -> None:
        """End a conflict by merging the edits into what is on disk, as an unsaved step."""
        if file not in self.conflicts:
            return
        found = self._read(file)
        if found.text is None:
            raise RefusedError(f"{file} is gone from the disk, or cannot be read, so there is only your version.")
        both = self._merged(file, self.saved, self._as_saved(file, found)[0], self.now)
        if both is None:
            raise RefusedError(f"The same lines of {file} were changed here and on disk. Choose one version.")
        self._end_conflict(file, found, f"Keep both versions of {file}", both)

    def _end_conflict(self, file: str, found: OnDisk, label: str, kept: Version | None) -> None:
        """As a step of the history, so that undoing it asks again."""
        change = file, self.disk.get(file, OnDisk()), found
        self._take(file, found)
        self.conflicts.discard(file)
        kept = kept or self._with_saved(file, self.now)
        self.past, self.future = [*self.past, self.now], []
        self.now = Version(kept.texts, kept.layouts, label, accepted=change)
        self.revision += 1
        self._survey()

    def discard(self, file: str) -> None:
        """Go back to the saved version of one file, and of its definitions' layouts, as a step that can be undone."""
        if file not in self.unsaved():
            raise RefusedError(f"{file} has no unsaved edits.")
        if file in self.conflicts:
            return self.settle(file, keep_mine=False)
        kept = self._with_saved(file, self.now)
        both = [*self.survey.definitions, *self.try_out(kept.texts).definitions]
        keys = {layouts.key_of(each.section, each.name) for each in both if each.fragment.file == file}
        graphs = {key: layout for key, layout in kept.layouts.items() if key not in keys}
        graphs |= {key: layout for key, layout in self.saved.layouts.items() if key in keys}
        self.past, self.future = [*self.past, self.now], []
        self._become(Version(kept.texts, graphs, f"Discard the edits in {file}"))

    def save(self) -> list[str]:
        """Write the files that have edits, or none of them if any has changed on disk."""
        files, stored = self.unsaved(), self._stored(self.now)
        for file in files:
            if not self.holds(file):
                raise RefusedError(f"{file} leads out of {self.path}, and the editor writes only inside it.")
            found = OnDisk.read(self.folder / file)
            if found.data != self.disk.get(file, OnDisk()).data or (found.data is None and found.error):
                self.conflicts.add(file)
        self.revision += 1
        if clashing := sorted(self.conflicts.intersection(files)):
            raise RefusedError(
                f"Nothing was saved: {', '.join(clashing)} changed on disk. Choose which version to keep."
            )
        for file in files:
            path = self.folder / file
            data = self.disk.get(file, OnDisk()).encode(stored.get(file, ""))
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                if path.exists() and not os.access(path, os.W_OK):
                    raise SaveError(f"{file}: cannot be written: it is read-only")
                write_atomically(path, data)
            except (OSError, SaveError) as error:
                raise RefusedError(f"{error}. Its edits are still here.") from None
            self._take(file, OnDisk(data, stored.get(file, "")))
        self.now = replace(self.now, run="")
        return files


def _with_text(texts: dict[str, str], file: str, text: str | None) -> dict[str, str]:
    return {name: each for name, each in texts.items() if name != file} if text is None else texts | {file: text}
