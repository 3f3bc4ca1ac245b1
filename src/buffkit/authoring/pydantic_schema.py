"""The declared kinds as one pydantic schema, which both validates content and gives its JSON Schema.

Wherever a value may take several shapes, the schema is a union that picks its one branch by looking at the value, so a
mistake gets one error and not one for each shape that it might have been.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any, Final

from pydantic_core import CoreSchema, PydanticCustomError
from pydantic_core import core_schema as cs

from buffkit.actions.verb import Verb
from buffkit.authoring.tables.mapping_schema import FILE
from buffkit.errors import brief, nearest, unknown
from buffkit.formula.syntax import spelt_number
from buffkit.schema import kinds
from buffkit.schema.common import HANDLER, is_long_handler
from buffkit.schema.kinds import BROKEN, Field, Kind, Record, as_flag, verbs_in
from buffkit.schema.steps import STEPS, steps_beside
from buffkit.tags import is_well_formed

Json = dict[str, Any]
Check = Callable[[Any], str | None]

# Union branches show in an error's path under these tags, which no key can start with.
BRANCH = "\0"
RECORD = "\0record "
QUOTED: Final = "quoted_number"

_FLAG: Json = {"anyOf": [{"type": "boolean"}, {"enum": ["yes", "no"]}]}
_WORD: Json = {"type": ["string", "integer"]}


def describe(value: object) -> str:
    if isinstance(value, (dict, list)):
        return "a map" if isinstance(value, dict) else "a list"
    return "nothing" if value is None else str(value).lower() if isinstance(value, bool) else brief(value)


def _refuse(message: str, key: str = "") -> PydanticCustomError:
    return PydanticCustomError("content", "{message}", {"message": message, "key": key})


def _leaf(check: Check, json: Json) -> CoreSchema:
    """`check` says what is wrong with a value, if anything, and `json` is the same rule as JSON Schema."""

    def validate(value: object) -> object:
        complaint = None if value is BROKEN else check(value)
        if complaint is not None:
            raise _refuse(complaint)
        return value

    return cs.no_info_plain_validator_function(validate, metadata={"json": json})


def _expecting(words: str, test: Callable[[Any], bool], json: Json) -> CoreSchema:
    return _leaf(lambda value: None if test(value) else f"expected {words}, but got {describe(value)}", json)


def _numeric(words: str, test: Callable[[Any], bool], json: Json) -> CoreSchema:
    """Converters put numbers in quotes. Such a one is raised as `QUOTED`, to be replaced and not reported."""

    def check(value: object) -> str | None:
        number = spelt_number(value) if isinstance(value, str) else None
        if number is not None and test(number) and abs(number) < 2**53:
            raise PydanticCustomError(QUOTED, "", {"number": number})
        return None if test(value) else f"expected {words}, but got {describe(value)}"

    return _leaf(check, json)


def _union(choose: Callable[[Any], str], branches: Mapping[str, CoreSchema]) -> CoreSchema:
    tagged: dict[Any, CoreSchema] = {BRANCH + tag: schema for tag, schema in branches.items()}
    return cs.tagged_union_schema(tagged, lambda value: BRANCH + choose(value))


def _by_shape(other: CoreSchema, as_list: CoreSchema | None = None, as_map: CoreSchema | None = None) -> CoreSchema:
    shapes = {"other": other, "list": as_list, "dict": as_map}
    branches = {tag: schema for tag, schema in shapes.items() if schema is not None}
    return _union(lambda value: type(value).__name__ if type(value).__name__ in branches else "other", branches)


def _nothing_but(words: str) -> CoreSchema:
    return _expecting(words, lambda value: value is None, {"type": "null"})


def _is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and not math.isnan(value)


def _is_whole(value: Any) -> bool:
    return _is_number(value) and math.isfinite(value) and value == int(value)


def _is_word(value: object) -> bool:
    return (isinstance(value, str) and bool(value.strip())) or type(value) is int


def _check_formula(value: object) -> str | None:
    if value is None or isinstance(value, (str, bool)) or _is_number(value):
        return None
    return f"expected a number or a formula, but got {describe(value)}"


def _check_choice(options: tuple[str, ...], value: object) -> str | None:
    if not isinstance(value, str):
        return f"expected one of {', '.join(options)}, but got {describe(value)}"
    return None if value in options else unknown("choice", value, options)


def _check_tag(value: object) -> str | None:
    if not _is_word(value) or not is_well_formed(str(value)):
        return f"expected a tag, which is words joined by dots, but got {describe(value)}"
    return f"{brief(value)} holds a comma; write several tags as a list, [a, b]" if "," in str(value) else None


def _given(value: object) -> object:
    if value is None:
        raise _refuse("this needs a value")
    return value


def _ref(name: str) -> CoreSchema:
    return cs.definition_reference_schema(name)


class PydanticSchema:
    def __init__(self, verbs: Mapping[str, Verb]) -> None:
        self.verbs = verbs
        self.records: dict[str, Record] = {}
        self.definitions: dict[str, CoreSchema] = {}
        formula = _leaf(_check_formula, {"type": ["number", "string", "boolean", "null"]})
        self.define("formula", _by_shape(formula, cs.list_schema(_ref("formula"))))
        self.define_actions("action", {})
        self.define_actions("step", steps_beside([verb.record for verb in verbs.values()]))
        root = self.of(FILE)
        self.core = cs.definitions_schema(root, list(self.definitions.values()))

    def define(self, name: str, schema: CoreSchema) -> None:
        self.definitions[name] = {**schema, "ref": name}

    def of(self, kind: Kind) -> CoreSchema:
        plain = self.of_plain(kind)
        return plain if kind.as_map is None else _by_shape(plain, as_map=self.of(kind.as_map))

    def of_plain(self, kind: Kind) -> CoreSchema:
        match kind:
            case kinds.Expr():
                words = _leaf(lambda _: None, {"enum": list(kind.words)})
                return (
                    _union(lambda _: "formula", {"formula": _ref("formula"), "word": words})
                    if kind.words
                    else _ref("formula")
                )
            case kinds.Recipients():
                return _ref("formula")
            case kinds.Text():
                return _expecting(
                    "text", lambda value: isinstance(value, str) or _is_number(value), {"type": ["string", "number"]}
                )
            case kinds.Word() | kinds.Ref() | kinds.Local():
                return _expecting("a name", _is_word, _WORD)
            case kinds.Tag():
                return _leaf(_check_tag, _WORD)
            case kinds.Flag():
                return _expecting("true or false", lambda value: as_flag(value) is not None, _FLAG)
            case kinds.Number(whole=True):
                return _numeric("a whole number", _is_whole, {"type": "integer"})
            case kinds.Number():
                return _numeric("a plain number, not a formula", _is_number, {"type": "number"})
            case kinds.Choice():
                return _leaf(lambda value: _check_choice(kind.options, value), {"enum": list(kind.options)})
            case kinds.Anything():
                return _leaf(lambda _: None, {})
        return self.of_collection(kind)

    def of_collection(self, kind: Kind) -> CoreSchema:
        match kind:
            case kinds.Many():
                return _by_shape(self.of(kind.item), cs.list_schema(self.of(kind.item)))
            case kinds.MapOf() | kinds.Vars():
                return self.map_of(self.of(kind.value))
            case kinds.Locals() | kinds.Writes():
                return self.map_of(_ref("formula"))
            case kinds.Leveled():
                name = self.of(kinds.Word())
                level = _numeric(
                    "a level from 1 up", lambda value: _is_whole(value) and 1 <= value < 2**50, {"type": "integer"}
                )
                return _by_shape(name, cs.list_schema(name), cs.dict_schema(values_schema=level))
            case kinds.Actions():
                return _ref("actions")
            case kinds.Steps():
                return _ref("steps")
            case kinds.Handlers():
                long, short = self.record(HANDLER), cs.nullable_schema(_ref("actions"))
                branches = {"record handler": long, "short": short}
                return self.map_of(
                    _union(lambda value: "record handler" if is_long_handler(value) else "short", branches)
                )
            case Record():
                return self.of_record(kind)
        raise AssertionError(kind)

    def map_of(self, value: CoreSchema) -> CoreSchema:
        return _by_shape(_nothing_but("a map of names and values"), as_map=cs.dict_schema(values_schema=value))

    def of_record(self, record: Record) -> CoreSchema:
        words = f"a map with the fields of {'an' if record.name[0] in 'aeiou' else 'a'} {record.name}"
        if record is FILE:
            words = "a map of sections, such as 'effects' and 'abilities'"
        other = _nothing_but(words)
        if record.short:
            other = cs.nullable_schema(self.of(record.by_name[record.short].kind))
        elif record.switch:
            other = _expecting(f"true, or {words}", lambda value: as_flag(value) is not None, _FLAG)
        tag = f"record {record.name}"
        return _union(
            lambda value: tag if isinstance(value, dict) else "other", {tag: self.record(record), "other": other}
        )

    def record(self, record: Record, prefix: str = "") -> CoreSchema:
        name = prefix + record.name
        if name not in self.records:
            self.records[name] = record
            fields = {field.name: self.field(field) for field in record.fields}
            metadata = {"description": record.description}
            self.define(name, cs.typed_dict_schema(fields, extra_behavior="forbid", strict=True, metadata=metadata))
        return _ref(name)

    def field(self, field: Field) -> cs.TypedDictField:
        schema = self.of(field.kind)
        schema = cs.no_info_before_validator_function(_given, schema) if field.required else cs.nullable_schema(schema)
        return cs.typed_dict_field(schema, required=field.required, metadata={"field": field})

    def define_actions(self, name: str, steps: Mapping[str, Record]) -> None:
        records = {**{verb.name: verb.record for verb in self.verbs.values()}, **steps}
        # The step `use` has other keys than the action.
        prefixes = {verb: "step_" if verb in steps and verb in self.verbs else "verb_" for verb in records}
        bare = [verb.name for verb in self.verbs.values() if verb.bare]

        def choose(value: object) -> str:
            found = verbs_in(value, records) if isinstance(value, dict) else []
            return f"record {prefixes[found[0]]}{found[0]}" if len(found) == 1 else "other"

        def check(value: object) -> str | None:
            if isinstance(value, dict):
                raise _not_one_verb(value, records)
            if isinstance(value, str) and value not in bare:
                return (
                    f"'{value}' needs a value, as in {{{value}: ...}}"
                    if value in records
                    else unknown("verb", value, records)
                )
            return None if value in bare else f"expected an action, such as {{damage: 5}}, but got {describe(value)}"

        branches = {
            f"record {prefixes[verb]}{verb}": self.record(record, prefixes[verb]) for verb, record in records.items()
        }
        self.define(name, _union(choose, {**branches, "other": _leaf(check, {"enum": bare})}))
        self.define(name + "s", _by_shape(_ref(name), cs.list_schema(_ref(name))))


def _not_one_verb(action: dict[str, object], records: Mapping[str, Record]) -> PydanticCustomError:
    found = verbs_in(action, records)
    if found:
        listed = " and ".join(f"'{verb}'" for verb in found)
        return _refuse(f"an action has one verb, but this has {listed}; make each an item of a list", found[1])
    known = {key for record in records.values() for key in record.by_name}
    for key in action:
        if key in STEPS:
            return _refuse(f"'{key}' is a step of a scenario, and cannot stand inside a list of actions", key)
    strange = [key for key in action if key not in known]
    for key in sorted(strange, key=lambda key: nearest(key, records) is None):
        return _refuse(unknown("verb", key, records), key)
    return _refuse("this action has no verb, such as 'damage' or 'apply'")
