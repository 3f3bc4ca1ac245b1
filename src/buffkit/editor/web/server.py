"""Serving the page and its requests on 127.0.0.1, to that page alone."""

from __future__ import annotations

import json
import socketserver
import sys
import traceback
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import resources
from typing import Any

from buffkit import limits
from buffkit.editor.web.session import Session

_ADDRESS = "127.0.0.1"
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_HEADERS = {
    # The browser itself then refuses any request that would leave the machine, and any script in a name.
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class EditorServer(ThreadingHTTPServer):
    # On Windows the option lets two servers share a port.
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 64

    def __init__(self, session: Session, port: int) -> None:
        self.session = session
        files = resources.files("buffkit.editor.web").joinpath("page").iterdir()
        self.page = {f"/{file.name}": file.read_bytes() for file in files if file.name.rpartition(".")[2] in _TYPES}
        super().__init__((_ADDRESS, port), _Handler)
        port = self.server_address[1]
        self.url = f"http://{_ADDRESS}:{port}/"
        endings = [f":{port}", ""] if port == 80 else [f":{port}"]
        self.hosts = {name + ending for name in (_ADDRESS, "localhost") for ending in endings}

    def server_bind(self) -> None:
        # HTTPServer's own would look the machine's name up, which is slow offline.
        socketserver.TCPServer.server_bind(self)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: EditorServer
    timeout = 60

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def parse_request(self) -> bool:
        """Whatever the method: another site's page, or one that a DNS name leads here from, is turned away."""
        if not super().parse_request():
            return False
        hosts = [host.lower() for host in self.headers.get_all("Host", [])]
        is_own = len(hosts) == 1 and hosts[0] in self.server.hosts
        origins = {f"http://{host}" for host in self.server.hosts}
        if is_own and origins.issuperset(self.headers.get_all("Origin", [])):
            return True
        self.refuse(HTTPStatus.FORBIDDEN, f"The editor answers only its own page, at {self.server.url}")
        return False

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        path = "/index.html" if path == "/" else path
        if path in self.server.page:
            self.reply(HTTPStatus.OK, _TYPES[path.rpartition(".")[2]], self.server.page[path])
        else:
            self.refuse(HTTPStatus.NOT_FOUND, "There is no such page.")

    def do_HEAD(self) -> None:
        self.do_GET()

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not self.path.startswith("/api/"):
            return self.refuse(HTTPStatus.NOT_FOUND, "There is no such page.")
        if self.headers.get_content_type() != "application/json":
            return self.refuse(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "A request is JSON.")
        if not (length.isascii() and length.isdigit() and len(length) < 12 and int(length) <= 2 * limits.FILE_BYTES):
            return self.refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "A request states its length, within the limit.")
        try:
            request = json.loads(self.rfile.read(int(length)))
        except (ValueError, RecursionError):
            request = None
        if not isinstance(request, dict):
            return self.refuse(HTTPStatus.BAD_REQUEST, "A request is a JSON object.")
        try:
            answer = json.dumps(self.server.session.answer(self.path.removeprefix("/api/"), request))
        except Exception as error:
            traceback.print_exc()
            return self.refuse(HTTPStatus.INTERNAL_SERVER_ERROR, f"The editor failed: {error!r}. Your edits are kept.")
        return self.reply(HTTPStatus.OK, "application/json", answer.encode())

    def refuse(self, status: HTTPStatus, why: str) -> None:
        self.reply(status, "text/plain", why.encode(errors="replace"))

    def reply(self, status: HTTPStatus, type: str, body: bytes) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": f"{type}; charset=utf-8", "Content-Length": len(body), **_HEADERS}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)
