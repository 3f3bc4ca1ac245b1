"""Linking one record, field by field, as its declaration says. Actions and handlers are records too."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from buffkit import events
from buffkit.actions.choice_verbs import Ask
from buffkit.actions.flow_verbs import RUN, Branch
from buffkit.actions.names import CAST_TARGET, NAMES, SERVED_BY_AREA
from buffkit.actions.signal_verbs import CallHost
from buffkit.actions.strikes import FullStrike
from buffkit.actions.value_types import ACTOR
from buffkit.actions.verb import Block
from buffkit.content import clocks
from buffkit.content.digest import fingerprint
from buffkit.content.formulas import link_formula, link_write
from buffkit.content.linking import Linking, PlacedAction, Scope
from buffkit.content.lint import warn_of_tag_named_as_value
from buffkit.content.macros import expand_run
from buffkit.content.references import (
    check_local_name,
    find_events,
    link_key,
    link_name,
    link_reference,
    look_up,
    missing_arguments,
)
from buffkit.content.source import Written
from buffkit.definitions.actors import Roster
from buffkit.definitions.base import (
    HEAR_OWNER,
    HEAR_SELF,
    HEARING,
    Action,
    Definition,
    Handler,
    Later,
    Values,
    clock_in,
)
from buffkit.definitions.library import Step
from buffkit.definitions.senders import SenderDef
from buffkit.events import EventType
from buffkit.formula.nodes import ANY, Formula, Node
from buffkit.generating import BLOCK
from buffkit.schema import kinds
from buffkit.schema.common import BY_FORMULA, CLOCK, HANDLER, PLACE, VALUE, is_long_handler
from buffkit.schema.kinds import Field, Kind, Record, as_flag, verbs_in
from buffkit.tags import fold, lineage

# Left out, these are empty; any other field is `None`.
_COLLECTIONS = (kinds.Many, kinds.MapOf, kinds.Leveled, kinds.Vars, kinds.Handlers, kinds.Steps)
_COMPOUNDS = (kinds.Actions, *_COLLECTIONS)


@cache
def _plan(record: Record) -> tuple[dict[str, object], frozenset[str]]:
    """Most fields are left out, and most of those are simply `None`: the blank record, and the fields that are not."""
    special = (*_COLLECTIONS, kinds.Recipients)
    filled = [f.name for f in record.fields if f.required or f.default is not None or isinstance(f.kind, special)]
    return dict.fromkeys(record.by_name), frozenset(filled)


class RecordLinker:
    """Links one record, and through others of its class those within it."""

    def __init__(self, linking: Linking, scope: Scope, record: Record, written: Written) -> None:
        self.linking = linking
        self.scope = scope
        self.record = record
        if record.short and not isinstance(written.value, dict):
            written = written.instead({record.short: written.value})
        self.written = written
        self.values = Values(written.place, scope.inside, scope.events)
        self.intact = not written.broken

    def link(self) -> Values:
        blank, always = _plan(self.record)
        self.values.linked.update(blank)
        given = self.written.value if isinstance(self.written.value, dict) else {}
        for field in self.record.fields:
            if field.name not in given and field.name not in always:
                continue
            written = self.written.field(field.name)
            if written.value is not None:
                self.values.written.add(field.name)
                if written.broken and not isinstance(field.kind, kinds.Expr):
                    written.value = None
                    self.intact = False
            if written.value is None:
                written.value = kinds.BROKEN if field.required else field.default
            self.values.linked[field.name] = self.field(field, written)
        if self.record.name in clocks.MEASURED and "clock" in blank:
            self.follow_default_clock()
        return self.values

    def follow_default_clock(self) -> None:
        name = self.record.name
        if "clock" not in self.values.written and clocks.takes_default(self.linking, self.scope, name, self.values):
            self.values.written.add("clock")
            self.values.linked["clock"] = self.clock(self.linking.default_clock)
        clocks.note_counting(self.linking, self.scope, name, self.values)

    def clock(self, written: Written | None) -> Values | None:
        if written is None or clocks.is_seconds(self.linking, written):
            return None
        values = RecordLinker(self.linking, replace(self.scope, in_clock=True), CLOCK, written).link()
        self.linking.counted.update(values["event"] or ())
        return values

    def field(self, field: Field, written: Written) -> object:
        kind = field.kind
        if isinstance(kind, kinds.Recipients):
            return self.recipients(field.name, kind, written)
        if written.value is None:
            if isinstance(kind, kinds.Leveled):
                return Roster([], False)
            return {} if isinstance(kind, kinds.MapOf) else [] if isinstance(kind, _COLLECTIONS) else None
        if written.value is kinds.BROKEN and not isinstance(kind, kinds.Expr):
            self.intact = False
            return None
        return self.value(kind, written)

    def value(self, kind: Kind, written: Written) -> object:
        value = written.value
        if kind.as_map is not None and isinstance(value, dict):
            return self.from_map(kind, kind.as_map, written)
        # The commonest come first, as each `case` that fails is slow.
        if isinstance(kind, kinds.Expr):
            return value if value in kind.words else link_formula(self.linking, self.scope, kind, written)
        if isinstance(kind, kinds.Flag):
            return as_flag(value)
        if isinstance(kind, _COMPOUNDS):
            return self.collection(kind, written)
        match kind:
            case kinds.Anything():
                return value
            case kinds.Number():
                assert isinstance(value, (int, float))
                return int(value) if kind.whole else float(value)
            case kinds.Text() | kinds.Word() | kinds.Choice():
                return str(value)
            case kinds.Tag():
                return self.tag(kind, written)
            case kinds.Ref():
                found = link_reference(self.linking, self.scope, kind, written)
                if isinstance(found, Definition) and self.scope.sender is not None:
                    self.linking.named_by.setdefault(self.scope.sender, []).append(found)
                return found
            case Record():
                if kind is CLOCK:
                    return self.clock(written)
                if kind.switch and as_flag(value) is False:
                    return None
                return RecordLinker(self.linking, self.scope, kind, written).link()
        return self.collection(kind, written)

    def from_map(self, kind: Kind, as_map: Kind, written: Written) -> object:
        linked = self.value(as_map, written)
        if as_map is not BY_FORMULA:
            return linked
        assert isinstance(linked, Values)
        return link_name(self.linking, kind, linked["name"], written.field("name"))

    def collection(self, kind: Kind, written: Written) -> object:
        linking = self.linking
        match kind:
            case kinds.Actions():
                return self.actions(kind, written)
            case kinds.Handlers():
                handlers = [link_handler(linking, self.scope, entry, entry.key) for entry in written.entries()]
                return [handler for handler in handlers if handler is not None]
            case kinds.Many():
                items = [self.value(kind.item, item) for item in written.items() if not item.broken]
                # Only where anything will do is `None` a value, and not the mark of a refused item.
                return [item for item in items if item is not None or isinstance(kind.item, kinds.Anything)]
            case kinds.MapOf():
                return self.map(kind, written)
            case kinds.Leveled():
                return link_roster(linking, kind.section, written)
            case kinds.Vars():
                scopes = (replace(self.scope, vars=count) for count in range(len(written.entries())))
                return [link_formula(linking, next(scopes), kind.value, entry) for entry in written.entries()]
            case kinds.Locals():
                return [self.binding(entry) for entry in written.entries()]
            case kinds.Local():
                return self.local(kind, written)
            case kinds.Writes():
                return [link_write(linking, self.scope, entry) for entry in written.entries()]
            case kinds.Steps():
                return [link_step(linking, self.scope, item) for item in written.items() if not item.broken]
        raise AssertionError(kind)

    def tag(self, kind: kinds.Tag, written: Written) -> str:
        tag = str(written.value)
        if kind.as_map is not None:
            warn_of_tag_named_as_value(self.linking, self.scope, written)
        if kind.given:
            self.linking.tags_given.update(lineage(fold(tag)))
            return tag
        self.linking.tags_tested.setdefault(fold(tag), written.place)
        return fold(tag)

    def map(self, kind: kinds.MapOf, written: Written) -> dict[object, object]:
        linked: dict[object, object] = {}
        for entry in written.entries():
            key: object
            if kind.keys == "formulas":
                key = (entry.key, link_formula(self.linking, self.scope, VALUE, entry.instead(entry.key)))
            else:
                key = link_key(self.linking, self.scope, kind.keys, entry, self.values, self.record.name)
            value = self.value(kind.value, entry)
            if key is not None:
                linked[key] = value
        return linked

    def binding(self, entry: Written) -> tuple[int, Formula]:
        formula = link_formula(self.linking, self.scope, VALUE, entry)
        check_local_name(self.linking, entry.key, entry)
        return self.scope.declare(entry.key), formula

    def local(self, kind: kinds.Local, written: Written) -> int:
        name = str(written.value)
        check_local_name(self.linking, name, written)
        if not kind.loop:
            return self.scope.declare(name)
        return self.scope.declare(name, self.values[self.record.name].node.item, fresh=True)

    def actions(self, kind: kinds.Actions, written: Written) -> object:
        if kind.event:
            return link_handler(self.linking, self.scope, written, kind.event)
        scope = replace(self.scope, locals=dict(self.scope.locals), later=True) if kind.later else self.scope
        outer = scope.slots.conditions
        if self.values.linked.get("if") and written.key != "else":
            scope.slots.conditions = [*outer, self.values["if"]]
        actions = [link_action(self.linking, scope, item) for item in written.items() if not item.broken]
        scope.slots.conditions = outer
        block = BLOCK([action for action in actions if action is not None])
        if not kind.later:
            return block
        block.place = self.written.place
        self.linking.keep(self.scope.events)
        names = {name: local.slot for name, local in self.scope.locals.items()}
        later = Later(block, fingerprint(written.value), names)
        self.scope.slots.laters.append(later)
        return later

    def recipients(self, field: str, kind: kinds.Recipients, written: Written) -> Formula | None:
        formula: Formula | None
        if written.value is not None:
            formula = link_formula(self.linking, self.scope, PLACE, written)
        else:
            formula = self.default_recipients(field, kind)
        if formula is not None:
            self.scope.recipient = ANY if kind.points else ACTOR
        return formula

    def default_recipients(self, field: str, kind: kinds.Recipients) -> Formula | None:
        inside = self.scope.inside
        if kind.default == "once" or (kind.default == "optional" and inside == "scenario"):
            return None
        node: Node = CAST_TARGET if inside == "ability" else NAMES["target"].node
        if inside == "scenario":
            if kind.default not in ("source", "self") and not self.launches_orbiter():
                if self.intact:
                    self.linking.error(self.written, f"in a scenario, '{self.record.name}' needs '{field}'")
                return link_formula(self.linking, self.scope, PLACE, self.written.instead(kinds.BROKEN))
            source = self.written.field("from")
            if source.value is not None:
                return link_formula(self.linking, self.scope, PLACE, source)
            node = NAMES["caster"].node
        elif inside == "effect":
            node = NAMES["owner"].node
        elif kind.default == "self":
            node = NAMES["caster"].node
        elif kind.default == "here" and inside != "ability":
            node = NAMES["this"].node
        elif inside == "area":
            node = SERVED_BY_AREA
        return Formula(node, self.written.place)

    def launches_orbiter(self) -> bool:
        """One that orbits needs no aim."""
        projectile = self.linking.library.projectiles.get(str(self.written.field("launch").value))
        return projectile is not None and projectile.orbit_radius is not None

    def report_complaints(self) -> None:
        for field, message in self.values.complaints:
            self.linking.error(self.written.field(field) if field else self.written, message)


def link_roster(linking: Linking, section: str, written: Written) -> Roster:
    is_map = isinstance(written.value, dict)
    entries: list[tuple[SenderDef, int]] = []
    for item in written.entries() if is_map else written.items():
        if item.broken:
            continue
        found = look_up(linking, section, item.key if is_map else str(item.value), item)
        level = int(item.value) if is_map and isinstance(item.value, (int, float)) else 1
        if isinstance(found, SenderDef):
            entries.append((found, level))
    return Roster(entries, is_map)


def link_action(linking: Linking, scope: Scope, written: Written) -> Action | None:
    if isinstance(written.value, str):
        written = written.instead({written.value: True})
    assert isinstance(written.value, dict)
    verbs = linking.extensions.verbs
    found = [
        name for name in verbs_in(written.value, verbs) if written.value.keys() <= verbs[name].record.by_name.keys()
    ]
    if not found:
        # Only in a bundle, which was validated when it was built.
        linking.error(written, "this action uses a verb of the host's; pass load the verbs= that it was built with")
        return None
    verb = verbs[found[0]]
    errors = linking.errors
    loop_name = str(written.value.get("as") or "it") if verb.name == "for" else ""
    hidden = scope.locals.get(loop_name)
    is_new_name = str(written.value.get("as")) not in scope.locals
    linker = RecordLinker(linking, scope, verb.record, written)
    scope.recipient = ""
    values = linker.link()
    scope.recipient = ""
    scope.locals.pop(loop_name, None)
    if hidden is not None:
        scope.locals[loop_name] = hidden
    if verb is RUN and values["run"] is not None:
        values.linked["do"] = expand_run(linking, scope, values, written, link_action)
    if not linker.intact or linking.errors > errors or (verb.bare and not values[verb.name]) or scope.is_open:
        return None
    action = verb.build(values)
    if isinstance(action, CallHost):
        linking.keep(scope.events)
    linking.library.asks |= isinstance(action, Ask)
    action.place = written.place
    value = written.value.get(verb.name)
    action.label = f"{verb.name} {value}" if type(value) in (str, int, float) and not verb.bare else verb.name
    _review(linking, scope, verb.name, values)
    linker.report_complaints()
    if verb.name == "if" or values["if"] is None:
        return action
    # A hit that is not made comes to nothing, unless another action may have given the name a value.
    guarded = Branch(values["if"], action, action.miss() if isinstance(action, FullStrike) and is_new_name else None)
    guarded.place = action.place
    return guarded


def _review(linking: Linking, scope: Scope, verb: str, values: Values) -> None:
    """Slips that only show where an action is written."""
    if scope.sender is not None:
        conditions = scope.slots.conditions + ([values["if"]] if values["if"] else [])
        linking.actions.append(PlacedAction(verb, values, scope.sender, scope.slots, conditions))
    if values.linked.get("link") is True and scope.sender is not None and scope.sender.instant:
        linking.warn(values.place, f"nothing links to an instant {scope.inside}, so this is never created")
    if verb in ("cancel", "modify") and scope.later and verb not in linking.extensions.given["verbs"]:
        linking.warn(values.place, f"inside 'after' the event is over, so '{verb}' does nothing")
    if verb == "apply" and values["duration"] is not None and scope.sender is not None:
        linking.durations_given.append((scope.sender, values["apply"], values["duration"]))
    if verb == "call":
        for name in missing_arguments(values["call"], values["with"]):
            values.complain("call", f"the function needs '{name}': give it under 'with'")


def link_step(linking: Linking, scope: Scope, written: Written) -> Step:
    keys = written.value if isinstance(written.value, dict) else {}
    steps = linking.extensions.steps
    for key in keys:
        if key in steps:
            return Step(key, RecordLinker(linking, scope, steps[key], written).link(), None)
    action = link_action(linking, scope, written)
    return Step("", Values(written.place, scope.inside, []), Block([] if action is None else [action]))


def link_handler(linking: Linking, outer: Scope, written: Written, event: str) -> Handler | None:
    heard = find_events(linking, written, event, outer.inside)
    if not heard or written.broken:
        return None
    scope = outer.for_handler(heard)
    if is_long_handler(written.value):
        values = RecordLinker(linking, scope, HANDLER, written).link()
    else:
        short = RecordLinker(linking, scope, HANDLER, written.instead({"do": []}))
        values = short.link()
        values.linked["do"] = short.actions(kinds.Actions(), written)
    hear = _hearing(linking, written, outer.inside, heard, values["hear"])
    assert outer.sender is not None
    # The key outlives a change of spelling, as saves name handlers by it.
    key = heard[0].name if len(heard) == 1 else fold(event).removeprefix("event.")
    while key in outer.sender.laters:
        key += "+"
    handler = Handler(key, written.place, heard, hear, values["do"] or Block([]))
    handler.order = values["order"]
    handler.condition = values["if"]
    handler.cooldown = values["cooldown"]
    handler.clock = clock_in(values)
    handler.repeat = values["repeat"]
    scope.slots.handler = handler
    handler.locals = scope.slots.close(outer.sender, key)
    return handler


def _hearing(linking: Linking, written: Written, inside: str, heard: list[EventType], word: str | None) -> int:
    others = [event.name for event in heard if not (event.own and event.family == inside)]
    hear = HEARING.index(word) if word is not None else HEAR_OWNER if len(others) == len(heard) else HEAR_SELF
    where = written if word is None else written.field("hear")
    if hear != HEAR_SELF and inside != "effect":
        own = ", ".join(event.name.partition(".")[2] for event in events.BUILT_IN if event.family == inside)
        linking.error(where, f"only effects listen to others; this {inside} hears its own events: {own}")
    elif word == "self" and others:
        linking.error(where, f"'hear: self' is for the sender's own events, and {others[0]} is not one")
    return hear
