"""`watch`: a server's actors, live in the terminal. It needs no content, as the server describes what it sends."""

from __future__ import annotations

import asyncio
import math
import sys
import time
from contextlib import suppress

from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from buffkit.cli.console import say
from buffkit.cli.serving import needing_the_extra
from buffkit.errors import printable
from buffkit.net import LinkError
from buffkit.net.picture import News, Picture
from buffkit.net.wire import Json

_BAR_CELLS = 12
_REDRAW_SECONDS = 0.1
# Where there is no terminal to redraw, the table is printed again no more often than this.
_REPRINT_SECONDS = 1.0


class _Screen(Picture):
    def __init__(self, url: str) -> None:
        super().__init__(None)
        self.url = url
        self.heard_at = time.monotonic()
        self.speed = 1.0
        self.outcome = ""

    def receive(self, message: object) -> News:
        self.heard_at = time.monotonic()
        news = super().receive(message)
        if news.is_snapshot:
            self.speed, self.outcome = 1.0, ""
        if news.rest["speed"] is not None:
            self.speed = news.rest["speed"]
        for data in news.rest["messages"]:
            if isinstance(data, dict) and isinstance(data.get("outcome"), str):
                self.outcome = data["outcome"]
        return news

    def now(self) -> float:
        return self.time + (self.speed * (time.monotonic() - self.heard_at) if self.live else 0)

    def left(self, timer: Json) -> float:
        return float(max(0, timer["left"] - (self.now() - timer["since"]) * timer["rate"]))

    def holdings(self, id: int, name: str) -> dict[object, Json]:
        return {**self.tables["actors"][id][name], **self.tables["own"].get(id, {}).get(name, {})}

    def health(self, id: int) -> Text:
        pool = self.holdings(id, "pools").get("health")
        if self.tables["actors"][id]["dead"]:
            return Text("dead", "red")
        if pool is None or id == 0:
            return Text()
        value = pool["value"] + pool["rate"] * (self.now() - pool["since"])
        pool = pool | {"value": min(pool["max"], max(pool["min"], value))}
        if not 0 < pool["max"] < math.inf:
            return Text(f"{pool['value']:.4g}")
        full = math.ceil(_BAR_CELLS * min(max(0, pool["value"] / pool["max"]), 1))
        bar = Text("█" * full + "░" * (_BAR_CELLS - full), "green" if 3 * full > _BAR_CELLS else "red")
        return Text.assemble(bar, f" {round(pool['value'], 1):g}/{round(pool['max'], 1):g}")

    def buff(self, buff: Json) -> Text:
        about = self.effects.get(str(buff["effect"]), {"title": str(buff["effect"]), "tags": [], "clock": False})
        label = printable(about["title"]) + (f" x{buff['stacks']:g}" if buff["stacks"] != 1 else "")
        left = self.left(buff["timer"])
        if left < math.inf:
            label += f" ({left:g} left)" if about["clock"] else f" {left:.1f}s"
        harmful = any(tag.lower().partition(".")[0] == "debuff" for tag in about["tags"])
        return Text(label, "dim" if buff["dormant"] else "red" if harmful else "cyan")

    def abilities(self, actor: Json) -> Text:
        parts = []
        for cast in filter(None, [actor["cast"], *actor["side_casts"]]):
            left = self.left({"left": cast["duration"], "since": cast["since"], "rate": 1})
            verb = "holding" if cast["press"] and cast["press"]["holding"] else "casting"
            label = f"{'channelling' if cast['channelling'] else verb} {cast['ability']}"
            parts.append(label + (f" {left:.1f}s" if left < math.inf else ""))
        for name, cooldown in actor["cooldowns"].items():
            left = self.left(cooldown["timer"])
            parts.append(f"{name} in {left:.1f}s" if cooldown["timer"]["rate"] else f"{name} in {left:g}")
        return Text(printable(", ".join(parts)))

    def table(self) -> Table:
        status = f"{self.now():.1f} s" if self.live else "reconnecting"
        table = Table("Actor", "Team", "Health", "Buffs", "Abilities", box=None, title_justify="left")
        table.title = Text(printable(f"{self.url}  {status}  {self.outcome}".rstrip()), "bold")
        table.columns[2].no_wrap = True
        for id, actor in sorted(self.tables["actors"].items()):
            buffs = [self.buff(buff) for _, buff in sorted(self.holdings(id, "buffs").items())]
            if id or buffs:
                names = [Text(printable(name)) for name in (actor["title"] or actor["name"], actor["team"] or "")]
                table.add_row(*names, self.health(id), Text(", ").join(buffs), self.abilities(actor))
        return table


async def _watch(url: str, token: str | None, once: bool) -> None:
    with needing_the_extra():
        import buffkit.net.websocket  # noqa: F401 - it says what is missing
    from buffkit.net.websocket_client import dial

    screen = _Screen(url)
    console = Console()
    async with dial(url, screen, token, reconnect=True) as connection:
        if once:
            console.print(screen.table())
            return
        with Live(console=console, auto_refresh=False) as live:
            while connection.error is None:
                if console.is_terminal:
                    live.update(screen.table(), refresh=True)
                else:
                    console.print(screen.table())
                    sys.stdout.flush()
                await asyncio.sleep(_REDRAW_SECONDS if console.is_terminal else _REPRINT_SECONDS)
        raise connection.error


def watch_server(url: str, token: str | None, once: bool) -> bool:
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(_watch(url, token, once))
    except LinkError as error:
        say(f"buffkit: {error}", "red", error=True)
        return False
    return True
