"""The problems to show after an edit.

Linking everything takes time in proportion to the content. So in large content an edit links only the definitions that
it changed, with those that they name. The others keep their problems until the page asks for a full check.
"""

from __future__ import annotations

import re
from dataclasses import replace

from buffkit.content.linker import link
from buffkit.editor.model.ancestry import ancestors
from buffkit.editor.model.survey import Definition, Survey
from buffkit.errors import Problem
from buffkit.world.content import in_reading_order

# Up to this many definitions, linking them all takes about as long as patching the text.
_FEW = 50
# Any formula may read these, and they decide what the events' fields are and how time is counted.
_ALWAYS_LINKED = ("stats", "pools", "events", "clock")
# Advice that was picked from only some of the names could mislead.
_ADVICE = re.compile(r"; (did you mean|expected one of).*")


class Findings:
    """The problems of one survey. They are provisional unless `is_complete`."""

    def __init__(self, survey: Survey, before: Findings | None = None) -> None:
        self.survey = survey
        changed = None if before is None or survey.is_linked else _few_changed(survey, before.survey)
        self.is_complete = changed is None
        if before is None or changed is None:
            self.problems = survey.problems
        else:
            found = [*survey.shape_problems, *before._still_standing(survey), *_errors_in(survey, changed)]
            self.problems = in_reading_order(found)
        self.by_definition: dict[Definition | None, list[Problem]] = {}
        for problem in self.problems:
            self.by_definition.setdefault(survey.holder(problem.place), []).append(problem)

    def of(self, definition: Definition) -> list[Problem]:
        return self.by_definition.get(definition, [])

    def _still_standing(self, survey: Survey) -> list[Problem]:
        """What linking found in the definitions that have not changed, at the lines where they now are."""
        shapes = set(self.survey.shape_problems)
        kept = []
        for was, problems in self.by_definition.items():
            now = was and survey.sections[was.section].get(was.name)
            if was and now and now.entry is was.entry:
                lines = now.fragment.shift - was.fragment.shift
                kept += [replace(each, line=each.line + lines) for each in problems if each not in shapes]
        return kept


def _few_changed(survey: Survey, before: Survey) -> list[Definition] | None:
    """`None` where it is best to link everything at once."""
    known = {definition.entry for definition in before.definitions}
    changed = [definition for definition in survey.definitions if definition.entry not in known]
    return changed if len(changed) <= _FEW < len(survey.definitions) else None


def _with_their_parts(survey: Survey, changed: list[Definition]) -> list[Definition]:
    """A definition's ancestors, and the macros that it runs, are linked as a part of it."""
    parts, macros = list(changed), survey.sections["macros"]
    for part in parts:
        run = [macros[name] for name in sorted(part.entry.mentioned_names) if name in macros]
        parts += [each for each in (*ancestors(survey, part), *run) if each not in parts]
    return parts


def _errors_in(survey: Survey, changed: list[Definition]) -> list[Problem]:
    parts = _with_their_parts(survey, changed)
    words = {word for each in parts for word in re.findall(r"\w+", repr(each.value))}
    names = words.union(*(each.entry.mentioned_names for each in parts))
    needed = dict.fromkeys(parts)
    for section, definitions in survey.sections.items():
        wanted = definitions if section in _ALWAYS_LINKED else sorted(definitions.keys() & names)
        needed |= dict.fromkeys(definitions[name] for name in wanted)
    # A formula can read the var of any sender, so one sender that has each such var is needed.
    owners = {name: each for each in survey.definitions for name in each.entry.var_names if name in words}
    needed |= dict.fromkeys(owners.values())
    needed |= dict.fromkeys(parent for each in needed for parent in ancestors(survey, each))
    _, problems = link([definition.alone() for definition in needed], survey.language.extensions)
    return [
        replace(problem, message=_ADVICE.sub("", problem.message))
        for problem in problems
        if not problem.warning and survey.holder(problem.place) in changed and survey.is_certain(problem)
    ]
