"""Linking actors' plans."""

from __future__ import annotations

from collections.abc import Sequence

from buffkit.actions.value_types import ACTOR
from buffkit.content.extensions import Extensions
from buffkit.content.formulas import link_formula
from buffkit.content.linking import Linking, Scope
from buffkit.content.records import RecordLinker
from buffkit.content.source import Document, Written
from buffkit.definitions.actors import Tactic
from buffkit.definitions.library import Library
from buffkit.errors import UsageError
from buffkit.formula.nodes import ANY, Formula
from buffkit.schema.common import NUMBER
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


def link_initiative(library: Library, extensions: Extensions, text: str) -> Formula:
    """A formula that a host gives to `Turns`. The bare name of a stat or pool stands for the actor's own."""
    linking = Linking(extensions)
    linking.library = library
    linking.var_names = {name for sender in library.senders() for name in sender.var_names}
    whole = f"caster.{text}" if text in library.stats or text in library.pools else text
    written = Written(Document("", None), ("initiative",), whole)
    formula = link_formula(linking, Scope("scenario", library.planner), NUMBER, written)
    if linking.errors:
        raise UsageError(f"initiative: {linking.problems[0].message}")
    return formula
