"""The server of a duel in the browser. All of the combat is in `content.yaml`, and the client is in `page`."""

import argparse
import asyncio
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from duel_match import MOST_PLAYERS, Match

from buffkit.net.websocket import serve

FRAME = 1 / 60


async def keep_ticking(match: Match) -> None:
    last = time.monotonic()
    while True:
        await asyncio.sleep(FRAME)
        now = time.monotonic()
        match.tick(now - last)
        last = now


@asynccontextmanager
async def hosting(match: Match, bind: str, port: int, lag: float) -> AsyncIterator[str]:
    """Gives the address of the page."""
    pages = Path(__file__).with_name("page")
    async with (
        serve(match.server, bind, port, authenticate=lambda token: match.join(), pages=pages, lag=lag) as listener,
        asyncio.TaskGroup() as tasks,
    ):
        ticking = tasks.create_task(keep_ticking(match))
        yield f"http{listener.url.removeprefix('ws')}/"
        ticking.cancel()


async def host(options: argparse.Namespace) -> None:
    async with hosting(Match(options.players), options.bind, options.port, options.lag / 1000) as address:
        print(f"Open {address} in a browser, once for each player. Ctrl-C ends the duel.", flush=True)
        await asyncio.Future()


def main() -> None:
    parser = argparse.ArgumentParser(prog="duel", description="The arena for two to four players, in the browser.")
    parser.add_argument(
        "--players", type=int, choices=range(2, MOST_PLAYERS + 1), default=2, help="seats to start with"
    )
    parser.add_argument("--lag", type=float, default=0, metavar="MS", help="add this much to each round trip")
    parser.add_argument(
        "--bind", default="127.0.0.1", metavar="ADDRESS", help="the address that other machines will open"
    )
    parser.add_argument("--port", type=int, default=8766)
    options = parser.parse_args()
    if not 0 <= options.lag <= 5000:
        parser.error("--lag must be from 0 to 5000 milliseconds")
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(host(options))
    except (OSError, OverflowError) as error:
        sys.exit(f"duel: cannot listen on {options.bind} port {options.port}: {error}")


if __name__ == "__main__":
    main()
