"""`buffkit map` prints a mapping that loads, and lists what it could not place."""

import json

import pytest
from ruamel.yaml import YAML
from tabling import as_workbook
from test_table_layouts import FROST, LUBAN, merging
from test_table_mappings import SETTINGS

import buffkit

LEVELS = "My skills\n\nID;Skill Name;Lv;CD (ms);Damage;Target;Tags\n11;Zap;1;1500;10;3;a,b\n12;Zap;2;1200;20,5;3;a,b\n"
# The file, the content that its first mapping gives, and the columns that are left to the designer.
TABLES = {
    "Settings.xlsx": (
        as_workbook(Notes=[["Ask first"]], Buff=SETTINGS),
        {
            "effects": {
                501: {"id": 501, "title": "9001", "duration": 1.1, "merge": {"max_stacks": 1}},
                503: {"id": 503, "title": "9003", "period": 500, "merge": {"max_stacks": 5}},
            }
        },
        ["AddType", "Kinds", "EffectList", "Hurt"],
    ),
    "Buff.csv": (LUBAN.replace("marks", "tags").encode(), {"effects": FROST}, []),
    "Skills.csv": (
        LEVELS.encode(),
        {"abilities": {"Zap": {"cooldown": [1.5, 1.2], "do": {"damage": [10, 20.5]}, "tags": ["a", "b"]}}},
        ["ID", "Target"],
    ),
    "状态.tsv": (
        "名称\t持续时间(毫秒)\t作者: 谁 #1\n灼烧\t500\t李\n".encode("utf-16"),
        {"effects": {"灼烧": {"duration": 0.5}}},
        ["作者: 谁 #1"],
    ),
    "スキル.csv": (
        "名前,クールダウン,説明\nファイア,3,敵を燃やす\n".encode("cp932"),
        {"abilities": {"ファイア": {"cooldown": 3, "description": "敵を燃やす"}}},
        [],
    ),
    "States.json": (
        json.dumps([None, {"id": 1, "name": "Daze", "maxTurns": 2, "traits": []}, {"id": 2, "name": ""}]).encode(),
        {"effects": {1: {"id": 1, "title": "Daze", "duration": 2}, 2: {"id": 2}}},
        ["traits"],
    ),
    "Wide.xlsx": (
        as_workbook(merging("B1:D1"), Buff=[["name", "tags"], ["a", "x", "y", "z"]]),
        {"effects": {"a": {"tags": ["x", "y", "z"]}}},
        [],
    ),
    "Types.xlsx": (
        as_workbook(merging("B2:B3"), chart=[["id", "atk", "def", "rate"], [1, "a", "b", 2], [2, None, "c", 3]]),
        {"lookups": {"chart": {"rows": {"a": {"b": 2, "c": 3}}}}},
        ["id"],
    ),
    "no_chart.csv": (
        b"id,kind,duration,period\n1,a,2,1\n2,a,3,1\n",
        {"effects": {n: {"id": n, "duration": n + 1, "period": 1} for n in (1, 2)}},
        ["kind"],
    ),
    "chart.csv": (
        b"attack,defence type,factor\nfire,grass,2\nfire,water,0.5\n",
        {"lookups": {"chart": {"rows": {"fire": {"grass": 2, "water": 0.5}}}}},
        [],
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_the_first_mapping_loads_as_it_is_printed(write, command, monkeypatch, tmp_path, name):
    data, expected, unplaced = TABLES[name]
    write(data, name)
    monkeypatch.chdir(tmp_path)
    result = command("map", name)
    assert result.code == 0
    assert buffkit.load(write(result.out.encode(), "tables.yaml")).digest == buffkit.load(expected).digest
    (mapping,) = YAML(typ="safe").load(result.out)["tables"].values()
    assert mapping.get("ignore", []) == unplaced


def test_the_notes_mark_guesses_and_describe_what_is_left(write, command):
    out = command("map", write(TABLES["Settings.xlsx"][0], "Settings.xlsx")).out
    assert "# a guess; taken as milliseconds" in out
    assert "- AddType  # 叠加方式; EAddType; such as 2, 3" in out
    assert "The sheet 'Notes' is left out" in out
    assert "- Target  # not 'target': unknown choice '3'" in command("map", write(LEVELS, "Skills.csv")).out


def test_a_column_keeps_a_stat_that_is_defined_elsewhere(write, command):
    result = command("map", write("name,modify.speed.add\na,2 * power", "t.csv"), "--section", "Effects")
    assert (result.text.count("modify.speed.add"), "ignore" in result.text) == (2, False)


@pytest.mark.parametrize(
    ("data", "name", "options", "code", "words"),
    [
        (b"", "t.csv", [], 1, "holds no table"),
        (b"PK", "t.ods", [], 1, "save it as an Excel Workbook"),
        (b'{"states": [{"id": 1}]}', "t.json", [], 1, "under 'states'"),
        (as_workbook(Buff=[["id"]]), "t.xlsx", ["--sheet", "Bufs"], 1, "did you mean 'Buff'"),
        (b"id", "t.csv", ["--section", "efects"], 2, "did you mean 'effects'"),
    ],
    ids=["empty", "ods", "wrapped", "sheet", "section"],
)
def test_what_cannot_be_mapped_says_why(write, command, data, name, options, code, words):
    result = command("map", write(data, name), *options)
    assert (result.code, result.out, words in result.text) == (code, "", True)
