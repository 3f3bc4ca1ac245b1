"""The whole language can be edited, and renaming follows it: macros, inheritance, parts, and names by formula."""

import shutil
from pathlib import Path

import pytest
from editing import Editor, row, some_rulings

from buffkit.editor.edits.starters import offered
from buffkit.editor.model.language import KINDS

GAME = """\
pools: {mana: {max: 100}}
macros:
  strike: {with: {harm: 1}, do: [{damage: {slashing: harm, fire: 2}}, {after: 3, do: {apply: burn}}]}
effects:
  burn: {duration: 1}
  thrift: {modify_abilities: {sword: {cost.mana: {multiply: 0.5}}}}
abilities:
  sword: {target: enemy, range: 2, cast_time: 1, cooldown: 10, do: [{run: strike, with: {harm: 8}}, {heal: 1}]}
  magic_sword: {is: sword, cooldown: 20}
  call: {do: {spawn: {name: "pick(['rat', 'bat'])"}}}
  zap: {target: enemy, do: {damage: 5}}
actors: {rat: {}, bat: {}}
"""


@pytest.fixture
def editor(write):
    editor = Editor(write(GAME))
    assert editor.status["problems"] == []
    return editor


def table(editor, section="abilities"):
    editor.opened = {"table": section}
    return {each["name"]: each["cells"] for each in editor.do("open")["table"]["rows"]}


def boxes(widget):
    yield from [widget] if "text" in widget else []
    rows = [each["widget"] for each in widget.get("rows", []) if each["set"]]
    for inner in (*rows, *(each["widget"] for each in widget.get("entries", [])), *widget.get("items", [])):
        yield from boxes(inner)


@pytest.mark.parametrize("ruling", **some_rulings(5))
def test_typing_what_each_box_shows_changes_no_rule(ruling, tmp_path):
    editor = Editor(Path(shutil.copy(ruling, tmp_path)))
    workspace = editor.session.workspace
    digest = workspace.survey.content.digest
    for section, name in editor.definitions():
        if section != "scenarios":
            view = editor.open(section, name)
            nodes = view["graph"]["nodes"] if view["graph"] else {}
            for node, form in [("", view["form"]), *((address, each["form"]) for address, each in nodes.items())]:
                for box in boxes(form or {}):
                    editor.do("type", node=node, path=box["path"], text=box["text"], yaml=box.get("style") == "yaml")
    assert workspace.survey.content.digest == digest, workspace.difference(ruling.name)


@pytest.mark.parametrize(("section", "starter"), [(each, name) for each in KINDS for name in offered(each)])
def test_each_starting_point_loads_and_runs(tmp_path, section, starter):
    editor = Editor(tmp_path)
    editor.do("create", section=section, to="new", starter=starter)
    assert editor.status["problems"] == []
    film = editor.run(section, "new")
    assert (film["failures"], bool(film["lines"])) == ([], True)


@pytest.mark.parametrize(
    ("section", "name"), [("macros", "strike"), ("effects", "burn"), ("pools", "mana"), ("actors", "bat")]
)
def test_a_rename_follows_macros_modifiers_and_names_by_formula(editor, section, name):
    editor.open(section, name)
    assert "Check" not in editor.do("rename", to="other")["note"]
    assert editor.saved() == GAME.replace(name, "other")


def test_a_renamed_parent_keeps_its_children_and_modifiers(editor):
    editor.open("abilities", "sword")
    editor.do("rename", to="axe")
    assert editor.saved() == GAME.replace(" sword", " axe").replace("{sword", "{axe")


def test_a_rename_says_where_a_formula_may_get_the_old_name(write):
    text = "actors: {rat: {}}\nabilities: {call: {vars: {pet: \"'rat'\"}, do: {spawn: {name: pet}}}}\n"
    editor = Editor(write(text + "lookups: {pets: {rows: {1: rat}}}"))
    editor.open("actors", "rat")
    assert "Check call, pets" in editor.do("rename", to="mouse")["note"]


def test_the_stat_that_walkers_use_keeps_its_name(write):
    editor = Editor(write("stats: {speed: 1}\nabilities: {go: {do: {walk: [1, 0]}}}"))
    editor.open("stats", "speed")
    assert "Actors walk at" in editor.refusal("rename", to="pace")


def test_a_lookups_key_follows_where_a_formula_looks_it_up_by_name(write):
    text = """\
lookups:
  resist: {rows: {burn: 2}}
  words: {rows: {burn: 3}}
effects:
  burn: {do: {damage: "lookup('resist', this.name) + lookup('resist', 'burn') + lookup('words', 'burn')"}}
"""
    editor = Editor(write(text))
    editor.open("effects", "burn")
    assert "Check the lookup words" in editor.do("rename", to="blaze")["note"]
    kept = text.replace("burn", "blaze").replace("blaze: 3", "burn: 3").replace("'words', 'blaze'", "'words', 'burn'")
    assert editor.saved() == kept


def test_an_amount_becomes_parts_and_a_name_a_formula_and_back(editor):
    editor.open("abilities", "zap")
    editor.do("reshape", node="do/0", path=["damage"])
    editor.do("rekey", node="do/0", path=["damage"], key="physical", text="shock")
    editor.do("add", node="do/0", path=["damage"], text="cold")
    editor.type("2 * level", "damage", "cold", node="do/0")
    assert editor.value["do"] == {"damage": {"shock": 5, "cold": "2 * level"}}
    assert "but one" in editor.refusal("reshape", node="do/0", path=["damage"])
    editor.do("remove", node="do/0", path=["damage", "cold"])
    editor.do("reshape", node="do/0", path=["damage"])
    editor.do("add", node="do/0", path=["tags"], text="{name: caster.team}")
    assert (
        row(editor.view["graph"]["nodes"]["do/0"]["form"], "tags")["widget"]["items"][0]["text"]
        == "{name: caster.team}"
    )
    editor.do("remove", node="do/0", path=["tags"])

    editor.open("macros", "strike")
    editor.do("reshape", node="do/1/do/0", path=["apply"])
    assert editor.value["do"][1]["do"] == {"apply": {"name": "'burn'"}}
    editor.do("reshape", node="do/1/do/0", path=["apply"])
    assert editor.saved() == GAME


def test_a_run_suggests_the_locals_of_its_macro(editor):
    form = editor.open("abilities", "sword")["graph"]["nodes"]["do/0"]["form"]
    assert row(form, "with")["widget"]["options"] == ["harm"]


def test_a_child_shows_and_is_tried_with_what_it_inherits(editor):
    editor.open("abilities", "magic_sword")
    view = editor.do("open", tab="timeline")["view"]
    assert (view["inherited"]["range"], "cooldown" in view["inherited"]) == ("2", False)
    bars = {bar["label"]: (bar["start"], bar["length"], bar["fixed"]) for bar in view["timeline"]}
    assert (bars["cast time"], bars["cooldown"]) == ((0, 1, False), (1, 20, False))
    assert bars["after cast: apply"] == (1, 3, True)
    assert editor.do("measure", kind="abilities")["rows"]["magic_sword"]["cells"]["damage on a dummy"] == 10


@pytest.mark.parametrize(
    ("names", "old", "new"),
    [(["magic_sword"], "cooldown: 20", "cooldown: 20, range: 4"), (["sword", "magic_sword"], "range: 2", "range: 4")],
)
def test_a_sum_overrides_an_inherited_cell_unless_its_parent_gets_it_too(editor, names, old, new):
    assert table(editor)["magic_sword"]["range"] == "2"
    editor.do("set_cells", by="*2", cells=[{"name": name, "column": "range", "was": "2"} for name in names])
    assert table(editor)["magic_sword"]["range"] == "4"
    assert editor.saved() == GAME.replace(old, new)
    cell = {"name": "magic_sword", "column": "action heal", "was": "1", "text": "2"}
    assert "inherits that action from sword" in editor.refusal("set_cells", cells=[cell])


def test_each_part_of_a_hit_has_a_column(editor):
    assert table(editor, "macros")["strike"]["action damage: damage.fire"] == "2"
    editor.do("set_cells", by="+1", cells=[{"name": "strike", "column": "action damage: damage.fire", "was": "2"}])
    assert editor.saved() == GAME.replace("fire: 2", "fire: 3")


def test_a_tag_finds_what_deals_it_through_other_definitions(editor):
    found = editor.do("search", text="fire")["found"]
    assert {name: each["text"] for name, each in found["abilities"].items()} == {
        "sword": "through the macro strike",
        "magic_sword": "through the ability sword",
    }


def test_a_computed_column_is_a_mean_where_chance_plays_a_part(write):
    editor = Editor(write("abilities: {flip: {target: enemy, do: {if: chance(50%), damage: 100}}}"))
    assert 25 < editor.do("measure", kind="abilities")["rows"]["flip"]["cells"]["damage on a dummy"] < 75


def test_an_edit_in_large_content_is_checked_with_its_ancestors_and_macros(write):
    text = """\
macros:
  outer: {do: {run: inner}}
  inner: {do: {let: {answer: 1}}}
effects:
  a: {vars: {heat: 1}}
  b: {is: a}
  c: {is: b, do: [{run: outer}, {damage: heat + answer}]}
"""
    editor = Editor(write(text + "".join(f"  e{number}: {{}}\n" for number in range(60))))
    editor.open("effects", "c")
    editor.type("heat + answer + oops", "damage", node="do/1")
    assert not editor.status["checked"]
    assert [each["message"].partition(" (")[0] for each in editor.status["problems"]] == ["unknown name 'oops'"]


def test_an_ability_for_the_dead_is_tried_on_a_dead_dummy(write):
    editor = Editor(write("abilities: {raise: {target: dead_ally, do: {revive: 30}}}"))
    film = editor.run("abilities", "raise")
    assert (film["failures"], film["frames"][-1]["actors"][1]["health"]) == ([], 30)


@pytest.mark.parametrize(("hold", "damage"), [("{min: 2}", 3), ("{min: 2, max: 4}", 5), ("true", 1)])
def test_a_held_ability_is_released_when_it_is_tried(write, hold, damage):
    editor = Editor(
        write(f"abilities: {{bow: {{target: enemy, cast_time: 1, hold: {hold}, do: {{damage: 1 + held}}}}}}")
    )
    assert editor.do("measure", kind="abilities")["rows"]["bow"]["cells"]["damage on a dummy"] == damage


def test_a_rename_follows_a_refusals_message_and_a_team_in_quotes(write):
    text = """\
stats: {rage: 1}
teams: {imps: {}}
effects:
  charm: {team: "'imps'", requires: {if: owner.rage > 1, message: "Only {owner.rage}"}}
"""
    editor = Editor(write(text))
    for section, name in (("stats", "rage"), ("teams", "imps")):
        editor.open(section, name)
        editor.do("rename", to=name.upper())
    assert editor.saved() == text.replace("rage", "RAGE").replace("imps", "IMPS")


def test_the_contents_clock_is_made_edited_renamed_and_deleted(write):
    text = "events: {beat: {}}\n"
    editor = Editor(write(text))
    editor.do("create", section="clock", to=editor.path.name)
    assert editor.saved() == f"{text}\nclock: turn.end\n"
    editor.type("beat", "event")
    editor.open("events", "beat")
    editor.do("rename", to="pulse")
    assert editor.saved() == "events: {pulse: {}}\n\nclock: pulse\n"
    editor.open("clock", editor.path.name)
    editor.do("delete")
    assert editor.saved().strip() == "events: {pulse: {}}"


def test_what_counts_turns_is_drawn_and_tried_in_turns(write):
    text = """\
clock: turn.end
effects: {poison: {duration: 3, period: 1, on: {period: {damage: 2}}}}
abilities:
  dart: {target: enemy, cast_time: 1, cooldown: 2, lockout: {hands: 4}, do: {after: 1, do: {apply: poison}}}
"""
    editor = Editor(write(text))
    assert editor.do("measure", kind="abilities")["rows"]["dart"]["cells"]["damage on a dummy"] == 6
    editor.open("abilities", "dart")
    editor.do("reshape", path=["lockout", "hands"])
    editor.type("seconds", "lockout", "hands", "clock", "event")
    assert editor.value["lockout"] == {"hands": {"time": 4, "clock": "seconds"}}
    bars = {
        bar["label"]: (bar["length"], bar["counts"]) for bar in editor.do("open", tab="timeline")["view"]["timeline"]
    }
    assert [bars[label] for label in ("cast time", "cooldown", "lockout hands", "after cast: apply")] == [
        (1, ""),
        (2, "turn.end"),
        (4, ""),
        (1, "turn.end"),
    ]


def test_use_is_an_action_in_an_ability_and_a_step_in_a_scenario(write):
    editor = Editor(write("abilities: {zap: {do: []}}\nscenarios: {duel: {steps: []}}"))
    for section, name, home in (("abilities", "zap", "do"), ("scenarios", "duel", "steps")):
        editor.open(section, name)
        editor.do("add_action", verb="use", source=home, port="do")
        fields = {each["name"] for each in editor.view["graph"]["nodes"][f"{home}/0"]["form"]["rows"]}
        assert ("owned" in fields, "refused" in fields) == (True, section == "scenarios")
