"""The source of one generated function, and the values that it is given."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from buffkit.errors import HandlerError, Place

# What a function takes from its frame at the start, if it uses that.
_OF_THE_FRAME = {"state": "frame.state", "sender": "frame.sender", "owner": "frame.actor", "event": "frame.event"}


class Source:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.depth = 0
        self.given: dict[int, tuple[str, object]] = {}
        self.temporaries = 0

    def name(self, value: object) -> str:
        """The name by which the function will know a value."""
        return self.given.setdefault(id(value), (f"k{len(self.given)}", value))[0]

    def temporary(self) -> str:
        self.temporaries += 1
        return f"t{self.temporaries}"

    def add(self, line: str) -> None:
        self.lines.append(" " * self.depth + line)

    @contextmanager
    def suite(self, heading: str) -> Iterator[None]:
        self.add(heading + ":")
        self.depth += 1
        length = len(self.lines)
        yield
        if len(self.lines) == length:
            self.add("pass")
        self.depth -= 1

    @contextmanager
    def located(self, place: Place) -> Iterator[None]:
        """A failure in these lines is reported at `place`, unless it knows a more exact one."""
        with self.suite("try"):
            yield
        with self.suite(f"except {self.name(HandlerError)} as error"):
            self.add(f"error.locate({self.name(place)})")
            self.add("raise")

    def function(self) -> Callable[[Any], Any]:
        words = set(re.findall(r"(?<![\w.])[a-z]+", "\n".join(self.lines)))
        lines = [f"{name} = {value}" for name, value in _OF_THE_FRAME.items() if name in words] + self.lines
        body = "\n".join("  " + line for line in lines)
        names = ", ".join(name for name, _ in self.given.values())
        make = _compiled(f"def make({names}):\n def run(frame):\n{body}\n return run")
        run = make(*[value for _, value in self.given.values()])
        # Python tunes a code object to the values that it meets, so each function gets its own.
        run.__code__ = run.__code__.replace()
        return run


@lru_cache(maxsize=4096)
def _compiled(source: str) -> Callable[..., Callable[[Any], Any]]:
    """Definitions that differ only in their numbers and names have the same source."""
    made: dict[str, Any] = {"__name__": __name__, "__builtins__": {"type": type, "float": float, "bool": bool}}
    exec(compile(source, "<buffkit generated>", "exec"), made)
    make: Callable[..., Callable[[Any], Any]] = made["make"]
    return make
