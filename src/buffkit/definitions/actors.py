"""Actor definitions, and how one inherits from another."""

from __future__ import annotations

from buffkit.definitions.base import Definition, Values, refuse_endless
from buffkit.definitions.numbers import PoolDef, StatDef
from buffkit.definitions.senders import AbilityDef, SenderDef
from buffkit.formula.nodes import Formula


class Roster:
    """Abilities or effects with their levels. One that was written as a map sets the levels of what it inherits."""

    def __init__(self, entries: list[tuple[SenderDef, int]], is_map: bool) -> None:
        self.entries = entries
        self.is_map = is_map

    def after(self, parent: Roster) -> Roster:
        if not self.is_map:
            return Roster(parent.entries + self.entries, False)
        levels = dict(self.entries)
        inherited = dict(parent.entries)
        kept = [(item, levels.get(item, level)) for item, level in parent.entries]
        return Roster(kept + [(item, level) for item, level in self.entries if item not in inherited], False)


class Tactic:
    """An entry of a plan: a use of `ability`, or else an approach. `slot` is that of `it`, after the actors' names."""

    def __init__(self, values: Values, slot: int) -> None:
        self.place = values.place
        self.slot = slot
        self.ability: AbilityDef | None = values["use"]
        self.aim: Formula | None = values["to"] or values["approach"]
        self.speed: Formula | None = values["speed"]
        self.within: Formula | None = values["within"]
        self.condition: Formula | None = values["if"]
        self.where: Formula | None = values["where"]
        self.sort: Formula | None = values["sort"]
        formulas = [self.aim, self.speed, self.within, self.condition, self.where, self.sort]
        if self.ability is not None:
            formulas += [self.ability.range, self.ability.requires, *self.ability.cost.values()]
        self.reads = {read for formula in formulas if formula is not None for read in formula.reads}
        # Whether it may come to be carried out although nothing has happened, as with `if: time > 5`.
        self.drifts = "drifting" in self.reads
        # Whether an actor that cannot pay may pass it over, as nothing else would show, not even in the rolls.
        self.is_priced_first = (
            self.ability is not None
            and bool(self.ability.cost)
            and all(formula is None or "unrepeatable" not in formula.reads for formula in formulas)
            and all("target" not in formula.reads for formula in self.ability.cost.values())
        )
        _review_tactic(values)


def _review_tactic(values: Values) -> None:
    written = values.written
    if ("use" in written) == ("approach" in written):
        values.complain("", "an entry of a plan has either 'use' or 'approach'")
        return
    verb, strangers = ("use", ["speed", "within"]) if "use" in written else ("approach", ["to"])
    for field in strangers:
        if field in written:
            values.complain(field, f"'{field}' does not go with '{verb}'")
    if verb == "approach" and "speed" not in written:
        values.complain("approach", "'approach' needs a 'speed'")
    for field in ("where", "sort"):
        if values[field] is not None and verb == "use" and "to" not in written:
            values.complain(field, f"'{field}' needs a 'to' to choose from")


class ActorDef(Definition):
    """One that `is_listed` is in the content's `actors`; others are a scenario's, or made of a host's keywords."""

    def __init__(self, name: str, is_listed: bool = False) -> None:
        super().__init__("actor", name)
        self.is_listed = is_listed
        self.parent: ActorDef | None = None
        self.team: str | None = None
        self.tags: list[str] = []
        self.position: Formula | None = None
        self.radius: Formula | None = None
        self.facing: Formula | None = None
        self.walk_speed: Formula | None = None
        # For a scenario's actor that has a `walk_speed`: its key in the library's `walk_speeds`.
        self.walks_as: str | None = None
        self.stats: dict[StatDef, Formula] = {}
        self.pools: dict[PoolDef, Formula] = {}
        self.abilities = Roster([], False)
        self.effects = Roster([], False)
        self.limit: Formula | None = None
        # `None` if it is left unsaid.
        self.bound: bool | None = None
        self.plan: list[Tactic] = []

    def fill(self, values: Values) -> None:
        super().fill(values)
        self.parent = values["is"]
        self.team = values["team"]
        self.tags = values["tags"]
        self.position = values["position"]
        self.radius = values["radius"]
        self.facing = values["facing"]
        self.walk_speed = values["walk_speed"]
        refuse_endless(values, "facing", "walk_speed")
        self.stats = values["stats"]
        self.pools = values["pools"]
        self.abilities = values["abilities"]
        self.effects = values["effects"]
        self.limit = values["limit"]
        self.bound = values["bound"]

    def listed(self) -> ActorDef | None:
        """The definition in `actors` that this is, or is made from."""
        if self.is_listed:
            return self
        return self.parent if self.parent is not None and self.parent.is_listed else None

    def inherit(self, parent: ActorDef) -> None:
        """Take what this one leaves unsaid from a parent that has itself already inherited."""
        self.parent = parent
        if self.name == parent.name and self.title == self.name:
            # Under another name it keeps that name, so that two of a kind can be told apart.
            self.title = parent.title
        self.description = self.description or parent.description
        if isinstance(self.meta, dict) and isinstance(parent.meta, dict):
            self.meta = {**parent.meta, **self.meta}
        elif self.meta is None:
            self.meta = parent.meta
        self.team = parent.team if self.team is None else self.team
        self.tags = parent.tags + self.tags
        self.position = self.position or parent.position
        self.radius = self.radius or parent.radius
        self.facing = self.facing or parent.facing
        self.walk_speed = self.walk_speed or parent.walk_speed
        self.stats = {**parent.stats, **self.stats}
        self.pools = {**parent.pools, **self.pools}
        self.abilities = self.abilities.after(parent.abilities)
        self.effects = self.effects.after(parent.effects)
        self.limit = self.limit or parent.limit
        self.bound = parent.bound if self.bound is None else self.bound
        # A plan is tried from the top, so what is said of this one alone has to come first.
        self.plan = self.plan + parent.plan
