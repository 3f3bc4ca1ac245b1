"""Where each value of a YAML or JSON text begins and ends."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML, events

_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]|[^\s\[\]{},:"]+')
# Spaces, comments, anchors and tags.
_PREAMBLE = re.compile(r"(?:\s+|#.*|[&!]\S*)*+")
_COMMENT = re.compile(r"(?<=\s)#.*")
_COLON = re.compile(r"[ \t]*:?")


@dataclass(slots=True)
class Span:
    """`form` is scalar, alias, map or list. In a map the `children` alternate key and value."""

    form: str
    start: int
    end: int
    text: str = ""
    is_block: bool = False
    # Its own, or that of what an alias stands for.
    anchor: str | None = None
    children: list[Span] = field(default_factory=list)


def skip_preamble(text: str, index: int) -> int:
    match = _PREAMBLE.match(text, index)
    return match.end() if match else index


def line_end(text: str, index: int) -> int:
    end = text.find("\n", index)
    return len(text) if end < 0 else end


def column(text: str, index: int) -> int:
    return index - text.rfind("\n", 0, index) - 1


def comments_in(text: str, span: Span, start: int, end: int) -> list[tuple[str, bool]]:
    """Those in a stretch around a value, each with whether it has its line to itself."""
    scalars, pending = [], [span]
    while pending:
        each = pending.pop()
        pending += each.children
        if each.form == "scalar":
            # The first line of a block scalar can have a comment.
            scalars.append(
                range(line_end(text, each.start) if text.startswith(("|", ">"), each.start) else each.start, each.end)
            )
    found = []
    while match := _COMMENT.search(text, start, end):
        start = match.start() + 1
        if not any(match.start() in scalar for scalar in scalars):
            found.append((match[0], not text[match.start() - column(text, match.start()) : match.start()].strip()))
            start = match.end()
    return found


def json_spans(text: str) -> list[Span]:
    stack = [Span("list", 0, 0)]
    for match in _JSON_TOKEN.finditer(text):
        token = match.group()
        if token in ("]", "}"):
            stack.pop().end = match.end()
            continue
        span = Span({"{": "map", "[": "list"}.get(token, "scalar"), *match.span())
        stack[-1].children.append(span)
        if span.form != "scalar":
            stack.append(span)
        elif token.startswith('"'):
            span.text = json.loads(token)
    return stack[0].children


def yaml_spans(text: str) -> list[Span]:
    """One for each document. The text is known to be valid."""
    stack = [Span("list", 0, 0)]
    for event in YAML(typ="safe", pure=True).parse(text):
        if isinstance(event, events.CollectionEndEvent):
            span = stack.pop()
            span.end = span.children[-1].end if span.is_block else event.end_mark.index
        elif isinstance(event, events.NodeEvent):
            span = _span(text, event, stack[-1])
            span.anchor = event.anchor
            stack[-1].children.append(span)
            if isinstance(event, events.CollectionStartEvent):
                stack.append(span)
    return stack[0].children


def _span(text: str, event: Any, parent: Span) -> Span:
    start, end = event.start_mark.index, event.end_mark.index
    if isinstance(event, events.AliasEvent):
        return Span("alias", start, end)
    if isinstance(event, events.CollectionStartEvent):
        form = "map" if isinstance(event, events.MappingStartEvent) else "list"
        return Span(form, skip_preamble(text, start), end, is_block=not event.flow_style)
    if event.value or event.style:
        # The mark of a block scalar is past the empty lines that follow it.
        return Span("scalar", skip_preamble(text, start), start + len(text[start:end].rstrip()), event.value)
    if parent.form == "map" and len(parent.children) % 2:
        # The parser puts a value that is left out at whatever comes next.
        colon = _COLON.match(text, parent.children[-1].end)
        end = colon.end() if colon else end
    return Span("scalar", end, end)
