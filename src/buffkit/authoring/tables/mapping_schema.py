"""The fields of the `tables` section. It says how to read files, so it is no part of the content that results."""

from __future__ import annotations

from buffkit.content.forms import DEFINITIONS
from buffkit.schema.kinds import Anything, Choice, Field, Flag, Many, MapOf, Number, Record, Text
from buffkit.schema.sections import CONTENT

COLUMN = Record(
    "column",
    (
        Field("field", Many(Text()), "The field or fields that it fills: a dotted path, `name` or `level`."),
        Field("scale", Number(), "What its numbers are multiplied by, such as 0.001 for milliseconds."),
        Field("values", MapOf(Anything()), "What some of its values stand for; `null` leaves the field out."),
        Field("split", Text(), "What separates the items of a list, in place of `|`."),
        Field("default", Anything(), "What an empty cell counts as. `values` and `scale` apply to it too."),
        Field("multi_row", Flag(), "Its list goes on in the rows below, as if its header started with `*`.", False),
    ),
    "How one column of a table is read.",
    short="field",
)

TABLE = Record(
    "table",
    (
        Field("sheet", Text(), "The sheet of a workbook, or the key that holds a JSON file's records."),
        Field(
            "section", Choice(tuple(DEFINITIONS)), "What the rows define. By default, what the sheet or file is called."
        ),
        Field("header", Number(whole=True), "The row that names the columns. By default it is searched for."),
        Field("first_row", Number(whole=True), "The first row of definitions. By default, after any labels and types."),
        Field("encoding", Text(), "The encoding of a text file that has no BOM, such as `gbk` or `shift_jis`."),
        Field("decimal", Choice((".", ",")), "The decimal mark in numbers that are saved as text."),
        Field("columns", MapOf(COLUMN), "By header, the columns that are not simply named after their fields."),
        Field("ignore", Many(Text()), "The headers of columns that fill no field. `*` matches any text."),
        Field("template", Anything(), "The definition that each row starts from. `$Header` in it is the row's cell."),
    ),
    "How one file or sheet is read.",
    short="section",
)

TABLES = Field("tables", MapOf(TABLE), "How to read spreadsheets, each by its path from this file.")
FILE = Record(CONTENT.name, (*CONTENT.fields, TABLES), CONTENT.description)
