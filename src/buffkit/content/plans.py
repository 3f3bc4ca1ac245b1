"""Linking actors' plans."""

from __future__ import annotations

from collections.abc import Sequence

from buffkit.actions.value_types import ACTOR
from buffkit.content.linking import Linking, Scope
from buffkit.content.records import RecordLinker
from buffkit.content.source import Written
from buffkit.definitions.actors import Tactic
from buffkit.formula.nodes import ANY
from buffkit.schema.kinds import Record
from buffkit.schema.sections import TACTIC

_OF_ITEMS = ("where", "sort")
_WHOLE = Record("tactic", tuple(field for field in TACTIC.fields if field.name not in _OF_ITEMS), short=TACTIC.short)
_EACH = Record("tactic", tuple(field for field in TACTIC.fields if field.name in _OF_ITEMS))


def link_plan(linking: Linking, actor: Written, names: Sequence[str] = ()) -> list[Tactic]:
    """`names` are those of the scenario's actors, if the actor is one of them."""
    entries = [entry for entry in actor.field("plan").items() if not entry.broken]
    return [_link_tactic(linking, entry, names) for entry in entries]


def _link_tactic(linking: Linking, written: Written, names: Sequence[str]) -> Tactic:
    scope = Scope("scenario", linking.library.planner)
    for name in names:
        scope.declare(name, ACTOR)
    linker = RecordLinker(linking, scope, _WHOLE, written)
    values = linker.link()
    slot = scope.declare("it", ANY, fresh=True)
    values.linked.update(RecordLinker(linking, scope, _EACH, written).link().linked)
    tactic = Tactic(values, slot)
    if linker.intact:
        linker.report_complaints()
    return tactic
