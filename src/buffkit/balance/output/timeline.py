"""One fight's health and buffs over time, for the report."""

from __future__ import annotations

import math

from buffkit.balance.measuring import Meter, Plans
from buffkit.balance.variants import Variant
from buffkit.rules.pools import pool_value
from buffkit.state.records import ActorState
from buffkit.state.work import Event


class Timeline(Meter):
    """After `measure`, `health` has each actor's changes as pairs of the clock and a value."""

    def __init__(self, variant: Variant, name: str, seed: int, plans: Plans) -> None:
        super().__init__(variant, name, seed, plans)
        self.health: dict[ActorState, list[tuple[float, float]]] = {}

    def hear(self, event: Event) -> None:
        super().hear(event)
        if self.began is not None:
            self.look()

    def pass_time(self, units: int) -> None:
        self.look()
        super().pass_time(units)
        self.look()

    def look(self) -> None:
        for actor in self.state.actors.values():
            value = pool_value(self.state, actor, actor.health)
            changes = self.health.setdefault(actor, [])
            if math.isfinite(value) and (not changes or changes[-1][1] != value):
                changes.append((self.clock(), value))
