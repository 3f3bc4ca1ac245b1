"""A content with one field changed, named by a path such as `effects.burn.on.period[0].damage`."""

from __future__ import annotations

import copy
import re
from dataclasses import replace
from typing import Any

from buffkit.authoring.dict_reader import read_dict
from buffkit.authoring.tree import Unreadable
from buffkit.content.source import Document, Written
from buffkit.errors import ContentError, Problem, UnknownNameError, UsageError, brief, unknown
from buffkit.schema import kinds
from buffkit.schema.kinds import Kind, Record
from buffkit.schema.sections import CONTENT
from buffkit.world.content import Content, make_content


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
    document.data = _Change(path, plain).put(document.data, CONTENT, steps)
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
    def __init__(self, path: str, value: object) -> None:
        self.path = path
        self.value = value

    def refuse(self, reason: str) -> UnknownNameError:
        return UnknownNameError(f"vary: {self.path}: {reason}")

    def put(self, old: object, kind: Kind | None, steps: list[str]) -> object:
        """`kind` is `None` within the fields of actions, where only what is written can be followed."""
        if not steps:
            return self.value
        is_index = steps[0].isdecimal() and not (isinstance(old, dict) and steps[0] in old)
        if isinstance(kind, kinds.Leveled) and not isinstance(old, dict) and not is_index:
            old = dict.fromkeys(map(str, old if isinstance(old, list) else [] if old is None else [old]), 1)
        if isinstance(old, list) or (is_index and old is not None and not isinstance(kind, (Record, kinds.MapOf))):
            return self.put_item(old, kind.item if isinstance(kind, kinds.Many) else kind, steps)
        if isinstance(kind, kinds.Many):
            kind = kind.item
        if isinstance(kind, Record) and not isinstance(old, dict):
            old = {kind.short: old} if kind.short and old is not None else {}
        if old is None and isinstance(kind, kinds.MapOf):
            old = {}
        if not isinstance(old, dict):
            raise self.refuse(f"there is no {brief(steps[0])} within {'nothing' if old is None else brief(old)}")
        return self.put_field(old, kind, steps)

    def put_item(self, old: object, kind: Kind | None, steps: list[str]) -> object:
        # A single item will do for a list, and so a list of one will do for its item.
        items = list(old) if isinstance(old, list) else [old]
        if not steps[0].isdecimal():
            if len(items) != 1:
                raise self.refuse(f"{brief(steps[0])} is asked of a list of {len(items)}; say which item, as in [0]")
            steps = ["0", *steps]
        index = int(steps[0][:18])
        if index >= len(items):
            raise self.refuse(f"there is no item [{index}] in a list of {len(items)}; the first is [0]")
        items[index] = self.put(items[index], kind, steps[1:])
        return items if isinstance(old, list) else items[0]

    def put_field(self, old: dict[str, Any], kind: Kind | None, steps: list[str]) -> object:
        if isinstance(kind, Record):
            if steps[0] not in kind.by_name:
                raise self.refuse(unknown("field", steps[0], kind.by_name))
            inner = kind.by_name[steps[0]].kind
            return {**old, steps[0]: self.put(old.get(steps[0]), inner, steps[1:])}
        count = _key(old, steps)
        # A new key is made only where loading will check it, so that a misspelt one cannot quietly change nothing.
        is_checked = bool(kind.keys) if isinstance(kind, kinds.MapOf) else isinstance(kind, kinds.Leveled)
        is_action = isinstance(kind, (kinds.Actions, kinds.Steps))
        if not count and not is_checked and not (is_action and len(steps) == 1):
            raise self.refuse(unknown("key", steps[0], old))
        key = ".".join(steps[: count or 1])
        return {**old, key: self.put(old.get(key), _kind_within(kind, key), steps[count or 1 :])}


def _kind_within(kind: Kind | None, key: str) -> Kind | None:
    if isinstance(kind, kinds.MapOf):
        return kind.value
    is_block = isinstance(kind, (kinds.Actions, kinds.Steps)) and key in ("do", "else")
    return kinds.Actions() if is_block or isinstance(kind, kinds.Handlers) else None
