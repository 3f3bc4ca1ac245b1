import json
import random
from collections import Counter, defaultdict
from functools import partial

import pytest
from generating import ABILITIES, EFFECTS, FRAME, NUMBERS, TAGS, Author, Fight, seeds
from replicating import Client, Sight, assert_alike, message

import buffkit
from buffkit.net import LinkError, Replica, Server
from buffkit.net.paths import centre_of

SEEDS = seeds(16)


class SharedFight:
    """A generated fight, with secrets if `secrets` is true, and clients that come late and hear late."""

    def __init__(self, seed, secrets=True):
        self.random = random.Random(-seed)
        data = Author(seed).content()
        data["stats"] = {name: {"base": base} for name, base in data["stats"].items()}
        self.visible = {}
        self.hides = secrets and Author(seed).has_combat
        for section in ("effects", "stats", "pools") if secrets else ():
            for name, definition in data[section].items():
                self.visible[name] = definition["visible"] = self.random.choice(["all", "all", "owner", "server"])
        self.fight = Fight(seed, buffkit.load(data))
        self.world = self.fight.world
        self.server = Server(self.world, rate=1e6, hits=seed % 2 == 1)
        self.clients = {}
        self.uses = Counter()
        # For each client, a replica that gets the same messages, but neither ticks nor predicts.
        self.twins = defaultdict(lambda: Replica(self.world.content))

    def some_actors(self, most):
        return self.random.sample(self.world.actors[:4], self.random.randint(0, most))

    def permissions(self):
        return {"controls": self.some_actors(2), "sees": self.random.choice([None, self.some_actors(3)])}

    def sight(self, controls, sees):
        return Sight(self.visible, [actor.id for actor in controls], sees and [actor.id for actor in sees], self.hides)

    def stir(self):
        chance = self.random
        if len(self.clients) < 5 and chance.random() < 0.3:
            permissions = self.permissions()
            self.clients[Client(self.server, **permissions)] = self.sight(**permissions)
        for client in self.clients:
            if chance.random() < 0.06:
                permissions = self.permissions()
                client.link.controls, client.link.sees = permissions.values()
                self.clients[client] = self.sight(**permissions)
            seen = client.replica.actors
            for _ in range(chance.choice([0, 0, 1, 3]) if seen else 0):
                chance.choice(client.replica.controls or seen).use(chance.choice(ABILITIES), chance.choice(seen))
                self.uses[client] += 1
            for actor in client.replica.controls if self.fight.is_real_time and chance.random() < 0.3 else ():
                walk = partial(actor.walk, (chance.randint(-1, 1), chance.randint(-1, 1)))
                chance.choice([walk, actor.interrupt, partial(actor.release, chance.choice(ABILITIES))])()
            if chance.random() < 0.7:
                client.post()
            client.deliver_up(chance.randint(0, 3))
            client.deliver_down(chance.randint(0, 4))
            client.replica.tick(chance.random() / 16)

    def turn(self):
        frames = self.fight.move()
        self.stir()
        self.pass_frames(frames)

    def pass_frames(self, frames):
        # In a few generated fights the buffs double at every tick.
        if sum(len(actor.buffs) for actor in self.world.actors) < 100:
            self.world.tick(frames * FRAME)

    def followed(self, area):
        # The interface does not say whom an area follows or a projectile circles.
        anchor = centre_of(area._record)
        return anchor and self.world.actor(anchor.id)

    def check(self):
        for client in self.clients:
            client.sync()
        # Long enough for every use that the server holds.
        self.world.tick(0.1)
        # The server's time travels only with a message, and this cue reaches everyone.
        self.world.cue("clock")
        for client, sight in self.clients.items():
            replica = self.twins[client]
            for sent in client.sync().heard:
                replica.receive(sent)
            client.heard.clear()
            assert replica.time == self.world.time
            shown = Sight(self.visible, sight.controls, None, self.hides)
            assert_alike(shown.of(replica), sight.of(self.world, self.followed))
            assert all(actor.buffs.ids == shown.ids(actor) for actor in replica.actors)
            assert {actor.id for actor in replica.controls} == sight.controls
            assert len(client.answers) == self.uses[client]


@pytest.mark.parametrize("seed", SEEDS)
def test_once_the_messages_are_in_each_replica_equals_the_servers_view_for_it(seed):
    shared = SharedFight(seed, secrets=seed % 4 > 0)
    for turn in range(1, 61):
        shared.turn()
        if turn % 10 == 0:
            shared.check()
    # Corrections glide to their end while the clocks stand still.
    shared.server.speed = 0
    shared.world.tick(max(0, *[client.replica.time - shared.world.time for client in shared.clients]))
    shared.check()
    for client, sight in shared.clients.items():
        # With no connection, nothing is shown ahead of the server.
        client.replica.tick(1)
        client.replica.disconnect()
        shown = Sight(shared.visible, sight.controls, None, shared.hides)
        assert_alike(shown.of(client.replica), shown.of(shared.twins[client]))
    answers = [answer for client in shared.clients for answer in client.answers]
    assert any(answer.reason != answer.predicted.reason for answer in answers)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_client_that_keeps_up_misses_no_change_cue_or_notification(seed):
    shared = SharedFight(seed, secrets=False)
    world = shared.world
    client = Client(shared.server).sync()
    told = {"server": defaultdict(list), "client": defaultdict(list)}
    for side, view in (("server", world), ("client", client.replica)):
        view.on_cue(lambda cue, log=told[side]["cues"]: log.append((cue.time, cue.name, cue.source.id)))
        for actor in [view.environment, *view.actors[:4]]:
            actor.buffs.on_changed(told[side][actor.id].append)

    def compare():
        client.sync().replica.tick(world.time - client.replica.time)
        assert_alike(Sight().of(client.replica), Sight().of(world))
        for actor in world.actors:
            assert [client[actor].has(tag) for tag in TAGS] == [actor.has(tag) for tag in TAGS]
            assert client[actor].abilities == actor.abilities
        assert told["client"] == told["server"]

    for _ in range(30):
        frames = shared.fight.move()
        compare()
        shared.pass_frames(frames)
        compare()


@pytest.mark.parametrize("seed", SEEDS[1::2])
def test_being_served_changes_nothing(seed):
    alone, served = Fight(seed).play(), Fight(seed)
    client = Client(Server(served.world))

    def syncing(frames):
        client.sync()
        return [frames]

    served.play(syncing)
    assert len(client.heard) > 10
    assert (served.trace, served.picture()) == (alone.trace, alone.picture())


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_what_is_hidden_is_not_in_the_bytes(seed):
    shared = SharedFight(seed)
    content = shared.world.content
    client = Client(shared.server)
    client.link.receive(message(type="hello", protocol=1, content=None))
    for _ in range(40):
        shared.pass_frames(shared.fight.move())
        client.post()
    # `speed` is also a key of a projectile's record.
    hidden = [name for name, visible in shared.visible.items() if visible != "all" and name != "speed"]
    words = [f'"{name}"' for name in hidden] + [str(content.info("effects", n).id) for n in hidden if n in EFFECTS]
    assert words
    assert [word for word in words if word.encode() in client.bytes()] == []


ODDITIES = [None, True, -1, 0, 1, 2, 7, 0.5, 1e308, 10**400, "", "inf", "-inf", "e1", "a0", "p0", "\ud800", [], {}]
ODDITIES += [[1, 2], [[[]]], [1e308, -1e308], {"actor": 9}, {"number": []}, {"actor": []}, {"1": {}}, {"0": None}]


def mutated(chance, sent):
    if chance.random() < 0.15:
        cut = chance.randrange(len(sent))
        return sent[:cut] + chance.randbytes(chance.randint(0, 2)) + sent[cut + chance.randint(0, 9) :]
    root = json.loads(sent)
    places, parents = [], [root]
    while parents:
        parent = parents.pop()
        keys = list(parent) if isinstance(parent, dict) else range(len(parent))
        places += [(parent, key) for key in keys]
        parents += [parent[key] for key in keys if isinstance(parent[key], (dict, list))]
    (parent, key), (other_parent, other_key) = chance.choice(places), chance.choice(places)
    how = chance.random()
    if how < 0.15:
        del parent[key]
    elif how < 0.3 and isinstance(parent, dict):
        parent[chance.choice([str(other_key), "0", "1", "01", "²", "9" * 30])] = parent.pop(key)
    else:
        parent[key] = chance.choice(ODDITIES) if how < 0.8 else json.loads(json.dumps(other_parent[other_key]))
    return json.dumps(root).encode()


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_fuzzing_a_replica_raises_only_link_errors_and_leaves_it_readable(seed):
    shared = SharedFight(seed, secrets=False)
    client = Client(shared.server, controls=shared.world.actors[:1]).sync()
    for _ in range(15):
        client.replica.controls[0].use("a0", client.replica.actors[1])
        client.link.send({"round": [1, 2]})
        shared.pass_frames(shared.fight.move())
        client.sync()
    chance, outcomes = random.Random(seed), Counter()
    replica = Replica(shared.world.content)
    replica.on_cue(repr)
    for _ in range(120):
        *before, last = client.heard[: chance.randint(1, len(client.heard))]
        for sent in before:
            replica.receive(sent)
        for actor in replica.controls:
            actor.use("a0", replica.actors[-1])
        try:
            replica.receive(mutated(chance, last))
            outcomes["taken"] += 1
        except LinkError:
            outcomes["refused"] += 1
            assert not replica.connected
        replica.tick(0.2)
        Sight().of(replica)
    assert outcomes["taken"] and outcomes["refused"] > 30
    replica.receive(*shared.server.join().outgoing())
    assert [actor.buffs.ids for actor in replica.actors] == [actor.buffs.ids for actor in shared.world.actors]


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_fuzzing_a_link_closes_only_that_link(seed):
    shared = SharedFight(seed, secrets=False)
    world, chance = shared.world, random.Random(seed)
    bystander = Client(shared.server)
    samples = [message(type="use", id=1, actor=1, ability="a0", target=target) for target in (2, [1, 2.5], None)]
    samples += [
        message(type="hello", protocol=1, revision=1, content=world.content.digest, token="t"),
        message(type="walk", id=1, time=2, actor=1, direction=[1, 0.5]),
        message(type="release", id=1, actor=1, ability="a0", target=2, held=0.5),
        message(type="answer", id=1, actor=1, question=1, option=0),
        message(type="interrupt", id=1, time=2, actor=1),
        message(type="message", data={"say": ["hi", 1]}),
        message(type="clock", time=3),
    ]
    codes = Counter()
    for _ in range(200):
        link = shared.server.join(controls=world.actors[:1])
        before = [world.actor(1)[name] for name in NUMBERS]
        link.receive(mutated(chance, chance.choice(samples)))
        codes[link.error and link.error.code] += 1
        if link.closed:
            assert json.loads(link.outgoing()[-1])["reason"] == link.error.reason
            assert [world.actor(1)[name] for name in NUMBERS] == before
        link.close()
        world.tick(FRAME)
    assert codes[None] and codes["malformed"] > 50
    world.cue("clock")
    assert_alike(Sight().of(bystander.sync().replica), Sight().of(world))
