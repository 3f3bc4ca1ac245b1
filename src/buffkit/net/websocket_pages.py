"""The pages that a WebSocket server gives to browsers: the viewer, or the files of a game's own client."""

from __future__ import annotations

import mimetypes
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from importlib import resources
from os import PathLike
from pathlib import Path
from urllib.parse import unquote

from websockets.datastructures import Headers
from websockets.http11 import Response

from buffkit.errors import UsageError, brief

# From the path of a request to its response.
Site = Callable[[str], Response]

_VIEWER_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; connect-src ws: wss:"
# Python's own table, as that of Windows may call JavaScript plain text, which a browser will not run as a module.
_TYPES = mimetypes.MimeTypes()


def _response(status: HTTPStatus, body: bytes, type: str = "text/plain") -> Response:
    headers = {
        "Content-Type": f"{type}; charset=utf-8" if type.startswith("text/") else type,
        "Content-Length": str(len(body)),
        "Cache-Control": "no-cache",
        "Connection": "close",
    }
    return Response(status.value, status.phrase, Headers(headers), body)


def _viewer(address: str) -> Response:
    if address.partition("?")[0] != "/":
        return _response(HTTPStatus.NOT_FOUND, b"The viewer is at /.\n")
    page = _response(HTTPStatus.OK, (resources.files("buffkit.net") / "viewer.html").read_bytes(), "text/html")
    page.headers["Content-Security-Policy"] = _VIEWER_POLICY
    return page


def _file_in(folder: Path, address: str) -> Response:
    try:
        path = (folder / (unquote(address.partition("?")[0]).lstrip("/") or "index.html")).resolve()
        if not any(part.startswith(".") for part in path.relative_to(folder).parts):
            type = _TYPES.guess_type(path.name)[0] or "application/octet-stream"
            return _response(HTTPStatus.OK, path.read_bytes(), type)
    except (OSError, ValueError):
        pass
    return _response(HTTPStatus.NOT_FOUND, b"There is no such page.\n")


def site_of(viewer: bool, pages: str | PathLike[str] | None) -> Site | None:
    if pages is None:
        return _viewer if viewer else None
    if viewer:
        raise UsageError("serve takes viewer or pages, but not both, as each would be at /")
    if not isinstance(pages, (str, PathLike)) or not Path(pages).is_dir():
        raise UsageError(f"pages must be a folder, but is {brief(pages)}")
    return partial(_file_in, Path(pages).resolve())
