"""Putting changed definitions into the text of their files."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass
from functools import partial
from typing import Any

from buffkit.editor.model.fragments import Fragment
from buffkit.editor.model.language import ROSTERS
from buffkit.editor.model.survey import Definition
from buffkit.editor.model.workspace import Workspace
from buffkit.editor.text.patching import is_json, rewrite, spell_section
from buffkit.editor.text.refusal import RefusedError
from buffkit.editor.text.yaml_values import same


@dataclass(frozen=True, slots=True)
class DefinitionChange:
    """A definition's next name and value. With no name, it is deleted."""

    definition: Definition
    name: str | None
    value: Any = None


def change_texts(texts: dict[str, str], changes: list[DefinitionChange]) -> dict[str, str]:
    """The new text of each file that changes."""
    groups: dict[tuple[str, int, int], list[DefinitionChange]] = {}
    for change in changes:
        definition = change.definition
        if definition.is_from_table:
            raise RefusedError(f"{definition.name} comes from a spreadsheet: change it at {definition.place.position}.")
        groups.setdefault((definition.fragment.file, definition.fragment.start, definition.document), []).append(change)
    changed: dict[str, str] = {}
    # From the bottom up, so that the fragments still to come stay where they are.
    for (file, start, document), group in sorted(groups.items(), reverse=True):
        text, fragment = changed.get(file, texts[file]), group[0].definition.fragment
        old = text if fragment.is_whole else fragment.text
        if group[0].name is None and (
            fragment.header or (not fragment.is_whole and group[0].definition.section in ROSTERS)
        ):
            new = _without_its_definition(old, text[:start])
        else:
            new = rewrite(file, fragment.header + old, document, partial(with_changes, group)).removeprefix(
                fragment.header
            )
        changed[file] = text[:start] + new + text[start + len(old) :]
    return changed


def with_changes(changes: list[DefinitionChange], data: dict[str, Any]) -> dict[str, Any]:
    data = dict(data)
    for change in changes:
        section, old = change.definition.section, change.definition.name
        if section not in ROSTERS:
            pairs = [
                (change.name, change.value) if key in (old, change.name) else (key, value)
                for key, value in data[section].items()
            ]
            data[section] = {key: value for key, value in pairs if key is not None}
        elif change.name is None:
            data.pop(section, None)
        else:
            data[section] = change.value
    return data


def _own_lines(text: str) -> str:
    """A fragment without the comments after its definition, which belong to whatever is next."""
    indent = len(text) - len(text.lstrip(" "))
    lines = text.splitlines(keepends=True)
    last = max(number for number, line in enumerate(lines) if not re.match(rf"\s*$| {{0,{indent}}}#", line))
    return "".join(lines[: last + 1])


def _without_its_definition(text: str, before: str) -> str:
    rest = text[len(_own_lines(text)) :]
    return rest.removeprefix("\n") if before.endswith("\n\n") else rest


def add_definition(file: str, text: str, fragments: list[Fragment], section: str, name: str, value: Any) -> str:
    """After the last of these fragments that is in its section, or else in a new section."""

    def with_it(data: Any) -> Any:
        if not isinstance(data or {}, dict) or not isinstance((data or {}).get(section) or {}, dict):
            raise RefusedError(f"Fix {file} first: its {section} are not a map of names.")
        data = data or {}
        return {**data, section: value if section in ROSTERS else {**(data.get(section) or {}), name: value}}

    if not all(fragment.parsed.is_readable for fragment in fragments):
        raise RefusedError(f"Fix {file} first: it cannot be read.")
    documents = [
        (fragment, index, each) for fragment in fragments for index, each in enumerate(fragment.parsed.written)
    ]
    having = [found for found in documents if isinstance(found[2].data, dict) and section in found[2].data]
    if having or (documents and documents[0][0].is_whole):
        fragment, index, _ = (having or documents)[-1]
        new = rewrite(file, fragment.header + fragment.text, index, with_it).removeprefix(fragment.header)
        return text[: fragment.start] + new + text[fragment.start + len(fragment.text) :]
    if is_json(file):
        return rewrite(file, "{}\n", 0, with_it)
    return (text.rstrip("\n") + "\n\n" if text.strip() else "") + spell_section(section, with_it(None)[section])


def moved_texts(workspace: Workspace, definition: Definition, file: str) -> dict[str, str]:
    """Both files, once a definition has gone to another. Between YAML blocks it goes as written, with its comments."""
    source, section, name = definition.fragment, definition.section, definition.name
    texts = change_texts(workspace.now.texts, [DefinitionChange(definition, None)])
    text = workspace.now.texts[file]
    text = add_definition(file, text, workspace.fragments(file), section, name, definition.value)
    added = [
        each for each in workspace.fragments(file, text) if [entry.name for entry in each.parsed.entries] == [name]
    ]
    target = next((each for each in added if each.header == source.header != ""), None)
    if target is None:
        return texts | {file: text}
    left, own = texts[source.file], _own_lines(source.text)
    margin = source.text[: len(source.text) - len(source.text.lstrip(" "))]
    top = source.start
    while top and left.startswith(margin + "#", above := left.rfind("\n", 0, top - 1) + 1):
        top = above
    block = re.sub(rf"(?m)^{margin}", "", left[top : source.start] + own).removesuffix("\n") + "\n"
    block = textwrap.indent(block, target.text[: len(target.text) - len(target.text.lstrip(" "))])
    written = text[: target.start] + block + text[target.start + len(_own_lines(target.text)) :]
    entries = [entry for each in workspace.fragments(file, written) for entry in each.parsed.entries]
    if not any((each.section, each.name) == (section, name) and same(each.value, definition.value) for each in entries):
        return texts | {file: text}
    return {source.file: left[:top] + left[source.start :], file: written}
