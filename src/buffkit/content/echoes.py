"""The warning about a handler that raises the event which it listens to, and so will not hear it."""

from __future__ import annotations

from buffkit import events
from buffkit.actions.naming import fixed_tags, tag_formulas
from buffkit.actions.world_functions import Has
from buffkit.content.linking import Linking, PlacedAction
from buffkit.definitions.base import HEAR_SELF, Handler
from buffkit.definitions.senders import AbilityDef, EffectDef
from buffkit.events import EventType
from buffkit.formula.nodes import Logic, Node, Not
from buffkit.tags import expand

_OF_CASTING = (events.CAST_OUT, events.CAST_IN, events.ABILITY_CAST, events.ABILITY_FINISHED)


def check_echoes(linking: Linking) -> None:
    warned: set[Handler] = set()
    for action in linking.actions:
        handler = action.slots.handler
        # With a cooldown it would not run again in any case.
        if handler is None or handler.hear == HEAR_SELF or handler.repeat or handler.cooldown or handler in warned:
            continue
        for event in handler.events:
            tags = _tags_if_raised(action, event)
            if tags is not None and all(_verdict(each.node, tags) is not False for each in action.conditions):
                warned.add(handler)
                linking.warn(
                    handler.place,
                    f"this handler raises {event.name}, which it listens to, but it never hears what it caused; "
                    "did you mean {repeat: 1, do: ...}? If not, write repeat: 0",
                )
                break


def _tags_if_raised(action: PlacedAction, event: EventType) -> frozenset[str] | None:
    """The event's tags, if it is known at load that the action raises it, and with which."""
    verb, values = action.verb, action.values
    made = values.linked.get(verb)
    if verb == "apply" and isinstance(made, EffectDef):
        is_raised = event in (events.BUFF_OUT, events.BUFF_IN) or (event is events.BUFF_GAINED and not made.instant)
        return made.tags if is_raised else None
    if verb == "cast" and isinstance(made, AbilityDef):
        return made.tags if event in _OF_CASTING else None
    is_hit = verb in events.PIPELINES and verb == event.family and event.name.partition(".")[2] not in values["skip"]
    if not (is_hit or (verb == "emit" and made is event)) or tag_formulas(values["tags"]):
        return None
    return fixed_tags(values["tags"]) | expand(made if isinstance(made, dict) else ())


def _verdict(condition: Node, tags: frozenset[str]) -> bool | None:
    """What a condition says of an event with these tags; `None` if that depends on anything else."""
    if isinstance(condition, Has) and condition.is_of_event:
        return condition.tag in tags
    if isinstance(condition, Not):
        verdict = _verdict(condition.operand, tags)
        return None if verdict is None else not verdict
    if not isinstance(condition, Logic):
        return None
    sides = [_verdict(condition.left, tags), _verdict(condition.right, tags)]
    return condition.stops_at if condition.stops_at in sides else None if None in sides else not condition.stops_at
