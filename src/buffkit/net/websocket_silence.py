"""Telling a dead WebSocket from a slow one.

The library's own test is that a ping is answered in time, but on a slow line a ping waits behind a large snapshot. So
pings are only sent here, and any bytes that move are the sign of life.
"""

from __future__ import annotations

import asyncio

from websockets.asyncio.client import ClientConnection
from websockets.asyncio.connection import Connection
from websockets.asyncio.server import ServerConnection


class Counting(Connection):
    received = 0

    def data_received(self, data: bytes) -> None:
        self.received += len(data)
        super().data_received(data)


class CountingClient(Counting, ClientConnection):
    pass


class CountingServer(Counting, ServerConnection):
    pass


async def next_message(socket: Connection, patience: float, least: int = 1) -> bytes:
    """Raises `TimeoutError` once fewer than `least` bytes have come or gone in `patience` seconds."""
    assert isinstance(socket, Counting)
    while True:
        received, unsent = socket.received, socket.transport.get_write_buffer_size()
        try:
            async with asyncio.timeout(patience):
                return await socket.recv(decode=False)
        except TimeoutError:
            sent = max(0, unsent - socket.transport.get_write_buffer_size())
            if socket.received - received + sent < least:
                raise TimeoutError(f"nothing arrived for {patience:g} seconds") from None
