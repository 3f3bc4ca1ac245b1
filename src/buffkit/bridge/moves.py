"""The host's moves. This is compiled, as a host may move every actor in every frame."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Final

from buffkit.bridge.bridge import Bridge
from buffkit.clock import INF
from buffkit.errors import UsageError, brief
from buffkit.rules import crossings
from buffkit.rules.host_calls import recover
from buffkit.rules.space import locate
from buffkit.state.records import ActorState
from buffkit.state.world import WorldState

_EXACT: Final = 2**53


def gather_moves(bridge: Bridge, positions: object) -> tuple[list[ActorState], list[float], list[float]]:
    if not isinstance(positions, Iterable):
        raise UsageError(f"expected a dict from each actor to its place, or such pairs, but got {brief(positions)}")
    actors: list[ActorState] = []
    xs: list[float] = []
    ys: list[float] = []
    pairs: Iterable[Any] = positions.items() if isinstance(positions, Mapping) else positions
    for pair in pairs:
        try:
            handle, place = pair
        except (TypeError, ValueError):
            raise UsageError(f"expected an actor and its place, but got {brief(pair)}") from None
        record: object = getattr(handle, "_record", None)
        if isinstance(record, ActorState) and record.home is bridge and record.handle is handle:
            actors.append(record)
        else:
            actors.append(bridge.actor_record(handle, "what is moved"))
        x, y = _point(bridge, place)
        xs.append(x)
        ys.append(y)
    return actors, xs, ys


def _point(bridge: Bridge, place: object) -> tuple[float, float]:
    if isinstance(place, tuple) and len(place) == 2:
        x: object = place[0]
        y: object = place[1]
        if type(x) is float and type(y) is float and -INF < x < INF and -INF < y < INF:
            return x, y
        if type(x) is int and type(y) is int and abs(x) + abs(y) < _EXACT:
            return float(x), float(y)
    return locate(bridge.state, bridge.place(place, "position"))


def move_quietly(state: WorldState, actor: ActorState, place: object) -> bool:
    """Try a host's move between calls, and say whether that was all: most moves leave nothing to settle.

    If not, the move is to be made in the ordinary way, which finishes whatever was begun here.
    """
    if not isinstance(place, tuple) or len(place) != 2 or not state.idle or state.feed is not None:
        return False
    first: object = place[0]
    second: object = place[1]
    if not isinstance(first, float) or not isinstance(second, float):
        return False
    x = float(first)
    y = float(second)
    if not (-INF < x < INF and -INF < y < INF):
        return False
    try:
        crossings.move_between_calls(state, actor, x, y)
    except BaseException:
        recover(state)
        raise
    return not (state.alarm or state.errors or state.unsettled)
