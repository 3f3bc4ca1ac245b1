"""Why an ability or an effect was refused. Each is put together at once, while its cause still holds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from buffkit.definitions.senders import EffectDef
from buffkit.dispatch.dormancy import is_active
from buffkit.errors import Place, printable
from buffkit.rules import charges
from buffkit.rules.abilities import Attempt
from buffkit.state.records import ActorState
from buffkit.state.trace import Ledger
from buffkit.state.work import Application
from buffkit.world.bridge import Bridge
from buffkit.world.hits import party
from buffkit.world.senders import Buff
from buffkit.world.wording import credit, figure, known, name_of, spelt

_TARGETS = {"enemy": "an enemy", "ally": "an ally", "point": "a point", "self": "its caster", "any": "an actor"}
_UNTOLD = {
    "error": "one of its formulas failed",
    "disconnected": "the client is not connected",
    "control": "this client does not control that actor",
    "target": "this client does not see the target",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Refusal:
    """`reason` is one word, and `text` the particulars in English. The rest is `None` where it does not apply.

    `buff` is the one that stood in the way, by `tag`. `missing` is how much of `pool`, of time or of range was wanting.
    `place` is where the deciding rule is written.
    """

    reason: str
    text: str
    buff: Buff | None = None
    tag: str | None = None
    pool: str | None = None
    missing: float | None = None
    place: Place | None = None

    def __str__(self) -> str:
        return printable(self.text)


def untold(reason: str) -> Refusal:
    """For a refusal that did not come from the rules' checks."""
    return Refusal(reason=reason, text=_UNTOLD[reason])


def of_use(bridge: Bridge, attempt: Attempt) -> Refusal | None:
    reason = attempt.refusal
    if not reason:
        return None
    ability = attempt.cast.ability
    caster = attempt.cast.caster
    who, whom = caster.title(), name_of(attempt.cast.target)
    missing = attempt.needed - attempt.available
    details: dict[str, Any] = {"place": known(ability.place)}
    if reason == "unknown":
        text = f"{who} does not have {ability.title}"
    elif reason == "dead":
        text = f"{who} is dead"
    elif reason == "busy":
        text = f"{who} is still casting {name_of(caster.cast)}"
    elif reason == "blocked":
        text, details["tag"], details["buff"] = _blocking(bridge, caster, ability.blocked_by)
    elif reason == "cooldown":
        text, details["missing"] = _waiting(bridge, attempt)
    elif reason == "target":
        text = _unfit(attempt)
    elif reason == "sight":
        text = f"{who} cannot see {whom}"
    elif reason == "range" and ability.range is not None:
        text = f"{whom} is {figure(attempt.needed)} away, and {ability.title} reaches {figure(attempt.available)}"
        details = {"missing": missing, "place": known(ability.range.place)}
    elif reason == "requires" and ability.requires is not None:
        text = f"{ability.title} requires {spelt(ability.requires)}"
        details = {"place": known(ability.requires.place)}
    else:
        assert attempt.pool is not None
        pool = attempt.pool
        lack = f"{figure(missing)} is missing" if missing > 0 else "that would be the last of it"
        text = f"{ability.title} costs {figure(attempt.needed)} {pool.title}, and {lack}"
        details = {"pool": pool.name, "missing": max(0.0, missing), "place": known(ability.cost[pool].place)}
    return Refusal(reason=reason, text=text, **details)


def _blocking(bridge: Bridge, actor: ActorState, tags: list[str]) -> tuple[str, str, Buff | None]:
    for tag in tags:
        for buff in actor.buffs:
            if tag in buff.effect.tags and is_active(bridge.state, buff):
                return f"{actor.title()} has {credit(buff)}, and {tag} blocks it", tag, bridge.wrap(buff)
    tag = next((tag for tag in tags if tag in actor.tags), tags[0])
    return f"{actor.title()} has the tag {tag}, which blocks it", tag, None


def _waiting(bridge: Bridge, attempt: Attempt) -> tuple[str, float | None]:
    ability = attempt.cast.ability
    caster = attempt.cast.caster
    if attempt.available >= 1.0:
        left = charges.lock_left(bridge.state, caster, ability)
        group = max(ability.lockout, key=lambda group: caster.locks.get(group, 0))
        return f"{ability.title} is locked for {figure(left)} s more, by the lockout {group}", left
    if ability not in caster.recharges:
        return f"{ability.title} has no charges", None
    left = charges.cooldown_left(bridge.state, caster, ability)
    unit = "s" if ability.clock is None else f"x {ability.clock.events[0].name}"
    return f"{ability.title} is ready in {figure(left)} {unit}", left


def _unfit(attempt: Attempt) -> str:
    ability = attempt.cast.ability
    target = attempt.cast.target
    needs = f"{ability.title} needs {_TARGETS[ability.target]} as its target"
    if isinstance(target, ActorState) and target.dead:
        return f"{target.title()} is dead"
    return needs if target is attempt.cast.caster else f"{needs}, which {name_of(target)} is not"


def of_applying(bridge: Bridge, application: Application) -> Refusal | None:
    if not application.refusal:
        return None
    assert application.ledger is not None
    return of_effect(bridge, application.effect, application.owner, application.refusal, application.ledger)


def of_effect(bridge: Bridge, effect: EffectDef, owner: ActorState, reason: str, ledger: Ledger) -> Refusal:
    deciding = [change for change in ledger.changes if change.cancelled or reason in change.fields]
    if deciding:
        change = deciding[-1]
        if reason == "immune":
            text = f"{party(change)} makes {owner.title()} immune to {change.tag}"
        elif reason == "cancelled":
            text = f"{party(change)} cancels {effect.title}, in {change.stage}"
        else:
            text = f"{party(change)} sets the {reason} of {effect.title} to {figure(change.fields[reason])}"
        buff = bridge.wrap(change.buff)
        return Refusal(reason=reason, text=text, buff=buff, tag=change.tag or None, place=known(change.place))
    if reason == "requires" and effect.requires is not None:
        text = f"{effect.title} requires {spelt(effect.requires)}"
        return Refusal(reason=reason, text=text, place=known(effect.requires.place))
    texts = {
        "dead": f"{owner.title()} is dead",
        "link": f"what {effect.title} is linked to has ended",
        "stacks": f"{effect.title} would have no stacks",
        "duration": f"{effect.title} would have no duration",
        "full": f"{effect.title} on {owner.title()} is at its most stacks, and denies more",
    }
    return Refusal(reason=reason, text=texts[reason], place=known(effect.place))
