"""Integer stats and pools, and whole numbers that a float cannot hold."""

import math

import pytest

from buffkit import UsageError

ACCOUNT = 1234567890123456789


def typed(*numbers):
    return [(type(number), number) for number in numbers]


def test_an_integer_is_rounded_down_unless_it_says_otherwise(arena):
    _, orc = arena("""
        stats: {a: {base: 2.7, integer: true}, b: {base: 2.2, integer: true, round: up}, c: a + b, d: {integer: true}}
        pools: {gold: {integer: true}, health: {integer: true}}
    """)
    seen = []
    orc.watch("gold", lambda old, new: seen.extend([old, new]))
    orc["gold"] = 9.9
    assert typed(orc["a"], orc["b"], orc["c"], *seen) == typed(2, 3, 5.0, 0, 9)
    assert typed(orc.base("a"), orc.base("d"), orc.explain("a").value) == typed(2.7, 0, 2)
    assert typed(orc.maximum("health"), orc.maximum("gold")) == typed(100, math.inf)


def test_an_integer_stays_whole_at_a_bound_that_is_not(arena):
    _, orc = arena("""
        stats: {cap: 7.5, low: {min: 0.5, integer: true}, high: {base: 99, max: cap, integer: true}, twice: mana * 2}
        pools: {mana: {max: cap, integer: true}}
    """)
    assert typed(orc["low"], orc["high"], orc["mana"], orc["twice"]) == typed(1, 7, 7, 14.0)
    orc.set_base("cap", 3.9)
    assert typed(orc["high"], orc["mana"], orc.maximum("mana")) == typed(3, 3, 3)


def test_a_number_that_would_lose_digits_is_refused(arena, move):
    world, orc = arena("effects: {bond: {vars: {who: 0}}}\npools: {gold: {integer: true}}")
    bond = orc.buffs.add("bond", vars={"who": 2**60})
    for attempt in (
        lambda: orc.buffs.add("bond", vars={"who": ACCOUNT}),
        lambda: bond.vars.update(who=[1, -ACCOUNT]),
        lambda: orc.__setitem__("gold", ACCOUNT),
    ):
        with pytest.raises(UsageError, match=f"{ACCOUNT}, a whole number too long"):
            attempt()
    orc.buffs.add("bond", vars={"who": str(ACCOUNT)})
    assert [int(buff.vars["who"]) for buff in move(world, orc)[1].buffs] == [2**60, ACCOUNT]


def test_content_that_writes_one_still_loads_with_a_warning(arena):
    (warning,) = arena(f"effects: {{bond: {{vars: {{who: {ACCOUNT}}}}}}}")[0].content.warnings
    assert f"write it as text: \"'{ACCOUNT}'\"" in str(warning)
    _, orc = arena(f"effects: {{bond: {{vars: {{who: \"'{ACCOUNT}'\", size: {10**30}}}}}}}")
    assert dict(orc.buffs.add("bond").vars) == {"who": str(ACCOUNT), "size": 1e30}
