"""Macros. The actions of one are linked again wherever it is run, so they cost no more than if they stood there."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from buffkit import limits
from buffkit.actions.flow_verbs import Let
from buffkit.content.formulas import link_formula
from buffkit.content.linking import Linking, Scope
from buffkit.content.references import check_local_name
from buffkit.content.source import Written
from buffkit.definitions.base import Action, Values
from buffkit.definitions.senders import SenderDef
from buffkit.errors import LimitError, unknown
from buffkit.formula.nodes import Formula
from buffkit.schema.common import VALUE

LinkAction = Callable[[Linking, Scope, Written], Action | None]


def expand_run(linking: Linking, scope: Scope, values: Values, run: Written, link_action: LinkAction) -> list[Action]:
    """The actions that a `run` stands for. `values` are its own fields, which have been linked."""
    macro: Written = values["run"]
    for entry in run.field("with").entries():
        _check_argument(linking, macro, entry)
    stack = linking.running_macros
    if macro.key in stack:
        circle = stack[stack.index(macro.key) :]
        if _is_news(linking, frozenset(circle)):
            linking.error(run.field("run"), f"macros run each other in a circle: {' -> '.join([*circle, macro.key])}")
        return []
    if stack:
        return _expand(linking, scope, macro, values["with"], link_action)
    first = len(linking.problems)
    actions = _expand_outermost(linking, scope, run, macro, values["with"], link_action)
    _name_the_caller(linking, first, run)
    return actions


def check_unused_macros(linking: Linking, link_action: LinkAction) -> None:
    """What a name in a formula means depends on where the macro is run, but all else can be checked without that."""
    for name, macro in linking.macros.items():
        if name not in linking.macros_run:
            scope = Scope("ability", SenderDef("ability", name, [], False), is_open=True)
            _expand_outermost(linking, scope, macro, macro, {}, link_action)


def _expand_outermost(
    linking: Linking, scope: Scope, where: Written, macro: Written, given: dict[str, Formula], link_action: LinkAction
) -> list[Action]:
    if linking.macro_budget < 0:
        # The content is refused, and each further run could take as long as the one that was cut.
        return []
    linking.macro_budget = limits.MACRO_RUNS
    try:
        return _expand(linking, scope, macro, given, link_action)
    except (LimitError, RecursionError):
        linking.macro_budget = -1
        linking.running_macros.clear()
        most = f"{limits.MACRO_RUNS:,} runs, or {limits.MACRO_DEPTH} deep"
        linking.error(where, f"the macros that this runs, one within another, are beyond the limit of {most}")
        return []


def _expand(
    linking: Linking, scope: Scope, macro: Written, given: dict[str, Formula], link_action: LinkAction
) -> list[Action]:
    linking.macros_run.add(macro.key)
    linking.running_macros.append(macro.key)
    linking.macro_budget -= 1
    if linking.macro_budget < 0 or len(linking.running_macros) > limits.MACRO_DEPTH:
        raise LimitError("too many macros")
    outer = dict(scope.locals)
    bindings = {name: (scope.declare(name, fresh=True), formula) for name, formula in given.items()}
    for entry in macro.field("with").entries():
        check_local_name(linking, entry.key, entry)
        if entry.key not in given:
            default = link_formula(linking, scope, VALUE, entry)
            bindings[entry.key] = scope.declare(entry.key, fresh=True), default
    actions = [link_action(linking, scope, item) for item in macro.field("do").items() if not item.broken]
    for name in bindings:
        del scope.locals[name]
        if name in outer:
            scope.locals[name] = outer[name]
    linking.running_macros.pop()
    return [Let(list(bindings.values())), *(action for action in actions if action is not None)]


def _check_argument(linking: Linking, macro: Written, entry: Written) -> None:
    """A name that the macro neither declares nor reads is a slip."""
    declared = [local.key for local in macro.field("with").entries()]
    word = re.compile(rf"(?<![\w.']){re.escape(entry.key)}(?![\w'(])")
    if entry.key not in declared and not any(map(word.search, _texts(macro.field("do").value))):
        linking.error(entry, unknown(f"local of {macro.key}", entry.key, declared))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _name_the_caller(linking: Linking, first: int, run: Written) -> None:
    """A problem in a macro is told once, with the first place from which it shows."""
    found, linking.problems[first:] = linking.problems[first:], []
    for problem in found:
        if problem.place == run.place:
            linking.problems.append(problem)
        elif _is_news(linking, problem):
            linking.problems.append(replace(problem, message=f"{problem.message} (as run by {run.place.path})"))


def _is_news(linking: Linking, what: object) -> bool:
    is_new = what not in linking.told_of_macros
    linking.told_of_macros.add(what)
    return is_new
