"""Warnings about what is allowed but is probably a slip."""

from __future__ import annotations

from buffkit.content.declaring import Sections
from buffkit.content.linking import Linking
from buffkit.definitions.base import HEAR_SELF
from buffkit.definitions.senders import SenderDef
from buffkit.errors import Place, brief, nearest
from buffkit.events import BUILT_IN
from buffkit.tags import lineage

# Finding the nearest tag goes through all of them, which is too slow to do for thousands of warnings.
_SUGGESTIONS = 50


def lint(linking: Linking, sections: Sections) -> None:
    untold = [(tag, place) for tag, place in linking.tags_tested.items() if tag not in linking.tags_given]
    for index, (tag, place) in enumerate(untold):
        match = nearest(tag, linking.tags_given) if index < _SUGGESTIONS else None
        advice = "" if match is None else f"; did you mean '{match}'?"
        linking.warn(place, f"the tag {brief(tag)} is tested, but nothing in the content gives it{advice}")
    raised = {parent for name in linking.emitted for parent in lineage(name)}
    for event in linking.library.events.types[len(BUILT_IN) :]:
        if event.name not in raised:
            message = f"the event {brief(event.name)} is declared, but nothing in the content emits it"
            linking.warn(sections["events"][event.name].place, message)
    for sender in linking.library.senders():
        _check_ticks(linking, sender)
    _check_plans(linking)


def _check_plans(linking: Linking) -> None:
    """Only a scenario's actors are whole: a definition may leave its abilities to those that inherit from it."""
    library = linking.library
    granted = {ability for effect in library.effects.values() for ability in effect.grants}
    lacking: dict[Place, tuple[str, str]] = {}
    for actor in (actor for scenario in library.scenarios.values() for actor in scenario.actors):
        own = dict(actor.abilities.entries)
        for tactic in actor.plan:
            if tactic.ability is not None and tactic.ability not in own and tactic.ability not in granted:
                lacking.setdefault(tactic.place, (actor.name, tactic.ability.name))
    for place, (name, ability) in lacking.items():
        linking.warn(place, f"this is always refused: {brief(name)} does not have {brief(ability)} in its 'abilities'")


def _check_ticks(linking: Linking, sender: SenderDef) -> None:
    for handler in sender.table.handlers:
        waits_for_ticks = [event.name for event in handler.events] == [f"{sender.kind}.period"]
        if waits_for_ticks and handler.hear == HEAR_SELF and sender.period is None:
            linking.warn(handler.place, f"this never runs: the {sender.kind} has no 'period'")
