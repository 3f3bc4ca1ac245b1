"""Who fights in match-ups, and where: a scenario with its actors replaced by those of two contenders."""

from __future__ import annotations

import copy
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from buffkit import limits
from buffkit.balance.field_paths import relinked
from buffkit.balance.measuring import has_fight
from buffkit.balance.simulation import scenario_in
from buffkit.content.source import Document, Written
from buffkit.definitions.actors import ActorDef
from buffkit.errors import UnknownNameError, UsageError, brief, unknown
from buffkit.world.content import Content
from buffkit.world.internals import documents_of, library_of

_USUAL_STEPS = [{"fight": 120}]
# An actor of a scenario that has only these is no more than a definition that was put somewhere.
_PLACING = {"is", "team", "position", "title", "description"}


@dataclass(frozen=True, slots=True)
class Member:
    """`fields` are the actor as a scenario would list it."""

    definition: ActorDef
    fields: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Contender:
    name: str
    members: list[Member]


@dataclass(frozen=True, slots=True)
class Side:
    """`places` are positions, as written."""

    team: str
    places: list[object]


# Close enough for any range, as an actor may have no way to approach.
_USUAL_SIDES = (Side("left", [[0, 0]]), Side("right", [[1, 0]]))


def _teams(members: list[Member]) -> dict[str, list[Member]]:
    teams: dict[str, list[Member]] = {}
    for member in members:
        teams.setdefault(member.definition.team or member.definition.name, []).append(member)
    return teams


class Arena:
    """`name` is the scenario's. `left_out` has the positions of the steps that make no sense without its actors."""

    def __init__(self, content: Content, scenario: str | None) -> None:
        self.content = content
        self.library = library = library_of(content)
        self.written = {
            (section, entry.key): entry
            for document in documents_of(content)
            for section in ("actors", "scenarios")
            for entry in Written(document, (), document.data).field(section).entries()
        }
        self.definitions = [Member(actor, {"is": name}) for name, actor in library.actors.items()]
        self.left_out: list[str] = []
        if scenario is None and not any(map(has_fight, library.scenarios.values())):
            self.name = next(name for at in itertools.count(1) if (name := "match-up" * at) not in library.scenarios)
            self.cast: list[Member] = []
            self.seed, self.steps = 0, list[object](_USUAL_STEPS)
        else:
            self.name = scenario_in(content, scenario, "content")
            if not has_fight(library.scenarios[self.name]):
                raise UsageError(
                    f"the scenario {brief(self.name)} has no 'fight' or 'rounds' step to play match-ups in"
                )
            self.cast = self._cast_of(self.name)
            self.seed, self.steps = library.scenarios[self.name].seed, list(self._steps())
        self.sides = self._sides()

    def _cast_of(self, scenario: str) -> list[Member]:
        written = self.written["scenarios", scenario].field("actors")
        actors = self.library.scenarios[scenario].actors
        return [
            Member(actor, fields if isinstance(fields := written.field(actor.name).value, dict) else {})
            for actor in actors
        ]

    def _steps(self) -> Iterator[object]:
        names = {member.definition.name for member in self.cast}
        linked = self.library.scenarios[self.name].steps
        for written, step in zip(self.written["scenarios", self.name].field("steps").items(), linked, strict=True):
            is_check = step.verb in ("expect", "expect_cues")
            is_personal = step.verb not in ("fight", "rounds") and names & {*re.findall(r"\w+", str(written.value))}
            if is_personal and not is_check:
                self.left_out.append(written.place.position)
            # An empty step takes its place, so that an error in a later one still gives the right line.
            yield {"do": []} if is_check or is_personal else written.value

    def _sides(self) -> tuple[Side, Side]:
        """The first two teams that are enemies."""
        sides = [Side(team, list(map(self._place, members))) for team, members in _teams(self.cast).items()]
        pairs = itertools.combinations(sides, 2)
        return next(((a, b) for a, b in pairs if (a.team, b.team) not in self.library.relations), _USUAL_SIDES)

    def _place(self, member: Member) -> object:
        position, parent = member.fields.get("position"), member.definition.parent
        while position is None and parent is not None:
            position, parent = self.written["actors", parent.name].field("position").value, parent.parent
        return [0, 0] if position is None else position

    def contenders(self, wishes: list[str]) -> list[Contender]:
        found = list(map(self._contender, wishes)) or self._usual_contenders()
        names = [contender.name for contender in found]
        if len(found) < 2:
            advice = "" if wishes else ", and fewer than two actors have a plan; name them"
            raise UsageError(f"match-ups need at least two actors or teams{advice}")
        if len(found) > limits.CONTENDERS:
            raise UsageError(f"match-ups take at most {limits.CONTENDERS} actors or teams, not {len(found):,}")
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise UsageError(f"match-ups: {brief(twice)} is given twice")
        return found

    def _usual_contenders(self) -> list[Contender]:
        if len(teams := _teams(self.cast)) > 2:
            return list(itertools.starmap(Contender, teams.items()))
        own = [member for member in self.cast if member.fields.keys() - _PLACING]
        fighters = (member.definition.name for member in self.definitions + own if member.definition.plan)
        return list(map(self._contender, dict.fromkeys(fighters)))

    def _contender(self, wish: str) -> Contender:
        """An actor or team, several of those joined by `+`, or `NAME=` and either."""
        known: dict[str, list[Member]] = {}
        others = (self._cast_of(name) for name in self.library.scenarios if name != self.name)
        for members in (self.cast, self.definitions, *others):
            known = _teams(members) | {member.definition.name: [member] for member in members} | known
        if wish in known:
            return Contender(wish, known[wish])
        name, _, sum_of_names = wish.rpartition("=")
        parts = [part.strip() for part in sum_of_names.split("+")]
        for part in parts:
            if part not in known:
                raise UnknownNameError(f"match-ups: {unknown('actor or team', part, known)}")
        return Contender(name.strip() or "+".join(parts), [member for part in parts for member in known[part]])

    def staged(self, first: Contender, second: Contender) -> Content:
        """The content, with these two on the scenario's two sides. Those who find no place left share the last."""
        actors: dict[str, object] = {}
        for contender, side in zip((first, second), self.sides, strict=True):
            for at, member in enumerate(contender.members):
                name = member.definition.name
                keys = itertools.chain([name], (f"{name}_{number}" for number in itertools.count(2)))
                placing = {"team": side.team, "position": side.places[min(at, len(side.places) - 1)]}
                actors[next(key for key in keys if key not in actors)] = member.fields | placing
        scenario = {"actors": actors, "steps": self.steps}
        documents = list(documents_of(self.content))
        if (written := self.written.get(("scenarios", self.name))) is None:
            documents.append(document := Document(self.name, {"scenarios": {self.name: scenario}}))
        else:
            document = documents[documents.index(written.document)] = copy.copy(written.document)
            data: Any = document.data
            document.data = data | {"scenarios": data["scenarios"] | {self.name: scenario}}
        return relinked(self.content, documents, document, f"in the match-up of {first.name} and {second.name}")
