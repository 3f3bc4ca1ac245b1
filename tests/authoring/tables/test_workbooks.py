"""Workbooks as other programs write them: only the values count."""

import pytest
from tabling import as_workbook, patched

import buffkit

SHEET, STYLES, BOOK = "xl/worksheets/sheet1.xml", "xl/styles.xml", "xl/workbook.xml"
PLAIN = as_workbook(Effects=[["name", "duration", "title"], ["burn", 46024, "Slow burn"]])
RUNS = b'<r><rPr><family val="34"/></rPr><t xml:space="preserve">Slow </t></r><r><t>burn</t></r><rPh><t>x</t></rPh>'
TITLES = b'<definedNames><definedName name="_xlnm.Print_Titles" localSheetId="0">#N/A</definedName></definedNames>'
FILTER = b'<autoFilter ref="A1:C2"><filterColumn colId="0"><customFilters><customFilter val="b?rn "/></customFilters>'

UNUSED = {
    "an empty fill": (STYLES, b"</fills>", b"<fill/></fills>"),
    "font family 34": (STYLES, rb'<family val="2"', b'<family val="34"'),
    "a short colour": (STYLES, rb'<color theme="1"', b'<color rgb="F00"'),
    "print titles": (BOOK, rb"<definedNames ?/>", TITLES),
    "a window's place": (BOOK, b"<workbookView ", b'<workbookView xWindow="1.5" odd="1" '),
    "a filter": (SHEET, b"</sheetData>", b"</sheetData>" + FILTER + b"</filterColumn></autoFilter>"),
    "a strange attribute": (SHEET, b"<sheetView ", b'<sheetView synchVertical="1" '),
    "empty margins": (SHEET, rb'left="0.75"', b'left=""'),
    "a date of creation": ("docProps/core.xml", rb">20\d\d-[^<]+<", b">yesterday<"),
    "fonts within a cell": (None, b"<t>Slow burn</t>", RUNS),
    "fonts within an inline string": (SHEET, rb'<c r="C2".*?</c>', b'<c r="C2" t="inlineStr"><is>%s</is></c>' % RUNS),
}


@pytest.mark.parametrize("name", UNUSED)
def test_a_part_that_holds_no_value_cannot_spoil_a_workbook(write, name):
    part, old, new = UNUSED[name]
    content = buffkit.load(write(patched(PLAIN, old, new, part), "b.xlsx"))
    expected = buffkit.load({"effects": {"burn": {"duration": 46024, "title": "Slow burn"}}})
    assert (content.digest, content.warnings) == (expected.digest, [])


def with_format(shown):
    """`shown` is the number of a built-in format, or the code of another."""

    def change(book):
        book["Effects"]["B2"].number_format = shown if isinstance(shown, str) else "mm-dd-yy"

    workbook = as_workbook(change, Effects=[["name", "duration"], ["burn", 46024]])
    return workbook if isinstance(shown, str) else patched(workbook, b'numFmtId="14"', b'numFmtId="%d"' % shown, STYLES)


@pytest.mark.parametrize(
    "shown", [14, 22, 46, *range(27, 37), *range(50, 59), 71, 81, 'm"月"d"日"', '[$-411]ggge"年"', "aaa", "[h]"]
)
def test_a_date_in_any_format_is_refused(problems, shown):
    (problem,) = problems(with_format(shown), "b.xlsx")
    assert "Effects!B2: this cell holds a date or time (2026-01-02)" in problem


@pytest.mark.parametrize("shown", [3, 11, 37, 44, 48, 49, 59, 70, '0" ms"', r"[Red]0\s", "Standard", "G/通用格式"])
def test_a_number_in_any_other_format_is_a_number(write, shown):
    world = buffkit.World(buffkit.load(write(with_format(shown), "b.xlsx")))
    assert world.spawn().buffs.add("burn").remaining == 46024
