"""What each command does. All of the combat is in `content`."""

import math
from collections.abc import Callable

from chat_store import Store

import buffkit
from buffkit import Actor, World

HELP = """\
login, logout, who, look    eat, drink, daily    give ITEM NAME
hunt [goblin|spider|troll], join NAME    in a fight: attack, flee, yes, no"""
MONSTERS = ["goblin", "spider", "troll"]
# Each kind of item, and each affix, has a stat that it raises, and by how much for each point of quality.
KINDS = [("sword", "strength", 1), ("mail", "armour", 1), ("ring", "max_health", 2)]
AFFIXES = [("of the Bear", "strength", 0.1), ("of the Ox", "max_health", 0.1), ("of the Turtle", "armour", 0.5)]


class RefusedError(Exception):
    """The command changes nothing, and the player is told why."""


def obey(store: Store, now: float, name: str, words: list[str]) -> list[str]:
    """Carry out one command. The answer is given only once its result is safely in the database."""
    try:
        with store.transaction(now):
            return _obey(store, name, *words)
    except (RefusedError, buffkit.BuffkitError) as error:
        return [f"{name}: {error}."]


def _obey(store: Store, name: str, verb: str = "", *words: str) -> list[str]:
    row = store.find(name)
    if verb == "who":
        return [f"Here: {', '.join(store.online()) or 'nobody'}."]
    if verb not in COMMANDS:
        return HELP.splitlines()
    if verb != "login" and not (row and row["online"]):
        raise RefusedError("say 'login' first")
    if row is None:
        store.add(World(store.content).spawn("hero", name=name, player=True))
        return [f"Welcome, {name}. Try 'hunt', or 'help'."]
    scene = Scene(store, row["encounter"], *store.load(row))
    if verb not in ("login", "look", "yes", "no"):
        require_no_question(scene.world)
    # Poison may have done its work since the last command.
    if verb == "login" or not scene.hero.dead:
        COMMANDS[verb](scene, *words)
    scene.finish()
    return scene.lines


def require_no_question(world: World) -> None:
    if world.question is not None:
        raise RefusedError(f"the fight is waiting for {world.question.actor.name} to say yes or no")


class Scene:
    """One command of one hero, in the world that the hero is in."""

    def __init__(self, store: Store, encounter: int | None, world: World, hero: Actor) -> None:
        self.store = store
        self.lines: list[str] = []
        self.enter(encounter, world, hero)

    def enter(self, encounter: int | None, world: World, hero: Actor) -> None:
        self.encounter, self.world, self.hero = encounter, world, hero
        self.log = buffkit.CombatLog(world)
        world.on_cue(lambda cue: self.find_item(cue.source, **cue.values))

    def team(self, team: str) -> list[Actor]:
        return [actor for actor in self.world.actors if actor.team == team]

    @property
    def monsters(self) -> list[Actor]:
        return [monster for monster in self.team("monsters") if not monster.dead]

    def say(self, *lines: str) -> None:
        self.lines += [entry.text for entry in self.log.take() if entry.event not in ("cue", "roll")]
        self.lines += lines

    def finish(self) -> None:
        """Heroes who have won, fallen or never fought go back to their rows. A fight that goes on is stored whole."""
        question = self.world.question
        if question is not None:
            self.say(f"{question.actor.name}, a heavy blow is coming! Parry it for a ration? Say yes or no.")
        for hero in self.team("heroes") if question is None else []:
            if hero.dead:
                hero.revive(1)
                self.log.take()
                self.say(f"{hero.name} wakes up in town.")
            elif self.monsters:
                continue
            elif self.team("monsters"):
                hero.buffs.add("loot", hero)
            self.say()
            self.store.put_away(hero)
        self.store.keep_encounter(self.encounter, self.world)

    def find_item(self, hero: Actor, kind: float, affix: float, size: float) -> None:
        (effect, stat, amount), (suffix, other, share) = KINDS[int(kind) - 1], AFFIXES[int(affix) - 1]
        modify: dict[str, dict[str, float]] = {stat: {"add": amount * size}}
        modify.setdefault(other, {})["increase"] = share * size
        title = f"{['Rusty', 'Fine', 'Kingly'][int(size) - 1]} {effect} {suffix}"
        hero.buffs.add(effect, vars={"quality": size}, title=title, modify=modify)

    def other(self, name: str) -> tuple[int | None, World, Actor]:
        row = self.store.find(name)
        if row is None or not row["online"] or name == self.hero.name:
            raise RefusedError("name another player who is here")
        return row["encounter"], *self.store.load(row)

    def require_town(self) -> None:
        if self.encounter is not None:
            raise RefusedError("you are in a fight")

    def login(self, *_: str) -> None:
        self.store.set_online(self.hero.name, True)
        self.say(f"Welcome back, {self.hero.name}.")
        self.look()

    def logout(self, *_: str) -> None:
        self.require_town()
        self.store.set_online(self.hero.name, False)
        self.say(f"{self.hero.name} goes to sleep.")

    def look(self, *_: str) -> None:
        hero = self.hero
        self.say(f"{health(hero)}, " + ", ".join(f"{name} {hero[name]}" for name in ("strength", "armour", "rations")))
        for buff in hero.buffs:
            if buff.description and not buff.has("item"):
                left = f" ({math.ceil(buff.remaining / 60)} min)" if buff.remaining < math.inf else ""
                self.say(f"  {buff.title}{left}: {buff.description}")
        for number, item in enumerate(items(hero), 1):
            self.say(f"  {number}. {item.title}{'' if item.active else ' (spare)'}: {item.description}")
        self.say(*(f"Fighting {health(monster)}" for monster in self.monsters))

    def use(self, ability: str, target: Actor | None = None) -> None:
        """In a fight this is the hero's turn, and the monsters strike back."""
        if not (result := self.hero.use(ability, target)):
            raise RefusedError(result.refusal)
        for monster in self.monsters:
            if not self.hero.dead and self.world.question is None:
                monster.use("attack", self.hero)
        self.say()

    def answer(self, wanted: bool) -> None:
        """The blow has hung in the air, in the database, for however long this took."""
        if self.world.question is None or self.world.question.actor != self.hero:
            raise RefusedError("nobody has asked you anything")
        self.world.answer(wanted)
        self.say()

    def attack(self, *_: str) -> None:
        if not self.monsters:
            raise RefusedError("there is nothing to attack; try 'hunt'")
        self.use("attack", self.monsters[0])

    def hunt(self, kind: str = "goblin", *_: str) -> None:
        self.require_town()
        if kind not in MONSTERS:
            raise RefusedError(f"you can hunt {', '.join(MONSTERS)}")
        self.say(f"{self.hero.name} meets {health(self.world.spawn(kind))}.")

    def join(self, name: str = "", *_: str) -> None:
        self.require_town()
        encounter, world, _friend = self.other(name)
        if encounter is None:
            raise RefusedError(f"{name} is not in a fight")
        require_no_question(world)
        self.enter(encounter, world, world.adopt(self.hero.leave()))
        self.say(f"{self.hero.name} joins {name}.")

    def flee(self, *_: str) -> None:
        if self.encounter is None:
            raise RefusedError("there is nothing to flee from")
        self.say(f"{self.hero.name} runs to town.")
        self.store.put_away(self.hero)

    def give(self, number: str = "", name: str = "", *_: str) -> None:
        self.require_town()
        item = {str(index): item for index, item in enumerate(items(self.hero), 1)}.get(number)
        if item is None:
            raise RefusedError("say 'give 1 bob', with an item's number from 'look'")
        encounter, _world, friend = self.other(name)
        if encounter is not None or friend.dead:
            raise RefusedError(f"{name} cannot take it now")
        friend.buffs.add(item.name, vars=item.vars, title=item.title, modify=item.modify)
        item.end()
        self.store.put_away(friend)
        self.log.take()
        self.say(f"{self.hero.name} gives {name} the {item.title}.")


def items(hero: Actor) -> list[buffkit.Buff]:
    return [buff for buff in hero.buffs if buff.has("item")]


def health(actor: Actor) -> str:
    return f"{actor.title} {actor['health']}/{actor['max_health']}"


COMMANDS: dict[str, Callable[..., None]] = {
    **{verb: getattr(Scene, verb) for verb in ("login", "logout", "look", "hunt", "join", "attack", "flee", "give")},
    **{verb: lambda scene, *_, verb=verb: scene.use(verb) for verb in ("eat", "drink", "daily")},
    "yes": lambda scene, *_: scene.answer(True),
    "no": lambda scene, *_: scene.answer(False),
}
