"""The combat log: what happened, as data and in words that a player could read.

It sees each event as it is raised, before any handler, so a cause is always logged before its consequences.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from buffkit.clock import SECOND
from buffkit.definitions.senders import EffectDef
from buffkit.dispatch.audience import set_tap
from buffkit.dispatch.dormancy import is_active
from buffkit.errors import printable
from buffkit.rules import membership, pools, timing
from buffkit.state.records import ActorState, BuffState, Sender
from buffkit.state.work import Event
from buffkit.state.world import WorldState
from buffkit.world.bridge import Handle
from buffkit.world.facade import World
from buffkit.world.results import Cue


@dataclass(frozen=True, slots=True)
class Entry:
    time: float
    event: str
    text: str
    fields: dict[str, Any]

    def __str__(self) -> str:
        return f"{self.time:7.2f}s  {printable(self.text)}"

    def as_json(self) -> dict[str, Any]:
        return {"time": self.time, "event": self.event, "text": self.text, **self.fields}


def figure(number: object) -> str:
    return f"{number:.2f}".rstrip("0").rstrip(".") if isinstance(number, float) else str(number)


def plain(value: object) -> Any:
    """A value as strict JSON: actors and senders by name, and infinity as text."""
    if isinstance(value, Handle):
        value = value._record
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, (ActorState, Sender)):
        return value.name if isinstance(value, ActorState) else value.definition.name
    if isinstance(value, EffectDef):
        return value.name
    return value if value is None or isinstance(value, (str, int)) else str(value)


_ENDINGS = {"expired": "wears off", "depleted": "is used up", "removed": "is removed", "link": "fades", "until": "ends"}


class CombatLog:
    def __init__(self, world: World, on_entry: Callable[[Entry], object]) -> None:
        self.bridge = world._bridge
        self.on_entry = on_entry
        self.has_titles = any(effect.title != effect.name for effect in self.state.library.effects.values())
        set_tap(self.state, self.hear)
        membership.look_for(self.state, self.state.library.events.types)
        world.on_cue(self.hear_cue)

    @property
    def state(self) -> WorldState:
        return self.bridge.state

    def add(self, event: str, text: str, fields: dict[str, Any]) -> None:
        self.on_entry(Entry(self.state.time / SECOND, event, text, fields))

    def hear_cue(self, cue: Cue) -> None:
        values = {name: plain(value) for name, value in cue.values.items()}
        details = ", ".join(f"{name}: {figure(value)}" for name, value in values.items())
        whom = f" on {self.name(cue.target._record)}" if isinstance(cue.target, Handle) else ""
        fields = {"name": cue.name, "source": plain(cue.source), "target": plain(cue.target), "values": values}
        self.add("cue", f"* {cue.name}{whom}" + (f" ({details})" if details else ""), fields)

    def hear(self, event: Event) -> None:
        type = event.type
        tell = getattr(self, "tell_" + type.name.replace(".", "_"), None)
        text = self.tell_emitted(event) if type.emitted else None if tell is None else tell(event)
        if not text:
            return
        fields = {"source": plain(event.source), "target": plain(event.target), "sender": plain(event.sender)}
        if type.carries_amount:
            fields |= {name: plain(getattr(event, name)) for name in type.fields}
        values = {name: plain(value) for name, value in event.fields.items()}
        fields |= {name: values.pop(name) for name in type.fields if name in values}
        self.add(type.name, text, fields | ({"values": values} if values else {}))

    def name(self, thing: object) -> str:
        if isinstance(thing, ActorState):
            return "the environment" if thing is self.state.environment else thing.title()
        if isinstance(thing, Sender):
            return thing.definition.title
        return f"({', '.join(map(figure, thing))})" if isinstance(thing, list) else str(thing)

    def whose(self, event: Event) -> str:
        """The sender and whose it is, or else just the source."""
        if event.sender is None:
            return self.name(event.source)
        is_nobodys = event.source is self.state.environment
        return self.name(event.sender) if is_nobodys else f"{self.name(event.source)}'s {self.name(event.sender)}"

    def health(self, actor: object) -> str:
        assert isinstance(actor, ActorState)
        return f"{figure(pools.pool_value(self.state, actor, actor.health))}/{figure(actor.health.high)}"

    def aim(self, event: Event, preposition: str) -> str:
        if event.target is event.source:
            return ""
        return f" {preposition if isinstance(event.target, ActorState) else 'at'} {self.name(event.target)}"

    def lasting(self, buff: BuffState) -> str:
        left = timing.remaining(self.state, buff)
        clock = buff.effect.clock
        unit = "s" if clock is None else f"x {clock.events[0].name}"
        return "" if math.isinf(left) else f" for {figure(left)} {unit}"

    def is_plumbing(self, buff: Sender | None) -> bool:
        """Where effects have titles, a permanent one of an actor's own that has none is not meant for players."""
        assert isinstance(buff, BuffState)
        is_innate = any(innate.effect is buff.effect for innate in buff.owner.innate)
        return self.has_titles and is_innate and buff.effect.title == buff.effect.name and math.isinf(buff.expires)

    def tell_emitted(self, event: Event) -> str:
        return event.type.name + ("" if event.target is self.state.environment else f": {self.name(event.target)}")

    def tell_ability_started(self, event: Event) -> str | None:
        assert event.sender is not None
        cast_time = self.state.library.abilities[event.sender.definition.name].cast_time
        if cast_time.fixed and cast_time.amount == 0:
            return None
        return f"{self.name(event.source)} begins {self.name(event.sender)}{self.aim(event, 'on')}"

    def tell_ability_cast(self, event: Event) -> str:
        return f"{self.name(event.source)} uses {self.name(event.sender)}{self.aim(event, 'on')}"

    def tell_ability_interrupted(self, event: Event) -> str:
        reason = event.fields["reason"]
        return f"{self.whose(event)} is interrupted" + ("" if reason == "interrupted" else f" ({reason})")

    def tell_projectile_launched(self, event: Event) -> str:
        return f"{self.whose(event)} flies{self.aim(event, 'at')}"

    def tell_projectile_hit(self, event: Event) -> str:
        return f"{self.whose(event)} hits {self.name(event.target)}"

    def tell_projectile_destroyed(self, event: Event) -> str | None:
        reason = event.fields["reason"]
        if reason in ("spent", "arrived"):
            return None
        return f"{self.whose(event)} " + ("falls to the ground" if reason == "range" else f"is gone ({reason})")

    def tell_area_created(self, event: Event) -> str:
        assert event.sender is not None
        return f"{self.whose(event)} {'bursts' if event.sender.definition.instant else 'appears'}"

    def tell_area_enter(self, event: Event) -> str:
        return f"{self.name(event.target)} is inside {self.whose(event)}"

    def tell_area_exit(self, event: Event) -> str | None:
        assert event.sender is not None and isinstance(event.target, ActorState)
        return (
            None if event.sender.ended or event.target.dead else f"{self.name(event.target)} leaves {self.whose(event)}"
        )

    def tell_area_destroyed(self, event: Event) -> str:
        return f"{self.whose(event)} fades"

    def tell_effect_created(self, event: Event) -> str | None:
        buff = event.sender
        assert isinstance(buff, BuffState)
        if buff.effect.instant or self.is_plumbing(buff):
            return None
        stacks = f" x{figure(buff.stacks)}" if buff.stacks > 1 else ""
        stacks += "" if is_active(self.state, buff) else " (dormant)"
        return f"{self.name(buff.owner)} gains {self.name(buff)}{stacks}{self.lasting(buff)}"

    def tell_effect_stacks_changed(self, event: Event) -> str:
        return f"{self.name(event.sender)} on {self.name(event.target)} is now x{figure(event.fields['new'])}"

    def tell_effect_refreshed(self, event: Event) -> str:
        assert isinstance(event.sender, BuffState)
        return f"{self.name(event.sender)} on {self.name(event.target)} is refreshed{self.lasting(event.sender)}"

    def tell_effect_destroyed(self, event: Event) -> str | None:
        reason = str(event.fields["reason"])
        if reason == "death" or self.is_plumbing(event.sender):
            return None
        return f"{self.name(event.sender)} on {self.name(event.target)} {_ENDINGS.get(reason, f'ends ({reason})')}"

    def tell_effect_slept(self, event: Event) -> str | None:
        return (
            None
            if self.is_plumbing(event.sender)
            else f"{self.name(event.sender)} on {self.name(event.target)} goes dormant"
        )

    def tell_effect_woke(self, event: Event) -> str | None:
        return (
            None
            if self.is_plumbing(event.sender)
            else f"{self.name(event.sender)} on {self.name(event.target)} takes effect"
        )

    def tell_buff_refused(self, event: Event) -> str:
        effect = event.fields["effect"]
        assert isinstance(effect, EffectDef)
        return f"{self.name(event.target)} is unaffected by {effect.title} ({event.fields['reason']})"

    def tell_damage_taken(self, event: Event) -> str:
        absorbed = f", {figure(event.absorbed)} absorbed" if event.absorbed else ""
        target = self.name(event.target)
        return f"{target} takes {figure(event.amount)} from {self.whose(event)}{absorbed} ({self.health(event.target)})"

    def tell_heal_taken(self, event: Event) -> str:
        target = self.name(event.target)
        return f"{target} regains {figure(event.amount)} from {self.whose(event)} ({self.health(event.target)})"

    def tell_died(self, event: Event) -> str:
        killer = (
            "" if event.source in (self.state.environment, event.target) else f", killed by {self.name(event.source)}"
        )
        return f"{self.name(event.target)} dies{killer}"
