"""Recordings as files: one JSON object a line, each written as it happens, so that a crash loses nothing."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import FileIO

from buffkit.bridge.validation import is_whole
from buffkit.errors import HandlerError, SaveError, UsageError, brief
from buffkit.recording.recorder import CallRecorder
from buffkit.recording.replay import Replay, math_as_recorded
from buffkit.snapshots.stored import Json, Stored
from buffkit.storage.files import FilePath, from_json, naming, read_text, to_json, write_atomically
from buffkit.world.content import Content
from buffkit.world.facade import World
from buffkit.world.internals import bridge_of, state_of
from buffkit.world.space import Space


class Recording:
    """A recording in progress, from `record`. `close` it, or use it in a `with` block.

    If the file cannot be written, as on a full disk, the recording ends and the game goes on. `error` then says why.
    """

    def __init__(self, world: World, path: FilePath, check_every: int | None) -> None:
        self._path = path
        self._file: FileIO | None = None
        self._error: SaveError | None = None
        self._is_reported = False
        self._recorder: CallRecorder | None = None
        self._recorder = CallRecorder(world, self._write, self._finish, check_every)

    @property
    def error(self) -> SaveError | None:
        """What ended the recording early, if anything did."""
        return self._error

    def _write(self, entry: Json) -> None:
        if self._error is not None:
            return
        try:
            if self._file is None:
                write_atomically(self._path, to_json(entry))
                self._file = FileIO(self._path, "a")
            else:
                _append_whole(self._file, to_json(entry).encode())
        except OSError as cause:
            error = self._fail(cause)
            self._finish()
            if self._recorder is None:
                # `record` has not returned yet, so it can tell the host.
                raise error from cause
            self._recorder.detach()

    def _finish(self) -> None:
        try:
            if self._file is not None:
                self._file.close()
        except OSError as cause:
            # A network drive may tell of a full disk only now.
            self._fail(cause)

    def _fail(self, cause: OSError) -> SaveError:
        if self._error is None:
            reason = f"cannot be written: {cause.strerror or cause}; the recording ends there"
            self._error = SaveError(f"{os.fspath(self._path)}: {reason}")
            self._error.__cause__ = cause
        return self._error

    def close(self) -> None:
        """Stop recording, and finish the file. The first `close` raises `error`, if there is one."""
        if self._recorder is not None:
            self._recorder.close()
        if self._error is not None and not self._is_reported:
            self._is_reported = True
            raise self._error

    def __enter__(self) -> Recording:
        return self

    def __exit__(self, kind: object, raised: BaseException | None, traceback: object) -> None:
        try:
            self.close()
        except SaveError as error:
            if raised is None:
                raise
            # The game's own exception must not be replaced.
            raised.add_note(f"also: {error}")


def _append_whole(file: FileIO, line: bytes) -> None:
    """Half a line is taken back, so that the file still replays up to there."""
    written = 0
    try:
        while written < len(line):
            written += file.write(line[written:])
    except OSError:
        with suppress(OSError):
            file.truncate(file.tell() - written)
        raise


def record(world: World, path: FilePath, *, check_every: int | None = None) -> Recording:
    """Write the world's current state to a file, and then every call that you make to the world.

    A checksum is written after every `check_every` calls: by default after each, or less often in a large world.
    """
    if check_every is not None and (not is_whole(check_every) or check_every < 1):
        raise UsageError(f"check_every must be a whole number from 1 up, but is {brief(check_every)}")
    if bridge_of(world).recorder is not None:
        raise UsageError("this world is already being recorded; close that recording first")
    return Recording(world, path, check_every)


def _entries(path: FilePath) -> Iterator[Stored]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            yield Stored(from_json(line, number), f"line {number}")


def play(
    content: Content,
    path: FilePath,
    on_error: Callable[[HandlerError], object],
    prepare: Callable[[Replay], object],
    space: Space | None = None,
) -> Replay:
    with naming(path):
        entries = _entries(path)
        heading = next(entries, Stored(None, ""))
        with math_as_recorded(content, heading) as linked:
            again = Replay(linked, heading, on_error, space)
            prepare(again)
            again.play(entries)
    return again


def replay(
    content: Content,
    path: FilePath,
    *,
    space: Space | None = None,
    on_error: Callable[[HandlerError], object] | None = None,
) -> World:
    """Play a recording, and return the world as it is at the end. Errors of handlers go to `on_error`.

    Raises `SaveError` at the first checksum that differs, or if the file is damaged.
    """
    world = play(content, path, on_error or (lambda error: None), lambda again: None, space).world
    bridge_of(world).on_error = on_error
    state_of(world).keeps_ancestors = False
    return world
