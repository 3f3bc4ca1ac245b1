"""`tables:` reads a team's own table as it is."""

import json

import jsonschema
import pytest
from generating import mutations
from ruamel.yaml import YAML
from tabling import as_csv, as_workbook

import buffkit

# Laid out as Unity frameworks do: from column C, with groups, labels, names and types above the rows.
SETTINGS = [
    [],
    [None, None, None, "c", None, "s"],
    [None, None, "ID", "名称", "持续时长", "间隔", "叠加方式", "最大层数", "类型码", "效果列表", "伤害"],
    [None, None, "Id", "Name", "Ms", "Interval", "AddType", "MaxLayer", "Kinds", "EffectList", "Hurt"],
    [None, None, "int", "int", "int", "int", "EAddType", "int", "int[]", "List<Args>", "int"],
    [None, None, 501, 9001, 1100, None, 2, 1, "7,8", '[{"Cmd": "x"}]'],
    [None, "#", 502, 9002, 1000],
    [None, None, 503, 9003, -1, 500, 3, 5, 7, "#REF!", 4],
]
MAPPING = """
tables:
  raw/Settings.xlsx:
    sheet: Buff
    section: effects
    columns:
      Ms: {field: duration, scale: 0.001, values: {-1: null}}
      Interval: {field: period, scale: 0.001}
      AddType: {field: merge.refresh, values: {2: reset, 3: keep}}
      MaxLayer: merge.max_stacks
      Kinds: {field: tags, split: ",", values: {7: debuff, 8: slow}}
    ignore: [Name, Effect*]
    template:
      title: Buff $Name
      merge: {per: caster}
      on: {period: {damage: $Hurt * stacks, tags: [dot]}}
"""
EXPECTED = """
effects:
  501:
    id: 501
    title: Buff 9001
    duration: 1.1
    tags: [debuff, slow]
    merge: {per: caster, refresh: reset, max_stacks: 1}
  503:
    id: 503
    title: Buff 9003
    period: 0.5
    tags: debuff
    merge: {per: caster, refresh: keep, max_stacks: 5}
    on: {period: {damage: 4 * stacks, tags: [dot]}}
"""


@pytest.fixture
def mapped(write):
    def mapped(mapping=MAPPING):
        write(as_workbook(Notes=[["Ask first"]], Buff=SETTINGS), "game/raw/Settings.xlsx")
        return write(mapping, "game/tables.yaml")

    return mapped


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("sheet: Buff", "header: 4"),
        ("sheet: Buff", "first_row: 6"),
        (".xlsx:\n    sheet: Buff", ".xlsx:buff:"),
        ("raw/", "raw\\"),
        ("Ms:", "Id: [name, id]\n      MS:"),
        ("[Name, Effect*]\n    template:", '"*"\n    template:\n      id: ${Id}'),
    ],
)
def test_a_teams_table_loads_unchanged(write, mapped, old, new):
    mapping = MAPPING.replace(old, new).replace("id: ${Id}", "id: ${Id}\n      name: $Id")
    expected = buffkit.load(write(EXPECTED)).digest
    assert buffkit.load(mapped(mapping)).digest == buffkit.load(mapped(mapping).parent).digest == expected


def test_a_dict_maps_a_file_that_is_loaded_beside_it(write):
    path = write(as_csv([["番号", "時間"], ["毒", "1.500"]], ";").encode("shift_jis"), "data/状態.csv")
    mapping = {
        "section": "effects",
        "encoding": "shift_jis",
        "decimal": ",",
        "columns": {"番号": "name", "時間": "duration"},
    }
    content = buffkit.load({"tables": {"状態.csv": mapping}}, path)
    assert (buffkit.World(content).spawn().buffs.add("毒").remaining, content.warnings) == (1500, [])


def test_a_template_is_filled_by_type_and_gives_way_to_cells(write):
    write("Key,Stat,Gain,Extra,Duration,merge\na,power,1 + level,x|y,,\nb,,,,9,no", "buffs.csv")
    template = {
        "name": "buff_$Key",
        "duration": 5,
        "tags": ["buff", "$Extra"],
        "merge": {"max_stacks": 2},
        "modify": {"$Stat": {"add": "2 * $Gain"}},
        "meta": {"price": "$$3"},
        "on": {"created": [{"heal": "$Gain", "to": "caster"}, {"cue": "on_$Key"}]},
    }
    mapping = {"stats": {"power": 1}, "tables": {"buffs.csv": {"section": "effects", "template": template}}}
    a = {
        "duration": 5,
        "tags": ["buff", "x", "y"],
        "merge": {"max_stacks": 2},
        "modify": {"power": {"add": "2 * (1 + level)"}},
        "on": {"created": [{"heal": "1 + level", "to": "caster"}, {"cue": "on_a"}]},
    }
    b = {"duration": 9, "tags": "buff", "merge": False, "on": {"created": {"cue": "on_b"}}}
    effects = {name: {**effect, "meta": {"price": "$3"}} for name, effect in {"buff_a": a, "buff_b": b}.items()}
    content = buffkit.load(write(json.dumps(mapping), "tables.json"))
    assert content.digest == buffkit.load({"stats": {"power": 1}, "effects": effects}).digest


MISTAKES = [
    ("Settings.xlsx", "Setings.xlsx", "tables.yaml:2:3: ", "did you mean 'Settings.xlsx'"),
    ("sheet: Buff", "sheet: Bufs", "tables.yaml:3:5: ", "did you mean 'Buff'"),
    ("section: effects", "section: efects", "tables.yaml:4:5: ", "did you mean 'effects'"),
    ("section: effects", "header: 4", "tables.yaml:2:3: ", "say which 'section'"),
    ("sheet: Buff", "header: 1", "tables.yaml:3:5: ", "row 1 of"),
    ("sheet: Buff", "encoding: klingon", "tables.yaml:3:5: ", "unknown encoding"),
    ("ignore:", "ignor:", "tables.yaml:11:5: ", "did you mean 'ignore'"),
    ("field: period", "field: perod", "tables.yaml:7:18: ", "did you mean 'period'"),
    ("$Hurt * stacks", "$Hurt * $Layer", "tables.yaml:15:21: ", "unknown column 'Layer'"),
    ("per: caster", "per: castor", "tables.yaml:14:15: ", "did you mean 'caster'"),
    (", Effect*", "", "Buff!J4: ", "list it in 'ignore'"),
    (", values: {-1: null}", "", "Buff!E8: ", "must be above 0"),
    ("$Hurt * stacks", "$Hurt * stax", "Buff!K8: ", "did you mean 'stacks'"),
    (
        'split: ",", values: {7: debuff, 8: slow}',
        "scale: 2, values: {'7,8': a, 7: a}}\n      EffectList: {field: meta, scale: 2, values: {'#': 1}",
        "Buff!J6: ",
        "plain numbers",
    ),
]


@pytest.mark.parametrize(("old", "new", "place", "words"), MISTAKES)
def test_a_mistake_is_reported_where_it_can_be_mended(mapped, old, new, place, words):
    with pytest.raises(buffkit.ContentError) as caught:
        buffkit.load(mapped(MAPPING.replace(old, new)).parent)
    found = [str(problem) for problem in caught.value.problems if problem.cell != "J8"]
    assert len(found) == 1, found
    assert place in found[0]
    assert words in found[0]


def test_no_misshapen_mapping_crashes_loading(mapped):
    path = mapped()
    path.with_name("Settings.csv").write_text(as_csv(SETTINGS), encoding="utf-8")
    mapping = YAML(typ="safe").load(MAPPING)["tables"].popitem()[1] | {"sheet": None, "header": 4, "encoding": "utf-8"}
    outcomes = set()
    for mutant in mutations(mapping, [None, True, -1, "x", "$Ms", [], [[1]], {"x": {}}]):
        try:
            outcomes.add(bool(buffkit.load({"tables": {str(path.with_name("Settings.csv")): mutant}}).digest))
        except buffkit.ContentError:
            outcomes.add(False)
    assert outcomes == {True, False}


def test_a_bundle_needs_neither_the_table_nor_its_mapping(mapped, command, tmp_path):
    folder = mapped().parent
    digest = buffkit.load(folder).digest
    assert command("build", folder, "-o", tmp_path / "game.json").code == 0
    (folder / "raw" / "Settings.xlsx").unlink()
    assert buffkit.load(tmp_path / "game.json").digest == digest


def test_the_json_schema_knows_mappings(command):
    validator = jsonschema.Draft202012Validator(json.loads(command("schema").out))
    assert validator.is_valid(json.loads(json.dumps(YAML(typ="safe").load(MAPPING))))
    assert not validator.is_valid({"tables": {"a.csv": {"sheat": "x"}}})
