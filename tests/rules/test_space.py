"""Crowds large enough for the spatial index, checked against looking at everyone."""

import json
import math
import random

import pytest

import buffkit
from buffkit.net import Replica, Server

FORGIVEN = 1e-9
# Scale, and distance from the origin.
PLANES = [(1, 0), (1, -3e6), (1e-3, 0), (1e4, 0), (1e40, 0), (1, 1e11)]
SIZED = {"vars": {"size": 1}}
FLYING = {"vars": {"pace": 1, "size": 0, "far": 1}, "speed": "pace", "radius": "size"}
CONTENT = buffkit.load(
    {
        "effects": {
            "marked": {},
            "look": {**SIZED, "do": {"cue": "seen", "to": "enemies(owner, size)"}},
        },
        "projectiles": {
            "arrow": {**FLYING, "range": "far"},
            "lance": {**FLYING, "range": "far", "pierce": 4},
            "seeker": {**FLYING, "homing": True, "pierce": 3},
        },
        "areas": {
            "pool": {**SIZED, "radius": "size", "duration": 3, "aura": "marked"},
            "halo": {**SIZED, "radius": "size", "follows": True, "touch": True},
            "wall": {**SIZED, "length": "4 * size", "width": "size", "duration": 3},
            "cone": {**SIZED, "radius": "size", "arc": 70, "follows": True, "touch": True, "duration": 3},
        },
    }
)


class Crowd:
    """Random moves in a crowd. Positions are on a lattice half of the time, so that there are ties and exact edges."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.scale, self.offset = PLANES[seed % len(PLANES)]
        self.flights = {}
        self.shapes = {}
        self.members = {}
        self.hits = []
        self.seen = []
        self.join(buffkit.World(CONTENT, seed))
        for _ in range(90):
            self.spawn()

    def join(self, world):
        self.world = world
        world.on_cue(lambda cue: self.seen.append(cue.target.id))
        world.subscribe("projectile.hit", lambda shot, args: self.hits.append((shot.id, args.target.id, world.time)))
        world.subscribe("area.enter", lambda area, args: self.members.setdefault(area.id, set()).add(args.target.id))
        world.subscribe("area.exit", lambda area, args: self.members[area.id].remove(args.target.id))

    def spot(self):
        draw = self.random.choice([self.random.randint, self.random.uniform])
        stray = self.random.choice([1] * 40 + [1e3, 1e13])
        return tuple(self.offset + self.scale * stray * float(draw(-30, 30)) for _ in range(2))

    def size(self):
        return self.scale * self.random.choice([0, 1, 2, 3, 5, 5, 8, 13, 200, 1e30, math.inf])

    def spawn(self):
        radius = self.scale * self.random.choice([0, 0.5, 0.5, 0.5, 0.5, 1] * 5 + [4, 20])
        self.world.spawn(team=self.random.choice("ab"), position=self.spot(), radius=radius)

    def launch(self, actor):
        name = self.random.choice(["arrow", "lance", "seeker"])
        aim = self.random.choice(self.world.actors) if name == "seeker" else self.spot()
        pace, size = (self.scale * self.random.choice(choices) for choices in ([0, 4, 15, 15, 900], [0, 0.3, 3]))
        far = 5 * self.size()
        start = actor.position
        shot = self.world.launch(name, aim, actor, vars={"pace": pace, "size": size, "far": far})
        if name != "seeker" and aim != start:
            length = math.dist(start, aim)
            heading = [(to - at) / length for at, to in zip(start, aim, strict=True)]
            self.flights[shot.id] = (start, heading, self.world.time, pace, size, far)

    def place(self, actor):
        name, size = self.random.choice(["pool", "halo", "wall", "cone"]), self.size()
        area = self.world.place_area(name, actor, actor, toward=self.spot(), vars={"size": size})
        self.shapes[area.id] = size

    def nudge(self):
        for actor in self.random.sample(self.world.actors, 25):
            actor.position = tuple(at + self.scale * self.random.randint(-2, 2) for at in actor.position)

    def move(self):
        actor = self.random.choice(self.world.actors)
        moves = [
            self.spawn,
            self.nudge,
            self.nudge,
            actor.despawn,
            lambda: setattr(actor, "position", self.spot()),
            lambda: setattr(actor, "team", self.random.choice("ab")),
            lambda: self.world.damage(actor, 1000),
            lambda: [dead.revive(50) for dead in self.world.actors if dead.dead],
            lambda: [self.launch(self.random.choice(self.world.actors)) for _ in range(4)],
            lambda: self.place(actor),
        ]
        self.random.choice(moves)()

    def foes(self, actor):
        return [other for other in self.world.actors if not other.dead and other.is_enemy(actor)]

    def check_selection(self):
        actor = self.random.choice([actor for actor in self.world.actors if not actor.dead])
        size = self.size()
        self.seen.clear()
        self.world.buffs.commit(actor, "look", vars={"size": size})
        apart = {other.id: distance(actor.position, other.position) for other in self.foes(actor)}
        assert sorted(self.seen) == [id for id, length in apart.items() if length <= size + FORGIVEN]
        lengths = [apart[id] for id in self.seen]
        assert lengths == pytest.approx(sorted(lengths), abs=2 * FORGIVEN)

    def check_areas(self):
        for area in self.world.areas:
            inside = {actor.id for actor in area.inside}
            assert self.members.get(area.id, set()) == inside
            if area.name in ("pool", "halo"):
                reach = self.shapes[area.id]
                assert inside == {
                    other.id
                    for other in self.foes(area.caster)
                    if distance(area.position, other.position) - reach
                    <= (other.radius if area.name == "halo" else 0) + FORGIVEN
                }

    def next_hit(self, shot):
        """When a straight flight next touches anyone, and all whom it touches about then."""
        (x, y), (dx, dy), origin, pace, size, far = self.flights[shot.id]
        passed = {victim for id, victim, _ in self.hits if id == shot.id}
        times = {}
        for other in self.foes(shot.caster):
            other_x, other_y = other.position[0] - x, other.position[1] - y
            along, aside = other_x * dx + other_y * dy, abs(other_x * dy - other_y * dx)
            reach = size + other.radius
            if other.id not in passed and aside <= reach + FORGIVEN:
                near = along - math.sqrt(max(0, reach**2 - aside**2))
                if near <= far + FORGIVEN and origin + near / pace > self.world.time:
                    times[other.id] = origin + near / pace
        first = min(times.values(), default=math.inf)
        return first, {id for id, time in times.items() if time < first + 1e-6}

    def tick_and_check_hits(self):
        shots = [shot for shot in self.world.projectiles if shot.id in self.flights and self.flights[shot.id][3]]
        expected = {shot.id: self.next_hit(shot) for shot in shots}
        before = len(self.hits)
        self.world.tick(0.13)
        firsts = {id: (victim, time) for id, victim, time in reversed(self.hits[before:])}
        for id, (time, victims) in expected.items():
            if time < self.world.time - 1e-6:
                assert firsts[id][0] in victims
                assert firsts[id][1] == pytest.approx(time, abs=1e-6)
            elif time > self.world.time + 1e-6:
                assert id not in firsts


def distance(first, second):
    dx, dy = second[0] - first[0], second[1] - first[1]
    return math.sqrt(dx * dx + dy * dy)


@pytest.mark.parametrize("seed", range(12))
def test_the_index_finds_what_looking_at_everyone_finds(seed):
    crowd = Crowd(seed)
    for _ in range(70):
        crowd.move()
        crowd.check_selection()
        crowd.check_areas()
        crowd.tick_and_check_hits()
    assert crowd.hits


def reloaded(world):
    world.reload(CONTENT)
    return world


def restored(world):
    return buffkit.World.restore(CONTENT, json.loads(json.dumps(world.save())))


@pytest.mark.parametrize("again", [buffkit.World.fork, restored, reloaded])
@pytest.mark.parametrize("seed", range(4))
def test_a_crowd_goes_on_alike_after_it_is_copied(seed, again):
    kept, copied = Crowd(seed), Crowd(seed)
    for step in range(60):
        if step % 15 == 14 and (world := again(copied.world)) is not copied.world:
            copied.join(world)
        for crowd in (kept, copied):
            crowd.move()
            crowd.world.tick(0.13)
    assert copied.hits == kept.hits
    assert copied.members == kept.members
    assert copied.world.difference(kept.world) is None


def test_of_two_touched_at_once_the_first_spawned_is_hit():
    crowd = Crowd(0)
    first, second = (crowd.world.spawn(position=(400, 400)) for _ in range(2))
    second.position = (505.0, 499.75)
    first.position = (505.0, 500.25)
    crowd.world.launch("arrow", (520, 500), at=(500, 500), vars={"pace": 10, "far": 20})
    crowd.world.tick(1)
    assert [victim for _, victim, _ in crowd.hits] == [first.id]


def test_a_move_into_a_projectile_or_an_area_is_settled_before_it_returns():
    crowd = Crowd(0)
    actor = crowd.world.spawn(position=(400, 400))
    crowd.world.launch("arrow", (520, 500), at=(500, 500), vars={"pace": 0, "far": 20})
    crowd.world.place_area("pool", (600, 600))
    actor.position = (500.0, 500.0)
    assert [victim for _, victim, _ in crowd.hits] == [actor.id]
    actor.position = (600.0, 600.0)
    assert actor.has("marked")


@pytest.mark.parametrize("place", [(math.nan, 0.0), (0.0, math.inf), (1.0, 2.0, 3.0), ("1", 2.0), (True, 2.0)])
def test_a_bad_position_is_refused(place):
    actor = buffkit.World(CONTENT).spawn()
    with pytest.raises(buffkit.UsageError):
        actor.position = place
    assert actor.position == (0, 0)


def test_a_missile_whose_quarry_dies_and_is_revived_at_once_still_arrives():
    crowd = Crowd(0)
    quarry = crowd.world.spawn(position=(510, 500))
    crowd.world.subscribe("died", lambda sender, args: args.target.revive(50))
    crowd.world.launch("seeker", quarry, at=(500, 500), vars={"pace": 10})
    crowd.world.damage(quarry, 1000)
    crowd.world.tick(1)
    assert [victim for _, victim, _ in crowd.hits] == [quarry.id]


def test_a_replica_of_a_crowd_selects_from_where_actors_are_now():
    ability = {"requires": "len(enemies(caster, 2)) > 0"}
    content = buffkit.load({"abilities": {"sweep": ability}})
    world = buffkit.World(content)
    hero = world.spawn(abilities="sweep")
    others = [world.spawn(position=(10 * number, 50)) for number in range(1, 40)]
    server, replica = Server(world), Replica(content)
    link = server.join([hero])
    for spot, is_near in [((300, 9), False), ((1, 0), True), ((300, 9), False)]:
        others[0].position = spot
        for message in link.outgoing():
            replica.receive(message)
        assert bool(replica.actor(hero.id).can_use("sweep")) == is_near
    with pytest.raises(buffkit.UsageError):
        replica.actor(hero.id).position = (1.0, 1.0)
