import pytest

import buffkit

MAXIMUMS = {
    "pools: {health: }": 100,
    "pools: {health: {resize: ratio}}": 100,
    "pools: {health: {round: down, max: }}": 100,
    "pools: {health: {resize: ratio, max: max_health}}": 100,
    "pools: {health: {max: 2 * max_health}}": 200,
    "{pools: {health: {max: cap}}, stats: {cap: max_health + 5}}": 105,
    "{pools: {health: {resize: gain}}, stats: {max_health: 30}}": 30,
    "pools: {health: {resize: gain}, max_health: {max: 40}}": 40,
    "pools: {health: {max: 50}}": 50,
}


@pytest.mark.parametrize("text", MAXIMUMS)
def test_health_keeps_the_defaults_that_are_not_given(arena, text):
    world, orc = arena(text)
    assert (orc["health"], orc.dead) == (MAXIMUMS[text], False)
    world.heal(orc, 1000)
    assert orc["health"] == MAXIMUMS[text]


def test_health_with_only_a_resize_follows_max_health(arena):
    world, orc = arena("{pools: {health: {resize: ratio}}, effects: {giant: {modify: {max_health: {add: 100}}}}}")
    world.damage(orc, 25)
    orc.buffs.add("giant")
    assert orc["health"] == 150


def test_health_can_have_no_maximum(arena):
    world, orc = arena("pools: {health: {start: 500, max: inf}}")
    world.heal(orc, 1000)
    assert orc["health"] == 1500


def test_there_is_no_max_health_that_nothing_reads():
    assert buffkit.load({"pools": {"health": {"max": 50}}}).names("stats") == []
