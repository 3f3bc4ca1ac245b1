import copy
import json
import os
import pickle
import random
import runpy

import pytest
import stored_game
from generating import Fight, content_for, mutations, seeds
from places import ROOT
from stored_game import FIXTURES, begin, finish

import buffkit
from buffkit import BuffBase, Events, SaveError, World

SEEDS = seeds(25)


def through_json(world):
    return World.restore(world.content, json.loads(json.dumps(world.save(), allow_nan=False, sort_keys=True)))


COPIES = {
    "save": through_json,
    "fork": World.fork,
    "deepcopy": copy.deepcopy,
    "pickle": lambda world: pickle.loads(pickle.dumps(world)),
}


@pytest.fixture
def game():
    return begin(World(stored_game.load(), seed=3))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_fight_has_the_same_future_whenever_it_is_saved_forked_or_reloaded(seed):
    content = content_for(seed)
    straight = Fight(seed, content).play()
    broken = Fight(seed, content)
    chance = random.Random(seed)

    def cut(frames):
        before = chance.randint(0, frames)
        yield before
        world, way = broken.world, chance.randrange(6)
        if way == 0:
            data = json.loads(json.dumps(world.save()))
            broken.join(World.restore(content, data, space=world.space, on_error=broken.errors.append))
        elif way == 1:
            broken.join(world.fork(on_error=broken.errors.append))
        elif way == 2:
            world.reload(content)
        yield frames - before

    broken.play(cut)
    assert broken.world.difference(straight.world) is None
    assert broken.trace == straight.trace


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_the_checksum_depends_on_neither_listeners_nor_questions(seed):
    heard, unheard = Fight(seed).play(), Fight(seed, listen=False).play()
    heard.picture()
    assert heard.world.checksum() == unheard.world.checksum()


@pytest.mark.parametrize("duplicate", COPIES.values(), ids=COPIES)
def test_a_copy_is_equal_and_independent(game, duplicate):
    heard = []
    game.subscribe("Event", lambda sender, args: heard.append(args))
    game.actors[0].user_data = object()
    before = game.checksum()
    other = duplicate(game)
    orc = other.actor(2)
    assert (other.checksum(), other.seed, other.acting, other.actors[0].user_data) == (before, 3, other.actor(1), None)
    assert (orc.title, orc.meta) == ("Grub", {"icon": 3})
    assert [buff.id for buff in orc.buffs] == [buff.id for buff in game.actor(2).buffs]
    assert orc.buffs.add("venom", other.actor(1)).vars["seen"] == [other.actor(1)]
    outcome = finish(duplicate(game))
    assert (game.checksum(), heard) == (before, [])
    assert finish(game) == outcome


@pytest.mark.parametrize("duplicate", [copy.deepcopy, COPIES["pickle"]])
def test_handles_copied_with_their_world_point_into_the_copy(game, duplicate):
    world, orc, shot = duplicate((game, game.actor(2), game.projectiles[0]))
    assert (orc, shot) == (world.actor(2), world.projectiles[0])
    assert orc != game.actor(2)


class Game(World):
    def __init__(self, content):
        super().__init__(content)
        self.party = [self.spawn()]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, COPIES["pickle"]])
def test_a_subclass_keeps_its_own_attributes_in_a_copy(duplicate):
    again = duplicate(Game(buffkit.load()))
    assert again.party == again.actors


def test_whatever_numbers_a_world_holds_its_save_opens(arena):
    world, orc = arena("stats: {a: inf}\neffects: {e: {vars: {v: '[owner.a - owner.a, -inf]'}}}")
    orc.buffs.add("e")
    orc.position = (1.7e308, 5e-324)
    assert through_json(world).checksum() == world.checksum()


def test_a_fork_with_a_seed_rerolls_the_future(game):
    def bites(world):
        return [world.actor(2).buffs.add("venom", world.actor(1)).vars["bite"] for _ in range(12)]

    assert bites(game.fork()) == bites(game.fork()) != bites(game.fork(seed=1)) == bites(game.fork(seed=1))


def test_difference_names_the_first_thing_that_differs(game):
    other = game.fork()
    other.actor(1)["mana"] = 7
    assert other.checksum() != game.checksum()
    assert game.difference(other) == "actors.1(mage).pools.mana.stored: 30.0 here, 7.0 there"


class Hoarder(BuffBase):
    __slots__ = ("slot",)

    def on_create(self):
        self.slot = {"a": (1, 2.0, float("inf")), 5: {self.owner, "x"}, None: [self.buff, 10**30, Events.DIED]}
        self.event_map["heal.in"] = self.refuse

    def refuse(self, sender, args):
        args.cancel()


@pytest.mark.parametrize("duplicate", COPIES.values(), ids=COPIES)
def test_a_scripts_attributes_and_event_map_come_along(arena, duplicate):
    world, orc = arena("effects: {hoard: {script: hoarder}}", scripts={"hoarder": Hoarder})
    orc.buffs.add("hoard")
    other = duplicate(world)
    orc = other.actor(orc.id)
    (buff,) = orc.buffs
    assert buff.script.slot == {"a": (1, 2.0, float("inf")), 5: {orc, "x"}, None: [buff, 10**30, Events.DIED]}
    assert (buff.script.world, other.heal(orc, 1).reason) == (other, "cancelled")


@pytest.mark.parametrize("duplicate", [World.save, World.fork])
def test_an_attribute_that_is_not_plain_data_is_named(arena, duplicate):
    world, orc = arena("effects: {hoard: {script: hoarder}}", scripts={"hoarder": Hoarder})
    orc.buffs.add("hoard").script.sprite = [object()]
    with pytest.raises(SaveError, match="'sprite' of the script Hoarder holds a object"):
        duplicate(world)


@pytest.mark.parametrize("operation", [World.save, World.fork, lambda world: world.reload(world.content)])
def test_a_world_is_not_saved_from_inside_a_handler(arena, operation):
    world, orc = arena()
    world.subscribe("damage.taken", lambda sender, args: operation(world))
    with pytest.raises(buffkit.HandlerError, match="from inside a handler"):
        world.damage(orc, 1)


def test_a_failed_write_leaves_the_old_file_whole(game, tmp_path, monkeypatch):
    path = tmp_path / "slot.json"
    buffkit.save_file(game, path)
    before = game.checksum()
    game.tick(1)

    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(SaveError, match=r"slot\.json: cannot be written: No space"):
        buffkit.save_file(game, path)
    assert buffkit.restore_file(game.content, path).checksum() == before
    assert os.listdir(tmp_path) == ["slot.json"]


def edited(data, *path_and_value):
    *path, last, value = path_and_value
    holder = data
    for step in path:
        holder = holder[step]
    holder[last] = value
    return data


DAMAGE = {
    "not a buffkit save": lambda data: {"level": 3},
    "but a bundle": lambda data: edited(data, "buffkit", "bundle"),
    "needs a newer buffkit": lambda data: edited(data, "format", 2),
    r"actors\.1\.x: expected a number": lambda data: edited(data, "actors", "1", "x", "left"),
    r"world\.acting: there is no actor 9": lambda data: edited(data, "world", "acting", 9),
    "actors: this part of the save.* has been changed": lambda data: edited(data, "actors", "1", "x", 5),
}


@pytest.mark.parametrize("words", DAMAGE)
def test_a_damaged_save_is_refused_with_its_place(game, words):
    with pytest.raises(SaveError, match=words):
        World.restore(game.content, DAMAGE[words](game.save()))


def test_a_truncated_file_is_refused_with_its_place(game, tmp_path):
    path = tmp_path / "slot.json"
    buffkit.save_file(game, path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(SaveError, match=r"slot\.json: line 1, column \d+: .*cut short"):
        buffkit.restore_file(game.content, path)


def test_no_mutated_save_gives_anything_but_a_clear_error_or_the_same_world(game):
    data = game.save()
    refused = 0
    for mutant in list(mutations(data, [None, -1, "x", [], {"x": 1}]))[::3]:
        try:
            assert World.restore(game.content, mutant).checksum() == game.checksum()
        except SaveError:
            refused += 1
    assert refused > 400


def test_a_save_of_format_1_keeps_opening():
    world = buffkit.restore_file(stored_game.load(), FIXTURES / "save.json")
    assert finish(world) == stored_game.OUTCOME


def test_the_example_picks_its_moves_by_forking(capsys):
    example = ROOT / "examples" / "best_move.py"
    assert len(example.read_text().splitlines()) < 60
    runpy.run_path(str(example), run_name="__main__")
    lines = capsys.readouterr().out.splitlines()
    assert (lines[2].split()[0], lines[-1]) == ("defend", "The hero wins.")
