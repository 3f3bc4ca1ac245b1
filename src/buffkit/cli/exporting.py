"""`export`."""

from __future__ import annotations

from pathlib import Path

from buffkit import Content, SaveError
from buffkit.authoring.files import file_identity, path_within
from buffkit.authoring.tables import FOREIGN_SUFFIXES, TEXT_SUFFIXES, section_named
from buffkit.authoring.tables.exporting import to_text_files, to_workbook
from buffkit.authoring.tables.table_files import NEEDS_THE_EXTRA
from buffkit.cli.console import say
from buffkit.cli.host import wrong_call
from buffkit.errors import printable
from buffkit.storage.files import write_atomically
from buffkit.world.internals import documents_of, extensions_of

_CHOICES = "-o takes a workbook (balance.xlsx), a folder for CSV files, or one section's file (effects.csv)"


def export_tables(content: Content, source: Path, output: Path) -> bool:
    try:
        files = _files(content, output)
        sources = {file_identity(document.file) for document in documents_of(content)}
        for path in files:
            if file_identity(path) in sources:
                wrong_call(f"{path} is part of the content, and its comments and formulas would be lost")
        for path, data in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, data)
            say(f"wrote {printable(str(path))}")
    except SaveError as error:
        say(printable(str(error)), "red", error=True)
        return False
    except OSError as error:
        say(printable(f"{output}: cannot be written: {error.strerror}"), "red", error=True)
        return False
    written = {file_identity(path) for path in files}
    for stale in sorted(output.glob("*.csv")) if output.is_dir() else []:
        if file_identity(stale) not in written and section_named(stale.stem):
            _warn(f"{stale} is not of this export, but would be loaded with it")
    inside = path_within(next(iter(files)), source)
    if inside is not None and not any(part.startswith((".", "_")) for part in inside.parts):
        _warn(f"{source} now defines everything twice; move {output} out of it, or remove the files that it replaces")
    return True


def _warn(message: str) -> None:
    say(f"warning: {printable(message)}", "yellow", error=True)


def _files(content: Content, output: Path) -> dict[Path, bytes]:
    documents, verbs = documents_of(content), extensions_of(content).verbs
    suffix = "" if output.is_dir() else output.suffix.lower()
    if suffix == ".xlsx":
        try:
            return {output: to_workbook(documents, verbs)}
        except ModuleNotFoundError:
            wrong_call(NEEDS_THE_EXTRA)
    if suffix in TEXT_SUFFIXES and (section := section_named(output.stem)) is not None:
        files = to_text_files(documents, verbs, suffix)
        data = files.pop(section + suffix, None)
        if data is None:
            wrong_call(f"{output}: the content has no {section}")
        if files:
            _warn(f"this leaves out {', '.join(Path(name).stem for name in files)}; give -o a folder for them all")
        return {output: data}
    if suffix in (*TEXT_SUFFIXES, *FOREIGN_SUFFIXES, ".xlsm", ".txt", ".yaml", ".yml", ".json") or output.is_file():
        wrong_call(f"{output}: {_CHOICES}")
    return {output / name: data for name, data in to_text_files(documents, verbs).items()}
