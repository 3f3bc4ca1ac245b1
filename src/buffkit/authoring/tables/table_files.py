"""Which files and sheets are which section's tables, and reading them in an order in which names are known."""

from __future__ import annotations

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from buffkit import limits
from buffkit.authoring.files import file_identity, path_within, read_bytes
from buffkit.authoring.json_reader import read_json
from buffkit.authoring.tables import FOREIGN_SUFFIXES, WORKBOOK_SUFFIXES, is_json, section_named
from buffkit.authoring.tables.cell_reader import loose_key
from buffkit.authoring.tables.definitions import read_table
from buffkit.authoring.tables.delimited import read_delimited
from buffkit.authoring.tables.encodings import decode_table
from buffkit.authoring.tables.headers import NAME, Headers, Names
from buffkit.authoring.tables.json_records import read_records
from buffkit.authoring.tables.layout import find_header, is_transposed
from buffkit.authoring.tables.mappings import TableMapping, take_mappings
from buffkit.authoring.tables.sheets import Sheet
from buffkit.authoring.tree import Unreadable
from buffkit.content.forms import DEFINITIONS, Verbs
from buffkit.content.source import Document
from buffkit.errors import Place, Problem, brief, nearest, unknown

if TYPE_CHECKING:
    from buffkit.authoring.tables.workbook import Workbook

NEEDS_THE_EXTRA = "workbooks need the 'tables' extra: pip install 'buffkit[tables]'"
_SAVE_AS = "save it as an Excel Workbook (.xlsx) or as CSV UTF-8"
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(slots=True)
class _Found:
    sheet: Sheet
    section: str
    mapping: TableMapping


class TableReader:
    def __init__(self, documents: list[Document], problems: list[Problem], verbs: Verbs, all_read: bool = True) -> None:
        self.problems = problems
        self.mappings, self.are_mappings_valid = take_mappings(documents, problems)
        self.names = Names(documents, verbs, all_read and self.are_mappings_valid)
        # A file that could not be read may be the one that maps a table.
        self.knows_all_mappings = self.names.is_complete
        self.found: list[_Found] = []

    def fail(self, place: Place, message: str) -> None:
        self.names.is_complete = False
        self.problems.append(Problem.at(place, message))

    def warn(self, place: Place, message: str) -> None:
        self.problems.append(Problem.at(place, message, warning=True))

    def read(self, files: Sequence[Path], within: Path | None = None) -> list[Document]:
        if not self.are_mappings_valid:
            return []
        paths = {file_identity(path): path for path in files}
        mapped: dict[Hashable, list[TableMapping]] = {}
        for mapping in self.mappings:
            if (path := self._mapped_path(mapping, files)) is not None:
                paths.setdefault(file_identity(path), path)
                mapped.setdefault(file_identity(path), []).append(mapping)
        for identity, path in paths.items():
            try:
                if within is not None and path_within(path, within) is None:
                    raise Unreadable(f"this leads outside {within}, so it is not read here")
                copy = path.with_suffix(".xlsx")
                if path.suffix.lower() in FOREIGN_SUFFIXES and copy in files:
                    message = f"skipped, as {path.suffix.lower()} files cannot be read; {copy.name} is read instead"
                    self.warn(Place(str(path)), message)
                else:
                    self.open(path, read_table_bytes(path), mapped.get(identity, []))
            except Unreadable as error:
                self.fail(Place(str(path), *error.mark, sheet=None if is_json(path) else ""), error.message)
        return self.documents()

    def _mapped_path(self, mapping: TableMapping, files: Sequence[Path]) -> Path | None:
        assert mapping.written is not None
        relative = Path(mapping.file.replace("\\", "/").replace("\0", ""))
        path = Path(mapping.written.document.file).parent / relative
        if os.path.isfile(path):
            return path
        # A dict has no folder to start from, and Windows does not mind the case of a name.
        ending = [part.lower() for part in relative.parts]
        matches = [file for file in files if [part.lower() for part in file.parts[-len(ending) :]] == ending]
        if len(matches) == 1:
            return matches[0]
        match = nearest(relative.name, [file.name for file in files])
        self.knows_all_mappings = False
        self.fail(mapping.written.place, f"there is no file {path}" + (f"; did you mean '{match}'?" if match else ""))
        return None

    def open(self, path: Path, data: bytes, mappings: list[TableMapping]) -> None:
        """Find the tables in a file. Raises `Unreadable`."""
        if (book := workbook_in(path, data)) is not None:
            self._open_workbook(path, book, mappings)
        else:
            for mapping in mappings or [TableMapping()]:
                self._open_text(path, data, mapping)

    def _open_text(self, path: Path, data: bytes, mapping: TableMapping) -> None:
        section = mapping.section or section_named(mapping.sheet or "") or section_named(path.stem)
        if mapping.written is not None and mapping.sheet is not None and not is_json(path):
            self.fail(mapping.written.field("sheet").place, f"{path.name} is a text file, which has no sheets")
        elif section is None:
            if is_json(path):
                # Only its first bracket made it a table, so what is wrong with the JSON itself comes first.
                read_json(self._text(path, data, mapping))
            self._names_no_section(path, mapping, [path.stem])
        else:
            headers = Headers(section, self.names)
            text = self._text(path, data, mapping)
            if is_json(path):
                sheet = read_records(str(path), text, mapping.sheet, mapping.header_keys, self.problems)
            else:
                sheet = read_delimited(str(path), text, lambda sample: find_header(sample, headers, mapping)[1])
            self.found.append(_Found(sheet, section, mapping))

    def _text(self, path: Path, data: bytes, mapping: TableMapping) -> str:
        return decode_table(data, mapping.encoding, lambda message: self.warn(Place(str(path)), message))

    def _open_workbook(self, path: Path, book: Workbook, mappings: list[TableMapping]) -> None:
        before = len(self.found)
        claimed = {loose_key(mapping.sheet) for mapping in mappings if mapping.sheet is not None}
        for mapping in mappings:
            if mapping.sheet is not None or mapping.section is not None:
                self._open_mapped(path, book, mapping, claimed)
        # One that names neither a sheet nor a section holds for all the sheets that name their own.
        general = next((each for each in mappings if each.sheet is None and each.section is None), TableMapping())
        taken = {found.sheet.name for found in self.found[before:]}
        for name in book.names:
            if name not in taken and (section := section_named(name)) is not None:
                self.found.append(_Found(book.sheet(name), section, general))
        own = section_named(path.stem)
        if own is not None and all(found.section != own for found in self.found[before:]):
            others = [name for name in book.names if name not in taken and section_named(name) is None]
            self._open_first(book, others, own, general)
        taken = {found.sheet.name for found in self.found[before:]}
        if not taken and (general.written is not None or not mappings):
            self._names_no_section(path, general, [path.stem, *book.names])
        for name in book.names if taken else []:
            if name not in taken and not name.startswith("#"):
                match = _section_like([name])
                advice = f"; did you mean '{match}'?" if match else "; if that is right, start its name with #"
                self.warn(Place(str(path), sheet=name), f"this sheet was skipped, as it names no section{advice}")

    def _open_mapped(self, path: Path, book: Workbook, mapping: TableMapping, claimed: set[str]) -> None:
        assert mapping.written is not None
        if mapping.sheet is None:
            assert mapping.section is not None
            free = [name for name in book.names if loose_key(name) not in claimed]
            own = [name for name in free if section_named(name) == mapping.section]
            if not self._open_first(book, own or free, mapping.section, mapping):
                self.fail(mapping.written.place, f"{path.name} has no sheet left to read; name one as 'sheet'")
            return
        names = [name for name in book.names if loose_key(name) == loose_key(mapping.sheet)]
        name = mapping.sheet if mapping.sheet in names else names[0] if names else None
        section = mapping.section or section_named(mapping.sheet) or section_named(path.stem)
        if name is None:
            self.fail(mapping.written.field("sheet").place, unknown("sheet", mapping.sheet, book.names))
        elif section is None:
            self._names_no_section(path, mapping, [])
        else:
            self.found.append(_Found(book.sheet(name), section, mapping))

    def _open_first(self, book: Workbook, names: list[str], section: str, mapping: TableMapping) -> bool:
        """Of several sheets, the first whose header is understood best."""
        sheets = [book.sheet(name) for name in names if not name.startswith("#")]
        headers = Headers(section, self.names)

        def merit(sheet: Sheet) -> tuple[bool, int]:
            header, understood = find_header(sheet, headers, mapping)
            return header is not None, min(understood, max(2, len(mapping.headers)))

        if sheets:
            self.found.append(_Found(max(sheets, key=merit), section, mapping))
        return bool(sheets)

    def _names_no_section(self, path: Path, mapping: TableMapping, names: list[str]) -> None:
        if mapping.written is not None:
            self.fail(mapping.written.place, "say which 'section' this table's rows define, such as effects")
        elif self.knows_all_mappings:
            match = _section_like(names) or "effects"
            self.fail(
                Place(str(path)),
                f"this table names no section; call {'it or a sheet' if names[1:] else 'it'} after one, such as "
                f"'{match}', map it under 'tables', or start the file's name with _ to have it skipped",
            )

    def documents(self) -> list[Document]:
        """Of the tables that have been opened. Stats come before the effects whose headers name them."""
        sections = list(DEFINITIONS)
        made: dict[int, list[Document]] = {}
        for index, found in sorted(enumerate(self.found), key=lambda pair: sections.index(pair[1].section)):
            made[index] = self._read(found)
            for document in made[index]:
                self.names.learn(document)
        return [document for index in sorted(made) for document in made[index]]

    def _read(self, found: _Found) -> list[Document]:
        sheet, mapping = found.sheet, found.mapping
        if not sheet.rows:
            self.warn(sheet.place(), "this table is empty")
            return []
        if is_transposed(sheet):
            self.fail(sheet.place(1, 1), "this Luban sheet has a column for each record; transpose it into rows")
            return []
        headers = Headers(found.section, self.names)
        header, _ = find_header(sheet, headers, mapping)
        if header is None:
            self._lacks_header(sheet, headers, mapping)
            return []
        return read_table(sheet, header, found.section, mapping, self.names, self.problems)

    def _lacks_header(self, sheet: Sheet, headers: Headers, mapping: TableMapping) -> None:
        if mapping.written is not None and mapping.header is not None:
            message = f"row {mapping.header} of {sheet.place()} has none of the columns; rows count from 1"
            self.fail(mapping.written.field("header").place, message)
            return
        texts = {
            number: {column: cell for column, cell in row.items() if isinstance(cell, str)}
            for number, row in list(sheet.rows.items())[:10]
        }
        number = max(texts, key=lambda each: sum(map(headers.knows, texts[each].values())))
        strange = [column for column, text in texts[number].items() if not headers.knows(text)]
        close = [column for column in strange if nearest(texts[number][column], [NAME])]
        wanted = brief(next(iter(mapping.headers), NAME))
        self.fail(
            sheet.place(number, (close or strange or list(sheet.rows[number]))[0]),
            f"no row has a column headed {wanted}, so the header was not found; "
            "name the columns after their fields, or map them under 'tables'",
        )


def _section_like(names: list[str]) -> str | None:
    """Most sheets are not meant as a section, so only a very close one is suggested."""
    matches = [match for name in names for match in get_close_matches(name.lower(), DEFINITIONS, 1, 0.75)]
    return matches[0] if matches else None


def read_table_bytes(path: Path) -> bytes:
    if path.suffix.lower() in FOREIGN_SUFFIXES:
        raise Unreadable(f"{path.suffix.lower()} files cannot be read; {_SAVE_AS}")
    return read_bytes(path, limits.WORKBOOK_BYTES if path.suffix.lower() in WORKBOOK_SUFFIXES else limits.FILE_BYTES)


def workbook_in(path: Path, data: bytes) -> Workbook | None:
    """`None` for a text file. Raises `Unreadable`."""
    if data.startswith(_OLE):
        raise Unreadable(f"this is an old .xls workbook, or one with a password; {_SAVE_AS}, with no password")
    if not data.startswith(_ZIP):
        if path.suffix.lower() in WORKBOOK_SUFFIXES:
            raise Unreadable(f"this is {'not a workbook, despite its name' if data else 'an empty file'}; {_SAVE_AS}")
        return None
    if b"application/vnd.oasis.opendocument" in data[:200]:
        raise Unreadable(f"this is an .ods file under another name; {_SAVE_AS}")
    try:
        from buffkit.authoring.tables.workbook import Workbook
    except ModuleNotFoundError:
        raise Unreadable(NEEDS_THE_EXTRA) from None
    return Workbook(str(path), data)
