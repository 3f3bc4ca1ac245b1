"""Buffs with a title, meta, tags and modifiers of their own."""

import copy
import json
import math

import pytest
from replicating import Client

import buffkit
from buffkit import MissingContentError, UnknownNameError, UsageError, World
from buffkit.net import Server

GEAR = """
    stats: {strength: {title: Strength, base: 10}, crit: 0.5, might: strength * 2, max_health: 100}
    effects:
      item: {}
      relic:
        title: Relic
        description: Adds {modify.strength.add}.
        tags: old
        meta: {icon: relic.png, weight: 3}
        merge: {max_stacks: 5}
        modify: {strength: {add: level, multiply: 2}, crit: {add: level - 1}}
      brawler: {while: "not has(owner, 'weapon')", modify: {crit: {add: 1}}}
      heavy: {while: owner.strength > 5}
      ring: {limit: 2}
      pacifist: {immune: weapon}
      potion: {do: {heal: 5}}
      mimic: {do: {for: "buffs(owner, 'weapon')", do: {apply: it}}}
"""
SWORD = {
    "title": "Flaming Sword",
    "meta": {"icon": "sword.png", "runes": (1, 2**70)},
    "tags": ["weapon.Sword"],
    "modify": {"strength": {"add": 7}, "crit": {"increase": 0.12}},
}


def picture(actor):
    buffs = [(buff.name, buff.title, buff.meta, buff.tags, buff.modify) for buff in actor.buffs]
    return actor["might"], actor["crit"], actor.has("weapon"), buffs


@pytest.fixture
def armed(arena):
    world, orc = arena(GEAR)
    return world, orc, orc.buffs.add("item", **SWORD)


def test_an_items_extras_belong_to_that_one_buff(armed):
    _, orc, sword = armed
    orc.buffs.add("item")
    assert picture(orc) == (
        34,
        0.56,
        True,
        [("item", "Flaming Sword", SWORD["meta"], ("weapon.Sword",), SWORD["modify"]), ("item", "item", {}, (), {})],
    )
    sword.end()
    assert (picture(orc)[:3], sword.title) == ((20, 0.5, False), "Flaming Sword")


def test_the_extras_go_on_top_of_the_effects(arena):
    _, orc = arena(GEAR)
    modify = {"strength": {"add": 3, "multiply": 1.5}}
    relic = orc.buffs.add("relic", level=2, meta={"icon": "x"}, tags=["OLD", "holy"], modify=modify)
    assert (relic.title, relic.meta, relic.tags) == ("Relic", {"icon": "x", "weight": 3}, ("old", "holy"))
    assert orc["strength"] == 45
    relic.level = 4
    assert (orc["strength"], orc.explain("strength").complete) == (51, True)


def test_what_was_given_or_read_can_be_changed_afterwards(arena):
    _, orc = arena(GEAR)
    given = copy.deepcopy(SWORD)
    sword = orc.buffs.add("item", **given)
    before = picture(orc)
    (saved,) = orc.save()["senders"].values()
    for holder in (given["meta"], given["tags"], given["modify"]["crit"], sword.meta, sword.modify["crit"]):
        holder.clear()
    for part in ("meta", "tags", "modify"):
        saved["item"][part].clear()
    assert picture(orc) == before


@pytest.mark.parametrize("others", [0, 20])
def test_an_item_never_merges_but_is_a_buff_of_its_effect(arena, others):
    world, orc = arena(GEAR)
    for _ in range(others):
        orc.buffs.add("item")
    for title in ("A", None, "A", None):
        orc.buffs.add("relic", title=title)
    assert [(buff.title, buff.stacks) for buff in world.buffs.query(orc, "relic")] == [("A", 1), ("Relic", 2), ("A", 1)]
    assert orc.buffs.remove("relic") == 3


def test_items_share_their_effects_limit(arena):
    _, orc = arena(GEAR)
    for title in "ABC":
        orc.buffs.add("ring", title=title)
    assert [buff.title for buff in orc.buffs] == ["B", "C"]


def test_the_rules_see_an_items_tags_and_modifiers(arena):
    world, orc = arena(GEAR)
    orc.buffs.add("brawler")
    assert orc["crit"] == 1.5
    orc.buffs.add("item", tags="weapon", modify={"max_health": {"add": -60}}, duration=2)
    assert (orc["crit"], orc["health"]) == (0.5, 40)
    world.tick(2)
    orc.buffs.add("pacifist")
    assert (orc["crit"], world.buffs.try_commit(orc, "item", tags="weapon").reason) == (1.5, "immune")


def test_applying_the_same_effect_makes_no_second_item(armed):
    _, orc, _ = armed
    orc.buffs.add("mimic")
    assert [buff.title for buff in orc.buffs] == ["Flaming Sword", "item"]


def test_explanations_tooltips_and_the_log_use_its_title_and_skip_what_changes_nothing(arena):
    world, orc = arena(GEAR)
    log = buffkit.CombatLog(world)
    modify = {"strength": {"add": 7, "increase": 0}, "crit": {"multiply": 1}, "max_health": {"increase": -0.25}}
    relic = orc.buffs.add("relic", title="{Sword}", modify=modify)
    assert str(log[0]).endswith("orc gains {Sword}")
    assert [(part.amount, part.text[:7]) for part in orc.explain("strength").modifiers] == [
        (8, "{Sword}"),
        (2, "{Sword}"),
    ]
    assert orc.explain("crit").modifiers == ()
    assert relic.description == "Adds 1.\n+7 Strength, -25% max_health"
    texts = {"stats": {"strength": {"title": "Force"}}, "effects": {"relic": {"title": "R", "description": "Vieux."}}}
    tooltip = relic.tooltip(world.content.translate(texts))
    assert (tooltip.title, tooltip.text) == ("{Sword}", "Vieux.\n+7 Force, -25% max_health")


def test_an_item_is_saved_forked_reloaded_and_adopted(armed, move):
    world, orc, _ = armed
    expected = picture(orc)
    restored = World.restore(world.content, json.loads(json.dumps(world.save(), sort_keys=True)))
    copies = [restored, world.fork()]
    assert [(picture(each.actors[0]), each.checksum()) for each in copies] == [(expected, world.checksum())] * 2
    world.reload(world.content)
    assert picture(orc) == expected
    assert picture(move(world, orc, elapsed=5)[1]) == expected


def test_a_recording_holds_items(arena, tmp_path):
    world, orc = arena(GEAR)
    with buffkit.record(world, tmp_path / "game.jsonl"):
        orc.buffs.add("item", **SWORD)
    assert picture(buffkit.replay(world.content, tmp_path / "game.jsonl").actors[0]) == picture(orc)


def test_a_replica_has_the_item_for_as_long_as_the_server_does(armed):
    world, orc, sword = armed
    client = Client(Server(world)).sync()
    (seen,) = client[orc].buffs
    orc.buffs.add("relic", title="Orb")
    client.sync()
    assert (seen.title, seen.meta["icon"], seen.description) == (sword.title, "sword.png", sword.description)
    assert (picture(client[orc])[:3], seen.ended) == (picture(orc)[:3], False)
    assert client[orc].explain("strength").text == orc.explain("strength").text
    sword.end()
    assert ([buff.title for buff in client.sync()[orc].buffs], seen.ended) == (["Orb"], True)


def test_an_item_gives_away_no_hidden_stat(arena):
    world, orc = arena("stats: {a: 0, luck: {visible: owner}, curse: {visible: server}}\neffects: {item: {}}")
    server = Server(world)
    owner, other = Client(server, controls=[orc]).sync(), Client(server).sync()
    orc.buffs.add("item", modify={stat: {"add": 1} for stat in ("a", "luck", "curse")})
    seen = [[list(buff.modify) for buff in client.sync()[orc].buffs] for client in (owner, other)]
    assert (seen, b"curse" in owner.bytes(), b"luck" in other.bytes()) == ([[["a", "luck"]], [["a"]]], False, False)


def test_an_items_stats_follow_a_change_of_content(armed):
    world, orc, sword = armed
    content = buffkit.load({"stats": {"power": 1}, "effects": {"item": {"modify": {"power": {"add": 100}}}}})
    renames = {"stats": {"strength": "power"}}
    with pytest.raises(MissingContentError, match="'crit', used by an item of orc"):
        world.reload(content, renames=renames)
    world.reload(content, renames=renames, drop=True)
    assert (orc["power"], sword.modify) == (108, {"power": {"add": 7}})


def test_user_data_stays_with_the_buff_in_its_own_world(armed):
    world, orc, sword = armed
    assert sword.user_data is None
    sword.user_data = icon = object()
    world.reload(world.content)
    assert [[buff.user_data for buff in actor.buffs] for actor in (orc, world.fork().actors[0])] == [[icon], [None]]


@pytest.mark.parametrize(
    ("effect", "keywords", "error", "words"),
    [
        ("item", {"modify": {"strenght": {"add": 1}}}, UnknownNameError, "did you mean 'strength'"),
        ("item", {"modify": {"health": {"add": 1}}}, UsageError, "is a pool"),
        ("item", {"modify": {"crit": {"plus": 1}}}, UnknownNameError, "kind of modifier"),
        ("item", {"modify": {"crit": 5}}, UsageError, "must be a dict"),
        ("item", {"modify": {"crit": {"add": "level"}}}, UsageError, "crit.add must be a number"),
        ("item", {"modify": {"crit": {"add": math.nan}}}, UsageError, "finite"),
        ("item", {"modify": ["crit"]}, UsageError, "expected a dict"),
        ("item", {"title": 5}, UsageError, "title must be text"),
        ("item", {"tags": ["a..b"]}, UsageError, "a tag is words"),
        ("item", {"meta": {"sprite": object()}}, UsageError, "user_data"),
        ("potion", {"modify": {"crit": {"add": 1}}}, UsageError, "is instant"),
        ("heavy", {"modify": {"strength": {"add": 1}}}, UsageError, "strength -> whether heavy is active"),
        ("brawler", {"tags": "weapon"}, UsageError, "depend on each other"),
    ],
)
def test_a_bad_item_changes_nothing(arena, effect, keywords, error, words):
    world, orc = arena(GEAR)
    before = world.checksum()
    with pytest.raises(error, match=words):
        orc.buffs.add(effect, **keywords)
    assert world.checksum() == before
