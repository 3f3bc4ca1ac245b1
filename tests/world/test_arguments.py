"""A call takes the same arguments on either build, and whether or not anyone listens."""

import copy
import gc
import pickle
from decimal import Decimal
from fractions import Fraction
from types import MappingProxyType

import numpy as np
import pytest
from stored_game import Field

import buffkit
from buffkit import UsageError, World

CONTENT = """
stats: {power: 1}
events: {damage: {crit: false}, ping: {}}
effects:
  might: {id: 7, duration: 2, modify: {power: {add: level * stacks}}}
  ward: {shield: 3}
abilities: {zap: {cooldown: 1}}
"""


@pytest.fixture(params=["unheard", "heard"])
def game(arena, request):
    world, orc = arena(CONTENT)
    if request.param == "heard":
        world.subscribe("Event", lambda sender, args: None)
    return world, orc


@pytest.mark.parametrize("keyword", ["level", "stacks"])
@pytest.mark.parametrize(
    ("given", "wanted"),
    [(True, 1), (np.True_, 1), (Decimal(2), 2), (Fraction(5, 2), 2), (np.int8(3), 3), (np.float32(2), 2), (2.9, 2)],
)
def test_a_level_or_stacks_may_be_any_number(game, keyword, given, wanted):
    world, orc = game
    assert getattr(world.buffs.commit(orc, "might", **{keyword: given}), keyword) == wanted
    assert orc["power"] == 1 + wanted


@pytest.mark.parametrize("keyword", ["level", "stacks", "duration", "caster", "vars"])
@pytest.mark.parametrize("given", ["2", 1j, [1], float("nan"), Decimal("sNaN"), np.array([1, 2])], ids=repr)
def test_anything_else_is_a_usage_error(game, keyword, given):
    world, orc = game
    for call in (world.buffs.commit, world.buffs.try_commit):
        with pytest.raises(UsageError):
            call(orc, "might", **{keyword: given})
    assert len(orc.buffs) == 0


@pytest.mark.parametrize(
    "call",
    [
        lambda world, orc: world.buffs.commit(orc, "might", level=None),
        lambda world, orc: world.buffs.commit(orc, None),
        lambda world, orc: world.buffs.commit(orc.buffs, "might"),
        lambda world, orc: world.buffs.query(orc, 1.5),
        lambda world, orc: world.buffs.query(orc, tag=3),
        lambda world, orc: world.buffs.remove(orc, "might", reason=3),
        lambda world, orc: orc.use(3),
        lambda world, orc: orc.use(["zap"]),
        lambda world, orc: orc.use("zap", 3),
        lambda world, orc: orc[["power"]],
        lambda world, orc: world.tick("1"),
    ],
)
def test_a_wrong_type_is_a_usage_error(game, call):
    with pytest.raises(UsageError):
        call(*game)


def test_numpy_serves_for_ids_numbers_and_flags(game, tmp_path):
    world, orc = game
    crits = []
    world.subscribe("damage.taken", lambda sender, args: crits.append(args["crit"]))
    with buffkit.record(world, tmp_path / "game.jsonl", check_every=np.int64(1)):
        assert world.actor(np.int64(orc.id)).buffs.add(np.int64(7)).name == "might"
        assert np.uint8(7) in orc.buffs
        world.damage(orc, np.float32(2.5), tags=np.array(["fire", "hot"]), fields={"crit": np.float64(1) < 2})
        world.emit("ping", orc, queued=1)
        orc.position = np.array([1, 2])
        imp = world.spawn(effects=np.int64(7), meta={"rank": np.int64(2)})
    assert (crits, orc["health"], orc.position, imp["power"], imp.meta) == ([True], 97.5, (1, 2), 2, {"rank": 2})
    assert buffkit.replay(world.content, tmp_path / "game.jsonl").difference(world) is None


def test_a_save_may_be_any_mapping(game):
    def frozen(value):
        if isinstance(value, dict):
            return MappingProxyType({key: frozen(item) for key, item in value.items()})
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    world, orc = game
    orc.buffs.add("might")
    assert World.restore(world.content, frozen(world.save())).difference(world) is None


def test_results_can_be_deep_copied(game):
    world, orc = game
    orc.buffs.add("ward")
    hit, refused = copy.deepcopy([world.damage(orc, 10), orc.use("zap")])
    assert (hit.amount, [step.kind for step in hit.steps]) == (7, ["shield"])
    assert refused.refusal.reason == "unknown"


def test_a_deep_copy_has_its_own_space_as_a_pickle_has(game):
    world = World(game[0].content, space=Field())
    assert world.fork().space is copy.copy(world).space is world.space
    for twin in (copy.deepcopy(world), pickle.loads(pickle.dumps(world))):
        assert type(twin.space) is Field
        assert twin.space is not world.space


def test_the_collector_is_on_while_subscribers_run_in_a_reload():
    def content(until):
        return buffkit.load({"effects": {"mark": {"until": until}}})

    world, seen = World(content("owner.dead")), []
    world.spawn(effects="mark")
    world.subscribe("buff.lost", lambda sender, args: seen.append(gc.isenabled()))
    world.reload(content("not owner.dead"))
    assert seen == [True]
