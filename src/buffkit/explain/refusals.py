"""Why an ability or an effect was refused."""

from __future__ import annotations

from functools import partial
from typing import Any, cast

from buffkit.bridge.bridge import Bridge
from buffkit.bridge.wording import counted, credit, exact, figure, known, name_of, span, spelt
from buffkit.definitions.senders import EffectDef
from buffkit.explain.hits import party
from buffkit.explain.tooltips import message_of
from buffkit.formula.nodes import Formula
from buffkit.handles.results import CommitReason, Refusal, UseReason, Wording
from buffkit.rules.judging import Attempt
from buffkit.state.countdowns import event_names, lock_of
from buffkit.state.records import ActorState, BuffState, SenderState
from buffkit.state.trace import Ledger
from buffkit.state.work import Application

_TARGETS = {
    "enemy": "an enemy",
    "ally": "an ally",
    "point": "a point",
    "self": "its caster",
    "any": "an actor",
    "dead": "a dead actor",
    "dead_ally": "a dead ally",
    "dead_enemy": "a dead enemy",
}


def of_use(bridge: Bridge, attempt: Attempt) -> Refusal:
    reason = cast(UseReason, attempt.refusal)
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
        text = f"{who} is still {attempt.word or 'casting'} {name_of(attempt.hindrance)}"
    elif reason == "blocked":
        tag, buff = attempt.word, attempt.hindrance
        has = f"{credit(buff)}, and {tag}" if isinstance(buff, BuffState) else f"the tag {tag}, which"
        text = f"{who} has {has} blocks it"
        details |= {"tag": tag, "buff": bridge.wrap(buff)}
    elif reason == "cooldown":
        text = _waiting(attempt)
        details["missing"] = attempt.needed or None
    elif reason == "target":
        text = _unfit(attempt)
    elif reason == "sight":
        text = f"{who} cannot see {whom}"
    elif reason == "range" and ability.range is not None:
        text = f"{whom} is {exact(attempt.needed)} away, and {ability.title} reaches {exact(attempt.available)}"
        details = {"missing": missing, "place": known(ability.range.place)}
    elif reason == "requires" and ability.requires is not None:
        return _unmet(bridge, attempt.cast, ability.requires)
    else:
        assert attempt.pool is not None
        pool = attempt.pool
        lack = f"{exact(missing)} is missing" if missing > 0 else "that would be the last of it"
        text = f"{ability.title} costs {exact(attempt.needed)} {pool.title}, and {lack}"
        details = {"pool": pool.name, "missing": max(0.0, missing), "place": known(ability.cost[pool].place)}
    return Refusal(reason=reason, text=text, **details)


def _unmet(bridge: Bridge, refused: SenderState, requires: Formula) -> Refusal:
    definition, place = refused.definition, known(requires.place)
    if not definition.message:
        return Refusal(reason="requires", text=f"{definition.title} requires {spelt(requires)}", place=place)
    wording = Wording(partial(message_of, bridge, refused))
    return Refusal(reason="requires", text=wording.word(None), place=place, _wording=wording)


def _waiting(attempt: Attempt) -> str:
    ability = attempt.cast.ability
    if attempt.word:
        lock = lock_of(attempt.caster, attempt.word)
        left = span(attempt.needed, None) if lock is None else counted(attempt.needed, event_names(lock)[0])
        return f"{ability.title} is locked for {left} more, by the lockout {attempt.word}"
    left = span(attempt.needed, ability.clock)
    return f"{ability.title} is ready in {left}" if attempt.needed else f"{ability.title} has no charges"


def _unfit(attempt: Attempt) -> str:
    ability = attempt.cast.ability
    target = attempt.cast.target
    if attempt.word:
        return f"{name_of(target)} is {attempt.word}"
    needs = f"{ability.title} needs {_TARGETS[ability.target]} as its target"
    return needs if target is attempt.cast.caster else f"{needs}, which {name_of(target)} is not"


def explain_refusal(bridge: Bridge, refused: object) -> Refusal:
    if isinstance(refused, Attempt):
        return of_use(bridge, refused)
    assert isinstance(refused, Application) and refused.ledger is not None
    return of_effect(bridge, refused.effect, refused.owner, cast(CommitReason, refused.refusal), refused.ledger)


def of_effect(bridge: Bridge, effect: EffectDef, owner: ActorState, reason: CommitReason, ledger: Ledger) -> Refusal:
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
        assert isinstance(ledger.refused, BuffState)
        return _unmet(bridge, ledger.refused, effect.requires)
    texts = {
        "dead": f"{owner.title()} is dead",
        "link": f"what {effect.title} is linked to has ended",
        "stacks": f"{effect.title} would have no stacks",
        "duration": f"{effect.title} would have no duration",
        "full": f"{effect.title} on {owner.title()} is at its most stacks, and denies more",
    }
    return Refusal(reason=reason, text=texts[reason], place=known(effect.place))
