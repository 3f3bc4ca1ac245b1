"""The first step of linking: gather the sections of all documents, and give every definition its name."""

from __future__ import annotations

import re
import zlib

from buffkit.actions.fields import OF_ACTORS, properties_of
from buffkit.actions.names import NAMES
from buffkit.content.formulas import link_formula
from buffkit.content.inheritance import complete_senders
from buffkit.content.linking import Linking, Scope
from buffkit.content.references import singular
from buffkit.content.source import Document, Sections, Written
from buffkit.definitions.actors import ActorDef
from buffkit.definitions.library import ScenarioDef
from buffkit.definitions.numbers import Curve, Lookup, PoolDef, StatDef
from buffkit.definitions.senders import CONTROL_VARS, AbilityDef, AreaDef, EffectDef, ProjectileDef
from buffkit.errors import brief
from buffkit.events import COMMON_FIELDS
from buffkit.formula.compiler import LITERALS
from buffkit.formula.nodes import Constant
from buffkit.formula.syntax import is_name
from buffkit.schema.kinds import Expr, MapOf, as_flag
from buffkit.schema.sections import CONTENT
from buffkit.tags import fold, is_well_formed, lineage

# Those that were added after the format was released give way to a var.
_RESERVED = {*NAMES, *LITERALS, "it", "name"} - {"fight_remaining", "held", "casts", "progress"}
# Added after the format was released, so a stat or pool may have such a name.
_YIELDING_FIELDS = ("facing", "radius", "velocity")
_BARE_WORDS = re.compile(r"|[^\W\d][\w. ]*")
_MAX_HEALTH = re.compile(r"\bmax_health\b")
_HEALTH = Document("", {"pools": {"health": {"max": "max_health"}}, "stats": {"max_health": 100}})


def gather(linking: Linking, documents: list[Document]) -> Sections:
    sections: Sections = {field.name: {} for field in CONTENT.fields if isinstance(field.kind, MapOf)}
    for document in documents:
        for section, entries in sections.items():
            for entry in Written(document, (), document.data).field(section).entries():
                name = fold(entry.key) if section == "events" else entry.key
                first = entries.setdefault(name, entry)
                if first is not entry:
                    where = first.place.position
                    linking.error(
                        entry, f"the {singular(section)} {brief(name)} is defined twice: here, and at {where}"
                    )
    _complete_health(sections)
    complete_senders(linking, sections)
    return sections


def _complete_health(sections: Sections) -> None:
    """`health` has the maximum `max_health`, and that stat is 100, unless the content says otherwise."""
    stats, pools = sections["stats"], sections["pools"]
    defaults = Written(_HEALTH, (), _HEALTH.data)
    health = pools.setdefault("health", defaults.field("pools").field("health"))
    if not health.broken and health.field("max").value is None:
        given = health.value if isinstance(health.value, dict) else {}
        pools["health"] = health.instead({**given, "max": "max_health"})
    # Beside a maximum that does not come from it, the stat would be a trap: raising it would change nothing.
    is_read = any(_MAX_HEALTH.search(str(entry.value)) for entry in [*pools.values(), *stats.values()])
    if is_read and "max_health" not in pools:
        stats.setdefault("max_health", defaults.field("stats").field("max_health"))


def declare(linking: Linking, sections: Sections) -> None:
    library = linking.library
    for name, entry in sections["stats"].items():
        _check_number_name(linking, entry, "stat")
        if name in sections["pools"]:
            advice = "; its maximum is the stat 'max_health'" if name == "health" else ""
            linking.error(entry, f"{brief(name)} is a pool, and cannot be a stat too{advice}")
        library.stats[name] = StatDef(name, len(library.stats))
    for name, entry in sections["pools"].items():
        _check_number_name(linking, entry, "pool")
        library.pools[name] = PoolDef(name, len(library.pools))
    linking.macros = sections["macros"]
    library.curves = {name: Curve(name) for name in sections["curves"]}
    library.lookups = {name: Lookup(name) for name in sections["lookups"]}
    for name, entry in sections["events"].items():
        _declare_event(linking, name, entry)
    for name, entry in sections["effects"].items():
        library.effects[name] = EffectDef("effect", name, _vars(linking, entry, "effect"), _is_instant(entry))
        _number_effect(linking, library.effects[name], entry)
    for name, entry in sections["abilities"].items():
        library.abilities[name] = AbilityDef("ability", name, _vars(linking, entry, "ability"), False)
    for name, entry in sections["projectiles"].items():
        library.projectiles[name] = ProjectileDef("projectile", name, _vars(linking, entry, "projectile"), False)
    for name, entry in sections["areas"].items():
        library.areas[name] = AreaDef("area", name, _vars(linking, entry, "area"), _is_instant(entry))
    library.actors = {name: ActorDef(name, is_listed=True) for name in sections["actors"]}
    library.scenarios = {name: ScenarioDef(name) for name in sections["scenarios"]}
    for sender in library.senders():
        linking.tags_given.update(lineage(fold(sender.name)))


def _is_instant(entry: Written) -> bool:
    return entry.field("do").value is not None


def _check_number_name(linking: Linking, entry: Written, what: str) -> None:
    if entry.key in OF_ACTORS and entry.key not in _YIELDING_FIELDS:
        linking.error(entry, f"every actor has a built-in {brief(entry.key)}, so no {what} can take that name")
    elif not is_name(entry.key) or entry.key in LITERALS:
        linking.error(entry, f"{brief(entry.key)} cannot be written as a name in a formula")


def _vars(linking: Linking, entry: Written, kind: str) -> list[str]:
    # These fields of an effect are kept in vars of the same names, after its own.
    counters = [name for name in ("uses", "shield") if kind == "effect" and entry.field(name).value is not None]
    names: list[str] = []
    for var in entry.field("vars").entries():
        name = var.key
        if name in _RESERVED or (name == "position" and name in properties_of(kind)) or name in counters:
            linking.error(var, f"{brief(name)} is a built-in name, so no var can take it")
        elif not is_name(name):
            linking.error(var, f"{brief(name)} cannot be written as a name in a formula")
        names.append(name)
    names += counters
    linking.var_names.update(names)
    is_moving = kind == "effect" and _is_given(entry.field("motion"))
    # What these fields need to keep is in vars that no formula can name, so that other buffs have no slot for it.
    names += ["motion.to", "motion.within"] if is_moving else []
    return names + [var for field, var in CONTROL_VARS.items() if kind == "effect" and _is_given(entry.field(field))]


def _is_given(field: Written) -> bool:
    return field.value is not None and not field.broken


def _number_effect(linking: Linking, effect: EffectDef, entry: Written) -> None:
    given = entry.field("id")
    effect.id = int(given.value) if isinstance(given.value, (int, float)) else zlib.crc32(effect.name.encode())
    effect.place = entry.place
    first = linking.library.effects_by_id.setdefault(effect.id, effect)
    if first is not effect:
        message = f"the id {effect.id} is also that of {brief(first.name)}, at {first.place.position}; give one another"
        linking.error(entry if given.value is None else given, message)


def _declare_event(linking: Linking, name: str, entry: Written) -> None:
    catalogue = linking.library.events
    if not is_well_formed(name) or name.partition(".")[0] == "event":
        linking.error(entry, "an event's name is words joined by dots, and does not start with 'event'")
        return
    if not catalogue.can_declare(name):
        linking.error(entry, f"{brief(name)} is built in; fields can be added only to damage, heal, turn and round")
        return
    taken = {*COMMON_FIELDS, *(field for event in catalogue.find(name) for field in event.fields)}
    defaults: dict[str, object] = {}
    for field in entry.entries_but_about():
        if field.key in taken or not is_name(field.key):
            linking.error(field, f"{brief(field.key)} is a built-in field of the event, or not a name")
        defaults[field.key] = _default(linking, field)
    catalogue.declare(name, defaults, f"Declared at {entry.place.position}.")


def _default(linking: Linking, field: Written) -> object:
    """A constant formula; bare words, which could be nothing else, are that text."""
    value = field.value
    if isinstance(value, str) and _BARE_WORDS.fullmatch(value) and value not in LITERALS:
        return value if as_flag(value) is None else as_flag(value)
    node = link_formula(linking, Scope("constant"), Expr("list", constant=True), field).node
    return node.held if isinstance(node, Constant) else None
