"""Giving a definition another name, with every reference, so that the content means what it meant."""

from __future__ import annotations

from typing import Any

from buffkit.content.references import singular
from buffkit.editor.edits.lookup_keys import LookupKeys
from buffkit.editor.edits.text_changes import DefinitionChange
from buffkit.editor.model.language import KINDS, ROSTERS, SENDERS, as_list
from buffkit.editor.model.layouts import packed
from buffkit.editor.model.mentions import ANY_NAME, EFFECT_ID, QUOTED, TESTED, WALKS, Mention, Mentions, could_match
from buffkit.editor.model.survey import Definition, Survey
from buffkit.editor.text.refusal import RefusedError
from buffkit.errors import brief
from buffkit.events import BUILT_IN
from buffkit.formula.syntax import is_name
from buffkit.schema.kinds import Actions, Kind
from buffkit.tags import fold, is_well_formed, lineage


def check_new_name(survey: Survey, section: str, name: str) -> None:
    if not name or name != name.strip() or not name.isprintable():
        raise RefusedError("A name cannot be empty, or begin or end with a space.")
    is_number = section in ("stats", "pools")
    if is_number and not is_name(name):
        raise RefusedError(f"{brief(name)} cannot be written in a formula: use letters, digits and underscores.")
    for rival in ("stats", "pools") if is_number else (section,):
        if name in survey.sections[rival]:
            raise RefusedError(f"The {singular(rival)} {brief(name)} is already there.")


class Renaming:
    """`note` is what the designer should be told of it."""

    def __init__(self, survey: Survey, definition: Definition, name: str) -> None:
        _check_free_to_rename(survey, definition, name)
        self.survey = survey
        self.definition = definition
        self.name = name
        self.mentions = survey.mentions_of(definition)
        self.followers = {mention for mention in self.mentions if _follows(survey, definition, mention, name)}
        self.keeps_tag = _needs_its_old_tag(definition, self.mentions.keys() - self.followers, name)
        self.note = ""
        if self.keeps_tag:
            self.note = f"It keeps the tag {brief(definition.name)}, which is tested and means other things too."
        left = self.mentions.keys() - self.followers
        users = [user for each in left if each.section == ANY_NAME for user in self.mentions[each]]
        unsure = sorted({user.name for user in (*users, *_holders_of_text(survey, definition))})
        if unsure:
            self.note += f" Check {', '.join(unsure)}: there {brief(definition.name)} may mean it, or something else."
        self.keys = LookupKeys(survey, definition, name, not _alone_has_its_name(survey, definition))
        for mention in self.keys.mentions():
            self.followers.add(mention)
            self.mentions[mention] = [each for each in survey.definitions if mention in each.entry.mentions]
        if self.keys.unsure:
            self.note += f" Check the lookup {', '.join(self.keys.unsure)}: its key {brief(definition.name)} was kept."

    def walk(self, section: str, kind: Kind, value: Any) -> Any:
        visit = dict.fromkeys(self.followers, self.name).get
        return Mentions(self.survey.language, section, visit).walk(kind, value)

    def changes(self) -> list[DefinitionChange]:
        renamed = self.definition
        value = self.walk(renamed.section, KINDS[renamed.section], renamed.value)
        changes = [DefinitionChange(renamed, self.name, _with_tag(value, renamed.name) if self.keeps_tag else value)]
        for user in {user: None for mention in self.followers for user in self.mentions[mention]}:
            if user.is_from_table:
                raise RefusedError(f"It was not renamed: a spreadsheet refers to it, at {user.place.position}.")
            if user is not renamed:
                changes.append(
                    DefinitionChange(user, user.name, self.walk(user.section, KINDS[user.section], user.value))
                )
        return changes + [DefinitionChange(lookup, lookup.name, value) for lookup, value in self.keys.values.items()]

    def layout(self, section: str, layout: dict[str, Any]) -> dict[str, Any]:
        """Disconnected actions follow too."""
        loose = [self.walk(section, Actions(), chain) for chain in layout.get("loose", [])]
        return packed(layout.get("positions", {}), loose, layout.get("uncut", ""))


def _holders_of_text(survey: Survey, definition: Definition) -> list[Definition]:
    """Those that have its name as a mere text, in a formula or as a lookup's value. `{name: formula}` can read that."""
    if definition.section not in (*SENDERS, "actors", "teams"):
        return []
    quoting = [each for each in survey.definitions if Mention(QUOTED, definition.name) in each.entry.mentions]
    lookups = survey.sections["lookups"].values()
    return quoting + [each for each in lookups if definition.name in _texts(each.field("rows"))]


def _texts(value: object) -> list[str]:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value] if isinstance(value, str) else [text for item in items for text in _texts(item)]


def _check_free_to_rename(survey: Survey, definition: Definition, name: str) -> None:
    section, old = definition.section, definition.name
    if section in ROSTERS:
        raise RefusedError(f"The {section} have no name of their own.")
    check_new_name(survey, section, name)
    if survey.unreadable:
        raise RefusedError(f"Fix {survey.unreadable[0]} first: it cannot be read, and may refer to {brief(old)}.")
    health = survey.sections["pools"].get("health")
    is_default_maximum = (section, old) == ("stats", "max_health") and (health is None or health.field("max") is None)
    is_built_in = section == "events" and any(fold(old) in lineage(event.name) for event in BUILT_IN)
    if (section, old) == ("pools", "health") or is_default_maximum or is_built_in:
        raise RefusedError(f"The engine knows {brief(old)} by that name, so it cannot have another.")
    if section in SENDERS and not is_well_formed(name):
        raise RefusedError(f"{brief(name)} cannot serve as a tag, which is words joined by dots.")


def _follows(survey: Survey, definition: Definition, mention: Mention, name: str) -> bool:
    """Whether a mention means this definition alone, and so takes the new name."""
    old = fold(definition.name)
    if mention.section == WALKS:
        raise RefusedError(f"Actors walk at the stat {brief(old)}, so it cannot have another name.")
    if mention.section == EFFECT_ID:
        return definition.field("id") is None
    if mention.section == "events":
        heard = [event.name for event in survey.events.find(mention.name)]
        is_exact = mention.name == old or (heard == [old] and mention.name not in lineage(old))
        if heard != [old] if is_exact else mention.name not in lineage(fold(name)):
            raise RefusedError(f"{brief(mention.name)} is heard as a family of events, which this would split.")
        return is_exact
    if mention.section == ANY_NAME:
        return _alone_has_its_name(survey, definition)
    if mention.section != TESTED:
        return True
    given = survey.given_tags | {
        fold(other.name) for other in _others(survey, definition) if could_match(mention, other.section)
    }
    return mention.name == old and not any(old in lineage(tag) for tag in given)


def _others(survey: Survey, definition: Definition) -> list[Definition]:
    """The other definitions whose name a formula can read as `.name`."""
    named = (other for section in (*SENDERS, "actors") for other in survey.sections[section].values())
    return [other for other in named if other is not definition]


def _alone_has_its_name(survey: Survey, definition: Definition) -> bool:
    if definition.section == "teams":
        return True
    # A scenario's actor goes by its key there, which stays.
    casts = [scenario.field("actors") for scenario in survey.sections["scenarios"].values()]
    is_cast = any(isinstance(cast, dict) and definition.name in cast for cast in casts)
    is_named = definition.section in SENDERS or (definition.section == "actors" and not is_cast)
    return is_named and all(other.name != definition.name for other in _others(survey, definition))


def _needs_its_old_tag(definition: Definition, left: set[Mention], name: str) -> bool:
    held = {parent for tag in (name, *definition.tags) for parent in lineage(fold(tag))}
    return any(mention.section == TESTED and mention.name not in held for mention in left)


def _with_tag(value: Any, tag: str) -> dict[str, Any]:
    fields = value if isinstance(value, dict) else {}
    return {**fields, "tags": [*as_list(fields.get("tags")), tag]}
