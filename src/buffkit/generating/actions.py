"""A list of actions, with its branches, as one Python function."""

from __future__ import annotations

from buffkit.actions import names
from buffkit.actions.flow_verbs import Branch, Let, Store
from buffkit.actions.verb import Block, OnActors
from buffkit.actions.writes import AmountWrite, Write
from buffkit.definitions.base import Action
from buffkit.formula.nodes import is_always_a_number
from buffkit.generating.formulas import Expression, evaluate
from buffkit.generating.source import Source
from buffkit.rules.checks import run_checks
from buffkit.state.records import ActorState
from buffkit.state.world import Frame

# Python takes only so many levels of indentation. A branch that lies deeper is left to itself.
_DEEPEST = 20


def _add_block(source: Source, block: Block) -> None:
    for action in block.actions:
        _add_action(source, action, action)
        source.add(f"if state.alarm: {source.name(run_checks)}(state)")


def _add_action(source: Source, action: Action, listed: Action) -> None:
    """`listed` is the entry of the list that it belongs to, which is where a failure is reported."""
    if isinstance(action, Block):
        _add_block(source, action)
    elif isinstance(action, Branch) and source.depth < _DEEPEST:
        _add_branch(source, action, listed)
    else:
        with source.located(listed.place):
            _add_step(source, action)


def _add_branch(source: Source, branch: Branch, listed: Action) -> None:
    condition = "True" if branch.condition is None else evaluate(source, branch.condition, "truth")
    for heading, chosen in ((f"if {condition}", branch.then), ("else", branch.otherwise)):
        with source.suite(heading):
            if chosen is not None:
                _add_action(source, chosen, listed)


def _add_step(source: Source, action: Action) -> None:
    if isinstance(action, Let):
        for slot, formula in action.bindings:
            source.add(f"frame.locals[{slot:d}] = {evaluate(source, formula, 'value')}")
    elif isinstance(action, Store) and action.to is None and action.source is None:
        subjects = [_subject(source, write) for write in action.writes]
        values = [evaluate(source, write.formula, "value") for write in action.writes]
        for write, subject, value in zip(action.writes, subjects, values, strict=True):
            if isinstance(write, AmountWrite) and not action.adding and is_always_a_number(write.formula.node):
                source.add(f"event.amount = {value}")
            else:
                source.add(f"{source.name(write)}.store(frame, {subject}, {value}, {action.adding!r}, sender.caster)")
    elif isinstance(action, OnActors) and _is_for_one(action):
        recipient = Expression(source).value(action.to.node, 0)
        with source.suite(f"if type({recipient}) is {source.name(ActorState)}"):
            source.add(f"frame.recipient = {recipient}")
            source.add(f"{source.name(action)}.serve(frame, sender.caster, {recipient})")
        with source.suite("else"):
            source.add(f"{source.name(action)}.run(frame)")
    else:
        source.add(f"{source.name(action)}.run(frame)")


def _is_for_one(action: OnActors) -> bool:
    is_named = isinstance(action.to.node, (names.Owner, names.Caster, names.CastTarget))
    return is_named and action.source is None and type(action).run is OnActors.run


def _subject(source: Source, write: Write) -> str:
    if write.subject is None:
        return "None"
    subject = source.temporary()
    source.add(f"{subject} = {Expression(source).value(write.subject, 0)}")
    return subject


class GeneratedBlock(Block):
    """The first call of `run` puts the generated function in its place, on this one block."""

    def run(self, frame: Frame) -> None:
        source = Source()
        # A trace names each action, which only the nodes can do.
        source.add(f"if state.trace is not None: return {source.name(super().run)}(frame)")
        _add_block(source, self)
        function = source.function()
        setattr(self, "run", function)  # noqa: B010
        function(frame)
