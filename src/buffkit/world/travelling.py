"""`Actor.save` and `World.adopt`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from buffkit import limits
from buffkit.bridge import calls, validation
from buffkit.bridge.plain_data import Verbatim
from buffkit.clock import to_units
from buffkit.errors import HandlerError, UsageError
from buffkit.rules import space, teams, travel
from buffkit.snapshots.renames import Names, Renames
from buffkit.snapshots.stored import Json
from buffkit.state.records import ActorState
from buffkit.state.world import WorldState
from buffkit.world import characters, persistence
from buffkit.world.absence.limbo import Limbo
from buffkit.world.absence.skipping import pass_absence
from buffkit.world.content import Content
from buffkit.world.hosting import Hosting


def save(bridge: Hosting, content: Content, actor: ActorState) -> Json:
    persistence.require_rest(bridge, "an actor cannot be saved or leave")
    if bridge.journal is not None:
        bridge.journal.refuse_if_waiting()
    if actor is bridge.state.environment:
        raise UsageError("the environment belongs to its world, and cannot be saved or leave")
    if actor.id not in bridge.state.present:
        raise UsageError(f"{bridge.actor(actor)!r} is no longer in this world, so it cannot be saved or leave")
    return characters.sealed(content, characters.sections_of(bridge, actor))


@dataclass
class Arrival:
    """Data that is known to fit the world's content, and where and on which team the actor is to enter."""

    bridge: Hosting
    data: Json
    team: str | None
    position: tuple[float, float] | None
    errors: list[HandlerError]

    def enter(self, state: WorldState) -> ActorState:
        restorer = characters.read(self.bridge, self.data, Names(state.library, None))
        leader = restorer.leader
        if self.team is not None:
            teams.set_team(state, leader, self.team)
        if self.position is not None:
            travel.set_down(state, restorer.party, *self.position)
        characters.start(state, restorer)
        for error in self.errors:
            state.report(error)
        if self.bridge.on_adoption is not None:
            self.bridge.on_adoption(restorer.actors.values())
        return leader


def adopt(
    bridge: Hosting,
    content: Content,
    given: object,
    elapsed: object,
    team: object,
    position: object,
    renames: Renames | None,
    drop: bool,
) -> ActorState:
    seconds = validation.number(elapsed, "elapsed", 0)
    if seconds > limits.LONGEST_TICK:
        raise UsageError(f"elapsed is beyond the limit of {limits.LONGEST_TICK:g} seconds")
    side = None if team is None else validation.word(team, "team")
    spot = None if position is None else space.locate(bridge.state, bridge.place(position, "position"))
    names = Names(content._library, renames)
    data = characters.plain_character(given)
    arrival = Arrival(bridge, data, side, spot, [])

    limbo = Limbo.on_trial(bridge, data, names, drop, arrival.errors.append)
    has_changed = bool(renames) or bool(names.gone) or data.get("content") != content.digest
    units = int(to_units(seconds))
    if has_changed or units:
        limbo.start(has_changed, units)
        arrival.data = (pass_absence(limbo, units, seconds) if units else limbo).sections()

    if any(actor.player for actor in limbo.restorer.party):
        bridge.expect_players()
    if bridge.state.reports_calls:
        options = {"elapsed": seconds, "team": side, "position": spot, "drop": bool(drop)}
        bridge.noting(calls.ADOPT, None, data=Verbatim(data), renames=_as_dicts(renames), **options)
    first_id = bridge.state.spawned + 1
    leader = bridge.run(arrival.enter) or bridge.state.present.get(first_id)
    # While a question waits, a call from the host's code is put off.
    return leader or bridge.state.make_actor(first_id, limbo.leader.name, limbo.leader.definition)


def _as_dicts(renames: Renames | None) -> Mapping[str, object] | None:
    return None if renames is None else {section: dict(pairs) for section, pairs in renames.items()}
