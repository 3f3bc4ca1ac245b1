"""`buffkit export` writes tables that load back as the same content."""

import csv
import json
import random
from pathlib import Path

import openpyxl
import pytest
from generating import Author, Fight, seeds
from ruling_files import VALID, name_of

import buffkit

SEEDS = seeds(5)
DEMO = Path(buffkit.__file__).parent / "samples" / "demo.yaml"
FORMS = pytest.mark.parametrize("form", ["balance.xlsx", "folder"])


@pytest.fixture
def export(command, write, tmp_path):
    def export(source, form):
        path = source if isinstance(source, Path) else write(json.dumps(source), "source.json")
        result = command("export", path, "-o", tmp_path / form)
        assert result.code == 0, result.text
        assert buffkit.load(tmp_path / form).digest == buffkit.load(path).digest
        return tmp_path / form

    return export


@FORMS
@pytest.mark.parametrize("seed", SEEDS)
def test_generated_content_plays_the_same_after_export(export, seed, form):
    data = Author(seed).content()
    before, after = (Fight(seed, buffkit.load(source)).play(moves=10) for source in (data, export(data, form)))
    assert (after.trace, after.picture()) == (before.trace, before.picture())


@pytest.mark.parametrize("path", [*VALID, DEMO], ids=name_of)
def test_a_ruling_holds_after_export(command, tmp_path, path):
    # Both forms share all but their files, so each ruling takes one.
    output = tmp_path / ("balance.xlsx" if len(path.name) % 3 == 0 else "folder")
    assert command("export", path, "-o", output).code == 0
    result = command("test", output)
    assert (result.code, "1 passed" in result.out or "scenarios passed" in result.out) == (0, True), result.text


AWKWARD = [
    *(
        "=1+1",
        "+x",
        "-x",
        "@x",
        "'=x",
        "'",
        '"',
        '"x"',
        "#x",
        "#REF!",
        " x",
        "x ",
        "",
        "a|b",
        "a,b",
        "a;b",
        "a\tb",
        "a\nb",
    ),
    *(
        "a\r\nb",
        "\x01",
        "007",
        "1.0",
        "1,5",
        "1.125",
        "1e3",
        "20%",
        "１２",
        "TRUE",
        "yes",
        "null",
        "是",
        "[x]",
        "x: y",
        "(",
        ")",
    ),
    *(
        "name",
        "名称",
        "string",
        "c",
        "Total",
        "(rest)",
        "a.b",
        "_x000D_",
        "_x005F_",
        "e\u0301",
        "😀",
        "```",
        "2026-05-01",
        "<<",
    ),
]
VALUES = [
    None,
    True,
    0,
    -1,
    0.1 + 0.2,
    1e-9,
    1e22,
    2**63 + 1,
    1.125,
    float("inf"),
    float("-inf"),
    [],
    {},
    [1],
    ["a", "b"],
]


@FORMS
@pytest.mark.parametrize("seed", SEEDS)
def test_awkward_names_texts_and_values_come_back_as_they_were(export, seed, form):
    chance = random.Random(seed)

    def anything(depth=0):
        if depth < 2 and chance.random() < 0.4:
            return {chance.choice(AWKWARD): anything(depth + 1) for _ in range(2)}
        return chance.choice(chance.choice([AWKWARD, VALUES]))

    def effect():
        fields = {
            "title": chance.choice(AWKWARD),
            "description": chance.choice(AWKWARD),
            "meta": anything(),
            "tags": chance.sample(["a|b", "#x", "=x", "1", "it's", "[x]", "x: y", "007"], chance.randint(0, 2)),
            "vars": {
                name: chance.choice(["-level", "'-'", [1], "-5%", 1 / 3, None]) for name in chance.sample("abA", 2)
            },
        }
        return {key: value for key, value in fields.items() if chance.random() < 0.6}

    effects = {name: effect() for name in chance.sample([name for name in AWKWARD if name.strip()], 20)}
    data = {
        "effects": effects,
        "rules": [*list(effects)[:2], *list(effects)[:2]],
        "curves": {"c": {"-1": 1, "+2": "-5%", "0.5": 1.125, "title": "=x"}},
        "events": {"e": {"name": "x", "Name": 1, "rest": True, "kind": "'1,5'"}},
        "lookups": {"l": {"default": "1,5", "rows": {"0.5": {"a": "20%"}, "name": 1.125}}},
    }
    before, after = buffkit.load(data), buffkit.load(export(data, form))
    assert after.names("effects") == list(effects)
    assert [after.info("effects", name) for name in effects] == [before.info("effects", name) for name in effects]


FORMULA_LIKE = ["=SUM(A1)", "+1 armour", "-2 speed", "@home"]
LOOKS_LIKE_FORMULAS = {"effects": {text: {"title": text, "vars": {"x": "-level"}} for text in FORMULA_LIKE}}


def test_text_stays_text_in_a_workbook_with_widths_and_a_frozen_header(export):
    sheet = openpyxl.load_workbook(export(LOOKS_LIKE_FORMULAS, "balance.xlsx"))["Effects"]
    assert list(sheet.values) == [("name", "title", "vars.x"), *((text, text, "-level") for text in FORMULA_LIKE)]
    assert {(cell.data_type, bool(cell.quotePrefix)) for row in sheet["A2:C5"] for cell in row} == {("s", True)}
    assert sheet.freeze_panes == "B2"
    assert sheet.column_dimensions["B"].width > len("+1 armour")


def test_text_stays_text_in_csv(export):
    with (export(LOOKS_LIKE_FORMULAS, "folder") / "effects.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1:] == [[f"'{text}", f"'{text}", "'-level"] for text in FORMULA_LIKE]


@FORMS
def test_content_too_long_for_a_cell_or_too_wide_for_a_sheet_still_fits(export, command, form):
    steps = [{"damage": "0.1" + " + 0" * 60, "to": "orc"}] * 150 + [{"expect": {"orc.health": 85}}]
    effects = {f"e{number}": {"vars": {f"v{number}": number}} for number in range(100)}
    path = export({"effects": effects, "scenarios": {"long": {"actors": {"orc": None}, "steps": steps}}}, form)
    assert "1 passed" in command("test", path).out
    if form == "folder":
        assert (path / "effects.csv").read_text(encoding="utf-8-sig").startswith("name,vars\ne0,{v0: 0}\n")


@FORMS
def test_empty_content_exports(export, form):
    assert buffkit.load(export({}, form)).names("effects") == []


def test_one_section_can_be_written_alone(command, tmp_path):
    result = command("export", DEMO, "-o", tmp_path / "out" / "Stats.tsv")
    assert "leaves out pools, effects" in result.text
    assert "power" in buffkit.load(tmp_path / "out").names("stats")


def test_export_loses_nothing_and_says_what_would_go_wrong(command, write, tmp_path):
    table = write("name,#why\na,because", "game/effects.csv")
    for output in (table, table.parent, tmp_path / "balance.csv", tmp_path / "balance.ods"):
        assert command("export", table.parent, "-o", output).code == 2
    assert table.read_text() == "name,#why\na,because"
    assert command("export", table, "-o", table / "a.xlsx").code == 1
    assert (
        "stats.csv is not of this export" in command("export", table, "-o", write("name", "old/stats.csv").parent).text
    )
    assert "defines everything twice" in command("export", table.parent, "-o", table.parent / "all.xlsx").text
