"""Search in everything that a definition holds: its name, fields, actions, tags and formulas."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from buffkit.content.references import singular
from buffkit.content.source import Path, spell_path
from buffkit.editor.model.language import SENDERS
from buffkit.editor.model.survey import Definition, Survey, remembered
from buffkit.editor.text.yaml_values import spell_inline


def search(survey: Survey, query: str) -> dict[str, dict[str, Any]]:
    """By section and name, the definitions that hold every word. Each has the first field that holds a word, if any."""
    words = query.casefold().split()
    found: dict[str, dict[str, Any]] = {}
    for section, definitions in survey.sections.items():
        for name, definition in definitions.items():
            everything = _all_text(definition)
            if all(word in everything for word in words):
                wanted = [word for word in words if word not in name.casefold()]
                found.setdefault(section, {})[name] = _first_match(definition, wanted)
    _add_users(survey, words, found)
    return found


def _add_users(survey: Survey, words: list[str], found: dict[str, dict[str, Any]]) -> None:
    """A tag also finds what sets off the definitions that give it, so "fire" finds the ability behind a fiery area."""
    doers = [each for section in (*SENDERS, "macros") for each in survey.sections[section].values()]
    givers = [each for each in doers if all(word in " ".join(each.entry.given_tags) for word in words)]
    users: dict[tuple[str, str], list[Definition]] = {}
    for user in doers if givers else ():
        for mention in user.entry.mentions:
            users.setdefault((mention.section, mention.name), []).append(user)
    for giver in givers:
        for user in users.pop((giver.section, giver.name), ()):
            way = {"text": f"through the {singular(giver.section)} {giver.name}"}
            found.setdefault(user.section, {}).setdefault(user.name, way)
            givers.append(user)


@remembered
def _all_text(definition: Definition) -> str:
    return "\n".join([definition.name, *(text for _, text in _fields(definition.value, ()))]).casefold()


def _first_match(definition: Definition, words: list[str]) -> dict[str, str]:
    for path, text in _fields(definition.value, ()) if words else ():
        if any(word in text.casefold() for word in words):
            return {"path": spell_path((*definition.path, *path)), "text": text[:200]}
    return {}


def _fields(value: Any, path: Path) -> Iterator[tuple[Path, str]]:
    """Each key, with its value if that is a scalar or a list of scalars."""
    label = f"{path[-1]}: " if path and isinstance(path[-1], str) else ""
    if isinstance(value, dict) or (isinstance(value, list) and any(isinstance(item, dict) for item in value)):
        if label:
            yield path, str(path[-1])
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _fields(item, (*path, key))
    else:
        yield path, label + (value if isinstance(value, str) else spell_inline(value))
