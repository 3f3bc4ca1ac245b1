"""Titles and descriptions as players read them: translated, and with each formula's value filled in."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from buffkit.bridge import validation
from buffkit.bridge.bridge import Bridge
from buffkit.bridge.wording import figure, name_of
from buffkit.content.tooltips import DESCRIBED_SECTIONS, SENDER_SECTIONS
from buffkit.content.translations import Translation
from buffkit.definitions.base import Definition, Template
from buffkit.definitions.items import changes_nothing
from buffkit.definitions.senders import AbilityDef, SenderDef
from buffkit.errors import HandlerError, UsageError, brief
from buffkit.formula.nodes import Formula
from buffkit.handles.buff_manager import given_vars
from buffkit.handles.results import Tooltip
from buffkit.rules import charges, drafts
from buffkit.state.records import ActorState, BuffState, CastState, SenderState
from buffkit.state.set_rolls import HIGHEST, LOWEST, SetRolls, spread_rolls
from buffkit.state.world import Frame, WorldState, actor_frame, frame_of

_SAMPLES = 24
_Found = dict[Formula, list[object]]


def of_definition(
    bridge: Bridge,
    section: str,
    name: str | int,
    caster: object,
    level: int | None,
    target: object,
    stacks: int,
    texts: Translation | None,
    values: Mapping[str, Any] | None,
    owned: bool,
) -> Tooltip:
    state = bridge.state
    definitions = validation.named({key: getattr(state.library, key) for key in DESCRIBED_SECTIONS}, section, "section")
    definition: Definition = (
        validation.effect(state.library, name)
        if section == "effects"
        else validation.named(definitions, name, f"name in {section}")
    )
    who = bridge.source_record(caster, "caster")
    whom = who if target is None else bridge.actor_record(target, "target")
    count = float(int(validation.count(stacks, "stacks", 1)))
    if not isinstance(definition, SenderDef):
        # The environment's numbers are those of no actor definition.
        is_unknown = section == "actors" and caster is None
        return _render(bridge, definition, lambda: None if is_unknown else actor_frame(state, who), texts)
    own = (
        charges.level_of(state, who, definition)
        if validation.flag(owned, "owned") and isinstance(definition, AbilityDef)
        else 1
    )
    given = given_vars(bridge, definition, values)
    rank = max(1, own) if level is None else validation.level(level)
    return _render(bridge, definition, lambda: drafts.draft(state, definition, who, rank, whom, count, given), texts)


def of_sender(bridge: Bridge, sender: SenderState, texts: Translation | None) -> Tooltip:
    state = bridge.state
    original = sender.definition.original
    # A replica is not sent the vars of a sender that had ended before it was first mentioned.
    is_readable = _fits(state, original) and len(sender.vars) == len(original.var_names)
    tooltip = _render(bridge, original, lambda: frame_of(state, sender) if is_readable else None, texts)
    item = sender.effect.item if isinstance(sender, BuffState) else None
    if item is None:
        return tooltip
    changes = [
        _change(stat.title if texts is None else texts._for(state.library, stat, [])[0], operation, amount)
        for stat, amounts in item.modify.items()
        for operation, amount in amounts.items()
        if not changes_nothing(operation, amount)
    ]
    text = "\n".join(filter(None, [tooltip.text, ", ".join(changes)]))
    return replace(tooltip, title=item.title or tooltip.title, text=text)


def message_of(bridge: Bridge, refused: SenderState, texts: Translation | None) -> str:
    """Why its `requires` refused a cast or a buff, in the content's words."""
    state, definition = bridge.state, refused.definition.original

    def frame() -> Frame | None:
        if not _fits(state, definition):
            return None
        if not isinstance(refused, CastState):
            return frame_of(state, refused)
        # A cast has no vars until it starts.
        whom = refused.target if isinstance(refused.target, ActorState) else refused.caster
        return drafts.draft(state, definition, refused.caster, refused.level, whom, 1.0)

    return _render(bridge, definition, frame, texts, definition.message).text


def _fits(state: WorldState, definition: SenderDef) -> bool:
    """A sender that ended before a reload keeps formulas that do not fit the new content."""
    return any(getattr(state.library, section).get(definition.name) is definition for section in SENDER_SECTIONS)


def _change(stat: str, operation: str, amount: float) -> str:
    """In signs alone, which need no translation."""
    if operation in ("multiply", "override"):
        return f"{stat} {'x' if operation == 'multiply' else '= '}{figure(amount)}"
    size = f"{figure(amount * 100)}%" if operation == "increase" else figure(amount)
    return f"{'+' * (amount > 0)}{size} {stat}"


def _render(
    bridge: Bridge,
    definition: Definition,
    make_frame: Callable[[], Frame | None],
    texts: Translation | None,
    message: Template | None = None,
) -> Tooltip:
    """With a `message`, that is the text, in place of the description."""
    title, template = definition.title, message or definition.template or [definition.description]
    if texts is not None:
        if not isinstance(texts, Translation):
            raise UsageError(f"texts must be what content.translate returns, but is {brief(texts)}")
        title, template = texts._for(
            bridge.state.library, definition, template, "description" if message is None else "message"
        )
    found: _Found = {piece: [] for piece in template if isinstance(piece, Formula)}
    problems: dict[Formula, str] = {}
    if found and _sample(bridge.state, LOWEST, make_frame, found, problems):
        for rolls in (HIGHEST, *spread_rolls(_SAMPLES)):
            _sample(bridge.state, rolls, make_frame, found, problems)
    possible = {formula: [] if formula in problems else _extremes(values) for formula, values in found.items()}
    shown = {formula: [bridge.wrap(value) for value in values] for formula, values in possible.items()}
    return Tooltip(
        title=title,
        text="".join(piece if isinstance(piece, str) else _words(possible[piece]) for piece in template),
        values={str(key.written): each[0] if len(each) == 1 else tuple(each) or None for key, each in shown.items()},
        problems=tuple(f"{{{formula.written}}}: {problem}" for formula, problem in problems.items()),
    )


def _sample(
    state: WorldState,
    rolls: tuple[float, ...],
    make_frame: Callable[[], Frame | None],
    found: _Found,
    problems: dict[Formula, str],
) -> bool:
    """Evaluate each formula under these rolls, and say whether any was drawn."""
    outer, set_rolls = state.set_rolls, SetRolls(rolls)
    state.set_rolls = set_rolls
    try:
        frame = make_frame()
        for formula, values in found.items():
            try:
                value = drafts.UNKNOWN if frame is None else drafts.reveal(formula, frame)
            except HandlerError as error:
                problems[formula] = error.message
                continue
            if value is drafts.UNKNOWN:
                problems[formula] = f"it is {value}"
            elif value not in values:
                values.append(value)
    finally:
        state.set_rolls = outer
    return set_rolls.drawn > 0


def _extremes(values: list[object]) -> list[object]:
    numbers = [value for value in values if isinstance(value, float)]
    return [min(numbers), max(numbers)] if len(numbers) == len(values) > 1 else values


def _words(values: list[object]) -> str:
    texts = [", ".join(map(name_of, value)) if isinstance(value, list) else name_of(value) for value in values]
    if not texts:
        return "?"
    return ("–" if all(isinstance(value, float) for value in values) else " / ").join(dict.fromkeys(texts))
