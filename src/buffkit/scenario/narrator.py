"""Telling what happens in a world, in words that a player could read.

It sees each event as it is raised, before any handler, so a cause is always logged before its consequences.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, cast

from buffkit.actions.dice import in_words
from buffkit.bridge.tracer import Tracer
from buffkit.bridge.wording import figure, name_of, span
from buffkit.clock import SECOND
from buffkit.definitions.base import NOWHERE
from buffkit.definitions.senders import EffectDef
from buffkit.dispatch.dormancy import is_active
from buffkit.explain import refusals
from buffkit.explain.hits import result_of
from buffkit.handles.results import CommitReason
from buffkit.rules import ability_modifiers, membership, pools, timing
from buffkit.rules.damage import Hit
from buffkit.rules.judging import Attempt
from buffkit.rules.parts import Part
from buffkit.scenario.log import LogEntry, plain
from buffkit.state.questions import Query
from buffkit.state.records import ActorState, BuffState, CastState, SenderState
from buffkit.state.trace import Change, Ledger, Why
from buffkit.state.work import Application, Event, RaisedCue, Roll
from buffkit.state.world import WorldState, frame_of
from buffkit.world.facade import World
from buffkit.world.internals import bridge_of


def _parties(source: object, target: object, sender: object) -> dict[str, Any]:
    return {"source": plain(source), "target": plain(target), "sender": plain(sender)}


def _unaffected(owner: object, effect: EffectDef, reason: object) -> str:
    return f"{name_of(owner)} is unaffected by {effect.title} ({reason})"


_ENDINGS = {
    "expired": "wears off",
    "depleted": "is used up",
    "spent": "is used up",
    "removed": "is removed",
    "link": "fades",
    "until": "ends",
}
_ENDINGS |= {"arrived": "ends on arrival", "blocked": "ends at a wall"}


_ROLLS_KEPT = 32


class Narrator:
    def __init__(self, world: World, on_entry: Callable[[LogEntry], object]) -> None:
        self.bridge = bridge_of(world)
        self.on_entry = on_entry
        # The rolls of the latest action, until its hit is told.
        self.rolls: list[tuple[Why, Roll]] = []
        self.has_titles = any(effect.title != effect.name for effect in self.state.library.effects.values())
        self.tracer = Tracer.of(self.bridge)
        self.stops = [self.tracer.watch(self.see)]
        membership.track_dormancy_for(self.state, self.state.library.events.types)

    @property
    def state(self) -> WorldState:
        return self.bridge.state

    def close(self) -> None:
        while self.stops:
            self.stops.pop()()

    def add(self, event: str, text: str, fields: dict[str, Any], **details: Any) -> None:
        if self.bridge.is_silent:
            return
        parent = self.state.why or self.tracer.begin_step()
        self.on_entry(LogEntry(self.state.time / SECOND, event, text, fields, _parent=parent, **details))

    def see(self, why: Why, subject: object) -> None:
        if isinstance(subject, Hit):
            if not subject.victim.dead and subject.victim.id:
                self.tell_stopped(why.name, subject)
        elif isinstance(subject, Event):
            self.hear(why, subject)
        elif isinstance(subject, RaisedCue):
            self.hear_cue(subject)
        elif isinstance(subject, Application):
            self.tell_dropped(subject)
        elif isinstance(subject, Attempt) and subject.is_queued:
            fields = _parties(subject.caster, subject.target, subject.cast)
            self.add("queued", f"{name_of(subject.caster)} queues {name_of(subject.cast)}", fields)
        elif isinstance(subject, Attempt):
            self.tell_refused(subject)
        elif isinstance(subject, Roll):
            self.hear_roll(why, subject)
        elif why.name == "answer" and isinstance(subject, tuple):
            self.tell_answer(*subject)
        elif why.name == "revived" and isinstance(subject, ActorState):
            self.add("revived", f"{name_of(subject)} is revived", _parties(None, subject, None))
        elif why.name == "team" and isinstance(subject, ActorState):
            side = "no team" if subject.team is None else f"the team {subject.team}"
            fields = _parties(None, subject, None) | {"team": subject.team}
            self.add("team", f"{name_of(subject)} is now on {side}", fields)

    def hear_roll(self, why: Why, roll: Roll) -> None:
        self.rolls = [*self.rolls[-_ROLLS_KEPT:], (why, roll)]
        fields = _parties(roll.source, None, roll.sender) | {"dice": plain(roll.dice), "total": plain(roll.total)}
        self.add("roll", f"{self.whose(roll)} rolls {in_words(roll)}", fields)

    def with_rolls(self, ledger: Ledger, raw: float) -> Ledger:
        """The dice of the action that is dealing this hit come first in its explanation."""
        own = [(why, roll) for why, roll in self.rolls if why.parent is self.state.why]
        self.rolls = [each for each in self.rolls if each not in own]
        told = Ledger(ledger.amount)
        for why, roll in own:
            told.changes.append(Change("roll", "", None, NOWHERE if why.parent is None else why.parent.place, raw, raw))
            told.changes[-1].tag = in_words(roll)
        told.changes += ledger.changes
        return told

    def tell_answer(self, query: Query, answer: object) -> None:
        fields = _parties(query.actor, query.actor, query.sender)
        fields |= {"name": query.name, "options": plain(query.options), "answer": plain(answer)}
        said = ("no", "yes")[answer] if isinstance(answer, bool) else name_of(answer)
        self.add("answer", f"{name_of(query.actor)} answers {query.name}: {said}", fields)

    def hear_cue(self, cue: RaisedCue) -> None:
        values = {name: plain(value) for name, value in cue.values.items()}
        details = ", ".join(f"{name}: {figure(value)}" for name, value in values.items())
        whom = f" on {name_of(cue.target)}" if isinstance(cue.target, (ActorState, SenderState)) else ""
        fields = {"name": cue.name, "source": plain(cue.source), "target": plain(cue.target), "values": values}
        self.add("cue", f"* {cue.name}{whom}" + (f" ({details})" if details else ""), fields)

    def hear(self, why: Why, event: Event) -> None:
        type = event.type
        tell = getattr(self, "tell_" + type.name.replace(".", "_"), None)
        text = self.tell_emitted(event) if type.emitted else None if tell is None else tell(event)
        if not text:
            return
        why.text = text
        fields = _parties(event.source, event.target, event.sender)
        if type.carries_amount:
            fields |= {name: plain(getattr(event, name)) for name in type.fields}
        values = {name: plain(value) for name, value in event.fields.items()}
        fields |= {name: values.pop(name) for name in type.fields if name in values}
        self.add(type.name, text, fields | ({"values": values} if values else {}), _why=why, **self.details(event))

    def details(self, event: Event) -> dict[str, Any]:
        target = event.target
        if event.ledger is None or not isinstance(target, ActorState):
            return {}
        if event.type.carries_amount:
            hit = Hit(event.source, target, event.raw, event.sender, event.tags, event.fields)
            hit.amount, hit.absorbed, hit.excess, hit.ledger = (
                event.amount,
                event.absorbed,
                event.excess,
                self.with_rolls(event.ledger, event.raw),
            )
            return {"hit": result_of(self.bridge, event.type.family, hit, target.dead)}
        effect = event.fields["effect"]
        assert isinstance(effect, EffectDef)
        return {
            "refusal": refusals.of_effect(
                self.bridge, effect, target, cast(CommitReason, event.fields["reason"]), event.ledger
            )
        }

    def tell_stopped(self, family: str, hit: Hit) -> None:
        fields = _parties(hit.source, hit.target, hit.sender) | {"raw": plain(hit.raw), "reason": hit.stopped}
        what = f"no {hit.tag} damage" if isinstance(hit, Part) else "nothing"
        text = f"{name_of(hit.target)} {'takes' if family == 'damage' else 'regains'} {what} from {self.whose(hit)}"
        self.add(f"{family}.stopped", f"{text} ({hit.stopped})", fields, hit=result_of(self.bridge, family, hit, False))

    def tell_dropped(self, application: Application) -> None:
        effect, reason = application.effect, application.refusal
        fields = _parties(application.caster, application.owner, application.sender)
        text = _unaffected(application.owner, effect, reason)
        refusal = refusals.explain_refusal(self.bridge, application)
        self.add("buff.dropped", text, fields | {"reason": reason, "effect": effect.name}, refusal=refusal)

    def tell_refused(self, attempt: Attempt) -> None:
        cast = attempt.cast
        fields = _parties(cast.caster, cast.target, cast) | {"reason": attempt.refusal}
        text = f"{name_of(cast.caster)} cannot use {name_of(cast)} ({attempt.refusal})"
        self.add("refused", text, fields, refusal=refusals.of_use(self.bridge, attempt))

    def whose(self, event: Event | Roll) -> str:
        """The sender and whose it is, or else just the source."""
        if event.sender is None:
            return name_of(event.source)
        is_nobodys = event.source is self.state.environment
        return name_of(event.sender) if is_nobodys else f"{name_of(event.source)}'s {name_of(event.sender)}"

    def health(self, actor: object) -> str:
        assert isinstance(actor, ActorState)
        return f"{figure(pools.pool_value(self.state, actor, actor.health))}/{figure(actor.health.high)}"

    def aim(self, event: Event, preposition: str) -> str:
        if event.target is event.source:
            return ""
        return f" {preposition if isinstance(event.target, ActorState) else 'at'} {name_of(event.target)}"

    def lasting(self, buff: BuffState) -> str:
        left = timing.remaining(self.state, buff)
        return "" if math.isinf(left) else f" for {span(left, buff.effect.clock)}"

    def is_plumbing(self, buff: SenderState | None) -> bool:
        """Where effects have titles, a permanent one of an actor's own that has none is not meant for players."""
        assert isinstance(buff, BuffState)
        is_innate = any(innate.effect is buff.effect for innate in buff.owner.innate)
        return self.has_titles and is_innate and buff.effect.title == buff.effect.name and math.isinf(buff.expires)

    def tell_emitted(self, event: Event) -> str:
        return event.type.name + ("" if event.target is self.state.environment else f": {name_of(event.target)}")

    def tell_ability_started(self, event: Event) -> str | None:
        started = event.sender
        assert isinstance(started, CastState)
        written = ability_modifiers.written_formula(started.ability, "cast_time")
        assert written is not None
        is_instant = written.fixed and started.ability.cast_time.number(frame_of(self.state, started)) == 0
        if is_instant and not started.ability.input.holds:
            return None
        return f"{name_of(event.source)} begins {name_of(event.sender)}{self.aim(event, 'on')}"

    def tell_ability_cast(self, event: Event) -> str:
        return f"{name_of(event.source)} uses {name_of(event.sender)}{self.aim(event, 'on')}"

    def tell_ability_interrupted(self, event: Event) -> str:
        reason = event.fields["reason"]
        return f"{self.whose(event)} is interrupted" + ("" if reason == "interrupted" else f" ({reason})")

    def tell_projectile_launched(self, event: Event) -> str:
        return f"{self.whose(event)} flies{self.aim(event, 'at')}"

    def tell_projectile_hit(self, event: Event) -> str:
        return f"{self.whose(event)} hits {name_of(event.target)}"

    def tell_projectile_destroyed(self, event: Event) -> str | None:
        reason = event.fields["reason"]
        if reason in ("spent", "arrived"):
            return None
        return f"{self.whose(event)} " + ("falls to the ground" if reason == "range" else f"is gone ({reason})")

    def tell_area_created(self, event: Event) -> str:
        assert event.sender is not None
        return f"{self.whose(event)} {'bursts' if event.sender.definition.instant else 'appears'}"

    def tell_area_enter(self, event: Event) -> str:
        return f"{name_of(event.target)} is inside {self.whose(event)}"

    def tell_area_exit(self, event: Event) -> str | None:
        assert event.sender is not None and isinstance(event.target, ActorState)
        return (
            None if event.sender.ended or event.target.dead else f"{name_of(event.target)} leaves {self.whose(event)}"
        )

    def tell_area_caught(self, event: Event) -> str:
        return f"{self.whose(event)} catches {name_of(event.fields['projectile'])}"

    def tell_area_destroyed(self, event: Event) -> str:
        return f"{self.whose(event)} fades"

    def tell_effect_created(self, event: Event) -> str | None:
        buff = event.sender
        assert isinstance(buff, BuffState)
        if buff.effect.instant or self.is_plumbing(buff):
            return None
        stacks = f" x{figure(buff.stacks)}" if buff.stacks > 1 else ""
        stacks += "" if is_active(self.state, buff) else " (dormant)"
        return f"{name_of(buff.owner)} gains {name_of(buff)}{stacks}{self.lasting(buff)}"

    def tell_effect_stacks_changed(self, event: Event) -> str:
        return f"{name_of(event.sender)} on {name_of(event.target)} is now x{figure(event.fields['new'])}"

    def tell_effect_refreshed(self, event: Event) -> str:
        assert isinstance(event.sender, BuffState)
        return f"{name_of(event.sender)} on {name_of(event.target)} is refreshed{self.lasting(event.sender)}"

    def tell_effect_destroyed(self, event: Event) -> str | None:
        reason = str(event.fields["reason"])
        if reason == "death" or self.is_plumbing(event.sender):
            return None
        return f"{name_of(event.sender)} on {name_of(event.target)} {_ENDINGS.get(reason, f'ends ({reason})')}"

    def tell_effect_slept(self, event: Event) -> str | None:
        return (
            None
            if self.is_plumbing(event.sender)
            else f"{name_of(event.sender)} on {name_of(event.target)} goes dormant"
        )

    def tell_effect_woke(self, event: Event) -> str | None:
        return (
            None
            if self.is_plumbing(event.sender)
            else f"{name_of(event.sender)} on {name_of(event.target)} takes effect"
        )

    def tell_buff_refused(self, event: Event) -> str:
        effect = event.fields["effect"]
        assert isinstance(effect, EffectDef)
        return _unaffected(event.target, effect, event.fields["reason"])

    def tell_damage_taken(self, event: Event) -> str:
        absorbed = f", {figure(event.absorbed)} absorbed" if event.absorbed else ""
        target = name_of(event.target)
        return f"{target} takes {figure(event.amount)} from {self.whose(event)}{absorbed} ({self.health(event.target)})"

    def tell_heal_taken(self, event: Event) -> str:
        target = name_of(event.target)
        return f"{target} regains {figure(event.amount)} from {self.whose(event)} ({self.health(event.target)})"

    def tell_died(self, event: Event) -> str:
        killer = (
            "" if event.source in (self.state.environment, event.target) else f", killed by {name_of(event.source)}"
        )
        return f"{name_of(event.target)} dies{killer}"
