import json
import re
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from designer import PATIENCE, status
from playwright.sync_api import expect

import buffkit

DUEL = """\
# The orcs stand close together.
scenarios:
  duel:
    actors:
      mage: {team: blue, abilities: [fireball]}
      orc: {team: red, position: [10, 0]}
      shaman: {team: red, position: [11, 1]}
    steps:
      - {use: fireball, from: mage, to: orc}
      - {use: fireball, from: mage, to: orc}
      - wait: 2.5
      - expect: {orc.health: 54, shaman.health: 54, "stacks_of(shaman, 'burn')": 2}
"""
GAME = """\
effects:
  burn:
    title: <img src=x onerror=alert(1)>
    description: <script>alert(2)</script>
    tags: [debuff.fire]
    duration: 4
    period: 1
    on:
      period:
        - damage: 5
        - heal: 1
        - {if: stacks > 1, do: []}
  <b>/#%bold: {do: {apply: burn}}
"""


def test_a_fireball_is_built_run_and_saved(visit, write, command):
    folder = write(DUEL, "game/game.yaml").parent
    me, page = visit(folder)
    expect(page.locator(".row.wrong")).to_contain_text("unknown ability 'fireball'")
    expect(page.locator("#problems")).to_have_text("3 errors")

    me.create("effect", "burn")
    for field, text in (("duration", "4"), ("period", "1")):
        me.click(f"Add {field}")
        me.type(text)
    me.click("Add merge")
    me.click("Add merge.max_stacks")
    me.type("3")
    me.tab("Events")
    me.click("Add event")
    me.pick("period")
    me.click("Add an action to on period do")
    me.pick("damage")
    me.type("3 * stack")
    expect(me.node("on period/0").locator(".row.wrong .problem")).to_contain_text("did you mean 'stacks'?")
    me.pick("stacks")
    expect(page.locator("#sheet .problem")).to_have_count(0)

    me.create("area", "blast")
    me.tab("Graph")
    me.click("Add event")
    me.pick("do")
    me.drop_verb("damage")
    me.type("20")
    me.click("Give damage by level")
    me.type("30")
    me.drag(me.port("From do do"), me.port("Into loose 0/0"))
    me.drag(me.port("From do/0 next"), page.locator(".canvas"), 200, -100)
    me.pick("apply")
    me.node("do/1").get_by_label("apply", exact=True).click()
    me.pick("burn")

    me.create("projectile", "fireball")
    me.tab("Graph")
    me.click("Add event")
    me.pick("hit")
    me.click("area")
    me.type("blast")

    me.create("ability", "fireball")
    me.click("Add target")
    page.get_by_label("target", exact=True).select_option("enemy")
    me.wait()
    me.tab("Events")
    me.click("Add event")
    me.pick("cast")
    me.click("Add an action to on cast do")
    me.type("launch", "Enter")
    me.type("fireball")
    expect(page.locator("#problems")).to_have_text("No problems")

    me.click("blast", role="link")
    me.tab("Graph")
    me.click("Run")
    expect(page.locator("#trial .verdict")).to_contain_text("duel passed")
    expect(page.locator(".node.ran .runs")).to_have_text(["×2"] * 3)
    page.get_by_text("shaman takes 6 from mage's burn").click()
    expect(page.locator(".why")).to_contain_text("because damage 3 * stacks")
    me.drag(page.get_by_label("Time", exact=True), page.get_by_label("Time", exact=True), -70)
    expect(page.locator(".field .shot")).to_have_count(2)
    me.tab("Stats")
    page.locator(".numbers summary", has_text="max_health").click()
    expect(page.get_by_text("shaman's max_health is 100")).to_be_visible()

    assert (folder / "game.yaml").read_text() == DUEL
    expect(page.locator(".state")).to_contain_text("Unsaved")
    me.click("Save")
    expect(page.locator(".state")).to_have_text("All saved")
    assert (folder / "game.yaml").read_text().startswith(DUEL)
    assert "damage: [20, 30]" in (folder / "game.yaml").read_text()
    result = command("test", folder)
    assert (result.code, result.out.splitlines()[-1]) == (0, "1 passed, 0 failed")


def test_actions_are_dragged_cut_and_deleted(visit, write):
    file = write(GAME, "game/game.yaml")
    me, page = visit(file.parent, "#effects/burn/events")
    names = page.locator(".card:not(.entry-point) > header > b")
    me.drag(
        me.node("on period/0").locator("> header > b"), page.locator('.gap[data-source="on period/2"][data-port="do"]')
    )
    expect(me.node("on period/1/do/0")).to_contain_text("damage")
    me.click("Move heal down")
    expect(names).to_have_text(["if", "damage", "heal"])

    me.tab("Graph")
    me.drag(me.port("From on period/1 next"), me.port("Into on period/0"))
    expect(page.locator(".toast")).to_contain_text("That would be a circle")
    me.drag(me.port("Into on period/1"), page.locator(".canvas"), 0, 150)
    me.drag(me.port("From on period/0 else"), me.node("loose 0/0"))
    me.drag(me.node("on period/0/else/0").locator("header b"), page.locator(".canvas"), -200, 150)
    moved = me.node("on period/0/else/0").get_attribute("style")
    me.node("on period/0/do/0").locator("header b").click()
    page.keyboard.press("Delete")
    expect(names).to_have_text(["if", "heal"])
    page.keyboard.press("ControlOrMeta+z")
    expect(names).to_have_text(["if", "damage", "heal"])
    page.keyboard.press("ControlOrMeta+s")
    me.wait()
    page.reload()
    expect(me.node("on period/0/else/0")).to_have_attribute("style", moved)
    assert (
        buffkit.load(file).digest
        == buffkit.load(
            write(
                GAME.replace("        - damage: 5\n        - heal: 1\n", "").replace(
                    "do: []", "do: {damage: 5}, else: {heal: 1}"
                )
            )
        ).digest
    )


def test_browsing_renaming_and_reloading_with_names_that_look_like_markup(visit, write):
    file = write(GAME, "game/game.yaml")
    me, page = visit(file.parent)
    me.click("Run")
    expect(page.locator(".log")).to_contain_text("Dummy gains <img src=x onerror=alert(1)>")
    me.click("<b>/#%bold", page.locator(".users"), "link")
    expect(page.locator("h1")).to_have_text("<b>/#%bold")
    me.click("Tags")
    me.pick("debuff")
    expect(page.locator("#browser a")).to_have_count(1)
    me.click("Stop filtering by debuff")
    me.fill("Search", "alert(2)")
    page.locator("#browser a").click()
    me.wait()
    me.click("Delete")
    expect(page.locator("dialog")).to_contain_text("It is used by 1 definition")
    me.click("Cancel")
    me.click("Rename")
    me.type("blaze", "Enter")
    expect(page.locator("h1")).to_have_text("blaze")

    page.get_by_label("duration", exact=True).click()
    page.keyboard.type("2")
    page.reload()
    expect(page.get_by_label("duration", exact=True)).to_have_value("42")
    me.tab("Text")
    expect(page.locator(".added")).to_have_text(
        ["+  blaze:", "+    duration: 42", "+  <b>/#%bold: {do: {apply: blaze}}"]
    )
    assert page.locator("img, body script").count() == 0

    file.write_text(GAME + "  oops: [\n")
    me.click("Save")
    expect(page.locator("#alerts")).to_contain_text("game.yaml was changed on disk")
    me.click("Take the version on disk")
    page.locator("#problems .listed").click()
    me.wait()
    expect(page.get_by_label("Text of game.yaml")).to_be_focused()
    page.keyboard.press("ControlOrMeta+End")
    me.type("]")
    expect(page.locator("#problems")).to_contain_text("expected a map with the fields of an effect")


def test_typing_is_not_lost_to_another_tab_or_to_a_change_on_disk(visit, write):
    file = write(GAME, "game/game.yaml")
    me, page = visit(file.parent)
    me.look_at_the_disk_only_when_told()
    me.elsewhere("create", section="effects", to="chill")
    me.fill("duration", "9")
    me.elsewhere("type", section="effects", name="burn", path=["period"], text="2")
    me.fill("period", "3")
    expect(page.locator("#alerts")).to_contain_text("3 did not go into period in burn: it was changed elsewhere")
    expect(page.get_by_label("period", exact=True)).to_have_value("2")

    file.write_text("# Theirs.\n" + GAME)
    me.click("Save")
    me.click("Compare")
    expect(page.locator(".difference", has_text="as changed on disk")).to_contain_text("+# Theirs.")
    me.click("Keep both")
    me.click("Save")
    mine = GAME.replace("duration: 4", "duration: 9").replace("period: 1", "period: 2")
    assert file.read_text() == f"# Theirs.\n{mine}  chill: {{}}\n"


def test_keys_typed_in_a_file_while_it_is_saved_all_arrive(visit, write):
    file = write(GAME, "game/game.yaml")
    me, page = visit(file.parent, "#file/game.yaml")
    box = page.get_by_label("Text of game.yaml")
    expect(box).to_be_focused()
    page.keyboard.type("# One")
    page.keyboard.press("ControlOrMeta+s")
    page.keyboard.type(" and two.\n", delay=20)
    me.click("Save")
    assert file.read_text() == "# One and two.\n" + GAME
    me.click("Undo")
    expect(box).to_have_value("# One" + GAME)
    me.click("Redo")
    file.write_text(GAME)
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(box).to_have_value(GAME)


def test_only_its_own_page_is_answered(serve, write):
    file = write(GAME)
    url = serve(file)
    port, as_json = urlsplit(url).port, {"Content_Type": "application/json"}
    assert status(url) == status(url, Host=f"localhost:{port}", Origin=f"http://localhost:{port}") == 200
    wipe = json.dumps({"file": file.name, "text": ""})
    foreign = [
        *({"Host": host} for host in ("evil.example", f"evil.example:{port}", f"127.0.0.1.evil.example:{port}", "")),
        *({"Origin": origin} for origin in ("http://evil.example", "null", f"http://127.0.0.1:{port + 1}")),
    ]
    for headers in foreign:
        assert status(url, **headers) == status(url, "OPTIONS", **headers) == 403
        assert status(url, "POST", "/api/retype", wipe, **as_json, **headers) == 403
    assert status(url, "POST", "/api/retype", wipe, Content_Type="text/plain") == 415
    assert status(url, "POST", "/api/save", "[", **as_json) == 400
    assert status(url, path="/../session.py") == status(url, path="/api/save") == 404
    assert status(url, "POST", "/api/save", "{}", **as_json) == 200
    assert file.read_text() == GAME


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_the_command_edits_a_copy_of_the_demo_and_warns_before_dropping_edits(tmp_path, monkeypatch, command):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    arguments = [sys.executable, "-m", "buffkit", "edit", "--port", "0", "--no-browser"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process, ExitStack() as stack:
        stack.callback(process.terminate)
        url = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
        process.stdout.readline()
        [copy] = tmp_path.glob("*/demo.yaml")
        assert copy.read_bytes() == (Path(buffkit.__file__).parent / "samples" / "demo.yaml").read_bytes()
        taken = command("edit", copy, "--port", urlsplit(url).port, "--no-browser")
        assert (taken.code, "cannot listen" in taken.text) == (1, True)
        edit = json.dumps({"section": "stats", "to": "luck"})
        assert status(url, "POST", "/api/create", edit, Content_Type="application/json") == 200
        process.send_signal(signal.SIGINT)
        assert "unsaved edits in demo.yaml" in process.stdout.readline()
        assert status(url) == 200
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 0
    assert list(tmp_path.iterdir()) == []
    assert command("edit", tmp_path / "nowhere").code == 2
