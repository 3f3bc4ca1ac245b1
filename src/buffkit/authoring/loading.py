"""`load`: from files, folders and dicts to content."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any

from buffkit.authoring.sources import read_sources
from buffkit.content.extensions import Extensions
from buffkit.errors import ContentError, Problem
from buffkit.garbage import without_collecting
from buffkit.world.content import Content, in_reading_order, make_content
from buffkit.world.scripts import Script
from buffkit.world.space import Space, terrain_of

Source = str | os.PathLike[str] | Mapping[str, Any]


@without_collecting
def load(
    *sources: Source,
    scripts: Mapping[str, type[Script]] | None = None,
    calls: Mapping[str, Callable[..., object]] | None = None,
    functions: Mapping[str, Callable[..., object]] | None = None,
    verbs: Mapping[str, Callable[..., object]] | None = None,
    plans: Mapping[str, Callable[..., object]] | None = None,
    space: Space | None = None,
) -> Content:
    """Load content from any mix of YAML, JSON, CSV, TSV and xlsx files, bundles, folders and dicts.

    The keywords give your own additions by name: classes for `script`, functions for `call`, functions for formulas,
    verbs, and functions that replace the plans of actors. `space` is where the content's scenarios are played.
    Raises `ContentError`, whose `problems` lists everything that is wrong.
    """
    terrain_of(space)
    extensions = Extensions(scripts, calls, functions, verbs, plans, space)
    problems: list[Problem] = []
    documents, all_read = read_sources(sources, problems, extensions.verbs)
    unvalidated = [document for document in documents if not document.is_validated]
    if unvalidated:
        # Imported here, so that `import buffkit`, and loading a bundle, need only the standard library.
        from buffkit.authoring.validation import validate

        validate(unvalidated, extensions, problems)
    try:
        content = make_content(documents, extensions, problems)
    except ContentError as error:
        if all_read:
            raise
        # A name that seems unknown may be defined in the file that could not be read.
        sure = [
            problem for problem in error.problems if problem in problems or not problem.message.startswith("unknown")
        ]
        raise ContentError(in_reading_order(sure)) from None
    return content
