"""Tables as the sheets of an Excel workbook."""

import io
import re
import zipfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import numpy as np
lazy from xlsxwriter import Workbook
lazy from xlsxwriter.exceptions import FileCreateError

from fuzzy_block.common.progress import Progress
from fuzzy_block.data.writing.table import Column, Table, coarsest_unit, kind_of
from fuzzy_block.data.writing.text import date_texts

_AUTHOR = "fuzzy-block"
# Excel counts days from here, rightly only after the 29 February that it believes 1900 had.
_DAY_ZERO, _FIRST_DAY = np.datetime64("1899-12-30"), np.datetime64("1900-03-01")
_DATE_FORMATS = {"D": "yyyy-mm-dd", "s": "yyyy-mm-dd hh:mm:ss"}
_FINEST_FORMAT = "yyyy-mm-dd hh:mm:ss.000"
_NARROWEST, _WIDEST = 11, 50  # characters

type _Cells = tuple[Callable[..., object], Any, list[Any]]  # how to write, format, values


def write_workbook(file: BinaryIO, tables: Sequence[Table], progress: Progress) -> None:
    content = io.BytesIO()
    with TemporaryDirectory() as folder, ExitStack() as cleanup:
        book = Workbook(content, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        book.set_properties({"author": _AUTHOR})
        for table in tables:
            sheet = book.add_worksheet(table.title or None)
            cleanup.callback(sheet.row_data_fh.close)  # Windows removes no open file
            _fill(book, sheet, table, progress)
        try:
            book.close()
        except FileCreateError as error:  # it wraps a failure of its temporary files
            raise error.args[0] from None
    file.write(content.getbuffer())


def is_our_workbook(file: BinaryIO) -> bool:
    """Whether it was written here, and not saved by another program since."""
    try:
        with zipfile.ZipFile(file) as book, book.open("docProps/core.xml") as part:
            text = part.read(4096).decode(errors="replace")
    except zipfile.BadZipFile, KeyError:
        return False
    facts = dict(re.findall(r"<\w+:(\w+)[^>]*>([^<]+)<", text))
    return facts.get("lastModifiedBy") == _AUTHOR and facts.get("created") == facts.get("modified")


def _fill(book: Any, sheet: Any, table: Table, progress: Progress) -> None:
    """Cells are written by their type, so that no text is taken for a formula or a link."""
    bold = book.add_format({"bold": True, "bottom": 1})
    for place, name in enumerate(table.names):
        sheet.write_string(0, place, _encodable(name), bold)
    top = 1 if table.names else 0
    if top:
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), len(table.names) - 1)
    sources = [_source(book, sheet, column) for column in table.columns]
    for rows in table.chunks(progress):
        columns = [cells for source in sources for cells in source(rows)]
        if rows.start == 0:
            _set_widths(sheet, table.names, columns)
        for row in range(len(columns[0][2])):
            for place, (write, style, values) in enumerate(columns):
                if (value := values[row]) == value:  # NaN leaves its cell empty
                    write(top + rows.start + row, place, value, style)


def _source(book: Any, sheet: Any, column: Any) -> Callable[[slice], list[_Cells]]:
    kind = kind_of(column)
    if kind == "dates":
        unit = coarsest_unit(column)
        if (column < _FIRST_DAY).any():
            return _source(book, sheet, date_texts(column, unit).astype(str))
        style = book.add_format({"num_format": _DATE_FORMATS.get(unit, _FINEST_FORMAT)})
        days = (column.astype("datetime64[us]") - _DAY_ZERO) / np.timedelta64(1, "D")
        return lambda rows: [(sheet.write_number, style, days[rows].tolist())]
    if kind == "texts":
        return lambda rows: [(sheet.write_string, None, list(map(_encodable, column[rows])))]
    return lambda rows: [(sheet.write_number, None, values) for values in _split(column, rows)]


def _split(column: Column, rows: slice) -> list[list[float]]:
    values = np.asarray(column[rows], np.float64)
    lists: list[list[float]] = values.reshape(len(values), -1).T.tolist()
    return lists


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _set_widths(sheet: Any, names: Sequence[str], columns: list[_Cells]) -> None:
    """Excel shows a date that does not fit as ####."""
    for place, (_write, style, values) in enumerate(columns):
        texts = [value for value in values[:100] if isinstance(value, str)]
        texts += [style.num_format] if style else []
        texts += [f"{names[place]}__"] if names else []  # with room for the filter's button
        sheet.set_column(place, place, min(max([_NARROWEST, *map(len, texts)]) + 2, _WIDEST))
