"""A mapping's template: a definition in which `$Header` or `${Header}` stands for a row's cell."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator

from buffkit.authoring.tables.cell_reader import FORMULAS, loose_key
from buffkit.content.forms import Verbs, inner, item_of, shape_of
from buffkit.content.source import Path, Written
from buffkit.errors import Place
from buffkit.schema import kinds
from buffkit.schema.kinds import BROKEN, Kind, Record

_SLOT = re.compile(r"\$(?:\$|\{([^{}]+)\}|([^\W\d]\w*))")
_TEXT = kinds.Text()


def _headers_in(text: object) -> list[str]:
    return [braced or bare for braced, bare in _SLOT.findall(text) if braced or bare] if isinstance(text, str) else []


class Template:
    """`headers` has, by the loose key of their header, its spelling and where it is first used."""

    def __init__(self, written: Written) -> None:
        self.written = written
        self.headers: dict[str, tuple[str, Written]] = {}
        # The paths of the fields whose values come from cells.
        self.slots: set[Path] = set()
        for part in _parts(written):
            if _headers_in(part.value):
                self.slots.add(part.path[len(written.path) :])
            for header in _headers_in(part.path[-1]) + _headers_in(part.value):
                self.headers.setdefault(loose_key(header), (header, part))


def _parts(written: Written) -> Iterator[Written]:
    for part in written.items() if isinstance(written.value, list) else written.entries():
        yield part
        yield from _parts(part)


class TemplateFiller:
    """One row's use of a template. `cell` reads a header's cell as a kind, and gives `None` if it is empty.

    Afterwards `sources` has, for each part, the header that it came from or else its place in the template.
    """

    def __init__(self, cell: Callable[[str, Kind], object], verbs: Verbs) -> None:
        self.cell = cell
        self.verbs = verbs
        self.sources: dict[Path, str | Place] = {}

    def fill(self, kind: Kind, written: Written, path: Path = ()) -> object:
        """`None` where an empty cell leaves nothing."""
        value = written.value
        headers = _headers_in(value)
        if isinstance(value, dict):
            value = self._map(shape_of(kind, value, self.verbs), written, path)
        elif isinstance(value, list):
            value = self._list(kind, written, path)
        elif isinstance(value, str):
            value = (
                self.cell(loose_key(headers[0]), kind)
                if headers and _SLOT.fullmatch(value)
                else self._text(kind, value)
            )
        if value is not None and path:
            self.sources.setdefault(path, loose_key(headers[0]) if headers else written.place)
        return value

    def _map(self, kind: Kind, written: Written, path: Path) -> object:
        filled = {}
        for entry in written.entries():
            key = self._text(_TEXT, entry.key)
            if not isinstance(key, str):
                continue
            if headers := _headers_in(entry.key):
                self.sources[(*path, key)] = loose_key(headers[0])
            value = self.fill(inner(kind, key), entry, (*path, key))
            if value is not None or entry.value is None:
                filled[key] = value
            elif path and isinstance(kind, Record) and key in kind.by_name and kind.by_name[key].required:
                # An action is left out with its verb's value.
                return None
        return filled if filled or not written.value else None

    def _list(self, kind: Kind, written: Written, path: Path) -> object:
        filled: list[object] = []
        for item in written.items():
            # One cell may hold several of a list's items.
            is_spread = isinstance(item.value, str) and isinstance(kind, (kinds.Many, kinds.Leveled, kinds.Actions))
            value = self.fill(kind if is_spread else item_of(kind), item, (*path, len(filled)))
            if value is None and isinstance(kind, FORMULAS) and item.value is not None:
                # A level keeps its place.
                break
            filled += value if is_spread and isinstance(value, list) else [] if value is None else [value]
        return filled if filled or not written.value else None

    def _text(self, kind: Kind, text: str) -> object:
        is_formula = isinstance(kind, FORMULAS)
        pieces, start = [], 0
        for slot in _SLOT.finditer(text):
            is_term = is_formula and text.count("'", 0, slot.start()) % 2 == 0
            value = "$" if slot[0] == "$$" else self.cell(loose_key(slot[1] or slot[2]), kind if is_term else _TEXT)
            if value is None or value is BROKEN:
                return value
            pieces += [text[start : slot.start()], _term(value) if is_term else str(value)]
            start = slot.end()
        return "".join([*pieces, text[start:]])


def _term(value: object) -> str:
    """A value as part of a formula, in brackets unless it is one word or number."""
    if isinstance(value, list):
        return f"[{', '.join(map(_term, value))}]"
    text = json.dumps(value) if isinstance(value, bool) else str(value)
    return text if re.fullmatch(r"[\w.]+", text) else f"({text})"
