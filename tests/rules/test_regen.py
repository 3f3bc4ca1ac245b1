"""`regen` and `progress` through the Python interface. The rules themselves are in `tests/rulings/action`."""

import json

import pytest

import buffkit
from buffkit import World

MONTH = 30 * 86400
CONTENT = """
    stats: {spirit: 2, luck: 0, speed: 5}
    pools:
      mana: {max: 100, start: 0, regen: spirit}
      rest: {start: 0, regen: 0.01}
    effects:
      rested: {while: owner.rest >= 1000, on: {woke: {add: {owner.luck: owner.rest}}}}
      burst: {duration: 2, modify: {speed: {increase: 1 - progress}}}
      zeal: {duration: 1, modify: {spirit: {add: 3}}}
      tithe: {period: 1, on: {period: {damage: owner.mana}}}
"""


def test_a_pool_that_only_regenerates_sets_no_timer(arena):
    world, orc = arena(CONTENT)
    world.tick(1.5)
    assert (orc["mana"], orc.regen("mana"), orc.regen("health"), world.save()["timers"]) == (3, 2, 0, [])


def test_an_explanation_tells_the_regen(arena):
    _, orc = arena(CONTENT)
    orc.buffs.add("zeal")
    assert orc.explain("mana").regen == 5
    assert "+5/s  its regen: spirit" in orc.explain("mana").text


def test_a_tick_that_nobody_hears_reads_the_pool_at_its_own_instant(arena):
    world, orc = arena(CONTENT)
    orc.buffs.add("tithe")
    world.tick(3.5)
    assert orc["health"] == 100 - 2 - 4 - 6


def test_watching_changes_nothing_that_follows_a_drifting_value(arena):
    def walked(is_watched):
        world, orc = arena(CONTENT)
        orc.buffs.add("burst")
        orc.walk((1, 0))
        if is_watched:
            orc.watch("mana", lambda old, new: None)
        for _ in range(40):
            world.tick(0.037)
            world.damage(orc, 1)
        return orc.position, world.checksum()

    assert walked(True) == walked(False)


def test_regen_that_is_not_finite_is_reported_and_counts_as_nothing(arena):
    errors = []
    world, orc = arena(CONTENT, errors.append)
    orc.set_base("spirit", 1e300)
    world.tick(1)
    assert (orc["mana"], errors[0].place.path) == (0, "pools.mana.regen")


def test_a_reload_starts_and_stops_it(arena, write):
    world, orc = arena(CONTENT)
    world.tick(1)
    world.reload(buffkit.load(write(CONTENT.replace(", regen: spirit", "").replace(", regen: 0.01", ""))))
    world.tick(1)
    assert orc["mana"] == 2
    world.reload(buffkit.load(write(CONTENT)))
    world.tick(1)
    assert orc["mana"] == 4


def test_it_goes_on_while_an_actor_is_away_and_a_long_absence_is_skipped(arena):
    world, orc = arena(CONTENT)
    orc.buffs.add("rested")
    orc.walk((1, 0))
    world.tick(1)
    data = json.loads(json.dumps(orc.leave()))
    world.tick(1)
    back = World(world.content).adopt(data, elapsed=MONTH, position=(7, 7))
    assert (orc["mana"], back["mana"], back.position) == (2, 100, (7, 7))
    assert (back["rest"], back["luck"]) == (pytest.approx((MONTH + 1) / 100), pytest.approx(1000, abs=0.0011))


def test_a_var_may_be_called_progress(arena):
    _, orc = arena("stats: {luck: 0}\neffects: {quest: {vars: {progress: 7}, modify: {luck: {add: progress}}}}")
    orc.buffs.add("quest")
    assert orc["luck"] == 7
