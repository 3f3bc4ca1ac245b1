"""Which team an actor is on: its master's if it is bound, else that of its newest active `team` buff, else its own.

`ActorState.own_team` is `None` while no buff sets the team. In it, "" stands for no team.
"""

from __future__ import annotations

from buffkit.dispatch import tracing
from buffkit.dispatch.dormancy import is_active
from buffkit.state import binding
from buffkit.state.buff_index import CONTROLLING, candidates
from buffkit.state.live import displace, touch
from buffkit.state.records import ActorState
from buffkit.state.world import WorldState


def own_team(actor: ActorState) -> str | None:
    """The team that it would be on if no buff said otherwise."""
    master = binding.master_of(actor)
    while master is not None and not master.gone:
        actor = master
        master = binding.master_of(actor)
    return actor.team if actor.own_team is None else actor.own_team or None


def set_team(state: WorldState, actor: ActorState, team: str | None) -> None:
    """Set its own team. A bound summon is on its master's, whatever is asked."""
    if not _is_free(state, actor):
        return
    if actor.own_team is None:
        _lead_to(state, actor, team)
    else:
        actor.own_team = team or ""
        state.upheavals += 1


def is_astray(state: WorldState, actor: ActorState) -> bool:
    """Whether it is not on the team that its buffs call for."""
    if not _is_free(state, actor) or actor.frozen:
        return False
    return _team_by_buffs(state, actor) != (None if actor.own_team is None else actor.team or "")


def follow_buffs(state: WorldState, actor: ActorState) -> None:
    if not is_astray(state, actor):
        return
    team = _team_by_buffs(state, actor)
    if team is None:
        team = actor.own_team
        actor.own_team = None
    elif actor.own_team is None:
        actor.own_team = actor.team or ""
    _lead_to(state, actor, team or None)


def _team_by_buffs(state: WorldState, actor: ActorState) -> str | None:
    for buff in reversed(candidates(actor, CONTROLLING)):
        if buff.effect.team_slot >= 0 and is_active(state, buff):
            team = buff.vars[buff.effect.team_slot]
            return team if isinstance(team, str) else ""
    return None


def _is_free(state: WorldState, actor: ActorState) -> bool:
    master = binding.master_of(actor)
    return actor is not state.environment and (master is None or master.gone)


def _lead_to(state: WorldState, actor: ActorState, team: str | None) -> None:
    for member in [actor, *binding.followers(state, actor)]:
        put_on(state, member, team)


def put_on(state: WorldState, actor: ActorState, team: str | None) -> None:
    """The next checks see to what the actor has cast, launched and placed."""
    if team != actor.team:
        state.upheavals += 1
        actor.team = team
        touch(state, actor)
        displace(state, actor)
        state.turned[actor.id] = actor
        state.alarm = True
        tracing.note(state, "team", actor)
