"""Tables as content, however they were laid out and saved."""

import csv
import json
import pickle

import pytest
from places import TESTS
from tabling import as_csv, as_workbook, patched

import buffkit

STATS = {"stats": {"speed": 300, "maxRage": 10}}
HEADER = [
    "name",
    "id",
    "duration",
    "period",
    "tags",
    "merge.max_stacks",
    "modify.speed.increase",
    "undying",
    "on.period",
]
ROWS = [
    ["中毒", 2001, 7.5, 2.5, "debuff.poison", 4, None, False, "{damage: 2 * stacks, tags: [nature, dot]}"],
    ["mire", 2002, 1.25, None, "debuff|slow", None, -0.4, False, None],
    ["hex", 2003, None, None, "debuff", None, -0.05, True, None],
]
EFFECTS = {
    "中毒": {
        "id": 2001,
        "tags": "debuff.poison",
        "duration": 7.5,
        "period": 2.5,
        "merge": {"max_stacks": 4},
        "undying": False,
        "on": {"period": {"damage": "2 * stacks", "tags": ["nature", "dot"]}},
    },
    "mire": {
        "id": 2002,
        "duration": 1.25,
        "tags": ["debuff", "slow"],
        "modify": {"speed": {"increase": -0.4}},
        "undying": False,
    },
    "hex": {"id": 2003, "tags": ["debuff"], "modify": {"speed": {"increase": "-5%"}}, "undying": True},
}
TABLE = [HEADER, *ROWS]
CLEAN = as_csv(TABLE)
LABELS = ["名称", "编号", "持续时间(秒)", "周期", "标签", "最大层数", "移速加成", "不死", "周期行为"]
TYPES = ["string", "int", "float?", "float", "list<string>", "int", "float", "bool", "string"]
WIDE = str.maketrans("0123456789.-", "０１２３４５６７８９．－")


def respelt(spell, *kinds):
    return [HEADER, *([spell(cell) if type(cell) in kinds else cell for cell in row] for row in ROWS)]


def with_commas(number):
    return str(number).replace(".", ",")


LAID_OUT = {
    "clean": TABLE,
    "titles": [["Effects, second draft"], ["Name", "Ann"], [], *TABLE],
    "offset": [[], *([None, None, *row, None] for row in TABLE), [None] * 12],
    "reversed": [row[::-1] for row in TABLE],
    "gaps": [[*row[:2], None, *row[2:]] for row in [HEADER, ROWS[0], [" "], ROWS[1], ROWS[2]]],
    "padded": [[cell if cell is None else f" {cell}\u00a0" for cell in row] for row in TABLE],
    "capitals": [[header.upper() for header in HEADER], *ROWS],
    "words": [[header.replace("_", " ").replace(".", " . ").title() for header in HEADER], *ROWS],
    "comments": [
        ["#", *HEADER, "# why"],
        [1, *ROWS[0], "#REF!"],
        ["#", "old", 9],
        [2, "#older"],
        *([3, *row] for row in ROWS[1:]),
    ],
    "labels above": [LABELS, HEADER, TYPES, *ROWS],
    "labels below": [HEADER, LABELS, *ROWS],
    "labels with signs": [HEADER, [*LABELS[:6], "移速+%", *LABELS[7:]], *ROWS],
    "labels and types below": [HEADER, ["效果", *LABELS[1:]], TYPES, ["cs", "cs", "s", "s"], *ROWS],
    "types and labels below": [HEADER, TYPES, LABELS, *ROWS],
    "English labels above": [["Name", "ID", "Duration", "Period", "Tags", "Stacks"], *TABLE],
    "English labels below": [HEADER, ["Effect name", "Number", "How long", "how often it ticks"], *ROWS],
    "header again": [HEADER, ROWS[0], HEADER, *ROWS[1:]],
    "Luban": [
        ["##", *LABELS],
        ["##var", *HEADER],
        ["##type", *TYPES],
        ["##group", "c"],
        *([None, *row] for row in ROWS),
    ],
    "Luban, nested": [
        ["##var", *HEADER[:5], "merge", "modify.speed", *HEADER[7:]],
        ["##var", *[None] * 5, "max_stacks", "increase"],
        *([None, *row] for row in ROWS),
    ],
    "ids with a point": respelt(lambda number: f"{number}.0", int),
    "exponents": respelt("{:.3E}".format, int, float),
    "full width": respelt(lambda number: str(number).translate(WIDE), int, float),
    "minus signs": respelt(lambda number: str(number).replace("-", "−"), float),
    "percentages": respelt(lambda number: f"{number * 100:g} %", float),
    "decimal commas": respelt(with_commas, float),
    "thousands": respelt("{:,}".format, int),
    "yes": respelt(lambda flag: "Yes" if flag else "no", bool),
    "1": respelt(int, bool),
    "是": respelt(lambda flag: "是" if flag else "否", bool),
    "WAHR": respelt(lambda flag: "WAHR" if flag else "FALSCH", bool),
    "JSON": [HEADER, [*ROWS[0][:-1], json.dumps(EFFECTS["中毒"]["on"]["period"], indent="\t")], *ROWS[1:]],
    "block YAML": [HEADER, [*ROWS[0][:-1], "- damage: ２ * stacks\n  tags: [nature, dot]"], *ROWS[1:]],
    "inline lists": respelt(lambda text: "[debuff, slow]" if "|" in text else text, str),
    "loose lists": respelt(lambda text: text.replace("|", " ｜ ") + "|" * ("|" in text), str),
    "into an action": [
        [*HEADER[:-1], "on.period.tags", "on.period.damage"],
        [*ROWS[0][:-1], "nature|dot", "2 * stacks"],
        *ROWS[1:],
    ],
}
SAVED = {
    "bom/effects.csv": CLEAN.encode("utf-8-sig"),
    "utf16/Effects.CSV": CLEAN.encode("utf-16"),
    "big_end/effects.csv": CLEAN.encode("utf-16-be"),
    "unix/EFFECTS.csv": CLEAN.replace("\r\n", "\n").rstrip().encode(),
    "mac/effects.csv": CLEAN.replace("\r\n", "\r").encode(),
    "doubled/effects.csv": CLEAN.replace("\r\n", "\r\r\n").encode(),
    "quoted/effects.csv": as_csv(TABLE, quoting=csv.QUOTE_ALL).replace('","', '", "').encode(),
    "german/effects.csv": as_csv([["Buffs, Stand Mai"], *respelt(with_commas, float)], ";").encode(),
    "declared/effects.csv": f"sep=;\n{as_csv(TABLE, ';')}".encode(),
    "tabs/effects.csv": as_csv(TABLE, "\t").encode(),
    "tabs/effects.tsv": as_csv(TABLE, "\t").encode(),
    "unicode_text/effects.txt": as_csv(TABLE, "\t").encode("utf-16"),
    "by_file/effects.xlsx": as_workbook(Sheet1=TABLE),
    "macros/balance.xlsm": as_workbook(**{" EFFECTS": TABLE, "#scratch": [[1]]}),
    "strict/balance.xlsx": patched(
        as_workbook(Effects=TABLE),
        rb"http://schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/(main|relationships)",
        rb"http://purl.oclc.org/ooxml/\1/\2",
        part=None,
    ),
    "wrong_size/balance.xlsx": patched(as_workbook(Effects=TABLE), rb'ref="A1:I4"', b'ref="A1:A1"'),
    "endless/balance.xlsx": patched(
        patched(as_workbook(Effects=TABLE), rb'ref="A1:I4"', b'ref="A1:XFD1048576"'),
        b"</sheetData>",
        b'<row r="9"/><row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>',
    ),
    "calculated/balance.xlsx": patched(
        patched(as_workbook(Effects=TABLE), rb"<v>7.5</v>", b"<f>D2*3</f><v>7.5000000000000009</v>"),
        rb'(?=<c r="E3")',
        b'<c r="D3" t="str"><f>""</f><v></v></c>',
    ),
}


@pytest.fixture(scope="module")
def expected():
    return buffkit.load(STATS, {"effects": EFFECTS}).digest


@pytest.mark.parametrize("form", ["csv", "xlsx"])
@pytest.mark.parametrize("name", LAID_OUT)
def test_a_table_is_the_same_however_it_is_laid_out(write, expected, name, form):
    rows = LAID_OUT[name]
    path = write(as_csv(rows).encode(), "effects.csv") if form == "csv" else write(as_workbook(Effects=rows), "b.xlsx")
    content = buffkit.load(STATS, path)
    assert (content.digest, content.warnings) == (expected, [])


@pytest.mark.parametrize("name", SAVED)
def test_a_table_is_the_same_however_it_was_saved(write, expected, name):
    content = buffkit.load(STATS, write(SAVED[name], name).parent)
    assert (content.digest, content.warnings) == (expected, [])


@pytest.mark.parametrize(
    ("title", "encoding", "said"),
    [
        *((title, "gbk", "GB18030") for title in ("中毒", "火buff", "冰凍減速", "眩晕（三秒）", "魑魅")),
        ("毒🔥", "gb18030", "GB18030"),
        *((title, "cp1252", "1252") for title in ("Größe", "Brûlure", "Épée", "AÇÃO", "Maldição", "Öl", "l’été €")),
    ],
)
def test_an_old_encoding_is_told_by_its_characters_with_a_warning(write, title, encoding, said):
    content = buffkit.load(write(f"name,title\na,{title}\n".encode(encoding), "effects.csv"))
    assert content.info("effects", "a").title == title
    assert [said in warning.message for warning in content.warnings] == [True]


CELLS = [
    ("effects", "duration", "3|4|1,5", {"duration": [3, 4, 1.5]}),
    ("effects", "duration", "[3, level]", {"duration": [3, "level"]}),
    ("effects", "duration", "0,5 ＊ max（1,2）", {"duration": "0.5 * max(1,2)"}),
    ("effects", "duration", "1 234,5", {"duration": 1234.5}),
    ("effects", "duration", "1.125", {"duration": 1.125}),
    ("effects", "duration", "1/2", {"duration": "1/2"}),
    ("effects", "merge.max_stacks", "∞", {"merge": {"max_stacks": "inf"}}),
    ("effects", "Merge.Refresh", "Keep", {"merge": {"refresh": "keep"}}),
    ("effects", "merge", "1", {"merge": True}),
    ("effects", "merge", "per: caster", {"merge": {"per": "caster"}}),
    ("effects", "visible", "OWNER", {"visible": "owner"}),
    ("effects", "shield", "40", {"shield": 40}),
    ("effects", "while", "是", {"while": True}),
    ("effects", "vars.kind", "'a|b'", {"vars": {"kind": "'a|b'"}}),
    ("effects", "vars.kind", "'-'", {"vars": {"kind": "'-'"}}),
    ("effects", "vars.loss", "'-level", {"vars": {"loss": "-level"}}),
    ("effects", "MODIFY.MAXRAGE.ADD", "1", {"modify": {"maxRage": {"add": 1}}}),
    ("effects", "title", "[Boss] 1|2", {"title": "[Boss] 1|2"}),
    ("effects", "description", "{level} times: {2 * stacks}", {"description": "{level} times: {2 * stacks}"}),
    ("effects", "title", "=1+1", {"title": "=1+1"}),
    ("effects", "title", "Cafe\u0301", {"title": "Café"}),
    ("effects", "Meta.Icon", "007", {"meta": {"icon": "007"}}),
    ("effects", "meta.size.wide", "2", {"meta": {"size": {"wide": 2}}}),
    ("effects", "on.damage.in", "cancel", {"on": {"damage.in": "cancel"}}),
    ("effects", "On.Stack Overflow", "{heal: 1}|{cue: x}", {"on": {"stack_overflow": [{"heal": 1}, {"cue": "x"}]}}),
    ("effects", "on.damage.in.set.event.amount", "0", {"on": {"damage.in": {"set": {"event.amount": 0}}}}),
    ("effects", "(rest)", "{duration: 2}", {"duration": 2}),
    ("actors", "position", "3|-4", {"position": [3, -4]}),
    ("pools", "max", "50", {"max": 50}),
    ("curves", "0,5", "20%", {"0.5": 0.2}),
    ("lookups", "rows.fire.ice", "1,5", {"rows": {"fire": {"ice": 1.5}}}),
    ("events", "crit", "否", {"crit": False}),
]


@pytest.mark.parametrize(("section", "header", "cell", "definition"), CELLS)
def test_a_cell_is_read_by_its_fields_type(write, section, header, cell, definition):
    table = write(as_csv([["name", header], ["z", cell]]).encode(), f"{section}.csv")
    assert buffkit.load(STATS, table).digest == buffkit.load(STATS, {section: {"z": definition}}).digest


def test_tables_of_any_section_mix_with_yaml_and_name_each_other(write, command, tmp_path):
    write("name,base\nATK,7\n", "game/stats.csv")
    write("name,level\n1001.0,3\n", "game/rules.csv")
    sheets = {
        "Actors": [["Name", "Stats.atk", "Abilities.Zap"], ["imp", 10, 2]],
        "Effects": [
            ["Name", "Id", "Vars.Gain", "Modify.Atk.Add"],
            [1001.0, 5, "1|2|3", "gain"],
            ["shock", 6, 1, "-gain"],
        ],
        "Abilities": [["name", "do.apply", "do.to"], ["zap", 6, "caster"]],
    }
    write(as_workbook(**sheets), "game/a.xlsx")
    write(b"not a workbook", "game/~$a.xlsx")
    write("Keep\tthese notes", "game/rules.txt")
    steps = "[{expect: {a.ATK: 13}}, {use: zap, from: a}, {expect: {a.ATK: 12}}]"
    write(f"scenarios: {{s: {{actors: {{a: {{is: imp}}}}, steps: {steps}}}}}", "game/z.yaml")
    result = command("test", "--sync", tmp_path / "game")
    assert (result.code, "warning" in result.text) == (0, False), result.text


def test_a_hosts_verb_has_columns(write):
    def shout(context, words: str, times: int = 1):
        heard.append(words * times)

    heard = []
    table = write("name,do.shout,do.times\ncry,'ho',2\n", "effects.csv")
    buffkit.World(buffkit.load(table, verbs={"shout": shout})).spawn().buffs.add("cry")
    assert [each.replace("'", "") for each in heard] == ["hoho"]


def test_merged_cells_hold_for_every_row_that_they_cover(write):
    def merge(book):
        book["Effects"].merge_cells("A2:B2")
        book["Effects"].merge_cells("B3:B4")

    rows = [["name", "duration"], ["Fire spells"], ["a", 3], ["b"], ["c"]]
    content = buffkit.load(write(as_workbook(merge, Effects=rows), "b.xlsx"))
    assert content.digest == buffkit.load({"effects": {"a": {"duration": 3}, "b": {"duration": 3}, "c": {}}}).digest


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("a;1,500\nb;2,5", 1.5), ("a;1,500\nb;2.5", 1500), ("a;1.500\nb;2,5", 1500), ("a;1.500\nb;2.5", 1.5)],
)
def test_the_other_numbers_settle_an_ambiguous_one(write, text, seconds):
    world = buffkit.World(buffkit.load(write(f"name;duration\n{text}", "effects.csv")))
    assert world.spawn().buffs.add("a").remaining == seconds


def test_rows_that_only_look_like_labels_are_definitions(write):
    write("name,base,max\n攻击,力量,上限\n力量,5,\n上限,9,", "game/stats.csv")
    folder = write("name,title\n恶名,恶名昭著\nstring,A string\ntotal,All of it", "game/effects.csv").parent
    write("name\na\nb\nc\ntext", "game/abilities.csv")
    content = buffkit.load(folder)
    assert content.names("abilities") == ["a", "b", "c", "text"]
    assert buffkit.World(content).spawn()["攻击"] == 5
    assert content.names("effects") == ["恶名", "string", "total"]


def test_a_failing_formula_names_its_cell_after_bundling_and_pickling(write, command, tmp_path):
    path = write(as_workbook(Effects=[["name", "do"], ["a", "[{heal: 1}, {damage: 1 / (level - 1)}]"]]), "game/b.xlsx")
    assert command("build", path.parent, "-o", tmp_path / "game.json").code == 0
    direct = buffkit.load(path)
    for content in (direct, pickle.loads(pickle.dumps(direct)), buffkit.load(tmp_path / "game.json")):
        with pytest.raises(buffkit.HandlerError, match=r"b\.xlsx:Effects!B2: effects\.a\.do\[1\]"):
            buffkit.World(content).spawn().buffs.add("a")


def test_a_saved_table_reloads_into_a_running_world_even_from_outside_its_folder(write):
    def save(cell):
        write(f"name,modify.max_health.add\nvigour,{cell}", "excel/buffs.csv")

    save(10)
    folder = write("tables: {../excel/buffs.csv: effects}", "game/tables.yaml").parent
    world = buffkit.World(buffkit.load(folder))
    reloader = buffkit.Reloader(world, folder)
    orc = world.spawn()
    orc.buffs.add("vigour")
    save("#REF!")
    assert [reloader.poll(), reloader.poll(), orc["max_health"]] == [False, False, 110]
    assert "buffs.csv:B2" in str(reloader.error)
    save(250)
    assert [reloader.poll() for _ in range(4)] == [False, True, False, False]
    assert orc["max_health"] == 350


def test_the_stored_workbook_and_its_bundle_keep_loading():
    folder = TESTS / "fixtures" / "tables1"
    digests = {buffkit.load(folder / name).digest for name in ("content.yaml", "exported.xlsx", "bundle.json")}
    assert len(digests) == 1
