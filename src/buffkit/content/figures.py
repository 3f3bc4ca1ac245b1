"""Linking what a scenario says about balance runs: its own figures, and its limits."""

from __future__ import annotations

from collections.abc import Collection

from buffkit.actions.names import LocalRead
from buffkit.content.formulas import link_formula
from buffkit.content.linking import Linking, Scope
from buffkit.content.records import RecordLinker
from buffkit.content.resolving import Resolver
from buffkit.content.source import Written
from buffkit.definitions.library import Library, OwnFigure, ScenarioDef
from buffkit.formula.nodes import NUMBER, Node
from buffkit.formula.syntax import FormulaError, Syntax
from buffkit.schema.figures import FAMILIES, Figure, find_figure, is_share, why_no_figure
from buffkit.schema.sections import BOUNDS, OWN_FIGURE


def counted_fields(library: Library, event: str) -> list[str]:
    """The declared fields of `damage` or `heal` that a hit has or lacks: flags, and those that are empty by default."""
    declared = library.events.declared.get(event, {})
    return [name for name, default in declared.items() if default is True or not default]


def figure_names(library: Library, scenario: ScenarioDef) -> dict[str, Collection[str]]:
    """What may stand for each variable step of a figure's path."""
    actors = [*scenario.actors, *library.actors.values()]
    teams = {actor.team or actor.name for actor in actors} | {team for pair in library.relations for team in pair}
    return {
        "<name>": scenario.figures,
        "<team>": teams,
        "<actor>": {"environment", *(actor.name for actor in actors)},
        "<ability>": library.abilities,
        "<effect>": library.effects,
        "<pool>": library.pools,
        "<source>": {"scenario", *(sender.name for sender in library.senders())},
        "<field>": {*counted_fields(library, "damage"), *counted_fields(library, "heal")},
    }


class _FigureResolver(Resolver):
    """Reads `damage.by_actor.cat` as a figure. `figure('…')` does the same for names that a formula cannot spell."""

    def __init__(self, linking: Linking, scope: Scope, scenario: ScenarioDef, written: Written) -> None:
        super().__init__(linking, scope, OWN_FIGURE, written.place)
        self.names = figure_names(linking.library, scenario)
        self.first_slot = scenario.locals
        self.inputs: list[Figure] = []

    def compile(self, tree: Syntax) -> Node:
        if tree.form == "call" and tree.text == "figure" and tree.text not in self.linking.extensions.functions:
            if [part.form for part in tree.parts] != ["text"]:
                raise FormulaError("figure() takes a path in quotes, as in figure('deaths.old king')")
            return self.read(tree.parts[0].text)
        steps = _dotted(tree)
        if not steps or (len(steps) == 1 and steps[0] in self.scope.locals):
            return super().compile(tree)
        path = ".".join(steps)
        is_figure = find_figure(path, self.names) or (steps[0] in FAMILIES and steps[0] not in self.scope.locals)
        return self.read(path) if is_figure else super().compile(tree)

    def read(self, path: str) -> Node:
        figure = find_figure(path, self.names)
        if figure is None:
            order = "; a figure can read only the figures above it" * path.startswith("figures.")
            raise FormulaError(why_no_figure(path, self.names) + order)
        self.inputs.append(figure)
        return LocalRead(path, self.first_slot + len(self.inputs) - 1, NUMBER, None)

    def visible(self, with_locals: bool = True) -> list[str]:
        return [*super().visible(with_locals), *((*FAMILIES, *self.names["<name>"]) if with_locals else ())]


def _dotted(tree: Syntax) -> list[str]:
    """The names in `a.b.c`; none if the tree is anything else."""
    if tree.form == "attribute" and (start := _dotted(tree.parts[0])):
        return [*start, tree.text]
    return [tree.text] if tree.form == "name" else []


def link_figures(linking: Linking, scope: Scope, scenario: ScenarioDef, written: Written) -> None:
    """`scope` is the scenario's, as its steps leave it."""
    for entry in written.field("figures").entries():
        resolver = _FigureResolver(linking, scope, scenario, entry)
        scenario.figures[entry.key] = OwnFigure(
            link_formula(linking, scope, OWN_FIGURE, entry, resolver), resolver.inputs
        )
    for entry in written.field("balance").entries():
        names = figure_names(linking.library, scenario)
        figure = find_figure(entry.key, names)
        linker = RecordLinker(linking, Scope("constant"), BOUNDS, entry)
        values = linker.link()
        if figure is None:
            linking.error(entry, why_no_figure(entry.key, names))
        elif linker.intact:
            scenario.bound(figure, values, is_share(figure))
            linker.report_complaints()
