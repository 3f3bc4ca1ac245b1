"""An actor's plain use of an ability. This is compiled, as a host may try several for every actor in every frame."""

from __future__ import annotations

from typing import Any, Final

from buffkit.bridge import calls, validation
from buffkit.handles.results import UseResult, use_result
from buffkit.rules.abilities import use
from buffkit.rules.host_calls import Rule, perform_rule
from buffkit.state.records import ActorState
from buffkit.state.world import WorldState


class _Use(Rule):
    def run(self, state: WorldState, actor: Any, ability: Any, target: Any) -> object:
        return use(state, actor, ability, target)


_USE: Final = _Use()
_RESULT_CLASS: Final[Any] = UseResult
_new: Final[Any] = object.__new__


def use_ability(bridge: Any, actor: ActorState, name: object, target: Any) -> UseResult:
    state: WorldState = bridge.state
    ability = state.library.abilities.get(name) if isinstance(name, str) else None
    if ability is None:
        ability = validation.named(state.library.abilities, name, "ability")
    aim: object = None
    if target is not None:
        aim = getattr(target, "_record", None)
        if not (isinstance(aim, ActorState) and aim.handle is target and aim.home is bridge):
            aim = bridge.place(target, "target")
    if state.reports_calls:
        bridge.noting(calls.USE, bridge.actor(actor), ability.name, aim)
    attempt = perform_rule(state, _USE, actor, ability, aim)
    if attempt is None or state.reports_calls:
        return use_result(bridge, attempt, True)
    # The common case of `use_result`, which is not compiled.
    result: UseResult = _new(_RESULT_CLASS)
    result._attempt = attempt
    result._bridge = bridge
    return result
