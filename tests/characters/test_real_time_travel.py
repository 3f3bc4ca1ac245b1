"""Movement, input and regeneration in an actor that changes worlds."""

import pytest

MONTH = 30 * 86400


def test_a_dash_goes_on_from_where_the_actor_is_set_down_and_a_chase_is_lost(arena, move):
    world, orc = arena("""
        effects:
          dash: {motion: {to: "point(10, 0)", speed: 10}}
          hooked: {motion: {to: caster, speed: 1}}
    """)
    elf = world.spawn(position=(0, 50))
    elf.buffs.add("hooked", orc)
    orc.buffs.add("dash")
    world.tick(0.25)
    assert len(move(world, elf)[1].buffs) == 0
    cave, orc = move(world, orc, position=(100, 100))
    cave.tick(0.5)
    assert (orc.position, len(orc.buffs)) == ((105, 100), 1)
    cave.tick(1)
    assert (orc.position, len(orc.buffs)) == ((107.5, 100), 0)


@pytest.mark.parametrize(("elapsed", "y"), [(0, 4), (60, 2)])
def test_a_walker_walks_on_unless_it_was_away(arena, move, elapsed, y):
    world, orc = arena("stats: {speed: 2}")
    orc.walk((0, 1))
    world.tick(1)
    cave, orc = move(world, orc, elapsed=elapsed)
    cave.tick(1)
    assert (orc.position, orc.facing) == ((0, y), 90)


def test_recovery_and_recasts_go_on_but_a_queued_use_stays_behind(arena, move):
    world, orc = arena("""
        abilities:
          slash: {cooldown: 9, recovery: 1, queue: 1, recast: {times: 2, within: 3}, do: {damage: casts}}
    """)
    orc.grant("slash")
    orc.use("slash")
    world.tick(0.5)
    assert orc.use("slash").queued
    cave, orc = move(world, orc)
    assert (orc.queued, orc.recovery, orc.recast_window("slash")) == (None, 0.5, 2.5)
    cave.tick(1)
    assert (orc["health"], bool(orc.use("slash")), orc["health"]) == (99, True, 97)


def test_modified_abilities_keep_their_uses(arena, move):
    world, orc = arena("""
        pools: {mana: {max: 50}}
        abilities: {bolt: {cost: {mana: 10}}}
        effects: {focus: {uses: 2, modify_abilities: {bolt: {cost.mana: {override: 1}}}}}
    """)
    orc.grant("bolt")
    orc.buffs.add("focus", title="Orb")
    orc.use("bolt")
    _, orc = move(world, orc, elapsed=5)
    orc.use("bolt")
    assert (orc["mana"], orc.cost("bolt")) == (48, {"mana": 10})


HUNGER = """
    stats: {pace: 1}
    pools:
      hunger: {max: 1000, start: 0, regen: pace / 1024}
      gold: {regen: 1, integer: true}
      pangs: {}
    effects:
      hungry: {while: owner.hunger >= 500, on: {woke: {add: {owner.pangs: 1}}}}
      starving: {period: 1, while: owner.hunger >= 900, on: {period: {add: {owner.pangs: 1}}}}
      wage: {period: 1, on: {period: {add: {owner.pangs: 1}}}}
"""


@pytest.mark.parametrize(("effect", "pangs"), [("hungry", 1), ("starving", MONTH - 900 * 1024 + 1), ("wage", MONTH)])
def test_a_month_of_regeneration_passes_at_once(arena, move, effect, pangs):
    world, orc = arena(HUNGER)
    orc.buffs.add(effect)
    _, orc = move(world, orc, elapsed=MONTH)
    assert (orc["hunger"], orc["gold"], orc["pangs"]) == (1000, MONTH, pangs)
