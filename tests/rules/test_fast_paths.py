"""The fast paths give exactly what the general rules give. Subscribing to every event forces the general rules."""

import os
import random

import generating
import pytest

import buffkit
from buffkit import World

SEEDS = range(int(os.environ.get("BUFFKIT_TEST_SEEDS", "20")))
TIMES = [0.1, 0.25, 0.5, 1, 1 / 3, 0.3333334, 2]


def plain_content(pick):
    """Mostly what the fast paths serve, and just enough of all that they must decline."""

    def hit(**keys):
        return {pick(["damage", "damage", "heal"]): pick([0, 1, 2.5, 7, 30]), **keys}

    def tick():
        amount = pick([1, 2.5, 4, "stacks * 2", "caster.power / 4", "owner.health / 10", "roll(3)", "3 - stacks"])
        return {
            "period": pick(TIMES),
            "on": {"period": {pick(["damage", "heal"]): amount, "tags": "fire"}},
            **pick([{}, {"duration": pick(TIMES) * pick([1, 3, 4.5])}]),
            **pick([{}, {}, {"partial": True}, {"merge": {"max_stacks": 5, "expire": pick(["all", "one", "each"])}}]),
        }

    def boost():
        change = pick([{"add": 5}, {"increase": "10% * level"}, {"add": "caster.armour"}])
        return {"modify": {pick(["power", "power", "size"]): change}, **pick([{}, {"duration": pick(TIMES)}])}

    effects = {f"hit{n}": {"do": hit()} for n in range(2)}
    effects |= {f"tick{n}": tick() for n in range(3)} | {f"boost{n}": boost() for n in range(3)}
    effects |= {
        "thorns": {"on": {"damage.taken": hit(to="event.source")}},
        "salve": {"duration": 2, "on": {"damage.taken": hit()}},
        "proof": {"duration": 1, "immune": pick(["fire", "boost0"])},
        "parent": {"duration": 0.5, "on": {"created": {"apply": "boost1", "link": True}}},
        "wary": {"duration": 1, "on": {pick(["buff.lost", "buff.in", "damage.out", "heal.in"]): {"cue": "heard"}}},
        "proud": {"duration": 1, "on": {"effect": {"hear": pick(["owner", "all"]), "do": {"cue": "proud"}}}},
        "fickle": {"until": pick(["has(owner, 'boost2')", "len(buffs(owner)) > 3", "owner.dead"])},
    }
    return {
        "stats": {"power": 10, "armour": 2, "size": 60},
        "pools": {"health": {"max": "size", **pick([{}, {}, {"round": "nearest"}, {"resize": "ratio"}])}},
        "effects": effects,
    }


def play(content, seed, forced):
    chance = random.Random(seed)
    world = World(content, seed)
    if forced:
        world.subscribe("Event", lambda sender, args: None)
    history, buffs = [], []
    world.on_cue(lambda cue: history.append((cue.time, cue.name)))
    actors = [world.spawn() for _ in range(6)]
    actors[0].watch("health", lambda old, new: history.append((world.time, new)))
    names = content.names("effects")
    for _ in range(60):
        effect = chance.choice(names[:9] if chance.random() < 0.8 else names)
        caster, level = chance.choice([None, *actors]), chance.randint(1, 2)
        for owner in chance.sample([*actors, world.environment], chance.randint(1, 4)):
            buffs.append(world.buffs.commit(owner, effect, caster, level))
        world.tick(chance.choice([0, 1 / 60, 0.25, 1]))
        chance.choice(actors).revive(30)
        history.append((world.checksum(), [(actor["health"], actor["power"]) for actor in actors]))
    return history, [buff and (buff.id, buff.ended, buff.remaining, buff.duration) for buff in buffs]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_fast_path_changes_no_result(seed):
    content = buffkit.load(plain_content(random.Random(seed).choice))
    assert play(content, seed, forced=False) == play(content, seed, forced=True)


def test_a_plain_tick_that_fails_is_still_reported(arena):
    world, orc = arena("stats: {zero: 0}\neffects: {e: {period: 1, on: {period: {damage: 1 / owner.zero}}}}")
    orc.buffs.add("e")
    with pytest.raises(buffkit.HandlerError, match="division by zero"):
        world.tick(1)


@pytest.mark.parametrize("seed", generating.seeds(10))
def test_voiding_only_what_a_change_can_reach_changes_no_result(seed):
    """Any change to an actor that is watched voids all its live values."""
    content = generating.content_for(seed)
    narrow, wide = (generating.Fight(seed, content, listen=False) for _ in range(2))
    for actor in wide.world.actors:
        actor.watch("health", lambda old, new: None)
    for _ in range(30):
        assert narrow.play(moves=1).picture() == wide.play(moves=1).picture()
