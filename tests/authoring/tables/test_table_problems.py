"""Whatever is wrong with a table is reported at its cell."""

import datetime
import random
import sys

import pytest
from tabling import as_csv, as_workbook, patched
from test_tables import CLEAN, LAID_OUT, STATS, TABLE

import buffkit
from buffkit import limits

MISTAKES = {
    "name,duraton\na,1\nb,2": "B1: unknown column 'duraton'; did you mean 'duration'",
    "name,max_stacks\na,1": "B1: unknown column 'max_stacks'; did you mean 'merge.max_stacks'",
    "name,merge.max_stack\na,": "B1: unknown field of 'merge' 'max_stack'; did you mean 'max_stacks'",
    "name,modify.max_helth.add\na,1\nb,1": "B1: unknown stat 'max_helth'",
    "name,on.perod\na,cancel": "B1: unknown event 'perod'; did you mean 'period'",
    "name,on.damage.takn\na,cancel": "B1: unknown event 'damage.takn'",
    "name,duration.x\na,1": "B1: 'duration' is one value",
    "name,duration, Duration\na,1,2": "C1: the column 'Duration' is repeated",
    "name,id,NAME\na,1,b": "C1: the column 'NAME' is repeated",
    "name,#REF!\na,1": "B1: this cell holds the spreadsheet error",
    "id,nmae\n1,a": "B1: no row has a column headed 'name'",
    "name\na\n\nb\na": "A5: the effect 'a' is defined twice",
    "name,id\n1,1\n1.0,2": "A3: the effect '1' is defined twice",
    "name,duration\n,1": "A2: this row has no name",
    "name,duration\n,ms\na,1": "A2: this row has no name",
    "name,duration\n#N/A,1": "A2: this cell holds the spreadsheet error #N/A",
    "name,title\na,#BEZUG!": "B2: this cell holds the spreadsheet error",
    "name,duration\na,=B1*2": "B2: '=B1*2' is a spreadsheet's formula that was never calculated",
    **{
        f"name,duration\na,{date}": f"B2: '{date}' looks like a date"
        for date in ("2026-05-01", "5/1/26", "01. Mai", "1月5日")
    },
    "name,vars.x\na,(0.2)": "B2: '(0.2)' is ambiguous",
    'name,duration\na,"1,500"': "B2: '1,500' is ambiguous: it may be 1.5 or 1500",
    "name,id\na,1.23457E+11": "B2: '1.23457E+11' has lost its last digits",
    "name,duration\na,N/A": "B2: 'N/A' is not a number; to leave the field out, empty the cell",
    "name,id\na,1.5": "B2: effects.a.id: expected a whole number",
    "name,duration\na,4,5": "C2: this row has more cells than the header",
    "name,duration\na,1||2": "B2: effects.a.duration: ",
    "name,duration\na,1| |2": "B2: the list '1| |2' has an empty item",
    "name,duration\n灼烧,永久": "B2: effects.灼烧.duration: unknown name",
    'name,title,undying\na,"two\nlines",no\nb,,maybe': "C3: effects.b.undying: expected true or false",
    'name,title\na,"oops\nb,fine': "B2: this cell opens a quote",
    'name,title\na,"oops\nb,"fine"\nc,x': "B2: this cell opens a quote",
    "name;meta\na;{size: 1,5}": "B2: within braces a comma parts fields",
    "name,do\na,{damage: 1": "B2: not valid YAML",
    'name,do\na,"{damage: max(1, 2)}"': "B2: YAML split this formula at a comma",
    'name,do\na,"{heal: 1, heal: 2}"': "B2: 'heal' is repeated",
    "name,tags,do\na,x,{apply: b}": "C2: effects.a.do.apply: unknown effect 'b'",
    "name,merge,merge.per\na,{per: owner},caster": "C2: another cell of this row gives the same field",
}


@pytest.mark.parametrize("text", MISTAKES)
def test_a_mistake_gets_one_error_at_its_cell(problems, text):
    found = problems(text.encode(), "effects.csv")
    assert len(found) == 1, found
    assert f"effects.csv:{MISTAKES[text]}" in found[0]


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("#DIV/0!", "spreadsheet error #DIV/0!"),
        ("=1+1", "never calculated"),
        (datetime.date(2026, 5, 1), "date or time (2026-05-01)"),
        (datetime.time(1, 30), "date or time"),
        (0, "must be above 0"),
    ],
)
def test_a_problem_in_a_workbook_names_its_sheet_and_cell(write, cell, words):
    path = write(as_workbook(Effects=[[], [None, "name", "duration", "#"], [None, "a", cell, cell]]), "balance.xlsx")
    with pytest.raises(buffkit.ContentError) as caught:
        buffkit.load(path)
    (problem,) = caught.value.problems
    assert (problem.file, problem.sheet, problem.cell) == (str(path), "Effects", "C3")
    assert str(problem).startswith(f"{path}:Effects!C3: ")
    assert words in problem.message


def test_the_zero_that_a_library_saves_for_a_formula_is_not_its_value(problems):
    workbook = patched(as_workbook(Stats=[["name", "base"], ["a", "=1+1"]]), rb"<v ?/>|<v></v>", b"<v>0</v>")
    assert "Stats!B2: this cell's formula was never calculated" in problems(workbook, "b.xlsx")[0]


REFUSED = {
    "buffs.csv": (CLEAN.encode(), "names no section"),
    "book.xlsx": (as_workbook(Efects=TABLE), "such as 'effects'"),
    "effects.xls": (b"\xd0\xcf\x11\xe0", "save it as an Excel Workbook (.xlsx)"),
    "effects.ods": (b"PK", "save it as an Excel Workbook (.xlsx)"),
    "locked.xlsx": (b"\xd0\xcf\x11\xe0", "password"),
    "empty.xlsx": (b"", "empty file"),
    "cut.xlsx": (as_workbook(Effects=TABLE)[:2000], "damaged"),
    "xml.xlsx": (patched(as_workbook(Effects=TABLE), b"</row>", b"</r>"), "damaged"),
    "entity.xlsx": (patched(as_workbook(Effects=TABLE), b"^", b'<!DOCTYPE x [<!ENTITY e "e">]>'), "damaged"),
    "effects.csv": (b"name\na\n\x81\n", "A3: the text is not UTF-8"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_used_says_why(write, command, name):
    data, words = REFUSED[name]
    result = command("check", write(data, f"game/{name}").parent)
    assert result.code == 1
    assert name in result.out
    assert words in result.out


def test_a_workbook_that_unpacks_past_the_limit_is_refused(problems):
    padded = patched(as_workbook(Effects=TABLE), b"</sheetData>", lambda end: b" " * limits.WORKBOOK_BYTES + end[0])
    assert "unpacks to more than the limit of 128 MiB" in problems(padded, "b.xlsx")[0]


def test_without_the_extra_only_workbooks_are_refused(write, problems, command, monkeypatch, tmp_path):
    workbook = as_workbook(Effects=[["name"]])
    monkeypatch.delitem(sys.modules, "buffkit.authoring.tables.workbook", raising=False)
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    table = write("name\na", "effects.csv")
    assert buffkit.load(table).names("effects") == ["a"]
    assert "pip install 'buffkit[tables]'" in problems(workbook, "b.xlsx")[0]
    assert "pip install 'buffkit[tables]'" in command("export", table, "-o", tmp_path / "out.xlsx").text


def test_check_says_what_it_passed_over(write, command):
    rows = [["name", "id", "period"], ["效果", "序号", "周期"], ["a", 1, 1, None, "ask Bo"], ["b", 2], ["Total", 3]]
    path = write(as_workbook(Notes=[["hello"]], Effects=rows, Abilites=[["name"]]), "game/b.xlsx")
    write(b"PK", "game/b.ods")
    write(b"", "game/stats.csv")
    write("meta.colour,name\n#f00,red\n", "game/teams.csv")
    result = command("check", path.parent)
    assert result.code == 0
    assert buffkit.load(path).names("effects") == ["a", "b"]
    for notice in [
        "b.xlsx:Notes: warning: this sheet was skipped",
        "b.xlsx:Abilites: warning: this sheet was skipped, as it names no section; did you mean 'abilities'?",
        "Effects!A2: warning: this row was taken for the columns' labels",
        "Effects!E3: warning: column E has no header",
        "Effects!A5: warning: this row was taken for a total",
        "b.ods: warning: skipped",
        "stats.csv: warning: this table is empty",
        "teams.csv:A2: warning: this row starts with #",
    ]:
        assert notice in result.out


JUNK = [
    *(
        "",
        " ",
        "#",
        "name",
        "##var",
        "|",
        "||",
        "'",
        '"',
        '""',
        "'=",
        "[",
        "{",
        "[]",
        "{}",
        "- ",
        "a: b",
        "---",
        "*a",
        "~",
    ),
    *(".", "..", "1,000", "1e999", "9" * 400, "-", "%", "nan", "(rest)", "id (part 2)", "on", "on.x", "do.do", "meta."),
    *(
        "\0",
        "\x1b[31m",
        "是",
        "²",
        "[" * 99 + "]" * 99,
        "{1: 2}",
        "[[1]]",
        "null",
        "true",
        "vars.a.b",
        "merge",
        "modify",
    ),
]


@pytest.mark.parametrize("seed", range(8))
def test_no_junk_in_a_table_crashes_loading(write, seed):
    chance = random.Random(seed)
    outcomes = set()
    for _ in range(60):
        rows = [list(row) for row in chance.choice(list(LAID_OUT.values())) if row]
        for _ in range(chance.randint(1, 3)):
            row = chance.choice(rows)
            row[chance.randrange(len(row))] = chance.choice(JUNK)
        try:
            outcomes.add(bool(buffkit.load(STATS, write(as_csv(rows).encode(), "effects.csv")).digest))
        except buffkit.ContentError as error:
            assert all(problem.cell for problem in error.problems), error
            outcomes.add(False)
    assert False in outcomes
