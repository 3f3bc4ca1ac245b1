"""Seeded random content that mixes every feature, and random fights played in it through the public interface."""

import os
import random
import sys
import zlib

import generating_combat
import generating_real_time
import generating_turns
import pytest

import buffkit

EFFECTS = [f"e{number}" for number in range(7)]
INSTANT = "jolt"
ABILITIES = ["a0", "a1", "a2"]
PROJECTILES = ["p0", "p1"]
AREAS = ["z0", "z1"]
STATS = ["power", "armour", "tempo", "max_health"]
NUMBERS = [*STATS, "health", "mana"]
TAGS = ["fire", "frost", "debuff", "debuff.control"]
TIMES = [0.25, 0.3, 0.5, 0.7, 1, 1 / 3, 1.5, 2, 3]
FRAME = 1 / 60
# From this seed on, actors move, hold their casts and regenerate.
REAL_TIME = 100_000
# Added to a seed of either kind, this brings in the combat rules.
COMBAT = 50_000
# Added to any seed, this brings in clocks, uses and questions.
TURNS = 25_000


def seeds(count):
    """A quarter of them are in real time, a third have the combat rules, and a fifth count turns."""
    count = int(os.environ.get("BUFFKIT_TEST_SEEDS", count))
    plain = [(REAL_TIME + seed // 4 if seed % 4 == 3 else seed) for seed in range(count)]
    return [each + COMBAT * (seed % 3 == 1) + TURNS * (seed % 5 == 2) for seed, each in enumerate(plain)]


def skip_a_runaway(happenings):
    """A few games, beyond the usual seeds, grow without end and would take minutes to reach the engine's limits."""
    if len(happenings) > 5_000:
        pytest.skip("this seed's game runs away")


class Author:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.has_combat = seed % REAL_TIME >= COMBAT
        self.has_turns = seed % COMBAT >= TURNS
        self.is_real_time = seed >= REAL_TIME

    def some(self, share, **fields):
        return {name.rstrip("_"): value for name, value in fields.items() if self.random.random() < share}

    def amount(self):
        return self.pick([3, 7.5, "roll(6)", "caster.power / 3", "2 * level", [2, 4, 9], "lookup('chart', 'fire') * 2"])

    def action(self, me, depth=0):
        whom = self.pick([me, me, "caster", f"first(enemies({me}))", f"pick(allies({me}))", f"enemies({me}, 6)"])
        foe = f"first(enemies({me}))"
        choices = [
            {"damage": self.amount(), "to": whom, **self.some(0.4, tags=self.pick(TAGS))},
            {"damage": self.amount(), "to": whom},
            {"heal": self.amount(), "to": whom},
            {"apply": self.pick([*EFFECTS, INSTANT]), "to": whom, **self.some(0.3, queued=False, stacks=2, link=True)},
            {"remove": self.pick([*EFFECTS, *TAGS]), "to": whom, **self.some(0.4, stacks=1, take=1)},
            {"add": {f"{me}.mana": self.pick([-5, 4])}},
            {"cue": f"c{self.random.randrange(9)}"},
            {"emit": "attack.out", "to": foe, **self.some(0.5, queued=False)},
            {"launch": self.pick(PROJECTILES), "to": foe, "if": "chance(40%)", **self.some(0.3, angle=5)},
            {"area": self.pick(AREAS), "at": me, "toward": "point(1, 1)", "if": "chance(20%)"},
            {"move": f"toward({me}, point(roll(8), roll(3)), 2)", "to": me},
            {"recharge": self.pick(ABILITIES), "by": 1, "to": me},
            {"redirect": "first(projectiles())", "to": foe, "if": "chance(30%)", **self.some(0.5, from_=me)},
            self.pick(
                [
                    {"interrupt": True, "to": whom},
                    {"revive": 20, "to": me},
                    {"spawn": "imp", "duration": self.pick(TIMES), "if": "chance(30%)"},
                    {"set": {f"{me}.team": "pick(['red', 'blue', 'wild'])"}},
                    {"add": {"level": 1}},
                    {"end": "this"},
                ]
            ),
        ]
        if depth == 0:
            choices.append({"after": self.pick([0, *TIMES]), "do": self.action(me, 1), **self.some(0.3, link=True)})
            choices.append({"if": "chance(50%)", "do": self.action(me, 1), "else": self.action(me, 1)})
        return self.pick(choices)

    def handlers(self, me, events, count):
        chosen = self.random.sample(events, self.random.randint(0, count))
        return {event: [self.action(me) for _ in range(self.random.randint(1, 2))] for event in chosen}

    def listeners(self):
        events = ["damage.taken", "damage.dealt", "heal.taken", "buff.gained", "buff.lost", "buff.refused", "died"]
        events += ["killed", "turn.end", "round.end", "attack", "ability.cast", "projectile.hit", "area.enter"]
        heard = self.handlers("owner", events, 2)
        listeners = {event: {"cooldown": 0.2, "do": do, **self.some(0.2, hear="all")} for event, do in heard.items()}
        return listeners | self.some(
            0.12,
            **{
                "damage.in": {"set": {"event.amount": "event.amount * 80%"}},
                "damage.lethal": {"cooldown": 5, "do": "cancel"},
                "buff.in": {"set": {"event.duration": "event.duration / 2 + 0.2"}},
                "impact.in": {"if": "chance(50%)", "do": "cancel"},
            },
        )

    def effect(self):
        merge = self.some(
            0.5,
            max_stacks=self.pick([2, 5]),
            per="caster",
            refresh=self.pick(["reset", "keep", "extend", "remaining + 1"]),
            restart_period=True,
            expire=self.pick(["one", "each"]),
        )
        change = self.pick([{"add": "0.1 * stacks"}, {"increase": "17%"}, {"multiply": 1.1}, {"add_last": "n"}])
        pace = self.pick([{}, {}, {"clock": self.pick(["turn.end", "round.end"])}, {"rate": "owner.tempo"}])
        own = self.handlers("owner", ["created", "period", "destroyed", "stacks_changed", "woke", "merged"], 3)
        return {
            "vars": {"n": "roll(3) / 10"},
            "on": own | self.listeners(),
            **pace,
            **self.some(0.8, duration=self.pick(TIMES), period=self.pick(TIMES)),
            **self.some(0.5, merge=merge, tags=[self.pick(TAGS)], modify={self.pick(STATS): change}),
            **self.some(0.2, partial=True, tick_at_start=True, limit=2, shield=10, while_="owner.mana > 40"),
            **self.some(0.1, until="owner.health < 50", immune=self.pick(TAGS), undying=True, survives_death=True),
            **self.some(0.15, strongest={"group": "g", "by": "stacks"}, grants="a2"),
        }

    def ability(self):
        return {
            "target": "enemy",
            "on": self.handlers("caster", ["started", "period", "finished", "interrupted"], 1),
            "do": [self.action("caster"), {"apply": self.pick(EFFECTS)}],
            **self.some(0.5, cooldown=self.pick(TIMES), cast_time=self.pick(TIMES), cost={"mana": 10}),
            **self.some(0.3, channel={"duration": 1, "period": 0.3}, charges=2, blocked_by="debuff.control"),
            **self.some(0.3, rate="caster.tempo", lockout={"gcd": 0.5}),
        }

    def projectile(self):
        handlers = self.handlers("caster", ["destroyed"], 1) | {"hit": [{"damage": 4}, {"apply": self.pick(EFFECTS)}]}
        return {
            "speed": self.pick([3, 7, 40]),
            "on": handlers,
            **self.some(0.4, homing=True, pierce=3, radius=1, limit=2),
        }

    def area(self):
        shape = self.pick([{"radius": 4}, {"radius": 6, "arc": 100}, {"length": 8, "width": 3}])
        return {
            **shape,
            "duration": self.pick(TIMES),
            "limit": 2,
            "on": self.handlers("caster", ["enter", "exit", "period"], 2),
            **self.some(0.5, period=self.pick(TIMES), aura=self.pick(EFFECTS), linger=0.5, follows=True, touch=True),
        }

    def content(self):
        content = self.plain_content()
        content = generating_real_time.enliven(content, self) if self.is_real_time else content
        content = generating_combat.sharpen(content, self) if self.has_combat else content
        return generating_turns.count_turns(content, self) if self.has_turns else content

    def plain_content(self):
        return {
            "stats": {"power": 10, "armour": "power / 7", "tempo": 1, "max_health": 80},
            "pools": {
                "health": {"max": "max_health", "resize": self.pick(["clamp", "ratio", "gain"])},
                "mana": {"max": 60},
            },
            "events": {"attack.out": {"bonus": 0}},
            "lookups": {"chart": {"rows": {"fire": 2}}},
            "teams": {"wild": {"neutral": ["red"], "allies": ["blue"]}},
            "effects": {**{name: self.effect() for name in EFFECTS}, INSTANT: {"do": {"damage": self.amount()}}},
            "abilities": {name: self.ability() for name in ABILITIES},
            "projectiles": {name: self.projectile() for name in PROJECTILES},
            "areas": {name: self.area() for name in AREAS},
            "actors": {"imp": {"limit": 2, "stats": {"max_health": 10}}},
        }


def content_for(seed):
    return buffkit.load(Author(seed).content())


class Fight:
    """`trace` is everything that the host can see happen. The moves depend on the seed alone."""

    def __init__(self, seed, content=None, listen=True):
        self.data = Author(seed).content()
        self.random = random.Random(seed)
        self.trace = []
        self.errors = []
        self.ids = []
        self.instants = set()
        self.is_real_time = seed >= REAL_TIME
        space = generating_real_time.space_for(seed) if self.is_real_time else None
        self.join(buffkit.World(content or content_for(seed), seed, space=space, on_error=self.errors.append), listen)
        for number, team in enumerate(["red", "blue", "red", "blue"]):
            effects = self.random.sample(EFFECTS, 1)
            spot = (2.5 * number, number % 2)
            self.ids.append(self.world.spawn(team=team, position=spot, abilities=ABILITIES[:2], effects=effects).id)

    def join(self, world, listen=True):
        self.world = world
        world.on_cue(lambda cue: self.trace.append((cue.time, cue.name)))
        if listen:
            world.subscribe("Event", self.hear)

    def hear(self, sender, args):
        if sender and sender.name == INSTANT:
            self.instants.add(sender.id)
        amount = getattr(args, "amount", None)
        self.trace.append((self.world.time, args.name, sender and sender.id, args.source.id, amount))

    def move(self):
        """Make one move of the host's, and say how many frames are to pass after it."""
        world, pick = self.world, self.random.choice
        actor, other = (world.actor(pick(self.ids)) for _ in range(2))
        effect, ability, projectile, area = pick(EFFECTS), pick(ABILITIES), pick(PROJECTILES), pick(AREAS)
        spot = (self.random.uniform(0, 8), self.random.uniform(0, 2))
        moves = [
            lambda: world.buffs.commit(other, effect, caster=actor),
            lambda: world.buffs.commit(other, effect, caster=actor, stacks=2),
            lambda: world.buffs.commit(world.environment, effect, caster=actor),
            lambda: actor.use(ability, other),
            lambda: actor.use(ability, other),
            lambda: world.damage(other, 35, source=actor),
            lambda: world.launch(projectile, other, actor),
            lambda: world.place_area(area, actor, actor, toward=other),
            lambda: setattr(actor, "position", spot),
            lambda: (world.emit("turn.start", actor), world.emit("turn.end", actor), world.emit("round.end")),
            lambda: actor.revive(40),
        ]
        pick(moves)()
        if self.is_real_time:
            generating_real_time.steer(world, self.random, actor, other)
        return pick([0, 7, 15, 30, 60])

    def play(self, cut=lambda frames: [frames], moves=30):
        for _ in range(moves):
            for frames in cut(self.move()):
                self.world.tick(frames * FRAME)
        return self

    def picture(self):
        world = self.world
        actors = [
            (
                (actor.id, actor.team, actor.position, [actor[name] for name in NUMBERS]),
                [
                    (buff.id, buff.name, buff.stacks, buff.remaining, buff.active, dict(buff.vars))
                    for buff in actor.buffs
                ],
                [(actor.cooldown(name), actor.charges(name)) for name in ABILITIES],
            )
            for actor in [world.environment, *world.actors]
        ]
        placed = [(thing.id, thing.position) for thing in [*world.projectiles, *world.areas]]
        return world.time, actors, placed, [error.message for error in self.errors[:1]]


def mutations(value, junk):
    """The value with each of its parts, in turn, replaced."""
    yield from junk
    if isinstance(value, dict):
        for key, part in value.items():
            yield from ({**value, key: changed} for changed in mutations(part, junk))
    elif isinstance(value, list):
        for index, part in enumerate(value):
            yield from ([*value[:index], changed, *value[index + 1 :]] for changed in mutations(part, junk))


def digest(seeds):
    fights = (Fight(seed).play() for seed in seeds)
    return zlib.crc32(repr([(fight.trace, fight.picture(), fight.world.checksum()) for fight in fights]).encode())


if __name__ == "__main__":
    print(digest(range(int(sys.argv[1]))))
