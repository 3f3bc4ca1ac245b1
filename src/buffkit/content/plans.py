"""Linking what fights and balance runs need: actors' plans, and a scenario's limits."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from buffkit.actions.value_types import ACTOR
from buffkit.content.linking import Linking, Scope
from buffkit.content.records import RecordLinker
from buffkit.content.source import Written
from buffkit.definitions.actors import Tactic
from buffkit.definitions.library import Library, ScenarioDef
from buffkit.formula.nodes import ANY
from buffkit.schema.figures import find_figure, why_no_figure
from buffkit.schema.kinds import Record
from buffkit.schema.sections import BOUNDS, TACTIC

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


def figure_names(library: Library, scenario: ScenarioDef) -> dict[str, Collection[str]]:
    """What may stand for each variable step of a figure's path."""
    actors = [*scenario.actors, *library.actors.values()]
    teams = {actor.team or actor.name for actor in actors} | {team for pair in library.relations for team in pair}
    return {
        "<team>": teams,
        "<actor>": {"environment", *(actor.name for actor in actors)},
        "<ability>": library.abilities,
        "<effect>": library.effects,
        "<pool>": library.pools,
        "<source>": {"scenario", *(sender.name for sender in library.senders())},
    }


def link_bounds(linking: Linking, scenario: ScenarioDef, written: Written) -> None:
    for entry in written.field("balance").entries():
        names = figure_names(linking.library, scenario)
        figure = find_figure(entry.key, names)
        linker = RecordLinker(linking, Scope("constant"), BOUNDS, entry)
        values = linker.link()
        if figure is None:
            linking.error(entry, why_no_figure(entry.key, names))
        elif linker.intact:
            scenario.bound(figure, values)
            linker.report_complaints()
