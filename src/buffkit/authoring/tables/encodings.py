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
    "cp866": "CP866 (Cyrillic)",
    "koi8-r": "KOI8-R (Cyrillic)",
    "cp1252": "Windows-1252 (Western)",
    "cp1254": "Windows-1254 (Turkish)",
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16",
}
# What is added to chardet's confidence. The first release read only GB18030 and Windows-1252. So that its tables read
# the same, those win the close calls of a few words, such as French "Brûlure" against Hungarian.
_FAVOURS: dict[str, Callable[[float], float]] = {
    "gb18030": lambda confidence: min(4 * confidence, 0.015) + 0.002,
    "cp1252": lambda confidence: 2 * confidence + 0.001,
}
# A word with a byte beyond ASCII. The later bytes of an East Asian character can be ASCII digits, letters or signs.
_FOREIGN_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+(?:[\x80-\xff][0-9@-\xff]?[A-Za-z]*+)++")


def decode_table(data: bytes, given: str | None, warn: Callable[[str], None]) -> str:
    if given is None:
        with suppress(Unreadable):
            text = decode(data)
            # UTF-16 with no BOM can be valid UTF-8, but has zero bytes around its line ends.
            if "\0\n\0" not in text:
                return text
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
    scores = {
        guess["encoding"]: guess["confidence"]
        # From 16 bytes on, chardet rules out Japanese that is all kana. So those encodings are rated on the first few.
        for sample in (words[:15], words)
        for guess in chardet.detect_all(sample, True, compat_names=False, include_encodings=_NAMES)
        if guess["encoding"]
    }
    scores |= {name: scores.get(name, 0) + favour(scores.get(name, 0)) for name, favour in _FAVOURS.items()}
    if "koi8-r" in scores:
        # Excel never saves this one, and a word of Chinese can look just like it.
        scores["koi8-r"] /= 5
    # chardet accepts a last character that is cut short.
    for encoding in sorted(scores, key=scores.__getitem__, reverse=True):
        with suppress(UnicodeError):
            data.decode(encoding)
            return encoding
    return None
