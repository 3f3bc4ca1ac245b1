"""Recordings as files: one JSON object a line, each written as it happens, so that a crash loses nothing."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from typing import TextIO

from buffkit.errors import HandlerError, SaveError, UsageError, brief
from buffkit.recording.recorder import CallRecorder
from buffkit.recording.replay import Replay
from buffkit.snapshots.stored import Json, Stored
from buffkit.storage.files import FilePath, from_json, naming, read_text, to_json, write_atomically
from buffkit.world.content import Content
from buffkit.world.facade import World
from buffkit.world.space import Space


class Recording:
    """A recording in progress, from `record`. `close` it, or use it in a `with` block."""

    def __init__(self, world: World, path: FilePath, check_every: int | None) -> None:
        self._path = path
        self._file: TextIO | None = None
        self._recorder = CallRecorder(world, self._write, self._finish, check_every)

    def _write(self, entry: Json) -> None:
        try:
            if self._file is None:
                write_atomically(self._path, to_json(entry))
                self._file = open(self._path, "a", encoding="utf-8", newline="\n")  # noqa: SIM115 - kept until closed
            else:
                self._file.write(to_json(entry))
                self._file.flush()
        except OSError as error:
            raise SaveError(f"{os.fspath(self._path)}: cannot be written: {error.strerror or error}") from error

    def _finish(self) -> None:
        if self._file is not None:
            self._file.close()

    def close(self) -> None:
        """Stop recording, and finish the file."""
        self._recorder.close()

    def __enter__(self) -> Recording:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def record(world: World, path: FilePath, *, check_every: int | None = None) -> Recording:
    """Write the world as it is, and from now on every call that the host makes to it, to a file.

    A checksum is written after every `check_every` calls: by default after each, or less often in a large world.
    """
    if check_every is not None and (type(check_every) is not int or check_every < 1):
        raise UsageError(f"check_every must be a whole number from 1 up, but is {brief(check_every)}")
    if world._bridge.recorder is not None:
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
        again = Replay(content, next(entries, Stored(None, "")), on_error, space)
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
    world._bridge.on_error = on_error
    return world
