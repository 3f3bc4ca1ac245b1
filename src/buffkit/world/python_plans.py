"""Plans that are functions of the host's."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any, cast

from buffkit import limits
from buffkit.bridge import validation
from buffkit.bridge.bridge import Bridge
from buffkit.errors import brief
from buffkit.handles.actor import Actor
from buffkit.rules.plans import Wish
from buffkit.state.records import ActorState

# It is given the world and the actor. It gives an ability's name, a pair of that and a target, `None`, or a list or
# generator of these, best first.
PlanFunction = Callable[[Any, Actor], Any]


def function_for(plans: Mapping[str, PlanFunction], actor: ActorState) -> PlanFunction | None:
    """By the actor's name, or else by that of its definition."""
    kind = actor.definition.listed()
    return plans.get(actor.name) or (None if kind is None else plans.get(kind.name))


def wishes(bridge: Any, function: PlanFunction, actor: ActorState) -> Iterator[Wish]:
    answer = function(bridge.world, bridge.actor(actor))
    for wish in answer if isinstance(answer, (list, Iterator)) else [answer]:
        if wish is None:
            continue
        if not (isinstance(wish, str) or (isinstance(wish, tuple) and len(wish) == 2)):
            raise TypeError(f"a plan gives an ability's name, or a pair of that and a target, not {brief(wish)}")
        name, target = (wish, None) if isinstance(wish, str) else wish
        ability = validation.named(bridge.state.library.abilities, name, "ability")
        yield ability, None if target is None else bridge.place(target, "target")


def journalled_wishes(bridge: Bridge, function: PlanFunction, actor: ActorState) -> Iterator[Wish]:
    """All are taken at once, so that an answer to a question does not run the function a second time."""

    def listed() -> object:
        return [[ability.name, target] for ability, target in islice(wishes(bridge, function, actor), limits.PLAN_USES)]

    for name, target in bridge.journal.run_function("plan", [actor], listed):
        yield bridge.state.library.abilities[cast(str, name)], target
