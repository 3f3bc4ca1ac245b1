"""Loading 1,000 and 10,000 rows from CSV and xlsx, and a sheet with a million empty rows.

usage: python benchmarks/tables.py
The exit status is 1 if a target is missed.
"""

import csv
import sys
import tempfile
import zipfile
from pathlib import Path

import openpyxl
from measuring import announce, check, judge, report, times

import buffkit

HEADER = ["name", "id", "duration", "period", "tags", "merge.max_stacks", "modify.speed.increase", "on.period"]
LAST_ROW = 1_048_576
# What stands after the table in a sheet that claims every row: only the last, or all of them, with a height.
PADDINGS = {
    "claimed": lambda: f'<row r="{LAST_ROW}"><c r="A{LAST_ROW}" s="0"/></row>',
    "written out": lambda: "".join(f'<row r="{row}" ht="15" customHeight="1"/>' for row in range(12, LAST_ROW + 1)),
}


def rows(count):
    """Each row's inline YAML is its own, so that none is parsed once for many."""
    yield HEADER
    for n in range(count):
        yield [f"burn_{n}", n, 2 + n % 7 / 2, 1, "debuff|fire", 1 + n % 5, -0.1, f"{{damage: {n} * stacks}}"]


def write_csv(path, count):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows(count))


def write_workbook(path, count):
    book = openpyxl.Workbook()
    for row in rows(count):
        book.active.append(row)
    book.save(path)


def pad(source, path, padding):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            xml = old.read(name).replace(b"</sheetData>", f"{padding}</sheetData>".encode())
            new.writestr(name, xml.replace(b'ref="A1:H11"', f'ref="A1:H{LAST_ROW}"'.encode()))


def measure(name, path, count):
    def load():
        check(len(buffkit.load({"stats": {"speed": 300}}, path).names("effects")) == count, "rows are missing")

    load()
    return report(name, times(load, 3))


def main():
    announce("Tables")
    met = True
    with tempfile.TemporaryDirectory() as folder:
        for suffix, write in (("csv", write_csv), ("xlsx", write_workbook)):
            path, seconds = Path(folder, f"effects.{suffix}"), []
            for count in (1_000, 10_000):
                write(path, count)
                seconds.append(measure(f"{count:,} rows of {suffix}", path, count))
            met &= judge(f"{suffix}, 10,000 rows over 1,000", seconds[1] / seconds[0], 12)
        small = Path(folder, "small.xlsx")
        write_workbook(small, 10)
        for name, padding in PADDINGS.items():
            pad(small, path, padding())
            met &= judge(f"seconds for a million empty rows, {name}", measure(f"empty rows, {name}", path, 10), 2)
    return met


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
