"""Giving disconnected actions their spelling and comments back when they are connected again.

A disconnected action leaves the file, and the layout keeps it as plain data. So the layout also keeps `uncut`, the
definition's text from before the cut, and connecting patches that text in place of the present one.
"""

from __future__ import annotations

import re
from functools import partial
from typing import Any

from buffkit.authoring.tree import Unreadable
from buffkit.editor.edits.graph import LOOSE, Graph
from buffkit.editor.edits.text_changes import DefinitionChange, with_changes
from buffkit.editor.model.survey import Definition
from buffkit.editor.text.merging import comments_changed, merged
from buffkit.editor.text.patching import is_json, read_documents, rewrite
from buffkit.editor.text.refusal import RefusedError
from buffkit.editor.text.spans import column, json_spans, line_end, yaml_spans


def uncut_text(definition: Definition) -> str:
    text, start, end = _locate(definition)
    return text[start:end]


def _locate(definition: Definition) -> tuple[str, int, int]:
    """The text of its fragment, and the part from after its name to the end of its last comment."""
    fragment = definition.fragment
    text = fragment.header + fragment.text
    span = (json_spans if is_json(fragment.file) else yaml_spans)(text)[definition.document]
    for step in definition.path:
        pairs = zip(span.children[::2], span.children[1::2], strict=False)
        found = next(((key, value) for key, value in pairs if key.text == step), None)
        if found is None:
            # It is there through an alias or a merge key.
            return text, 0, 0
        is_block, (key, span) = span.is_block, found
    if not is_block:
        return text, key.end, span.end
    inner_comments = re.compile(rf"(?:\n++ {{{column(text, key.start) + 1},}}#.*)*+")
    match = inner_comments.match(text, line_end(text, span.end))
    return text, key.end, match.end() if match else span.end


def reconnected(texts: dict[str, str], definition: Definition, graph: Graph, uncut: str) -> dict[str, str] | None:
    """The file with the graph's actions in it, or `None` if the old text cannot be used any more."""
    fragment, file = definition.fragment, definition.fragment.file
    text, start, end = _locate(definition)
    old = text[:start] + uncut + text[end:]

    def patched(text: str, value: Any) -> str:
        change = DefinitionChange(definition, definition.name, value)
        return rewrite(file, text, definition.document, partial(with_changes, [change]))

    try:
        was: Any = read_documents(file, old, [])[definition.document].data
        value = _spelt_as_before(graph, was[definition.section][definition.name])
        mine = patched(old, value)
        # The text may have been edited by hand since the cut.
        new = merged(patched(old, definition.value), mine, text)
        lost, gained = comments_changed(text, mine)
        if new is None and lost - gained:
            return None
        new = patched(new or mine, value).removeprefix(fragment.header)
    except (Unreadable, RefusedError, LookupError, TypeError):
        return None
    return {file: texts[file][: fragment.start] + new + texts[file][fragment.start + len(fragment.text) :]}


def _spelt_as_before(graph: Graph, was: Any) -> dict[str, Any]:
    """Cutting can change a shorthand, such as one action in place of a list. The same wiring gets the old one back."""
    value = graph.to_value()
    before = Graph(graph.language, graph.record, was if isinstance(was, dict) else {}, {})
    if _wiring(before) != _wiring(graph):
        return value
    value |= {entry.home: was[entry.home] for entry in before.entries}
    return dict(was) if value == was else value


def _wiring(graph: Graph) -> dict[str, object]:
    return {
        address: {key: item for key, item in node.fields.items() if key not in node.branches} or node.name or node.was
        for address, node in graph.nodes().items()
        if not address.startswith(LOOSE)
    }
