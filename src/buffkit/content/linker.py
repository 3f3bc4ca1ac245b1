"""From validated documents to a library: name every definition, fill each, and check the whole."""

from __future__ import annotations

from buffkit.actions.shields import shield_handler
from buffkit.actions.space_verbs import Destination
from buffkit.actions.value_types import ACTOR
from buffkit.content import clocks
from buffkit.content.ability_modifiers import link_ability_modifiers
from buffkit.content.charts import fill_curve, fill_lookup, relate_teams
from buffkit.content.circles import check_circles, live_graph, pools_in_order
from buffkit.content.control import link_control
from buffkit.content.declaring import declare, gather
from buffkit.content.drift import mark_drift
from buffkit.content.extensions import Extensions
from buffkit.content.fast_paths import mark_fast_paths
from buffkit.content.figures import link_figures
from buffkit.content.impacts import mark_impacts
from buffkit.content.linking import Linking, Scope
from buffkit.content.lint import lint
from buffkit.content.macros import check_unused_macros
from buffkit.content.plans import link_plan
from buffkit.content.records import RecordLinker, link_action, link_roster
from buffkit.content.references import find_events
from buffkit.content.source import Document, Sections, Written
from buffkit.content.tooltips import link_descriptions
from buffkit.definitions.actors import ActorDef
from buffkit.definitions.base import ClockDef, Definition, Values
from buffkit.definitions.library import Library, ScenarioDef
from buffkit.definitions.senders import AbilityDef, AreaDef, EffectDef, SenderDef
from buffkit.errors import Problem
from buffkit.formula.nodes import Formula
from buffkit.schema import sections as schema
from buffkit.schema.common import CLOCK
from buffkit.schema.kinds import Record
from buffkit.state.sender_kinds import KINDS, SECTION_OF


def _without(record: Record, *names: str) -> Record:
    """For fields that are linked apart, as their formulas see other names."""
    return Record(record.name, tuple(field for field in record.fields if field.name not in names))


_ACTOR = _without(schema.ACTOR, "plan")
_SCENARIO = _without(schema.SCENARIO, "actors", "figures", "balance")


def link(documents: list[Document], extensions: Extensions) -> tuple[Library, list[Problem]]:
    """The library is fit for use only if every problem is a warning."""
    linking = Linking(extensions)
    library = linking.library
    sections = gather(linking, documents)
    declare(linking, sections)
    clocks.find_default_clock(linking, documents)
    _check_default_clock(linking)
    for name, curve in library.curves.items():
        fill_curve(linking, curve, sections["curves"][name])
    for name, lookup in library.lookups.items():
        fill_lookup(linking, lookup, sections["lookups"][name])
    for team in sections["teams"].values():
        relate_teams(linking, team)
    for name, stat in library.stats.items():
        _fill(linking, stat, Scope("actor"), schema.STAT, sections["stats"][name])
    for name, pool in library.pools.items():
        _fill(linking, pool, Scope("actor"), schema.POOL, sections["pools"][name])
    for sender in library.senders():
        _fill_sender(linking, sender, sections[SECTION_OF[sender.kind]][sender.name])
    link_ability_modifiers(linking, sections)
    link_control(linking, sections)
    _fill_actors(linking, sections)
    for document in documents:
        rules = link_roster(linking, "effects", Written(document, (), document.data).field("rules"))
        library.rules.entries += rules.entries
    for name, scenario in library.scenarios.items():
        _fill_scenario(linking, scenario, sections["scenarios"][name])

    check_unused_macros(linking, link_action)
    link_descriptions(linking, sections)

    graph = live_graph(library)
    check_circles(linking, graph)
    library.pool_order = pools_in_order(library, graph)
    senders = library.senders()
    counted = linking.counted
    heard = counted | {event for sender in senders for handler in sender.table.handlers for event in handler.events}
    library.counted_events = [event for event in library.events.types if event in counted]
    library.heard_events = [event for event in library.events.types if event in heard]
    if not linking.errors:
        mark_drift(linking)
        mark_impacts(linking)
        mark_fast_paths(linking)
        lint(linking, sections)
        clocks.warn_of_seconds_that_never_pass(linking)
    return library, linking.problems


def _fill(linking: Linking, definition: Definition, scope: Scope, record: Record, written: Written) -> Values:
    linker = RecordLinker(linking, scope, record, written)
    values = linker.link()
    definition.fill(values)
    if not written.broken:
        linker.report_complaints()
    return values


def _fill_sender(linking: Linking, sender: SenderDef, written: Written) -> None:
    values = _fill(linking, sender, Scope(sender.kind, sender), KINDS[sender.kind].record, written)
    if isinstance(sender, EffectDef) and values["shield"] is not None:
        sender.add_handler(shield_handler(values["shield"]))
    if isinstance(sender, EffectDef) and sender.motion_speed is not None:
        to = sender.vars[sender.motion_slot]
        sender.vars[sender.motion_slot] = Formula(Destination(to.node), to.place, to.reads, to.written)
    _give_default_clocks(linking, sender, written)
    if not sender.instant:
        return
    for name in ("on", *(field.name for field in KINDS[sender.kind].lasting)):
        if name in values.written and values[name] is not False:
            message = f"an {sender.kind} with 'do' is instant, so it cannot have '{name}'"
            linking.error(written.field(name), f"{message}; to make it last, write the actions under on: created")


def _check_default_clock(linking: Linking) -> None:
    """Its `skip_first` is linked wherever it is used, but its event must exist even if nothing uses it."""
    default = linking.default_clock
    if default is not None and not clocks.is_seconds(linking, default):
        event = default.field("event") if isinstance(default.value, dict) else default
        if event.value is not None and not event.broken:
            find_events(linking, event, str(event.value))


def _give_default_clocks(linking: Linking, sender: SenderDef, written: Written) -> None:
    """To what has no field for one: a lockout that is a bare number, and `linger`."""

    def default_for(length: Formula) -> ClockDef | None:
        values = RecordLinker(linking, Scope(sender.kind, sender), CLOCK, written).clock(linking.default_clock)
        if values is None:
            clocks.note_length(linking, sender, length)
        return None if values is None else ClockDef(values)

    if isinstance(sender, AbilityDef):
        for group, length in sender.lockout.items():
            if not isinstance(written.field("lockout").field(group).value, dict) and (clock := default_for(length)):
                sender.lock_clocks[group] = clock
    elif isinstance(sender, AreaDef) and "linger" in sender.written:
        if clocks.is_seconds(linking, written.field("clock")):
            clocks.note_length(linking, sender, sender.linger)
        else:
            sender.linger_clock = default_for(sender.linger)


def _fill_actors(linking: Linking, sections: Sections) -> None:
    actors = linking.library.actors
    for name, actor in actors.items():
        _fill(linking, actor, Scope("actor"), _ACTOR, sections["actors"][name])
        actor.plan = link_plan(linking, sections["actors"][name])
    resolved: set[ActorDef] = set()
    for actor in actors.values():
        line: dict[ActorDef, None] = {}
        ancestor: ActorDef | None = actor
        while ancestor is not None and ancestor not in resolved and ancestor not in line:
            line[ancestor] = None
            ancestor = ancestor.parent
        resolved.update(line)
        if ancestor is not None and ancestor in line:
            names = [member.name for member in line]
            circle = " -> ".join([*names[names.index(ancestor.name) :], ancestor.name])
            linking.error(sections["actors"][ancestor.name].field("is"), f"actors inherit in a circle: {circle}")
            continue
        for member in reversed(line):
            if member.parent is not None:
                member.inherit(member.parent)


def _fill_scenario(linking: Linking, scenario: ScenarioDef, written: Written) -> None:
    scope = Scope("scenario", scenario)
    entries = written.field("actors").entries()
    names = [entry.key for entry in entries]
    for entry in entries:
        actor = ActorDef(entry.key)
        _fill(linking, actor, Scope("actor"), _ACTOR, entry)
        actor.plan = link_plan(linking, entry, names)
        if actor.walk_speed is not None:
            actor.walks_as = f"{scenario.name}/{actor.name}"
            linking.library.walk_speeds[actor.walks_as] = actor.walk_speed
        if actor.parent is not None:
            actor.inherit(actor.parent)
        scenario.actors.append(actor)
        scope.declare(entry.key, ACTOR)
    _fill(linking, scenario, scope, _SCENARIO, written)
    scenario.locals = scope.slots.close(scenario, "steps")
    link_figures(linking, scope, scenario, written)
