"""Hot reload: giving a running world its content files again whenever they are saved."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from buffkit.authoring.loading import Source, load
from buffkit.authoring.sources import content_files
from buffkit.errors import ContentError, MissingContentError, UsageError, brief
from buffkit.world.facade import World
from buffkit.world.internals import documents_of, extensions_of


class Reloader:
    """Reloads a world when its content files change. It starts no thread, so call `poll` in your game loop.

    Give it the same sources that you gave to `load`.
    """

    def __init__(self, world: World, *sources: Source) -> None:
        if not isinstance(world, World):
            raise UsageError(f"expected a world, but got {brief(world)}")
        if not sources or not all(isinstance(source, (str, os.PathLike, Mapping)) for source in sources):
            raise UsageError(f"give the files, folders and dicts that load was given, but these are {brief(sources)}")
        self._world = world
        self._sources = sources
        self.error: ContentError | MissingContentError | None = None
        """Why the current files could not be used, or `None`. Meanwhile the world keeps its old content."""
        self._tables = self._tables_in_use()
        self._tried = self._seen = self._stamps()

    def _tables_in_use(self) -> set[Path]:
        """A `tables` section may map a file that lies outside the sources."""
        read = [each for each in documents_of(self._world.content) if not each.is_validated]
        refused = self.error.problems if isinstance(self.error, ContentError) else []
        return {Path(each.file) for each in read} | {Path(each.file) for each in refused if each.file}

    def _stamps(self) -> dict[Path, tuple[int, int] | None]:
        paths = [Path(source) for source in self._sources if not isinstance(source, Mapping)]
        files = [file for path in paths for file in content_files(path, [])]
        return {file: _stamp(file) for file in (*files, *self._tables)}

    def poll(self) -> bool:
        """Reload the world if a file has changed, and return whether it was reloaded.

        A change counts only when two polls in a row see the same files, so that a half-written file is not read.
        It is put off while the world waits for an answer.
        """
        before, self._seen = self._seen, self._stamps()
        if self._seen == self._tried or self._seen != before or self._world.question is not None:
            return False
        self._tried = self._seen
        self.error = None
        try:
            self._world.reload(load(*self._sources, **extensions_of(self._world.content).given))
        except (ContentError, MissingContentError) as error:
            self.error = error
        self._tables |= self._tables_in_use()
        self._tried = self._seen = {file: _stamp(file) for file in self._tables} | self._tried
        return self.error is None


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
