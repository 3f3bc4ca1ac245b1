"""No edit is lost or shown wrongly. Typed key by key, with pauses, and with the focus left in the box."""

import re

import pytest
from playwright.sync_api import expect

GAME = """\
stats: {power: 10}
abilities:
  zap:
    target: enemy
    cooldown: 9  # note
    tags: [spell]
    meta: {icon: zap}
    do:
      # First the hit,
      - damage: 5   # small
      # then the rest.
      - {apply: burn}  # hot
      - if: level > 1
        do: {cue: big}
  mend: {target: ally, cooldown: 3, do: {heal: 7}}
effects:
  burn: {duration: 4, modify: {power: {add: 1}}}
  chill: {duration: 2, modify: {power: {add: -3}}}
actors:
  mage: {team: blue}
"""


@pytest.fixture
def file(write):
    return write(GAME, "game/game.yaml")


def test_a_box_shows_what_the_file_has_after_undo_and_after_back(visit, file):
    me, page = visit(file.parent, "#abilities/mend")
    me.click("zap spell", role="link")
    me.fill("cooldown", "12")
    me.press("Ctrl+z")
    expect(me.box("cooldown")).to_have_value("9")
    expect(me.box("cooldown")).to_be_focused()
    expect(page.locator(".toast")).to_have_text("Undone: Change cooldown in zap.")
    me.type("5")
    page.go_back()
    expect(page.locator("h1")).to_have_text("mend")
    expect(me.box("cooldown")).to_have_value("3")
    assert me.saved(file) == GAME.replace("9  #", "95  #")


def test_undo_shows_what_it_undid_wherever_that_is(visit, file):
    me, page = visit(file.parent, "#abilities/zap/events")
    me.fill("damage", "6")
    me.click("burn", role="link")
    me.click("Rename")
    me.type("blaze", "Enter")
    other, tab = visit(None, "#effects/blaze")
    me.press("Ctrl+z")
    expect(page.locator("h1")).to_have_text("burn")
    other.look_at_the_disk()
    expect(tab.locator("h1")).to_have_text("burn")
    me.press("Ctrl+z")
    expect(page.locator("h1")).to_have_text("zap")
    expect(page.locator(".sought textarea")).to_have_value("5")


def test_a_box_that_is_emptied_and_typed_in_again_keeps_its_line(visit, file):
    me, page = visit(file.parent, "#abilities/zap")
    me.box("cooldown").click()
    me.press("End", "Backspace")
    expect(page.locator(".toast")).to_contain_text("# note")
    me.press("Ctrl+s")
    me.type("8")
    expect(page.locator(".toast.warning")).to_have_count(0)
    assert me.saved(file) == GAME.replace("9  #", "8  #")


@pytest.mark.parametrize("whole_folder", [True, False])
def test_a_wire_that_is_cut_and_connected_again_gives_the_same_bytes(visit, file, whole_folder):
    me, page = visit(file.parent if whole_folder else file, "#abilities/zap/graph")
    me.drag(me.port("Into do/0"), page.locator(".canvas"), 0, 220)
    assert "damage" not in me.saved(file).partition("# buffkit")[0]
    me.drag(me.port("From do do"), me.port("Into loose 0/0"))
    assert me.saved(file) == GAME
    expect(page.locator(".toast.warning")).to_have_count(0)


def test_a_new_node_goes_where_it_is_dropped(visit, file):
    me, page = visit(file.parent, "#abilities/zap/graph")
    for verb, port in (("heal", "else"), ("revive", "do")):
        me.drag(page.get_by_role("button", name=verb, exact=True), page.locator(f'[data-outlet="{port}"]'))
        expect(me.node(f"do/2/{port}/0").locator("header b")).to_have_text(verb)
    canvas = page.locator(".canvas").bounding_box()
    me.drag(me.port("From do/2 next"), page.locator(".canvas"), 150, 170)
    me.pick("cue")
    node = me.node("do/3").bounding_box()
    assert node["x"] == pytest.approx(canvas["x"] + canvas["width"] / 2 + 150, abs=20)
    assert node["y"] == pytest.approx(canvas["y"] + canvas["height"] / 2 + 170, abs=20)


def test_a_chain_of_eight_nodes_is_all_in_view_and_readable(visit, write):
    actions = ", ".join(["{damage: 5 * level, tags: [fire]}", "{heal: 3}"] * 4)
    _, page = visit(write(f"abilities: {{a: {{do: [{actions}]}}}}"), "#abilities/a/graph")
    canvas = page.locator(".canvas").bounding_box()
    boxes = [node.bounding_box() for node in page.locator(".node").all()]
    assert len(boxes) == 9
    for box in boxes:
        assert box["width"] > 180
        assert canvas["x"] <= box["x"] <= canvas["x"] + canvas["width"] - box["width"]
        assert canvas["y"] <= box["y"] <= canvas["y"] + canvas["height"] - box["height"]


def test_typing_in_a_file_that_changed_during_a_restart_is_a_conflict(visit, serve, file):
    me, page = visit(file.parent, "#file/game.yaml")
    expect(me.box("Text of game.yaml")).to_be_focused()
    me.look_at_the_disk_only_when_told()
    file.write_text(GAME + "# Theirs.\n")
    serve.restart()
    me.type("# Mine.\n")
    me.press("Ctrl+s")
    expect(page.locator("#alerts")).to_contain_text("it was changed elsewhere first")
    assert file.read_text() == GAME + "# Theirs.\n"
    me.click("Keep both")
    expect(page.locator(".alert")).to_have_count(0)
    assert me.saved(file) == f"# Mine.\n{GAME}# Theirs.\n"

    me.box("Text of game.yaml").focus()
    me.type("# More.", "Enter")
    serve.restart()
    me.click("burn", role="link")
    expect(page.locator("#alerts")).to_contain_text("the unsaved edits in game.yaml are gone")


def test_a_change_from_elsewhere_never_puts_the_next_keys_in_another_place(visit, file):
    me, page = visit(file.parent, "#file/game.yaml")
    expect(me.box("Text of game.yaml")).to_be_focused()
    me.type("# One\n")
    me.press("ArrowLeft", "Ctrl+s")
    file.write_text(f"# One\n{GAME}# Theirs.\n")
    me.look_at_the_disk()
    me.type(" and two.")
    assert me.saved(file) == f"# One and two.\n{GAME}# Theirs.\n"

    me.click("mend", role="link")
    me.look_at_the_disk_only_when_told()
    me.elsewhere("type", section="abilities", name="mend", path=["cooldown"], text="20")
    me.fill("cooldown", "1")
    me.type("5")
    expect(page.locator("#alerts")).to_contain_text("1 did not go into cooldown in mend")
    expect(me.box("cooldown")).to_have_value("20")


def test_keys_just_before_a_reload_do_not_overwrite_another_tabs_edit(visit, file):
    me, page = visit(file.parent, "#abilities/zap")
    me.look_at_the_disk_only_when_told()
    me.box("cooldown").click()
    me.elsewhere("type", section="abilities", name="zap", path=["cooldown"], text="20")
    page.keyboard.type("1")
    page.reload()
    expect(page.locator("#alerts")).to_contain_text("91 did not go into cooldown in zap")
    expect(me.box("cooldown")).to_have_value("20")
    me.click("Use mine")
    assert me.saved(file) == GAME.replace("9  #", "91  #")


def test_saving_takes_in_a_half_added_tag_and_says_why_broken_yaml_is_left_out(visit, file):
    me, page = visit(file.parent, "#abilities/zap")
    me.fill("Add to tags", "fire")
    expect(page.locator(".state")).to_contain_text("Unsaved")
    assert me.saved(file) == GAME.replace("[spell]", "[spell, fire]")
    expect(me.box("Add to tags")).to_have_value("")

    me.box("meta").click()
    me.press("End", "Backspace", "Ctrl+s")
    expect(page.locator(".toast.refusal")).to_contain_text("What you typed in meta in zap is not saved")
    expect(page.locator(".state")).to_contain_text("Unsaved")
    me.click("burn", role="link")
    page.reload()
    me.click("Show")
    expect(me.box("meta")).to_have_value("{icon: zap")
    me.box("meta").click()
    me.press("End")
    me.type("2}")
    assert "{icon: zap2}" in me.saved(file)


def test_each_tab_and_each_definition_shows_its_own_trial(visit, file):
    me, page = visit(file.parent, "#effects/burn")
    me.click("Run")
    expect(page.locator("#trial .verdict")).to_contain_text("burn ran")
    other, tab = visit(None, "#effects/chill")
    other.click("Run")
    expect(tab.locator("#trial .verdict")).to_contain_text("chill ran")
    page.get_by_text("Dummy gains burn").click()
    me.tab("Stats")
    expect(page.locator(".numbers summary", has_text="power")).to_have_text("power11")

    me.click("mend", role="link")
    expect(page.locator("#trial .verdict")).to_contain_text("mend ran")
    me.tab("Events")
    me.fill("heal", "8")
    expect(page.locator(".life", has_text="Dummy").locator(".now")).to_have_text("508")


def test_every_buff_has_a_lane(visit, write):
    effects = "".join(f"  e{number}: {{duration: {number + 1}}}\n" for number in range(9))
    applying = ", ".join(f"{{apply: e{number}}}" for number in range(9))
    me, page = visit(write(f"effects:\n{effects}  all: {{do: [{applying}]}}"), "#effects/all")
    me.click("Run")
    expect(page.locator(".lane.buff")).to_have_count(9)


@pytest.mark.parametrize("other", [b"effects: {a: {do: {apply: chill}}", b"# \xff\xfe\xfd"])
def test_deleting_warns_of_a_file_that_cannot_be_read(visit, write, file, other):
    write(other, "game/other.yaml")
    me, page = visit(file.parent, "#effects/chill")
    me.click("Delete")
    expect(page.locator("dialog")).to_contain_text("other.yaml could not be read")
    expect(page.locator("dialog")).not_to_contain_text("Nothing uses it")


@pytest.mark.parametrize(
    ("tab", "field", "value"), [("form", "cooldown", 9), ("events", "damage", 5), ("graph", "damage", 5)]
)
def test_each_click_on_add_a_level_adds_one(visit, file, tab, field, value):
    me, page = visit(file.parent, f"#abilities/zap/{tab}")
    me.box(field).hover()
    me.click(f"Give {field} by level")
    for _ in range(3):
        page.mouse.down(), page.mouse.up()
        me.wait()
    assert f"{field}: {[value] * 5}" in me.saved(file)


def test_one_click_takes_a_suggestion(visit, write):
    file = write(GAME.replace("cooldown: 9", "coldown: 9").replace("- damage", "- damge").replace("> 1", "> levl"))
    me, page = visit(file, "#abilities/zap")
    for name in ("cooldown", "damage", "level"):
        me.click(name, page.locator("#sheet"))
    assert me.saved(file) == GAME.replace("> 1", "> level")


def test_a_scenario_offers_the_defined_actors(visit, write):
    file = write(GAME + "scenarios:\n  duel:\n    actors:\n      orc: {}\n")
    me, _ = visit(file, "#scenarios/duel")
    for _ in range(2):
        me.box("Add to actors").click()
        me.pick("mage")
    assert me.saved(file).endswith("      orc: {}\n      mage: {is: mage}\n      mage_2: {is: mage}\n")


@pytest.mark.parametrize("name", ["game.yaml", "more.yaml"])
def test_defined_twice_leads_to_the_second_definition(visit, write, file, name):
    second = GAME.replace("actors:", "  burn: {}\nactors:") if name == "game.yaml" else "effects:\n  burn: {}\n"
    write(second, f"game/{name}")
    _, page = visit(file.parent)
    page.locator("#problems .listed").click()
    expect(page).to_have_url(re.compile(f"#file/{name}/{19 if name == 'game.yaml' else 2}$"))
