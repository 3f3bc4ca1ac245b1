"""Replication: an authoritative `Server`, and a `Replica` for each client. Messages are bytes, and there is no I/O.

`buffkit.net.websocket` is a ready transport. Every other module below this one is private.
"""

from buffkit.net.link import Link
from buffkit.net.predicting import Answer
from buffkit.net.replica import Replica
from buffkit.net.server import Server
from buffkit.net.wire import LinkError
from buffkit.world.view import WorldView

__all__ = ["Answer", "Link", "LinkError", "Replica", "Server", "WorldView"]
