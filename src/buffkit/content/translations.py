"""The host's own titles and descriptions, checked as content is."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from buffkit.content.extensions import Extensions
from buffkit.content.linking import Linking
from buffkit.content.references import singular
from buffkit.content.tooltips import DESCRIBED_SECTIONS, link_template
from buffkit.definitions.base import Definition, Template
from buffkit.definitions.library import Library
from buffkit.errors import ContentError, Place, brief, unknown

_FIELDS = ("title", "description", "message")


class Translation:
    """Translated texts, from `Content.translate`. Pass it to a tooltip method as `texts`, or to `Refusal.translated`.

    The content's own text is used for anything that the translation lacks.
    """

    __slots__ = ("_extensions", "_library", "_templates", "_texts", "_titles")

    def __init__(self, library: Library, extensions: Extensions, texts: object) -> None:
        self._extensions = extensions
        self._texts: dict[tuple[str, str], dict[str, str]] = {}
        linking = self._linking(library)
        for section, entries in _entries(linking, texts, "", "section", DESCRIBED_SECTIONS):
            for name, entry in _entries(linking, entries, section, singular(section), getattr(library, section)):
                fields = dict(_entries(linking, entry, f"{section}.{name}", "field", _FIELDS))
                self._texts[section, name] = {key: text for key, text in fields.items() if isinstance(text, str)}
                for key in fields.keys() - self._texts[section, name].keys():
                    linking.error_at(
                        Place(path=f"{section}.{name}.{key}"), f"expected text, but got {brief(fields[key])}"
                    )
        self._link(linking)
        if linking.errors:
            raise ContentError(linking.problems)

    def _linking(self, library: Library) -> Linking:
        linking = Linking(self._extensions)
        linking.library = library
        linking.var_names = {name for sender in library.senders() for name in sender.var_names}
        return linking

    def _link(self, linking: Linking) -> None:
        self._library = linking.library
        self._titles: dict[Definition, str] = {}
        self._templates: dict[tuple[Definition, str], Template] = {}
        for (section, name), fields in self._texts.items():
            definition = getattr(linking.library, section).get(name)
            if definition is None:
                continue
            self._titles[definition] = fields.get("title", "")
            for key in [key for key in fields if key != "title"]:
                errors = linking.errors
                template = link_template(linking, definition, fields[key], Place(path=f"{section}.{name}.{key}"))
                if linking.errors == errors:
                    self._templates[definition, key] = template

    def _for(
        self, library: Library, definition: Definition, template: Template, key: str = "description"
    ) -> tuple[str, Template]:
        """Its title, and the text that stands for `template`."""
        if library is not self._library:
            # After a reload, a text that no longer fits gives way to the content's own, which does.
            self._link(self._linking(library))
        return self._titles.get(definition) or definition.title, self._templates.get((definition, key), template)


def _entries(
    linking: Linking, value: object, path: str, what: str, known: Collection[str]
) -> Iterator[tuple[str, object]]:
    if not isinstance(value, Mapping):
        linking.error_at(Place(path=path), f"expected a map from each {what} to its texts, but got {brief(value)}")
        return
    for key, item in value.items():
        if key in known:
            yield key, item
        else:
            linking.error_at(Place(path=f"{path}.{key}".lstrip(".")), unknown(what, str(key), known))
