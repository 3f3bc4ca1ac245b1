"""A file as it is on disk: its bytes, and the encoding and line ends that saving must keep."""

from __future__ import annotations

import difflib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from buffkit.authoring.files import decode, read_bytes
from buffkit.authoring.tree import Unreadable

_LINE_END = re.compile(r"\r\n|\r|\n")
_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")

Stamp = tuple[int, int, int] | None


def stamp_of(path: Path) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


@dataclass(frozen=True, slots=True)
class OnDisk:
    """`data` is `None` where there is no file, and `text`, with plain line ends, also where it cannot be read."""

    data: bytes | None = None
    text: str | None = None
    error: Unreadable | None = None

    @classmethod
    def read(cls, path: Path) -> OnDisk:
        data = None
        if not os.path.lexists(path):
            return cls()
        try:
            data = read_bytes(path)
            return cls(data, decode(data))
        except Unreadable as error:
            return cls(data, None, error)

    def encode(self, text: str) -> bytes:
        """Another text, stored as this one is."""
        encoding, raw = self._as_stored()
        bom = raw[: len(raw) - len(raw.lstrip("\ufeff"))]
        ends = _LINE_END.findall(raw)
        lines = text.split("\n")
        wanted = [max(set(ends) or {"\n"}, key=ends.count)] * (len(lines) - 1) + [""]
        if len(set(ends)) > 1:
            matcher = difflib.SequenceMatcher(None, (self.text or "").split("\n")[:-1], lines[:-1])
            for _, old, old_end, new, new_end in matcher.get_opcodes():
                size = min(old_end - old, new_end - new)
                wanted[new : new + size] = ends[old : old + size]
        return (bom + "".join(line + end for line, end in zip(lines, wanted, strict=True))).encode(encoding, "replace")

    def _as_stored(self) -> tuple[str, str]:
        for encoding in _ENCODINGS:
            raw = (self.data or b"").decode(encoding, "replace")
            if _LINE_END.sub("\n", raw.lstrip("\ufeff")) == self.text:
                return encoding, raw
        return "utf-8", ""
