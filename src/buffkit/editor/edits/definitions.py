"""What a designer does to definitions. Each method is one step of the workspace's history."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from buffkit.content.references import singular
from buffkit.content.source import spell_path
from buffkit.editor.edits import fields, renaming, wiring
from buffkit.editor.edits.graph import Graph, Node
from buffkit.editor.edits.text_changes import DefinitionChange, add_definition, change_texts
from buffkit.editor.model.fragments import Fragment
from buffkit.editor.model.language import KINDS, ROSTERS, long_form
from buffkit.editor.model.survey import Definition
from buffkit.editor.model.workspace import Workspace
from buffkit.editor.text.refusal import RefusedError
from buffkit.editor.text.yaml_values import same
from buffkit.errors import brief
from buffkit.schema.kinds import Record

_FIRST_FILE = "content.yaml"
# What would be an error, or of no use, if it were left empty.
_STARTERS: dict[str, Any] = {
    "stats": 0,
    "curves": {"0": 0, "1": 1},
    "projectiles": {"speed": 10},
    "areas": {"radius": 3},
}


def layout_key(section: str, name: str) -> str:
    return f"{section}/{name}"


def graph_of(workspace: Workspace, definition: Definition) -> Graph | None:
    kind, value = KINDS[definition.section], definition.value
    if not isinstance(kind, Record) or kind.short or not isinstance(value or {}, dict):
        return None
    layout = workspace.now.layouts.get(layout_key(definition.section, definition.name), {})
    return Graph(workspace.language, kind, value or {}, layout)


def create(workspace: Workspace, section: str, name: str, file: str = "") -> None:
    """By default in the file that has most of its kind."""
    if section not in KINDS:
        raise RefusedError(f"There is no section {brief(section)}.")
    file = name if section in ROSTERS else file or home_of(workspace, section)
    value = _STARTERS.get(section, [] if section in ROSTERS else {})
    workspace.commit(f"Create {name}", _with_new(workspace, file, section, name, value))


def duplicate(workspace: Workspace, definition: Definition, name: str) -> None:
    section, value = definition.section, definition.value
    if isinstance(value, dict) and section == "effects":
        value = {key: held for key, held in value.items() if key != "id"}
    file = home_of(workspace, section) if definition.is_from_table else definition.fragment.file
    layout = workspace.now.layouts.get(layout_key(section, definition.name), {})
    texts = _with_new(workspace, file, section, name, value, definition.fragment)
    workspace.commit(f"Duplicate {definition.name}", texts, {layout_key(section, name): layout})


def home_of(workspace: Workspace, section: str) -> str:
    files = Counter(
        each.fragment.file for each in workspace.survey.sections[section].values() if not each.is_from_table
    )
    return max(sorted(workspace.now.texts), key=files.__getitem__, default=_FIRST_FILE)


def _with_new(
    workspace: Workspace, file: str, section: str, name: str, value: Any, beside: Fragment | None = None
) -> dict[str, str]:
    renaming.check_new_name(workspace.survey, section, name)
    texts = workspace.now.texts
    if file not in texts and (file != _FIRST_FILE or file in workspace.disk or not workspace.holds(file)):
        raise RefusedError(f"{brief(file)} is not a YAML or JSON file of this content.")
    fragments = [beside] if beside is not None and beside.file == file else workspace.fragments(file)
    return {file: add_definition(file, texts.get(file, ""), fragments, section, name, value)}


def delete(workspace: Workspace, definition: Definition) -> None:
    texts = change_texts(workspace.now.texts, [DefinitionChange(definition, None)])
    workspace.commit(f"Delete {definition.name}", texts, {layout_key(definition.section, definition.name): {}})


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
    old, new = layout_key(definition.section, definition.name), layout_key(definition.section, name)
    workspace.commit(f"Rename {definition.name}", texts, graphs | {old: {}, new: graphs.get(old, {})})
    others = len(changes) - 1
    updated = f", and in {others} other definition{'s' * (others > 1)}" if others else ""
    return f"Renamed the {singular(definition.section)}{updated}. {plan.note.strip()}".strip()


def replace_text(workspace: Workspace, file: str, text: str) -> None:
    if file not in workspace.now.texts:
        raise RefusedError(f"{brief(file)} is not a YAML or JSON file of this content.")
    workspace.commit(f"Type in {file}", {file: text.replace("\r\n", "\n").replace("\r", "\n")}, run=file)


def edit_field(
    workspace: Workspace,
    definition: Definition,
    address: str,
    path: Sequence[str | int],
    edit: fields.Edit,
    run: str = "",
) -> None:
    """A field of the definition or, with an `address`, of one of its nodes."""
    label = f"Change {spell_path(tuple(path)) or 'the value'} in {definition.name}"
    if not address:
        kind = KINDS[definition.section]
        value = fields.edit_at(kind, definition.value, path, edit)
        value = fields.blank(kind) if value is fields.GONE else value
        workspace.commit(label, _with_value(workspace, definition, value), run=run)
        return
    with rewiring(workspace, definition, label, run) as graph:
        node = graph.node(address)
        if node.record is None or not path or path[0] in node.branches:
            raise RefusedError("This has to be changed in the text.")
        node.fields = long_form(node.record, fields.edit_at(node.record, node.fields, path, edit)) or {}


def _with_value(workspace: Workspace, definition: Definition, value: Any) -> dict[str, str]:
    if same(value, definition.value) and not definition.is_from_table:
        return {}
    return change_texts(workspace.now.texts, [DefinitionChange(definition, definition.name, value)])


@contextmanager
def rewiring(workspace: Workspace, definition: Definition, label: str, run: str = "") -> Iterator[Graph]:
    """Whatever is done to the graph inside is written back as one step."""
    graph = graph_of(workspace, definition)
    if graph is None:
        raise RefusedError(f"{definition.name} has no events or actions.")
    was_under = _entries_above(graph)
    yield graph
    value = graph.to_value()
    texts = (
        {} if same(value, graph.value) and not definition.is_from_table else _with_value(workspace, definition, value)
    )
    is_under = _entries_above(graph)
    moved = [address for address, node in graph.nodes().items() if is_under.get(node) is not was_under.get(node)]
    _check_meaning(workspace, definition, graph, texts, moved)
    workspace.commit(label, texts, {layout_key(definition.section, definition.name): graph.to_layout()}, run)


def _entries_above(graph: Graph) -> dict[Node, Node]:
    return {node: entry for entry in graph.entries for node in wiring.reach(entry)}


def _check_meaning(
    workspace: Workspace, definition: Definition, graph: Graph, texts: dict[str, str], moved: list[str]
) -> None:
    """A bare word such as `cancel` has nothing to mend, so where loading would refuse it, the wire is refused."""
    bare = [address for address in moved if workspace.language.is_bare(graph.node(address).name)]
    if not bare or not texts:
        return
    survey = workspace.try_out(texts)
    changed = survey.find(definition.section, definition.name)
    nodes = Graph(workspace.language, graph.record, changed.value, {}).nodes()
    for node in (nodes[address] for address in bare if address in nodes):
        path = spell_path((definition.section, definition.name, *node.path, node.name))
        for problem in survey.problems_of.get(changed, []):
            if problem.path == path and not problem.warning:
                raise RefusedError(f"{problem.message}.")
