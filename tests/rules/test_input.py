"""Input through the Python interface. The rules themselves are in `tests/rulings/action`."""

import pytest

import buffkit

CONTENT = """
    effects: {stance: {}}
    abilities:
      bow: {target: enemy, cast_time: 0.5, hold: {min: 0.2, max: 2}, do: {damage: 10 * held}}
      sling: {target: enemy, hold: {min: 1}, do: {damage: 10 * held}}
      slash: {target: enemy, recovery: 1, queue: 0.5, do: {damage: 1}}
      hum: {concurrent: true, channel: {}}
      drain: {target: enemy, channel: {range: 5}}
      rush: {cooldown: 9, recast: {times: 1, within: 3}}
      guard: {toggle: stance}
"""


@pytest.fixture
def duel(arena):
    world, orc = arena(CONTENT)
    return world, world.spawn(name="hero", team="blue", abilities=world.content.names("abilities")), orc


def test_a_held_cast_has_a_bar(duel):
    world, hero, orc = duel
    cast = hero.use("bow", orc).cast
    assert (cast.holding, cast.held, cast.duration) == (False, 0, 0.5)
    world.tick(1)
    assert (cast.holding, cast.held, cast.duration, cast.remaining) == (True, 0.5, 2, 1.5)
    hero.release("bow")
    world.tick(1)
    assert (cast.holding, cast.held, cast.ended, orc["health"]) == (False, 0.5, True, 95)


def test_casts_lists_all_and_casting_is_the_one_that_keeps_it_busy(duel):
    _, hero, orc = duel
    hum = hero.use("hum").cast
    assert (hero.casts, hero.casting) == ([hum], None)
    bow = hero.use("bow", orc).cast
    assert (hero.casts, hero.casting) == ([hum, bow], bow)


def test_a_queued_use_says_so_and_asking_queues_nothing(duel):
    world, hero, orc = duel
    log = buffkit.CombatLog(world)
    assert not hero.use("slash", orc).queued
    assert "recovering from slash" in str(hero.can_use("slash", orc))
    world.tick(0.75)
    assert (hero.can_use("slash", orc).queued, hero.queued, hero.recovery) == (True, None, 0.25)
    result = hero.use("slash", orc)
    assert (bool(result), result.queued, result.cast, hero.queued) == (True, True, None, "slash")
    world.tick(0.25)
    assert (hero.queued, orc["health"]) == (None, 98)
    assert "hero queues slash" in [entry.text for entry in log]


def test_the_time_left_to_recast_can_be_read(duel):
    world, hero, _ = duel
    hero.use("rush")
    world.tick(1)
    assert hero.recast_window("rush") == 2
    assert hero.use("rush")
    assert hero.recast_window("rush") == 0


def test_switching_a_toggle_off_starts_no_cast(duel):
    _, hero, _ = duel
    assert hero.use("guard").cast is not None
    assert hero.can_use("guard") and hero.has("stance")
    result = hero.use("guard")
    assert (bool(result), result.cast, hero.has("stance")) == (True, None, False)


def test_a_preview_holds_to_the_maximum_or_else_to_the_minimum(duel):
    _, hero, orc = duel
    assert hero.preview("bow", orc)[orc].damage.mean == 20
    assert hero.preview("sling", orc)[orc].damage.mean == 10


def test_the_hosts_move_breaks_a_channel(duel):
    _, hero, orc = duel
    hero.use("drain", orc)
    orc.position = (5, 0)
    assert hero.casting is not None
    orc.position = (5.1, 0)
    assert hero.casting is None


def test_a_hold_that_a_reload_took_away_can_still_be_released(duel, write):
    world, hero, orc = duel
    hero.use("sling", orc)
    world.tick(2)
    world.reload(buffkit.load(write(CONTENT.replace("hold: {min: 1}, ", ""))))
    hero.release("sling")
    assert orc["health"] == 80


def test_a_var_may_be_called_held_or_casts(arena):
    _, orc = arena("abilities: {old: {vars: {held: 3, casts: held + 1}, do: {damage: casts}}}")
    orc.cast("old")
    assert orc["health"] == 96
