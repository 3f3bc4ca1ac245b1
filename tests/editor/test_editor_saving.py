import codecs
import json
import os
import random
import re
import shutil
from pathlib import Path

import pytest
from editing import RULINGS, Editor, some_rulings

import buffkit
from buffkit.editor.edits.definitions import graph_of
from buffkit.editor.text.patching import read_documents, rewrite
from buffkit.editor.text.refusal import RefusedError

GAME = """\
# Fire.
stats: {power: 10}   # everyone's

effects:
  # It stacks.
  burn:
    tags: [ debuff.fire ]
    duration: 4        # seconds
    merge: true
    # The snapshot.
    vars: {heat: '0.5 * caster.power'}
    on:
      period: {damage: heat,   tags: [fire]}  # each tick

  chill: {duration: 2}
  combo:
    do:
      # First the hit,
      - damage: 5   # small
      # then the fire.
      - apply: burn
        stacks: 2
# The end.
"""


@pytest.fixture
def editor(write):
    editor = Editor(write(GAME, "game/game.yaml").parent)
    editor.open("effects", "burn")
    return editor


@pytest.mark.parametrize(
    ("name", "command", "details", "old", "new"),
    [
        ("burn", "type", {"path": ["duration"], "text": "6"}, "4        #", "6        #"),
        ("burn", "type", {"path": ["vars", "heat"], "text": "max(1, 2)"}, "0.5 * caster.power", "max(1, 2)"),
        ("burn", "type", {"path": ["merge", "max_stacks"], "text": "3"}, "true", "{max_stacks: 3}"),
        ("burn", "type", {"path": ["period"], "text": "1"}, "    on:\n", "    period: 1\n    on:\n"),
        ("burn", "add", {"path": ["duration"]}, "4        #", "[4, 4]        #"),
        ("burn", "add", {"path": ["tags"], "text": "dot"}, "fire ]", "fire, dot ]"),
        ("burn", "remove", {"path": ["vars"]}, "    vars: {heat: '0.5 * caster.power'}\n", ""),
        ("burn", "type", {"node": "on period/0", "path": ["damage"], "text": "min(a, b)"}, "heat,  ", '"min(a, b)",  '),
        (
            "burn",
            "add_action",
            {"verb": "heal", "source": "on period/0", "port": "next"},
            " {damage: heat,   tags: [fire]}  # each tick\n",
            "\n        - {damage: heat,   tags: [fire]}  # each tick\n        - {heal: 1}\n",
        ),
        ("chill", "type", {"path": ["title"], "text": "No: 1"}, "{duration: 2}", '{title: "No: 1", duration: 2}'),
        ("chill", "delete", {}, "  chill: {duration: 2}\n", ""),
        ("chill", "duplicate", {"to": "冰"}, "  combo:", "  冰: {duration: 2}\n  combo:"),
        ("chill", "create", {"section": "stats", "to": "speed"}, "10}", "10, speed: 0}"),
        ("chill", "create", {"section": "areas", "to": "pit"}, "end.\n", "end.\n\nareas:\n  pit:\n    radius: 3\n"),
        (
            "combo",
            "move_action",
            {"node": "do/1", "source": "do", "port": "do"},
            GAME[GAME.index("      # First") : GAME.index("# The end")],
            "      # then the fire.\n      - apply: burn\n        stacks: 2\n"
            "      # First the hit,\n      - damage: 5   # small\n",
        ),
    ],
)
def test_the_difference_is_only_the_change(editor, name, command, details, old, new):
    editor.open("effects", name)
    editor.do(command, **details)
    assert editor.saved("game.yaml") == GAME.replace(old, new)


def test_a_nested_action_takes_its_comment_along(editor):
    editor.open("effects", "combo")
    editor.do("add_action", verb="after", source="do/1", port="next")
    editor.do("move_action", node="do/0", source="do/2", port="do")
    text = editor.saved("game.yaml")
    assert "      - after: 1\n        do:\n          - damage: 5   # small\n" in text
    assert "# First the hit," in text


def test_comments_outlast_a_handlers_change_of_form(write):
    text = "effects:\n  e:\n    on:\n      died:  # one\n"
    text += "        # two\n        - heal: 1  # three\n        # four\n        - cue: a\n"
    editor = Editor(write(text))
    editor.open("effects", "e")
    editor.type("2", "order", node="on died")
    assert re.findall(r"# (\w+)", editor.saved()) == ["one", "two", "three", "four"]
    editor.do("remove", path=["order"], node="on died")
    assert editor.saved() == text


def test_any_ruling_goes_through_the_graph_and_is_saved_without_a_byte_altered(tmp_path):
    for ruling in RULINGS:
        copy = Path(shutil.copy(ruling, tmp_path / "copy.yaml"))
        editor = Editor(copy)
        for definition in editor.definitions():
            if editor.open(*definition)["graph"]:
                graph = graph_of(editor.session.workspace, editor.session.workspace.survey.find(*definition))
                assert repr(graph.to_value()) == repr(editor.value or {}), (ruling, definition)
                editor.do("tidy")
        assert editor.status["undo"] == "", ruling
        assert editor.do("save")["status"]["unsaved"] == []
        assert copy.read_bytes() == ruling.read_bytes()
        assert list(tmp_path.iterdir()) == [copy]


def changed(value, chance):
    """The value with one change somewhere in it."""
    junk = [1.5, "a, b", "x: y", "", "no", "10", "#", "l\nm", "甲", None, [], {}, [1, {"a": [2]}], {"k": {"j": [{}]}}]
    if not isinstance(value, (dict, list)) or not value or chance.random() < 0.08:
        return chance.choice([*junk, [value], {"do": value}])
    pairs = list(value.items() if isinstance(value, dict) else enumerate(value))
    index, roll = chance.randrange(len(pairs)), chance.random()
    if roll < 0.7:
        pairs[index] = (pairs[index][0], changed(pairs[index][1], chance))
    elif roll < 0.78:
        del pairs[index]
    elif roll < 0.86:
        pairs.insert(index + chance.randrange(2), (f"new {chance.random()}", chance.choice(junk)))
    elif roll < 0.93:
        pairs[index] = (f"[{chance.random()}]", pairs[index][1])
    else:
        pairs.insert(chance.randrange(len(pairs)), pairs.pop(index))
    return dict(pairs) if isinstance(value, dict) else [item for _, item in pairs]


@pytest.mark.parametrize("ruling", **some_rulings(4))
@pytest.mark.parametrize("file", ["game.yaml", "game.json"])
def test_a_patched_text_says_what_was_asked(ruling, file):
    chance = random.Random(ruling.name)
    text = ruling.read_text(encoding="utf-8")
    data = read_documents("game.yaml", text, [])[0].data
    text = json.dumps(data, indent="\t") if file == "game.json" else text
    for _ in range(6):
        section = chance.choice(list(data))
        data = {**data, section: changed(data[section], chance)}
        try:
            text = rewrite(file, text, 0, lambda _, wanted=data: wanted)
        except RefusedError as refusal:
            # No alias can be moved above its anchor.
            assert "has no anchor before it" in str(refusal)
            return
        assert repr(read_documents(file, text, [])[0].data) == repr(data)


@pytest.mark.parametrize(
    "store",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\n", 9).encode(),
        lambda text: codecs.BOM_UTF8 + text.rstrip().encode(),
        lambda text: codecs.BOM_UTF16_BE + text.replace("\n", "\r").encode("utf-16-be"),
        lambda text: text.encode("utf-16-le"),
    ],
)
def test_a_file_keeps_its_encoding_and_line_ends(write, store):
    editor = Editor(write(store(GAME)))
    editor.open("effects", "chill")
    editor.type("3", "duration")
    editor.do("save")
    assert editor.path.read_bytes() == store(GAME.replace("duration: 2", "duration: 3"))


def test_json_stays_json(write):
    text = '{\n\t"effects": {\n\t\t"burn": {\n\t\t\t"duration": 4.0\n\t\t}\n\t}\n}'
    editor = Editor(write(text.encode(), "game.json"))
    editor.open("effects", "burn")
    editor.type("10%", "period")
    assert editor.saved() == text.replace("4.0", '4.0,\n\t\t\t"period": "10%"')


def test_aliases_go_on_following_their_anchor(write):
    text = "effects:\n  a: &base {duration: 4, period: 1}\n  b: *base\n  c:\n    <<: *base\n    title: C\n"
    editor = Editor(write(text))
    editor.open("effects", "a")
    editor.type("5", "duration")
    editor.do("delete")
    assert (
        editor.saved()
        == "effects:\n  b: {duration: 5, period: 1}\n  c:\n    <<: {duration: 5, period: 1}\n    title: C\n"
    )
    editor.do("undo")
    editor.open("effects", "c")
    editor.type("2", "period")
    assert editor.saved() == text.replace("4", "5") + "    period: 2\n"
    editor.open("effects", "b")
    editor.type("3", "period")
    assert "  b:\n    duration: 5\n    period: 3\n" in editor.saved()


def test_undo_and_redo_go_by_runs_of_typing_and_past_a_save(editor):
    for text in ("1", "12", "12.5"):
        editor.do("type", path=["duration"], text=text, run="one visit")
    editor.do("rename", to="blaze")
    editor.do("save")
    editor.do("undo")
    assert editor.status["unsaved"] == ["game.yaml"]
    assert "+  burn:" in editor.do("changes")["changes"]["game.yaml"]
    editor.do("undo")
    assert editor.saved("game.yaml") == GAME
    editor.do("redo")
    assert "duration: 12.5 " in editor.saved("game.yaml")


@pytest.mark.parametrize("mine", [True, False])
def test_a_file_that_changed_on_disk_is_never_overwritten_unasked(editor, mine):
    file = editor.path / "game.yaml"
    editor.type("6", "duration")
    before = file.stat()
    file.write_text(GAME.replace("Fire", "Heat"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "changed on disk" in editor.refusal("save")
    assert editor.status["conflicts"] == ["game.yaml"]
    assert "Heat" in file.read_text()
    editor.do("settle", file="game.yaml", mine=mine)
    assert editor.saved("game.yaml") == (GAME.replace("4 ", "6 ") if mine else GAME.replace("Fire", "Heat"))


def test_edits_here_and_on_disk_are_compared_and_both_kept(editor, write):
    editor.type("6", "duration")
    theirs = GAME.replace("merge: true", "merge: false")
    file = write(theirs.replace("\n", "\r\n").encode(), "game/game.yaml")
    editor.do("refresh")
    assert "+    merge: false" in editor.do("changes")["onDisk"]["game.yaml"]
    editor.do("keep_both", file="game.yaml")
    editor.do("save")
    assert file.read_bytes() == theirs.replace("4 ", "6 ").replace("\n", "\r\n").encode()


@pytest.mark.parametrize("command", ["settle", "keep_both"])
def test_undoing_the_end_of_a_conflict_brings_the_conflict_back(editor, write, command):
    editor.type("6", "duration")
    write(GAME.replace("Fire", "Heat"), "game/game.yaml")
    editor.do("refresh")
    editor.do(command, file="game.yaml")
    editor.do("undo")
    assert "changed on disk" in editor.refusal("save")
    assert editor.do("redo")["status"]["conflicts"] == []
    editor.do("undo")
    editor.do("keep_both", file="game.yaml")
    assert editor.saved("game.yaml") == GAME.replace("Fire", "Heat").replace("4 ", "6 ")


@pytest.mark.parametrize("whole_folder", [True, False])
def test_two_designers_positions_are_both_kept(write, whole_folder):
    file = write(GAME, "game/game.yaml")
    mine, theirs = (Editor(file.parent if whole_folder else file) for _ in range(2))
    theirs.open("effects", "combo")
    theirs.do("place", node="do/0", position=[3, 4])
    theirs.do("save")
    mine.open("effects", "burn")
    mine.do("place", node="on period/0", position=[1, 2])
    mine.type("6", "duration")
    [clashing] = mine.do("refresh")["status"]["conflicts"]
    mine.do("keep_both", file=clashing)
    assert "duration: 6 " in mine.saved("game.yaml" if whole_folder else None)
    assert sorted(Editor(mine.path).session.workspace.now.layouts) == ["effects/burn", "effects/combo"]


@pytest.mark.parametrize("theirs", [GAME.replace("4 ", "5 ").encode(), b"\xff\x00\xfe\x80\x80", None])
def test_edits_that_cannot_be_joined_with_the_disk_can_still_be_saved(editor, theirs):
    file = editor.path / "game.yaml"
    editor.type("6", "duration")
    file.unlink() if theirs is None else file.write_bytes(theirs)
    editor.do("refresh")
    assert "version" in editor.refusal("keep_both", file="game.yaml")
    editor.do("settle", file="game.yaml", mine=True)
    assert editor.saved("game.yaml") == GAME.replace("4 ", "6 ")


def test_files_without_edits_follow_the_disk(editor, write):
    editor.type("6", "duration")
    other = write("effects: {stun: {}}", "game/more/stun.yml")
    editor.do("refresh")
    assert ("effects", "stun") in editor.definitions()
    editor.do("undo")
    assert ("effects", "stun") in editor.definitions()
    assert editor.status["unsaved"] == []
    other.unlink()
    write(GAME.replace("chill", "frost"), "game/game.yaml")
    editor.do("refresh")
    assert [name for _, name in editor.definitions()] == ["power", "burn", "frost", "combo"]
    editor.do("redo")
    assert editor.saved("game.yaml") == GAME.replace("chill", "frost").replace("4 ", "6 ")


def test_an_edit_from_a_page_that_is_behind_is_refused(editor):
    seen = editor.answer["seen"]
    editor.type("6", "duration")
    assert "elsewhere" in editor.refusal("remove", path=["tags", 0], seen=seen, page="another")


def test_a_page_that_is_behind_still_edits_what_has_not_changed(editor, write):
    revision, seen = editor.status["revision"], editor.answer["seen"]
    other = write("effects: {stun: {}}", "game/more.yaml")
    editor.open("effects", "chill")
    editor.type("3", "duration")
    editor.open("effects", "burn")
    editor.do("type", path=["duration"], text="6", revision=revision, seen=seen)
    assert "elsewhere" in editor.refusal("undo", revision=revision)
    editor.do("save", revision=revision)
    assert editor.saved("game.yaml") == GAME.replace("4 ", "6 ").replace("duration: 2", "duration: 3")

    editor.opened = {}
    editor.do("refresh")
    seen = editor.do("file", file="more.yaml")["seen"]
    other.write_text("effects: {daze: {}}")
    editor.do("refresh")
    assert "elsewhere" in editor.refusal("retype", file="more.yaml", text="effects: {stun: {}} #", seen=seen)


def test_a_failed_write_keeps_the_file_and_the_edits(editor, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    editor.type("6", "duration")
    monkeypatch.setattr(os, "fsync", fail)
    assert "No space left" in editor.refusal("save")
    assert [(file.name, file.read_text()) for file in editor.path.iterdir()] == [("game.yaml", GAME)]
    assert editor.status["unsaved"] == ["game.yaml"]


def test_nothing_outside_the_path_is_read_or_written(write, tmp_path):
    secret = write("effects: {secret: {}}", "outside/secret.yaml")
    write("name\nhidden\n", "outside/effects.csv")
    folder = write("effects: {burn: {do: cancel}}\ntables: {../outside/effects.csv: effects}", "game/game.yaml").parent
    (folder / "link.yaml").symlink_to(secret)
    (folder / "all").symlink_to(secret.parent)
    (folder / ".buffkit").symlink_to(secret.parent)
    editor = Editor(folder)
    assert editor.definitions() == [("effects", "burn")]
    assert sum("leads out" in problem["message"] for problem in editor.status["problems"]) == 3
    for file in ("link.yaml", "../outside/secret.yaml", str(secret), "../new.yaml"):
        assert editor.do("file", file=file)["text"] is None
        assert "not a YAML" in editor.refusal("retype", file=file, text="")
        assert "not a YAML" in editor.refusal("create", section="effects", to="x", file=file)
    editor.open("effects", "burn")
    editor.do("place", node="do", position=[1, 2])
    assert "leads out" in editor.refusal("save")
    assert sorted(file.name for file in secret.parent.iterdir()) == ["effects.csv", "secret.yaml"]


def test_content_with_errors_opens_and_is_mended(write):
    write("effects:\n  burn: {duration: 4\n", "game/a.yaml")
    write(b"# \xff\xfe\xfd", "game/c.yaml")
    editor = Editor(write("effects:\n\n  stun:\n    durration: 2\n    on: 5\n", "game/b.yaml").parent)
    assert [problem["position"] for problem in editor.status["problems"]] == [
        *("a.yaml:3:1", "b.yaml:4:5", "b.yaml:5:5", "c.yaml:1:3")
    ]
    (editor.path / "c.yaml").unlink()
    editor.do("refresh")
    editor.do("retype", file="a.yaml", text="effects:\n  burn: {duration: 4}\n")
    assert [problem["at"] for problem in editor.open("effects", "stun")["problems"]] == ["durration", "on"]
    editor.do("remove", path=["durration"])
    editor.do("remove", path=["on"])
    editor.do("save")
    assert buffkit.load(editor.path).names("effects") == ["burn", "stun"]


def test_an_empty_folder_gets_its_first_file(tmp_path):
    editor = Editor(tmp_path)
    editor.do("create", section="effects", to="burn")
    editor.type("4", "duration")
    assert editor.saved("content.yaml") == "effects:\n  burn:\n    duration: 4\n"


def test_a_row_of_a_spreadsheet_is_read_only_with_its_cell(write):
    write("abilities: {zap: {do: {apply: burn}}}\nstats: {power: 1}\n", "game/game.yaml")
    table = write("name,duration\nstun,1\nburn,caster.power\n", "game/effects.csv")
    editor = Editor(table.parent)
    view = editor.open("effects", "burn")
    assert (view["table"], view["position"], view["userCount"]) == (True, "effects.csv:A3", 1)
    assert "effects.csv:A3" in editor.refusal("type", path=["duration"], text="2")
    assert "effects.csv:A3" in editor.refusal("delete")
    editor.do("duplicate", to="blaze")
    assert "blaze:\n    duration: caster.power" in editor.saved("game.yaml")
    editor.open("stats", "power")
    assert "effects.csv:A3" in editor.refusal("rename", to="might")
    table.write_text("name,duration\nburn,0\n")
    assert [problem["position"] for problem in editor.do("refresh")["status"]["problems"]] == ["effects.csv:B2"]
