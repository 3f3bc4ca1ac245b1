"""Descriptions with formulas in braces, which can also read the numbers that definitions are written with."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from buffkit.actions.names import Computed
from buffkit.content.linking import Linking, Scope
from buffkit.content.references import singular
from buffkit.content.resolving import Resolver
from buffkit.content.source import Written
from buffkit.definitions.base import Definition, Template
from buffkit.definitions.numbers import OPERATIONS
from buffkit.definitions.senders import AbilityDef, EffectDef, ProjectileDef, SenderDef
from buffkit.errors import Place, brief, unknown
from buffkit.formula.nodes import ANY, NUMBER, Constant, Formula, Node
from buffkit.formula.syntax import FormulaError, Syntax
from buffkit.rules import drafts
from buffkit.schema.common import VALUE
from buffkit.state.records import ActorState, CastState
from buffkit.state.sender_kinds import SECTION_OF
from buffkit.state.world import Frame

SENDER_SECTIONS = tuple(SECTION_OF.values())
DESCRIBED_SECTIONS = ("stats", "pools", *SENDER_SECTIONS, "actors")

_PIECE = re.compile(r"""\{\{|\}\}|\{((?:[^{}'"]|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")*+)\}|(\{(?s:.*))""")
_FIELDS = (
    *("duration", "period", "rate", "limit", "range", "cooldown", "charges", "cast_time"),
    *("speed", "radius", "pierce", "arc", "length", "width", "linger", "accelerate", "max_speed", "rehit", "grow"),
    "bounces",
)


def pieces(text: str) -> Iterator[tuple[bool, str]]:
    """Whether each piece is a formula, and its text. `{{` and `}}` are literal braces."""
    end = 0
    for match in _PIECE.finditer(text):
        if match[2]:
            raise FormulaError(f"the brace in {brief(match[2])} is never closed; write {{{{ for a brace")
        yield False, text[end : match.start()]
        yield (False, match[0][0]) if match[1] is None else (True, match[1].strip())
        end = match.end()
    yield False, text[end:]


def link_descriptions(linking: Linking, sections: dict[str, dict[str, Written]]) -> None:
    """Once every definition is filled, as a description may read any of them."""
    for section in DESCRIBED_SECTIONS:
        for name, definition in getattr(linking.library, section).items():
            if "{" in definition.description or "}" in definition.description:
                place = sections[section][name].field("description").place
                definition.template = link_template(linking, definition, definition.description, place)
            if isinstance(definition, SenderDef) and "requires" in definition.written:
                message = sections[section][name].field("requires").field("message")
                if message.value is not None and not message.broken:
                    definition.message = link_template(linking, definition, str(message.value), message.place)


def link_template(linking: Linking, definition: Definition, text: str, place: Place) -> Template:
    template: Template = []
    try:
        for is_formula, piece in pieces(text):
            template.append(_link_piece(linking, definition, piece, place) if is_formula else piece)
    except FormulaError as error:
        linking.error_at(place, str(error))
    return template


def _link_piece(linking: Linking, definition: Definition, text: str, place: Place) -> Formula | str:
    resolver = _Resolver(linking, definition, place)
    try:
        return resolver.formula(resolver.compile(linking.parse(text)), place, text)
    except FormulaError as error:
        advice = "" if text else "; write {{ for a brace"
        linking.error_at(place, f"in {{{text}}}: {error}{advice}")
        return ""


def _numbers_of(definition: Definition) -> dict[str, Formula]:
    """A sender's numeric fields, by their paths in content."""
    if not isinstance(definition, SenderDef):
        return {}
    found: dict[str, Formula | None] = {field: getattr(definition, field, None) for field in _FIELDS}
    if isinstance(definition, AbilityDef):
        found |= {f"cost.{pool.name}": formula for pool, formula in definition.cost.items()}
        found |= {f"lockout.{group}": formula for group, formula in definition.lockout.items()}
        rules = definition.input
        found |= {"hold.min": rules.least_hold, "hold.max": rules.most_hold, "channel.range": rules.channel_range}
        found |= {"recast.times": rules.recasts, "recast.within": rules.recast_within, "recast.gap": rules.recast_gap}
        found |= {"recovery": rules.recovery, "queue": rules.queue}
        found |= {"channel.duration": definition.channel_duration, "channel.period": found.pop("period")}
    if isinstance(definition, ProjectileDef):
        found |= {"orbit.radius": definition.orbit_radius, "orbit.period": definition.orbit_period}
        found["orbit.grow"] = definition.orbit_grow
    if isinstance(definition, EffectDef):
        if definition.motion_speed is not None:
            found |= {
                "motion.speed": definition.motion_speed,
                "motion.within": definition.vars[definition.motion_slot + 1],
            }
        found["merge.max_stacks"] = None if definition.merge is None else definition.merge.max_stacks
        for stat in definition.modified:
            modifier = definition.modifiers[stat.slot]
            found |= {f"modify.{stat.name}.{operation}": getattr(modifier, operation) for operation in OPERATIONS}
        for key, modifiers in definition.written_ability_modifiers.items():
            for path, values in modifiers.items():
                found |= {f"modify_abilities.{key}.{path}.{operation}": values[operation] for operation in OPERATIONS}
    return {path: formula for path, formula in found.items() if formula is not None}


def _path(tree: Syntax) -> list[str]:
    """The words of `a.b.c`; none if it is anything else."""
    words: list[str] = []
    while tree.form == "attribute":
        words.insert(0, tree.text)
        tree = tree.parts[0]
    return [tree.text, *words] if tree.form == "name" else []


class _Resolver(Resolver):
    def __init__(self, linking: Linking, definition: Definition, place: Place) -> None:
        scope = Scope(definition.kind, definition) if isinstance(definition, SenderDef) else Scope("actor")
        super().__init__(linking, scope, VALUE, place)
        self.numbers = _numbers_of(definition)

    def compile(self, tree: Syntax) -> Node:
        words = _path(tree)
        if not words or words[0] in self.visible():
            return super().compile(tree)
        if words[0] in SENDER_SECTIONS and len(words) > 2:
            return self.of_another(words[0], words[1], ".".join(words[2:]))
        path = ".".join(words)
        formula = self.numbers.get(path)
        if formula is not None:
            # An area or a projectile keeps even a plain number through a reload.
            is_constant = formula.fixed and self.scope.inside not in ("area", "projectile")
            return formula.node if is_constant else Computed(NUMBER, partial(drafts.field_value, path, formula))
        if any(known.startswith(f"{words[0]}.") for known in self.numbers):
            raise FormulaError(unknown("field", path, self.numbers))
        return super().compile(tree)

    def unknown_name(self, name: str) -> str:
        if name in _FIELDS:
            return f"this {self.scope.inside} has no '{name}'"
        close = unknown("name", name, [*self.visible(), *self.numbers])
        is_number = name in self.library.stats or name in self.library.pools
        return close if "did you mean" in close and not is_number else super().unknown_name(name)

    def of_another(self, section: str, name: str, rest: str) -> Node:
        definitions: dict[str, SenderDef] = getattr(self.library, section)
        if name not in definitions:
            raise FormulaError(unknown(singular(section), name, definitions))
        inner = _Resolver(self.linking, definitions[name], self.place)
        formula = inner.formula(inner.compile(self.linking.parse(rest)), self.place, rest)
        if isinstance(formula.node, Constant):
            return formula.node
        return Computed(ANY, partial(_read_another, definitions[name], formula))


def _read_another(definition: SenderDef, formula: Formula, frame: Frame) -> object:
    """As this sender would make it: with its caster and level, for its owner or target."""
    sender = frame.sender
    caster = frame.actor if sender is frame.state.nobody else sender.caster
    target = sender.target if isinstance(sender, CastState) else frame.actor
    whom = target if isinstance(target, ActorState) else caster
    return drafts.reveal(formula, drafts.draft(frame.state, definition, caster, sender.level, whom, 1.0))
