"""A client wired to a server with no sockets, and what anyone can read of a world or a replica."""

import json
import math
import random
from collections import deque

from buffkit import Actor, Sender
from buffkit.net import Replica

FRAME = 0.01


class Client:
    """`down` and `up` hold what is on its way. `heard` is every message that the server sent it."""

    def __init__(self, server, **joining):
        self.link = server.join(**joining)
        self.replica = Replica(server.world.content)
        self.down, self.up, self.heard = deque(), deque(), []
        self.cues, self.answers = [], []
        self.replica.on_cue(self.cues.append)
        self.replica.on_answer(self.answers.append)

    def post(self):
        messages = self.link.outgoing()
        self.heard += messages
        self.down += messages
        self.up += self.replica.outgoing()

    def deliver_up(self, most=math.inf):
        for _ in range(min(most, len(self.up))):
            self.link.receive(self.up.popleft())

    def deliver_down(self, most=math.inf):
        for _ in range(min(most, len(self.down))):
            self.replica.receive(self.down.popleft())

    def sync(self):
        self.post()
        self.deliver_up()
        self.post()
        self.deliver_down()
        return self

    def __getitem__(self, actor):
        return self.replica.actor(actor.id)

    def bytes(self):
        return b"".join(self.heard)


class Distant(Client):
    """A client at the end of a network. Each message takes half of `ping`, and up to `jitter` more."""

    def __init__(self, server, ping, jitter=0, seed=0, **joining):
        super().__init__(server, **joining)
        self.ping, self.jitter, self.random = ping, jitter, random.Random(seed)
        self.now = 0
        self.due = {"up": deque(), "down": deque()}
        while not self.replica.connected:
            self.carry()
            if not self.replica.connected:
                server.world.tick(FRAME)
                self.now += FRAME

    def carry(self):
        for way, deliver in (("up", self.deliver_up), ("down", self.deliver_down)):
            self.post()
            due = self.due[way]
            while len(due) < len(getattr(self, way)):
                due.append(self.now + self.ping / 2 + self.jitter * self.random.random() - 1e-9)
            while due and due[0] <= self.now:
                due.popleft()
                deliver(1)

    def tick(self, dt):
        self.now += dt
        self.replica.tick(dt)


def frames(seconds, world, *clients, pace=1, frame=FRAME):
    """Plays in real time, and stops before each frame for the test to act."""
    for number in range(round(seconds / frame)):
        yield number
        for client in clients:
            client.carry()
        world.tick(frame * pace)
        for client in clients:
            client.tick(frame)


def wait(seconds, world, *clients, **how):
    for _ in frames(seconds, world, *clients, **how):
        pass


def message(**fields):
    return json.dumps(fields).encode()


class Sight:
    """What one client should make of a world, by the documented rules and the public interface alone.

    `visible` has that field of each effect, stat and pool. With neither `controls` nor `sees`, nothing is left out.
    """

    def __init__(self, visible=None, controls=(), sees=None, hides_modifiers=False):
        self.hides_modifiers = hides_modifiers
        self.visible = visible or {}
        self.controls = set(controls)
        self.sees = None if sees is None else {0, *sees, *controls}

    def knows(self, actor):
        return self.sees is None or actor.id in self.sees

    def shows(self, name, owner):
        visible = self.visible.get(name, "all")
        return visible == "all" or (visible == "owner" and owner.id in self.controls)

    def value(self, value):
        if isinstance(value, Actor):
            return (value.id, value.name) if self.knows(value) else (0, "environment")
        if isinstance(value, Sender):
            return value.id, value.name
        if isinstance(value, (list, tuple)):
            return [self.value(item) for item in value]
        return value

    def sender(self, sender, *names):
        return [self.value(getattr(sender, name)) for name in ("id", "name", "caster", "level", *names)] + [
            self.value(list(sender.vars.items()))
        ]

    def ids(self, actor):
        return [buff.effect_id for buff in actor.buffs if self.shows(buff.name, actor)]

    def actor(self, actor, content):
        stats, pools = (
            [name for name in content.names(kind) if self.shows(name, actor)] for kind in ("stats", "pools")
        )
        buffs = [buff for buff in actor.buffs if self.shows(buff.name, actor)]
        summoner = actor.summoner if actor.summoner and self.knows(actor.summoner) else None
        return [
            self.value(
                [
                    actor,
                    actor.title,
                    actor.meta,
                    actor.team,
                    actor.dead,
                    actor.position,
                    actor.velocity,
                    actor.facing,
                    actor.radius,
                    summoner,
                ]
            ),
            [[name, actor[name]] for name in stats + pools],
            [actor.base(name) for name in stats],
            [self.sender(buff, "stacks", "duration", "remaining", "active", "ended") for buff in buffs],
            [[actor.cooldown(name), actor.lockout(name)] for name in content.names("abilities")],
            # A modifier of charges may be hidden, or read what is.
            None if self.hides_modifiers else [actor.charges(name) for name in content.names("abilities")],
            [
                self.sender(cast, "target", "channelling", "holding", "held", "duration", "remaining")
                for cast in actor.casts
            ],
            [self.value(actor.casting), actor.recovery, *map(actor.recast_window, content.names("abilities"))],
            actor.queued if actor.id in self.controls else None,
        ]

    def concerns(self, *things):
        return any(isinstance(thing, Actor) and self.knows(thing) for thing in things)

    def area(self, area):
        inside = [actor.id for actor in area.inside if self.knows(actor)]
        return [
            self.sender(area, "position", "shape", "radius", "arc", "length", "width", "heading", "remaining"),
            inside,
        ]

    def of(self, view, follows=lambda area: None):
        actors = [actor for actor in [view.environment, *view.actors] if self.knows(actor)]
        shots = [shot for shot in view.projectiles if self.concerns(shot.caster, shot.target)]
        areas = [area for area in view.areas if self.concerns(area.caster, *area.inside)]
        shots, areas = (
            [thing for thing in things if not follows(thing) or self.knows(follows(thing))] for things in (shots, areas)
        )
        return [
            view.acting.id if view.acting and self.knows(view.acting) else None,
            [self.actor(actor, view.content) for actor in actors],
            [self.sender(shot, "position", "velocity", "radius", "target") for shot in shots],
            [self.area(area) for area in areas],
        ]


def assert_alike(got, wanted, around=None):
    if isinstance(wanted, list) and isinstance(got, list) and len(got) == len(wanted):
        for pair in zip(got, wanted, strict=True):
            assert_alike(*pair, (got, wanted) if len(got) > 2 or not around else around)
    elif isinstance(wanted, float):
        assert math.isclose(got, wanted, abs_tol=1e-8), around
    else:
        assert got == wanted, (got, wanted, around)
