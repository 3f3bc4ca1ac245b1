"""The client's side of the WebSocket transport."""

from __future__ import annotations

import asyncio
import ipaddress
import logging
import random
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import NoReturn

from websockets.asyncio import client as sockets
from websockets.exceptions import ConnectionClosed, InvalidURI, WebSocketException
from websockets.frames import CloseCode
from websockets.uri import parse_uri

from buffkit.bridge import validation
from buffkit.errors import HandlerError, UsageError, brief
from buffkit.net.picture import Picture
from buffkit.net.replica import Replica
from buffkit.net.websocket_silence import CountingClient, next_message
from buffkit.net.wire import LONGEST_UPDATE, LinkError

_LOG = logging.getLogger("buffkit.net")
_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 3.0
# Longer than the 20 s between pings.
_SILENT_SECONDS = 30
# More than pings come to, so that a server that only answers those is not waited for.
_SNAPSHOT_PROGRESS = 100
# After any other code, coming back would meet the same refusal.
_PASSING = ("lost", "shutdown", "backlog")


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def _open(url: str) -> sockets.connect:
    return sockets.connect(
        url,
        # To a proxy, a loopback address would mean the proxy's own machine.
        proxy=None if _is_this_machine(parse_uri(url).host) else True,
        create_connection=CountingClient,
        ping_timeout=None,
        compression=None,
        max_size=LONGEST_UPDATE,
        close_timeout=1,
    )


class Connection:
    """A client's WebSocket connection, from `connect`."""

    def __init__(self, url: str, client: Replica | Picture, token: str | None, reconnect: bool) -> None:
        self.error: LinkError | None = None
        """Why the connection has ended for good. `None` while it is connected or reconnecting."""
        self._url = url
        self._client = client
        self._picture = client if isinstance(client, Picture) else client._picture
        self._token = token
        self._reconnect = reconnect
        self._pause = _FIRST_PAUSE
        self._joined = asyncio.Event()
        self._ended = asyncio.Event()

    async def wait_closed(self) -> LinkError:
        """Wait until the connection has ended for good, and return why."""
        await self._ended.wait()
        assert self.error is not None
        return self.error

    async def _run(self) -> None:
        try:
            while True:
                error = await self._visit()
                if not (self._reconnect and self._joined.is_set() and error.code in _PASSING):
                    self.error = error
                    return
                # Spread out, or a restarted server would get all of its clients at one instant.
                await asyncio.sleep(self._pause * random.uniform(0.5, 1))
                self._pause = min(2 * self._pause, _LONGEST_PAUSE)
        finally:
            self.error = self.error or LinkError("closed", "the client closed the connection")
            self._ended.set()

    async def _visit(self) -> LinkError:
        try:
            async with _open(self._url) as socket:
                await socket.send(self._picture.hello(self._token), text=True)
                self._take(await next_message(socket, _SILENT_SECONDS, _SNAPSHOT_PROGRESS))
                self._pause = _FIRST_PAUSE
                self._joined.set()
                await self._converse(socket)
        except LinkError as error:
            return error
        except InvalidURI:
            return LinkError("lost", f"{brief(self._url)} is not a WebSocket address, such as ws://127.0.0.1:8765")
        except ImportError as error:
            advice = "install that package, or add the server to no_proxy"
            return LinkError("lost", f"no connection to {self._url} through the environment's proxy: {error}; {advice}")
        except (OSError, ValueError, WebSocketException) as error:
            if isinstance(error, ConnectionClosed) and error.sent and error.sent.code == CloseCode.MESSAGE_TOO_BIG:
                return LinkError("oversized", f"a message is beyond the limit of {LONGEST_UPDATE:,} bytes")
            return LinkError("lost", f"no connection to {self._url}: {str(error) or type(error).__name__}")
        finally:
            self._picture.on_outgoing = None
            try:
                self._client.disconnect()
            except HandlerError as failure:
                _LOG.error("a callback failed: %s", failure)

    async def _converse(self, socket: sockets.ClientConnection) -> NoReturn:
        sending = asyncio.create_task(self._keep_sending(socket))
        try:
            while True:
                self._take(await next_message(socket, _SILENT_SECONDS))
        finally:
            sending.cancel()

    def _take(self, message: bytes) -> None:
        try:
            self._client.receive(message)
        except HandlerError as failure:
            _LOG.error("a callback failed: %s", failure)

    async def _keep_sending(self, socket: sockets.ClientConnection) -> None:
        ready = asyncio.Event()
        self._picture.on_outgoing = ready.set
        with suppress(ConnectionClosed):
            while True:
                ready.clear()
                for message in self._picture.outgoing():
                    await socket.send(message, text=True)
                await ready.wait()


@asynccontextmanager
async def dial(url: str, client: Replica | Picture, token: str | None, reconnect: bool) -> AsyncIterator[Connection]:
    connection = Connection(url, client, token, reconnect)
    running = asyncio.create_task(connection._run())
    joining = asyncio.create_task(connection._joined.wait())
    try:
        await asyncio.wait([running, joining], return_when=asyncio.FIRST_COMPLETED)
        if not connection._joined.is_set():
            raise await connection.wait_closed()
        yield connection
    finally:
        joining.cancel()
        running.cancel()
        await asyncio.wait([running])
        if not running.cancelled():
            running.result()


def connect(
    url: str, replica: Replica, *, token: str | None = None, reconnect: bool = True
) -> AbstractAsyncContextManager[Connection]:
    """Keep a replica up to date with a server during an `async with` block, which starts once the snapshot is in.

    Raises `LinkError` if the first attempt fails. If the connection is lost later, it reconnects and gets a new
    snapshot.
    """
    if not isinstance(replica, Replica):
        raise UsageError(f"connect needs a Replica, but got {brief(replica)}")
    return dial(
        validation.word(url, "url"), replica, None if token is None else validation.word(token, "token"), reconnect
    )
