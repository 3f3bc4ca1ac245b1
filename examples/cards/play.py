"""A deck-building fight in the terminal. This file has the prompts; all of the combat is in `content`."""

import argparse
import math
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import buffkit

CONTENT = Path(__file__).with_name("content")
FLOORS = 3
QUESTIONS = {
    "discard": "Discard which card?",
    "card": "Add which card to your deck?",
    "upgrade": "Upgrade which card?",
    "relic": "Take which relic?",
    "ward": "A heavy attack is coming. Halve it with the ward stone?",
}


class Game:
    """It keeps nothing but the world, so a save can be made at any prompt."""

    def __init__(self, world: buffkit.World) -> None:
        self.world = world
        self.hero = world.actor(1)
        self.log = buffkit.CombatLog(world)

    @property
    def monsters(self) -> list[buffkit.Actor]:
        return [actor for actor in self.world.actors if actor.is_enemy(self.hero) and not actor.dead]

    @property
    def hand(self) -> list[buffkit.Buff]:
        return self.world.buffs.query(self.hero, "hand")

    def go_on(self) -> str | None:
        """Play until the player has something to decide, or else say how the game ended."""
        while self.world.question is None:
            turns = buffkit.Turns(self.world)
            if self.hero.dead:
                return "You have died."
            if turns.current is None and self.hero["floor"] == FLOORS:
                return "You have won."
            if turns.current is None:
                self.hero.use("descend")
            elif turns.current == self.hero and self.monsters:
                break
            elif turns.current != self.hero and not turns.has_acted:
                turns.current.act()
            else:
                turns.end_turn()
        return None

    def describe(self, ability: str, level: int = 1) -> str:
        tooltip = self.world.tooltip("abilities", ability, self.hero, level, owned=False)
        energy = self.hero.cost(ability, level=level, owned=False)["energy"]
        return f"[{energy:g}] {tooltip.title + '+' * (level > 1):13}{tooltip}"

    def label(self, question: str, option: Any) -> str:
        if isinstance(option, buffkit.Buff):
            return self.describe(option.vars["plays"], 2 if question == "upgrade" else option.level)
        if question == "relic":
            tooltip = self.world.tooltip("effects", option)
            return f"{tooltip.title}: {tooltip}"
        return self.describe(option) if question == "card" else "Yes" if option else "No"

    def screen(self) -> Iterator[str]:
        hero, question = self.hero, self.world.question
        yield from self.news()
        yield f"\nFloor {hero['floor']}   {status(hero)}"
        for number, monster in enumerate(self.monsters):
            intent = monster.choose()
            plan = intent and self.world.tooltip("abilities", intent[0], monster)
            yield f"  {chr(ord('a') + number)} {status(monster)}" + (f"   intends {plan.title}: {plan}" if plan else "")
        if question is not None:
            yield QUESTIONS[question.name]
            yield from numbered([self.label(question.name, option) for option in question.options])
            yield "A number answers. x saves and leaves."
            return
        piles = [len(self.world.buffs.query(hero, pile)) for pile in ("draw_pile", "discard_pile")]
        yield f"Energy {hero['energy']}, {piles[0]} to draw, {piles[1]} discarded"
        yield from numbered([self.describe(card.vars["plays"], card.level) for card in self.hand])
        yield "1 plays a card, 1b at monster b. e ends the turn, i inspects, x saves and leaves."

    def news(self) -> list[str]:
        return [f"  {entry.text}" for entry in self.log.take() if self.is_news(entry)]

    def is_news(self, entry: buffkit.LogEntry) -> bool:
        """What has no title, such as a pile, is not meant for players."""
        if entry.event in ("damage.taken", "heal.taken", "died"):
            return True
        section: buffkit.Section = "abilities" if entry.event == "ability.cast" else "effects"
        name = entry.fields["sender"]
        is_told = entry.event == "ability.cast" or entry.event.startswith("effect.")
        return is_told and self.world.content.info(section, name).title != name

    def obey(self, line: str) -> Iterator[str]:
        question = self.world.question
        if question is not None:
            yield from choose(question.options, line, self.world.answer)
        elif line == "e":
            buffkit.Turns(self.world).end_turn()
        elif line == "i":
            shown = [buff for actor in (self.hero, *self.monsters) for buff in actor.buffs if buff.description]
            yield from (f"{buff.owner.title}: {buff.title}. {buff.description}" for buff in shown)
        else:
            letters = {chr(ord("a") + number): monster for number, monster in enumerate(self.monsters)}
            number, letter = (line[:-1], line[-1]) if line[-1:] in letters else (line, "a")
            yield from choose(self.hand, number, lambda card: self.play(card, letters[letter]))

    def play(self, card: buffkit.Buff, monster: buffkit.Actor) -> str | None:
        name = card.vars["plays"]
        target = monster if self.world.content.info("abilities", name).target == "enemy" else None
        verdict = self.hero.can_use(name, target, level=card.level, owned=False)
        if not verdict:
            return f"{verdict.refusal}."
        self.hero.use("play", monster, vars={"card": card})
        return None


def choose(options: list[Any], typed: str, take: Callable[[Any], object]) -> Iterator[str]:
    numbers = {str(number): option for number, option in enumerate(options, 1)}
    if typed not in numbers:
        yield f"Type a number from 1 to {len(options)}." if options else "Your hand is empty."
    elif isinstance(complaint := take(numbers[typed]), str):
        yield complaint


def numbered(lines: list[str]) -> Iterator[str]:
    return (f"  {number:2} {line}" for number, line in enumerate(lines, 1))


def status(actor: buffkit.Actor) -> str:
    parts = [f"{actor.title} {actor['health']}/{actor['max_health']}"] + [f"block {actor['block']}"] * (
        actor["block"] > 0
    )
    for buff in actor.buffs:
        if buff.description:
            count = buff.remaining if buff.remaining < math.inf else buff.stacks
            parts.append(buff.title if buff.has("relic") else f"{buff.title} {count:g}")
    return ", ".join(parts)


def read_line() -> str:
    """The end of input saves and leaves."""
    try:
        return input("> ").strip().lower()
    except (KeyboardInterrupt, EOFError):
        return "x"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="A deck-building fight. It goes on from its save, if there is one.")
    parser.add_argument("--save", type=Path, default=Path("cards-save.json"), help="default: %(default)s")
    parser.add_argument("--seed", type=int, help="for a new game")
    options = parser.parse_args(arguments)
    content = buffkit.load(CONTENT)
    if options.save.exists():
        world = buffkit.restore_file(content, options.save)
    else:
        world = buffkit.World(content, options.seed)
        world.spawn("hero", player=True)
    game = Game(world)
    while (ending := game.go_on()) is None:
        print("\n".join(game.screen()))
        line = read_line()
        if line == "x":
            buffkit.save_file(world, options.save)
            print(f"\nSaved in {options.save}.")
            return
        for complaint in game.obey(line):
            print(complaint)
    options.save.unlink(missing_ok=True)
    print("\n".join([*game.news(), ending]))


if __name__ == "__main__":
    try:
        main()
    except buffkit.BuffkitError as error:
        sys.exit(str(error))
