"""The table, search, the graph's keys and clipboard, the timeline, plots and starting points, in the browser."""

import pytest
from playwright.sync_api import expect

import buffkit

GAME = """\
pools: {mana: {max: 100}}
curves:
  growth: {1: 10, 5: 50}
abilities:
  # The first.
  zap:
    target: enemy
    cooldown: 9  # note
    cost: {mana: 10}
    do: {damage: [5, 8], tags: [fire]}
  bash:
    target: enemy
    cooldown: 12
    do:
      - damage: curve('growth', level)
      - {cue: thud}
      - {after: 1, do: {damage: 2}}
  beam: {target: enemy, cast_time: 1, channel: {duration: 2, period: 1}, on: {period: {damage: 3}}}
"""


@pytest.fixture
def file(write):
    return write(GAME, "game/game.yaml")


def column(page, name):
    index = page.locator(".headings .sort").all_inner_texts().index(name)
    return page.locator(f'.rows [data-column="{index}"]')


def test_a_table_is_sorted_filtered_and_edited_by_keyboard(visit, file):
    me, page = visit(file.parent)
    me.click("Table of abilities")
    expect(column(page, "damage on a dummy")).to_have_text(["5", "12", "6"])
    me.click("cooldown")
    me.click("cooldown")
    expect(column(page, "name")).to_have_text(["bash", "zap", "beam"])
    column(page, "cooldown").first.click()
    me.type("3", "Enter")
    me.press("F2")
    me.type("0", "Enter")
    me.type("7", "Escape")
    expect(column(page, "cooldown")).to_have_text(["3", "90", ""])

    me.click("Column")
    me.pick("tags")
    column(page, "tags").first.click()
    me.type("melee, loud")
    assert me.saved(file) == GAME.replace(": 9 ", ": 90 ").replace("12\n", "3\n    tags: [melee, loud]\n")
    me.fill("Filter", "cooldown > 5 fire")
    expect(column(page, "name")).to_have_text(["zap"])
    page.reload()
    me.wait()
    expect(column(page, "tags")).to_have_text(["", "melee, loud", ""])


def test_a_selection_is_changed_by_a_percentage_as_one_step(visit, file):
    me, page = visit(file.parent, "#table/abilities")
    column(page, "action damage").first.click()
    me.press("Shift+ArrowDown", "Shift+ArrowDown", "=")
    me.type("+50%", "Enter")
    expect(column(page, "action damage")).to_have_text(["[7.5, 12]", "curve('growth', level) * 1.5", "4.5"])
    expect(column(page, "damage on a dummy")).to_have_text(["7.5", "17", "9"])
    me.click("zap", page.locator(".grid"), "link")
    me.press("Ctrl+z")
    expect(page.locator('.cell[aria-selected="true"]')).to_have_count(3)
    assert me.saved(file) == GAME


def test_cells_go_to_a_spreadsheet_and_come_back(visit, file):
    me, page = visit(file.parent, "#table/abilities")
    me.press("Ctrl+a", "Ctrl+c")
    assert me.clipboard().startswith("zap\t")
    me.paste(me.clipboard())
    expect(page.locator(".toast")).to_contain_text("Changed 0 of")
    column(page, "cooldown").first.click()
    me.paste("1\r\n2.50\r\n3\r\n4\r\n")
    expect(page.locator(".toast.refusal")).to_contain_text("do not fit")
    me.paste("1\r\n2.50\r\n")
    me.paste('name\tcost.mana\ttitle\r\nbash\t4\t"A ""big""\tone"\r\n\t\t\r\n')
    added = """  bash:\n    title: "A \\"big\\"\\tone"\n    target: enemy\n    cooldown: 2.5\n    cost: {mana: 4}\n"""
    assert me.saved(file) == GAME.replace(": 9 ", ": 1 ").replace(
        "  bash:\n    target: enemy\n    cooldown: 12\n", added
    )


def test_search_finds_actions_and_formulas_and_shows_the_place(visit, file):
    me, page = visit(file.parent, "#abilities/beam")
    me.fill("Search", "growth")
    expect(page.locator("#browser a .name")).to_have_text(["bash", "growth"])
    me.fill("Search", "FIRE")
    expect(page.locator("#browser a")).to_have_text(["zaptags: [fire]"])
    page.locator("#browser a").click()
    expect(page.locator(".card.sought")).to_contain_text("fire")


def test_nodes_are_selected_copied_and_wired_by_keyboard_alone(visit, file):
    me, page = visit(file.parent, "#abilities/bash")
    names = page.locator(".node:not(.entry-point) > header > b")
    me.tab("Graph")
    me.press("ArrowRight", "ArrowRight", "ArrowRight", "Shift+ArrowRight", "Ctrl+c", "Ctrl+d")
    assert me.clipboard() == "- {cue: thud}\n- {after: 1, do: {damage: 2}}\n"
    expect(names).to_have_text(["damage", "cue", "after", "damage", "cue", "after", "damage"])
    me.press("Ctrl+x")
    assert me.saved(file) == GAME

    me.click("zap", role="link")
    page.locator(".canvas").focus()
    me.press("ArrowRight", "ArrowRight", "Ctrl+v")
    expect(page.locator(".node.selected")).to_have_count(2)
    me.press("a")
    me.type("heal", "Enter")
    me.type("4", "Escape")
    me.press("d", "c")
    me.type("do of after", "Enter")
    me.press("Enter", "End")
    me.type("0")
    pasted = "\n      - {damage: [5, 8], tags: [fire]}\n      - {cue: thud}\n      - after: 1\n"
    assert f"do:{pasted}        do:\n          - {{heal: 40}}\n          - {{damage: 2}}\n" in me.saved(file)


def test_several_nodes_are_boxed_moved_and_deleted(visit, file):
    me, page = visit(file.parent, "#abilities/bash/graph")
    first, last = (me.node(address).bounding_box() for address in ("do/0", "do/1"))
    page.keyboard.down("Shift")
    page.mouse.move(first["x"] + 20, first["y"] - 15)
    page.mouse.down()
    page.mouse.move(last["x"] + 20, last["y"] + 20, steps=3)
    page.mouse.up()
    page.keyboard.up("Shift")
    me.drag(me.node("do/0").locator("header b"), me.node("do/0").locator("header b"), 0, 300)
    assert me.node("do/1").bounding_box()["y"] == pytest.approx(last["y"] + 300, abs=2)
    me.press("Delete")
    expect(page.locator(".node > header > b")).to_have_text(["do", "after", "damage"])


def test_the_bars_of_a_timeline_are_dragged_and_stepped(visit, file):
    me, page = visit(file.parent, "#abilities/beam/timeline")
    cast, channel = me.box("cast time"), me.box("channel")
    second = (channel.bounding_box()["x"] - cast.bounding_box()["x"]) / 2
    me.drag(cast, cast, second / 2)
    expect(page.locator(".length")).to_have_text(["1.5 s", "0 s", "2 s", "0 s", "0 s"])
    second = (channel.bounding_box()["x"] - cast.bounding_box()["x"]) / 2
    me.drag(me.box("hold"), me.box("hold"), second / 2)
    me.box("recovery").focus()
    me.press("ArrowRight")
    expect(page.locator(".length")).to_have_text(["1.5 s", "0 s", "0.5 s", "2 s", "0.1 s", "0 s"])
    me.press("Ctrl+z", "Ctrl+z")
    channel.focus()
    me.press("Shift+ArrowRight", "ArrowLeft")
    me.click("bash", role="link")
    me.box("after cast: damage").focus()
    me.press("ArrowRight")
    changed = GAME.replace("time: 1,", "time: 1.5,").replace("duration: 2", "duration: 2.9")
    assert me.saved(file) == changed.replace("after: 1", "after: 1.1")


def test_the_field_shows_walls_facing_and_movement(visit, write):
    yard = "{walls: [[[5, -5], [5, 5]]], actors: {hero: {walk_speed: 2}}, steps: [{walk: [0, 1], from: hero}, wait: 1]}"
    me, page = visit(write(f"scenarios: {{yard: {yard}}}"))
    me.click("Run")
    expect(page.locator(".field .nose")).to_have_attribute("transform", "rotate(-90)")
    wall, hero, arrow, trail = (
        page.locator(f".field {each}").bounding_box() for each in (".wall", "circle", ".velocity", ".trail")
    )
    assert wall["x"] > hero["x"] + hero["width"]
    assert arrow["y"] < hero["y"] < trail["y"]


def test_a_macro_is_made_as_a_graph_with_a_hit_in_parts(visit, file):
    me, _ = visit(file.parent)
    me.create("macro", "sear")
    me.tab("Graph")
    me.press("ArrowRight", "a")
    me.type("damage", "Enter")
    me.click("Add a field to damage")
    me.pick("damage in parts")
    me.type("fire", "Enter")
    me.type("7")
    assert me.saved(file).endswith("macros:\n  sear:\n    do:\n      - {damage: {fire: 7}}\n")


def test_curves_and_values_by_level_are_plotted(visit, file):
    me, page = visit(file.parent, "#curves/growth")
    me.fill("5", "90")
    expect(page.locator(".plot .value")).to_have_text(["10", "90"])
    me.click("bash", page.locator("#browser"), "link")
    me.tab("Levels")
    expect(page.locator(".plot .value")).to_have_text(["10", "30", "50", "70", *["90"] * 6])


def test_a_definition_is_started_moved_to_a_new_file_and_discarded(visit, file):
    me, page = visit(file.parent)
    me.click("New area")
    me.box("Name").fill("halo")
    page.get_by_role("radio", name="Aura").check()
    me.click("Create")
    expect(me.box("aura")).to_have_value("halo")
    me.click("Timing")
    me.pick("linger")
    me.type("2")
    me.click("New file")
    me.type("spells/fire", "Enter")
    me.click("zap", role="link")
    me.click("Move to another file")
    me.click("Move")
    me.saved(file)
    assert (
        (file.parent / "spells/fire.yaml").read_text().endswith(GAME[GAME.index("abilities:") : GAME.index("  bash")])
    )
    assert buffkit.load(file.parent).names("effects") == ["halo"]

    me.fill("cooldown", "1")
    me.click("bash", role="link")
    me.fill("cooldown", "2")
    page.locator(".state").click()
    me.click("Discard the edits in game.yaml")
    expect(page.locator(".state")).to_have_text("Unsaved: spells/fire.yaml")
    expect(page.locator(".difference h3")).to_have_text(["spells/fire.yaml"])


def test_large_content_shows_an_error_at_once_and_its_consequences_after_a_pause(visit, write):
    effects = "".join(f"  e{number}: {{duration: 1, vars: {{v{number}: 1}}}}\n" for number in range(60))
    me, page = visit(write(f"effects:\n{effects}  user: {{do: {{apply: e0, with: {{v0: 2}}}}}}\n"), "#effects/e0")
    me.fill("duration", "levl")
    expect(page.locator(".row.wrong")).to_contain_text("unknown name 'levl'")
    me.click("level")
    me.click("Remove vars")
    expect(page.locator("#problems")).to_contain_text("effects.user.do.with.v0")
