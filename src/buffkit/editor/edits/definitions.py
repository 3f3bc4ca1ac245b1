"""What a designer does to definitions. Each function is one step of the workspace's history."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import Any

from buffkit.content.references import singular
from buffkit.content.source import spell_path
from buffkit.editor.edits import fields, renaming, starters, wiring
from buffkit.editor.edits.graph import Graph, Node
from buffkit.editor.edits.reconnecting import reconnected, uncut_text
from buffkit.editor.edits.text_changes import DefinitionChange, add_definition, change_texts, moved_texts
from buffkit.editor.model.checks import Findings
from buffkit.editor.model.fragments import Fragment
from buffkit.editor.model.language import KINDS, ROSTERS, long_form
from buffkit.editor.model.layouts import key_of
from buffkit.editor.model.survey import Definition
from buffkit.editor.model.workspace import Workspace
from buffkit.editor.text.refusal import RefusedError
from buffkit.editor.text.yaml_values import same
from buffkit.errors import brief
from buffkit.schema.kinds import Record

_FIRST_FILE = "content.yaml"
_FILE_NAME = re.compile(r'[^._~<>:"|?*\s][^<>:"|?*]{0,100}')


def graph_of(workspace: Workspace, definition: Definition) -> Graph | None:
    kind, value = KINDS[definition.section], definition.value
    if not isinstance(kind, Record) or kind.short or not isinstance(value or {}, dict):
        return None
    layout = workspace.now.layouts.get(key_of(definition.section, definition.name), {})
    return Graph(workspace.language, kind, value or {}, layout)


def create(workspace: Workspace, section: str, name: str, file: str = "", starter: str = "") -> None:
    """By default in the file that has most of its kind. A starting point may bring other definitions along."""
    if section not in KINDS:
        raise RefusedError(f"There is no section {brief(section)}.")
    file = name if section in ROSTERS else file or home_of(workspace, section)
    texts: dict[str, str] = {}
    for kind, called, value in starters.build(workspace.survey, section, name, starter):
        home = home_of(workspace, kind) if kind != section and workspace.survey.sections[kind] else file
        texts |= _with_new(workspace, home, kind, called, value, text=texts.get(home))
    workspace.commit(f"Create {name}", texts)


def create_file(workspace: Workspace, name: str) -> str:
    """Returns its name, which gets `.yaml` if it has no ending."""
    if not workspace.is_folder:
        raise RefusedError("The editor was opened on one file. Open it on a folder to add more.")
    file = name.strip().replace("\\", "/")
    file += "" if PurePosixPath(file).suffix.lower() in (".yaml", ".yml", ".json", ".csv", ".tsv", ".xlsx") else ".yaml"
    if not file.lower().endswith((".yaml", ".yml")):
        raise RefusedError("A new file is YAML, so its name ends in .yaml or .yml.")
    if not file.isprintable() or not all(_FILE_NAME.fullmatch(part) for part in file.split("/")):
        raise RefusedError(
            'A name cannot be empty, hold any of <>:"|?*, or begin with a dot, an underscore or ~, which loading skips.'
        )
    if not workspace.holds(file):
        raise RefusedError(f"{file} leads out of {workspace.path}, and the editor writes only inside it.")
    # Undoing a new file after it was saved leaves it empty on disk.
    is_on_disk = os.path.lexists(workspace.folder / file) and workspace.saved.texts.get(file) != ""
    if is_on_disk or file.lower() in map(str.lower, workspace.now.texts):
        raise RefusedError(f"{file} is already there.")
    workspace.commit(f"Create {file}", {file: f"# {PurePosixPath(file).stem}\n"})
    return file


def move(workspace: Workspace, definition: Definition, file: str) -> None:
    _check_is_open(workspace, file)
    if definition.section in ROSTERS:
        raise RefusedError(f"The {definition.section} belong to their file, and cannot be moved.")
    if file == definition.fragment.file:
        raise RefusedError(f"{definition.name} is already in {file}.")
    workspace.commit(f"Move {definition.name} to {file}", moved_texts(workspace, definition, file))


def _check_is_open(workspace: Workspace, file: str) -> None:
    if file not in workspace.now.texts:
        raise RefusedError(f"{brief(file)} is not a YAML or JSON file of this content.")


def duplicate(workspace: Workspace, definition: Definition, name: str) -> None:
    section, value = definition.section, definition.value
    if isinstance(value, dict) and section == "effects":
        value = {key: held for key, held in value.items() if key != "id"}
    file = home_of(workspace, section) if definition.is_from_table else definition.fragment.file
    layout = workspace.now.layouts.get(key_of(section, definition.name), {})
    texts = _with_new(workspace, file, section, name, value, definition.fragment)
    workspace.commit(f"Duplicate {definition.name}", texts, {key_of(section, name): layout})


def home_of(workspace: Workspace, section: str) -> str:
    files = Counter(
        each.fragment.file for each in workspace.survey.sections[section].values() if not each.is_from_table
    )
    return max(sorted(workspace.now.texts), key=files.__getitem__, default=_FIRST_FILE)


def _with_new(
    workspace: Workspace,
    file: str,
    section: str,
    name: str,
    value: Any,
    beside: Fragment | None = None,
    text: str | None = None,
) -> dict[str, str]:
    """`text` is the file's, if this step has already changed it."""
    renaming.check_new_name(workspace.survey, section, name)
    if file != _FIRST_FILE or file in workspace.disk or not workspace.holds(file):
        _check_is_open(workspace, file)
    text = workspace.now.texts.get(file, "") if text is None else text
    fragments = [beside] if beside is not None and beside.file == file else workspace.fragments(file, text)
    return {file: add_definition(file, text, fragments, section, name, value)}


def delete(workspace: Workspace, definition: Definition) -> None:
    texts = change_texts(workspace.now.texts, [DefinitionChange(definition, None)])
    workspace.commit(f"Delete {definition.name}", texts, {key_of(definition.section, definition.name): {}})


def rename(workspace: Workspace, definition: Definition, name: str) -> str:
    """Returns what to tell the designer."""
    plan = renaming.Renaming(workspace.survey, definition, name)
    changes = plan.changes()
    texts = change_texts(workspace.now.texts, changes)
    errors = workspace.try_out(texts).errors
    if len(errors) > len(workspace.survey.errors):
        known = {problem.message for problem in workspace.survey.errors}
        first = next((problem for problem in errors if problem.message not in known), errors[0])
        raise RefusedError(f"It was not renamed, as that would make an error: {first}")
    graphs = {key: plan.layout(key.partition("/")[0], layout) for key, layout in workspace.now.layouts.items()}
    old, new = key_of(definition.section, definition.name), key_of(definition.section, name)
    workspace.commit(f"Rename {definition.name}", texts, graphs | {old: {}, new: graphs.get(old, {})})
    others = len(changes) - 1
    updated = f", and in {others} other definition{'s' * (others > 1)}" if others else ""
    return f"Renamed the {singular(definition.section)}{updated}. {plan.note.strip()}".strip()


def replace_text(workspace: Workspace, file: str, text: str) -> None:
    _check_is_open(workspace, file)
    workspace.commit(f"Type in {file}", {file: text.replace("\r\n", "\n").replace("\r", "\n")}, run=file)


def edit_field(
    workspace: Workspace, definition: Definition, address: str, path: Sequence[str | int], edit: fields.Edit
) -> None:
    """A field of the definition or, with an `address`, of one of its nodes."""
    label = f"Change {spell_path(tuple(path)) or 'the value'} in {definition.name}"
    if address:
        with rewiring(workspace, definition, label) as graph:
            edit_node(graph.node(address), path, edit)
    else:
        set_value(workspace, definition, label, edited(definition.section, definition.value, path, edit))


def edited(section: str, value: Any, path: Sequence[str | int], edit: fields.Edit) -> Any:
    value = fields.edit_at(KINDS[section], value, path, edit)
    return fields.blank(KINDS[section]) if value is fields.GONE else value


def edit_node(node: Node, path: Sequence[str | int], edit: fields.Edit) -> None:
    if node.record is None or not path or path[0] in node.branches:
        raise RefusedError("This has to be changed in the text.")
    node.fields = long_form(node.record, fields.edit_at(node.record, node.fields, path, edit)) or {}


def set_value(workspace: Workspace, definition: Definition, label: str, value: Any) -> None:
    workspace.commit(label, _with_value(workspace, definition, value))


def _with_value(workspace: Workspace, definition: Definition, value: Any) -> dict[str, str]:
    if same(value, definition.value) and not definition.is_from_table:
        return {}
    return change_texts(workspace.now.texts, [DefinitionChange(definition, definition.name, value)])


@contextmanager
def rewiring(workspace: Workspace, definition: Definition, label: str) -> Iterator[Graph]:
    """Whatever is done to the graph inside is written back as one step."""
    graph = graph_of(workspace, definition)
    if graph is None:
        raise RefusedError(f"{definition.name} has no events or actions.")
    was_under, were_there = _entries_above(graph), set(graph.nodes().values())
    yield graph
    value, is_under = graph.to_value(), _entries_above(graph)
    moved = {address: node for address, node in graph.nodes().items() if is_under.get(node) is not was_under.get(node)}
    texts = (
        {} if same(value, graph.value) and not definition.is_from_table else _with_value(workspace, definition, value)
    )
    if graph.uncut and any(node in were_there and node not in was_under for node in moved.values()):
        texts = reconnected(workspace.now.texts, definition, graph, graph.uncut) or texts
    if not graph.uncut and any(node not in is_under for node in moved.values()):
        graph.uncut = uncut_text(definition)
    _check_meaning(workspace, definition, graph, texts, list(moved))
    workspace.commit(label, texts, {key_of(definition.section, definition.name): graph.to_layout()})


def _entries_above(graph: Graph) -> dict[Node, Node]:
    return {node: entry for entry in graph.entries for node in wiring.reach(entry)}


def _check_meaning(
    workspace: Workspace, definition: Definition, graph: Graph, texts: dict[str, str], moved: list[str]
) -> None:
    """A bare word such as `cancel` has no field to correct, so where loading would refuse it, the wire is refused."""
    bare = [address for address in moved if workspace.language.is_bare(graph.node(address).name)]
    if not bare or not texts:
        return
    survey = workspace.try_out(texts)
    findings = Findings(survey, workspace.findings)
    changed = survey.find(definition.section, definition.name)
    nodes = Graph(workspace.language, graph.record, changed.value, {}).nodes()
    for node in (nodes[address] for address in bare if address in nodes):
        path = spell_path((definition.section, definition.name, *node.path, node.name))
        for problem in findings.of(changed):
            if problem.path == path and not problem.warning:
                raise RefusedError(f"{problem.message}.")
