"""The Python reference, from the signatures and docstrings of everything that the public modules export.

It reads the source and imports nothing, because a compiled module has no docstrings.
"""

from functools import cache
from pathlib import Path

import griffe

SOURCE = Path(__file__).resolve().parents[1] / "src"
# buffkit creates the instances of every other class, so their constructors are not part of the interface.
CONSTRUCTED_BY_USERS = {"CombatLog", "GameplayTag", "Reloader", "Replica", "Server", "World"}
OPERATORS = {"__getitem__", "__setitem__", "__contains__"}


@cache
def package():
    return griffe.load("buffkit", search_paths=[SOURCE], allow_inspection=False)


def resolved(thing):
    return thing.final_target if thing.is_alias else thing


def public_modules():
    """The modules that have `__all__`."""

    def walk(module):
        yield module
        for name in sorted(module.members):
            if not module[name].is_alias and module[name].is_module:
                yield from walk(module[name])

    return [module for module in walk(package()) if module.exports]


def exported(module):
    return {name: resolved(module[name]) for name in sorted(map(str, module.exports), key=str.lower)}


@cache
def exported_paths():
    return {thing.path for module in public_modules() for thing in exported(module).values()}


def members(thing):
    """A class's public members, including inherited ones."""
    found = {name: resolved(member) for name, member in thing.all_members.items()} if thing.is_class else {}
    public = {name: member for name, member in found.items() if not name.startswith("_") or name in OPERATORS}
    # A name bound to a function of another module, such as a replica's `spawn`, exists only to refuse the call.
    return {name: member for name, member in public.items() if not is_borrowed_function(member)}


def is_borrowed_function(member):
    target = definition(getattr(member, "value", None))
    return target is not None and target.is_function


def definition(expression):
    """What a name refers to, if buffkit defines it."""
    if not isinstance(expression, griffe.ExprName) or not expression.canonical_path.startswith("buffkit."):
        return None
    try:
        return resolved(package()[expression.canonical_path.removeprefix("buffkit.")])
    except KeyError:
        return None


def undocumented():
    things = {f"{module.path}.{name}": thing for module in public_modules() for name, thing in exported(module).items()}
    things |= {f"{path}.{name}": member for path, thing in things.items() for name, member in members(thing).items()}
    return [path for path, thing in things.items() if not thing.docstring]


def type_text(annotation):
    """With private type aliases written out, as users cannot look them up."""
    if not isinstance(annotation, griffe.Expr):
        return str(annotation)

    def word(part):
        alias = definition(part)
        if alias is None or not alias.is_attribute or alias.path in exported_paths():
            return str(part)
        return str(part) if isinstance(alias.value, griffe.ExprCall) else type_text(alias.value)

    return "".join(map(word, annotation.iterate(flat=True)))


def parameter_list(function):
    stars = {griffe.ParameterKind.var_positional: "*", griffe.ParameterKind.var_keyword: "**"}
    parts = []
    for parameter in function.parameters:
        if parameter.name in ("self", "cls"):
            continue
        if parameter.kind is griffe.ParameterKind.keyword_only and not any(part[0] == "*" for part in parts):
            parts.append("*")
        default = "" if parameter.default is None or parameter.kind in stars else f" = {parameter.default}"
        parts.append(f"{stars.get(parameter.kind, '')}{parameter.name}: {type_text(parameter.annotation)}{default}")
    return f"({', '.join(parts)})"


def signature(name, thing):
    if thing.is_attribute:
        return f"{name}: {type_text(thing.annotation)}" if thing.annotation else name
    returns = type_text(thing.returns)
    if any("asynccontextmanager" in str(decorator.value) for decorator in thing.decorators):
        return f"{name}{parameter_list(thing)} -> {returns.replace('AsyncIterator', 'AbstractAsyncContextManager')}"
    return f"{'async ' * ('async' in thing.labels)}{name}{parameter_list(thing)} -> {returns}"


def docstring(thing):
    return thing.docstring.value if thing.docstring else ""


def link(name):
    return f"[`{name}`](#{name.lower()})"


def member_item(name, member):
    notes = {"writable": " (writable)", "classmethod": " (class method)"}
    note = "".join(words for label, words in notes.items() if label in member.labels)
    return f"- `{signature(name, member)}`{note}<br>\n  {' '.join(docstring(member).split())}"


def class_parts(name, thing, shown_in):
    """`shown_in` has the class under which each member is already listed, so that a shared one is listed once."""
    if name in CONSTRUCTED_BY_USERS:
        yield f"`{name}{parameter_list(resolved(thing.all_members['__init__']))}`"
    yield docstring(thing)
    bases = [base for base in thing.mro() if base.path in exported_paths()]
    if bases:
        yield f"A subclass of {link(bases[0].name)}."
    inherited = {member.path for base in bases for member in members(base).values()}
    items, shared = [], {}
    for member_name, member in members(thing).items():
        if member.path in inherited:
            continue
        first = shown_in.setdefault(member.path, name)
        if first == name:
            items.append(member_item(member_name, member))
        else:
            shared.setdefault(first, []).append(f"`{member_name}`")
    items += [f"- {', '.join(names)}: as in {link(first)}." for first, names in shared.items()]
    if items:
        yield "\n".join(items)


def reference():
    parts, shown_in = [], {}
    for module in public_modules():
        parts += [f"## `{module.path}`", ", ".join(map(link, exported(module)))]
        for name, thing in exported(module).items():
            parts.append(f"### `{name}`")
            if thing.is_class:
                parts += class_parts(name, thing, shown_in)
            else:
                head = signature(name, thing) if thing.is_function else f"{name} = {type_text(thing.value)}"
                parts += [f"`{head}`", docstring(thing)]
    return "\n\n".join(parts) + "\n"
