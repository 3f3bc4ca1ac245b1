"""Chains of causes, and the limits that cut a runaway one."""

from __future__ import annotations

from typing import Final

from buffkit import interrupts, limits
from buffkit.clock import INF
from buffkit.definitions.base import NOWHERE, Handler
from buffkit.errors import Place, RunawayError
from buffkit.events import DORMANCY
from buffkit.state.records import BuffState, SenderState
from buffkit.state.work import ChainLink
from buffkit.state.world import WorldState

_LINKS_SHOWN: Final = 8
_TURNS_BETWEEN_POLLS: Final = 0xFFF


def is_deaf(cause: ChainLink | None, sender: SenderState, handler: Handler) -> bool:
    """Whether a buff's handler caused what it would now hear.

    `woke` and `slept` handlers that only set each other off are let run, to be cut and reported: to stop in silence
    would leave the buff in a state that its handlers were never told of.
    """
    link = cause
    while link is not None:
        if link.handler is handler and link.sender is sender:
            return link is cause or not _is_flicker(cause, link.parent)
        link = link.parent
    return False


def runs_of(cause: ChainLink | None, sender: SenderState, handler: Handler) -> float:
    """How often a buff's handler is in a chain."""
    runs = 0.0
    while cause is not None:
        if cause.handler is handler and cause.sender is sender:
            runs += 1.0
        cause = cause.parent
    return runs


def _is_flicker(cause: ChainLink | None, start: ChainLink | None) -> bool:
    while cause is not None and cause is not start:
        if cause.handler is None or not all(event in DORMANCY for event in cause.handler.events):
            return False
        cause = cause.parent
    return True


def may_run(state: WorldState, link: ChainLink) -> bool:
    """Whether a handler may become this link of its chain. A limit that it would pass is reported."""
    if not _is_shallow(state, link, 0):
        return False
    state.handler_budget -= 1
    if state.handler_budget == -1:
        cut(state, f"a settling of more than {limits.SETTLING_HANDLERS:,} handlers", link)
    return state.handler_budget >= 0


def extend_by_subscriber(state: WorldState) -> ChainLink | None:
    """Listening must change no result, so subscribers have a budget of their own, and one may end a whole chain."""
    parent = state.cause
    link = ChainLink(state.nobody, None, parent, 1 if parent is None else parent.depth + 1)
    cause = link if link.depth <= limits.DEPTH_AFTER_CUTS or _is_shallow(state, link, 1) else None
    state.subscriber_budget -= 1
    if state.subscriber_budget == -1:
        cut(state, f"a settling of more than {limits.SETTLING_CALLBACKS:,} callbacks", cause)
    return cause if state.subscriber_budget >= 0 else None


def _is_shallow(state: WorldState, link: ChainLink, grace: int) -> bool:
    # A runaway that branches would fill every level up to the limit, so once it has shown itself it gets fewer.
    deepest = limits.CHAIN_DEPTH if state.cuts < limits.CUTS_AT_FULL_DEPTH else limits.DEPTH_AFTER_CUTS
    if link.depth <= deepest + grace:
        return True
    state.cuts += 1
    cut(state, f"a chain of more than {limits.CHAIN_DEPTH} handlers", link)
    return False


def spend_loop_turns(state: WorldState, turns: int, place: Place) -> bool:
    """Whether a loop may take this many more turns. Loops within loops run away with no new handler."""
    if (state.loop_budget & _TURNS_BETWEEN_POLLS) < turns:
        interrupts.poll()
    state.loop_budget -= turns
    if state.loop_budget >= 0:
        return True
    cut(state, f"a settling of more than {limits.SETTLING_LOOP_TURNS:,} loop iterations", state.cause, place)
    mute(state)
    return False


def mute(state: WorldState) -> None:
    """Let the settling in progress run out with no more handlers."""
    state.handler_budget = min(state.handler_budget, -1)


def cut(state: WorldState, what: str, cause: ChainLink | None, place: Place = NOWHERE) -> None:
    if any(isinstance(error, RunawayError) and error.message.startswith(what) for error in state.errors):
        return
    links: list[str] = []
    while cause is not None:
        handler = cause.handler
        links.append("a subscriber" if handler is None else handler.place.path)
        if place is NOWHERE and handler is not None:
            place = handler.place
        cause = cause.parent
    shown = links[:_LINKS_SHOWN] + (["..."] if len(links) > _LINKS_SHOWN else [])
    chain = f"; the chain: {' -> '.join(reversed(shown))}" if shown else ""
    state.report(RunawayError(f"{what} was cut as a runaway{chain}", None if place is NOWHERE else place))


def carry(cause: ChainLink | None) -> ChainLink | None:
    """The chain as a delay keeps it: with no depth, and only the links that could still stop a handler."""
    kept: list[ChainLink] = []
    while cause is not None:
        if isinstance(cause.sender, BuffState) and not cause.sender.ended and not _repeats_for_ever(cause.handler):
            kept.append(cause)
        cause = cause.parent
    carried: ChainLink | None = None
    for link in reversed(kept):
        carried = ChainLink(link.sender, link.handler, carried, 0)
    return carried


def _repeats_for_ever(handler: Handler | None) -> bool:
    return handler is not None and handler.repeat is not None and handler.repeat.amount == INF
