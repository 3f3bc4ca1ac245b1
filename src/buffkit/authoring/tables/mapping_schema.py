"""The fields of the `tables` section. It says how to read files, so it is no part of the content that results."""

from __future__ import annotations

from buffkit.content.forms import DEFINITIONS
from buffkit.schema.kinds import Anything, Choice, Field, Many, MapOf, Number, Record, Text
from buffkit.schema.sections import CONTENT

COLUMN = Record(
    "column",
    (
        Field("field", Many(Text()), "The field that it fills, as a dotted path or `name`; or several."),
        Field("scale", Number(), "What its numbers are multiplied by, such as 0.001 for milliseconds."),
        Field("values", MapOf(Anything()), "What some of its values stand for; `null` leaves the field out."),
        Field("split", Text(), "What separates the items of a list, in place of `|`."),
    ),
    "How one column of a table is read.",
    short="field",
)

TABLE = Record(
    "table",
    (
        Field("sheet", Text(), "The sheet of a workbook. It can also follow the file's name, after a colon."),
        Field("section", Choice(tuple(DEFINITIONS)), "What its rows define. By default, what its name says."),
        Field("header", Number(whole=True), "The row that names the columns. By default it is searched for."),
        Field("first_row", Number(whole=True), "The first row of definitions. By default, after any labels and types."),
        Field("encoding", Text(), "The encoding of a text file that has no BOM, such as `gbk` or `shift_jis`."),
        Field("decimal", Choice((".", ",")), "The decimal mark in numbers that are saved as text."),
        Field("columns", MapOf(COLUMN), "By header, the columns that are not simply named after their fields."),
        Field("ignore", Many(Text()), "Headers of columns that fill no field. `*` in one matches anything."),
        Field("template", Anything(), "The definition that each row starts from. `$Header` in it is the row's cell."),
    ),
    "How one file or sheet is read.",
    short="section",
)

TABLES = Field("tables", MapOf(TABLE), "How to read spreadsheets, each by its path from this file.")
FILE = Record(CONTENT.name, (*CONTENT.fields, TABLES), CONTENT.description)
