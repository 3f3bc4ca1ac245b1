"""The JSON Schema of content, for completion in text editors."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import core_schema as cs

from buffkit.actions.verb import Verb
from buffkit.authoring.pydantic_schema import Json, PydanticSchema


class _Generator(GenerateJsonSchema):
    def function_plain_schema(self, schema: cs.PlainValidatorFunctionSchema) -> Json:
        return dict(schema["metadata"]["json"])

    def tagged_union_schema(self, schema: cs.TaggedUnionSchema) -> Json:
        # Not oneOf: a handler's long form is also a branch, and only the order of choosing tells them apart.
        return self.get_union_of_schemas([self.generate_inner(choice) for choice in schema["choices"].values()])

    def typed_dict_schema(self, schema: cs.TypedDictSchema) -> Json:
        json = super().typed_dict_schema(schema)
        json["description"] = schema["metadata"]["description"]
        json["additionalProperties"] = False
        for name, declared in schema["fields"].items():
            field = declared["metadata"]["field"]
            described = json["properties"][name]
            described.pop("title", None)
            described["description"] = field.description
            if field.default is not None:
                described["default"] = field.default
        if "is" in schema["fields"] and "required" in json:
            json["anyOf"] = [{"required": json.pop("required")}, {"required": ["is"]}]
        return json


def json_schema(verbs: Mapping[str, Verb]) -> dict[str, Any]:
    generator = _Generator()
    return {
        "$schema": generator.schema_dialect,
        "title": "buffkit content",
        **generator.generate(PydanticSchema(verbs).core),
    }
