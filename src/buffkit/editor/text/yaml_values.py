"""Plain values as the YAML that a designer would write, and back."""

from __future__ import annotations

import json
import math
import re
import textwrap
from contextlib import suppress
from functools import lru_cache

from buffkit.authoring.tree import Unreadable, to_document
from buffkit.authoring.yaml_reader import read_yaml
from buffkit.errors import Problem
from buffkit.schema.kinds import BROKEN

_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_NUMERAL = re.compile(r"-?\d+(\.\d+)?")


def read_value(text: str) -> object:
    """What loading would make of some YAML. Raises `Unreadable`."""
    problems: list[Problem] = []
    roots = read_yaml(text, lambda mark, message: problems.append(Problem(message)))
    value = to_document("", roots[0], problems).data if roots else None
    if problems or len(roots) > 1:
        raise Unreadable(problems[0].message if problems else "this is more than one value")
    return value


@lru_cache(maxsize=4096)
def _may_be_plain(text: str, in_flow: bool) -> bool:
    if not text.isprintable() or text == "<<" or (in_flow and re.search(r"[,\[\]{}]", text)):
        return False
    try:
        return read_value(f"{{{text}: {text}}}" if in_flow else f"{text}: {text}") == {text: text}
    except Unreadable:
        return False


def quoted(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))


def spell_key(key: str, in_flow: bool) -> str:
    # Keys are always read as text, so a curve's numbers need no quotes.
    return key if _NUMERAL.fullmatch(key) or _may_be_plain(key, in_flow) else quoted(key)


def spell_scalar(value: object, in_flow: bool) -> str:
    if isinstance(value, str):
        return value if _may_be_plain(value, in_flow) else quoted(value)
    if isinstance(value, float) and not math.isfinite(value):
        return str(value).replace("inf", ".inf").replace("nan", ".nan")
    return "null" if value is BROKEN else json.dumps(value)


def spell_inline(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{spell_key(key, True)}: {spell_inline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(spell_inline, value)) + "]"
    return spell_scalar(value, True)


def reworded(written: str, old: str, new: str) -> str | None:
    """A text of several lines with its line breaks where they were, if it can say the new thing in its old style."""
    header, _, body = written.partition("\n")
    is_block = written.startswith(("|", ">"))
    head, body = (header + "\n", body) if is_block else ("", written)
    spelt, was, words = re.split(r"(\s+)", body.lstrip()), old.split(), new.split()
    margin = body[: len(body) - len(body.lstrip())]
    tries = []
    if len(spelt[::2]) == len(was) == len(words):
        spelt[::2] = [each.replace(a, b, 1) for each, a, b in zip(spelt[::2], was, words, strict=True)]
        tries.append(head + margin + "".join(spelt))
    if is_block:
        lines = new.rstrip("\n")
        lines = re.sub(r"\n+", r"\g<0>\n", lines) if header.startswith(">") else lines
        chomp = "" if new.endswith("\n") else "-"
        header = header[0] + chomp + header[1:].lstrip("+-")
        tries.append(header + "\n" + textwrap.indent(lines, margin.lstrip("\n")))
    for text in tries:
        with suppress(Unreadable):
            if read_value(f"it: {text}\n") == {"it": new}:
                return text
    return None


def wants_a_block(value: object) -> bool:
    """Short things stay on one line, as `{damage: 5, tags: [fire]}` does; a list of actions has a line for each."""
    if not isinstance(value, (dict, list)):
        return False
    inner = list(value.values()) if isinstance(value, dict) else value
    has_maps = any(isinstance(item, dict) for item in inner)
    return has_maps or any(map(wants_a_block, inner)) or len(spell_inline(value)) > 80


def same(first: object, second: object) -> bool:
    """Stricter than `==`: the order of keys counts, and 1 is not true."""
    return first is second or repr(first) == repr(second)
