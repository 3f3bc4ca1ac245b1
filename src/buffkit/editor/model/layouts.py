"""What a graph keeps apart from the rules: the nodes that were moved by hand, and the actions that are not wired in.

A folder keeps them in a file of its own. Nothing may be written beside a single file, so there they are a comment.
"""

from __future__ import annotations

import json
import math
import re
from typing import Any

from buffkit.authoring.tree import Unreadable
from buffkit.schema.kinds import BROKEN

FILE = ".buffkit/layout.json"
FORMAT = 1
_COMMENT = "# buffkit layout: "
_LINE = re.compile(rf"^{_COMMENT}(.*)\n?", re.MULTILINE)

# By "section/name": `positions`, from a node's address to its x and y; `loose`, a list of lists of actions; and
# `uncut`, the definition's text from before those actions were disconnected, which holds their comments.
Layouts = dict[str, dict[str, Any]]


def key_of(section: str, name: str) -> str:
    return f"{section}/{name}"


def read_layouts(text: str) -> Layouts:
    """Raises `Unreadable`."""
    try:
        data: Any = json.loads(text) if text.strip() else {"format": FORMAT, "graphs": {}}
        if data["format"] != FORMAT:
            raise Unreadable(f"this buffkit reads layouts of format {FORMAT}, not {data['format']}")
        return {key: _checked(layout) for key, layout in data["graphs"].items()}
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise Unreadable("the layout of the graphs is damaged") from None


def _checked(layout: dict[str, Any]) -> dict[str, Any]:
    positions = {key: [x, y] for key, (x, y) in layout.get("positions", {}).items() if math.isfinite(x + y)}
    loose = [chain for chain in layout.get("loose", []) if isinstance(chain, list) and chain]
    return packed(positions, loose, str(layout.get("uncut", "")))


def packed(positions: dict[str, list[float]], loose: list[list[Any]], uncut: str = "") -> dict[str, Any]:
    parts = {"positions": positions, "loose": loose, "uncut": uncut if loose else ""}
    return {name: part for name, part in parts.items() if part}


def with_changes(base: Layouts, changed: Layouts, onto: Layouts) -> Layouts:
    """`onto`, with each graph that differs between `base` and `changed` taken from `changed`."""
    keys = [key for key in base | changed if base.get(key) != changed.get(key)]
    return {key: layout for key, layout in (onto | {key: changed.get(key) for key in keys}).items() if layout}


def _spelt(value: object) -> str:
    return json.dumps(value, default=lambda strange: None if strange is BROKEN else str(strange))


def as_file(layouts: Layouts) -> str:
    """A line for each graph, so that two designers' changes merge."""
    lines = ",\n".join(f"  {_spelt(key)}: {_spelt(layout)}" for key, layout in sorted(layouts.items()))
    return f'{{"format": {FORMAT}, "graphs": {{\n{lines}\n}}}}\n'


def with_comment(text: str, layouts: Layouts) -> str:
    """In place of the comment that is there, or else at the end."""
    line = f"{_COMMENT}{_spelt({'format': FORMAT, 'graphs': dict(sorted(layouts.items()))})}\n" if layouts else ""
    changed, found = _LINE.subn(lambda _: line, text, 1)
    return changed if found or not line else text.removesuffix("\n") + "\n" + line


def comment_in(text: str) -> str:
    match = _LINE.search(text)
    return match[1] if match else ""
