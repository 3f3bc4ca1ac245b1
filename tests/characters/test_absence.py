"""The time for which an actor was away."""

import math
import os
import random

import pytest

import buffkit
from buffkit import BuffBase, HandlerError, UsageError, World

MONTH = 30 * 86400
SEEDS = range(int(os.environ.get("BUFFKIT_TEST_SEEDS", "25")) // 4)


def left(actor):
    return {buff.name: buff.remaining for buff in actor.buffs}


def test_ticks_are_paid_buffs_expire_and_cooldowns_return_for_that_actor_alone(arena):
    world, orc = arena("""
        stats: {gold: 0}
        effects: {poison: {duration: 5, period: 1, on: {period: {damage: 2}, destroyed: {add: {owner.gold: 1}}}}}
        abilities: {daily: {cooldown: 86400}}
    """)
    orc.grant("daily")
    orc.use("daily")
    orc.buffs.add("poison")
    back = world.adopt(orc.save(), elapsed=3600)
    assert (back["health"], back["gold"], left(back), back.cooldown("daily")) == (90, 1, {}, 82800)
    assert (world.time, orc["health"], left(orc)) == (0, 100, {"poison": 5})


OFFLINE = """
    stats: {haste: 2, power: 0}
    effects:
      stew: {duration: 100}
      flask:
        offline: pause
        duration: 100
        period: 4
        rate: owner.haste
        modify: {power: {add: 5}}
        on: {period: {damage: 1}, created: {after: 8, do: {damage: 10}}, heal.in: {cooldown: 20, do: cancel}}
      stance: {offline: end, on: {destroyed: {set: {owner.haste: "3 if event.reason == 'offline' else 1"}}}}
      brewing: {duration: 10, on: {destroyed: {apply: rested}}}
      rested: {offline: pause, duration: 7}
"""


def test_an_effect_may_pause_or_end(arena, move):
    world, orc = arena(OFFLINE)
    for name in ("stew", "flask", "stance", "brewing"):
        orc.buffs.add(name)
    world.heal(orc, 1)
    world.tick(1)
    cave, orc = move(world, orc, elapsed=60)
    assert (left(orc), orc["health"], orc["haste"]) == ({"stew": 39, "flask": 98, "rested": 7}, 100, 3)
    assert cave.heal(orc, 1)
    cave.tick(7)
    assert (left(orc), orc["health"]) == ({"stew": 32, "flask": 77}, 85)


def test_with_no_time_away_nothing_ends(arena, move):
    world, orc = arena(OFFLINE)
    orc.buffs.add("stance")
    assert "stance" in move(world, orc)[1].buffs


def test_an_actor_may_die_or_be_despawned_while_away(arena):
    world, orc = arena("effects: {doom: {period: 5, on: {period: {damage: 60}}}, fade: {do: {after: 20, do: despawn}}}")
    orc.buffs.add("doom")
    orc.buffs.add("fade")
    dead, gone = (world.adopt(orc.save(), elapsed=seconds) for seconds in (10, 20))
    assert (dead.dead, gone.dead, world.actors) == (True, True, [orc, dead])


def test_a_failure_while_away_goes_to_the_new_world(arena):
    errors = []
    world, orc = arena("effects: {bug: {period: 1, on: {period: {damage: owner.summoner.health}}}}", errors.append)
    orc.buffs.add("bug")
    assert "bug" in world.adopt(orc.save(), elapsed=MONTH).buffs
    assert [type(error) for error in errors] == [HandlerError]


@pytest.mark.parametrize("elapsed", [-1, math.inf, math.nan, "3", None, 2e9])
def test_a_bad_elapsed_changes_nothing(arena, elapsed):
    world, orc = arena()
    before = world.checksum()
    with pytest.raises(UsageError, match="elapsed"):
        world.adopt(orc.save(), elapsed=elapsed)
    assert world.checksum() == before


def ticking(do, **more):
    return {"period": 1, "on": {"period": do}, **more}


def game(*effects, **host):
    data = {
        "stats": {"xp": 0, "pace": 2},
        "pools": {"gold": {}, "hunger": {"max": 50_000, "start": 0}},
        "effects": {"spark": {"duration": 2.5}, "glow": {"duration": 3, "merge": {"max_stacks": "inf"}}},
    }
    data["effects"] |= {f"e{index}": effect for index, effect in enumerate(effects)}
    world = World(buffkit.load(data, **host), 1)
    actor = world.spawn(effects=[f"e{index}" for index in range(len(effects))], pools={"health": 40})
    return world, actor


GOLD = ticking({"add": {"owner.gold": 1}})
LONG_ABSENCES = {
    "regeneration": ([ticking({"heal": 1})], "health", 100),
    "regeneration by dice": ([ticking({"heal": "roll(6)"})], "health", 100),
    "interest": ([GOLD], "gold", MONTH),
    "a base": ([ticking({"add": {"owner.xp": 0.5}})], "xp", MONTH / 2),
    "a bound": ([ticking({"add": {"owner.hunger": 1}})], "hunger", 50_000),
    "an until": ([GOLD | {"until": "owner.gold >= 1234567"}], "gold", 1234567),
    "a duration": ([GOLD | {"duration": 1e6}], "gold", 1e6),
    "a rate": ([GOLD | {"rate": "owner.pace"}], "gold", 2 * MONTH),
    "one exact number": ([GOLD, ticking({"if": "owner.gold == 777777", "add": {"owner.xp": 1}})], "xp", 1),
    "a window": ([GOLD, ticking({"if": "5e5 < owner.gold * 2 <= 7e5", "add": {"owner.xp": 1}})], "xp", 100_000),
    "a daily wage": ([GOLD, ticking({"add": {"owner.gold": 9}}, period=86400)], "gold", MONTH + 270),
    "a cooldown": ([ticking({"cooldown": 5, "do": {"add": {"owner.gold": 1}}})], "gold", MONTH / 5),
    "a counter": ([ticking({"set": {"n": "n + 1"}}, vars={"n": 0}, until="n > 2e6"), GOLD], "gold", MONTH),
    "short buffs": ([ticking([{"apply": "spark"}, {"apply": "glow"}]), GOLD], "gold", MONTH),
    "a share of a duration": (
        [ticking({"if": "0.25 < progress <= 0.5", "add": {"owner.xp": 1}}, duration=2**20)],
        "xp",
        2**18,
    ),
    "a slow death": ([ticking({"damage": 2**-15}), GOLD], "gold", 40 * 2**15 - 1),
}


@pytest.mark.parametrize("case", LONG_ABSENCES)
def test_a_month_away_is_exact(case):
    effects, name, expected = LONG_ABSENCES[case]
    world, actor = game(*effects)
    assert world.adopt(actor.save(), elapsed=MONTH)[name] == expected


def test_ticks_too_many_ever_to_pay_are_skipped():
    world, actor = game(GOLD | {"period": 0.001})
    assert world.adopt(actor.save(), elapsed=12 * MONTH)["gold"] == 12_000 * MONTH


def test_ticks_are_skipped_when_a_modifier_of_an_unread_stat_follows_them():
    world, actor = game(GOLD | {"period": 0.001, "modify": {"pace": {"add": "floor(owner.gold / 1000)"}}})
    assert world.adopt(actor.save(), elapsed=MONTH)["pace"] == 2 + MONTH


@pytest.mark.parametrize(
    ("stat", "do", "name", "expected"),
    [
        ("pace", {"if": "owner.pace == 3", "add": {"owner.xp": 1}}, "xp", 100),
        ("max_health", {"heal": 1000}, "health", 101),
    ],
)
def test_a_brief_change_in_a_stat_that_is_read_is_not_skipped(stat, do, name, expected):
    blip = GOLD | {"modify": {stat: {"add": "1 if mod(owner.gold, 9000) >= 8900 else 0"}}}
    world, actor = game(blip, ticking(do))
    assert world.adopt(actor.save(), elapsed=8999)[name] == expected
    adopted = World(world.content).adopt(actor.save(), elapsed=12_000)
    world.tick(12_000)
    assert (adopted["xp"], adopted["health"]) == (actor["xp"], actor["health"])


def test_the_hosts_code_is_called_once_for_each_time_that_it_is_due():
    calls = []

    class Prize(BuffBase):
        def on_remove(self, reason):
            calls.append(reason)

    world, actor = game(
        GOLD,
        ticking({"if": "owner.gold == 9000", "call": "pay"}),
        {"until": "owner.gold > 20000", "script": "prize"},
        calls={"pay": lambda context: calls.append(context.sender.owner["gold"])},
        scripts={"prize": Prize},
    )
    world.adopt(actor.save(), elapsed=MONTH)
    assert calls == [9000, "until"]


@pytest.mark.parametrize("seed", SEEDS)
def test_an_absence_ends_as_if_each_tick_had_been_paid(seed):
    chance = random.Random(seed)
    pick = chance.choice

    def effect():
        number = pick(
            ["owner.gold", "owner.hunger", "owner.xp", "owner.health", "n", "time", "stacks_of(owner, 'glow')"]
        )
        mark = chance.randrange(1, 3000)
        test = pick([f"{number} > {mark}", f"{number} == {mark}", f"{mark} < {number} < {mark + 9}", "chance(0.1%)"])
        test = pick([test, test, f"mod({number}, {mark}) == 0", "true", "true", "true"])
        do = [{"add": {pick(["owner.gold", "owner.hunger", "owner.xp", "n"]): pick([1, 2, -1, 0.25])}}]
        do += pick([[], [{"heal": pick([1, "roll(4)"])}], [{"damage": 2**-6}], [{"apply": pick(["spark", "glow"])}]])
        more = pick([{}, {}, {"duration": mark}, {"rate": 1.5}, {"while": f"owner.hunger < {mark}"}])
        handler = {"if": test, "do": do, **pick([{}, {}, {"cooldown": 3}])}
        return ticking(handler, vars={"n": 0}, period=pick([1, 1, 2, 0.7, 500]), **more)

    world, actor = game(*[effect() for _ in range(chance.randint(1, 3))])
    adopted = World(world.content).adopt(actor.save(), elapsed=4000)
    world.tick(4000)

    def picture(actor):
        buffs = [(buff.name, buff.stacks, buff.remaining, dict(buff.vars)) for buff in actor.buffs]
        return [actor[name] for name in ("health", "gold", "hunger", "xp")], buffs, actor.save()["actors"]

    assert picture(adopted) == picture(actor)
