"""Plans that are functions of the host's."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from buffkit.bridge import validation
from buffkit.definitions.senders import AbilityDef
from buffkit.dispatch.running import host_failure
from buffkit.errors import brief
from buffkit.handles.actor import Actor
from buffkit.rules.plans import Mind
from buffkit.state.records import ActorState
from buffkit.world.facade import World
from buffkit.world.internals import bridge_of, state_of

# It gives an ability's name, a pair of that and a target, `None`, or a list or generator of these, best first.
PlanFunction = Callable[[World, Actor], Any]


class HostedMind(Mind):
    """One whose plan is a function of the host's."""

    def __init__(self, world: World, actor: ActorState, function: PlanFunction, rest: int) -> None:
        super().__init__(state_of(world), actor, [], [], rest)
        self.world = world
        self.function = function

    def choose(self) -> bool:
        self.is_restless = True
        try:
            return any(
                self.use(ability, whom)
                for ability, target in self.wishes()
                if self.is_ready(ability)
                for whom in (self.usual_targets(ability) if target is None else [target])
            )
        except Exception as error:
            failure = host_failure(None, f"the plan of {self.actor.name}", error)
            raise failure from failure.__cause__

    def wishes(self) -> Iterator[tuple[AbilityDef, object]]:
        bridge = bridge_of(self.world)
        answer = self.function(self.world, bridge.actor(self.actor))
        for wish in answer if isinstance(answer, (list, Iterator)) else [answer]:
            if wish is None:
                continue
            if not (isinstance(wish, str) or (isinstance(wish, tuple) and len(wish) == 2)):
                raise TypeError(f"a plan gives an ability's name, or a pair of that and a target, not {brief(wish)}")
            name, target = (wish, None) if isinstance(wish, str) else wish
            ability = validation.named(self.state.library.abilities, name, "ability")
            yield ability, None if target is None else bridge.place(target, "target")
