"""A table's bytes as text. Excel saves CSV in the code page of its computer, and does not say which that was."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress

from buffkit.authoring.files import decode
from buffkit.authoring.tree import Unreadable
from buffkit.errors import brief

_ADVICE = "save it as UTF-8, or give its 'encoding' under 'tables'"
# The encodings that chardet may choose from, and their names in the warning.
_NAMES = {
    "gb18030": "GB18030 (Chinese)",
    "big5hkscs": "Big5 (traditional Chinese)",
    "cp932": "Shift JIS (Japanese)",
    "euc_jis_2004": "EUC-JP (Japanese)",
    "cp949": "CP949 (Korean)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1252": "Windows-1252 (Western)",
    "cp1254": "Windows-1254 (Turkish)",
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16",
}
# The first release read only these two. So that its tables read the same, they win the close calls of a few words.
_FAVOURED = ("gb18030", "cp1252")
# A word with a byte beyond ASCII. The later bytes of an East Asian character can be ASCII digits, letters or signs.
_FOREIGN_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+(?:[\x80-\xff][0-9@-\xff]?[A-Za-z]*+)++")


def decode_table(data: bytes, given: str | None, warn: Callable[[str], None]) -> str:
    if given is None:
        with suppress(Unreadable):
            return decode(data)
    encoding = given or _guess(data)
    try:
        text = decode(data, encoding)
    except Unreadable as error:
        cause = error.message.partition(";")[0] if given else "the text is not UTF-8, and its encoding cannot be told"
        raise Unreadable(f"{cause}; {_ADVICE}", (error.mark[0], 1)) from None
    if given is None:
        word = re.search(r"\w{0,12}[^\x00-\x7f]\w{0,12}", text)
        sample = f", as in {brief(word[0])}" if word else ""
        warn(f"this is not UTF-8, and was read as {_NAMES[encoding or '']}{sample}; to be sure, {_ADVICE}")
    return text


def _guess(data: bytes) -> str | None:
    # Imported here, as it is slow to import and most tables are UTF-8.
    import chardet

    # Headers, numbers and formulas would make every table look English. UTF-16, which has zero bytes, cannot be cut.
    words = data if b"\0" in data else b",".join(dict.fromkeys(_FOREIGN_WORD.findall(data)))
    guesses = chardet.detect_all(words, True, compat_names=False, include_encodings=_NAMES)
    return max(guesses, key=lambda each: _score(each["encoding"], each["confidence"]))["encoding"]


def _score(encoding: str | None, confidence: float) -> float:
    return min(confidence * 5, confidence + 0.015) if encoding in _FAVOURED else confidence
