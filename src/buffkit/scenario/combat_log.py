"""`CombatLog`: a world's log, for the host to read when it likes."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import overload

from buffkit.errors import UsageError, brief
from buffkit.scenario.log import LogEntry
from buffkit.scenario.narrator import Narrator
from buffkit.scenario.tree import tree_lines
from buffkit.world.facade import World


class CombatLog:
    """Records what happens in a world from now on, as a sequence of the last `keep` lines, oldest first.

    An open log changes no result, but slows the world down. `close` it, or use it in a `with` block.
    """

    def __init__(self, world: World, keep: int | None = 1000) -> None:
        if not isinstance(world, World):
            raise UsageError(f"expected a world, but got {brief(world)}")
        if keep is not None and (type(keep) is not int or keep < 1):
            raise UsageError(f"keep must be None or a whole number from 1 up, but is {brief(keep)}")
        self._entries: deque[LogEntry] = deque(maxlen=keep)
        self._unread = 0
        self._narrator = Narrator(world, self._add)

    def _add(self, entry: LogEntry) -> None:
        self._entries.append(entry)
        self._unread += 1

    def take(self) -> list[LogEntry]:
        """The lines that have been added since the previous call of `take`."""
        fresh = list(islice(reversed(self._entries), self._unread))
        self._unread = 0
        return fresh[::-1]

    def explain(self) -> str:
        """All the lines as a tree, each below its causes."""
        return "\n".join(text for text, _ in tree_lines(self._entries))

    def close(self) -> None:
        """Stop following the world. The lines stay readable."""
        self._narrator.close()

    def __enter__(self) -> CombatLog:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[LogEntry]:
        return iter(list(self._entries))

    def __len__(self) -> int:
        return len(self._entries)

    @overload
    def __getitem__(self, index: int) -> LogEntry: ...
    @overload
    def __getitem__(self, index: slice) -> list[LogEntry]: ...
    def __getitem__(self, index: int | slice) -> LogEntry | list[LogEntry]:
        """A line by its index, or a list of lines by a slice."""
        return list(self._entries)[index] if isinstance(index, slice) else self._entries[index]

    def __str__(self) -> str:
        return "\n".join(map(str, self._entries))
