"""Names of other things: definitions, events, the host's functions, and the keys of maps."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection

from buffkit.actions.value_types import ACTOR, EVENT, SENDERS
from buffkit.content.formulas import link_event_number, link_formula
from buffkit.content.linking import Linking, Scope
from buffkit.content.signatures import parameters_of
from buffkit.content.source import Written
from buffkit.definitions.base import Values
from buffkit.definitions.senders import SenderDef
from buffkit.errors import brief, unknown
from buffkit.events import EventType
from buffkit.formula.compiler import LITERALS
from buffkit.formula.nodes import ANY, NUMBER, TEXT, TRUTH, Constant, Formula
from buffkit.formula.syntax import is_name
from buffkit.schema.common import VALUE
from buffkit.schema.kinds import Kind, Ref
from buffkit.tags import fold, is_well_formed, lineage

_SINGULAR = {"abilities": "ability", "calls": "function to call"}


def singular(section: str) -> str:
    return _SINGULAR.get(section, section.removesuffix("s"))


def look_up(linking: Linking, section: str, name: str, written: Written) -> object:
    """What a name stands for in a section, or `None`, with a problem recorded."""
    named = linking.section(section)
    if name in named:
        return named[name]
    message = unknown(singular(section), name, named)
    if section in ("scripts", "calls"):
        message += f" (the host passes these to load as {section}=, or names its module with --host)"
    elif section == "stats" and name in linking.library.pools:
        message = f"'{name}' is a pool, not a stat: a pool takes no modifiers and has no base"
    elif section == "pools" and name in linking.library.stats:
        message = f"'{name}' is a stat, not a pool: only a pool is stored and spent"
    linking.error(written, message)
    return None


def check_local_name(linking: Linking, name: str, written: Written) -> None:
    if not is_name(name) or name in LITERALS:
        linking.error(written, f"{brief(name)} cannot be written as a name in a formula")


def link_name(linking: Linking, kind: Kind, formula: Formula | None, written: Written) -> object:
    """`{name: formula}`, in the place of a tag or of a definition's name. What is certain to fail is refused now."""
    if formula is None:
        return None
    node = formula.node
    if node.result in (NUMBER, TRUTH, ACTOR, EVENT) and not written.broken:
        linking.error(written, f"a name is text, but this gives {node.result}")
    elif isinstance(kind, Ref) and isinstance(node, Constant) and isinstance(node.held, str):
        return look_up(linking, kind.section, node.held, written)
    elif not isinstance(kind, Ref):
        linking.has_tags_by_formula = True
    return formula


def find_events(linking: Linking, written: Written, name: str, kind: str = "") -> list[EventType]:
    catalogue = linking.library.events
    found = linking.events_named(name, kind)
    if not found:
        linking.error(written, unknown("event", name, catalogue.spellings(kind)))
    return found


def link_reference(linking: Linking, scope: Scope, kind: Ref, written: Written) -> object:
    name = str(written.value)
    if kind.section == "events":
        return find_events(linking, written, name)
    if kind.section == "emitted":
        return _emitted(linking, written, name)
    is_sender = name in scope.locals or name in ("it", "this") or name.startswith("event.")
    if kind.or_sender and is_sender and (name not in linking.section(kind.section) or name == "it"):
        formula = link_formula(linking, scope, VALUE, written)
        if formula.node.result not in (ANY, TEXT, *SENDERS) and not formula.fixed:
            linking.error(
                written, f"'{name}' is {formula.node.result}, so it cannot be used in place of a definition's name"
            )
        return formula
    if kind.section == "effects" and isinstance(written.value, int) and name not in linking.library.effects:
        by_id = linking.library.effects_by_id.get(written.value)
        if by_id is not None:
            return by_id
    found = look_up(linking, kind.section, name, written)
    return name if kind.section == "scripts" and found is not None else found


def _emitted(linking: Linking, written: Written, name: str) -> EventType | None:
    catalogue = linking.library.events
    event = catalogue.emittable(name)
    if event is None:
        linking.error(written, catalogue.why_not_emittable(name))
        return None
    linking.emitted.add(event.name)
    return event


def link_key(linking: Linking, scope: Scope, keys: str, entry: Written, values: Values, verb: str) -> object:
    """What a map's key stands for, or `None`, with a problem recorded."""
    name = entry.key
    if keys in ("", "ability tags", "ability numbers"):
        # Those two are looked up once every ability is linked: see `content.ability_modifiers`.
        return name
    if keys == "tags":
        return _part_tag(linking, entry)
    if keys == "event":
        return link_event_number(linking, scope, entry)
    if keys not in ("vars", "fields"):
        return look_up(linking, keys, name, entry)
    what, known = ("var", _own_vars(scope)) if keys == "vars" else _fields_made_by(linking, values, verb)
    if known is None or name in known:
        return name
    linking.error(entry, unknown(what, name, known))
    return None


def _part_tag(linking: Linking, entry: Written) -> str:
    if not is_well_formed(entry.key):
        linking.error(entry, f"{brief(entry.key)} is not a tag, which is words joined by dots")
    linking.tags_given.update(lineage(fold(entry.key)))
    return entry.key


def _own_vars(scope: Scope) -> Collection[str]:
    return [] if scope.sender is None else scope.sender.shown_vars


def _fields_made_by(linking: Linking, values: Values, verb: str) -> tuple[str, Collection[str] | None]:
    made = values[verb]
    if verb in ("damage", "heal"):
        return "declared event field", linking.library.events.defaults(verb)
    if isinstance(made, SenderDef):
        return f"var of {made.name}", made.shown_vars
    if isinstance(made, EventType):
        return "declared event field", linking.library.events.defaults(made.name)
    if isinstance(made, Formula):
        return "var", linking.var_names
    return "argument", None if made is None else _keywords(made)


def _keywords(function: Callable[..., object]) -> list[str] | None:
    parameters = parameters_of(function)
    if parameters is None or any(parameter.kind is inspect.Parameter.VAR_KEYWORD for parameter in parameters):
        return None
    return [parameter.name for parameter in parameters[1:]]


def missing_arguments(function: Callable[..., object], given: Collection[str]) -> list[str]:
    named = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    return [
        parameter.name
        for parameter in (parameters_of(function) or [])[1:]
        if parameter.kind in named and parameter.default is inspect.Parameter.empty and parameter.name not in given
    ]
