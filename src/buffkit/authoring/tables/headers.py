"""What a column's header means: the path of a field, found in the schema however loosely it is spelt."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass

from buffkit.authoring.tables.cell_reader import loose_key, without_apostrophe
from buffkit.authoring.tables.numbers import narrow
from buffkit.authoring.tables.sheets import BadCell
from buffkit.content.forms import DEFINITIONS, DESCRIBED, OwnKeys, Verbs, inner, key_length, shape_of
from buffkit.content.references import singular
from buffkit.content.source import Document, Written
from buffkit.errors import brief, nearest, unknown
from buffkit.events import EventCatalogue
from buffkit.schema import kinds
from buffkit.schema.common import HANDLER
from buffkit.schema.kinds import Kind, Record
from buffkit.schema.steps import STEPS
from buffkit.tags import fold

NAME = "name"
# The column that holds any fields at all, as one inline map.
REST = "(rest)"


class Names:
    """What the content is known to define so far, which headers can name. It is complete if all was readable."""

    def __init__(self, documents: Iterable[Document], verbs: Verbs, is_complete: bool = True) -> None:
        self.verbs = verbs
        self.is_complete = is_complete
        self.defined: dict[str, set[str]] = {section: set() for section in DEFINITIONS}
        self.defined["stats"].add("max_health")
        self.defined["pools"].add("health")
        self.events = EventCatalogue()
        # One record with the keys of every action, for a header such as `do.damage`.
        records = [HANDLER, *(verb.record for verb in verbs.values()), *STEPS.values()]
        fields = {field.name: field for record in reversed(records) for field in record.fields}
        fields |= {record.name: record.by_name[record.name] for record in records[1:]}
        self.action = Record("action", tuple(fields.values()))
        for document in documents:
            self.learn(document)

    def learn(self, document: Document) -> None:
        for section, names in self.defined.items():
            entries = Written(document, (), document.data).field(section).value
            names.update(entries if isinstance(entries, dict) else ())
        for name in self.defined["events"]:
            self.events.declare(fold(name), {}, "")


@dataclass(frozen=True, slots=True)
class Target:
    """Where a column's cells go. `kinds` has the kind of the definition, and then of each step of `path`."""

    path: tuple[str, ...]
    kinds: tuple[Kind, ...]


class Headers:
    """`words` gives those that the table's cells use, which show how its vars are spelt."""

    def __init__(self, section: str, names: Names, words: Callable[[], Collection[str]] = tuple) -> None:
        self.section = section
        self.kind = DEFINITIONS[section]
        self.names = names
        self.words = words
        # Where `name` is written `Name`, the capitals of the other headers mean nothing either.
        self.ignores_capitals = False

    def resolve(self, header: str) -> Target:
        """Raises `BadCell`."""
        if loose_key(header) == REST:
            return Target((), (self.kind,))
        parts = [part.strip() for part in re.split("[.．。]", without_apostrophe(header))]
        ignores_capitals = self.ignores_capitals if isinstance(self.kind, OwnKeys) else not parts[0].islower()
        path: list[str] = []
        found = [self.kind]
        while parts:
            kind = self._as_map(found[-1])
            if isinstance(kind, Record):
                key, count = self._field(kind, parts[0], path), 1
            else:
                key, count = self._key(kind, parts, path, ignores_capitals)
            if not key:
                raise BadCell(f"the column {brief(header)} has nothing beside one of its dots")
            path.append(key)
            found.append(inner(kind, key))
            parts = parts[count:]
        return Target(tuple(path), tuple(found))

    def knows(self, header: str) -> bool:
        try:
            self.resolve(header)
        except BadCell:
            return False
        return True

    def _as_map(self, kind: Kind) -> Kind:
        if isinstance(kind, (kinds.Actions, kinds.Steps)):
            return self.names.action
        return shape_of(kind, {}, self.names.verbs)

    def _field(self, record: Record, part: str, path: list[str]) -> str:
        name = _field_of(record, part)
        if name is not None:
            return name
        if path:
            raise BadCell(unknown(f"field of '{'.'.join(path)}'", part, record.by_name))
        nested = {
            loose_key(spelt): each for each in _nested(record) for spelt in (each.replace(".", ""), each.split(".")[1])
        }
        match = nested.get(loose_key(part)) or nearest(part, [NAME, *record.by_name])
        advice = f"did you mean '{match}'?" if match else "if it holds notes, start its header with #"
        raise BadCell(f"unknown column {brief(part)}; {advice}")

    def _key(self, kind: Kind, parts: list[str], path: list[str], ignores_capitals: bool) -> tuple[str, int]:
        """A key of the designer's choosing, and how many of the parts it takes."""
        count = len(parts)
        match kind:
            case kinds.Handlers():
                return self._event(parts, ignores_capitals)
            case OwnKeys() if (about := _field_of(DESCRIBED, parts[0])) is not None:
                return about, 1
            case OwnKeys() if re.fullmatch(r"-?\d+,\d+", narrow(parts[0])):
                return narrow(parts[0]).replace(",", "."), 1
            case kinds.Leveled():
                return self._defined(kind.section, ".".join(parts)), count
            case kinds.MapOf() if kind.keys in DEFINITIONS:
                return self._defined(kind.keys, parts[0]), 1
            case kinds.MapOf() if length := key_length(kind, parts):
                count = length
            case kinds.MapOf(value=Record() as record):
                count = next((index for index in range(1, count) if _field_of(record, parts[index])), count)
            case kinds.Anything() | kinds.MapOf(value=kinds.Anything()):
                count = 1
            case OwnKeys() | kinds.MapOf() | kinds.Vars() | kinds.Locals() | kinds.Writes():
                pass
            case _:
                raise BadCell(f"'{'.'.join(path)}' is one value, and has no field {brief(parts[0])}")
        key = ".".join(parts[:count])
        if ignores_capitals and key[:1].isupper() and key not in self.words():
            key = _closest(key, self.words()) or re.sub(r"\s+", "_", key.lower())
        return key, count

    def _event(self, parts: list[str], ignores_capitals: bool) -> tuple[str, int]:
        catalogue, inside = self.names.events, singular(self.section)
        for count in range(len(parts), 0, -1):
            if count < len(parts) and _field_of(self.names.action, parts[count]) is None:
                continue
            written = ".".join(parts[:count])
            if catalogue.find(written, inside):
                return written.lower() if ignores_capitals else written, count
            if (loosely := _closest(written, catalogue.spellings(inside))) is not None:
                return loosely, count
        if self.names.is_complete:
            raise BadCell(unknown("event", ".".join(parts), catalogue.spellings(inside)))
        return ".".join(parts), len(parts)

    def _defined(self, section: str, name: str) -> str:
        known = self.names.defined[section]
        found = name if name in known else _closest(name, known)
        if found is not None:
            return found
        other = {"stats": "pools", "pools": "stats"}.get(section)
        if other is not None and name in self.names.defined[other]:
            raise BadCell(f"{brief(name)} is a {singular(other)}, but this takes a {singular(section)}")
        if self.names.is_complete:
            raise BadCell(unknown(singular(section), name, known))
        return name


def _field_of(record: Record, part: str) -> str | None:
    return part if part in record.by_name else _closest(part, record.by_name)


def _closest(name: str, known: Iterable[str]) -> str | None:
    """The one known name that differs only in case, spaces and underscores."""
    wanted = loose_key(name)
    matches = [each for each in known if loose_key(each) == wanted]
    return matches[0] if len(matches) == 1 else None


def _nested(record: Record) -> Iterator[str]:
    for field in record.fields:
        if isinstance(field.kind, Record):
            yield from (f"{field.name}.{each}" for each in field.kind.by_name)
