"""Which clock measures each length of time, and the warning for seconds that never pass."""

from __future__ import annotations

from collections.abc import Iterable

from buffkit.clock import INF
from buffkit.content.linking import Linking, Scope
from buffkit.content.source import Document, Written
from buffkit.definitions.actors import ActorDef
from buffkit.definitions.base import Definition, Values
from buffkit.definitions.library import ScenarioDef
from buffkit.definitions.senders import AbilityDef, AreaDef, EffectDef
from buffkit.errors import Place
from buffkit.events import ROUND_END
from buffkit.formula.nodes import Formula

SECONDS = "seconds"
# For each record that has a `clock`, the fields that it measures.
MEASURED = {
    "effect": ("duration", "period"),
    "ability": ("cooldown",),
    "area": ("duration", "period"),
    "channel": ("duration", "period"),
    "handler": ("cooldown",),
    "lockout": ("time",),
    "after": ("after",),
    "spawn": ("duration",),
}
_NAMED_IN_A_WARNING = 3


def find_default_clock(linking: Linking, documents: list[Document]) -> None:
    for document in documents:
        written = Written(document, (), document.data).field("clock")
        if written.value is None or written.broken:
            continue
        first = linking.default_clock
        if first is None:
            linking.default_clock = written
        elif first.value != written.value:
            linking.error(written, f"the content has one default clock, and another is given at {first.place.position}")


def takes_default(linking: Linking, scope: Scope, record: str, values: Values) -> bool:
    """An effect can be given a duration by an action, and an ability a cooldown by a modifier."""
    default = linking.default_clock
    if default is None or is_seconds(linking, default):
        return False
    if record in ("effect", "ability"):
        return scope.sender is not None and not scope.sender.instant
    return not values.written.isdisjoint(MEASURED[record])


def is_seconds(linking: Linking, clock: Written) -> bool:
    event = clock.field("event").value if isinstance(clock.value, dict) else clock.value
    return event == SECONDS and not linking.events_named(SECONDS)


def note_counting(linking: Linking, scope: Scope, record: str, values: Values) -> None:
    """Keep what the record counts. A turn waits for a channel, so the seconds of one do pass."""
    if values["clock"] is not None and record in ("after", "spawn"):
        # It stands in for the turns of the dead.
        linking.counted.add(ROUND_END)
    if values["clock"] is not None or scope.sender is None or record == "channel":
        return
    for name in MEASURED[record]:
        note_length(linking, scope.sender, values[name])


def note_length(linking: Linking, sender: Definition, seconds: object) -> None:
    linking.in_seconds.setdefault(sender, []).extend(_places_unless_idle([seconds]))


def _places_unless_idle(numbers: Iterable[object]) -> list[Place]:
    return [
        each.place for each in numbers if isinstance(each, Formula) and not (each.fixed and each.amount in (0, INF))
    ]


def warn_of_seconds_that_never_pass(linking: Linking) -> None:
    for sender, effect, duration in linking.durations_given:
        if isinstance(effect, EffectDef) and effect.clock is None:
            note_length(linking, sender, duration)
    for scenario in linking.library.scenarios.values():
        steps = [step.values for step in scenario.steps if step.verb == "rounds"]
        still = [step for step in steps if step["seconds"].fixed and step["seconds"].amount == 0]
        used = _definitions_used(linking, scenario) if still else []
        places = [place for each in used for place in linking.in_seconds.get(each, ())]
        advice = "write 'clock: turn.end' there or at the top of the content, or give this step 'seconds'"
        if not places:
            places = _places_unless_idle(number for each in used for number in _always_in_seconds(each))
            advice = "do that in a handler of 'turn.end', or give this step 'seconds'"
        paths = list(dict.fromkeys(place.path for place in places))
        named = ", ".join(paths[:_NAMED_IN_A_WARNING])
        more = f" and {len(paths) - _NAMED_IN_A_WARNING} more" if len(paths) > _NAMED_IN_A_WARNING else ""
        for step in still if paths else ():
            linking.warn(
                step.place, f"no seconds pass in these rounds, but seconds are counted by {named}{more}; {advice}"
            )


def _always_in_seconds(definition: Definition) -> list[Formula | None]:
    """What no clock can count. Every actor has every pool, so only a pool that pays for something is in use."""
    if isinstance(definition, AbilityDef):
        return [cost.pool.regen for cost in definition.costs]
    return [definition.reoffer] if isinstance(definition, AreaDef) else []


def _definitions_used(linking: Linking, scenario: ScenarioDef) -> list[Definition]:
    found: list[Definition] = [*scenario.actors, *(effect for effect, _ in linking.library.rules.entries)]
    found += linking.named_by.get(scenario, ())
    seen = set(found)
    # The list grows as it is gone through.
    for definition in found:
        named = list(linking.named_by.get(definition, ()))
        if isinstance(definition, ActorDef):
            named += [sender for sender, _ in definition.abilities.entries + definition.effects.entries]
        found += [each for each in dict.fromkeys(named) if each not in seen]
        seen.update(named)
    return found
