"""The pure build turns formulas and handlers into Python functions. Both builds must give what Python's own sums do."""

import math
import random
import sys

import pytest

import buffkit

STATS = {"a": 3.0, "b": -2.5, "c": 0.0, "d": 7.0}


def expression(chance, depth):
    """Text that is both a formula and Python."""

    def number():
        return expression(chance, depth - 1)

    def condition():
        test = f"{number()} {chance.choice(['<', '<=', '>', '>=', '==', '!='])} {number()}"
        return chance.choice([test, f"not {test}", f"{test} and {number()} > 0", f"{test} or {number()} < 0"])

    if depth == 0:
        return chance.choice([*STATS, "1.0", "2.0", "0.5"])
    shapes = [
        lambda: f"{number()} {chance.choice(['+', '-', '*', '/', '//'])} {number()}",
        lambda: f"({number()} {chance.choice('+-')} {number()})",
        lambda: f"{chance.choice(['min', 'max'])}({number()}, {number()}, {number()})",
        lambda: f"({number()} if {condition()} else {number()})",
        lambda: f"abs({number()})",
    ]
    return chance.choice(shapes)()


@pytest.mark.parametrize("seed", range(5))
def test_a_formula_gives_what_python_does(seed):
    chance = random.Random(seed)
    texts = {f"x{index}": f"{expression(chance, chance.randint(1, 3))} + c" for index in range(60)}
    # With no constants to fold, a division by zero shows only when it is evaluated.
    named = {
        name: text.replace("1.0", "one").replace("2.0", "two").replace("0.5", "half") for name, text in texts.items()
    }
    actor = buffkit.World(buffkit.load({"stats": {**STATS, "one": 1, "two": 2, "half": 0.5, **named}})).spawn()
    for name, text in texts.items():
        try:
            wanted = eval(text, {}, STATS)
        except ZeroDivisionError:
            with pytest.raises(buffkit.HandlerError, match="division by zero"):
                actor[name]
        else:
            assert math.isclose(actor[name], wanted, abs_tol=1e-9), text


def test_long_chains_of_long_formulas_do_not_overflow_the_stack():
    stats = {"s0": 1, "one": 1} | {f"s{index}": f"s{index - 1}" + " + one" * 29 for index in range(1, 31)}
    assert buffkit.World(buffkit.load({"stats": stats})).spawn()["s30"] == 1 + 30 * 29


def test_deep_branches_and_deep_brackets_run():
    action = {"damage": "(" * 45 + "caster.one" + " + 1) * 1" * 45}
    for _ in range(28):
        action = {"if": "caster.one > 0", "do": action}
    world = buffkit.World(buffkit.load({"stats": {"one": 1}, "effects": {"e": {"do": action}}}))
    orc = world.spawn()
    orc.buffs.add("e")
    assert orc["health"] == 54


def test_no_text_of_the_content_becomes_source_code():
    sources = []
    is_watching = True
    sys.addaudithook(lambda event, given: sources.append(str(given[0])) if is_watching and event == "compile" else None)
    handler = [
        {"let": {"canary_local": "'canary text'"}},
        {"if": "has(owner, 'canary_tag') and canary_local == 'canary text'", "add": {"canary_var": 31337}},
        {"damage": "canary_var / owner.canary_stat", "tags": "canary_tag"},
    ]
    effect = {"tags": "canary_tag", "vars": {"canary_var": 0}, "on": {"created": handler}}
    try:
        orc = buffkit.World(buffkit.load({"stats": {"canary_stat": 31337}, "effects": {"canary": effect}})).spawn()
        orc.buffs.add("canary")
    finally:
        is_watching = False
    assert orc["health"] == 99
    assert not [source for source in sources if "canary" in source or "31337" in source]
