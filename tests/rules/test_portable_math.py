"""Powers and angles are the same on every platform, and as exact as the platform's own."""

import json
import math
import random
from decimal import Decimal, localcontext

import curved_game
import pytest

import buffkit
from buffkit import portable_math

POWER = "stats: {base: 0, exponent: 0, result: base ** exponent}"


def raised(world, base, exponent):
    return world.spawn(stats={"base": base, "exponent": exponent})["result"]


@pytest.mark.parametrize(
    ("base", "exponent", "result"),
    [
        *[(2, 3, 8), (10, 23, 1e23), (10, -2, 0.01), (-2, 3, -8), (-2, -2, 0.25), (1.5, 3, 3.375), (4, 1.5, 8)],
        *[(27, 1 / 3, 3), (81, 0.25, 3), (2, 0.5, math.sqrt(2)), (1.1, 1, 1.1), (1.1, 0, 1), (1, 12345.6, 1)],
        *[(0, 0, 1), (0, 2.5, 0), (2, 1023, 2.0**1023), (2, -1074, 5e-324), (5e-324, -0.5, 2.0**537), (0.1, 400, 0)],
    ],
)
def test_an_exact_power_is_exact(arena, base, exponent, result):
    assert raised(arena(POWER)[0], base, exponent) == result


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("2 ** 1024", "too large"),
        ("1e200 ** 2", "too large"),
        ("(-8) ** 0.5", "not a number"),
        ("0 ** -1", "not a number"),
    ],
)
def test_a_power_that_is_no_float_is_an_error(arena, formula, cause):
    with pytest.raises(buffkit.BuffkitError, match=cause):
        arena(f"stats: {{result: {formula}}}")[1]["result"]


def test_a_power_is_within_half_a_last_bit_and_a_little(arena):
    world, chance = arena(POWER)[0], random.Random(1)
    for _ in range(300):
        for base, exponent in [
            (chance.uniform(0, 100), chance.uniform(-9, 9)),
            (chance.uniform(0.99, 1.01), chance.uniform(-5e4, 5e4)),
            (10 ** chance.uniform(-320, 308), chance.uniform(-0.9, 0.9)),
        ]:
            result = raised(world, base, exponent)
            with localcontext(prec=40):
                assert abs(Decimal(result) - Decimal(base) ** Decimal(exponent)) / Decimal(math.ulp(result)) < 0.51


def test_angles_agree_with_the_platform_to_the_last_bits():
    chance = random.Random(1)
    for degrees in [*range(-720, 721, 15), 1e-9, 999_999.5, *(chance.uniform(-720, 720) for _ in range(3000))]:
        x, y = portable_math.direction(float(degrees))
        assert abs(x - math.cos(math.radians(degrees))) <= math.ulp(x)
        assert abs(y - math.sin(math.radians(degrees))) <= math.ulp(y)
        angle = portable_math.bearing(x, y)
        assert abs(angle - math.degrees(math.atan2(y, x))) <= 3 * math.ulp(angle)


@pytest.mark.parametrize(
    ("toward", "degrees"), [((3, 0), 0), ((2, 2), 45), ((0, 1), 90), ((-1, 0), 180), ((-4, -4), -135)]
)
def test_an_area_that_faces_along_an_axis_or_a_diagonal_says_so_exactly(arena, toward, degrees):
    world, orc = arena("areas: {breath: {radius: 5, arc: 90, duration: 1}}")
    assert world.place_area("breath", orc, toward=toward).heading == degrees


def test_a_game_of_powers_and_angles_has_one_outcome_on_every_platform():
    assert curved_game.outcome(buffkit.load(curved_game.CONTENT)) == "065df28580f6da1d"


def test_a_recording_from_before_portable_math_replays_with_the_platforms(tmp_path):
    """It is made here as the first release made it, since a fixture would replay on one platform only."""
    path = tmp_path / "game.jsonl"
    token = portable_math.USES_PLATFORM.set(True)
    try:
        world = buffkit.World(buffkit.load(curved_game.CONTENT), seed=5)
        with buffkit.record(world, path, check_every=50):
            curved_game.play(world)
    finally:
        portable_math.USES_PLATFORM.reset(token)
    heading, _, rest = path.read_text().partition("\n")
    path.write_text(json.dumps({key: part for key, part in json.loads(heading).items() if key != "math"}) + "\n" + rest)
    content = buffkit.load(curved_game.CONTENT)
    assert buffkit.replay(content, path).checksum() == world.checksum()
    assert world.actors[0]["constant"] == world.actors[0]["live"] == math.pow(1.4, 10)
    assert buffkit.World(content).spawn()["live"] == portable_math.power(1.4, 10.0)
