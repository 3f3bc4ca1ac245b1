"""A field's value to a formula, and a `set` or `add` path to a write."""

from __future__ import annotations

from buffkit.actions import fields
from buffkit.actions.names import NAMES, ByLevel
from buffkit.actions.value_types import ACTOR, EVENT, SENDERS
from buffkit.actions.writes import AmountWrite, LocalWrite, PoolWrite, VarWrite, Write
from buffkit.content.linking import Linking, Scope
from buffkit.content.resolving import Resolver
from buffkit.content.source import Written
from buffkit.definitions.base import Reading
from buffkit.errors import brief, unknown
from buffkit.events import SENDER_KINDS
from buffkit.formula.compiler import LITERALS
from buffkit.formula.nodes import ANY, LIST, NUMBER, TEXT, TRUTH, Constant, Formula, ListOf, Node
from buffkit.formula.syntax import FormulaError
from buffkit.formula.values import show
from buffkit.rules.space import is_point
from buffkit.schema.common import VALUE
from buffkit.schema.kinds import Expr, as_flag

_BY_LEVEL = ("number", "condition", "value")
# For what a field wants: the words for it, and the results that can never be it.
_WANTED: dict[str, tuple[str, list[str]]] = {
    "number": ("a number", [TEXT, LIST, ACTOR, EVENT, *SENDERS]),
    "actor": ("an actor", [NUMBER, TRUTH, TEXT, LIST, EVENT, *SENDERS]),
    "place": ("an actor or a point", [NUMBER, TRUTH, TEXT, EVENT]),
    "senders": ("buffs, projectiles or areas", [NUMBER, TRUTH, TEXT, ACTOR, EVENT]),
}


def link_formula(
    linking: Linking, scope: Scope, kind: Expr, written: Written, resolver: Resolver | None = None
) -> Formula:
    place = written.place
    value = written.value
    if (type(value) is int or type(value) is float) and kind.wants == "number" and _is_within(value, kind.bound):
        # Most formulas are plain numbers, which need no resolver.
        return Formula(Constant(float(value)), place)
    resolver = resolver or Resolver(linking, Scope("constant") if kind.constant else scope, kind, place)
    try:
        if isinstance(written.value, list) and kind.wants in _BY_LEVEL:
            node = _by_level(resolver, written)
        else:
            node = _checked(resolver, written)
    except FormulaError as error:
        linking.error_at(resolver.place, str(error))
        node = Constant(1.0)
    formula = resolver.formula(node, place, value)
    if resolver.tracked:
        linking.live_reads |= resolver.reads
        linking.live_formulas.append(formula)
    if not isinstance(node, Constant) and (scope.sender is not None or kind.live):
        (scope.sender or linking.library).readings.append(Reading(formula, resolver.events, resolver.tracked))
    return formula


def _by_level(resolver: Resolver, written: Written) -> Node:
    if resolver.scope.inside not in (*SENDER_KINDS, "scenario"):
        raise FormulaError("a list gives one value for each level, and there is no level here")
    if not written.value:
        raise FormulaError('a list gives one value for each level, so it cannot be empty; for a real list write "[]"')
    resolver.reads.add("level")
    levels = [_checked(resolver, item) for item in written.items()]
    return levels[0] if len(levels) == 1 else ByLevel(levels)


def _checked(resolver: Resolver, written: Written) -> Node:
    node = _node(resolver, written)
    if written.broken:
        return node
    kind = resolver.kind
    words, never = _WANTED.get(kind.wants, ("", []))
    if not isinstance(node, Constant):
        if node.result in never:
            resolver.warn(f"this gives {node.result} where {words} is wanted, and fails whenever it is evaluated")
        return node
    value = node.held
    is_wrong_list = kind.wants == "place" and isinstance(value, list) and not _holds_only_points(value)
    if node.result in never or is_wrong_list or (kind.wants == "number" and not isinstance(value, float)):
        raise FormulaError(f"expected {words}, but got {show(value)}")
    if isinstance(value, float) and not _is_within(value, kind.bound):
        raise FormulaError(f"must be {kind.bound}, but is {show(value)}")
    return node


def _holds_only_points(value: list[object]) -> bool:
    return is_point(value) or all(item is None or is_point(item) for item in value)


def _is_within(value: float, bound: str) -> bool:
    return not bound or (value > 0 if bound == "above 0" else value >= (0 if bound == "at least 0" else 1))


def _node(resolver: Resolver, written: Written) -> Node:
    value = written.value
    if isinstance(value, list):
        items = [_node(resolver, item) for item in written.items()]
        return resolver.fold(ListOf(items), items)
    if written.broken:
        return Constant(1.0)
    if isinstance(value, dict):
        raise FormulaError("expected a number or a formula, but got a map")
    if resolver.kind.wants == "value" and _loses_digits(str(value)):
        # Only a warning, as released content may use such a number for "very many".
        resolver.warn(f"{value} is a whole number too long to be kept exactly; write it as text: \"'{value}'\"")
    if not isinstance(value, str):
        return Constant(float(value) if isinstance(value, int) and not isinstance(value, bool) else value)
    if resolver.kind.wants != "number" and as_flag(value) is not None and value not in resolver.visible():
        return Constant(as_flag(value))
    resolver.place = written.place
    return resolver.compile(resolver.linking.parse(value))


def _loses_digits(text: str) -> bool:
    """A round number, such as 1 with thirty zeros, stands for a size and not for its digits."""
    digits = text.removeprefix("-")
    return 15 < len(digits.rstrip("0")) <= len(digits) < 300 and digits.isdecimal() and float(digits) != int(digits)


def link_write(linking: Linking, scope: Scope, written: Written) -> Write | None:
    """One entry of a `set` or `add`: its key is the path."""
    formula = link_formula(linking, scope, VALUE, written)
    if scope.is_open:
        return None
    try:
        return _write(Resolver(linking, scope, VALUE, written.place), written.key, formula)
    except FormulaError as error:
        linking.error(written, str(error))
        return None


def link_event_number(linking: Linking, scope: Scope, written: Written) -> str | None:
    """The field that a key of the action `modify` names."""
    subject, _, name = written.key.partition(".")
    try:
        if subject != "event" or not name:
            raise FormulaError(
                f"the action 'modify' takes a number of the event, such as event.amount, and not {brief(written.key)}; "
                "a stat is modified by an effect's own 'modify'"
            )
        if not scope.is_open:
            resolver = Resolver(linking, scope, VALUE, written.place)
            _check_writable(resolver, resolver.subject(linking.parse(subject)).result, name)
        if name == "target":
            raise FormulaError("event.target is no number; use 'set'")
    except FormulaError as error:
        linking.error(written, str(error))
        return None
    return name


def _write(resolver: Resolver, path: str, formula: Formula) -> Write:
    tree = resolver.linking.parse(path)
    name = tree.text
    if tree.form == "attribute":
        subject = resolver.subject(tree.parts[0])
        _check_writable(resolver, subject.result, name)
        return _field_write(resolver, subject, name, formula)
    if tree.form != "name" or name in LITERALS:
        raise FormulaError(f"{brief(path)} is not a path to write to, such as a var, owner.mana or event.amount")
    scope = resolver.scope
    is_var = scope.sender is not None and name in scope.sender.var_slots
    if name in scope.locals:
        return LocalWrite(scope.declare(name), NAMES["this"].node if is_var else None, name, formula)
    resolver.name(name)
    built_in = fields.properties_of(scope.inside).get(name)
    if not is_var and (built_in is None or built_in.write is None or scope.inside == "scenario"):
        raise FormulaError(f"'{name}' is read-only")
    return _field_write(resolver, NAMES["this"].node, name, formula)


def _field_write(resolver: Resolver, subject: Node, name: str, formula: Formula) -> Write:
    sender = resolver.scope.sender
    if subject is NAMES["this"].node and sender is not None and name in sender.var_slots:
        return VarWrite(sender.var_slots[name], name, formula)
    if subject is NAMES["event"].node and name == "amount" and all(name in each.writable for each in resolver.events):
        return AmountWrite(None, name, formula)
    if subject.result == ACTOR and name in resolver.library.pools:
        return PoolWrite(resolver.library.pools[name].slot, subject, name, formula)
    return Write(subject, name, formula)


def _check_writable(resolver: Resolver, subject: str, name: str) -> None:
    if subject != EVENT:
        built_in = resolver.check_field(subject, name)
        if built_in is not None and built_in.write is None:
            advice = "; use 'move'" if name in fields.PLACED and subject in (ACTOR, ANY) else ""
            raise FormulaError(f"'{name}' is read-only{advice}")
        return
    catalogue = resolver.library.events
    having = [event for event in resolver.events if name in catalogue.fields(event)]
    if not having:
        raise FormulaError(unknown("event field", name, catalogue.fields(resolver.events[0])))
    for event in having:
        if name not in catalogue.writable(event):
            raise FormulaError(f"'{name}' is read-only in {event.name}")
