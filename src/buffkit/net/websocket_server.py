"""The server's side of the WebSocket transport."""

from __future__ import annotations

import asyncio
import inspect
import logging
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from os import PathLike

from websockets.asyncio import server as sockets
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from buffkit.bridge import validation
from buffkit.errors import HandlerError, UsageError, brief
from buffkit.net.commands import read_command
from buffkit.net.link import Link
from buffkit.net.server import Server
from buffkit.net.websocket_pages import Site, site_of
from buffkit.net.websocket_silence import CountingServer, next_message
from buffkit.net.wire import LONGEST_COMMAND, LinkError, farewell

Authenticate = Callable[[str | None], Link | Awaitable[Link | None] | None]

_LOG = logging.getLogger("buffkit.net")
_POLL_SECONDS = 0.005
_HELLO_SECONDS = 10
_CLOSE_SECONDS = 2
_SILENT_SECONDS = 60
# Beyond this much in a socket's buffer, messages wait in the link, where they count toward its backlog.
_BUFFERED_BYTES = 64 * 1024
_POLICY_VIOLATION = 1008
_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_ORIGIN_ADVICE = (
    "Add it to the server's origins (--origin), or have a client that is not a browser leave out the Origin header."
)


class _Peer:
    """One admitted client. Messages in both directions wait `delay` seconds, to simulate a network."""

    def __init__(self, socket: sockets.ServerConnection, link: Link, delay: float) -> None:
        self.socket = socket
        self.link = link
        self.delay = delay
        self.over = asyncio.Event()
        self.inbound: deque[tuple[float, bytes]] = deque()
        self.outbound: deque[tuple[float, bytes]] = deque()

    def _due(self, queue: deque[tuple[float, bytes]]) -> Iterator[bytes]:
        while queue and (self.link.closed or queue[0][0] + self.delay <= time.monotonic()):
            yield queue.popleft()[1]

    def _deliver(self) -> None:
        for message in self._due(self.inbound):
            try:
                self.link.receive(message)
            except HandlerError as error:
                _LOG.error("a client's message caused an error: %s", error)

    def exchange(self) -> None:
        link = self.link
        self._deliver()
        link._publisher.flush()
        if link.closed or self.socket.transport.get_write_buffer_size() <= _BUFFERED_BYTES:
            self.outbound.extend((time.monotonic(), message) for message in link.outgoing())
        for message in self._due(self.outbound):
            # Unlike `send`, this never waits, so that no client can hold up another.
            sockets.broadcast([self.socket], message.decode())
        if link.closed:
            self.over.set()

    async def read(self) -> None:
        link = self.link
        try:
            while not link.closed:
                message = await next_message(self.socket, _SILENT_SECONDS)
                self.inbound.append((time.monotonic(), message))
                self._deliver()
        except ConnectionClosed as closed:
            if closed.sent is not None and closed.sent.code == 1009:
                link._end("oversized", f"a message is beyond the limit of {LONGEST_COMMAND:,} bytes")
        except TimeoutError as silence:
            link._end("lost", str(silence))
        finally:
            link.close("the connection was lost")


class Listener:
    """A running WebSocket server, from `serve`."""

    def __init__(
        self,
        server: Server,
        host: str,
        authenticate: Authenticate | None,
        origins: Iterable[str],
        site: Site | None,
        lag: float,
    ) -> None:
        self.port = 0
        """The port that it listens on, which is useful if you asked for port 0."""
        self._server = server
        self._host = f"[{host}]" if ":" in host else host
        self._authenticate = validation.callback(authenticate or (lambda token: server.join()))
        given = validation.several(origins, "origins")
        self._origins = {validation.word(origin, "an origin").rstrip("/").lower() for origin in given}
        self._site = site
        self._lag = validation.number(lag, "lag", 0)
        self._peers: list[_Peer] = []

    @property
    def url(self) -> str:
        """The address for a client on this machine, such as `ws://127.0.0.1:8765`."""
        host = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "[::]": "[::1]"}.get(self._host, self._host)
        return f"ws://{host}:{self.port}"

    def _screen(self, socket: sockets.ServerConnection, request: Request) -> Response | None:
        """Every browser sends an origin. The Host header is not consulted, as any site can point its name here."""
        allowed = self._origins.union(f"http://{host}:{self.port}" for host in (self._host, *_LOOPBACK) if self._site)
        for origin in request.headers.get_all("Origin"):
            if origin.rstrip("/").lower() not in allowed:
                refusal = f"The origin {brief(origin)} is not allowed. {_ORIGIN_ADVICE}"
                _LOG.warning("%s", refusal)
                return socket.respond(HTTPStatus.FORBIDDEN, f"{refusal}\n")
        return None if self._site is None or "Upgrade" in request.headers else self._site(request.path)

    async def _admit(self, socket: sockets.ServerConnection) -> Link:
        try:
            hello = await asyncio.wait_for(socket.recv(decode=False), _HELLO_SECONDS)
        except TimeoutError:
            raise LinkError("malformed", f"the client did not say hello within {_HELLO_SECONDS} seconds") from None
        command = read_command(hello, self._server.world.content.digest)
        if command["type"] != "hello":
            raise LinkError("malformed", "a client's first message must be a hello")
        try:
            outcome = self._authenticate(command["token"])
            link = await outcome if inspect.isawaitable(outcome) else outcome
            if link is not None and not isinstance(link, Link):
                raise UsageError(f"authenticate must return server.join(...) or None, but returned {brief(link)}")
        except Exception:
            _LOG.exception("authenticate failed, so the client is refused")
            link = None
        if link is None:
            raise LinkError("refused", "the server did not accept the client's token")
        link.receive(hello)
        return link

    async def _attend(self, socket: sockets.ServerConnection) -> None:
        try:
            link = await self._admit(socket)
        except LinkError as error:
            sockets.broadcast([socket], farewell(error).decode())
            await _hang_up(socket, error)
            return
        except ConnectionClosed:
            return
        peer = _Peer(socket, link, self._lag / 2)
        self._peers.append(peer)
        reading = asyncio.create_task(peer.read())
        # Once `serve` is over nothing sends any more, so a lost connection has to end this by itself.
        reading.add_done_callback(lambda _: peer.exchange())
        try:
            await peer.over.wait()
        finally:
            reading.cancel()
            self._peers.remove(peer)
        assert link.error is not None
        await _hang_up(socket, link.error)

    def _send(self) -> None:
        for peer in self._peers:
            peer.exchange()

    async def _keep_sending(self) -> None:
        while True:
            self._send()
            await asyncio.sleep(_POLL_SECONDS)


async def _hang_up(socket: sockets.ServerConnection, error: LinkError) -> None:
    code = {"shutdown": 1001, "closed": 1000}.get(error.code, _POLICY_VIOLATION)
    with suppress(TimeoutError):
        await asyncio.wait_for(socket.close(code, error.code), _CLOSE_SECONDS)
    socket.transport.abort()


@asynccontextmanager
async def serve(
    server: Server,
    host: str = "127.0.0.1",
    port: int = 8765,
    *,
    authenticate: Authenticate | None = None,
    origins: Iterable[str] = (),
    viewer: bool = False,
    pages: str | PathLike[str] | None = None,
    lag: float = 0,
) -> AsyncIterator[Listener]:
    """Carry a server's messages for as long as the `async with` lasts. Tick the world in the same event loop.

    `authenticate(token)`, which may be async, returns `server.join(...)`, or `None` to refuse the client. Without it,
    anyone may watch and nobody controls an actor. A browser is let in only from `origins`, or from this server's own
    pages: the viewer if `viewer` is true, or the files in the folder `pages`. For testing, `lag` adds that many seconds
    to each round trip.
    """
    if not isinstance(server, Server):
        raise UsageError(f"serve needs a Server, but got {brief(server)}")
    listener = Listener(server, host, authenticate, origins, site_of(viewer, pages), lag)
    async with sockets.serve(
        listener._attend,
        host,
        port,
        process_request=listener._screen,
        create_connection=CountingServer,
        ping_timeout=None,
        compression=None,
        # Above the link's own limit, so that the link is what explains it to a client that is only somewhat over.
        max_size=16 * LONGEST_COMMAND,
        close_timeout=_CLOSE_SECONDS,
    ) as bound:
        listener.port = next(iter(bound.sockets)).getsockname()[1]
        sending = asyncio.create_task(listener._keep_sending())
        try:
            yield listener
        finally:
            sending.cancel()
            listener._send()
            for peer in listener._peers:
                peer.link._end("shutdown", "the server is shutting down")
            listener._send()
