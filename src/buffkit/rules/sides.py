"""Whether a fight is decided, and who has won it."""

from __future__ import annotations

from buffkit.rules.teams import own_team
from buffkit.state.records import ActorState
from buffkit.state.world import WorldState


def side_of(actor: ActorState) -> str:
    """A charm wins no fight, so sides go by actors' own teams."""
    return own_team(actor) or actor.name


def _one_of_each_side(state: WorldState) -> list[ActorState]:
    return list({own_team(actor) or actor.id: actor for actor in state.actors.values() if not actor.dead}.values())


def _has_enemy(state: WorldState, actor: ActorState, others: list[ActorState]) -> bool:
    """`others` are of different sides. Any two teams with no relation are enemies."""
    relations = state.library.relations
    return any(other is not actor and (own_team(actor), own_team(other)) not in relations for other in others)


class Sides:
    """Who can win: those that have an enemy at the start. Bystanders, who are neutral to all, cannot."""

    def __init__(self, state: WorldState) -> None:
        self.state = state
        present = _one_of_each_side(state)
        rivals = [actor for actor in present if _has_enemy(state, actor, present)]
        self.rivals = {side_of(actor) for actor in rivals}
        self.bystanders = {side_of(actor) for actor in present} - self.rivals if rivals else set()
        self.judged_at = -1
        self.was_decided = False

    def is_decided(self) -> bool:
        if self.judged_at != self.state.upheavals:
            self.judged_at = self.state.upheavals
            left = _one_of_each_side(self.state)
            self.was_decided = not any(_has_enemy(self.state, actor, left) for actor in left)
        return self.was_decided

    def winners(self) -> tuple[str, ...]:
        if not self.is_decided():
            return ()
        left = {side_of(actor) for actor in _one_of_each_side(self.state)} - self.bystanders
        relations = self.state.library.relations
        fallen_friends = {
            side
            for side in self.rivals
            if any(relations.get((side, other)) == "allies" for other in left)
            and all((side, other) in relations for other in left)
        }
        return tuple(sorted(left | fallen_friends))
