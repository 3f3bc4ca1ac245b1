"""Checking the shape of documents. What is refused is marked `BROKEN` in place, so that linking can still go on."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic_core import ErrorDetails, SchemaValidator, ValidationError

from buffkit.actions.verb import Verb
from buffkit.actions.vocabulary import VERBS
from buffkit.authoring.pydantic_schema import BRANCH, QUOTED, RECORD, PydanticSchema
from buffkit.content.extensions import Extensions
from buffkit.content.inheritance import may_be_inherited
from buffkit.content.source import Document, Path, Written
from buffkit.errors import Problem, nearest, unknown
from buffkit.formula.syntax import spelt_number
from buffkit.schema import FORMAT_VERSION
from buffkit.schema.common import HANDLER
from buffkit.schema.kinds import BROKEN, Record


class _Validator:
    def __init__(self, verbs: Mapping[str, Verb]) -> None:
        self.schema = PydanticSchema(verbs)
        self.pydantic = SchemaValidator(self.schema.core)

    def check(self, document: Document, problems: list[Problem]) -> None:
        try:
            self.pydantic.validate_python(document.data, strict=True)
        except ValidationError as failure:
            details = failure.errors(include_url=False, include_input=False)
            # Unknown keys first: a required field that is only misspelt is not missing too.
            misspelt: set[Path] = set()
            for detail in sorted(details, key=lambda detail: detail["type"] == "missing"):
                self.report(document, detail, misspelt, problems)

    def report(self, document: Document, detail: ErrorDetails, misspelt: set[Path], problems: list[Problem]) -> None:
        path = tuple(step for step in detail["loc"] if not str(step).startswith(BRANCH))
        records = [str(step).removeprefix(RECORD) for step in detail["loc"] if str(step).startswith(RECORD)]
        context = detail.get("ctx", {})
        if detail["type"] == QUOTED:
            _parent(document, path)[path[-1]] = context["number"]
            return
        if detail["type"] == "missing" and may_be_inherited(document, path):
            return
        message = str(context.get("message", detail["msg"]))
        where = (*path, context["key"]) if context.get("key") else path
        if detail["type"] == "extra_forbidden":
            record = self.schema.records[records[-1]]
            message = _unknown_key(str(path[-1]), record, records[-1].startswith("verb_"), self.schema.verbs)
            meant = nearest(str(path[-1]), record.by_name) or ""
            misspelt.add((*path[:-1], meant))
            _parent(document, path).pop(path[-1])
            if meant in record.needs_one_of:
                _parent(document, path).setdefault(meant, BROKEN)
        else:
            if detail["type"] == "missing":
                message, where = f"'{path[-1]}' is missing", path[:-1]
            if path:
                _parent(document, path)[path[-1]] = BROKEN
            else:
                document.data = None
        if detail["type"] != "missing" or path not in misspelt:
            problems.append(Problem.at(document.place(where), message))


def _parent(document: Document, path: Path) -> Any:
    holder: Any = document.data
    for step in path[:-1]:
        holder = holder[step]
    return holder


def _unknown_key(key: str, record: Record, is_action: bool, verbs: Mapping[str, Verb]) -> str:
    if not is_action:
        return unknown("section" if record.name == "content" else "field", key, record.by_name)
    if key in HANDLER.by_name and key not in ("if", "do"):
        return f"'{key}' belongs to the long form of a handler, which has its actions under 'do' and no other keys"
    # With `do` and a misspelt verb, an action is taken for a branch.
    known = [*record.by_name, *verbs, *HANDLER.by_name] if record.name == "if" else record.by_name
    return unknown("key" if record.name == "if" else f"key of '{record.name}'", key, known)


@cache
def _built_in_validator() -> _Validator:
    return _Validator(VERBS)


def validate(documents: list[Document], extensions: Extensions, problems: list[Problem]) -> None:
    validator = _Validator(extensions.verbs) if extensions.given["verbs"] else _built_in_validator()
    for document in documents:
        version = Written(document, (), document.data).field("format")
        number = spelt_number(str(version.value)) if isinstance(version.value, str) else version.value
        if type(number) in (int, float) and number != FORMAT_VERSION:
            message = (
                f"this buffkit reads format {FORMAT_VERSION}, not {version.value}; a newer format needs a newer buffkit"
            )
            problems.append(Problem.at(version.place, message))
            document.data = None
        validator.check(document, problems)
