"""Every place where a definition names something else. One walk serves both "used by" and renaming."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from typing import Any, NamedTuple

from buffkit.content.tooltips import DESCRIBED_SECTIONS
from buffkit.definitions.inputs import RECOVERY_FROM
from buffkit.editor.model.language import KINDS, MAPS, SENDERS, SEQUENCES, Language, entry_kind, kind_for
from buffkit.formula.syntax import TOKEN, is_name
from buffkit.schema import kinds
from buffkit.schema.common import BY_FORMULA, HANDLER, is_long_handler
from buffkit.schema.figures import FAMILIES, FIGURES
from buffkit.schema.kinds import Kind, Record
from buffkit.schema.sections import BOUNDS, OWN_FIGURE
from buffkit.tags import fold

# Stats and pools share their names, as formulas do not tell them apart.
NUMBERS = "stats"
TESTED, GIVEN, EFFECT_ID, ANY_NAME = "tested tag", "given tag", "effect id", "name"

# A text in quotes that is a key of a lookup, and a `.name` or `.team` that is one. Both say which lookup, and how deep.
LOOKUP_KEY, KEYED_BY = "lookup key", "keyed by"
# Any other text in quotes. It may be a name, but nothing shows that it is.
QUOTED = "quoted"
# The action `walk`, which reads the stat `speed` without naming it.
WALKS = "walks"

_LITERALS = {"stat": NUMBERS, "ability": "abilities", "curve": "curves", "lookup": "lookups"}
_SECTIONS = {"pools": NUMBERS, "emitted": "events"}
_FIGURE_PARTS = {**{one: section for section, one in SENDERS.items()}, "source": ANY_NAME, "pool": NUMBERS}
_FIGURE_PARTS |= {"team": "teams", "actor": "actors"}
# In a formula: a figure's path, bare or as the argument of `figure()`.
_FIGURE_PATH = re.compile(rf"""((?<![\w.'"])(?:{"|".join(sorted(FAMILIES))})(?:\.\w+)+|(?<=figure\(['"])[^'"]+)""")
_TEAM_FIELDS = ("team", "allies", "neutral")
# The senders that a field's or a function's tag can match, where it is not all of them.
_MATCHES = {
    **dict.fromkeys(("remove", "immune", "blocked_by", "buff", "buffs", "stacks_of"), "effects"),
    **dict.fromkeys(("remaining", "suppress"), "effects"),
    **dict.fromkeys(("recharge", "abilities", "cancels"), "abilities"),
    "projectiles": "projectiles",
    "areas": "areas",
}
_ACTORS = ("owner", "caster", "target", "source", "recipient", "summoner")
_GIVES_SENDERS = re.compile(r"\s*((first|pick)\(\s*)?(buffs?|projectiles|areas)\(|.*\bevent\.(sender|buff)\s*$")
_BRACES = re.compile(r"\{\{|\{([^{}]*)\}")


class Mention(NamedTuple):
    """`within` is the section whose senders a tag is tested on, or in which an event is heard."""

    section: str
    name: str
    within: str = ""


# It gives the name to write in place of the one mentioned, if any.
Visit = Callable[[Mention], str | None]


def mentions_in(language: Language, section: str, value: object) -> set[Mention]:
    found: set[Mention] = set()
    Mentions(language, section, found.add).walk(KINDS[section], value)
    return found


class Mentions:
    def __init__(self, language: Language, section: str, visit: Visit) -> None:
        self.language = language
        self.section = section
        self.visit = visit
        # In an actor, a stat or a pool, a bare name is a stat or a pool.
        self.in_actor = section in ("stats", "pools")
        # Names whose fields are vars, whatever stat has the same name.
        self.senders = {"this", "new", "event", "sender", "buff", "merge", "channel", "lockout"}
        # A scenario's own actors, whose names hide those of definitions.
        self.cast: Container[str] = ()
        # Inside `{name: formula}`: what a text in quotes is the name of.
        self.naming = ""

    def walk(self, kind: Kind, value: Any, field: str = "") -> Any:
        """The value with the new names in it. The old one is left as it is."""
        if kind_for(kind, value) is BY_FORMULA:
            return self.by_formula(kind.section if isinstance(kind, kinds.Ref) else GIVEN, value)
        kind = kind_for(kind, value)
        if isinstance(kind, Record):
            return self.record(kind, value)
        if isinstance(kind, SEQUENCES):
            return [self.action(item) for item in value] if isinstance(value, list) else self.action(value)
        if isinstance(kind, kinds.Many) and not isinstance(value, list):
            return self.walk(kind.item, value, field)
        if isinstance(value, dict):
            return self.map(kind, value) if isinstance(kind, (*MAPS, kinds.Handlers)) else value
        if isinstance(value, list):
            return [self.walk(kind, item, field) for item in value]
        return self.scalar(kind, value, field) if type(value) in (str, int) else value

    def by_formula(self, section: str, value: dict[str, Any]) -> Any:
        self.naming = section
        walked = self.record(BY_FORMULA, value)
        self.naming = ""
        return walked

    def scalar(self, kind: Kind, value: str | int, field: str) -> str | int:
        name = str(value)
        match kind:
            case kinds.Ref(section="effects") if isinstance(value, int):
                return self.named("effects", name, "") or self.named(EFFECT_ID, name, "") or value
            case kinds.Ref() | kinds.Leveled():
                return self.named(kind.section, name, "") or value
            case kinds.Tag():
                if (field, name) == ("cancels", "recovery"):
                    return value
                if field == "cancels" and name.startswith(RECOVERY_FROM):
                    return RECOVERY_FROM + str(self.scalar(kind, name.removeprefix(RECOVERY_FROM), field))
                return self.named(GIVEN if kind.given else TESTED, name, _MATCHES.get(field, "")) or value
            case kinds.Anything() if field == "answers":
                self.named(QUOTED, name, "")
            case kinds.Word() if field in _TEAM_FIELDS:
                return self.named("teams", name, "") or value
            case kinds.Expr() if field == "team" and re.fullmatch(r"""(['"])[^'"]*\1""", name):
                team = self.named("teams", name[1:-1], "")
                return repr(team) if team else value
            case kinds.Expr() if kind is OWN_FIGURE and isinstance(value, str):
                pieces = enumerate(_FIGURE_PATH.split(value))
                return "".join(self.figure(piece) if index % 2 else self.formula(piece) for index, piece in pieces)
            case kinds.Expr() | kinds.Recipients() if isinstance(value, str):
                return value if value in getattr(kind, "words", ()) else self.formula(value)
        if field in ("description", "message") and isinstance(value, str) and self.section in DESCRIBED_SECTIONS:
            return _BRACES.sub(lambda braces: "{" + self.formula(braces[1]) + "}" if braces[1] else braces[0], value)
        return value

    def named(self, section: str, name: str, within: str) -> str | None:
        section = _SECTIONS.get(section, section)
        return self.visit(Mention(section, fold(name) if section in ("events", TESTED, GIVEN) else name, within))

    def record(self, record: Record, value: Any) -> Any:
        outside = self.in_actor, set(self.senders)
        self.in_actor |= record.name == "actor"
        if not isinstance(value, dict):
            value = self.walk(record.by_name[record.short].kind, value) if record.short else value
        else:
            if record.name == "for":
                self.note(str(value.get("as") or "it"), value.get("for"))
            if record.name == "scenario" and isinstance(value.get("actors"), dict):
                self.cast = value["actors"]
            fields = record.by_name
            value = {
                key: self.walk(fields[key].kind, item, key) if key in fields else item for key, item in value.items()
            }
        self.in_actor = outside[0]
        if record.name in ("for", HANDLER.name):
            self.senders = outside[1]
        return value

    def action(self, value: Any) -> Any:
        verb = self.language.verb_of(value)
        if verb == "walk":
            self.named(WALKS, "speed", "")
        return self.record(self.language.records[verb], value) if verb else value

    def note(self, local: str, formula: object) -> None:
        is_sender = isinstance(formula, str) and _GIVES_SENDERS.match(formula)
        (self.senders.add if is_sender else self.senders.discard)(local)

    def map(self, kind: Kind, value: dict[str, Any]) -> dict[str, Any]:
        walked = {}
        keys = kind.section if isinstance(kind, kinds.Leveled) else getattr(kind, "keys", "")
        for key, item in value.items():
            if isinstance(kind, kinds.Handlers):
                heard = self.record(HANDLER, item) if is_long_handler(item) else self.walk(kinds.Actions(), item)
                walked[self.named("events", key, self.section) or key] = heard
                continue
            new = self.walk(entry_kind(kind), item)
            if isinstance(kind, kinds.Locals):
                self.note(key, item)
            elif isinstance(kind, kinds.Writes) or keys == "formulas":
                if keys and isinstance(item, str) and key.endswith((".name", ".team")):
                    new = self.formula(f"{key} == {item}").rpartition(" == ")[2]
                key = self.formula(key)
            elif entry_kind(kind) is BOUNDS:
                key = self.figure(key)
            elif keys == "tags":
                key = self.named(GIVEN, key, "") or key
            elif keys == "ability tags":
                key = self.named(TESTED, key, "abilities") or key
            elif keys == "ability numbers" and key.startswith("cost."):
                pool = key.removeprefix("cost.")
                key = f"cost.{self.named(NUMBERS, pool, '') or pool}"
            elif keys in KINDS:
                key = self.named(keys, key, "") or key
            walked[key] = new
        return walked

    def figure(self, path: str) -> str:
        """A path such as `uptime.orc.burn`."""
        for shape in FIGURES:
            match = re.fullmatch(re.sub(r"<(\w+)>", r"(?P<\1>.+?)", shape.replace(".", r"\.")), path, re.DOTALL)
            for part, name in reversed(match.groupdict().items()) if match else ():
                if match and part in _FIGURE_PARTS and not (part == "actor" and name in self.cast):
                    new = self.named(_FIGURE_PARTS[part], name, "") or name
                    path = path[: match.start(part)] + new + path[match.end(part) :]
        return path

    def formula(self, text: str) -> str:
        tokens = list(TOKEN.finditer(text))
        words = [token[token.lastgroup or 0] for token in tokens]
        # For each open bracket: the function that it calls, and the number of the argument.
        calls: list[tuple[str, int]] = []
        # For each open call of `lookup`, by its place in `calls`: the lookup's name.
        lookups: dict[int, str] = {}
        closed, fragments, end = "", [], 0
        for index, (token, word) in enumerate(zip(tokens, words, strict=True)):
            before = [""] * 4 + words[:index] if index < 4 else words[index - 4 : index]
            after = [*words[index + 1 : index + 2], ""][0]
            new = None
            is_last_of_key = bool(calls) and calls[-1][0] == "lookup" and calls[-1][1] > 0 and after in (",", ")")
            level = f"{calls[-1][1] - 1} {lookups.get(len(calls))}" if is_last_of_key else ""
            if before[-2:] == ["lookup", "("]:
                lookups[len(calls)] = word[1:-1]
            if level and before[-1] == "." and word in ("name", "team"):
                self.named(KEYED_BY, word, level)
            elif word in ("(", "["):
                calls.append((before[-1] if word == "(" else "", 0))
            elif word in (")", "]") and calls:
                function = calls.pop()[0]
                closed = closed if function in ("first", "pick") and before[-1] == ")" else function
            elif word == "," and calls:
                calls[-1] = (calls[-1][0], calls[-1][1] + 1)
            elif token.lastgroup == "text":
                if level and before[-1] == ",":
                    new = self.named(LOOKUP_KEY, fold(word[1:-1]), level)
                else:
                    new = self.literal(word[1:-1], calls[-1] if calls else ("", 0), before, after)
                new = new and word[0] + new.replace("\\", "\\\\").replace(word[0], "\\" + word[0]) + word[0]
            elif before[-1] == "." and before[-2] in SENDERS and before[-3] != "." and after == ".":
                # As a description has it: `effects.burn.heat`.
                new = self.named(before[-2], word, "")
            elif is_name(word) and after != "(":
                on_sender = before[-2] in self.senders or (before[-2] == ")" and closed in _MATCHES)
                on_sender |= before[-3] == "." and before[-4] in (*SENDERS, "modify")
                if not on_sender if before[-1] == "." else self.in_actor:
                    new = self.named(NUMBERS, word, "")
            if new:
                fragments += [text[end : token.end() - len(word)], new]
                end = token.end()
        return "".join(fragments) + text[end:]

    def literal(self, text: str, call: tuple[str, int], before: list[str], after: str) -> str | None:
        text = re.sub(r"\\(.)", r"\1", text)
        function = self.language.extensions.functions.get(call[0])
        what = function.literals.get(call[1]) if function else None
        if what == "tag":
            on_actor = before[-2] in _ACTORS
            return self.named(TESTED, text, "effects" if on_actor else _MATCHES.get(call[0], ""))
        if what is not None:
            return self.named(_LITERALS.get(what, what), text, "")
        if before[-1] in ("==", "!=") and before[-3] == "." and before[-2] in ("name", "team"):
            return self.named("teams" if before[-2] == "team" else ANY_NAME, text, "")
        is_outcome = call[0] in ("", "pick", "first") and {before[-1], after}.isdisjoint(("==", "!=", "in"))
        return self.named(self.naming if self.naming and is_outcome else QUOTED, text, "")


def could_match(mention: Mention, section: str) -> bool:
    """Whether a tested tag is tried on the senders of a section."""
    return section in SENDERS and mention.within in ("", section)
