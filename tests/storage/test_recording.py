import json
import random

import pytest
import stored_game
from generating import Fight, mutations, seeds
from stored_game import FIXTURES, begin, finish

import buffkit
from buffkit import SaveError, World

HOST = ("--host", stored_game.__file__)


@pytest.fixture
def recorded(tmp_path):
    path = tmp_path / "game.jsonl"
    world = World(stored_game.load(), seed=3)
    with buffkit.record(world, path):
        finish(begin(world))
    return path


@pytest.mark.parametrize("seed", seeds(8))
def test_a_generated_fight_replays_to_the_same_state(seed, tmp_path):
    fight = Fight(seed).play(moves=10)
    with buffkit.record(fight.world, tmp_path / "fight.jsonl", check_every=5):
        fight.play(moves=15)
    replayed = buffkit.replay(fight.world.content, tmp_path / "fight.jsonl", space=fight.world.space)
    assert replayed.difference(fight.world) is None


def test_every_call_of_the_hosts_is_recorded(tmp_path):
    world = begin(World(stored_game.load(), seed=3))
    mage, orc = world.actors
    ghost = world.spawn()
    ghost.despawn()
    with buffkit.record(world, tmp_path / "calls.jsonl"):
        imp = world.spawn("orc", name="imp", position=mage, tags=iter(["a.b"]), abilities={"bolt": 2}, summoner=mage)
        venom = imp.buffs.add("venom", ghost, 2, 2, duration=float("inf"), vars={"seen": [orc, (1, 2)]})
        venom.stacks, venom.remaining, venom.level, venom.vars["bite"] = 3, 5, 4, 1
        imp.team, imp["mana"] = "red", 5
        imp.set_base("power", 3)
        imp.grant("bolt", 3)
        mage.revoke("bolt")
        mage.recharge("bolt")
        orc.cast("bolt", mage, level=2)
        world.launch("bolt", (9, 9), orc, at=world.areas[0], angle=10).redirect(mage, imp)
        world.place_area("hearth", imp, toward=orc).end()
        world.emit("attack.out", orc, mage, "x", fields={"bonus": 2})
        world.cue("note", orc, word="hello")
        world.damage(imp, 500, mage, ["fire"], skip="in")
        imp.revive(5)
        world.heal(imp, 1)
        imp.interrupt()
        orc.buffs.remove("venom")
        mage.buffs.remove(next(iter(mage.buffs)))
        world.tick(0.5)
        imp.despawn()
    assert buffkit.replay(world.content, tmp_path / "calls.jsonl").difference(world) is None


def test_what_the_hosts_callbacks_do_is_replayed_without_them(tmp_path):
    world = World(stored_game.load(), seed=3)
    mage, orc = world.spawn("mage"), world.spawn("orc")
    coin = random.Random(1)
    world.subscribe("damage.in", lambda sender, args: setattr(args, "amount", args.amount + coin.randint(1, 5)))
    world.damage(orc, 1)
    with buffkit.record(world, tmp_path / "calls.jsonl"):
        stop = world.subscribe("buff.in", lambda sender, args: coin.random() < 0.5 and args.cancel())
        orc.watch("health", lambda old, new: world.heal(mage, coin.random()))
        orc.buffs.on_changed(lambda ids: world.cue("changed"))
        world.on_cue(lambda cue: world.damage(mage, 3))
        for turn in range(8):
            orc.buffs.add("venom", mage)
            world.tick(1)
            if turn == 4:
                stop()
    assert buffkit.replay(world.content, tmp_path / "calls.jsonl").difference(world) is None


def test_replay_prints_the_log(command, recorded):
    result = command("replay", FIXTURES / "content.yaml", recorded, *HOST)
    assert result.code == 0
    assert "mage's bolt hits Grub" in result.out
    assert "every checksum agrees" in result.out
    tree = command("replay", FIXTURES / "content.yaml", recorded, "--explain", *HOST).out
    assert "the host calls mage.use('bolt', Grub)\n" in tree


def test_replay_stops_at_the_first_checksum_that_differs(command, recorded, write):
    patched = write((FIXTURES / "content.yaml").read_text().replace("damage: caster.power", "damage: 1"))
    result = command("replay", patched, recorded, *HOST)
    assert result.code == 1
    assert "the checksum differs after call 9, at 2.5 s" in result.text
    assert result.out.splitlines()[-1].startswith("   2.")


def test_a_recording_that_was_never_closed_plays_as_far_as_it_goes(command, recorded):
    recorded.write_text("".join(recorded.read_text().splitlines(keepends=True)[:-3]))
    result = command("replay", FIXTURES / "content.yaml", recorded, *HOST)
    assert (result.code, "bolt hits" in result.out, "cut short" in result.text) == (1, True, True)


def test_a_recording_can_call_nothing_but_what_is_recorded(recorded):
    lines = recorded.read_text().splitlines()
    recorded.write_text("\n".join([lines[0], json.dumps({"call": "world.__init__", "args": []}), lines[-1]]))
    with pytest.raises(SaveError, match=r"line 2\.call: .*not a call that can be recorded"):
        buffkit.replay(stored_game.load(), recorded)


def test_no_damaged_recording_gives_anything_but_a_clear_error(recorded):
    content, whole = stored_game.load(), recorded.read_bytes()
    heading, *entries = map(json.loads, whole.splitlines())
    expected = buffkit.replay(content, recorded).checksum()
    damaged = [whole[:length] for length in range(0, len(whole) - 2, 97)]
    for mutant in list(mutations(entries, [None, -1, "x", [], {"x": 1}]))[5::3]:
        damaged.append("\n".join(map(json.dumps, [heading, *mutant])).encode())
    refused = 0
    for data in damaged:
        recorded.write_bytes(data)
        try:
            assert buffkit.replay(content, recorded).checksum() == expected
        except SaveError:
            refused += 1
    assert refused > 150


def test_a_recording_of_format_1_keeps_replaying():
    assert buffkit.replay(stored_game.load(), FIXTURES / "recording.jsonl").actor(2)["health"] == stored_game.OUTCOME[2]


def test_an_old_recording_is_still_known_to_be_of_its_content(command, write):
    def is_of_other_content(content):
        result = command("replay", content, FIXTURES / "recording.jsonl", "--host", stored_game.__file__)
        return "recorded with other content" in result.text

    text = (FIXTURES / "content.yaml").read_text(encoding="utf-8")
    assert not is_of_other_content(write(text))
    assert is_of_other_content(write(f"{text}\n---\nteams: {{gold: }}"))
