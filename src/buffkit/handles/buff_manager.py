"""`BuffManager`. Alone among the public classes it is compiled, as `commit` is the call that hosts make most."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Final, SupportsFloat, SupportsIndex, cast

from buffkit.bridge import calls, items, validation
from buffkit.bridge.bridge import Bridge
from buffkit.bridge.validation import TagLike
from buffkit.definitions.senders import EffectDef, SenderDef
from buffkit.handles.results import CommitReason, CommitResult, refusal_teller
from buffkit.handles.senders import Buff
from buffkit.rules.applying import apply
from buffkit.rules.ending import end_all
from buffkit.rules.fast_paths import apply_instant, apply_modifiers_only
from buffkit.rules.host_calls import recover
from buffkit.state.buff_index import candidates
from buffkit.state.records import ActorState, BuffState
from buffkit.state.trace import Ledger
from buffkit.state.work import Application
from buffkit.state.world import WorldState

if TYPE_CHECKING:
    from buffkit.handles.actor import Actor


# Compiled code would refuse an argument of the wrong built-in type by itself, with a `TypeError`. So the methods here
# are annotated with protocols, which it leaves to `validation`.
_new: Final = object.__new__
_BUFF_CLASS: Final[Any] = Buff
_ONE: Final[object] = 1


def given_vars(bridge: Bridge, definition: SenderDef, values: Mapping[str, Any] | None) -> dict[str, object]:
    given = validation.entries(values, f"var of {definition.name}", definition.var_slots)
    return {name: bridge.unwrap(value, name) for name, value in given.items()}


def _try_apply(state: WorldState, application: Application) -> list[BuffState | None]:
    """In a list, to tell "no buff" from "it failed"."""
    return [apply(state, application)]


class BuffManager:
    """Applies, finds and removes the buffs of a world's actors. Refer to an effect by its name or its integer id."""

    __slots__ = ("_bridge", "_caster", "_caster_key", "_effect", "_effect_key", "_state")

    def __init__(self, bridge: Bridge) -> None:
        self._bridge = bridge
        self._follow()

    def _follow(self) -> None:
        """Take the world's state anew. Reading it from here is quicker than from the bridge, which is not compiled."""
        self._state: WorldState = self._bridge.state
        self._effect_key: object = None
        self._caster_key: object = None
        self._effect: EffectDef | None = None
        self._caster: ActorState | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (cast(Any, self._bridge).world, "buffs")

    def commit(
        self,
        owner: Actor,
        effect: str | SupportsIndex,
        caster: Actor | None = None,
        level: SupportsFloat = 1,
        stacks: SupportsFloat = 1,
        *,
        duration: SupportsFloat | None = None,
        vars: Mapping[str, Any] | None = None,
        title: TagLike | None = None,
        meta: Any = None,
        tags: TagLike | Iterable[TagLike] | None = None,
        modify: Mapping[str, Mapping[str, float]] | None = None,
    ) -> Buff | None:
        """Apply an effect at once, and return the buff. After a merge, that is the existing buff.

        Returns `None` if the effect was refused or is instant. `duration` and `vars` override the effect's formulas.
        `title`, `meta`, `tags` and `modify` make it an item: it has them on top of its effect's, and never merges.
        """
        state = self._state
        is_plain = title is None and meta is None and tags is None and modify is None
        if is_plain and state.idle and stacks is _ONE and duration is None and vars is None and state.feed is None:
            if effect is not self._effect_key or caster is not self._caster_key:
                self._look_up(effect, caster)
            definition = self._effect
            who = self._caster
            try:
                whom = owner._record
                is_ours = whom.home is self._bridge and whom.handle is owner
            except (AttributeError, TypeError):
                is_ours = False
            if is_ours and definition is not None and who is not None:
                rank = 1 if level is _ONE else validation.level(level)
                try:
                    if definition.plain_instant is not None:
                        if apply_instant(state, definition.plain_instant, whom, who):
                            return None
                    elif definition.only_modifies and (
                        made := apply_modifiers_only(state, definition, whom, who, rank)
                    ):
                        # Without `__init__`, which is not compiled.
                        handle: Buff = _new(_BUFF_CLASS)
                        handle._bridge = self._bridge
                        handle._record = made
                        return handle
                except BaseException:
                    recover(state)
                    raise
        own = None if is_plain else (title, meta, tags, modify)
        application = self._application(owner, effect, caster, level, stacks, duration, vars, own)
        buff = self._bridge.run(apply, application)
        if buff is None and self._bridge.journal is not None:
            buff = self._bridge.journal.made_so_far(application.effect)
        return None if buff is None else Buff(self._bridge, buff)

    def try_commit(
        self,
        owner: Actor,
        effect: str | SupportsIndex,
        caster: Actor | None = None,
        level: SupportsFloat = 1,
        stacks: SupportsFloat = 1,
        *,
        duration: SupportsFloat | None = None,
        vars: Mapping[str, Any] | None = None,
        title: TagLike | None = None,
        meta: Any = None,
        tags: TagLike | Iterable[TagLike] | None = None,
        modify: Mapping[str, Mapping[str, float]] | None = None,
    ) -> CommitResult:
        """Like `commit`, but if the effect is refused, the result says why."""
        bridge = self._bridge
        own = None if title is meta is tags is modify is None else (title, meta, tags, modify)
        application = self._application(owner, effect, caster, level, stacks, duration, vars, own)
        application.ledger = Ledger(0.0)
        applied = bridge.run(_try_apply, application)
        if applied is None:
            return CommitResult(reason="error" if bridge.state.question is None else "waiting")
        reason = application.refusal or None
        return CommitResult(
            reason=cast("CommitReason | None", reason),
            buff=bridge.wrap(applied[0]),
            _tell=refusal_teller(bridge, application),
        )

    def _look_up(self, effect: object, caster: object) -> None:
        """Hosts apply one effect from one caster to many. What is wrong is left as `None`, to be explained later."""
        self._effect_key = self._caster_key = _new
        self._effect = self._state.library.effects_by_key.get(effect) if type(effect) in (str, int) else None
        record = self._state.environment if caster is None else getattr(caster, "_record", None)
        is_ours = isinstance(record, ActorState) and (
            caster is None or (record.home is self._bridge and record.handle is caster)
        )
        self._caster = record if is_ours else None
        self._effect_key = effect
        self._caster_key = caster

    def _application(
        self,
        owner: Actor,
        effect: str | SupportsIndex,
        caster: Actor | None,
        level: SupportsFloat,
        stacks: SupportsFloat,
        duration: SupportsFloat | None,
        vars: Mapping[str, Any] | None,
        own: tuple[object, object, object, object] | None,
    ) -> Application:
        """Check the arguments, and note the call that is about to be made."""
        bridge = self._bridge
        definition = validation.effect(bridge.state.library, effect)
        application = Application(
            definition,
            bridge.actor_record(owner, "owner"),
            bridge.source_record(caster, "caster"),
            validation.level(level),
            validation.count(stacks, "stacks", 0),
        )
        if duration is not None:
            application.duration = validation.number(duration, "duration", 0, endless=True)
        if vars is not None:
            application.given = given_vars(bridge, definition, vars)
        if own is not None:
            application.effect = items.item_effect(bridge, definition, application.owner, *own)
        if bridge.state.reports_calls:
            amounts = (application.level, application.stacks)
            options = {
                "duration": application.duration,
                "vars": application.given,
                **items.keywords_of(application.effect),
            }
            bridge.noting(calls.COMMIT, None, owner, definition.name, caster, *amounts, **options)
        return application

    def query(
        self, owner: Actor, effect: str | SupportsIndex | None = None, *, tag: TagLike | None = None
    ) -> list[Buff]:
        """An actor's buffs, oldest first: all of them, those of one effect, or those that have a tag."""
        return [Buff(self._bridge, buff) for buff in self._matching(owner, effect, tag)]

    def remove(
        self,
        owner: Actor,
        effect: Buff | str | SupportsIndex | None = None,
        *,
        tag: TagLike | None = None,
        reason: TagLike = "removed",
    ) -> int:
        """Remove one buff, all buffs of an effect, or all buffs with a tag, newest first. Returns how many."""
        if effect is None and tag is None:
            validation.effect(self._bridge.state.library, effect)
        why = validation.word(reason, "reason")
        doomed = self._matching(owner, effect, tag)
        if not doomed:
            return 0
        effect = effect if effect is None or isinstance(effect, Buff) else doomed[0].effect.name
        tag = None if tag is None else validation.tag(tag)
        bridge = self._bridge.noting(calls.REMOVE, None, owner, effect, tag=tag, reason=why)
        return bridge.run(end_all, doomed, why) or 0

    def _matching(
        self, owner: Actor, effect: Buff | str | SupportsIndex | None, tag: TagLike | None
    ) -> list[BuffState]:
        actor = self._bridge.actor_record(owner, "owner")
        found = actor.buffs
        if isinstance(effect, Buff):
            buff: BuffState = self._bridge.record(effect)
            found = [buff] if buff.owner is actor and not buff.ended else []
        elif effect is not None:
            definition = validation.effect(self._bridge.state.library, effect)
            found = [buff for buff in candidates(actor, definition) if buff.effect.original is definition]
        folded = None if tag is None else validation.tag(tag)
        return [buff for buff in found if folded is None or folded in buff.effect.tags]
