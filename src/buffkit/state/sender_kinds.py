"""The kinds of sender, in one table."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from buffkit.definitions.senders import SenderDef
from buffkit.schema import senders as schema
from buffkit.schema.kinds import Field, Record
from buffkit.state.records import ActorState, AreaState, BuffState, CastState, ProjectileState, SenderState


class SenderKind:
    """`section` is where content defines them, and `record` declares their fields. An instant one has no `lasting`."""

    def __init__(
        self,
        name: str,
        section: str,
        record: Record,
        blank: Callable[[Any, ActorState], SenderState],
        lasting: tuple[Field, ...] = (),
    ) -> None:
        self.name = name
        self.section = section
        self.record = record
        self.blank = blank
        self.lasting = lasting


def _blank_buff(effect: Any, owner: ActorState) -> SenderState:
    return BuffState(effect, owner, owner)


KINDS: Final = {
    kind.name: kind
    for kind in (
        SenderKind("effect", "effects", schema.EFFECT, _blank_buff, schema.LASTING_EFFECT),
        SenderKind("ability", "abilities", schema.ABILITY, CastState),
        SenderKind("projectile", "projectiles", schema.PROJECTILE, ProjectileState),
        SenderKind("area", "areas", schema.AREA, AreaState, schema.LASTING_AREA),
    )
}
SECTION_OF: Final = {name: kind.section for name, kind in KINDS.items()}


def blank_sender(definition: SenderDef, owner: ActorState) -> SenderState:
    """A sender that has not joined the world, for the caller to fill in."""
    if definition.kind == "scenario":
        return SenderState(definition, owner)
    return KINDS[definition.kind].blank(definition, owner)


def unknown_kind(sender: object) -> AssertionError:
    """For the last branch of a choice between the kinds, so that a new one is never passed over in silence."""
    return AssertionError(f"this rule does not know what to do with {sender}")
