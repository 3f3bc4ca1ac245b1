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


FADING = """
    stats: {max_health: 100, healing: 0, vigour: owner.health}
    pools: {health: {resize: RESIZE, regen: healing}}
    effects:
      giant: {duration: 2, modify: {max_health: {add: 100 * (1 - progress)}}}
      mending: {modify: {healing: {add: 3}}}
"""


def giant(arena, resize, *effects):
    world, orc = arena(FADING.replace("RESIZE", resize))
    for effect in ("giant", *effects):
        orc.buffs.add(effect)
    world.heal(orc, 100)
    return world, orc


@pytest.mark.parametrize("effects", [(), ("mending",)])
@pytest.mark.parametrize("resize", ["clamp", "ratio", "gain", "shift"])
def test_a_pool_never_reads_above_a_fading_maximum_and_reading_changes_nothing(arena, resize, effects):
    def played(frames):
        world, orc = giant(arena, resize, *effects)
        if frames > 1:
            orc.watch("health", lambda old, new: None)
        for amount in (0, 0.1, 7, 0):
            for _ in range(frames):
                world.tick(0.515 / frames)
                if frames > 1:
                    assert orc["vigour"] == orc["health"] <= orc.maximum("health") == orc["max_health"]
            world.damage(orc, amount)
        return orc["health"], world.checksum()

    assert played(1) == played(5) == played(103)


def test_a_fork_and_a_save_have_the_capped_pool(arena):
    world, orc = giant(arena, "clamp")
    world.tick(0.515)
    copies = [world.fork(), World.restore(world.content, world.save())]
    assert [copy.actors[0]["health"] for copy in copies] == [orc["health"]] * 2 == [174.25] * 2


def test_a_maximum_that_fails_between_two_looks_caps_nothing(arena):
    world, orc = arena("""
        effects: {odd: {duration: 2, modify: {max_health: {add: "0 / (0 if 0.01 < progress < 0.04 else 1)"}}}}
    """)
    orc.buffs.add("odd")
    world.tick(0.05)
    assert orc["health"] == 100
