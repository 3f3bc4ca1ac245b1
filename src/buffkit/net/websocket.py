"""A WebSocket transport on asyncio: `serve` for the host and `connect` for a client. It needs the `net` extra."""

try:
    import websockets  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "the WebSocket transport needs the package websockets: install buffkit with its 'net' extra", name=error.name
    ) from None

from buffkit.net.websocket_client import Connection, connect
from buffkit.net.websocket_server import Listener, serve

__all__ = ["Connection", "Listener", "connect", "serve"]
