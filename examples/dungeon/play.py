"""A turn-based dungeon in the terminal. This file has the keys and the screen."""

import argparse
import math
import sys
from collections.abc import Iterator
from pathlib import Path

import typer
from dungeon_rules import GRID, MAP, Point, functions, hero_of, is_wall, living, new_world, occupant, sees

import buffkit

CONTENT = Path(__file__).with_name("content")
STEPS = {"w": (0, -1), "a": (-1, 0), "s": (0, 1), "d": (1, 0), "q": (-1, -1), "e": (1, -1), "z": (-1, 1), "c": (1, 1)}
KEYS = "wasd qezc move   1-3 use   t target   . wait   i inspect   ? why   x save and leave"


class Dungeon:
    def __init__(self, world: buffkit.World) -> None:
        self.world = world
        self.hero = hero_of(world)
        self.turns = buffkit.Turns(world, "caster.team == 'heroes'")
        self.log = buffkit.CombatLog(world)
        self.last_turn: list[buffkit.LogEntry] = []
        self.aim = 0

    @property
    def abilities(self) -> list[str]:
        return [name for name in self.hero.abilities if name != "step"]

    @property
    def foes(self) -> list[buffkit.Actor]:
        return [actor for actor in living(self.world) if self.hero.is_enemy(actor)]

    @property
    def target(self) -> buffkit.Actor | None:
        seen = [foe for foe in self.foes if sees(self.hero, foe)]
        seen.sort(key=lambda foe: GRID.distance(self.hero.position, foe.position))
        return seen[self.aim % len(seen)] if seen else None

    def press(self, key: str) -> list[str]:
        """Act on a key, and return the lines to show below the map."""
        if key in STEPS:
            (x, y), (dx, dy) = self.hero.position, STEPS[key]
            tile = (x + dx, y + dy)
            if is_wall(*tile):
                return ["That is a wall."]
            foe = occupant(self.world, tile)
            return self.act("strike", foe) if foe else self.act("step", tile)
        if key in list("123456789")[: len(self.abilities)]:
            return self.act(self.abilities[int(key) - 1], self.target)
        if key == ".":
            return self.finish_turn()
        if key == "?":
            return [entry.explain() for entry in self.last_turn] or ["Nothing has just happened."]
        if key == "i":
            return [line for actor in (self.hero, self.target) if actor for line in inspect(actor)]
        self.aim += key == "t"
        return []

    def act(self, ability: str, target: buffkit.Actor | Point | None) -> list[str]:
        result = self.hero.use(ability, target)
        return self.finish_turn() if result else [f"{result.refusal}."]

    def finish_turn(self) -> list[str]:
        self.turns.end_turn()
        while (monster := self.turns.current) and monster != self.hero:
            monster.act()
            self.turns.end_turn()
        self.aim = 0
        self.last_turn = [entry for entry in self.log.take() if is_news(entry)]
        return [entry.text for entry in self.last_turn]

    def screen(self) -> Iterator[str]:
        things: list[buffkit.Area | buffkit.Actor] = [*self.world.areas, *living(self.world)]
        glyphs = {thing.position: thing.meta["glyph"] for thing in things}
        if self.target:
            glyphs[self.target.position] += "<"
        for y, row in enumerate(MAP):
            yield "".join(glyphs.get((x, y), "#" if tile == "#" else ".").ljust(2) for x, tile in enumerate(row))
        yield f"\n{status(self.hero)}   mana {self.hero['mana']:g}"
        if self.target:
            yield f"Target: {status(self.target)}"
        for number, name in enumerate(self.abilities, 1):
            tooltip = self.world.tooltip("abilities", name, self.hero)
            yield f"  {number} {tooltip.title:7}{tooltip}"
            if self.target:
                preview = self.hero.preview(name, self.target)
                yield f"           > {preview[self.target] if preview else preview.refusal}"
        yield f"{KEYS}\n"


def is_news(entry: buffkit.LogEntry) -> bool:
    is_footstep = entry.event == "ability.cast" and entry.fields["sender"] == "step"
    return not is_footstep and not entry.event.startswith(("turn.", "round.", "area.", "refused", "roll"))


def status(actor: buffkit.Actor) -> str:
    buffs = [
        buff.title + f" x{buff.stacks}" * (buff.stacks > 1) + f" ({buff.remaining:g})" * (buff.remaining < math.inf)
        for buff in actor.buffs
        if buff.description and buff.active
    ]
    return f"{actor.title} {actor['health']:g}/{actor['max_health']:g}   {', '.join(buffs)}".rstrip()


def inspect(actor: buffkit.Actor) -> Iterator[str]:
    yield from (f"{buff.title}: {buff.description}" for buff in actor.buffs if buff.description)
    yield from (actor.explain(stat).text for stat in ("power", "armour"))


def read_key() -> str:
    """One key on a terminal, and one character of whatever is piped in. The end of input saves and leaves."""
    try:
        return (typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1)) or "x"
    except (KeyboardInterrupt, EOFError):
        return "x"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="A small dungeon. It goes on from its save, if there is one.")
    parser.add_argument("--save", type=Path, default=Path("dungeon-save.json"), help="default: %(default)s")
    parser.add_argument("--seed", type=int, help="for a new game")
    options = parser.parse_args(arguments)
    content = buffkit.load(CONTENT, functions=functions)
    goes_on = options.save.exists()
    game = Dungeon(
        buffkit.restore_file(content, options.save, space=GRID) if goes_on else new_world(content, options.seed)
    )
    lines = ["Welcome back." if goes_on else "Slay everything."]
    while True:
        print("\033[2J\033[H" * sys.stdout.isatty() + "\n".join([*game.screen(), *lines]))
        if game.hero.dead or not game.foes:
            options.save.unlink(missing_ok=True)
            print("You have died." if game.hero.dead else "You have won.")
            return
        key = read_key()
        if key == "x":
            buffkit.save_file(game.world, options.save)
            print(f"Saved in {options.save}.")
            return
        lines = game.press(key)


if __name__ == "__main__":
    try:
        main()
    except buffkit.BuffkitError as error:
        sys.exit(str(error))
