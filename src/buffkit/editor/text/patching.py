"""Changing what a YAML or JSON text says, while leaving alone every character that the change does not need.

Whatever comes out is read again as loading would read it, so a patch either says exactly what was asked or is refused.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from buffkit.authoring.json_reader import read_json
from buffkit.authoring.tree import Unreadable, to_document
from buffkit.authoring.yaml_reader import read_yaml
from buffkit.content.source import Document
from buffkit.editor.text.refusal import RefusedError
from buffkit.editor.text.spans import Span, column, comments_in, json_spans, line_end, skip_preamble, yaml_spans
from buffkit.editor.text.yaml_values import quoted, reworded, same, spell_inline, spell_key, spell_scalar, wants_a_block
from buffkit.errors import Problem

# Sections and definitions always get lines of their own.
_OPEN_DEPTH = 2
_PASSES = 4
_LONGEST_LINE = 120
_ANCHOR = re.compile(r"&([^\s,\[\]{}]+)")
_ALIAS = re.compile(r"\*([^\s,\[\]{}]+)")


def read_documents(file: str, text: str, problems: list[Problem]) -> list[Document]:
    """Raises `Unreadable`."""
    if is_json(file):
        roots = read_json(text)
    else:
        roots = read_yaml(text, lambda mark, message: problems.append(Problem(message, file, *mark)))
    return [to_document(file, root, problems) for root in roots]


def is_json(file: str) -> bool:
    return file.lower().endswith(".json")


def rewrite(file: str, text: str, index: int, change: Callable[[Any], Any]) -> str:
    """Make document `index` of the text say `change(data)`. Doing the change twice must be like doing it once."""
    cause = "the way that it is written there, such as with an anchor or a merge key, is in the way"
    try:
        for attempt in range(_PASSES + 1):
            problems: list[Problem] = []
            old = read_documents(file, text, problems)[index].data
            new = change(old)
            if problems:
                raise Unreadable(problems[0].message)
            if attempt == 0:
                wanted, has_aliases = new, bool(re.search(r"[\s\[{,]\*\S", text))
            if same(old, new):
                # What an alias stands for may have changed along with it. Nothing else may.
                if has_aliases or _comparable(old) == _comparable(wanted):
                    return text
                break
            root = (json_spans if is_json(file) else yaml_spans)(text)[index]
            # An alias follows its anchor, so at first it is left to do so.
            patcher = _Patcher(text, is_json(file), root, old, keeps_aliases=attempt == 0)
            text = patcher.whole(new)
            text = patcher.without_stranded_aliases(text) or text
    except Unreadable as error:
        cause = error.message
    raise RefusedError(f"This change has to be made in the text of {file}: {cause}.")


def spell_section(section: str, value: object) -> str:
    return _Patcher("", False, Span("scalar", 0, 0), None, False).block({section: value}, 0, 0) + "\n"


@dataclass(slots=True)
class _Entry:
    """An item of a list or map. In a block, `lead` is the comment lines and empty lines above it."""

    key: Span | None
    span: Span
    old: Any
    start: int
    end: int
    lead: str = ""


class _Patcher:
    def __init__(self, text: str, as_json: bool, root: Span, old: Any, keeps_aliases: bool) -> None:
        self.text = text
        self.as_json = as_json
        self.root = root
        self.old = old
        self.keeps_aliases = keeps_aliases

    def whole(self, new: Any) -> str:
        root = self.root
        if _is_like(root, new):
            start, end, patched = self.patch(root, self.old, new, 0, in_flow=False)
        else:
            start, end = root.start, root.end
            patched = self.inline(new) if self.as_json else "\n" + self.block(new, 0, 0)
        return self.text[:start] + patched + self.text[end:]

    def without_stranded_aliases(self, patched: str) -> str | None:
        """If the patch took away an anchor that is in use: the text as it was, with those aliases written out."""
        if "*" not in patched:
            return None
        parts = list(self.walk(self.root, self.old))
        anchored = {span.anchor: old for span, old in parts if span.anchor and span.form != "alias"}
        lost = (anchored.keys() & _ALIAS.findall(patched)) - set(_ANCHOR.findall(patched))
        pieces, end = [], 0
        for span, _ in parts:
            if span.form == "alias" and span.anchor in lost:
                pieces += [self.text[end : span.start], spell_inline(anchored[span.anchor])]
                end = span.end
        return "".join(pieces) + self.text[end:] if pieces else None

    def patch(self, span: Span, old: Any, new: Any, depth: int, in_flow: bool) -> tuple[int, int, str]:
        """The stretch of text to replace, and what to put there."""
        if same(old, new) or (span.form == "alias" and self.keeps_aliases):
            return span.start, span.start, ""
        if not _is_like(span, new):
            return span.start, span.end, self.in_place_of(span, new, in_flow)
        entries = self.entries(span, old)
        if span.is_block:
            return self.patch_block(entries, old, new, depth)
        return span.start, span.end, self.patch_flow(span, entries, old, new, depth)

    def entries(self, span: Span, old: Any) -> list[_Entry]:
        children = span.children
        if span.form == "map":
            pairs = zip(children[::2], children[1::2], strict=True)
            found = [_Entry(key, value, old.get(key.text), key.start, value.end) for key, value in pairs]
        else:
            found = [_Entry(None, item, was, item.start, item.end) for item, was in zip(children, old, strict=True)]
        end = span.start
        for entry in found if span.is_block else []:
            entry.start = skip_preamble(self.text, end)
            entry.lead = self.text[end + 1 : entry.start].rstrip(" ") if end > span.start else ""
            end = entry.end = line_end(self.text, entry.end)
        return found

    def patch_block(self, entries: list[_Entry], old: Any, new: Any, depth: int) -> tuple[int, int, str]:
        start = entries[0].start
        indent = column(self.text, start)
        margin = " " * indent
        if self.text[start - indent : start] == margin and depth:
            top = start - indent
            while top and self.text.startswith(margin + "#", above := self.text.rfind("\n", 0, top - 1) + 1):
                top = above
            entries[0].lead, start = self.text[top : start - indent], top + indent
        pairs = _pair_up(entries, old, new)
        kept = {id(entry) for entry, _, _ in pairs}
        # The comments above an entry that goes may be about more than it, so they stay.
        orphans = ""
        for entry in entries:
            if id(entry) in kept:
                entry.lead, orphans = orphans + entry.lead, ""
            elif entry.lead.strip():
                orphans += entry.lead
        lines = []
        for source, key, value in pairs:
            if source is None:
                lines.append(margin + self.block_entry(key, value, indent, depth))
            else:
                lines.append(source.lead + margin + self.patch_entry(source, key, value, depth, indent))
        body = "\n".join([*lines, orphans.rstrip("\n")] if orphans else lines).lstrip("\n")
        return start, entries[-1].end, body.removeprefix(margin)

    def patch_flow(self, span: Span, entries: list[_Entry], old: Any, new: Any, depth: int) -> str:
        text = self.text
        gaps = [text[before.end : after.start] for before, after in pairwise(entries)]
        opening = text[span.start : entries[0].start]
        indent = opening[opening.rfind("\n") :] if "\n" in opening else ""
        usual = gaps[-1] if gaps and "#" not in gaps[-1] else "," + (indent or " ")
        parts = [opening]
        gap_after = {id(entry): gap for entry, gap in zip(entries, gaps, strict=False)}
        before = None
        pairs = _pair_up(entries, old, new)
        for position, (source, key, value) in enumerate(pairs):
            if position:
                parts.append(gap_after.get(id(before), usual))
            if source is None:
                parts.append(("" if key is None else self.key(key, True) + ": ") + self.inline(value))
            else:
                patched = self.patch_entry(source, key, value, depth, None)
                # A comma straight after the colon would make both a part of the key.
                is_open = patched.endswith(":") and position + 1 < len(pairs)
                parts.append(patched + " " * is_open)
            before = source
        patched = "".join(parts) + text[entries[-1].end : span.end]
        # A lone pair in a list, as in `[damage: 5]`, needs no braces until it gets another.
        return "{" + patched + "}" if span.form == "map" and not opening and len(pairs) > 1 else patched

    def patch_entry(self, entry: _Entry, key: str | None, new: Any, depth: int, indent: int | None) -> str:
        """`indent` is that of the block that it is in, if it is in one."""
        text, span = self.text, entry.span
        head, at = "", entry.start
        if entry.key is not None and key is not None and key != entry.key.text:
            head, at = text[at : entry.key.start] + self.key(key, indent is None), entry.key.end
        is_kept = same(entry.old, new) or _is_like(span, new) or (span.form == "alias" and self.keeps_aliases)
        is_kept &= not (self.outgrows_its_line(entry, new) or self.takes_in_comments(entry, new))
        if indent is not None and not is_kept and (span.is_block or self.needs_lines(new, depth + 1)):
            return self.reshaped(entry, key, new, depth, indent)
        start, end, patched = self.patch(span, entry.old, new, depth + 1, in_flow=indent is None)
        if span.start == span.end and patched:
            patched = (" " if text[start - 1] in ":-" else ": ") + patched
        return head + text[at:start] + patched + text[end : entry.end]

    def outgrows_its_line(self, entry: _Entry, new: Any) -> bool:
        """A map or list on one line opens up when it gets its first list of actions, or one key too many."""
        span = entry.span
        if (
            span.is_block
            or not _is_like(span, new)
            or same(entry.old, new)
            or "&" in self.text[entry.start : span.start]
        ):
            return False
        written, before, after = self.text[span.start : span.end], spell_inline(entry.old), spell_inline(new)
        width = column(self.text, span.start) + len(written)
        has_more_keys = after.count(": ") > before.count(": ")
        grows_too_long = has_more_keys and width <= _LONGEST_LINE < width + len(after) - len(before)
        return not re.search("[\n&]|<<", written) and (grows_too_long or ("[{" in after and "{" not in before[1:]))

    def takes_in_comments(self, entry: _Entry, new: Any) -> bool:
        """A map or list in brackets also opens up for an action that is moved into it with its comments."""
        span = entry.span
        if span.is_block or not _is_like(span, new) or same(entry.old, new):
            return False
        if re.search("&|<<", self.text[entry.start : span.end]):
            return False
        had = {repr(each) for each in _maps_in(entry.old)}
        moved = [self.written.get(repr(each)) for each in _maps_in(new) if repr(each) not in had]
        return any(comments_in(self.text, each, each.start, line_end(self.text, each.end)) for each in moved if each)

    def reshaped(self, entry: _Entry, key: str | None, new: Any, depth: int, indent: int) -> str:
        """An entry of a block whose value takes another shape. The comment on its first line stays there, and
        comments that have no place in the new shape come next.
        """
        span = entry.span
        aside = self.text[entry.start : span.start] if span.is_block else self.text[span.end : entry.end]
        comment = re.search(r"(?<![ \t])[ \t]+#.*", aside.partition("\n")[0])
        first, newline, rest = self.block_entry(key, new, indent, depth).partition("\n")
        first += comment[0] if comment and comment[0] not in first + rest else ""
        # With nothing left in it, the comments beside its items go with them.
        lines = [line for line, is_alone in comments_in(self.text, span, entry.start, entry.end) if new or is_alone]
        homeless = "".join(f"\n{' ' * (indent + self.step)}{line}" for line in lines if line not in first + rest)
        return first + homeless + newline + rest

    def in_place_of(self, span: Span, new: Any, in_flow: bool) -> str:
        quote = self.text[span.start : span.start + 1]
        written = self.text[span.start : span.end]
        if isinstance(new, str) and "\n" in written and (kept := reworded(written, span.text, new)):
            return kept
        if quote in ("|", ">"):
            comment = re.search(r"(?<![ \t])[ \t]+#.*", written.partition("\n")[0])
            return spell_inline(new) + (comment[0] if comment else "")
        # Quotes that the old value could have done without are the author's style, so they stay.
        is_style = isinstance(new, str) and spell_scalar(span.text, in_flow) == span.text
        if is_style and quote == '"':
            return quoted(new)
        if (
            quote == "'"
            and isinstance(new, str)
            and (is_style or spell_scalar(new, in_flow) != new)
            and _fits_single_quotes(new)
        ):
            return f"'{new}'"
        return self.inline(new) if in_flow or isinstance(new, (dict, list)) else spell_scalar(new, False)

    def key(self, key: str, in_flow: bool) -> str:
        return quoted(key) if self.as_json else spell_key(key, in_flow)

    def inline(self, value: Any) -> str:
        if self.as_json:
            return json.dumps(value, ensure_ascii=False)
        known = self.written.get(repr(value))
        is_inline = known is not None and not known.is_block and "\n" not in self.text[known.start : known.end]
        return self.text[known.start : known.end] if known and is_inline else spell_inline(value)

    def needs_lines(self, value: Any, depth: int) -> bool:
        if not isinstance(value, (dict, list)) or not value:
            return False
        known = self.written.get(repr(value))
        if known is not None and (known.is_block or "\n" not in self.text[known.start : known.end]):
            return known.is_block
        return wants_a_block(value) or (isinstance(value, dict) and depth <= _OPEN_DEPTH)

    def block(self, value: Any, indent: int, depth: int) -> str:
        """Its first line has no margin."""
        known = self.written.get(repr(value))
        if known is not None and known.is_block:
            margin = " " * column(self.text, known.start)
            return self.text[known.start : line_end(self.text, known.end)].replace("\n" + margin, "\n" + " " * indent)
        pairs = value.items() if isinstance(value, dict) else [(None, item) for item in value]
        return ("\n" + " " * indent).join(self.block_entry(key, item, indent, depth) for key, item in pairs)

    def block_entry(self, key: str | None, value: Any, indent: int, depth: int) -> str:
        head = "-" if key is None else spell_key(key, False) + ":"
        if self.needs_lines(value, depth + 1):
            step = 2 if key is None else self.step
            return (
                head
                + (" " if key is None else "\n" + " " * (indent + step))
                + self.block(value, indent + step, depth + 1)
            )
        if not isinstance(value, (dict, list)):
            return f"{head} {spell_scalar(value, False)}"
        known = self.written.get(repr(value)) if isinstance(value, dict) else None
        comment = re.match(r"[ \t]+#.*", self.text[known.end : line_end(self.text, known.end)]) if known else None
        return f"{head} {self.inline(value)}{comment[0] if comment else ''}"

    @cached_property
    def step(self) -> int:
        """The file's own indentation."""
        first = re.search(r"^ +(?=[^\s#-])", self.text, re.MULTILINE)
        return len(first[0]) if first else 2

    @cached_property
    def written(self) -> dict[str, Span]:
        """The maps and lists that are there, so that one that moves or is copied keeps its spelling and comments."""
        return {
            repr(old): span
            for span, old in self.walk(self.root, self.old)
            if span.children and not re.search(r"(^|[\s\[{,])[&*]\w", self.text[span.start : span.end])
        }

    def walk(self, span: Span, old: Any) -> Iterator[tuple[Span, Any]]:
        """Each value with what it says, in the order written. What a merge key holds says nothing by itself."""
        yield span, old
        for entry in self.entries(span, old) if span.children else ():
            if entry.key is None or entry.key.text != "<<":
                yield from self.walk(entry.span, entry.old)
            else:
                yield from ((each, None) for each in (entry.span, *entry.span.children) if each.form == "alias")


def _fits_single_quotes(text: str) -> bool:
    return text.isprintable() and "'" not in text


def _is_like(span: Span, new: Any) -> bool:
    """Whether the new value can be written by patching the items that are there."""
    return isinstance(new, dict if span.form == "map" else list) and bool(new) and bool(span.children)


def _comparable(value: Any) -> object:
    """Without the order of keys, or the line end that a block scalar gains when it is no longer last in its file."""
    if isinstance(value, dict):
        return {key: _comparable(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_comparable, value))
    return repr(value.rstrip("\n") if isinstance(value, str) else value)


def _maps_in(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _maps_in(item)


def _pair_up(entries: list[_Entry], old: Any, new: Any) -> list[tuple[_Entry | None, str | None, Any]]:
    """For each new item: the entry that it comes from, if any; its key; and its value."""
    wanted: list[tuple[str | None, Any]]
    if isinstance(new, dict):
        own = {entry.key.text: entry for entry in entries if entry.key is not None}
        wanted = [(key, item) for key, item in new.items() if key in own or key not in old or not same(old[key], item)]
        if "<<" in own:
            wanted.insert(0, ("<<", None))
            order = {key: position for position, key in enumerate(own)}
            wanted.sort(key=lambda pair: order.get(pair[0] or "", len(order)))
        sources = [own.get(key or "") for key, _ in wanted]
    else:
        wanted = [(None, item) for item in new]
        unused: dict[str, list[_Entry]] = {}
        for entry in entries:
            unused.setdefault(repr(entry.old), []).append(entry)
        sources = [twins.pop(0) if (twins := unused.get(repr(item))) else None for item in new]
    # What is new where something else has gone is that thing, changed or renamed.
    taken = {id(source) for source in sources}
    positions = {id(entry): position for position, entry in enumerate(entries)}
    following = 0
    for index, source in enumerate(sources):
        if source is None and following < len(entries) and id(entries[following]) not in taken:
            source = sources[index] = entries[following]
            taken.add(id(source))
        if source is not None:
            following = positions[id(source)] + 1
    return [(source, key, item) for source, (key, item) in zip(sources, wanted, strict=True)]
