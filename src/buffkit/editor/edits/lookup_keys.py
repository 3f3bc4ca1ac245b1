"""The keys of lookups that stand for a definition's name, as `burn` does in `lookup('resist', this.name)`."""

from __future__ import annotations

from typing import Any

from buffkit.editor.model.language import SENDERS
from buffkit.editor.model.mentions import KEYED_BY, LOOKUP_KEY, Mention
from buffkit.editor.model.survey import Definition, Survey
from buffkit.editor.text.refusal import RefusedError
from buffkit.errors import brief
from buffkit.tags import fold


class LookupKeys:
    """What renaming one definition does to lookups.

    A key follows where some formula looks that level of the lookup up by a `.name`, or by a `.team` for a team. With
    `is_shared`, something else keeps the old name, so the row is copied and not renamed.
    """

    def __init__(self, survey: Survey, definition: Definition, name: str, is_shared: bool) -> None:
        self.old, self.new, self.is_shared = fold(definition.name), name, is_shared
        is_named = definition.section in (*SENDERS, "actors")
        field = "team" if definition.section == "teams" else "name" if is_named else ""
        users = [each for each in survey.definitions if field in each.entry.mentioned_names]
        self.levels = {each.within for user in users for each in user.entry.mentions if each[:2] == (KEYED_BY, field)}
        # The lookups that have the key where nothing shows what it stands for.
        self.unsure: list[str] = []
        self.values: dict[Definition, Any] = {}
        for lookup in survey.sections["lookups"].values() if field else ():
            rows = self._rows(lookup.name, lookup.field("rows"), 0)
            if rows != lookup.field("rows"):
                self.values[lookup] = {**lookup.value, "rows": rows}

    def mentions(self) -> set[Mention]:
        """The keys in quotes that follow too."""
        return set() if self.is_shared else {Mention(LOOKUP_KEY, self.old, level) for level in self.levels}

    def _rows(self, lookup: str, rows: Any, depth: int) -> Any:
        if not isinstance(rows, dict):
            return rows
        changed = {}
        for key, row in rows.items():
            row = self._rows(lookup, row, depth + 1)
            follows = fold(key) == self.old and f"{depth} {lookup}" in self.levels
            if fold(key) == self.old and not follows and lookup not in self.unsure:
                self.unsure.append(lookup)
            if follows and any(fold(other) == fold(self.new) != self.old for other in rows):
                raise RefusedError(f"It was not renamed: the lookup {lookup} already has a row for {brief(self.new)}.")
            if not follows or self.is_shared:
                changed[key] = row
            if follows:
                changed[self.new] = row
        return changed
