"""A dict of the host's to a document: a copy, so that later changes to the dict do not reach the content."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Integral, Real

from buffkit import limits
from buffkit.authoring.tree import Unreadable, check_nesting, whole_characters
from buffkit.bridge.gameplay_tag import GameplayTag
from buffkit.content.source import Document, Path
from buffkit.errors import Problem, brief
from buffkit.schema.kinds import BROKEN


def read_dict(name: str, data: Mapping[str, object], problems: list[Problem]) -> Document:
    document = Document(name, None)
    count = 0

    def copy(value: object, path: Path) -> object:
        nonlocal count
        count += 1
        if count > limits.DICT_VALUES:
            raise Unreadable(f"it holds more than the limit of {limits.DICT_VALUES:,} values")
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, (str, GameplayTag)):
            return _text(value)
        if isinstance(value, (int, float, Real)):
            return _number(value)
        check_nesting(len(path) + 1)
        if isinstance(value, (list, tuple)):
            return [copy(item, (*path, index)) for index, item in enumerate(value)]
        if not isinstance(value, Mapping):
            return complain(path, f"content is plain data, and a {type(value).__name__} is not")
        copied: dict[str, object] = {}
        for key, item in value.items():
            text = _text(key)
            if isinstance(key, bool) or key is None:
                complain(
                    path, f"{key} cannot be a key; a YAML 1.1 reader makes this of 'on', so give load the file itself"
                )
            elif text in copied:
                complain((*path, text), f"{brief(text)} is repeated")
            else:
                copied[text] = copy(item, (*path, text))
        return copied

    def complain(path: Path, message: str) -> object:
        problems.append(Problem.at(document.place(path), message))
        return BROKEN

    document.data = copy(data, ())
    return document


def _text(value: object) -> str:
    # Not str() for a string: of an enum that is one, it gives the member's name and not its value.
    return whole_characters(str.__str__(value) if isinstance(value, str) else str(value))


def _number(value: Real | float) -> float:
    if not isinstance(value, (int, Integral)):
        return float(value)
    whole = int(value)
    return whole if abs(whole) < 10**300 else float("inf") * (1 if whole > 0 else -1)
