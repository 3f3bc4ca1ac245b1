"""JSON to nodes. The standard library judges the syntax; this only adds the positions that it does not keep."""

from __future__ import annotations

import json
import re

from buffkit.authoring.tree import Node, TreeBuilder, Unreadable, too_deep, whole_characters

_TOKEN = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|[\[\]{}\n]|[^\s\[\]{},:"]+')


def _whole(digits: str) -> float:
    # Python refuses to read a very long integer, and no formula could use one.
    return int(digits) if len(digits) < 300 else float(digits)


def parse_json(text: str) -> object:
    try:
        return json.loads(text, parse_int=_whole)
    except json.JSONDecodeError as error:
        cause = error.msg[0].lower() + error.msg[1:]
        if text.startswith(("//", "/*", "#"), error.pos):
            cause = "it cannot hold comments"
        elif text.startswith(("]", "}"), error.pos) and text[: error.pos].rstrip().endswith(","):
            cause = "there is a trailing comma before this bracket"
        raise Unreadable(f"not valid JSON: {cause}", (error.lineno, error.colno)) from None
    except RecursionError:
        raise too_deep((1, 1)) from None


def read_json(text: str) -> list[Node]:
    if not text.strip():
        return []
    parse_json(text)
    builder = TreeBuilder()
    line, line_start = 1, 0
    for match in _TOKEN.finditer(text):
        token = match.group()
        mark = (line, match.start() - line_start + 1)
        if token == "\n":
            line, line_start = line + 1, match.end()
        elif token in "[{":
            builder.begin(mark, token == "{")
        elif token in "]}":
            builder.finish()
        else:
            value = json.loads(token, parse_int=_whole)
            if isinstance(value, str):
                token = value = whole_characters(value)
            builder.add(Node(mark, value, token))
    return builder.roots
