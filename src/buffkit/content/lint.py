"""Warnings about what is allowed but is probably a slip."""

from __future__ import annotations

from collections import defaultdict

from buffkit.actions.names import CAST_TARGET
from buffkit.content.echoes import check_echoes
from buffkit.content.linking import Linking, PlacedAction, Scope
from buffkit.content.source import Sections, Written
from buffkit.definitions.base import HEAR_SELF, Values
from buffkit.definitions.inputs import RECOVERY, RECOVERY_FROM
from buffkit.definitions.senders import AbilityDef, AreaDef, SenderDef
from buffkit.errors import Place, brief, nearest
from buffkit.events import BUILT_IN
from buffkit.tags import expand, fold, lineage

# Finding the nearest tag goes through all of them, which is too slow to do for thousands of warnings.
_SUGGESTIONS = 50


def lint(linking: Linking, sections: Sections) -> None:
    untold = [(tag, place) for tag, place in linking.tags_tested.items() if not _is_told(linking, tag, place)]
    for index, (tag, place) in enumerate(untold):
        match = nearest(tag, linking.tags_given) if index < _SUGGESTIONS else None
        if match is None and linking.has_tags_by_formula:
            continue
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
    _check_damage_tags(linking)
    for action in linking.actions:
        _check_aim(linking, action)
    check_echoes(linking)
    _check_scenario_actors(linking, sections)


def _is_told(linking: Linking, tag: str, place: Place) -> bool:
    if ".cancels" in place.path and (tag == RECOVERY or tag.removeprefix(RECOVERY_FROM) in linking.tags_given):
        return True
    return tag in linking.tags_given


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
        waits_for_catches = {event.name for event in handler.events} <= {"area.caught", "area.freed"}
        if waits_for_catches and isinstance(sender, AreaDef) and not sender.catches:
            linking.warn(handler.place, "this never runs: the area does not have 'catches: true'")


def _check_damage_tags(linking: Linking) -> None:
    """Damage does not inherit its sender's tags, which is easily forgotten."""
    immunities = {tag for effect in linking.library.effects.values() for tag in effect.immune}
    strikes: dict[SenderDef, list[Values]] = defaultdict(list)
    for action in linking.actions:
        if action.verb == "damage" and action.sender.kind != "scenario":
            strikes[action.sender].append(action.values)
    for sender, hits in strikes.items():
        given = [
            tag for hit in hits for tag in [*hit["tags"], *(hit["damage"] if isinstance(hit["damage"], dict) else ())]
        ]
        if not all(isinstance(tag, str) for tag in given):
            continue
        # An immunity that names an effect is there to keep that effect off.
        kept_off = immunities - {fold(sender.name)} if sender.kind == "effect" else immunities
        if all("immune" in hit["skip"] for hit in hits):
            kept_off = set()
        for tag in sorted((sender.tags - expand(given)) & (kept_off | linking.damage_tags_tested)):
            why = (
                "a handler or a shield tests damage for"
                if tag in linking.damage_tags_tested
                else "an effect is immune to"
            )
            linking.warn(
                hits[0].place,
                f"the {sender.kind} has the tag {brief(tag)}, which {why}, but damage does not inherit tags; "
                f"did you mean tags: [{', '.join([*hits[0]['tags'], tag])}]?",
            )


def _check_aim(linking: Linking, action: PlacedAction) -> None:
    to = linking.extensions.verbs[action.verb].to
    if to is None or to.points or "to" in action.values.written or action.values["to"].node is not CAST_TARGET:
        return
    if isinstance(action.sender, AbilityDef) and action.sender.at_point:
        linking.warn(
            action.values.place,
            f"this does nothing: '{action.verb}' needs an actor, and the ability's target is a point; "
            'did you mean to: caster, or to: "enemies(caster, 3, target)" for those around the point?',
        )


def _check_scenario_actors(linking: Linking, sections: Sections) -> None:
    for scenario in sections["scenarios"].values():
        for actor in scenario.field("actors").entries():
            if actor.key in linking.library.actors and not actor.value:
                message = f"this is a blank actor, and not the one defined as {brief(actor.key)}"
                linking.warn(actor.place, f"{message}; did you mean {{is: {actor.key}}}?")


def warn_of_tag_named_as_value(linking: Linking, scope: Scope, written: Written) -> None:
    """For a word among an action's `tags`."""
    word = str(written.value)
    is_var = scope.sender is not None and word in scope.sender.var_slots
    if is_var or word in scope.locals:
        linking.warn(
            written.place,
            f"the tag is the word {brief(word)} itself, and not the value of the {'var' if is_var else 'local'}; "
            f"did you mean {{name: {word}}}?",
        )
