import contextlib

import pytest

import buffkit

resource = pytest.importorskip("resource", reason="this platform cannot limit the size of files")


@contextlib.contextmanager
def room_for(size):
    """Python ignores the signal for a file that grows too large, so the write fails as on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def play(world, orc):
    for _ in range(10):
        stop = world.subscribe("damage.taken", lambda sender, args: world.heal(orc, 1))
        world.damage(orc, 3)
        stop()
        world.tick(1)


@pytest.mark.parametrize("room", range(0, 600, 37))
def test_the_game_goes_on_and_close_raises_the_one_error(arena, tmp_path, room):
    world, orc = arena()
    path = tmp_path / "game.jsonl"
    recording = buffkit.record(world, path)
    with room_for(path.stat().st_size + room):
        play(world, orc)
    written = path.read_bytes()
    play(world, orc)
    assert (world.time, orc["health"], path.read_bytes()) == (20, 60, written)
    with pytest.raises(buffkit.SaveError, match=r"game\.jsonl: cannot be written") as caught:
        recording.close()
    assert caught.value is recording.error
    recording.close()
    with pytest.raises(buffkit.SaveError, match="never closed"):
        buffkit.replay(world.content, path)


def test_a_new_recording_can_begin_after_a_failed_one(arena, tmp_path):
    world, orc = arena()
    buffkit.record(world, tmp_path / "first.jsonl")
    with room_for(0):
        play(world, orc)
    with buffkit.record(world, tmp_path / "second.jsonl") as recording:
        play(world, orc)
    assert recording.error is None
    assert buffkit.replay(world.content, tmp_path / "second.jsonl").checksum() == world.checksum()


def test_a_disk_that_fills_as_the_recording_begins_is_an_error_at_once(arena, tmp_path):
    world, orc = arena()
    path = tmp_path / "game.jsonl"
    world.on_cue(print)
    buffkit.record(world, path).close()
    for room in (0, len(path.read_bytes().splitlines()[0]) + 5):
        with room_for(room), pytest.raises(buffkit.SaveError, match="cannot be written"):
            buffkit.record(world, path)
    play(world, orc)
    assert orc["health"] == 80


def test_a_reload_works_on_a_full_disk(arena, tmp_path):
    world, _ = arena()
    content = buffkit.load({"stats": {"power": 3}})
    recording = buffkit.record(world, tmp_path / "game.jsonl")
    with room_for(0):
        world.reload(content)
    assert world.content is content
    with pytest.raises(buffkit.SaveError, match="cannot be written"):
        recording.close()


def test_the_games_own_exception_leaves_the_with_block(arena, tmp_path):
    world, _ = arena()
    recording = buffkit.record(world, tmp_path / "game.jsonl")
    with room_for(0), pytest.raises(KeyboardInterrupt) as caught, recording:
        raise KeyboardInterrupt
    assert "cannot be written" in caught.value.__notes__[0]
