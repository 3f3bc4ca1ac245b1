"""A mapping's template: a definition in which `$Header` or `${Header}` stands for a row's cell."""

from __future__ import annotations

import re
from collections.abc import Iterator

from buffkit.content.source import Path, Written

SLOT = re.compile(r"\$(?:\$|\{([^{}]+)\}|([^\W\d]\w*))")


def headers_in(text: object) -> list[str]:
    return [braced or bare for braced, bare in SLOT.findall(text) if braced or bare] if isinstance(text, str) else []


class Template:
    """`headers` has each header that it uses, and where it is first used."""

    def __init__(self, written: Written) -> None:
        self.written = written
        self.headers: dict[str, Written] = {}
        # The paths of the fields whose values come from cells.
        self.slots: set[Path] = set()
        # With a key that comes from a cell, each row can add an entry to the same definition.
        self.has_cells_as_keys = False
        for part in _parts(written):
            if headers_in(part.value):
                self.slots.add(part.path[len(written.path) :])
            self.has_cells_as_keys |= bool(headers_in(part.path[-1]))
            for header in headers_in(part.path[-1]) + headers_in(part.value):
                self.headers.setdefault(header, part)


def headers_under(written: Written) -> list[str]:
    """The headers in one part's value, at any depth."""
    inside = (headers_in(part.path[-1]) + headers_in(part.value) for part in _parts(written))
    return headers_in(written.value) + [header for headers in inside for header in headers]


def _parts(written: Written) -> Iterator[Written]:
    for part in written.items() if isinstance(written.value, list) else written.entries():
        yield part
        yield from _parts(part)
