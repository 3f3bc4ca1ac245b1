"""In generated content, an actor that moves to another world has the future of one that stays."""

import itertools
import json
import math
import random

import pytest
from generating import ABILITIES, EFFECTS, FRAME, NUMBERS, Author, Fight, seeds
from replicating import assert_alike

import buffkit
from buffkit import World


def delays_in(data):
    return sum("delay" in timer for timer in data["timers"])


def goes_with(hero, actor):
    """All summons here are bound."""
    return actor is not None and (actor == hero or goes_with(hero, actor.summoner))


def take_turn(world, hero):
    for event in ("turn.start", "turn.end"):
        world.emit(event, hero)
    world.emit("round.end")


def is_alone(world, hero):
    """Take away what could reach the hero in this world only, and say whether there was none of it."""
    others = [actor for actor in world.actors if not goes_with(hero, actor)]
    party = [actor for actor in world.actors if actor not in others]
    casts = [cast for actor in party for cast in actor.casts]
    senders = [*casts, *world.projectiles, *world.areas, *world.environment.buffs]
    for actor in others:
        if actor in world.actors:
            actor.leave()
    for sender in senders:
        sender.end()
    data, whole = hero.save(), world.save()
    travelling = sum(not sender.get("ended") for sender in data["senders"].values())
    stays = sum(len(actor.buffs) for actor in party) - travelling + delays_in(whole) - delays_in(data)
    stays += sum(bool(actor.queued) for actor in party)
    if stays:
        world.tick(0.2)
        take_turn(world, hero)
    return not (others or senders or stays)


def future(world, hero, foe, seed):
    """What the host sees, until a summon comes: that one's rolls are its world's."""
    chance = random.Random(seed)
    pick = chance.choice
    foe = world.adopt(foe)
    known = world.actors
    began = world.time
    seen = []

    def hear(sender, args):
        if set(world.actors) <= set(known):
            seen.append((world.time - began, args.name, sender and sender.name, getattr(args, "amount", 0)))

    world.subscribe("Event", hear)
    for _ in range(12):
        world.tick(pick([0, 7, 20, 45]) * FRAME)
        effect, ability = pick(EFFECTS), pick(ABILITIES)
        if not set(world.actors) <= set(known):
            break
        for actor in world.actors:
            buffs = [(b.name, b.title, b.stacks, b.remaining, b.active, b.level, dict(b.vars)) for b in actor.buffs]
            timers = [(actor.cooldown(name), actor.charges(name), actor.lockout(name)) for name in ABILITIES]
            seen.append((actor.team, actor.position, [actor[name] for name in NUMBERS], buffs, timers))
        match chance.randrange(5):
            case 0:
                hero.buffs.add(effect, foe)
            case 1:
                hero.use(ability, foe)
            case 2:
                world.damage(hero, 30, foe)
            case 3:
                take_turn(world, hero)
    return json.loads(json.dumps(seen, default=lambda handle: handle.name))


@pytest.mark.parametrize("seed", seeds(24))
def test_an_adopted_actor_has_the_future_of_one_that_stayed(seed):
    chance = random.Random(seed)
    data = Author(seed).content()
    data["actors"]["imp"]["bound"] = True
    for effect in data["effects"].values():
        # Its area would be placed anew.
        effect.pop("area", None)
    fight = Fight(seed, buffkit.load(data), listen=False).play(moves=chance.randrange(3, 15))
    world = fight.world
    hero, *others = [world.actor(id) for id in chance.sample(fight.ids, 3)]
    hero.revive(60)
    hero.use(chance.choice(ABILITIES), others[0])
    for caster in (hero, *others):
        hero.buffs.add(chance.choice(EFFECTS), caster, duration=4)
        hero.buffs.add(chance.choice(EFFECTS), caster, title="Charm", modify={"power": {"add": 2}})
        world.tick(chance.randrange(20) * FRAME)
    # What follows a changing value looks at it at each tenth of a second of its world's time.
    pace = 10 if fight.is_real_time else 600
    world.tick(max(0, math.ceil(world.time * pace) / pace - world.time))
    for tries in itertools.count():
        if is_alone(world, hero):
            break
        assert tries < 200
        if tries > 20 and hero.buffs:
            # One of its buffs keeps making things that would stay behind.
            hero.buffs.remove(next(iter(hero.buffs)))
    foe = World(world.content, 0, on_error=lambda error: None).spawn(team="grey", position=(3, 1)).save()

    cave = World(world.content, seed + 1, space=world.space, on_error=lambda error: None)
    cave.spawn().despawn()
    cave.tick(chance.randrange(10_000) / pace)
    moved = cave.adopt(json.loads(json.dumps(hero.save(), sort_keys=True)))
    expected = future(world, hero, foe, seed)
    assert expected
    assert_alike(future(cave, moved, foe, seed), expected)
