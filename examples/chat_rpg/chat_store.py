"""The database. A character is always in exactly one place: in its own row, or in the world of one encounter."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import buffkit

TABLES = """
CREATE TABLE IF NOT EXISTS encounters (id INTEGER PRIMARY KEY, world TEXT NOT NULL, saved_at REAL NOT NULL);
CREATE TABLE IF NOT EXISTS characters (
    name TEXT PRIMARY KEY,
    online INTEGER NOT NULL,
    saved_at REAL NOT NULL,
    actor TEXT,
    encounter INTEGER REFERENCES encounters,
    CHECK ((actor IS NULL) != (encounter IS NULL))
);
"""


class Store:
    """Nothing is kept in memory between commands, so it does not matter when the process is killed."""

    def __init__(self, path: Path, content: buffkit.Content) -> None:
        self.content = content
        self.now = 0.0
        self.db = sqlite3.connect(path, isolation_level=None)
        self.db.row_factory = sqlite3.Row
        self.db.executescript(f"PRAGMA foreign_keys = ON; {TABLES} UPDATE characters SET online = 0;")

    @contextmanager
    def transaction(self, now: float) -> Iterator[None]:
        """All that one command writes is kept, or none of it."""
        self.now = now
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield

    def find(self, name: str) -> sqlite3.Row | None:
        row: sqlite3.Row | None = self.db.execute("SELECT * FROM characters WHERE name = ?", [name]).fetchone()
        return row

    def online(self) -> list[str]:
        return [row["name"] for row in self.db.execute("SELECT name FROM characters WHERE online ORDER BY name")]

    def set_online(self, name: str, online: bool) -> None:
        self.db.execute("UPDATE characters SET online = ? WHERE name = ?", [online, name])

    def since(self, row: sqlite3.Row) -> float:
        # A wall clock can be set back.
        return max(0.0, self.now - float(row["saved_at"]))

    def load(self, row: sqlite3.Row) -> tuple[buffkit.World, buffkit.Actor]:
        """A character as it is now, and the world that it is in: its encounter, or else one of its own."""
        if row["encounter"] is not None:
            fight = self.db.execute("SELECT * FROM encounters WHERE id = ?", [row["encounter"]]).fetchone()
            world = buffkit.World.restore(self.content, json.loads(fight["world"]))
            # A fight stands still while it waits for an answer.
            if world.question is None:
                world.tick(self.since(fight))
            return world, next(actor for actor in world.actors if (actor.name, actor.team) == (row["name"], "heroes"))
        world = buffkit.World(self.content)
        away = 0 if row["online"] else self.since(row)
        hero = world.adopt(json.loads(row["actor"]), elapsed=away)
        world.tick(self.since(row) - away)
        return world, hero

    def add(self, hero: buffkit.Actor) -> None:
        values = [hero.name, self.now, json.dumps(hero.leave())]
        self.db.execute("INSERT INTO characters (name, online, saved_at, actor) VALUES (?, 1, ?, ?)", values)

    def put_away(self, hero: buffkit.Actor) -> None:
        """Take a character out of its world, and into its row."""
        values = [json.dumps(hero.leave()), self.now, hero.name]
        self.db.execute("UPDATE characters SET actor = ?, encounter = NULL, saved_at = ? WHERE name = ?", values)

    def keep_encounter(self, id: int | None, world: buffkit.World) -> None:
        """Store a fight with its heroes in it, or forget one that has none left. A new one has no `id` yet."""
        heroes = [actor for actor in world.actors if actor.team == "heroes"]
        if not heroes:
            self.db.execute("DELETE FROM encounters WHERE id = ?", [id])
            return
        values = [id, json.dumps(world.save()), self.now]
        id = self.db.execute("REPLACE INTO encounters VALUES (?, ?, ?)", values).lastrowid
        for hero in heroes:
            self.db.execute("UPDATE characters SET actor = NULL, encounter = ? WHERE name = ?", [id, hero.name])
