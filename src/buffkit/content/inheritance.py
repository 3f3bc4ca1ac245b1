"""`is` on effects, abilities, projectiles and areas.

A child is completed as written data, before anything is linked. So the parent's formulas are linked again for each
child and read the child's vars, and a new field of a sender is inherited by its kind alone.
"""

from __future__ import annotations

from buffkit.content.forms import in_full, inner
from buffkit.content.linking import Linking
from buffkit.content.source import Document, Path, Sections, Written
from buffkit.errors import Place, unknown
from buffkit.events import EventCatalogue
from buffkit.schema import kinds
from buffkit.schema.kinds import Kind, Record
from buffkit.state.sender_kinds import KINDS, SECTION_OF, SenderKind
from buffkit.tags import fold

# These tell a definition from the others, so a child has its own or none.
_NOT_INHERITED = ("is", "id", "title")
_BUILT_IN_EVENTS = EventCatalogue()


class _Patchwork(Document):
    """One completed definition, whose parts keep the places at which they are written."""

    __slots__ = ("origins",)

    def __init__(self, child: Written) -> None:
        super().__init__(child.document.file, None)
        self.origins: dict[Path, Written] = {child.path: child}

    def place(self, path: Path) -> Place:
        length = next(length for length in range(len(path), -1, -1) if path[:length] in self.origins)
        origin = self.origins[path[:length]]
        return origin.document.place((*origin.path, *path[length:]))

    def take(self, path: Path, written: Written) -> object:
        self.origins[path] = written
        return written.value

    def merge(self, kind: Kind, path: Path, parent: Written, child: Written) -> object:
        if child.value is None or parent.value is None or child.broken or parent.broken:
            return self.take(path, parent if child.value is None else child)
        self.origins[path] = child
        if isinstance(kind, kinds.Many):
            return self.join(path, [*parent.items(), *child.items()])
        old, new = parent.instead(in_full(kind, parent.value)), child.instead(in_full(kind, child.value))
        if not (isinstance(old.value, dict) and isinstance(new.value, dict)) or isinstance(kind, kinds.Actions):
            return child.value
        if isinstance(kind, Record) and kind.annotates and kind.short in new.value:
            return child.value
        keys = {**old.value, **new.value}
        if isinstance(kind, (Record, kinds.MapOf)) and not _holds_formulas(kind):
            return {key: self.merge(inner(kind, key), (*path, key), old.field(key), new.field(key)) for key in keys}
        return {key: self.take((*path, key), (new if key in new.value else old).field(key)) for key in keys}

    def join(self, path: Path, items: list[Written]) -> list[object]:
        return [self.take((*path, index), item) for index, item in enumerate(items)]


def _holds_formulas(kind: Kind) -> bool:
    return isinstance(kind, kinds.MapOf) and not isinstance(kind.value, (Record, kinds.MapOf))


def may_be_inherited(document: Document, path: Path) -> bool:
    """Whether a required field that is missing at `path` has to wait until its definition has been completed."""
    if len(path) < 3 or path[0] not in SECTION_OF.values() or path[2] in ("on", "do"):
        return False
    return Written(document, (), document.data).field(str(path[0])).field(str(path[1])).field("is").value is not None


def complete_senders(linking: Linking, sections: Sections) -> None:
    """Replace each definition that has `is` by the whole of it."""
    for kind in KINDS.values():
        entries = sections[kind.section]
        for name in entries:
            line = _waiting_line(linking, kind, entries, name)
            for member, parent in reversed(line):
                entries[member] = _completed(linking, kind, entries[member], entries.get(parent or ""))


def _waiting_line(
    linking: Linking, kind: SenderKind, entries: dict[str, Written], name: str
) -> list[tuple[str, str | None]]:
    """A definition and its ancestors, as far as they are incomplete, each with its parent unless that is refused."""
    line: dict[str, str | None] = {}
    while (named := entries[name].field("is")).value is not None:
        line[name] = None
        parent = str(named.value)
        if named.broken:
            break
        if parent not in entries:
            linking.error(named, unknown(kind.name, parent, entries))
            break
        if parent in line:
            names = list(line)
            circle = " -> ".join([*names[names.index(parent) :], parent])
            linking.error(named, f"{kind.section} inherit in a circle: {circle}")
            break
        line[name] = parent
        name = parent
    return list(line.items())


def _completed(linking: Linking, kind: SenderKind, child: Written, parent: Written | None) -> Written:
    assert isinstance(child.value, dict)
    own = child.instead({key: value for key, value in child.value.items() if key != "is"})
    if parent is None or parent.broken:
        return own
    patchwork = _Patchwork(child)
    parent = parent.instead(_inheritable(kind, parent, child))
    whole = patchwork.merge(kind.record, child.path, parent, own)
    assert isinstance(whole, dict)
    tags = [*parent.field("tags").items(), child.field("is"), *child.field("tags").items()]
    whole["tags"] = patchwork.join((*child.path, "tags"), tags)
    completed = Written(patchwork, child.path, whole)
    _check_required(linking, kind.record, completed)
    return completed


def _inheritable(kind: SenderKind, parent: Written, child: Written) -> dict[str, object]:
    """The parent's fields, without the handlers that the child has for the same events, however those are spelt."""
    fields = {entry.key: entry.value for entry in parent.entries() if entry.key not in _NOT_INHERITED}
    replaced = {_event_key(kind, entry.key) for entry in child.field("on").entries()}
    if kind.name == "ability":
        # Its `do` is short for `on.cast`.
        if _event_key(kind, "cast") in replaced:
            fields.pop("do", None)
        if child.field("do").value is not None:
            replaced.add(_event_key(kind, "cast"))
    if "on" in fields:
        handlers = parent.field("on").entries()
        fields["on"] = {entry.key: entry.value for entry in handlers if _event_key(kind, entry.key) not in replaced}
    return fields


def _event_key(kind: SenderKind, spelling: str) -> tuple[str, ...]:
    return tuple(event.name for event in _BUILT_IN_EVENTS.find(spelling, kind.name)) or (fold(spelling),)


def _check_required(linking: Linking, record: Record, written: Written) -> None:
    for field in record.fields:
        part = written.field(field.name)
        if field.required and part.value is None:
            linking.error(written, f"'{field.name}' is missing")
        elif isinstance(field.kind, Record) and isinstance(part.value, dict):
            _check_required(linking, field.kind, part)
