"""Layouts in which a definition is more than one plain row, and cells that must not be lost in silence."""

import json
import random

import pytest
from tabling import as_csv, as_workbook

import buffkit

GAME = {"stats": {"speed": 1, "armor": 1}}
LUBAN = '##var,id,name,*marks\n##type,int,string,"list,string"\n,1,frost,cold\n,,,slow\n,2,burn,fire\n'
FROST = {"frost": {"id": 1, "tags": ["cold", "slow"]}, "burn": {"id": 2, "tags": "fire"}}
CHART = "template: {name: chart, rows: {$attack: {$defence: $factor}}}"
STATES = [
    None,
    {"id": 1, "name": "#1 Daze", "turns": 2, "hit": {"base": 3, "kind": 1}, "traits": [], "marks": [7, 8]},
    {
        "id": 2,
        "name": "",
        "turns": 5,
        "hit": None,
        "traits": [{"stat": 1, "by": 2}, {"stat": 2, "by": -1}],
        "marks": [],
    },
]


@pytest.fixture
def load(write):
    def load(table, mapping="", section="effects", name="t.csv"):
        write(table if isinstance(table, bytes) else table.encode(), f"game/{name}")
        text = f"tables:\n  {name}: {{section: {section}, {mapping}}}"
        return buffkit.load(GAME, write(text.encode(), "game/map.yaml").parent)

    return load


def digest(section, definitions):
    return buffkit.load(GAME, {section: definitions}).digest


def merging(*ranges):
    return lambda book: [book.worksheets[0].merge_cells(each) for each in ranges]


# The table, its mapping, its section, and the definitions that it gives.
LAYOUTS = {
    "a * column": (LUBAN, 'columns: {"*marks": tags}', "effects", FROST),
    "mapped without its *": (LUBAN, "columns: {marks: tags}", "effects", FROST),
    "named after its field": (LUBAN.replace("marks", "tags"), "", "effects", FROST),
    "with the key repeated": (LUBAN.replace(",,,", ",1,frost,"), "columns: {marks: tags}", "effects", FROST),
    "multi_row": (LUBAN.replace("*", ""), "columns: {marks: {field: tags, multi_row: true}}", "effects", FROST),
    "in a template": (LUBAN, "template: {tags: $marks}", "effects", FROST),
    "stars that mean required": (
        "*Id,*Duration\n1,2\n2,3",
        "",
        "effects",
        {n: {"id": n, "duration": n + 1} for n in (1, 2)},
    ),
    "a * column by level": ("name,*duration\na,1\n,2", "", "effects", {"a": {"duration": [1, 2]}}),
    "an action for each row": (
        "name,do.to,*do.damage,*do.tags\nzap,caster,1,fire\n,,2,",
        "",
        "abilities",
        {"zap": {"do": [{"damage": 1, "tags": "fire", "to": "caster"}, {"damage": 2, "to": "caster"}]}},
    ),
    "a template's action for each row": (
        '##var,name,k,*hits,\n##type,string,int,"list,Hit",\n##var,,,amount,kind\n,zap,3,1,fire\n,,,2,\n,nil,1',
        'template: {do: [{cue: a}, {damage: "$k * ${hits.amount}", tags: "${hits.kind}"}, {cue: z}]}, '
        "columns: {hits.amount: {default: 0}}",
        "abilities",
        {
            "zap": {"do": [{"cue": "a"}, {"damage": "3 * 1", "tags": "fire"}, {"damage": "3 * 2"}, {"cue": "z"}]},
            "nil": {"do": [{"cue": "a"}, {"damage": "1 * 0"}, {"cue": "z"}]},
        },
    ),
    "the innermost list": (
        "name,*marks\nzap,a\n,b",
        "template: {do: {damage: 5, tags: [x, $marks]}}",
        "abilities",
        {"zap": {"do": {"damage": 5, "tags": ["x", "a", "b"]}}},
    ),
    "a key for each row": (
        "name,*stat,*op,*by\na,speed,add,1\n,armor,add,2\n,speed,increase,3",
        "template: {modify: {$stat: {$op: $by}}}",
        "effects",
        {"a": {"modify": {"speed": {"add": 1, "increase": 3}, "armor": {"add": 2}}}},
    ),
    "levels": (
        "name,level,title,cooldown,do.damage\nzap,1,Zap,4,10\n,2,,4,2 * level\nhex,,,1,1\nzap,3,,4,30",
        "",
        "abilities",
        {
            "zap": {"title": "Zap", "cooldown": 4, "do": {"damage": [10, "2 * level", 30]}},
            "hex": {"cooldown": 1, "do": {"damage": 1}},
        },
    ),
    "levels in a template": (
        "Skill,Lv,Base,Bonus\n7,1,20,3\n7,0,10,",
        "columns: {Lv: {field: level, values: {0: 1, 1: 2}}, Bonus: {default: 0}}, "
        "template: {name: s$Skill, do: [{cue: a}, {damage: $Base + $Bonus}]}",
        "abilities",
        {"s7": {"do": [{"cue": "a"}, {"damage": ["10 + 0", "20 + 3"]}]}},
    ),
    "levels with * columns": (
        "name,level,*do.damage\nzap,1,1\n,,2\n,2,3\n,,4",
        "",
        "abilities",
        {"zap": {"do": [{"damage": [1, 3]}, {"damage": [2, 4]}]}},
    ),
    "a level that only the template uses": (
        "Skill,Level\na,1\na,2",
        'template: {name: "${Skill}$Level", range: $Level}',
        "abilities",
        {"a1": {"range": 1}, "a2": {"range": 2}},
    ),
    "pairs": (
        "attack,defence,factor\nfire,grass,200\nwater,fire,200\nfire,water,50\nfire,fire,",
        "columns: {factor: {scale: 0.01}}, " + CHART.replace("rows", "default: 1, rows"),
        "lookups",
        {"chart": {"default": 1, "rows": {"fire": {"grass": 2, "water": 0.5}, "water": {"fire": 2}}}},
    ),
    "a matrix": (
        "attack,fire,ice\nfire,1,2\nice,3,4",
        "template: {name: chart, rows: {$attack: {fire: $fire, ice: $ice}}}",
        "lookups",
        {"chart": {"rows": {"fire": {"fire": 1, "ice": 2}, "ice": {"fire": 3, "ice": 4}}}},
    ),
    "a curve's points": ("Level,Xp\n1,0\n5,90", "template: {name: xp, $Level: $Xp}", "curves", {"xp": {1: 0, 5: 90}}),
    "a row for each stat": (
        "name,stat,by\na,speed,1\na,armor,2",
        "template: {modify: {$stat: {add: $by}}}",
        "effects",
        {"a": {"modify": {"speed": {"add": 1}, "armor": {"add": 2}}}},
    ),
    "a default is scaled": (
        "name,Ms,marks\na,,\nb,500,y",
        "columns: {Ms: {field: duration, scale: 0.001, default: 2000}, marks: {field: tags, default: [x]}}",
        "effects",
        {"a": {"duration": 2, "tags": "x"}, "b": {"duration": 0.5, "tags": "y"}},
    ),
    "ids that are needed as names": (
        "id,name,note\n4,A,x",
        'columns: {name: title}, ignore: "*"',
        "effects",
        {4: {"id": 4, "title": "A"}},
    ),
    "Id and ID": ("Id,ID\n1,a", "columns: {ID: name}", "effects", {"a": {"id": 1}}),
    "Id and ID, both mapped": ("Id,ID\n1,a", "columns: {ID: title, Id: id}", "effects", {1: {"id": 1, "title": "a"}}),
    "Id and ID, one ignored": ("ID,Id\na,1", "ignore: [ID]", "effects", {1: {"id": 1}}),
    "Id and ID in a template": ("Id,ID\n1,a", 'template: {name: "$ID$Id"}, ignore: "*"', "effects", {"a1": {}}),
    "Luban's first row": (
        "##,id,name,secs\n##type,int,string,int\n##,Id,Name,Duration\n,1,a,2",
        "ignore: [secs]",
        "effects",
        {"a": {"id": 1}},
    ),
    "a list that CSV has unmerged": (
        '##var,name,tags,,,id\n##type,string,"list,string",,,int\n,frost,cold,,slow,1\n,burn,,fire,,2',
        "",
        "effects",
        FROST,
    ),
    "Luban's separator": (
        '##var,name,tags,id\n##type,string,"(list#sep=;),string",int\n,frost,cold;slow,1\n,burn,fire,2',
        "",
        "effects",
        FROST,
    ),
    "a separator in the mapping wins": (
        '##var,name,tags,id\n##type,string,"(list#sep=;),string",int\n,frost,cold+slow,1\n,burn,fire,2',
        "columns: {tags: {split: +}}",
        "effects",
        FROST,
    ),
    "notes and items that are comments": (
        "name,id,*tags\nfrost,1,cold\n# a note\n#,,wet\n,,slow\n#hex,3,a\n#,,b\nburn,2,fire",
        "",
        "effects",
        FROST,
    ),
    "lists by level in a formula": (
        "name,A,B\na,1|2|3,10|20",
        'template: {duration: ($A + $B) * 2, period: "2 * first($A)"}',
        "effects",
        {"a": {"duration": ["(1 + 10) * 2", "(2 + 20) * 2", "(3 + 20) * 2"], "period": "2 * first([1, 2, 3])"}},
    ),
    "numbered columns": (
        "name,*bonus,,id\na,speed,1,7\n,armor,2",
        'template: {modify: {"${bonus.0}": {add: "${bonus.1}"}}}',
        "effects",
        {"a": {"id": 7, "modify": {"speed": {"add": 1}, "armor": {"add": 2}}}},
    ),
    "a list in brackets": ("##var,name,[tags,,tags],id\n,frost,cold,slow,,1\n,burn,fire,,,2", "", "effects", FROST),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_gives_its_definitions(load, name):
    table, mapping, section, definitions = LAYOUTS[name]
    content = load(table, mapping, section)
    assert (content.digest, content.warnings) == (digest(section, definitions), [])


def test_the_columns_under_a_merged_header_can_be_used_one_by_one(load):
    book = as_workbook(merging("B1:D1"), Sheet=[["Id", "Timing"], [1, 6, "note", 2]])
    content = load(book, "columns: {Timing.0: duration, Timing.2: period}, ignore: Timing", name="t.xlsx")
    assert (content.digest, content.warnings) == (digest("effects", {1: {"id": 1, "duration": 6, "period": 2}}), [])


def test_a_header_may_be_merged_down_beside_a_group_of_others(load):
    rows = [["Buffs", "Name", "Timing", None, "Tags"], [None, None, "Duration", "Period"], [None, "a", 4, 1, "x", "y"]]
    content = load(as_workbook(merging("A1:A3", "B1:B2", "C1:D1", "E1:F2"), Sheet=rows), name="t.xlsx")
    expected = {"a": {"duration": 4, "period": 1, "tags": ["x", "y"]}}
    assert (content.digest, content.warnings) == (digest("effects", expected), [])


def test_a_merged_header_is_a_list_of_its_columns(load):
    rows = [
        ["##var", "name", "marks", None, None, "duration", None, "title", None, "author"],
        [None, "frost", "cold", None, "slow", 1, 2, "Frost", None, "someone"],
    ]
    book = as_workbook(merging("C1:E1", "F1:G1", "H1:I1"), Sheet=rows)
    content = load(
        book, 'columns: {name: name, marks: tags, duration: duration, title: title}, ignore: "*"', name="t.xlsx"
    )
    expected = {"frost": {"tags": ["cold", "slow"], "duration": [1, 2], "title": "Frost"}}
    assert (content.digest, content.warnings) == (digest("effects", expected), [])


@pytest.mark.parametrize(
    ("header", "cells", "words"), [("title", "ab", "takes one value"), ("duration", [None, 2], "gap")]
)
def test_a_merged_header_loses_no_cell(problems, header, cells, words):
    (problem,) = problems(as_workbook(merging("B1:C1"), Effects=[["name", header], ["a", *cells]]), "t.xlsx")
    assert "Effects!B2: " in problem
    assert words in problem


def test_a_list_spans_the_columns_that_its_type_is_merged_over(load):
    rows = [["##var", "name", "tags"], ["##type", "string", "list,string"], [None, "a", "x", "y"]]
    content = load(as_workbook(merging("C2:D2"), Sheet=rows), name="t.xlsx")
    assert (content.digest, content.warnings) == (digest("effects", {"a": {"tags": ["x", "y"]}}), [])


def test_merged_cells_name_the_rows_of_a_list_and_are_no_further_items(load):
    rows = [["name", "*tags", "*do.damage"], ["zap", "x", 1], [None, None, 2]]
    content = load(as_workbook(merging("A2:A3", "B2:B3"), Sheet=rows), "", "abilities", "t.xlsx")
    assert content.digest == digest("abilities", {"zap": {"tags": "x", "do": [{"damage": 1}, {"damage": 2}]}})


WARNINGS = [
    (
        "name,Base,Per\na,4,2\nb,1,\nc,,\nd,2,",
        "template: {do: {damage: $Base + $Per * level}}",
        "C3: warning: 'Per' is empty, so all of '$Base + $Per * level' is left out",
    ),
    ("name,A,B\na,1,0", "columns: {B: {values: {0: null}}}, template: {duration: $A + $B}", "C2: warning: 'B' is null"),
    ("name,A,B,C\na,1,,3", "template: {duration: [$A, $B, $C]}", "C2: warning: 'B' is empty, so the rest of the list"),
    ("name,stat,by\na,,2", "template: {modify: {$stat: {add: $by}}}", "B2: warning: 'stat' is empty"),
    ("name,marks,,\na,x,y", 'columns: {name: name, marks: tags}, ignore: "*"', "C2: warning: column C has no header"),
    ("name,level,duration\na,1,1\na,2,2\na,3,", "", "C4: warning: 'duration' is empty at this level"),
    ("name,level,title\na,1,A\na,2,A II", "", "C3: warning: 'title' cannot change by level"),
]


@pytest.mark.parametrize(("table", "mapping", "warning"), WARNINGS)
def test_a_cell_that_is_left_out_gets_one_warning(load, table, mapping, warning):
    (found,) = load(table, mapping).warnings
    assert f"t.csv:{warning}" in str(found)


def test_text_among_the_numbers_of_a_chart_gets_a_warning(load):
    (found,) = load("attack,defence,factor\na,a,1\na,b,½\nb,a,50%", CHART, "lookups").warnings
    assert "t.csv:C3: warning: this is read as text" in str(found)


def test_a_chart_whose_numbers_all_have_thousands_marks_says_how_to_read_them(load):
    table = "attack\tdefence\tfactor\na\ta\t1,200.5\na\tb\t2 400"
    (found,) = load(table, CHART, "lookups").warnings
    assert "t.csv:C2: warning: this is read as text, as it may be a list" in str(found)
    content = load(table, CHART + ", columns: {factor: {scale: 1}}", "lookups")
    assert content.digest == digest("lookups", {"chart": {"rows": {"a": {"a": 1200.5, "b": 2400}}}})


ERRORS = [
    ("name,*tags,duration\na,x,1\n,y,2", "", "t.csv:A3: this row has no name"),
    ("name,*tags\na,x\n#b,y\n,z", "", "t.csv:B4: this row has no name, and row 3 above it is a comment"),
    ("##var,name,level\n,a,1\n##,b,1\n,,2", "", "t.csv:C4: this row has no name, and row 3 above it is a comment"),
    (
        "##column#var,##type,\nname,string,a\nid,int,1",
        'ignore: "*"',
        "t.csv:A1: this Luban sheet has a column for each",
    ),
    ("name,*title\na,x\n,y", "", "t.csv:B2: several cells under this header are filled"),
    ("name,*do.damage\na,1\n,oops", "", "t.csv:B3: effects.a.do[1].damage: unknown name 'oops'"),
    (
        "name,*stat,*by\na,speed,1\n,speed,2",
        "template: {modify: {$stat: {add: $by}}}",
        "t.csv:B3: 'speed' is given twice",
    ),
    ("name,level\na,1\na,3", "", "t.csv:B3: 'a' has no row for level 2"),
    ("name,level\na,1\na,1", "", "t.csv:B3: level 1 of 'a' is defined twice"),
    ("name,level\na,0\na,1", "", "t.csv:B2: a level is a whole number from 1 up"),
    ("name,level,id\na,1,11\na,2,12", "", "t.csv:C3: only numbers and formulas can change by level"),
    ("name,level,duration\na,1,\na,2,5", "", "t.csv:A2: 'a' has 'duration' at some levels but not in this row"),
    ("name,level,duration\na,1,1\na,2,oops", "", "t.csv:C3: effects.a.duration[1]: unknown name 'oops'"),
    ("name,stat,by\na,speed,1\na,speed,2", "template: {modify: {$stat: {add: $by}}}", "t.csv:C3: the rows of 'a' give"),
    (
        "name,Ms\na,",
        "columns: {Ms: {field: duration, scale: 2, default: x}}",
        "columns.Ms.default: this column is scaled",
    ),
    ("name,Id,ID\na,1,2", 'columns: {name: name, id: id}, ignore: "*"', "the column 'id' may be 'Id' or 'ID'"),
]


@pytest.mark.parametrize(("table", "mapping", "error"), ERRORS)
def test_a_mistake_in_a_layout_gets_one_error_at_its_cell(load, table, mapping, error):
    with pytest.raises(buffkit.ContentError) as caught:
        load(table, mapping)
    (found,) = caught.value.problems
    assert error in str(found)


@pytest.mark.parametrize(
    ("records", "setting"),
    [(STATES, ""), ({"version": 2, "states": STATES}, "sheet: states,"), ({"a": STATES[1], "b": STATES[2]}, "")],
)
def test_json_records_are_a_table(load, records, setting):
    mapping = f"""{setting} ignore: [hit, key], columns: {{name: title, turns: duration, hit.base: shield,
        marks: {{field: tags, values: {{7: x, 8: y}}}}, traits.stat: {{values: {{1: speed, 2: armor}}}}}},
        template: {{modify: {{"${{traits.stat}}": {{add: "${{traits.by}}"}}}}}}"""
    expected = {
        1: {"id": 1, "title": "#1 Daze", "duration": 2, "shield": 3, "tags": ["x", "y"]},
        2: {"id": 2, "duration": 5, "modify": {"speed": {"add": 2}, "armor": {"add": -1}}},
    }
    content = load(json.dumps(records, indent=1), mapping, name="States.json")
    assert (content.digest, content.warnings) == (digest("effects", expected), [])


def test_the_parts_of_a_json_list_are_numbered_and_those_of_empty_lists_are_empty(load):
    mapping = """ignore: [params], columns: {params.1: modify.speed.add},
        template: {tags: "${traits.kind}", shield: "${hit.base}"}"""
    content = load('[{"name": "a", "params": [5, 7, 9], "traits": [], "hit": null}]', mapping, name="t.json")
    assert (content.digest, content.warnings) == (digest("effects", {"a": {"modify": {"speed": {"add": 7}}}}), [])


@pytest.mark.parametrize(("second", "error"), [({"id": 1}, "is defined twice"), ({}, "this row has no name")])
def test_a_json_record_never_continues_the_one_before(load, second, error):
    records = [{"id": 1, "traits": [{"kind": "x"}]}, {**second, "traits": [{"kind": "y"}]}]
    with pytest.raises(buffkit.ContentError, match=error):
        load(json.dumps(records), "columns: {traits.kind: tags}", name="t.json")


def test_an_unmapped_json_list_says_first_what_is_wrong_with_its_syntax(problems):
    assert "not valid JSON" in problems("[1, 2", "t.json")[0]


def test_json_records_named_after_a_section_need_no_mapping(write):
    records = [{"name": "a", "duration": [1, 2], "merge": {"max_stacks": 3}, "undying": True}]
    content = buffkit.load(GAME, write(json.dumps(records), "game/effects.json").parent)
    assert content.digest == digest("effects", {records[0].pop("name"): records[0]})


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('[\n{"id": 1},\n{"id": 2, "duration": "oops"}]', "t.json:3:11: effects.2.duration: unknown name"),
        ('[\n{"id": 1},\n{"id": 2, "duraton": 1}]', "t.json:3:11: unknown column 'duraton'"),
        ('[{"id": 1},\n 5]', "t.json:2:2: a table in JSON is a list of records"),
        ('[{"id": 1},\n]', "trailing comma"),
        ('[{"id": 1} // old\n]', "t.json:1:12: not valid JSON: it cannot hold comments"),
    ],
)
def test_a_mistake_in_json_records_names_its_line(load, text, error):
    with pytest.raises(buffkit.ContentError) as caught:
        load(text, name="t.json")
    assert [error in str(problem) for problem in caught.value.problems] == [True]


def test_json_records_outside_the_folder_are_reloaded(write):
    def save(amount):
        write(json.dumps([{"name": "vigour", "modify.max_health.add": amount}]), "data/States.json")

    save(10)
    folder = write("tables: {../data/States.json: effects}", "game/tables.yaml").parent
    world = buffkit.World(buffkit.load(folder))
    reloader, orc = buffkit.Reloader(world, folder), world.spawn(effects=["vigour"])
    save(250)
    assert ([reloader.poll(), reloader.poll()], orc["max_health"]) == ([False, True], 350)


@pytest.mark.parametrize("seed", range(4))
def test_no_junk_in_a_layout_crashes_loading_or_mapping(load, command, tmp_path, seed):
    chance = random.Random(seed)
    junk = [
        "",
        "",
        "0",
        "1",
        "-1",
        "a",
        "*",
        "*tags",
        "level",
        "##",
        "##var",
        "#REF!",
        "[1, 2]",
        "{a: 1}",
        "a|b",
        "[]",
        "no",
    ]
    outcomes = set()
    for table, mapping, section, _ in LAYOUTS.values():
        rows = [line.split(",") for line in table.replace("list,", "list;").splitlines()]
        for row in chance.choices(rows, k=2):
            row[chance.randrange(len(row))] = chance.choice(junk)
        try:
            outcomes.add(bool(load(as_csv(rows), mapping, section).digest))
        except buffkit.ContentError:
            outcomes.add(False)
        assert command("map", tmp_path / "game" / "t.csv").code in (0, 1)
    assert outcomes == {True, False}
