"""Every error that buffkit raises, and the places and wording that they share."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass

# Control codes, line breaks, the marks that reorder text, and halves of surrogate pairs.
_STEERING = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


# Not frozen, only because that makes one three times dearer to build, and loading builds one for each field.
@dataclass(unsafe_hash=True, slots=True)
class Place:
    """Where something is written. `path` names the definition and the field. `line` is 0 for content from a dict.

    In a table, `line` is the row and `sheet` is the sheet's name, or "" in a CSV file. Elsewhere `sheet` is `None`.
    """

    file: str = ""
    line: int = 0
    column: int = 0
    path: str = ""
    sheet: str | None = None

    @property
    def cell(self) -> str:
        """In a table, the cell, such as "E4"."""
        return f"{column_letters(self.column)}{self.line}" if self.sheet is not None and self.line else ""

    @property
    def position(self) -> str:
        """The file with its line and column, or with its sheet and cell."""
        if self.sheet is not None:
            within = "!".join(part for part in (self.sheet, self.cell) if part)
            return f"{self.file}:{within}" if within else self.file
        return f"{self.file}:{self.line}:{self.column}" if self.line else self.file

    def __str__(self) -> str:
        return ": ".join(part for part in (self.position, self.path) if part)


@dataclass(frozen=True, slots=True)
class Problem:
    """One mistake in content, or a warning about a probable mistake."""

    message: str
    """What is wrong."""
    file: str = ""
    """The file in which it is written."""
    line: int = 0
    """The line, or the row of a table, from 1. It is 0 for content from a dict."""
    column: int = 0
    """The column, from 1."""
    path: str = ""
    """The definition and field, such as `effects.burn.duration`."""
    warning: bool = False
    """True if this is only a warning, which does not stop the content from loading."""
    sheet: str | None = None
    """The name of the sheet in a workbook, `""` in a CSV file, and `None` outside tables."""

    @classmethod
    def at(cls, place: Place, message: str, warning: bool = False) -> Problem:
        """Make a problem with the file, line and path of a place."""
        return cls(message, place.file, place.line, place.column, place.path, warning, place.sheet)

    @property
    def place(self) -> Place:
        """The file, line, column, path and sheet as one object."""
        return Place(self.file, self.line, self.column, self.path, self.sheet)

    @property
    def cell(self) -> str:
        """In a table, the cell, such as "E4"."""
        return self.place.cell

    def __str__(self) -> str:
        parts = (self.place.position, "warning" if self.warning else "", self.path, self.message)
        return printable(": ".join(part for part in parts if part))


class BuffkitError(Exception):
    """The base of every error that buffkit raises."""


class ContentError(BuffkitError):
    """Content could not be loaded."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        found = list(problems)
        super().__init__(found)
        self.problems = [problem for problem in found if not problem.warning]
        """Every error that was found."""
        self.warnings = [problem for problem in found if problem.warning]
        """The warnings that were found along with the errors."""

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class UsageError(BuffkitError, ValueError):
    """A call has a bad argument, or is not allowed now. Nothing was changed."""


class UnknownNameError(UsageError, KeyError):
    """A call named something that the content or the world does not have."""

    def __str__(self) -> str:
        return str(self.args[0])


class HandlerError(BuffkitError):
    """A formula, handler, script or subscriber failed. The world is still consistent, and can keep running."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.message = message
        """What went wrong, without the place."""
        self.place = place
        """Where the failing rule is written, or `None`."""

    def locate(self, place: Place) -> None:
        """Record where it failed, unless a more exact place is already known."""
        if self.place is None:
            self.place = place

    def __str__(self) -> str:
        return printable(f"{self.place}: {self.message}" if self.place else self.message)


class LimitError(HandlerError):
    """A formula asked for more than the stated limits allow."""


class RunawayError(HandlerError):
    """A chain of handlers or timers would never have ended, and was stopped."""


class StoppedError(HandlerError):
    """An interrupt ended a handler. This is never reported: the host gets the interrupt itself."""


class Suspension(BaseException):
    """Unwinds a host call in which a player has been asked a question. It never reaches the host."""


class SaveError(BuffkitError):
    """A world cannot be saved, or a save or recording cannot be used. Nothing was changed."""


class MissingContentError(SaveError):
    """New content lacks things that the world is using."""

    def __init__(self, missing: list[str]) -> None:
        super().__init__(missing)
        self.missing = missing
        """A description of each missing thing, and of what uses it."""

    def __str__(self) -> str:
        lines = [printable(f"  {line}") for line in self.missing]
        return "\n".join(["the content no longer has what the world is using; pass renames= or drop=True:", *lines])


def column_letters(column: int) -> str:
    """A spreadsheet's name for a column: 1 is A, and 27 is AA."""
    letters = ""
    while column > 0:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return letters


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` most likely misspells."""
    by_lower_case = {candidate.lower(): candidate for candidate in sorted(known)}
    matches = difflib.get_close_matches(name.lower()[:100], by_lower_case, n=1, cutoff=0.6)
    return by_lower_case[matches[0]] if matches else None


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is unknown, with the nearest right name or, if there are few, all of them."""
    choices = sorted(known)
    message = f"unknown {what} {brief(name)}"
    match = nearest(name, choices)
    if match is not None:
        return f"{message}; did you mean '{match}'?"
    if 0 < len(choices) <= 12:
        return f"{message}; expected one of: {', '.join(choices)}"
    return message


def brief(value: object) -> str:
    """A value as it is quoted in a message."""
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def printable(text: str) -> str:
    """Escape control characters, so that users' text cannot steer a terminal or forge a line."""
    return _STEERING.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
