"""The parameters and type hints of a host's functions, whose annotations may name what does not exist at run time."""

from __future__ import annotations

import builtins
import inspect
import sys
import typing
from collections.abc import Callable
from functools import partial
from typing import Any

if sys.version_info >= (3, 14):
    from annotationlib import Format

    # Annotations are lazy, and by default `signature` raises for one that cannot be evaluated.
    _signature = partial(inspect.signature, annotation_format=Format.FORWARDREF)
else:
    _signature = inspect.signature


def parameters_of(function: Callable[..., object]) -> list[inspect.Parameter] | None:
    """`None` for the few built-in functions that do not tell."""
    try:
        return list(_signature(function).parameters.values())
    except (TypeError, ValueError):
        return None


def bare_hint(function: Callable[..., object], parameter: inspect.Parameter) -> tuple[object, list[object]]:
    """A parameter's type without `Annotated` and `| None`, and the notes that `Annotated` held."""
    names = _Names(_globals_of(function))
    hint: object = parameter.annotation
    notes: list[object] = []
    evaluated: set[str] = set()
    while True:
        options = typing.get_args(hint)
        text = hint.__forward_arg__ if isinstance(hint, typing.ForwardRef) else hint
        if isinstance(text, str) and text not in evaluated:
            evaluated.add(text)
            # Python 3.14 keeps there the parts of the annotation that it could evaluate.
            names.update(getattr(hint, "__extra_names__", None) or {})
            try:
                # This is the host's own source code. `get_type_hints` would leave the stand-ins in typing's caches.
                hint = eval(text, {}, names)
            except Exception:
                return Any, notes
        elif typing.get_origin(hint) is typing.Annotated:
            hint, notes = options[0], [*notes, *options[1:]]
        elif len(options) == 2 and type(None) in options:
            hint = options[options[0] is type(None)]
        else:
            return hint, notes


def _globals_of(function: Any) -> dict[str, object]:
    function = inspect.unwrap(function)
    if isinstance(function, partial):
        return _globals_of(function.func)
    module = inspect.getmodule(function)
    return getattr(function, "__globals__", vars(module) if module else {})


class _StandIn(type):
    """A type that is known only by its name, such as one that is imported under `TYPE_CHECKING`."""

    def __getattr__(cls, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return _stand_in(name)

    def __getitem__(cls, _: object) -> _StandIn:
        return cls


def _stand_in(name: str) -> object:
    return getattr(builtins, name, None) or getattr(typing, name, None) or _StandIn(name, (), {})


class _Names(dict[str, object]):
    def __missing__(self, name: str) -> object:
        return _stand_in(name)
