"""Live formulas that depend on each other in a circle, or in too long a chain.

Dependencies go by name, whoever's value it is. A value is keyed as `kind:name`; `awake:effect` is its dormancy.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from buffkit import limits
from buffkit.content.linking import Linking
from buffkit.definitions.library import Library
from buffkit.definitions.numbers import PoolDef
from buffkit.definitions.senders import EffectDef
from buffkit.errors import Place
from buffkit.formula.nodes import Formula
from buffkit.tags import lineage, written

Graph = dict[str, dict[str, Place]]

_WORDS = {
    "stat": "{}",
    "pool": "{}",
    "base": "the base of {}",
    "tag": "the tag {}",
    "below": "the tags below {}",
    "awake": "whether {} is active",
    "group": "the strongest of {}",
    "charges": "the charges of {}",
    "known": "whether {} is granted",
    "level": "the level of {}",
}


def _depend(graph: Graph, key: str, formulas: Iterable[Formula | None]) -> None:
    edges = graph.setdefault(key, {})
    for formula in formulas:
        if formula is not None:
            edges.update({read: formula.place for read in sorted(formula.reads) if read not in edges and ":" in read})


def live_graph(library: Library, items: Iterable[EffectDef] = ()) -> Graph:
    graph: Graph = {}
    for stat in library.stats.values():
        _depend(graph, f"stat:{stat.name}", [stat.base, stat.low, stat.high])
        _depend(graph, f"base:{stat.name}", [stat.base])
    for pool in library.pools.values():
        _depend(graph, f"pool:{pool.name}", [pool.low, pool.high])
    for ability in library.abilities.values():
        _depend(graph, f"charges:{ability.name}", [ability.charges])
        graph[f"level:{ability.name}"] = {f"known:{ability.name}": ability.place}
        if "level" in ability.charges.reads or (ability.modified and not ability.charges.fixed):
            graph[f"charges:{ability.name}"][f"level:{ability.name}"] = ability.charges.place
    effects = [*library.effects.values(), *items]
    suppressors = [effect for effect in effects if effect.suppress and effect.may_sleep]
    for effect in effects:
        for stat in effect.modified:
            _depend(graph, f"stat:{stat.name}", effect.modifiers[stat.slot].formulas)
        of_abilities = []
        for ability, modifiers in effect.ability_modifiers.items():
            for path, modifier in modifiers:
                # No formula can read an ability's other numbers.
                if path in ("charges", "level"):
                    of_abilities.append(f"{path}:{ability.name}")
                    _depend(graph, of_abilities[-1], modifier.formulas)
        if not effect.may_sleep:
            continue
        awake = _awake(effect)
        _depend(graph, awake, [effect.condition, effect.strength])
        for other in suppressors:
            # Among the buffs of one effect the older suppresses the newer, which is no circle.
            if other.original is not effect.original and not other.suppress.isdisjoint(effect.tags):
                graph[awake].setdefault(_awake(other), other.suppress_place)
        given = [f"stat:{stat.name}" for stat in effect.modified] + [f"tag:{tag}" for tag in sorted(effect.tags)]
        given += [f"below:{parent}" for tag in written(effect.tags) for parent in lineage(tag)[:-1]]
        given += [f"known:{ability.name}" for ability in effect.grants] + of_abilities
        for key in given:
            graph.setdefault(key, {}).setdefault(awake, effect.place)
    return graph


def _awake(effect: EffectDef) -> str:
    """A group is judged as a whole."""
    return f"awake:{effect.name}" if effect.group is None else f"group:{effect.group}"


def _walk(graph: Graph) -> Iterator[tuple[list[str], bool]]:
    """Each circle, as `(keys, True)`; and each key after all that it depends on, as `([key], False)`."""
    done: set[str] = set()
    for root in graph:
        trail = {} if root in done else {root: iter(graph[root])}
        while trail:
            key = next(reversed(trail))
            read = next(trail[key], None)
            if read is None:
                del trail[key]
                done.add(key)
                yield [key], False
            elif read in trail:
                keys = list(trail)
                yield keys[keys.index(read) :], True
            elif read not in done:
                trail[read] = iter(graph.get(read, {}))


def _say(key: str) -> str:
    kind, _, name = key.partition(":")
    return _WORDS[kind].format(name)


def _spelt(circle: list[str]) -> str:
    return " -> ".join(_say(key) for key in [*circle, circle[0]])


def circle_through(library: Library, items: list[EffectDef]) -> str | None:
    """A circle that these items would close, in words. The content alone has none."""
    return next((_spelt(keys) for keys, is_circle in _walk(live_graph(library, items)) if is_circle), None)


def check_circles(linking: Linking, graph: Graph) -> None:
    depths: dict[str, int] = {}
    reported: set[str] = set()
    for keys, is_circle in _walk(graph):
        if not is_circle:
            edges = graph.get(keys[0], {})
            depths[keys[0]] = 1 + max((depths.get(read, 0) for read in edges), default=0)
            if depths[keys[0]] == limits.LIVE_DEPTH + 1:
                message = f"live formulas depend on each other in a chain longer than the limit of {limits.LIVE_DEPTH}"
                linking.error_at(next(iter(edges.values())), message)
        elif not reported.issuperset(keys):
            reported.update(keys)
            message = f"live formulas depend on each other in a circle: {_spelt(keys)}; a var or base() breaks it"
            # Only a formula can be mended, and being given by an effect is not one.
            steps = zip(keys, [*keys[1:], keys[0]], strict=True)
            places = [graph[key][read] for key, read in steps if not read.startswith(("awake:", "group:"))]
            if places:
                linking.error_at(places[-1], message)
            else:
                linking.error_at(graph[keys[-1]][keys[0]], f"effects suppress each other in a circle: {_spelt(keys)}")


def pools_in_order(library: Library, graph: Graph) -> list[PoolDef]:
    """The order in which to fill pools at spawn, so that each finds those that it reads already filled.

    It adds to the graph.
    """
    for pool in library.pools.values():
        _depend(graph, f"pool:{pool.name}", [pool.start])
    graph = {f"pool:{name}": graph[f"pool:{name}"] for name in library.pools} | graph
    keys = [keys[0] for keys, is_circle in _walk(graph) if not is_circle]
    return [library.pools[key.removeprefix("pool:")] for key in keys if key.startswith("pool:")]
