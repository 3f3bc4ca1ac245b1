import pytest

import buffkit

SPELLS = """
    pools: {mana: {max: 100}}
    effects:
      burn: {title: Burn, duration: 4, period: 1, on: {period: {damage: 5}}}
      poison: {period: 0.1, on: {period: {damage: 1}}}
      ward: {shield: 10}
      blessing: {tags: magic}
      stun: {}
      glitch: {period: 0.1, vars: {zero: 0}, on: {period: {damage: 1 / zero}}}
    projectiles:
      ball: {speed: 10, on: {hit: [{damage: 40}, {apply: burn}, {after: 0.5, do: {damage: 2, to: caster}}]}}
    abilities:
      fireball: {target: enemy, cast_time: 1, cost: {mana: 30}, blocked_by: stun, do: {launch: ball}}
      stab: {target: enemy, do: [{damage: "roll(6) * 10"}, {apply: stun, if: chance(25%)}]}
      purge: {target: enemy, do: [{remove: magic}, {add: {target.mana: -15}}, {heal: 5, to: caster}]}
      loot: {target: enemy, do: {call: pickpocket}}
      fumble: {do: {damage: 1 / (caster.mana - 100)}}
"""


@pytest.fixture
def duel(write):
    def duel(seed=1, **keywords):
        def pickpocket(context):
            calls.append(context.world.damage(context.sender.target, 1))

        calls = []
        world = buffkit.World(buffkit.load(write(SPELLS), calls={"pickpocket": pickpocket}), seed, **keywords)
        mage = world.spawn(name="mage", abilities=["fireball", "stab", "purge", "loot", "fumble"])
        mage.user_data = calls
        return world, mage, world.spawn(name="orc", position=(10, 0))

    return duel


def test_a_preview_follows_the_cast_and_its_projectile_and_nothing_else(duel):
    world, mage, orc = duel()
    orc.buffs.add("poison", mage)
    orc.buffs.add("ward")
    heard = []
    world.subscribe("Event", lambda *event: heard.append(event))
    before = world.checksum()
    preview = mage.preview("fireball", orc)
    assert str(preview) == "mage: 2 damage, -30 mana\norc: 40 damage, gains Burn"
    assert mage.preview("fireball", orc, seconds=4)[orc].damage.mean == 50
    assert (world.checksum(), heard) == (before, [])


def test_a_preview_spreads_the_rolls_and_reveals_none(duel):
    seen = set()
    for seed in range(4):
        world, mage, orc = duel(seed)
        world.damage(orc, 50)
        untouched = world.fork()
        outcome = mage.preview("stab", orc)[orc]
        seen.add(str(outcome))
        mage.use("stab", orc)
        untouched.actor(mage.id).use("stab", untouched.actor(orc.id))
        assert world.checksum() == untouched.checksum()
    assert len(seen) == 1
    assert (outcome.damage.low, outcome.damage.high) == (10, 50)
    assert (outcome.damage.mean, outcome.kill_chance) == pytest.approx((200 / 6, 1 / 3))
    _, mage, orc = duel()
    assert mage.preview("stab", orc)[orc].gains == {"stun": 0.25}


def test_a_preview_tells_of_pools_shields_and_lost_buffs(duel):
    world, mage, orc = duel()
    world.damage(mage, 3)
    orc.buffs.add("blessing")
    orc.buffs.add("ward")
    assert str(mage.preview("purge", orc)) == "mage: 3 healing\norc: -15 mana, loses blessing"
    assert mage.preview("fireball", orc)[orc].absorbed.mean == 10
    assert str(mage.preview("purge", orc)[world.environment]) == "environment: nothing"


def test_a_preview_of_what_would_be_refused_says_why(duel):
    _, mage, orc = duel()
    stun = mage.buffs.add("stun")
    preview = mage.preview("fireball", orc)
    assert (bool(preview), preview.reason, preview.refusal.buff, preview.outcomes) == (False, "blocked", stun, ())


def test_the_hosts_functions_are_left_out_unless_asked_for(duel):
    _, mage, orc = duel()
    assert (mage.preview("loot", orc).left_out, mage.user_data) == (("pickpocket",), [])
    assert mage.preview("loot", orc, calls=True)[orc].damage.mean == 1
    assert orc["health"] == 100


def test_a_preview_lists_the_errors_of_the_use_and_raises_none(duel):
    world, mage, orc = duel()
    (problem,) = mage.preview("fumble").problems
    assert "abilities.fumble" in problem
    orc.buffs.add("glitch")
    assert mage.preview("fireball", orc).problems == ()
    with pytest.raises(buffkit.UsageError, match="samples"):
        mage.preview("stab", orc, samples=0)
    world.subscribe("damage.taken", lambda sender, args: mage.preview("stab", orc))
    with pytest.raises(buffkit.HandlerError, match="preview cannot be called from"):
        world.damage(orc, 1)


def test_a_preview_admits_that_more_is_to_come(duel):
    _, mage, orc = duel()
    assert str(mage.preview("fireball", orc, seconds=0.5)) == "no damage, healing or buff\nand whatever comes later"
    assert mage.preview("fireball", orc).complete


def test_a_preview_finds_the_hits_that_the_host_would_report(duel):
    class Physics(buffkit.Space):
        reports_hits = True

    _, mage, orc = duel(space=Physics())
    assert mage.preview("fireball", orc)[orc].damage.mean == 40
