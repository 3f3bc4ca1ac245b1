"""A role-playing game in a chat room. This file has the room: the terminal, and the connections of other players."""

import argparse
import asyncio
import sqlite3
import sys
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import closing, suppress
from pathlib import Path

from chat_rules import obey
from chat_store import Store

import buffkit

CONTENT = Path(__file__).with_name("content")
GREETING = "Say 'ann: login' to play as Ann. After that the name can be left out, and 'help' lists the commands."


class Room:
    """Everyone hears everything. A real chat service would say who is speaking; here each line does."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.listeners: list[Callable[[str], object]] = []

    async def attend(self, lines: AsyncIterator[bytes], hear: Callable[[str], object]) -> None:
        self.listeners.append(hear)
        hear(GREETING)
        speaker = ""
        try:
            async for line in lines:
                name, _, command = line.decode(errors="replace").lower().rpartition(":")
                speaker = name.strip() or speaker
                if not speaker.isalnum():
                    hear(GREETING)
                elif command.strip():
                    # There is no `await` inside a command, so two never overlap.
                    answer = "\n".join(obey(self.store, time.time(), speaker, command.split()))
                    for listener in self.listeners:
                        listener(answer)
        finally:
            self.listeners.remove(hear)

    async def connect(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # A line that is too long raises `ValueError`.
        with closing(writer), suppress(ConnectionError, ValueError, asyncio.CancelledError):
            await self.attend(reader, lambda text: writer.write(f"{text}\n".encode()))


async def typed_lines() -> AsyncIterator[bytes]:
    """Read in a thread of its own, as asyncio cannot wait for the terminal on every platform."""
    loop = asyncio.get_running_loop()
    typed: asyncio.Queue[bytes] = asyncio.Queue()

    def read() -> None:
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as terminal:
            for line in terminal:
                loop.call_soon_threadsafe(typed.put_nowait, line)
        loop.call_soon_threadsafe(typed.put_nowait, b"")

    threading.Thread(target=read, daemon=True).start()
    while line := await typed.get():
        yield line


async def main() -> None:
    parser = argparse.ArgumentParser(description="A role-playing game in a chat room. Ctrl-D or Ctrl-C stops it.")
    parser.add_argument("--database", type=Path, default=Path("chat-rpg.sqlite"), help="default: %(default)s")
    parser.add_argument("--port", type=int, help="let others on this machine join, with telnet or nc")
    options = parser.parse_args()
    room = Room(Store(options.database, buffkit.load(CONTENT)))
    if options.port is not None:
        server = await asyncio.start_server(room.connect, "127.0.0.1", options.port)
        print(f"Others can join on port {server.sockets[0].getsockname()[1]}.", flush=True)
    await room.attend(typed_lines(), lambda text: print(text, flush=True))


if __name__ == "__main__":
    try:
        asyncio.run(main())
    except KeyboardInterrupt:
        pass
    except (buffkit.BuffkitError, sqlite3.Error, OSError) as error:
        sys.exit(str(error))
