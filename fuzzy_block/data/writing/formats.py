"""The suffix of a file decides how a table is written to it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.data.writing.atomic import atomic_write
from fuzzy_block.data.writing.table import Table
from fuzzy_block.data.writing.targets import PathName, refusal
from fuzzy_block.data.writing.text import DIALECTS, Dialect, is_our_text, write_text
lazy from fuzzy_block.data.writing.workbook import is_our_workbook, write_workbook

SHEET_ROWS, SHEET_COLUMNS = 2**20, 2**14

# Text under one of these names would be a damaged file to the program that opens it.
_OTHER_FORMATS = """
    xls xlsb xlsm xlt xltx ods fods numbers dbf mdb accdb db sqlite sqlite3
    mat npy npz h5 hdf hdf5 nc parquet feather arrow avro orc pkl pickle rds rdata sav dta
    tdms tdm mdf mf4 lvm wav bin json jsonl xml yaml yml toml html htm
    doc docx odt rtf ppt pptx pdf ps eps tex svg png jpg jpeg gif bmp tif tiff webp emf fig
    zip gz bz2 xz zst 7z rar tar tgz fmu fis slx mdl mo m c h cpp py ipynb sh bat cmd exe dll so
"""


def write_table(
    path: PathName,
    table: Table,
    *other_sheets: Table,
    dialect: str = "plain",
    protect: Iterable[PathName] = (),
    progress: Progress = no_progress,
) -> None:
    """Write a table as text, or to an .xlsx file as a workbook, which holds `other_sheets` too."""
    marks = _dialect(path, dialect, bare=not table.names)
    tables = [table, *other_sheets] if is_workbook(path) else [table]
    for each in tables:
        check_table_file(path, len(each), each.width)
    with atomic_write(path, protect=protect) as file:
        if is_workbook(path):
            write_workbook(file, tables, progress)
        else:
            write_text(file, table, marks, progress)


def write_matrix(
    values: ArrayLike, path: PathName, *, dialect: str = "plain", protect: Iterable[PathName] = ()
) -> None:
    """Bare rows of numbers, separated by spaces in plain text; a flat list is one column."""
    write_table(path, Table((), [np.asarray(values, np.float64)]), dialect=dialect, protect=protect)


def is_workbook(path: PathName) -> bool:
    return _suffix(path) == "xlsx"


def check_table_file(path: PathName, rows: int = 0, columns: int = 0) -> None:
    """Refuse a name whose format is not written here, or cannot hold a table of this size."""
    if _suffix(path) in _OTHER_FORMATS.split():
        reason = _("A table is written as text (.csv, .tsv, .txt) or as a workbook (.xlsx).")
        raise refusal(path, reason)
    if is_workbook(path) and (rows >= SHEET_ROWS or columns > SHEET_COLUMNS):
        reason = _("A sheet holds {rows} rows of {columns} columns at most. Write a .csv file.")
        raise refusal(path, reason.format(rows=SHEET_ROWS - 1, columns=SHEET_COLUMNS))


def check_json_file(path: PathName) -> None:
    if _suffix(path) in {*_OTHER_FORMATS.split(), "xlsx", "csv", "tsv"} - {"json"}:
        raise refusal(path, _("A model is saved as .json, and can then be exported."))


def could_have_written(path: PathName, width: int, names: Sequence[str] = ()) -> bool:
    """Whether replacing `path` loses nothing but an earlier table of this width and these names.

    So it is if there is no file, or an empty one. A pipe, a device or a folder is no such table.
    """
    target = Path(path)
    try:
        if not target.is_file():
            return not target.exists(follow_symlinks=False)
        if not target.stat().st_size:
            return True
        with target.open("rb") as file:
            if is_workbook(path):
                return is_our_workbook(file)
            dialects = (_dialect(path, name, bare=not names) for name in DIALECTS)
            return any(is_our_text(file, width, names, dialect) for dialect in dialects)
    except OSError:
        return False


def _dialect(path: PathName, name: str, *, bare: bool) -> Dialect:
    if name not in DIALECTS:
        reason = _("expected {allowed}; got {value}")
        raise FuzzyBlockError(reason.format(allowed=" | ".join(DIALECTS), value=name), "dialect")
    if _suffix(path) == "tsv":
        return DIALECTS[name]._replace(separator=b"\t")
    return Dialect(b" ", b".") if bare and name == "plain" else DIALECTS[name]


def _suffix(path: PathName) -> str:
    return Path(path).suffix[1:].lower()
