"""Tells PyInstaller of what it cannot find by following imports."""

from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, get_package_paths

_site, _package = get_package_paths("buffkit")

# Each compiled module is a stub that imports one shared library, from C.
hiddenimports = [
    ".".join(file.relative_to(_site).with_name(file.name.partition(".")[0]).parts)
    for file in Path(_package).rglob("*")
    if file.name.endswith(tuple(EXTENSION_SUFFIXES))
]
# The samples, and the pages of the viewer, the editor and the report.
datas = collect_data_files("buffkit")
