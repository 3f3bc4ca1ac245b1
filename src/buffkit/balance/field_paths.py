"""A content with one field changed, named by a path such as `effects.burn.on.period[0].damage`."""

from __future__ import annotations

import copy
import re
from dataclasses import replace
from typing import Any

from buffkit.authoring.dict_reader import read_dict
from buffkit.authoring.tree import Unreadable
from buffkit.content.forms import Verbs, in_full, inner, item_of, shape_of
from buffkit.content.source import Document, Written
from buffkit.errors import ContentError, Problem, UnknownNameError, UsageError, brief, unknown
from buffkit.schema import kinds
from buffkit.schema.kinds import Kind, Record
from buffkit.schema.sections import CONTENT
from buffkit.world.content import Content, make_content

_LISTS = (kinds.Many, kinds.Actions, kinds.Steps, kinds.Leveled)


def with_value(content: Content, path: str, value: object) -> tuple[Content, object]:
    """The changed content, and the value as plain data. Whatever is not on the path is shared, and left as it was."""
    from buffkit.authoring.validation import validate

    problems: list[Problem] = []
    try:
        given = read_dict("vary", {path: value}, problems)
    except Unreadable as error:
        raise UsageError(f"vary: {path}: {error.message}") from None
    if problems:
        raise UsageError(str(problems[0]))
    plain = Written(given, (), given.data).field(path).value
    steps = re.sub(r"\[(\d+)\]", r".\1", path).split(".")
    documents = list(content._documents)
    at = _home(content, documents, steps, path)
    document = documents[at] = copy.copy(documents[at])
    document.data = _Change(path, plain, content._extensions.verbs).put(document.data, CONTENT, steps)
    validate([document], content._extensions, problems)
    try:
        return make_content(documents, content._extensions, problems), plain
    except ContentError as error:
        note = f" (with {path} = {brief(plain)})"
        raise ContentError(replace(problem, message=problem.message + note) for problem in error.problems) from None


def _key(holder: dict[str, Any], steps: list[str]) -> int:
    """How many of the steps make one of its keys, which may hold dots; 0 if none do."""
    return next((count for count in range(len(steps), 0, -1) if ".".join(steps[:count]) in holder), 0)


def _home(content: Content, documents: list[Document], steps: list[str], path: str) -> int:
    """Which document has the definition. One is added for a stat that is there by default."""
    section = steps[0]
    sections = [field.name for field in CONTENT.fields if isinstance(field.kind, (kinds.MapOf, kinds.Leveled))]
    if section not in sections:
        raise UnknownNameError(f"vary: {path}: {unknown('section', section, sections)}")
    held = [Written(document, (), document.data).field(section).value for document in documents]
    if section == "rules":
        return next((at for at, rules in enumerate(held) if rules is not None), 0)
    if len(steps) < 2:
        raise UsageError(f"vary: {path}: name a field of a definition, as in effects.burn.duration")
    matches = [(_key(names, steps[1:]), at) for at, names in enumerate(held) if isinstance(names, dict)]
    depth, at = max(matches, default=(0, 0))
    if depth:
        return at
    if section == "stats" and steps[1] in content._library.stats:
        documents.append(Document("vary", {"stats": {steps[1]: content._library.stats[steps[1]].base.amount}}))
        return len(documents) - 1
    known = [name for names in held if isinstance(names, dict) for name in names]
    raise UnknownNameError(f"vary: {path}: {unknown(f'name in {section}', steps[1], known)}")


class _Change:
    def __init__(self, path: str, value: object, verbs: Verbs) -> None:
        self.path = path
        self.value = value
        self.verbs = verbs

    def refuse(self, reason: str) -> UnknownNameError:
        return UnknownNameError(f"vary: {self.path}: {reason}")

    def put(self, old: object, kind: Kind, steps: list[str]) -> object:
        if not steps:
            return self.value
        is_index = steps[0].isdecimal() and not (isinstance(old, dict) and steps[0] in old)
        if isinstance(kind, kinds.Leveled) and not isinstance(old, dict) and not is_index:
            old = dict.fromkeys(map(str, old if isinstance(old, list) else [] if old is None else [old]), 1)
        if not isinstance(kind, Record) and (isinstance(old, list) or (is_index and isinstance(kind, _LISTS))):
            return self.put_item(old, item_of(kind), steps)
        kind = shape_of(kind, old if isinstance(old, dict) else {}, self.verbs)
        whole = in_full(kind, old)
        if isinstance(kind, (Record, kinds.MapOf)) and whole in (None, False):
            whole = {}
        if not isinstance(whole, dict):
            raise self.refuse(f"there is no {brief(steps[0])} within {'nothing' if old is None else brief(old)}")
        # A key is added only where loading will check it, so that a misspelt one cannot quietly change nothing.
        is_checked = bool(kind.keys) if isinstance(kind, kinds.MapOf) else isinstance(kind, kinds.Leveled)
        known = {**kind.by_name, **whole} if isinstance(kind, Record) else whole
        count = _key(known, steps) or int(is_checked)
        if not count:
            raise self.refuse(unknown("field", steps[0], known))
        key = ".".join(steps[:count])
        return {**whole, key: self.put(whole.get(key), inner(kind, key), steps[count:])}

    def put_item(self, old: object, kind: Kind, steps: list[str]) -> object:
        # A single item will do for a list, and so a list of one will do for its item.
        items = list(old) if isinstance(old, list) else [] if old is None else [old]
        if not steps[0].isdecimal():
            if len(items) != 1:
                raise self.refuse(f"{brief(steps[0])} is asked of a list of {len(items)}; say which item, as in [0]")
            steps = ["0", *steps]
        index = int(steps[0][:18])
        if index >= len(items):
            raise self.refuse(f"there is no item [{index}] in a list of {len(items)}; the first is [0]")
        items[index] = self.put(items[index], kind, steps[1:])
        return items if isinstance(old, list) else items[0]
