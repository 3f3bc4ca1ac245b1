"""What the import contract cannot see: who touches private attributes, and which classes share a name."""

import ast
import tomllib
from collections import defaultdict
from importlib import import_module

import pytest
from places import ROOT

SOURCE = ROOT / "src" / "buffkit"
PUBLIC_MODULES = ["buffkit", "buffkit.net", "buffkit.net.websocket", "buffkit.balance"]


@pytest.fixture(scope="module")
def trees():
    files = sorted(SOURCE.rglob("*.py"))
    return {file.relative_to(SOURCE).with_suffix("").parts: ast.parse(file.read_bytes()) for file in files}


def packages_above_world():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["importlinter"][
        "contracts"
    ]
    rows = [row.replace("|", " ").split() for row in contracts[0]["layers"]]
    return {
        package for row in rows[: next(index for index, row in enumerate(rows) if "world" in row)] for package in row
    }


def private_uses(tree):
    """The private attributes that are reached on anything but the object itself."""
    for node in ast.walk(tree):
        is_private = isinstance(node, ast.Attribute) and node.attr.startswith("_") and not node.attr.endswith("__")
        if is_private and ast.unparse(node.value) not in ("self", "cls", "super()"):
            yield node


def members(tree):
    for cls in (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)):
        for node in ast.walk(cls):
            match node:
                case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.AnnAssign(ast.Name(name)):
                    yield name
                case ast.Attribute(ast.Name("self"), name, ast.Store()):
                    yield name


def trespasses(trees):
    """A package may reach the private members of its own classes, unless `world.internals` has an accessor."""
    owners = defaultdict(set)
    for module, tree in trees.items():
        for name in members(tree):
            owners[name].add(module[0])
    served = {node.attr for node in private_uses(trees["world", "internals"])}
    above = packages_above_world()
    return [
        f"{'/'.join(module)}.py:{node.lineno}: {ast.unparse(node)}"
        for module, tree in trees.items()
        if module[0] in above
        for node in private_uses(tree)
        if node.attr in served or (owners[node.attr] and module[0] not in owners[node.attr])
    ]


def test_the_packages_above_world_touch_no_private_attribute_of_another(trees):
    assert trespasses(trees) == [], "use an accessor of buffkit.world.internals, or add one there"


def test_a_private_attribute_would_be_found(trees):
    stray = ast.parse("world._bridge.state\nactor._stat_slot('x')\nlink._end('x')\nself._bridge")
    found = [line for line in trespasses(trees | {("net", "stray"): stray}) if "stray" in line]
    assert sorted(found) == ["net/stray.py:1: world._bridge", "net/stray.py:2: actor._stat_slot"]


def test_no_internal_class_shares_its_name_with_an_export(trees):
    modules = map(import_module, PUBLIC_MODULES)
    exported = [(name, getattr(module, name)) for module in modules for name in module.__all__]
    homes = {(name, getattr(value, "__module__", "")) for name, value in exported}
    classes = {
        (node.name, ".".join(("buffkit", *module)))
        for module, tree in trees.items()
        for node in tree.body
        if isinstance(node, ast.ClassDef) and node.name in dict(exported)
    }
    assert classes - homes == set()
