"""Definitions as rows of cells, and edits to many cells as one step."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from buffkit.content.source import Path, spell_path
from buffkit.editor.edits import fields
from buffkit.editor.edits.definitions import edit_node, edited
from buffkit.editor.edits.graph import Graph
from buffkit.editor.edits.text_changes import DefinitionChange, change_texts
from buffkit.editor.model.ancestry import ancestors, completed
from buffkit.editor.model.language import (
    FLOWS,
    KINDS,
    MAPS,
    PARENT,
    Language,
    as_list,
    entry_kind,
    has_graph,
    kind_for,
    long_form,
)
from buffkit.editor.model.survey import Definition, Survey
from buffkit.editor.model.workspace import Workspace
from buffkit.editor.text.refusal import RefusedError
from buffkit.editor.text.yaml_values import same, spell_inline
from buffkit.errors import brief
from buffkit.schema import kinds
from buffkit.schema.kinds import Kind, Record

_LISTS = (kinds.Many, kinds.Leveled)
_NUMERAL = r"(?:[0-9]{1,15}(?:\.[0-9]{0,15})?|\.[0-9]{1,15})"
_ADJUSTMENT = re.compile(rf"([-+*])({_NUMERAL})(%?)")
_PERCENTAGE = re.compile(rf"-?{_NUMERAL}%")
# An operator that binds less tightly than a sum, and one that binds less tightly than a product.
_BELOW_SUM = re.compile(r"[<>=]|\b(?:if|and|or|not|in)\b")
_BELOW_PRODUCT = re.compile(rf"[-+]|{_BELOW_SUM.pattern}")


class Cell(NamedTuple):
    """`node` is the address of the action that `path` starts from, if any."""

    node: str
    path: Path
    kind: Kind
    text: str = ""
    value: Any = None
    is_inherited: bool = False


def cells_of(survey: Survey, definition: Definition) -> dict[str, Cell]:
    """By column: `cost.mana` is a field, and `action damage 2` the amount of the second `damage` action."""
    memo = definition.entry.memo
    if cells_of not in memo:
        memo[cells_of] = _cells_in(survey.language, definition.section, definition.value)
    own: dict[str, Cell] = memo[cells_of]
    if PARENT not in own:
        return own
    # Actions are numbered by their verb, so the numbers of inherited ones would not agree with those of its own.
    verbs = {_verb_in(column) for column, cell in own.items() if cell.node}
    whole = _cells_in(survey.language, definition.section, completed(survey, definition))
    kept = {column: cell for column, cell in whole.items() if not (cell.node and _verb_in(column) in verbs)}
    return {column: cell._replace(is_inherited=True) for column, cell in kept.items()} | own


def _verb_in(column: str) -> str:
    return column.split()[1].removesuffix(":")


def _cells_in(language: Language, section: str, value: Any) -> dict[str, Cell]:
    cells = {spell_path(cell.path) or "value": cell for cell in _leaves("", (), KINDS[section], value)}
    seen: Counter[str] = Counter()
    graph = _graph(language, section, value)
    for address, node in graph.nodes().items() if graph else ():
        if node.record is not None and not node.home:
            seen[node.name] += 1
            action = f"action {node.name}" + (f" {seen[node.name]}" if seen[node.name] > 1 else "")
            for cell in _leaves(address, (), node.record, node.fields):
                cells[action if cell.path == (node.name,) else f"{action}: {spell_path(cell.path)}"] = cell
    return cells


def _graph(language: Language, section: str, value: Any) -> Graph | None:
    kind = KINDS[section]
    is_graph = isinstance(kind, Record) and has_graph(kind) and isinstance(value, dict)
    return Graph(language, kind, value, {}) if is_graph and isinstance(kind, Record) else None


def _leaves(node: str, path: Path, kind: Kind, value: Any) -> Iterator[Cell]:
    if value is None or isinstance(kind, FLOWS):
        return
    kind = kind_for(kind, value)
    parts = long_form(kind, value) if isinstance(kind, (Record, *MAPS)) and not isinstance(kind, _LISTS) else None
    if parts is None or (not parts and path):
        is_words = isinstance(kind, _LISTS) and not isinstance(value, dict)
        yield Cell(
            node, path, kind, spell_inline(as_list(value))[1:-1] if is_words else fields.text_of(kind, value), value
        )
        return
    for key, item in parts.items():
        if not isinstance(kind, Record):
            yield from _leaves(node, (*path, key), entry_kind(kind), item)
        elif key in kind.by_name:
            yield from _leaves(node, (*path, key), kind.by_name[key].kind, item)


def _declared(survey: Survey, path: Path, kind: Kind) -> Iterator[Cell]:
    """The cells that a definition could have, whether or not any has them yet."""
    if isinstance(kind, Record):
        for field in kind.fields:
            yield from _declared(survey, (*path, field.name), field.kind)
    elif isinstance(kind, kinds.MapOf) and kind.keys in survey.sections:
        for name in survey.sections[kind.keys]:
            yield from _declared(survey, (*path, name), kind.value)
    elif path and (isinstance(kind, _LISTS) or not isinstance(kind, (*FLOWS, *MAPS))):
        yield Cell("", path, kind)


def columns_of(survey: Survey, section: str) -> dict[str, Cell]:
    """Every column, with a cell that shows where it is."""
    columns = {spell_path(cell.path): cell for cell in _declared(survey, (), KINDS[section])}
    for definition in survey.sections[section].values():
        columns |= cells_of(survey, definition)
    return columns


class CellEdit(NamedTuple):
    """`was` is the text that the page showed."""

    name: str
    column: str
    was: str
    edit: fields.Edit


def edit_cells(workspace: Workspace, section: str, edits: list[CellEdit]) -> int:
    """All of them or, if one is refused, none. Returns how many cells changed."""
    survey = workspace.survey
    values: dict[Definition, Any] = {}
    columns = columns_of(survey, section) if section in KINDS else {}
    changed, made = [], {(each.name, each.column, each.edit) for each in edits}
    for name, column, was, edit in edits:
        definition = survey.find(section, name)
        own = cells_of(survey, definition).get(column)
        if (own.text if own else "") != was:
            raise RefusedError(f"The {column} of {name} was changed from elsewhere, so nothing was done.")
        cell = own or _missing_cell(survey, definition, column, columns.get(column))
        before = values.get(definition, definition.value)
        try:
            if own and own.is_inherited:
                given = edit(own.kind, own.value)
                line = _line_to_owner(survey, definition, column)
                # A sum that is also made in an ancestor reaches this cell from there.
                if same(given, own.value) or any((each.name, column, edit) in made for each in line):
                    continue
                if own.node:
                    raise RefusedError(f"it inherits that action from {line[-1].name}, so change it there.")
                edit = fields.replaced(given)
            value = _edited(survey.language, section, before, cell, edit)
        except RefusedError as refusal:
            raise RefusedError(f"The {column} of {name}: {refusal}") from None
        if not same(value, before):
            values[definition] = value
            changed.append(f"{column} in {name}")
    changes = [DefinitionChange(definition, definition.name, value) for definition, value in values.items()]
    label = f"Change {changed[0]}" if len(changed) == 1 else f"Change {len(changed)} cells of the {section}"
    workspace.commit(label, change_texts(workspace.now.texts, changes))
    return len(changed)


def _line_to_owner(survey: Survey, definition: Definition, column: str) -> list[Definition]:
    """Its ancestors, up to the one that writes the cell."""
    line = []
    for parent in ancestors(survey, definition):
        line.append(parent)
        if (cell := cells_of(survey, parent).get(column)) and not cell.is_inherited:
            break
    return line


def _missing_cell(survey: Survey, definition: Definition, column: str, example: Cell | None) -> Cell:
    if example is None:
        raise RefusedError(f"The {definition.section} have no column {brief(column)}.")
    if not example.node:
        return example
    action = column.partition(":")[0]
    for name, cell in cells_of(survey, definition).items():
        if name.partition(":")[0] == action and not cell.is_inherited:
            return example._replace(node=cell.node)
    raise RefusedError(f"{definition.name} has no {action}. Add it on its Events tab.")


def _edited(language: Language, section: str, value: Any, cell: Cell, edit: fields.Edit) -> Any:
    graph = _graph(language, section, value) if cell.node else None
    if graph is None:
        return edited(section, value, cell.path, edit)
    edit_node(graph.node(cell.node), cell.path, edit)
    return graph.to_value()


def written(text: str) -> fields.Edit:
    """As `fields.typed`, but a list needs no brackets."""

    def edit(kind: Kind, value: Any) -> Any:
        is_bare = isinstance(kind, _LISTS) and text.strip() and not re.fullmatch(r"(?s)\[.*\]|\{[^{}]*\}", text.strip())
        is_map = isinstance(kind, kinds.Many) and text.strip().startswith("{")
        return fields.typed(f"[{text}]" if is_bare or is_map else text)(kind, value)

    return edit


def adjusted(by: str) -> fields.Edit:
    """`by` is a sum such as `+5`, a percentage such as `-10%`, or a factor such as `*2`. Only numbers change."""
    match = _ADJUSTMENT.fullmatch(by.replace(" ", "").replace("×", "*").replace("x", "*").replace("−", "-"))
    if match is None:
        raise RefusedError(f"{brief(by)} is not a change. Write a sum such as +5, a percentage such as -10%, or *2.")
    sign, amount = match[1], Decimal(match[2]) / (100 if match[3] else 1)
    amount = -amount if sign == "-" else amount
    factor, addend = (amount, 0) if sign == "*" else (1 + amount, 0) if match[3] else (Decimal(1), amount)

    def edit(kind: Kind, value: Any) -> Any:
        wants = getattr(kind, "wants", "")
        if not isinstance(kind, (kinds.Number, kinds.Anything)) and wants not in ("number", "value"):
            return fields.GONE if value is None else value
        if isinstance(value, list):
            return [edit(kind, item) for item in value]
        if type(value) in (int, float) and Decimal(str(value)).is_finite():
            number = Decimal(str(value)) * factor + addend
            return round(number) if getattr(kind, "whole", False) else _plain(number)
        if isinstance(value, str) and _PERCENTAGE.fullmatch(value):
            return f"{_plain(Decimal(value[:-1]) * factor + addend)}%"
        if not isinstance(value, str) or wants != "number" or value in ("", "inf", *getattr(kind, "words", ())):
            return fields.GONE if value is None else value
        formula = f"({value})" if (_BELOW_SUM if addend else _BELOW_PRODUCT).search(value) else value
        if addend:
            return f"{formula} {sign} {_plain(abs(amount))}"
        return value if factor == 1 else f"{formula} * {_plain(factor)}"

    return edit


def _plain(number: Decimal) -> int | float:
    """Without the noise that repeated percentages would pile up."""
    return int(number) if number == int(number) else float(f"{number:.10g}")
