"""Which section a table is, and which field each of its columns fills, going by the words that teams use."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from buffkit.actions.vocabulary import VERBS
from buffkit.authoring.suggestion.survey import SurveyedColumn
from buffkit.authoring.tables import section_named
from buffkit.authoring.tables.columns import SECTIONS_WITH_LEVELS
from buffkit.authoring.tables.headers import NAME, Headers, Names, Target
from buffkit.authoring.tables.mappings import header_key, value_key
from buffkit.authoring.tables.sheets import BadCell
from buffkit.schema import kinds

_SECTION_WORDS = {
    "effects": r"buff|effect|status|states?\b|aura|condition|状态|效果|狀態|状態|バフ|버프|эффект",
    "abilities": r"skill|abilit|spell|moves?\b|技能|スキル|스킬",
    "projectiles": r"projectile|bullet|missile|子弹",
    "actors": r"actor|monster|enem|unit|hero|character|npc|怪物|角色",
    "stats": r"stats?\b|attribute|属性",
}
_LEVEL, _ID = "level", "id"
# By field, the headers and labels that stand for it, as `_words` gives them. A section takes those that it has.
_FIELD_WORDS = {
    NAME: r"name|key|code|identifier|skill|名称|名稱|名字|名前?|이름|название|имя",
    _ID: r"id|编号|編號",
    _LEVEL: r"level|lv|lvl|rank|等级|等級|レベル|레벨|уровень",
    "title": r"title|displayname|label",
    "description": r"description|desc|tooltip|描述|说明|說明|説明|설명|описание",
    "meta.icon": r"icon(?:index|path|id|name)?|图标",
    "tags": r"tags?|标签",
    "duration": r"duration|dur|length|time|ms|lifetime|lasttime|(?:max)?turns|持续(?:时间|时长|回合)?|时长"
    r"|持[續続]時間|지속시간|длительность",
    "period": r"period|(?:tick)?interval|tick(?:time)?|(?:作用)?间隔(?:时间)?|周期",
    "merge.max_stacks": r"max(?:stack|layer)s?|stacks?(?:limit|max)?|(?:叠加)?(?:最大)?层数|叠加上限",
    "cooldown": r"cooldown|cd|cooltime|冷却(?:时间)?|冷卻(?:時間)?|クールダウン|쿨타임|перезарядка",
    "cast_time": r"cast(?:ing)?time|(?:施法|吟唱)时间",
    "range": r"(?:cast)?range|射程|施法距离",
    "speed": r"speed|速度",
    "do.damage": r"(?:base)?(?:damage|dmg)|伤害|傷害|ダメージ|데미지|урон",
    "do.heal": r"heal(?:ing)?|治疗",
    "stats.max_health": r"(?:max)?(?:hp|health)|生命值?",
    "base": r"base|default|initial|初始值|默认值",
}
_TIMES = ("duration", "period", "cooldown", "cast_time")
_AFFIXES = re.compile(
    r"^(?:buff|effect|skill|ability|spell|state|status|技能|效果|状态)(?=.)|\([^()]*\)$|(?<=..)(?:ms|secs?|seconds)$"
)
_MILLISECONDS = re.compile(r"(?:\b|_)(?i:ms)\b|[a-z]Ms\b|(?i:millis)|毫秒")


@dataclass(slots=True)
class Guess:
    """`rule` is the column's entry under `columns`. It is certain if the header is the field's own name."""

    rule: dict[str, Any]
    is_certain: bool = False
    notes: list[str] = field(default_factory=list)


def guess_section(names: list[str]) -> str | None:
    """From the names of the sheet and the file, in that order."""
    for name in names:
        matches = (section for section, words in _SECTION_WORDS.items() if re.search(words, name, re.IGNORECASE))
        if (section := section_named(name) or next(matches, None)) is not None:
            return section
    return None


def _words(text: str) -> list[str]:
    return [header_key(text), _AFFIXES.sub("", header_key(text))]


def _fields_called(text: str) -> list[str]:
    return [name for word in _words(text) for name, words in _FIELD_WORDS.items() if re.fullmatch(words, word)]


def suggests_a_field(header: str) -> bool:
    return bool(_fields_called(header))


def _numbers(column: SurveyedColumn) -> list[float] | None:
    """`None` unless every cell is a plain number."""
    keys = [value_key(cell) if isinstance(cell, str) else cell for cell in column.cells.values()]
    numbers = [key for key in keys if isinstance(key, (int, float)) and not isinstance(key, bool)]
    return numbers if len(numbers) == len(keys) else None


def pair_template(name: str, columns: list[SurveyedColumn]) -> dict[str, Any] | None:
    """For a chart with one row for each pair: two columns of keys that repeat, and one of values, after any id."""
    if len(columns) == 4 and _ID in _fields_called(columns[0].header):
        columns = columns[1:]
    if len(columns) != 3 or any({NAME, _LEVEL} & set(_fields_called(column.header)) for column in columns):
        return None
    if any(suggests_a_field(column.header) and _numbers(column) for column in columns[:2]):
        return None
    pairs = [(columns[0].cells.get(row), columns[1].cells.get(row)) for row in columns[2].cells]
    if len(set(pairs)) < len(pairs) or len({first for first, _ in pairs}) == len(pairs):
        return None
    first, second, value = (
        f"${{{column.header}}}" if not column.header.isidentifier() else f"${column.header}" for column in columns
    )
    return {NAME: name, "rows": {first: {second: value}}}


class Guesser:
    def __init__(self, section: str, columns: list[SurveyedColumn]) -> None:
        self.section = section
        # The stats and effects that headers name may be defined in files that are not at hand.
        self.headers = Headers(section, Names([], VERBS, is_complete=False))
        counts = Counter(column.header for column in columns)
        self.columns = [column for column in columns if counts[column.header] == 1]
        self.guesses: dict[SurveyedColumn, Guess] = {}
        self.taken: set[tuple[str, ...]] = set()

    def guess(self) -> dict[SurveyedColumn, Guess]:
        self._choose_names()
        for column in self.columns:
            self._place(column, column.header.removeprefix("*"), is_certain=True)
        for column in self.columns:
            for name in _fields_called(column.header):
                self._place(column, "title" if name == NAME else name)
        for column in self.columns:
            for name in (name for label in column.labels for name in _fields_called(label)):
                self._place(column, "title" if name == NAME else name)
        return self.guesses

    def _called(self, name: str) -> list[SurveyedColumn]:
        exact = [column for column in self.columns if header_key(column.header) == name]
        exact.sort(key=lambda column: column.header != name)
        return exact + [
            column
            for column in self.columns
            if any(name in _fields_called(text) for text in (column.header, *column.labels))
        ]

    def _choose_names(self) -> None:
        """The first likely column that tells the rows apart, by itself or together with a column of levels."""
        level = next(iter(self._called(_LEVEL)), None) if self.section in SECTIONS_WITH_LEVELS else None
        single = [column for column in self.columns if not column.header.startswith("*")] or self.columns
        rows = {row for column in single for row in column.cells}
        worded = [column for column in self._called(NAME) if not _numbers(column)]
        likely = [*worded, *self._called(_ID), *self._called(NAME)]
        chosen = next(iter(likely or self.columns), None)
        for column in [*likely, *single[:1]]:
            if len(set(column.cells.values())) == len(rows):
                chosen = column
                break
            if level is not None and level is not column and _has_a_row_for_each_level(column, level):
                chosen, self.guesses[level] = column, Guess({"field": _LEVEL}, notes=["a row for each level"])
                break
        if chosen is not None:
            is_id = chosen in self._called(_ID) and self.section == "effects" and bool(_numbers(chosen))
            self.guesses[chosen] = Guess({"field": [NAME, _ID] if is_id else NAME}, chosen in likely)
            self.taken |= {(_ID,)} if is_id else set()

    def _place(self, column: SurveyedColumn, spelt: str, is_certain: bool = False) -> None:
        target = None
        with suppress(BadCell):
            target = self.headers.resolve(spelt)
        if column in self.guesses or target is None or target.path in self.taken:
            return
        is_numeric = isinstance(target.kinds[-1], (kinds.Expr, kinds.Number))
        # In an effect, `do` would make it instant.
        is_instant = target.path[:1] == ("do",) and self.section == "effects"
        if not is_certain and (is_instant or (is_numeric and not _numbers(column))):
            return
        self.taken.add(target.path)
        self.guesses[column] = guess = Guess({"field": ".".join(target.path) or spelt}, is_certain)
        _add_units(guess, column, target)


def _has_a_row_for_each_level(names: SurveyedColumn, levels: SurveyedColumn) -> bool:
    name, pairs = None, set()
    for row, level in levels.cells.items():
        name = names.cells.get(row, name)
        pairs.add((name, level))
    return len(pairs) == len(levels.cells) > len({name for name, _ in pairs})


def _add_units(guess: Guess, column: SurveyedColumn, target: Target) -> None:
    name, numbers, texts = guess.rule["field"], _numbers(column) or [], [column.header, *column.labels]
    if name in _TIMES:
        positive = [number for number in numbers if number > 0]
        if any(map(_MILLISECONDS.search, texts)) or (positive and min(positive) >= 100 and max(positive) >= 1000):
            guess.rule["scale"] = 0.001
            guess.notes.append("taken as milliseconds")
        if any(re.search("turn|round|回合", text, re.IGNORECASE) for text in texts):
            guess.notes.append("these are seconds until the template gives a 'clock'")
    if name in (*_TIMES, "merge.max_stacks"):
        special = sorted({int(number) for number in numbers} & {0, -1} & set(numbers))
        if special and (name in ("duration", "period", "merge.max_stacks") or -1 in special):
            guess.rule["values"] = dict.fromkeys(special)
            guess.notes.append(f"{' and '.join(map(str, special))} taken as no {name}")
    if isinstance(target.kinds[-1], (kinds.Many, kinds.Leveled)):
        plain = [cell for cell in column.cells.values() if isinstance(cell, str) and cell[0] not in "[{"]
        if separator := next((sign for sign in ",;，；" if any(sign in cell for cell in plain)), None):
            guess.rule["split"] = separator
