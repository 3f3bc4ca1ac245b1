"""A fingerprint of what content says, whatever files, folders or dicts it came from."""

from __future__ import annotations

import hashlib
import json

from buffkit.content.forms import Verbs, normal_definitions
from buffkit.content.source import Document, Written

# These change no rule.
_IGNORED = ("scenarios", "format", "$schema")


def digest(documents: list[Document], verbs: Verbs) -> str:
    sections = normal_definitions(documents, verbs)
    rules = sections.pop("rules", [])
    named = [(section, sorted(entries)) for section, entries in sections.items() if section not in _IGNORED]
    return fingerprint([sorted(named), rules])


def digest_as_written(documents: list[Document]) -> str:
    """The digest that older saves and recordings hold, in which shorthands and the order of fields count."""
    definitions: dict[str, object] = {}
    rules: list[object] = []
    for document in documents:
        for section in Written(document, (), document.data).entries():
            if section.key == "rules":
                rules += (
                    [section.value] if isinstance(section.value, dict) else [item.value for item in section.items()]
                )
            elif section.key not in _IGNORED:
                definitions |= {f"{section.key}.{entry.key}": entry.value for entry in section.entries()}
    return fingerprint([sorted(definitions.items()), rules])


def fingerprint(data: object) -> str:
    return hashlib.sha256(json.dumps(_with_whole_numbers(data), default=str).encode()).hexdigest()[:16]


def _with_whole_numbers(value: object) -> object:
    """JSON tools write 4.0 as 4, and it is the same number."""
    if isinstance(value, dict):
        return {key: _with_whole_numbers(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_with_whole_numbers(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
