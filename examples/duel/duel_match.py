"""The seats, the map and the score."""

import random
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from duel_bot import Bot

import buffkit
from buffkit.net import Link, Server

MOST_PLAYERS = 4
FIELD = (30, 16)
SIGHT = 13
KILLS_TO_WIN = 5
RESPAWN_SECONDS = 3
BREAK_SECONDS = 6
SEATS = [
    ("Blue", "#5c9dff", (3, 8)),
    ("Red", "#ff6b6b", (27, 8)),
    ("Green", "#69db7c", (15, 1.5)),
    ("Gold", "#ffe066", (15, 14.5)),
]
CORNERS = [(0, 0), (FIELD[0], 0), FIELD, (0, FIELD[1])]
WALLS = buffkit.Walls(
    [
        *zip(CORNERS, CORNERS[1:] + CORNERS[:1], strict=True),
        *[((x, y), (x, y + 3)) for x in (8, 22) for y in (3, 10)],
        *[((13, y), (17, y)) for y in (4.5, 11.5)],
    ]
)


@dataclass
class Seat:
    """Its bot plays whenever it has no open link."""

    actor: buffkit.Actor
    bot: Bot
    home: tuple[float, float]
    link: Link | None = None
    name: str = "Bot"
    kills: int = 0
    respawn: float | None = None


class Match:
    def __init__(self, players: int = 2, seed: int | None = None) -> None:
        self.world = buffkit.World(buffkit.load(Path(__file__).with_name("content.yaml")), seed, space=WALLS)
        self.server = Server(self.world, hits=True)
        self.random = random.Random(seed)
        self.seats: list[Seat] = []
        self.winner: Seat | None = None
        self.next_round = 0.0
        for _ in range(players):
            self.add_seat()
        self.setup = describe(self.world.content)
        self.world.on_hit(self.count_kill)

    def add_seat(self) -> Seat:
        team, colour, home = SEATS[len(self.seats)]
        actor = self.world.spawn("mage", title=team, team=team, position=home, meta={"colour": colour})
        self.seats.append(Seat(actor, Bot(self.world, actor, WALLS, FIELD, SIGHT, self.random), home))
        return self.seats[-1]

    def join(self) -> Link:
        """A newcomer takes a bot's seat, or else a new one. A fifth watches."""
        seat = next((seat for seat in self.seats if seat.link is None), None)
        if seat is None and len(self.seats) < MOST_PLAYERS:
            seat = self.add_seat()
        if seat is None:
            link = self.server.join()
        else:
            link = seat.link = self.server.join([seat.actor], sight=SIGHT)
            link.on_message(partial(self.rename, seat))
            seat.name = "Player"
            seat.actor.walk(None)
            seat.actor.interrupt()
        link.send({"setup": self.setup})
        self.tell_score()
        return link

    def rename(self, seat: Seat, data: Any) -> None:
        if isinstance(data, dict) and isinstance(data.get("name"), str):
            seat.name = data["name"].strip()[:16] or "Player"
            self.tell_score()

    def tell_score(self) -> None:
        score = [
            {"actor": seat.actor.id, "name": seat.name, "colour": seat.actor.meta["colour"], "kills": seat.kills}
            for seat in self.seats
        ]
        winner = self.winner and f"{self.winner.name} ({self.winner.actor.title})"
        for link in self.server.links:
            link.send({"score": score, "winner": winner})

    def count_kill(self, hit: buffkit.HitReport) -> None:
        seats = {seat.actor: seat for seat in self.seats}
        victim, killer = seats[hit.target], seats.get(hit.source)
        if not hit.target.dead or victim.respawn is not None:
            return
        victim.respawn = self.world.time + RESPAWN_SECONDS
        if killer is not None and self.winner is None:
            killer.kills += 1
            if killer.kills == KILLS_TO_WIN:
                self.winner, self.next_round = killer, self.world.time + BREAK_SECONDS
            self.tell_score()

    def send_home(self, seat: Seat) -> None:
        seat.respawn = None
        seat.actor.position = seat.home
        if seat.actor.dead:
            seat.actor.revive(seat.actor.maximum("health"))
        for pool in ("health", "mana"):
            seat.actor[pool] = seat.actor.maximum(pool)

    def tick(self, dt: float) -> None:
        self.world.tick(dt)
        for seat in self.seats:
            if seat.link is not None and seat.link.closed:
                seat.link, seat.name = None, "Bot"
                self.tell_score()
            if seat.respawn is not None and seat.respawn <= self.world.time:
                self.send_home(seat)
            # With nobody there, the bots would win the match before it began.
            if seat.link is None and self.server.links:
                seat.bot.think()
        if self.winner is not None and self.next_round <= self.world.time:
            self.winner = None
            for seat in self.seats:
                seat.kills = 0
                self.send_home(seat)
            self.tell_score()


def describe(content: buffkit.Content) -> dict[str, Any]:
    """What the page needs of the content, which it does not load."""
    colours = {name: content.info("projectiles", name).meta["colour"] for name in content.names("projectiles")}
    colours |= {name: content.info("areas", name).meta["colour"] for name in content.names("areas")}
    abilities = [try_out(content, name) for name in content.names("abilities")]
    return {"field": FIELD, "sight": SIGHT, "goal": KILLS_TO_WIN, "colours": colours, "abilities": abilities}


def try_out(content: buffkit.Content, name: str) -> dict[str, Any]:
    """Use an ability in an empty world, and note what the page should predict."""
    world = buffkit.World(content)
    mage, info = world.spawn("mage"), content.info("abilities", name)
    mana, speed, is_aimed = mage["mana"], mage["speed"], info.target == "point"
    mage.use(name, (1, 0) if is_aimed else None)
    if mage.casting:
        world.tick(1)
        mage.release(name)
    shots = [{"name": shot.name, "speed": shot.speed, "radius": shot.radius} for shot in world.projectiles]
    return {
        **info.meta,
        "name": name,
        "title": info.title,
        "text": world.tooltip("abilities", name, mage).text,
        "aimed": is_aimed,
        "cooldown": mage.cooldown(name),
        "cost": mana - mage["mana"],
        "haste": mage["speed"] / speed,
        "shot": shots[0] if shots else None,
    }
