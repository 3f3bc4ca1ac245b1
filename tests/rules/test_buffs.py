import math
import random
import zlib

import pytest

import buffkit

EFFECTS = """
stats: {speed: 100}
effects:
  burn:
    id: 1001
    title: Burning
    tags: [debuff.fire]
    meta: {icon: flame.png}
    duration: 4
    merge: {max_stacks: 3}
    vars: {heat: 2 * level}
    modify: {speed: {add: -heat * stacks}}
  wound: {tags: debuff}
  ward: {immune: [debuff.fire]}
  jolt: {do: {damage: 5}}
  flash: {on: {created: {end: this}}}
  calm: {while: owner.health == 100}
"""


def test_a_refresh_keeps_the_tick_rhythm(arena):
    world, orc = arena("effects: {poison: {duration: 9, period: 3, merge: true, on: {period: {damage: 5}}}}")
    world.buffs.commit(orc, "poison")
    world.tick(2)
    world.buffs.commit(orc, "poison")
    world.tick(1)
    assert orc["health"] == 95


def test_a_buff_tells_of_itself_and_its_effect(arena):
    world, orc = arena(EFFECTS)
    mage = world.spawn()
    burn = world.buffs.commit(orc, 1001, caster=mage, level=2, stacks=2)
    world.tick(1)
    assert (burn.name, burn.effect_id, burn.title, burn.tags) == ("burn", 1001, "Burning", ("debuff.fire",))
    assert (burn.owner, burn.caster, burn.level, burn.stacks) == (orc, mage, 2, 2)
    assert (burn.duration, burn.remaining, burn.vars, burn.ended) == (4, 3, {"heat": 4}, False)
    assert isinstance(burn, buffkit.Sender)
    assert orc["speed"] == 92
    assert orc.has("DEBUFF")


def test_meta_cannot_leak_into_the_content(arena):
    world, orc = arena(EFFECTS)
    world.buffs.commit(orc, "burn").meta["icon"] = "other.png"
    assert world.content.info("effects", 1001).meta == {"icon": "flame.png"}


def test_commit_gives_the_old_buff_on_a_merge_and_none_if_refused_or_instant(arena):
    world, orc = arena(EFFECTS)
    first = world.buffs.commit(orc, "burn")
    again = orc.buffs.add("burn")
    assert again == first
    assert len({first, again}) == 1
    assert world.buffs.commit(orc, "jolt") is None
    world.buffs.commit(orc, "ward")
    assert world.buffs.commit(orc, "burn") is None
    assert (first.stacks, orc["health"], first.caster) == (2, 95, world.environment)


def test_the_component_lists_ids_oldest_first(arena):
    world, orc = arena(EFFECTS)
    wounds = [orc.buffs.add("wound"), orc.buffs.add("burn"), orc.buffs.add("wound")][::2]
    assert orc.buffs.ids == [zlib.crc32(b"wound"), 1001, zlib.crc32(b"wound")]
    assert world.buffs.query(orc, "wound") == wounds
    assert world.buffs.query(orc, tag="debuff") == list(orc.buffs)
    assert (len(orc.buffs), "burn" in orc.buffs, 1001 in orc.buffs, "ward" in orc.buffs) == (3, True, True, False)


def test_remove_takes_one_buff_or_all_of_an_effect_newest_first(arena):
    world, orc = arena(EFFECTS)
    first, second, third = (orc.buffs.add("wound") for _ in range(3))
    ended = []
    world.subscribe("effect.destroyed", lambda buff, args: ended.append(buff))
    assert world.buffs.remove(world.spawn(), second) == 0
    assert world.buffs.remove(orc, second) == 1
    assert world.buffs.remove(orc, second) == 0
    assert orc.buffs.remove("wound") == 2
    assert ended == [second, third, first]
    assert (first.ended, first.owner, first.stacks, first.remaining) == (True, orc, 1, math.inf)


def test_on_changed_fires_once_for_each_settling_that_changed_a_buff(arena):
    world, orc = arena(EFFECTS)
    heard = []
    stop = orc.buffs.on_changed(heard.append)
    orc.buffs.add("burn")
    orc.buffs.add("burn", stacks=5)
    world.damage(orc, 1)
    orc.buffs.add("jolt")
    orc.buffs.add("burn")
    orc.buffs.add("flash")
    world.tick(10)
    assert heard == [[1001], [1001], [1001], [1001], []]
    stop()
    orc.buffs.add("burn")
    assert len(heard) == 5


def test_the_host_writes_a_buff_as_set_does(arena):
    _, orc = arena(EFFECTS)
    burn = orc.buffs.add("burn", duration=10, vars={"heat": 1})
    burn.stacks = 9
    assert (burn.stacks, burn.remaining, orc["speed"]) == (3, 10, 97)
    burn.vars["heat"] = 5
    burn.level = 4
    assert (orc["speed"], burn.level) == (85, 4)
    burn.remaining = 0
    assert burn.ended


def test_a_dormant_buff_is_listed_but_not_active(arena):
    world, orc = arena(EFFECTS)
    calm = orc.buffs.add("calm")
    world.damage(orc, 1)
    assert (calm.active, "calm" in orc.buffs, orc.has("calm")) == (False, True, False)


def test_an_unknown_name_suggests_the_nearest(arena):
    world, orc = arena(EFFECTS)
    for call in (lambda: world.buffs.commit(orc, "brun"), lambda: "brun" in orc.buffs):
        with pytest.raises(buffkit.UnknownNameError, match="did you mean 'burn'"):
            call()
    with pytest.raises(buffkit.BuffkitError, match="id 7"):
        world.buffs.query(orc, 7)
    with pytest.raises(KeyError, match="did you mean 'speed'"):
        orc["sped"]
    with pytest.raises(buffkit.UnknownNameError, match="did you mean 'heat'"):
        orc.buffs.add("burn", vars={"haet": 1})


@pytest.mark.parametrize("seed", range(4))
def test_an_actor_with_very_many_buffs_is_asked_like_any_other(seed):
    chance = random.Random(seed)
    effects = {f"plain{n}": {"tags": [f"kind.k{n}"], "duration": n + 1} for n in range(6)}
    effects |= {f"merging{n}": {"merge": {"max_stacks": 9}, "duration": 2, "grants": f"a{n}"} for n in range(6)}
    world = buffkit.World(buffkit.load({"effects": effects, "abilities": {f"a{n}": {} for n in range(6)}}))
    actor = world.spawn()
    for _ in range(200):
        for _ in range(chance.choice([0, 1, 1, 12])):
            world.buffs.commit(actor, chance.choice(list(effects)))
        world.buffs.remove(actor, chance.choice(list(effects)))
        world.tick(chance.choice([0, 0, 0.1, 0.3]))
        names = [buff.name for buff in actor.buffs]
        for n in range(6):
            assert actor.has(f"kind.k{n}") == (f"plain{n}" in names)
            assert names.count(f"merging{n}") == (f"a{n}" in actor.abilities)
