"""A shield, as the listener of `damage.absorb` that it is."""

from __future__ import annotations

from typing import cast

from buffkit import events
from buffkit.actions.fields import event_of
from buffkit.definitions.base import HEAR_OWNER, Action, Handler, Values
from buffkit.rules.buffs import absorb
from buffkit.state.records import BuffState
from buffkit.state.world import Frame


class Absorb(Action):
    def run(self, frame: Frame) -> None:
        absorb(frame.state, cast(BuffState, frame.sender), event_of(frame))


def shield_handler(values: Values) -> Handler:
    handler = Handler("shield", values.place, [events.DAMAGE_ABSORB], HEAR_OWNER, Absorb())
    handler.order = values["order"]
    handler.condition = values["if"]
    handler.is_cause = False
    return handler
