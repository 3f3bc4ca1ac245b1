"""After an interrupt at any moment the host gets the exception, and the world is whole."""

import contextlib
import random
import signal
import sys

import pytest
from generating import COMBAT, FRAME, Fight, content_for, seeds

import buffkit
from buffkit import World

SEEDS = [seed + COMBAT * (seed % 3 == 1) for seed in seeds(12)]
CONTENT = """
effects:
  dot: {duration: 10, period: 1, on: {period: {damage: 1}}}
  dice: {period: 0.1, on: {period: {heal: roll(6)}}}
  gear: {}
areas:
  bomb: {radius: 5, do: {damage: 999}}
"""
needs_timer_signals = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="this system has no timer signals")


def interrupt_at(world, event, exception, turn=1):
    turns = []

    def callback(sender, args):
        turns.append(args)
        if len(turns) == turn:
            raise exception

    world.subscribe(event, callback)


@pytest.fixture
def alarm():
    def interrupt(number, frame):
        raise KeyboardInterrupt

    usual = signal.signal(signal.SIGALRM, interrupt)
    yield lambda seconds: signal.setitimer(signal.ITIMER_REAL, seconds)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, usual)


def assert_is_whole(fight):
    """Nothing is left half way, and the world goes on exactly as one that is built afresh from its save."""
    world = fight.world
    for actor in world.actors:
        assert not any(buff.ended for buff in actor.buffs)
        assert actor.dead or actor["health"] >= 0
        assert not (actor.dead and actor.casting)
    copy = World.restore(world.content, world.save(), space=world.space, on_error=fight.errors.append)
    twin = world.fork(on_error=fight.errors.append)
    for each in (world, copy, twin):
        each.tick(1.5)
    assert world.difference(copy) is None
    assert world.difference(twin) is None
    # What has no time left, and still lives, has lost its timer.
    timed = [*(buff for actor in world.actors for buff in actor.buffs), *world.areas]
    assert all(thing.remaining > 0 for thing in timed if "clock" not in fight.data["effects"].get(thing.name, {}))
    assert [error for error in fight.errors if not isinstance(error, buffkit.RunawayError)] == []


@pytest.mark.parametrize("exception", [KeyboardInterrupt, SystemExit])
def test_an_interrupted_subscriber_loses_no_tick(arena, exception):
    world, orc = arena(CONTENT)
    orc.buffs.add("dot")
    interrupt_at(world, "effect.period", exception)
    with pytest.raises(exception):
        world.tick(5)
    assert (world.time, orc["health"]) == (1, 99)
    again = World.restore(world.content, world.save(), space=world.space)
    again.tick(60)
    assert again.actor(orc.id)["health"] == 90


def test_an_interrupted_subscriber_loses_no_death(arena):
    world, _ = arena(CONTENT)
    crowd = [world.spawn(effects="gear") for _ in range(3)]
    died = []
    world.subscribe("died", lambda sender, args: died.append(args.target))
    interrupt_at(world, "died", SystemExit)
    with pytest.raises(SystemExit):
        world.place_area("bomb", (0, 0))
    assert died == world.actors
    assert [len(actor.buffs) for actor in crowd] == [0, 0, 0]


def test_an_interrupted_script_or_function_is_no_handler_error():
    def leave(*_):
        sys.exit(3)

    class Leaving(buffkit.BuffBase):
        on_create = leave

    effects = {"a": {"script": "s"}, "b": {"do": {"call": "leave"}}, "c": {"do": {"damage": "leave()"}}}
    content = buffkit.load(
        {"effects": effects},
        scripts={"s": Leaving},
        calls={"leave": lambda context: leave()},
        functions={"leave": leave},
    )
    errors = []
    actor = World(content, on_error=errors.append).spawn()
    for effect in effects:
        with pytest.raises(SystemExit, match="3"):
            actor.buffs.add(effect)
    assert ([buff.name for buff in actor.buffs], errors) == (["a"], [])


def test_an_interrupt_ends_a_recording_which_still_replays(arena, tmp_path):
    world, orc = arena(CONTENT)
    with buffkit.record(world, tmp_path / "game.jsonl"):
        orc.buffs.add("dot")
        interrupt_at(world, "effect.period", KeyboardInterrupt)
        with pytest.raises(KeyboardInterrupt):
            world.tick(5)
        world.tick(1)
    assert buffkit.replay(world.content, tmp_path / "game.jsonl").actor(orc.id)["health"] == 95


@pytest.mark.parametrize("seed", SEEDS)
def test_interrupts_in_subscribers_change_no_result(seed):
    content = content_for(seed)
    fight = Fight(seed, content)
    for _ in range(15):
        frames = fight.move()
        twin = fight.world.fork(on_error=fight.errors.append)
        fight.world.tick(frames * FRAME)
        for turn in (1, 4, 9):
            interrupt_at(twin, "Event", KeyboardInterrupt, turn)
        for _ in range(4):
            with contextlib.suppress(KeyboardInterrupt):
                twin.tick(fight.world.time - twin.time)
        assert twin.difference(fight.world) is None


def interrupt_after_calls(count):
    """Python lets a signal in as a function starts, and as a built-in one returns."""

    def profile(frame, event, argument):
        nonlocal count
        if event in ("call", "c_return") and "buffkit" in frame.f_globals["__name__"]:
            count -= 1
            if count < 0:
                raise KeyboardInterrupt

    sys.setprofile(profile)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_world_is_whole_after_an_interrupt_at_any_call(seed):
    chance = random.Random(seed)
    fight = Fight(seed, listen=seed % 2)
    for _ in range(25):
        with pytest.raises(KeyboardInterrupt):
            interrupt_after_calls(int(2 ** chance.uniform(0, 11)))
            try:
                fight.play(moves=1000)
            finally:
                sys.setprofile(None)
        assert_is_whole(fight)


@needs_timer_signals
@pytest.mark.parametrize("seed", SEEDS)
def test_the_world_is_whole_after_a_signal_at_a_random_moment(alarm, seed):
    chance = random.Random(seed)
    fight = Fight(seed, listen=False)
    for _ in range(10):
        with pytest.raises(KeyboardInterrupt):
            alarm(chance.uniform(0.00001, 0.002))
            while True:
                fight.play(moves=1)
        assert_is_whole(fight)


@needs_timer_signals
def test_a_signal_stops_a_long_tick_that_rolls(arena, alarm):
    world, _ = arena(CONTENT)
    crowd = [world.spawn(effects="dice") for _ in range(50)]
    for _ in range(10):
        with pytest.raises(KeyboardInterrupt):
            alarm(0.005)
            world.tick(1e9)
    assert world.time < 1e8
    world.tick(0.1)
    for actor in crowd:
        actor["health"] = 1
    world.tick(0.1)
    assert all(actor["health"] > 1 for actor in crowd)
