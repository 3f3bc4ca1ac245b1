"""What a sender with `is` inherits, worked out by the rule that loading uses."""

from __future__ import annotations

from typing import Any

from buffkit.content.declaring import gather
from buffkit.content.linking import Linking
from buffkit.editor.model.language import PARENT, SENDERS
from buffkit.editor.model.survey import Definition, Survey


def ancestors(survey: Survey, definition: Definition) -> list[Definition]:
    """The nearest first, as far as they are defined and make no circle."""
    line, known = [definition], survey.sections[definition.section]
    while (name := line[-1].field(PARENT)) is not None and (parent := known.get(str(name))) and parent not in line:
        line.append(parent)
    return line[1:]


def completed(survey: Survey, definition: Definition) -> dict[str, Any]:
    """Its fields, with those that it inherits."""
    line = ancestors(survey, definition) if definition.section in SENDERS else []
    value, memo = definition.value, definition.entry.memo
    if line:
        basis = [each.entry for each in line]
        if memo.get(completed, [None])[0] != basis:
            sections = gather(Linking(survey.language.extensions), [each.alone() for each in (definition, *line)])
            memo[completed] = basis, sections[definition.section][definition.name].value
        value = memo[completed][1]
    return value if isinstance(value, dict) else {}


def inherited(survey: Survey, definition: Definition) -> dict[str, Any]:
    """The parts of `completed` that it does not write itself, by their paths, such as `cost.mana` or `on.hit`."""

    def lacking(whole: dict[str, Any], own: dict[str, Any], prefix: str) -> dict[str, Any]:
        found = {}
        for key, item in whole.items():
            if item is not None and own.get(key) is None:
                found[prefix + key] = item
            elif not prefix and key != "do" and isinstance(item, dict) and isinstance(own.get(key), dict):
                found |= lacking(item, own[key], f"{key}.")
        return found

    return lacking(completed(survey, definition), definition.value, "") if definition.field(PARENT) else {}
