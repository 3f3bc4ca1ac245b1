"""Forms as plain data, made from the declarations that loading uses. The page knows only these few widgets.

`box` is one line or more of text, `choice` a fixed list, `levels` a box for each level, `chips` a list of words,
`list` and `map` hold other widgets, and `record` has a row for each field that is declared.
"""

from __future__ import annotations

from typing import Any

from buffkit.content.source import Path
from buffkit.editor.edits.fields import BY_LEVEL, first_key, parent_section, text_of
from buffkit.editor.model.language import FLOWS, MAPS, as_list, entry_kind, kind_for, long_form
from buffkit.schema import kinds
from buffkit.schema.common import BY_FORMULA
from buffkit.schema.kinds import Field, Kind, Record, as_flag

Widget = dict[str, Any]

# How the fields that a definition does not have yet are offered. One that is not listed here comes under "Other".
_COMMON = {
    "effect": "title tags duration period merge modify",
    "ability": "title tags target range cost cooldown cast_time",
    "projectile": "title tags speed radius range pierce homing",
    "area": "title tags radius affects duration period",
    "actor": "title is team stats abilities effects plan",
}
_GROUPS = {
    "Timing": "duration tick_at_start partial clock rate charges lockout channel recovery linger reoffer rehit offline",
    "Input": "hold concurrent cancels queue recast toggle",
    "Conditions": "requires while until strongest blocked_by sight limit hits uses",
    "Protection": "immune shield undying survives_death untargetable",
    "Control": "suppress team bound",
    "Movement": "motion accelerate max_speed orbit bounces walk_speed follows turns",
    "Place and shape": "position facing radius arc length width touch grow catches solid",
    "What it gives": "grants aura area modify_abilities pools tags",
    "Reuse": "is vars",
    "For the game": "description meta visible id script",
}
GROUPS = [*_GROUPS, "Other"]


def widget(kind: Kind, value: Any, path: Path, has_levels: bool, default: object = None) -> Widget:
    """`has_levels` is whether there is a level where the value stands."""
    other_form = kind.as_map and _other_form(kind.as_map, isinstance(value, dict))
    kind = kind_for(kind, value)
    made = _compound(kind, value, path, has_levels) if isinstance(kind, (*MAPS, Record, kinds.Many)) else None
    if made is None:
        made = _simple(kind, value, path, has_levels)
    made |= {"otherForm": other_form} if other_form else {}
    return {**made, "path": list(path), "default": "" if default is None else text_of(kinds.Word(), default)}


def _compound(kind: Kind, value: Any, path: Path, has_levels: bool) -> Widget | None:
    if isinstance(kind, kinds.Many):
        items = [widget(kind.item, item, (*path, index), has_levels) for index, item in enumerate(as_list(value))]
        if isinstance(kind.item, (Record, kinds.Expr)):
            return {"is": "list", "items": items}
        items = [item | {"text": text_of(kind.item, each)} for item, each in zip(items, as_list(value), strict=True)]
        return {"is": "chips", "items": items, **_offers(kind.item)}
    fields = long_form(kind, value)
    if fields is None:
        return None
    if isinstance(kind, Record):
        has_levels &= kind.name != "actor"
        rows = [
            _row(kind, field, fields.get(field.name), path, has_levels)
            for field in kind.fields
            if _is_in_form(field, fields)
        ]
        if value == {} and path:
            # An entry with nothing in it yet shows the field that it most likely needs.
            rows = [{**row, "set": row["name"] == kind.short} for row in rows]
        rows += [_stray(key, item, path) for key, item in fields.items() if key not in kind.by_name]
        order = {key: position for position, key in enumerate(fields)}
        return {"is": "record", "rows": sorted(rows, key=lambda row: order.get(row["name"], len(order)))}
    entries = [
        {"key": key, "widget": widget(entry_kind(kind), item, (*path, key), has_levels)} for key, item in fields.items()
    ]
    keys = kind.section if isinstance(kind, kinds.Leveled) else getattr(kind, "keys", "")
    keys = "formulas" if isinstance(kind, kinds.Writes) else parent_section(kind) or keys
    return {"is": "map", "entries": entries, "from": keys, "unit": "level" if isinstance(kind, kinds.Leveled) else ""}


def _is_in_form(field: Field, fields: dict[str, Any]) -> bool:
    """Events and actions have views of their own, unless they are too wrong to be shown there."""
    if isinstance(field.kind, kinds.Handlers):
        return not isinstance(fields.get(field.name) or {}, dict)
    return not isinstance(field.kind, FLOWS)


def _row(record: Record, field: Field, value: Any, path: Path, has_levels: bool) -> Widget:
    kind = field.kind
    is_off = isinstance(kind, Record) and kind.switch and as_flag(value) is False
    is_main = field.required or field.name == record.name
    row = {"name": field.name, "help": field.description, "set": value is not None and not is_off, "main": is_main}
    row["group"] = _group(record, field.name)
    made = widget(kind, value, (*path, field.name), has_levels, field.default)
    if isinstance(kind, kinds.Text) and field.name != "title":
        made["style"] = "prose"
    if isinstance(kind, kinds.Flag):
        # Adding a switch means wanting it the other way.
        row["starts"] = "false" if field.default else "true"
    elif isinstance(kind, Record) and kind.switch:
        row["starts"] = "true"
    return row | {"widget": made}


def _other_form(as_map: Kind, is_map: bool) -> Widget:
    """How it is offered, and the steps from the field to the box that then gets the focus."""
    if is_map:
        return {"name": "by name" if as_map is BY_FORMULA else "as one number", "help": "", "focus": []}
    if not isinstance(as_map, Record):
        parts = "One hit with several amounts, each under a tag of its own."
        return {"name": "in parts", "help": parts, "focus": [f"={first_key(as_map)}"]}
    name = "by formula" if as_map is BY_FORMULA else f"with a {as_map.fields[-1].name}"
    return {"name": name, "help": as_map.fields[-1].description, "focus": [first_key(as_map)]}


def _group(record: Record, name: str) -> str:
    """Empty for a common field, and for any field of a record that is too small to need groups."""
    if record.name not in _COMMON or name in _COMMON[record.name].split():
        return ""
    return next((group for group, names in _GROUPS.items() if name in names.split()), "Other")


def _stray(key: str, value: Any, path: Path) -> Widget:
    made = widget(kinds.Anything(), value, (*path, key), False)
    return {"name": key, "help": "There is no such field.", "set": True, "main": False, "group": "", "widget": made}


def _simple(kind: Kind, value: Any, path: Path, has_levels: bool) -> Widget:
    is_formula = isinstance(kind, (kinds.Expr, kinds.Recipients))
    by_level = has_levels and isinstance(kind, kinds.Expr) and kind.wants in BY_LEVEL and not kind.constant
    if by_level and isinstance(value, list) and value:
        return {
            "is": "levels",
            "items": [widget(kind, item, (*path, index), False) for index, item in enumerate(value)],
        }
    is_wrong_shape = isinstance(value, dict) or (isinstance(value, list) and not is_formula)
    if is_wrong_shape or isinstance(kind, (kinds.Anything, *MAPS, *FLOWS, Record)):
        return {"is": "box", "style": "yaml", "text": text_of(kinds.Anything(), value)}
    text = text_of(kind, value)
    if isinstance(kind, kinds.Flag) and (value is None or as_flag(value) is not None):
        return {"is": "choice", "text": text and str(as_flag(value)).lower(), "options": ["true", "false"]}
    if isinstance(kind, kinds.Choice):
        return {"is": "choice", "text": text, "options": list(kind.options)}
    if isinstance(value, list) and any(not isinstance(item, (int, float)) for item in value):
        return {"is": "box", "style": "yaml", "text": text}
    style = "formula" if is_formula else "picker" if isinstance(kind, kinds.Ref) else "word"
    return {"is": "box", "style": style, "text": text, "levels": by_level, **_offers(kind)}


def _offers(kind: Kind) -> Widget:
    """Where a box's suggestions come from."""
    match kind:
        case kinds.Ref():
            return {"from": kind.section}
        case kinds.Tag():
            return {"from": "tags" if kind.given else "tested"}
        case kinds.Choice():
            return {"options": list(kind.options)}
        case kinds.Expr() | kinds.Recipients():
            return {"from": "formulas", "options": list(getattr(kind, "words", ()))}
    return {}
