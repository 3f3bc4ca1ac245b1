"""Whole matches across slow and uneven networks, with players who cheat."""

import json
import math
import os
import random
from collections import defaultdict
from itertools import pairwise

import pytest
from replicating import Distant, frames, message, wait

import buffkit
from buffkit.net import Server

SEEDS = range(int(os.environ.get("BUFFKIT_TEST_SEEDS", "4")))
FRAME, SIGHT = 0.04, 9
WALLS = buffkit.Walls(
    [((0, -4), (0, 4)), ((-6, 6), (6, 6)), *pairwise([(-12, -9), (12, -9), (12, 9), (-12, 9), (-12, -9)])]
)
COOLDOWNS = {"bolt": 0.5, "sprint": 3, "plot": 1, "drain": 1}
GAME = """
stats: {speed: 4, max_health: 5000, karma: {base: 987654, visible: server}}
pools: {mana: {max: 400, visible: owner}}
effects:
  sprint: {duration: 1, modify: {speed: {multiply: 1.5}}}
  chill: {duration: 0.5, merge: true, modify: {speed: {multiply: 0.5}}}
  plot: {duration: 1, visible: owner}
abilities:
  bolt: {target: point, cooldown: 0.5, cost: {mana: 1}, do: {launch: bolt}}
  sprint: {target: self, cooldown: 3, cost: {mana: 5}, do: {apply: sprint}}
  plot: {cast_time: 0.2, cooldown: 1, do: {apply: plot}}
  drain: {target: enemy, cooldown: 1, channel: {duration: 1}}
projectiles:
  bolt: {speed: 12, range: 20, radius: 0.5, on: {hit: [{damage: 5}, {apply: chill}]}}
actors: {hero: {abilities: [bolt, sprint, plot, drain]}}
"""


class Player(Distant):
    def __init__(self, server, hero, chance):
        self.world, self.hero, self.chance = server.world, hero, chance
        self.seen = {}
        super().__init__(server, chance.uniform(0, 0.3), chance.uniform(0, 0.08), hero.id, controls=[hero], sight=SIGHT)
        self.link.receive(message(type="hello", protocol=1, revision=1, content=server.world.content.digest))

    def sees(self, actor):
        here, there = self.hero.position, actor.position
        return math.dist(here, there) <= SIGHT and WALLS.can_see(here, there)

    def post(self):
        """Nothing is said of an actor that is out of sight, but that it has gone."""
        before = len(self.heard)
        self.seen[round(self.world.time, 6)] = {actor.id for actor in self.world.actors if self.sees(actor)}
        super().post()
        for sent in map(json.loads, self.heard[before:]):
            shown = [int(id) for id, patch in sent.get("actors", {}).items() if patch and id != "0"]
            shown += [id for hit in sent.get("hits", ()) for id in (hit["source"], hit["target"]["actor"]) if id]
            assert self.seen[round(sent["time"], 6)].issuperset(shown)
            assert sent.get("own", {}).keys() <= {str(self.hero.id)}
            for patch in filter(None, sent.get("actors", {}).values()):
                assert "mana" not in patch.get("pools", {}) and "karma" not in patch.get("stats", {})

    def spot(self):
        return [self.chance.uniform(-10, 10), self.chance.uniform(-8, 8)]

    def play(self):
        me, chance = self[self.hero], self.chance
        if chance.random() < 0.1:
            me.walk(chance.choice([None, self.spot(), self.spot(), self.spot()]))
        if chance.random() < 0.02:
            me.interrupt()
        ability, foe = chance.choice(["bolt", *COOLDOWNS]), chance.choice(self.replica.actors)
        target = {"bolt": foe.position if foe != me else self.spot(), "drain": foe}.get(ability)
        if me.can_use(ability, target):
            me.use(ability, target)


class Cheat(Player):
    """It writes its own messages, with any actor, time and extra field."""

    def play(self):
        pick = self.chance.choice
        for _ in range(3):
            fields = {"id": 10**9, "actor": pick([self.hero.id, self.hero.id, *range(7)]), "time": pick([0, 1e9, None])}
            lies = {"speed": 99, "position": [0, 0], "level": 9, "owned": False, "vars": {}}
            walk = {"type": "walk", "direction": [1e9 * part for part in self.spot()]}
            use = {"type": "use", "ability": pick(list(COOLDOWNS)), "target": pick([None, self.spot(), pick(range(7))])}
            release = use | {"type": "release", "held": 99}
            self.up.append(
                message(**pick([walk, use, use, release, {"type": "interrupt"}, {"type": "clock"}]), **fields, **lies)
            )


@pytest.mark.parametrize("seed", SEEDS)
def test_replicas_converge_and_no_client_gains_speed_shots_control_or_secrets(write, seed):
    chance = random.Random(seed)
    world = buffkit.World(buffkit.load(write(GAME)), seed, space=WALLS)
    server, casts = Server(world, hits=True), defaultdict(list)
    *heroes, idol = [world.spawn("hero", position=(5 * number - 9.5, 1)) for number in range(5)]
    players = [kind(server, hero, chance) for kind, hero in zip([Player, Player, Cheat, Cheat], heroes, strict=True)]
    world.subscribe("ability.cast", lambda cast, event: casts[cast.caster, cast.name, cast.level].append(world.time))
    paths, clocks = defaultdict(list), defaultdict(list)
    for _ in frames(8, world, *players, frame=FRAME):
        for player in players:
            player.play()
            paths[player].append(player.hero.position)
            clocks[player].append(player.replica.time)

    assert idol.position == (10.5, 1) and {(caster, level) for caster, _, level in casts} == {(h, 1) for h in heroes}
    for (_, name, _), times in casts.items():
        assert all(later - time > COOLDOWNS[name] - 1e-6 for time, later in pairwise(times))
    for player in players:
        assert 0 < max(math.dist(*pair) for pair in pairwise(paths[player])) <= 6 * FRAME + 1e-6
        assert clocks[player] == sorted(clocks[player]) and b"987654" not in player.bytes()

    wait(0.6, world, *players, frame=FRAME)
    for hero in heroes:
        hero.walk(None)
    wait(4, world, *players, frame=FRAME)
    for player in players:
        me, seen = player[player.hero], [actor for actor in world.actors if player.sees(actor)]
        assert [actor.id for actor in player.replica.actors] == [actor.id for actor in seen]
        assert (me["mana"], me["speed"], me.casting, len(me.buffs)) == (player.hero["mana"], 4, None, 0)
        for actor in seen:
            assert (*player[actor].position, player[actor]["health"]) == (*actor.position, actor["health"])
