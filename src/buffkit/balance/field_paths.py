"""A content with one field changed, named by a path such as `effects.burn.on.period[0].damage`."""

from __future__ import annotations

import copy
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from buffkit.authoring.dict_reader import read_dict
from buffkit.authoring.tree import Unreadable
from buffkit.content.forms import Verbs, in_full, inner, item_of, key_length, shape_of
from buffkit.content.source import Document, Path, Written
from buffkit.errors import ContentError, Problem, UnknownNameError, UsageError, brief, unknown
from buffkit.formula.syntax import spelt_number
from buffkit.schema import kinds
from buffkit.schema.kinds import Kind, Record
from buffkit.schema.sections import CONTENT
from buffkit.world.content import Content, make_content
from buffkit.world.internals import documents_of, extensions_of, library_of

_LISTS = (kinds.Many, kinds.Actions, kinds.Steps, kinds.Leveled)


def with_value(content: Content, path: str, value: object) -> tuple[Content, object]:
    """The changed content, and the value as plain data. Whatever is not on the path is shared, and left as it was."""
    problems: list[Problem] = []
    try:
        given = read_dict("vary", {path: value}, problems)
    except Unreadable as error:
        raise UsageError(f"vary: {path}: {error.message}") from None
    if problems:
        raise UsageError(str(problems[0]))
    plain = Written(given, (), given.data).field(path).value
    steps = _steps(path)
    documents = list(documents_of(content))
    at = _home(content, documents, steps, path)
    document = documents[at] = copy.copy(documents[at])
    document.data = _Change(path, plain, extensions_of(content).verbs, _inherited(content, document, steps)).made_in(
        document.data
    )
    return relinked(content, documents, document, f"with {path} = {brief(plain)}"), plain


def relinked(content: Content, documents: list[Document], changed: Document, note: str) -> Content:
    """The content of these documents, of which only one is new. The `note` tells in any error what was changed."""
    from buffkit.authoring.validation import validate

    problems: list[Problem] = []
    validate([changed], extensions_of(content), problems)
    try:
        return make_content(documents, extensions_of(content), problems)
    except ContentError as error:
        raise ContentError(replace(each, message=f"{each.message} ({note})") for each in error.problems) from None


def with_value_in(data: object, field: Found, value: object, verbs: Verbs) -> object:
    """The plain data of a field's document, with another value in that field."""
    return _Change(field.path, value, verbs, field).made_in(data)


@dataclass(frozen=True, slots=True)
class Found:
    """What a path leads to. `value` is as written, or else the default. `number` is that value, if it is a number.

    `path` is the path asked for, or a longer one if that led to a map with a main field, such as a stat's `base`.
    `address` leads to it in `document` or, if it is not written there, to the nearest thing around it.
    """

    path: str
    kind: Kind
    value: object
    number: float | None
    document: Document
    address: Path


def find_field(content: Content, path: str) -> Found:
    steps, documents = _steps(path), list(documents_of(content))
    document = documents[_home(content, documents, steps, path)]
    inherited = _inherited(content, document, steps)
    change = _Change(path, object(), extensions_of(content).verbs, inherited)
    address = _address_of_change(document.data, change.made_in(document.data))
    kind, value = change.found
    if inherited is not None and not change.was_written:
        value = inherited.value
    if isinstance(kind, Record) and kind.short:
        if isinstance(value, dict):
            return find_field(content, f"{path}.{kind.short}")
        kind = inner(kind, kind.short)
    if value is None:
        value = _usual_stat(content, steps)
    number = spelt_number(value) if isinstance(value, str) else None
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        number = float(value)
    return Found(path, kind, value, number, document, address)


def _address_of_change(old: Any, new: Any) -> Path:
    if not isinstance(old, (dict, list)) or type(old) is not type(new):
        return ()
    for key in old if isinstance(old, dict) else range(len(old)):
        if new[key] is not old[key]:
            return (key, *_address_of_change(old[key], new[key]))
    return ()


def _inherited(content: Content, document: Document, steps: list[str]) -> Found | None:
    """The same field of the definition that this one names with `is`, if there is one."""
    section, rest = steps[0], steps[1:]
    holder = Written(document, (), document.data).field(section)
    while isinstance(holder.value, dict) and (count := _key(holder.value, rest)):
        holder, rest = holder.field(".".join(rest[:count])), rest[count:]
        if section == "scenarios" and rest[:1] == ["actors"]:
            section, holder, rest = "actors", holder.field("actors"), rest[1:]
            continue
        if rest and (parent := holder.field("is").value) is not None:
            with suppress(UsageError):
                return find_field(content, ".".join([section, str(parent), *rest]))
        break
    return None


def _usual_stat(content: Content, steps: list[str]) -> object:
    """For a path such as `actors.orc.stats.power`, where no actor of its line sets that stat."""
    stat = library_of(content).stats.get(steps[-1]) if steps[-2:-1] == ["stats"] else None
    if stat is None:
        return None
    return stat.base.amount if stat.base.written is None else stat.base.written


def _steps(path: str) -> list[str]:
    return re.sub(r"\[(\d+)\]", r".\1", path).split(".")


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
    if section == "stats" and steps[1] in library_of(content).stats:
        documents.append(Document("vary", {"stats": {steps[1]: library_of(content).stats[steps[1]].base.amount}}))
        return len(documents) - 1
    known = [name for names in held if isinstance(names, dict) for name in names]
    raise UnknownNameError(f"vary: {path}: {unknown(f'name in {section}', steps[1], known)}")


class _Change:
    """`elsewhere` is the same field where it is known to exist, such as in the definition's parent."""

    def __init__(self, path: str, value: object, verbs: Verbs, elsewhere: Found | None) -> None:
        self.path = path
        self.value = value
        self.verbs = verbs
        self.elsewhere = elsewhere
        self.was_written = True
        self.is_in_handler = False
        # The kind of the field that the path led to, and the value that it had.
        self.found: tuple[Kind, object] = (kinds.Anything(), None)

    def made_in(self, data: object) -> object:
        return self.put(data, CONTENT, _steps(self.path))

    def refuse(self, reason: str) -> UnknownNameError:
        if self.elsewhere is not None:
            reason = f"it is inherited as part of a handler or a list; vary {self.elsewhere.path}, or copy that part"
        return UnknownNameError(f"vary: {self.path}: {reason}")

    def put(self, old: object, kind: Kind, steps: list[str]) -> object:
        if not steps:
            self.found = kind, old
            return self.value
        is_index = steps[0].isdecimal() and not (isinstance(old, dict) and steps[0] in old)
        if isinstance(kind, kinds.Leveled) and not isinstance(old, dict) and not is_index:
            old = dict.fromkeys(map(str, old if isinstance(old, list) else [] if old is None else [old]), 1)
        if not isinstance(kind, Record) and (isinstance(old, list) or (is_index and isinstance(kind, _LISTS))):
            return self.put_item(old, item_of(kind), steps)
        kind = shape_of(kind, old if isinstance(old, dict) else {}, self.verbs)
        whole = in_full(kind, old)
        is_overriding = self.elsewhere is not None and not self.is_in_handler and not is_index
        if (is_overriding or isinstance(kind, (Record, kinds.MapOf))) and whole in (None, False):
            whole = {}
        if not isinstance(whole, dict):
            raise self.refuse(f"there is no {brief(steps[0])} within {'nothing' if old is None else brief(old)}")
        # A key is added only where loading will check it, so that a misspelt one cannot quietly change nothing.
        is_checked = bool(kind.keys) if isinstance(kind, kinds.MapOf) else isinstance(kind, kinds.Leveled)
        known = {**kind.by_name, **whole} if isinstance(kind, Record) else whole
        count = _key(known, steps) or key_length(kind, steps) or int(is_checked or is_overriding)
        if not count:
            raise self.refuse(unknown("field", steps[0], known))
        key = ".".join(steps[:count])
        held = whole.get(key)
        self.was_written = self.was_written and held is not None
        self.is_in_handler = self.is_in_handler or key in ("on", "do")
        if held is None and isinstance(kind, Record) and key in kind.by_name:
            held = kind.by_name[key].default
        new = self.put(held, inner(kind, key), steps[count:])
        # `shield: 25` stays that short when its amount changes.
        is_short = isinstance(kind, Record) and key == kind.short and not isinstance(old, dict)
        return new if is_short and not isinstance(new, (dict, list, bool, type(None))) else {**whole, key: new}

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
