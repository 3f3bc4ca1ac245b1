import random
import re
import shutil
from pathlib import Path
from typing import Annotated, Literal

import pytest
from editing import Editor, row, some_rulings
from generating import Author
from places import TESTS

import buffkit
from buffkit.actions.vocabulary import VERBS
from buffkit.editor.text.yaml_values import spell_inline
from buffkit.schema.senders import EFFECT

GAME = """
stats: {power: 10, speed: 2 * power}
pools: {mana: {max: 10 * power}}
curves: {falloff: {0: 1, 10: 0}}
events: {attack.dealt: {crit: false}}
effects:
  burn:
    description: "{{power}}: {caster.power}, {projectiles.bolt.speed}"
    duration: 4
    period: 1
    vars: {power: caster.power}
    on:
      period: {damage: "power * this.power * curve('falloff', 1)"}
      Event.Attack.OnDealt: {add: {owner.mana: 1}}
  haste: {description: "{modify.speed.add} {effects.burn.duration}", modify: {speed: {add: 1}}}
abilities:
  bolt:
    target: enemy
    cost: {mana: 5}
    requires: not has(target, 'burn') and cooldown(caster, 'bolt') == 0
    do: [{launch: bolt}, {emit: attack.dealt}]
projectiles:
  bolt:
    speed: 10
    on:
      hit:
        - {damage: 5}
        - if: base(caster, 'power') > 1
          do: {apply: burn}
          else: [{remove: burn}]
actors:
  mage: {team: blue, abilities: [bolt], plan: [bolt]}
scenarios:
  duel:
    actors: {mage: {is: mage}, orc: {team: red, position: [5, 0]}}
    steps: [{use: bolt, from: mage, to: orc}, {wait: 2}, {expect: {"buff(orc, 'burn').power": 10}}]
    balance: {uptime.orc.burn: {min: 0}}
""".lstrip()


@pytest.fixture
def editor(write):
    editor = Editor(write(GAME, "game/game.yaml").parent)
    editor.open("projectiles", "bolt")
    assert editor.status["problems"] == []
    return editor


def test_used_by_finds_names_in_fields_formulas_tags_and_descriptions(editor):
    def users(section, name):
        return [user["name"] + " " + user["section"] for user in editor.open(section, name)["users"]]

    assert users("effects", "burn") == ["bolt abilities", "haste effects", "bolt projectiles", "duel scenarios"]
    assert users("stats", "power") == ["burn effects", "mana pools", "bolt projectiles", "speed stats"]
    assert users("events", "attack.dealt") == ["bolt abilities", "burn effects"]
    assert users("effects", "haste") == []


@pytest.mark.parametrize(
    ("section", "name", "spellings"),
    [
        ("effects", "burn", ["burn"]),
        ("pools", "mana", ["mana"]),
        ("curves", "falloff", ["falloff"]),
        ("stats", "power", ["{power: 10", "* power}", "caster.power", "'power'"]),
        ("stats", "speed", ["speed: 2", "speed: {", "modify.speed"]),
        ("abilities", "bolt", ["abilities:\n  bolt", "'bolt'", "[bolt]", "use: bolt"]),
        ("projectiles", "bolt", ["projectiles:\n  bolt", "launch: bolt", "projectiles.bolt"]),
        ("actors", "mage", ["\n  mage", "is: mage"]),
    ],
)
def test_a_rename_reaches_every_reference_and_nothing_else(editor, section, name, spellings):
    editor.open(section, name)
    editor.do("rename", to="新名")
    expected = GAME
    for spelling in spellings:
        expected = expected.replace(spelling, spelling.replace(name, "新名"))
    assert editor.saved("game.yaml") == expected


def test_a_renamed_event_is_followed_by_its_tag_too(editor):
    editor.open("events", "attack.dealt")
    editor.do("rename", to="blow.dealt")
    assert editor.saved("game.yaml").count("blow.dealt") == 3


def test_a_name_that_is_a_shared_tag_is_kept_as_a_tag(write):
    editor = Editor(write("effects: {stun: {}, bash: {tags: stun}, cure: {do: {remove: stun}}}"))
    editor.open("effects", "stun")
    assert "keeps the tag 'stun'" in editor.do("rename", to="daze")["note"]
    assert editor.saved() == "effects: {daze: {tags: [stun]}, bash: {tags: stun}, cure: {do: {remove: stun}}}"


def test_a_name_in_quotes_follows_unless_it_may_mean_another(write):
    text = "effects: {a: {}, b: {requires: this.name == 'a' or this.name != 'b'}}\nareas: {b: {radius: 1}}"
    editor = Editor(write(text))
    editor.open("effects", "a")
    editor.do("rename", to="c")
    editor.open("areas", "b")
    assert "Check b" in editor.do("rename", to="d")["note"]
    assert "this.name == 'c' or this.name != 'b'" in editor.saved()


@pytest.mark.parametrize(("key", "tested"), [("one", "knight"), ("hero", "hero")])
def test_an_actors_name_in_quotes_follows_unless_a_scenario_has_that_key(write, key, tested):
    text = "actors: {%s: {}}\neffects: {a: {requires: target.name == '%s'}}\nscenarios: {s: {actors: {%s: {}}}}"
    editor = Editor(write(text % ("hero", "hero", key)))
    editor.open("actors", "hero")
    assert ("Check a" in editor.do("rename", to="knight")["note"]) == (key == "hero")
    assert editor.saved() == text % ("knight", tested, key)


def test_a_rename_that_would_break_something_is_refused(editor):
    editor.open("stats", "power")
    assert "already there" in editor.refusal("rename", to="mana")
    assert "formula" in editor.refusal("rename", to="my power")
    assert "built-in" in editor.refusal("rename", to="team")
    editor.open("effects", "haste")
    assert "empty" in editor.refusal("rename", to="")
    editor.open("effects", "burn")
    assert "effects.haste.description" in editor.refusal("rename", to="a b")


@pytest.mark.parametrize("ruling", **some_rulings(8))
def test_a_ruling_holds_with_everything_renamed(ruling, tmp_path, command):
    editor = Editor(Path(shutil.copy(ruling, tmp_path)))
    for section, name in editor.definitions():
        editor.open(section, name)
        answer = editor.attempt("rename", to=f"{section[:2]}_{name}")
        refusal = answer.get("refused", "")
        assert not refusal or re.search("engine knows|no name|family|Actors walk", refusal), (name, refusal)
        if "Check " in answer.get("note", ""):
            editor.do("undo")
    assert editor.saved() != ruling.read_text(encoding="utf-8")
    result = command("test", editor.path)
    assert result.code == 0, result.text


def test_a_form_has_every_declared_field_with_its_description(editor):
    form = editor.open("effects", "burn")["form"]
    declared = {field.name: field.description for field in EFFECT.fields if field.name not in ("on", "do")}
    assert {each["name"]: each["help"] for each in form["rows"]} == declared
    assert row(form, "grants")["widget"]["from"] == "abilities"
    [tactic] = row(editor.open("actors", "mage")["form"], "plan")["widget"]["items"]
    assert row(tactic, "use")["widget"]["text"] == "bolt"


def test_a_hosts_verb_is_in_the_palette_with_its_fields(write):
    def shove(context, force: Annotated[float, "how hard"], style: Literal["up", "back"] = "back"):
        """Knocks it away."""

    editor = Editor(write("abilities: {kick: {do: []}}"), verbs={"shove": shove})
    assert {"name": "shove", "help": "Knocks it away.", "family": "host"} in editor.answer["language"]["verbs"]
    editor.open("abilities", "kick")
    editor.do("add_action", verb="shove", source="do", port="do")
    assert row(editor.view["graph"]["nodes"]["do/0"]["form"], "style")["widget"]["options"] == ["up", "back"]
    editor.type("up", "style", node="do/0")
    assert editor.saved() == "abilities: {kick: {do: [{shove: 1, style: up}]}}"


def test_an_error_is_pinned_to_its_field(editor):
    editor.do("add", node="on hit/0", path=["damage"])
    editor.type("caster.powr", "damage", 1, node="on hit/0")
    editor.type("brun", "apply", node="on hit/1/do/0")
    editor.type("-1", "speed")
    assert [(each["node"], each["at"], each["message"]) for each in editor.view["problems"]] == [
        ("", "speed", "must be at least 0, but is -1"),
        ("on hit/0", "damage[1]", "unknown field 'powr'; did you mean 'power'?"),
        ("on hit/1/do/0", "apply", "unknown effect 'brun'; did you mean 'burn'?"),
    ]


def test_shorthand_opens_up_only_when_it_must(editor):
    editor.open("effects", "haste")
    editor.type("5", "shield", "amount")
    assert editor.value["shield"] == 5
    editor.type("true", "shield", "if")
    assert editor.value["shield"] == {"amount": 5, "if": True}
    editor.open("actors", "mage")
    editor.type("3", "abilities", "bolt")
    editor.type("first(enemies(caster))", "plan", 0, "to")
    assert editor.value["abilities"] == {"bolt": 3}
    assert editor.value["plan"] == [{"use": "bolt", "to": "first(enemies(caster))"}]
    editor.open("projectiles", "bolt")
    editor.type("2", "order", node="on hit")
    assert list(editor.value["on"]["hit"]) == ["order", "do"]
    editor.do("remove", path=["order"], node="on hit")
    assert editor.saved("game.yaml").count(GAME[GAME.index("projectiles:\n") : GAME.index("actors:")]) == 1


def test_levels_are_added_emptied_and_taken_away(editor):
    editor.do("add", path=["speed"])
    editor.type("", "speed", 0)
    assert editor.value["speed"] == ["", 10]
    editor.do("remove", path=["speed", 0])
    assert editor.value["speed"] == 10


@pytest.mark.parametrize("verb", VERBS)
def test_every_verb_with_every_field_survives_a_cut_a_save_and_a_new_wire(write, verb):
    fields = {
        field.name: [{"cue": "x"}] if field.name in ("do", "else") else [1, "a"] for field in VERBS[verb].record.fields
    }
    text = "effects:\n  e:\n    on:\n      damage.in: " + spell_inline([{"cue": "a"}, fields | {verb: True}, "cancel"])
    editor = Editor(write(text, "game/game.yaml").parent)
    before, value = editor.open("effects", "e")["graph"], editor.value
    editor.do("disconnect", node="on damage.in/1")
    assert editor.value == {"on": {"damage.in": [{"cue": "a"}]}}
    editor.do("save")
    editor = Editor(editor.path)
    editor.open("effects", "e")
    editor.do("connect", source="on damage.in/0", port="next", node="loose 0/0")
    assert (editor.value, editor.view["graph"]) == (value, before)


@pytest.mark.parametrize("seed", range(3))
def test_random_rewiring_loses_no_action_and_can_all_be_undone(write, seed):
    chance, author = random.Random(seed), Author(seed)
    text = "effects:\n  e:\n    on:\n"
    text += "".join(
        f"      {event}: {spell_inline([author.action('owner') for _ in range(4)])}\n" for event in ("created", "died")
    )
    editor = Editor(write(text))

    def actions():
        return sorted(repr(node["form"]) for node in editor.view["graph"]["nodes"].values())

    editor.open("effects", "e")
    expected = actions()
    for _ in range(40):
        nodes = editor.view["graph"]["nodes"]
        node, source = chance.choice(list(nodes)), chance.choice(list(nodes))
        port = chance.choice(["next", *nodes[source]["branches"]])
        editor.attempt(chance.choice(["connect", "disconnect", "move_action"]), node=node, source=source, port=port)
        assert actions() == expected
    while editor.status["undo"]:
        editor.do("undo")
    assert editor.saved() == text


@pytest.mark.parametrize(
    ("source", "port", "node", "reason"),
    [
        ("on hit/0", "next", "on hit", "Nothing leads into 'hit'"),
        ("on hit/0", "next", "on hit/0", "cannot follow itself"),
        ("on hit/1/do/0", "next", "on hit/0", "circle"),
        ("on hit/1/do/0", "next", "on hit/1/else/0", "already follows 'if'"),
        ("on hit/0", "else", "loose 0/0", "'damage' has no 'else'"),
        ("on hit/0", "next", "loose 0/0", "projectile.hit cannot be cancelled"),
        ("on hit/0", "next", "loose 1/0", "'wait' is a step of a scenario"),
    ],
)
def test_a_wire_without_meaning_is_refused_with_the_reason(editor, source, port, node, reason):
    editor.do("add_action", verb="cancel")
    editor.do("add_action", verb="wait")
    assert reason in editor.refusal("connect", source=source, port=port, node=node)


def test_a_lone_branch_is_not_taken_for_a_handler(editor):
    editor.open("effects", "burn")
    editor.do("add_action", verb="if", source="on period", port="do")
    editor.do("move_action", node="on period/1", source="on period/0", port="do")
    assert [node["name"] for node in editor.view["graph"]["nodes"].values()][:3] == ["period", "if", "damage"]


@pytest.mark.parametrize("whole_folder", [True, False])
def test_positions_are_kept_apart_from_the_rules_and_follow_their_nodes(write, whole_folder):
    file = write(GAME, "game/game.yaml")
    path, digest = file.parent if whole_folder else file, buffkit.load(file).digest
    editor = Editor(path)
    editor.open("projectiles", "bolt")
    editor.do("place", node="on hit/1", position=[40, 300.2])
    editor.do("save")
    assert buffkit.load(path).digest == digest
    assert file.read_text().startswith(GAME)
    assert (file.read_text() == GAME) == (file.parent / ".buffkit").exists() == whole_folder
    editor = Editor(path)
    editor.open("projectiles", "bolt")
    editor.do("delete_node", node="on hit/0")
    editor.do("rename", to="dart")
    assert editor.view["graph"]["nodes"]["on hit/0"]["position"] == [40, 300]


def test_the_layout_comment_of_a_single_file_stays_where_it_is(write):
    file = write(GAME)
    for position in ([1, 2], [3, 4]):
        editor = Editor(file)
        editor.open("projectiles", "bolt")
        editor.do("place", node="on hit", position=position)
        file.write_text(editor.saved() + "# Written later.\n")
    assert file.read_text().removeprefix(GAME).endswith("[3, 4]}}}}\n" + "# Written later.\n" * 2)


def test_an_action_that_is_not_wired_in_has_its_syntax_checked(editor):
    editor.do("add_action", verb="heal")
    editor.type("1 +", "heal", node="loose 0/0")
    assert [(each["node"], each["at"]) for each in editor.view["problems"]] == [("loose 0/0", "heal")]
    assert editor.status["errors"] == 0


def test_a_layout_of_format_1_opens(write):
    write((TESTS / "fixtures/layout1/layout.json").read_bytes(), "game/.buffkit/layout.json")
    graph = Editor(write(GAME, "game/game.yaml").parent).open("projectiles", "bolt")["graph"]
    assert graph["nodes"]["on hit/1/else/0"]["position"] == [520, 260]
    assert [graph["nodes"][address]["name"] for address in graph["loose"][0]] == ["heal", "despawn"]


@pytest.mark.parametrize(
    "text", ["{", '{"format": 2, "graphs": {}}', '{"format": 1, "graphs": {"a": {"positions": 1}}}']
)
def test_a_layout_that_cannot_be_read_is_left_alone(write, text):
    file = write(text, "game/.buffkit/layout.json")
    editor = Editor(write(GAME, "game/game.yaml").parent)
    editor.open("projectiles", "bolt")
    editor.do("place", node="on hit", position=[1, 1])
    editor.do("save")
    assert (file.read_text(), editor.status["warnings"]) == (text, 1)


def test_a_trial_plays_the_unsaved_content(editor):
    editor.type("[7, 9]", "damage", node="on hit/0")
    film = editor.do("run", kind="abilities", subject="bolt", level=2, seconds=1)["film"]
    assert film["frames"][-1]["actors"][1]["health"] == 991
    assert any(frame["shots"] for frame in film["frames"])
    assert film["frames"][-1]["actors"][1]["buffs"] == [["burn", 1, True]]
    [hit] = [line for line in film["lines"] if line["event"] == "damage.taken"]
    assert (hit["causes"][0]["name"], hit["causes"][0]["line"]) == ("bolt", 26)
    ran = [
        address for address, node in editor.view["graph"]["nodes"].items() if f"action {node['path']}" in film["ran"]
    ]
    assert ran == ["on hit/0", "on hit/1", "on hit/1/do/0"]


@pytest.mark.parametrize("reach", ["2", "[1.5, 3]", "1 + level"])
def test_the_dummy_stands_within_range_unless_it_is_placed(write, reach):
    editor = Editor(write(f"abilities: {{slash: {{target: enemy, range: {reach}, do: {{damage: 1}}}}}}"))
    assert editor.do("run", kind="abilities", subject="slash")["film"]["failures"] == []
    [failure] = editor.do("run", kind="abilities", subject="slash", distance=5)["film"]["failures"]
    assert "range" in failure["message"]


def test_a_new_entry_of_a_plan_asks_for_its_ability(editor):
    editor.open("actors", "mage")
    editor.do("add", path=["plan"])
    entry = row(editor.view["form"], "plan")["widget"]["items"][-1]
    assert [each["name"] for each in entry["rows"] if each["set"]] == ["use"]


def test_a_trial_explains_each_stat_at_any_frame(editor):
    film = editor.do("run", kind="effects", subject="haste", seconds=1)["film"]
    before, after = (
        editor.do("explain", trial=film["trial"], frame=frame, actor=film["actors"][1]["id"])["numbers"]
        for frame in (0, 5)
    )
    assert [each["value"] for each in before + after if each["name"] == "speed"] == [20, 21]
    assert any("+1" in each["text"] and "haste" in each["text"] for each in after)


def test_a_trial_reports_failures_and_never_runs_for_ever(editor):
    editor.open("scenarios", "duel")
    editor.type("11", "expect", "buff(orc, 'burn').power", node="steps/2")
    [failure] = editor.do("run", kind="scenarios", subject="duel")["film"]["failures"]
    assert failure["message"] == "expected 11, but got 10"
    editor.open("effects", "burn")
    editor.do("remove", path=["duration"])
    editor.type("0", "damage", node="on period/0")
    assert editor.do("run", kind="effects", subject="burn", seconds=1e6)["film"]["cut"]
    editor.type("(", "period")
    assert "Fix the errors first" in editor.refusal("run", kind="scenarios", subject="duel")


def test_no_request_however_wrong_crashes_it(editor):
    chance = random.Random(1)
    commands = [name.partition("_")[2] for name in dir(editor.session) if name.startswith(("do_", "ask_", "compute_"))]
    junk = [
        None,
        -1,
        1e400,
        "",
        "\ud800",
        "{",
        "on hit",
        "on hit/1",
        "do",
        "next",
        "if",
        [0],
        ["on"],
        ["speed", 3],
        [{}],
        {},
    ]
    keys = [
        "node",
        "source",
        "port",
        "path",
        "text",
        "key",
        "to",
        "verb",
        "event",
        "home",
        "position",
        "file",
        "kind",
        "frame",
        *("level", "nodes", "places", "cells", "table", "by", "tab", "starter", "seen", "base", "at"),
    ]
    for _ in range(600):
        editor.attempt(chance.choice(commands), **{key: chance.choice(junk) for key in chance.sample(keys, 5)})
        if "view" not in editor.answer:
            editor.do("undo")
            editor.opened = {"section": "projectiles", "name": "bolt"}
    assert editor.do("save")["status"]["unsaved"] == []
