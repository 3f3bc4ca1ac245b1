"""What input leaves on an actor and its casts: holds, recoveries, recasts and a queued use. Written, and read back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from buffkit.net.wire import Json, number, seconds, units
from buffkit.state.records import ActorState, CastState, Hands, Press
from buffkit.state.world import WorldState


def written(state: WorldState, actor: ActorState) -> Json:
    """Times that have passed are kept, as dropping them would take a message."""
    hands = actor.hands
    if hands is None:
        return {}
    series = {
        name: [
            hands.series_counts.get(key, 0),
            seconds(hands.series_gaps.get(key, 0)),
            seconds(hands.series_ends[key] - 1),
        ]
        for name, ability in (state.library.abilities.items() if hands.series_ends else ())
        if (key := ability.stream) in hands.series_ends
    }
    finished = hands.finished
    return {"recovery": finished and [finished.definition.name, seconds(hands.recovers)], "recasts": series or None}


def written_press(cast: CastState) -> list[Json]:
    """The last item of a cast's row, if it needs one."""
    press = cast.press
    if press is None:
        return []
    fields = {"holding": press.is_holding, "held": number(press.held), "released": press.is_released}
    fields = {name: value for name, value in fields.items() if value}
    fields |= {"number": press.number} if press.number > 1 else {}
    return [fields] if fields else []


def load_press(cast: CastState, sent: Json | None, is_aside: bool) -> None:
    cast.press = press = Press() if sent or is_aside or cast.ability.has_input else None
    if press is not None:
        press.is_aside = is_aside
    if press is not None and sent:
        press.is_holding, press.held = sent["holding"], sent["held"]
        press.is_released, press.number = sent["released"], sent["number"]


def load(actor: ActorState, record: Json, queued: Json | None, aim: Callable[[Any], object], lead: int) -> None:
    recovery, recasts = record["recovery"], record["recasts"]
    actor.hands = hands = Hands() if recovery or recasts or queued else None
    if hands is None:
        return
    if recovery:
        hands.finished = CastState(recovery["ability"], actor, 1, actor)
        hands.recovers = units(recovery["until"]) - lead
    for ability, series in recasts.items():
        hands.series_counts[ability.stream] = series["count"]
        hands.series_gaps[ability.stream] = units(series["from"]) - lead
        hands.series_ends[ability.stream] = units(series["until"]) + 1 - lead
    if queued:
        is_aimless = queued["target"] is None
        level = actor.abilities.get(queued["ability"], 1)
        hands.queued = cast = CastState(queued["ability"], actor, level, actor if is_aimless else aim(queued["target"]))
        cast.press = Press()
        cast.press.is_aimless, cast.press.is_released = is_aimless, queued["released"]
        hands.gives_up = units(queued["until"]) - lead
