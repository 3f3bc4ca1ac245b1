"""Writing a file whole or not at all, and reading JSON that may be anything."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
import shutil
from collections.abc import Iterator
from typing import Any

from buffkit.errors import SaveError

FilePath = str | os.PathLike[str]


def to_json(data: object) -> str:
    return json.dumps(data, allow_nan=False, separators=(",", ":")) + "\n"


def write_atomically(path: FilePath, text: str | bytes) -> None:
    """Whatever goes wrong, the file is afterwards either the old one or the new one."""
    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    # The dot keeps a leftover out of any content folder that it lies in.
    scratch = os.path.join(folder, f".{name[:50]}.{secrets.token_hex(4)}.tmp")
    try:
        with open(scratch, "xb") as file:
            file.write(text.encode() if isinstance(text, str) else text)
            file.flush()
            os.fsync(file.fileno())
        if os.path.isfile(target):
            shutil.copymode(target, scratch)
        os.replace(scratch, target)
    except OSError as error:
        raise SaveError(f"{os.fspath(path)}: cannot be written: {error.strerror or error}") from error
    finally:
        with contextlib.suppress(OSError):
            os.unlink(scratch)


def read_text(path: FilePath) -> str:
    try:
        with open(path, "rb") as file:
            data = file.read()
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise SaveError(f"cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise SaveError(f"byte {error.start}: this is not text, so it is not a file of buffkit's") from None


def from_json(text: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise SaveError(f"{where}: not valid JSON ({error.msg}); the file is damaged or cut short") from None
    except (ValueError, RecursionError):
        raise SaveError(f"line {first_line}: a number is too long, or the data is nested too deeply") from None


@contextlib.contextmanager
def naming(path: FilePath) -> Iterator[None]:
    """Put the file's name before any error about what is in it."""
    try:
        yield
    except SaveError as error:
        if type(error) is not SaveError:
            raise
        raise SaveError(f"{os.fspath(path)}: {error}") from error.__cause__
