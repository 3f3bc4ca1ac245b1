"""Taking the suggestion in a problem's message, as in "unknown field 'durration'; did you mean 'duration'?"."""

from __future__ import annotations

import re
from typing import Any

from buffkit.content.source import spell_path
from buffkit.editor.model.survey import Definition
from buffkit.errors import Problem

_ADVICE = "; did you mean '"


def correction(definition: Definition, problem: Problem) -> tuple[str, Any] | None:
    """The suggested name, and the definition's value with that name in it. `None` if there is nothing to take."""
    complaint, _, advice = problem.message.partition(_ADVICE)
    quoted = re.findall(r"'([^']+)'", complaint)
    if not advice or not quoted:
        return None
    wrong, right = quoted[-1], advice.partition("'?")[0]
    value = _at(definition.value, problem.path.removeprefix(spell_path(definition.path)), wrong, right)
    return None if value == definition.value else (right, value)


def _at(value: Any, path: str, wrong: str, right: str) -> Any:
    """`path` is what is left of the problem's path, such as `.on.hit[0]`. Keys may hold dots, so the longest counts."""
    steps = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    spelt = {step: f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps}
    ahead = [step for step in steps if f"{path}.".startswith((f"{spelt[step]}.", f"{spelt[step]}["))]
    if not ahead:
        return _replaced(value, wrong, right)
    step = max(ahead, key=lambda step: len(spelt[step]))
    rest = path.removeprefix(spelt[step])
    if isinstance(value, list):
        return [_at(item, rest, wrong, right) if index == step else item for index, item in enumerate(value)]
    key = step if rest else _replaced(step, wrong, right)
    return value | {step: _at(value[step], rest, wrong, right)} if key == step else _rekeyed(value, step, str(key))


def _replaced(value: Any, wrong: str, right: str) -> Any:
    if isinstance(value, dict):
        return _rekeyed(value, wrong, right)
    if isinstance(value, list):
        return [_replaced(item, wrong, right) for item in value]
    return re.sub(rf"(?<!\w){re.escape(wrong)}(?!\w)", lambda _: right, value) if isinstance(value, str) else value


def _rekeyed(value: dict[str, Any], old: Any, new: str) -> dict[str, Any]:
    """Nothing changes if the new key is taken, as its value would be lost."""
    return value if new in value else {new if key == old else key: item for key, item in value.items()}
