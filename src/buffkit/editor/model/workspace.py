"""The files under one path, their unsaved versions, and the history between them."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path

from buffkit.authoring.files import path_within
from buffkit.authoring.tree import Unreadable
from buffkit.content.extensions import Extensions
from buffkit.editor.model import layouts
from buffkit.editor.model.file_finder import FileFinder
from buffkit.editor.model.fragments import Fragment, Splitter
from buffkit.editor.model.language import Language
from buffkit.editor.model.survey import Survey
from buffkit.editor.text.disk import OnDisk, Stamp, stamp_of
from buffkit.editor.text.merging import difference, merged
from buffkit.editor.text.patching import is_json
from buffkit.editor.text.refusal import RefusedError
from buffkit.errors import Problem, SaveError
from buffkit.storage.files import write_atomically

_UNDO_STEPS = 200


@dataclass(frozen=True, slots=True)
class Version:
    """`label` names the edit that led to it. Edits in a row with the same `run`, as in typing, are one step."""

    texts: dict[str, str]
    layouts: layouts.Layouts
    label: str = ""
    run: str = ""
    # If it ended a conflict: the file, and what was on disk before and after the change there.
    settled: tuple[str, OnDisk, OnDisk] | None = None


class Workspace:
    def __init__(self, path: Path, extensions: Extensions) -> None:
        self.path = Path(os.path.realpath(path))
        self.is_folder = self.path.is_dir()
        self.folder = self.path if self.is_folder else self.path.parent
        self.language = Language(extensions)
        self.revision = 0
        self.now = self.saved = Version({}, {})
        self.past: list[Version] = []
        self.future: list[Version] = []
        self.disk: dict[str, OnDisk] = {}
        # Files with unsaved edits that something else has changed too.
        self.conflicts: set[str] = set()
        self._stamps: dict[str, Stamp] = {}
        self._splitters: dict[str, Splitter] = {}
        self._layout_fault = ""
        self._finder = FileFinder(self.path, self.folder, self.language)
        self.survey = Survey(self.language, [], [])
        self.refresh()

    def fragments(self, file: str) -> list[Fragment]:
        splitter = self._splitters.setdefault(file, Splitter(self.language, file))
        return splitter.split(self.now.texts.get(file, ""))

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
        if (version.texts, version.layouts) == (self.now.texts, self.now.layouts):
            return
        if not run or run != self.now.run or self.future:
            self.past = [*self.past[1 - _UNDO_STEPS :], self.now]
        self.future = []
        self._become(version)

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
            if self.now.settled:
                # What comes back knows nothing of the change on disk, so it is in conflict again.
                file, before, _ = self.now.settled
                self._take(file, before)
                self.conflicts.add(file)
            self.future.append(self.now)
            self._become(replace(self.past.pop(), run=""))

    def redo(self) -> None:
        if self.future:
            self.past.append(self.now)
            self._become(replace(self.future.pop(), run=""))
            if self.now.settled:
                file, _, after = self.now.settled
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
        return sorted(file for file in now.keys() | saved.keys() if now.get(file, "") != saved.get(file, ""))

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
            if any(
                self._stored(each).get(file) != self._stored(self.now).get(file) for each in self.past + self.future
            ):
                # Undoing would bring back a version that knows nothing of this change.
                self.past, self.future = [], []
            self._take(file, found)
            self.now = self._with_saved(file, self.now)
            self.past = [self._with_saved(file, each) for each in self.past]
            self.future = [self._with_saved(file, each) for each in self.future]
            is_stale = True
        if is_stale:
            self._survey()
        self.revision += is_stale or conflicts != self.conflicts

    def _take(self, file: str, found: OnDisk) -> None:
        """Note what is on disk as the saved version."""
        self.disk[file] = found
        text, graphs = found.text, self.saved.layouts
        if file == self._layout_file:
            stored, text = (text or "", None) if self.is_folder else (layouts.comment_in(text or ""), text)
            try:
                graphs, self._layout_fault = layouts.read_layouts(stored), ""
            except Unreadable as error:
                graphs, self._layout_fault = {}, error.message
        texts = {name: each for name, each in self.saved.texts.items() if name != file}
        self.saved = Version(texts if text is None else texts | {file: text}, graphs)

    def _with_saved(self, file: str, version: Version) -> Version:
        texts = {name: text for name, text in version.texts.items() if name != file}
        texts |= {file: self.saved.texts[file]} if file in self.saved.texts else {}
        return replace(version, texts=texts, layouts=(self.saved if file == self._layout_file else version).layouts)

    def settle(self, file: str, keep_mine: bool) -> None:
        """End a conflict, for the edits or for what is on disk. The edits can then still be had back by undoing."""
        if file not in self.conflicts:
            return
        settled = file, self.disk.get(file, OnDisk()), self._read(file)
        self._take(file, settled[2])
        self.conflicts.discard(file)
        if not keep_mine:
            self.past, self.future = [*self.past, self.now], []
            taken = self._with_saved(file, self.now)
            self.now = Version(taken.texts, taken.layouts, f"Take {file} from disk", settled=settled)
        self.revision += 1
        self._survey()

    def keep_both(self, file: str) -> None:
        """End a conflict by making the edits again in what is on disk, as an unsaved step."""
        if file not in self.conflicts:
            return
        found = self._read(file)
        if found.text is None:
            raise RefusedError(f"{file} is gone from the disk, or cannot be read, so there is only your version.")
        base, mine, texts = self.saved, self.now, {}
        if file != layouts.FILE:
            # A single file's layout is joined graph by graph below, not as a line.
            versions = [base.texts.get(file, ""), mine.texts.get(file, ""), found.text]
            text = merged(*(each if self.is_folder else layouts.with_comment(each, {}) for each in versions))
            if text is None:
                raise RefusedError(f"The same lines of {file} were changed here and on disk. Choose one version.")
            texts = {file: text}
        settled = file, self.disk.get(file, OnDisk()), found
        self._take(file, found)
        self.conflicts.discard(file)
        keys = base.layouts.keys() | mine.layouts.keys()
        moved = {key: mine.layouts.get(key) for key in keys if mine.layouts.get(key) != base.layouts.get(key)}
        graphs = {key: layout for key, layout in (self.saved.layouts | moved).items() if layout}
        self.past, self.future = [*self.past, mine], []
        self.now = Version(mine.texts | texts, graphs, f"Keep both versions of {file}", settled=settled)
        self.revision += 1
        self._survey()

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
