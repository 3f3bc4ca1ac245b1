"""What a host adds to the language: scripts, functions to `call`, formula functions and verbs."""

from __future__ import annotations

import inspect
import typing
from collections.abc import Callable, Mapping
from functools import partial

from buffkit.actions.calls import Function
from buffkit.actions.signal_verbs import CallHost
from buffkit.actions.verb import Verb
from buffkit.actions.vocabulary import FUNCTIONS, RESERVED_FUNCTIONS, RESERVED_KEYS, RESERVED_VERBS, VERBS
from buffkit.content.signatures import bare_hint, parameters_of
from buffkit.definitions.base import Action, Values
from buffkit.errors import UsageError, brief
from buffkit.formula.nodes import ANY
from buffkit.formula.syntax import is_name
from buffkit.schema.common import CONDITION, NUMBER, VALUE, WORD
from buffkit.schema.kinds import Choice, Expr, Field, Kind, Recipients
from buffkit.schema.steps import STEPS, YIELDING_STEPS, steps_beside

Callables = Mapping[str, Callable[..., object]]

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
_VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
_COMMON_KEYS = ("if", "to", "from", "do", "else")
_KINDS: dict[str, Kind] = {
    "float": NUMBER,
    "int": NUMBER,
    "bool": CONDITION,
    "str": WORD,
    "Actor": Expr("actor"),
    "list": Expr("list"),
    "tuple": Expr("place"),
}


class Extensions:
    """The whole vocabulary of one content: the built-in verbs and functions, and the host's."""

    def __init__(
        self,
        scripts: Mapping[str, type] | None = None,
        calls: Callables | None = None,
        functions: Callables | None = None,
        verbs: Callables | None = None,
        plans: Callables | None = None,
        space: object = None,
    ) -> None:
        parts = {"scripts": scripts, "calls": calls, "functions": functions, "verbs": verbs, "plans": plans}
        self.given: dict[str, typing.Any] = {what: _checked(what, part) for what, part in parts.items()}
        self.given["space"] = self.space = space
        self.plans: Callables = self.given["plans"]
        self.scripts = self.given["scripts"]
        self.calls = self.given["calls"]
        self.functions = dict(FUNCTIONS)
        for name, function in self.given["functions"].items():
            if name in RESERVED_FUNCTIONS or not is_name(name):
                raise UsageError(f"functions: {brief(name)} is a built-in function, or cannot be written in a formula")
            self.functions[name] = _function(name, function)
        hosted = {name: _verb(name, function) for name, function in self.given["verbs"].items()}
        steps = {name: step for name, step in STEPS.items() if name not in YIELDING_STEPS}
        taken = {*RESERVED_VERBS, *RESERVED_KEYS, *(key for step in steps.values() for key in step.by_name)} - {"owned"}
        taken.update(field.name for verb in hosted.values() for field in verb.fields)
        for name, verb in hosted.items():
            clashes = [field.name for field in verb.fields if field.name in (*RESERVED_VERBS, *steps, *_COMMON_KEYS)]
            if name in taken or clashes:
                word = name if name in taken else clashes[0]
                raise UsageError(f"verbs: in {brief(name)}, {brief(word)} is already a verb or a key of another action")
        keys = {key for verb in hosted.values() for key in verb.record.by_name}
        self.verbs = {
            name: verb
            for name, verb in VERBS.items()
            if name in RESERVED_VERBS or (name not in keys and hosted.keys().isdisjoint(verb.record.by_name))
        } | hosted
        self.steps = steps_beside([verb.record for verb in hosted.values()])


def _checked(what: str, given: Mapping[str, typing.Any] | None) -> dict[str, typing.Any]:
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise UsageError(f"{what} must be a dict from name to {'class' if what == 'scripts' else 'function'}")
    for name, item in given.items():
        if not isinstance(name, str) or not callable(item):
            raise UsageError(f"{what}: {brief(name)} must be a name for something that can be called")
    return dict(given)


def _summary(function: Callable[..., object]) -> str:
    return " ".join((inspect.getdoc(function) or "Added by the host.").split("\n\n")[0].split())


def _function(name: str, run: Callable[..., object]) -> Function:
    parameters = parameters_of(run)
    usage = ["..."] if parameters is None else [_usage(parameter) for parameter in parameters]
    function = Function(f"{name}({', '.join(filter(None, usage))})", ANY, _summary(run), ANY, "", "")
    function.hosted = run
    return function


def _usage(parameter: inspect.Parameter) -> str:
    if parameter.kind is inspect.Parameter.VAR_POSITIONAL:
        return "..."
    if parameter.kind not in _POSITIONAL:
        return ""
    return parameter.name + ("" if parameter.default is inspect.Parameter.empty else "?")


class _Argument:
    """One parameter of a host's verb, and the field that its annotation declares."""

    def __init__(self, function: Callable[..., object], parameter: inspect.Parameter) -> None:
        self.name = parameter.name
        hint, notes = bare_hint(function, parameter)
        self.description = " ".join(note for note in notes if isinstance(note, str))
        origin = typing.get_origin(hint)
        self.type = getattr(origin or hint, "__name__", str(hint))
        self.kind = (
            Choice(tuple(map(str, typing.get_args(hint)))) if origin is typing.Literal else _KINDS.get(self.type, VALUE)
        )
        self.required = parameter.default is inspect.Parameter.empty

    def convert(self, value: object) -> object:
        if self.type == "bool":
            return bool(value)
        if self.type in ("int", "float"):
            if not isinstance(value, (int, float)):
                raise TypeError(f"'{self.name}' must be a number, but is {brief(value)}")
            return int(value) if self.type == "int" else float(value)
        return tuple(value) if self.type == "tuple" and isinstance(value, list) else value


def _verb(name: str, run: Callable[..., object]) -> Verb:
    """The function's first parameter takes the context, its second the verb's value, and the rest are its fields."""
    parameters = [parameter for parameter in parameters_of(run) or [] if parameter.kind not in _VARIADIC]
    if len(parameters) < 2 or parameters[1].kind not in _POSITIONAL:
        raise UsageError(f"verbs: {brief(name)} must take a context and then the verb's value")
    value, *others = (_Argument(run, parameter) for parameter in parameters[1:])
    fields = tuple(Field(other.name, other.kind, other.description, required=other.required) for other in others)

    def carry_out(context: object, /, **given: object) -> None:
        keywords = {other.name: other.convert(given[other.name]) for other in others if other.name in given}
        run(context, value.convert(given[name]), **keywords)

    carry_out.__name__ = name
    takes = value.description or value.name
    return Verb(
        name,
        _summary(run),
        partial(_build, name, fields, carry_out),
        value.kind,
        takes,
        Recipients("optional", True),
        fields,
    )


def _build(name: str, fields: tuple[Field, ...], run: Callable[..., object], values: Values) -> Action:
    keys = [name, *(field.name for field in fields)]
    return CallHost(values, run, {key: values[key] for key in keys if key in values.written})
