"""The fields that the `use` action and the `use` step of a scenario share."""

from __future__ import annotations

from buffkit.schema.common import FLAG, NUMBER, VALUE
from buffkit.schema.kinds import Field, Local, MapOf

TERMS = (
    Field("level", NUMBER, "Its level. By default the actor's own, or this sender's if it is not `owned`."),
    Field("with", MapOf(VALUE, keys="fields"), "Values for its vars, used instead of their formulas."),
    Field("owned", FLAG, "With `false` the actor need not have the ability, and no charge is needed or spent.", True),
    Field("as", Local(), "A local name for whether it was used."),
)
