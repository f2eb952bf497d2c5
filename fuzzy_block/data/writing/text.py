"""Tables as text, with the shortest digits that read back as the same numbers."""

import codecs
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, BinaryIO, NamedTuple
lazy import mmap

import numpy as np
from numpy.typing import NDArray
lazy import orjson

from fuzzy_block.common.progress import Progress
from fuzzy_block.data.writing.table import Column, Table, coarsest_unit, kind_of


class Dialect(NamedTuple):
    separator: bytes
    decimal: bytes


DIALECTS = frozendict({"plain": Dialect(b",", b"."), "excel-ru": Dialect(b";", b",")})


def write_text(file: BinaryIO, table: Table, dialect: Dialect, progress: Progress) -> None:
    texts = [table.names, *(column for column in table.columns if kind_of(column) == "texts")]
    if not all(all(map(str.isascii, column[:])) for column in texts):
        file.write(codecs.BOM_UTF8)  # without it, Excel assumes the system's code page
    file.write(_header(table.names, dialect))
    parts: list[Callable[[slice], list[bytes]]] = []
    for kind, group in groupby(table.columns, kind_of):
        if kind == "numbers":
            parts.append(_numbers(list(group), dialect))
        else:
            parts += [_dates(c, dialect) if kind == "dates" else _texts(c) for c in group]
    for rows in table.chunks(progress):
        cells = [part(rows) for part in parts]
        lines = map(dialect.separator.join, zip(*cells, strict=True)) if cells[1:] else cells[0]
        file.write(b"\n".join(lines) + b"\n")


def is_our_text(file: BinaryIO, width: int, names: Sequence[str], dialect: Dialect) -> bool:
    """Whether a file has these names, and under them nothing but cells as they are spelled here."""
    separator, decimal = map(re.escape, dialect)
    cell = number = rb"-?(?:0|[1-9]\d*+)(?:%b\d*[1-9])?(?:e[-+]?[1-9]\d*+)?" % decimal
    if names:
        date = rb"\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d(?:%b\d++)?)?" % decimal
        cell = rb'(?:%b|%b|[\w\x80-\xff]++|(?:"[^"]*+")++|)' % (number, date)
    row = rb"(?:%b%b){%d}%b\n" % (cell, separator, width - 1, cell)
    whole = rb"(?:%b)?%b(?:%b)*+" % (codecs.BOM_UTF8, re.escape(_header(names, dialect)), row)
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return re.fullmatch(whole, content) is not None


def date_texts(dates: NDArray[np.datetime64], unit: Any) -> NDArray[np.bytes_]:
    """ISO dates with the space that spreadsheets expect in place of the T."""
    texts = dates.astype(f"datetime64[{unit}]").astype("S")
    return np.where(np.isnat(dates), b"", np.strings.replace(texts, b"T", b" "))


def _header(names: Sequence[str], dialect: Dialect) -> bytes:
    return dialect.separator.join(map(_text_cell, names)) + b"\n" if names else b""


def _numbers(columns: list[Column], dialect: Dialect) -> Callable[[slice], list[bytes]]:
    marks = bytes.maketrans(b",.", dialect.separator + dialect.decimal)

    def lines(rows: slice) -> list[bytes]:
        matrix = np.ascontiguousarray(np.column_stack([c[rows] for c in columns]), np.float64)
        # A JSON matrix is CSV but for its brackets, and orjson prints floats far faster than repr.
        text = orjson.dumps(matrix, option=orjson.OPT_SERIALIZE_NUMPY)[2:-1]
        text = text.replace(b".0,", b",").replace(b".0]", b"]")
        return text[:-1].translate(marks, b"nul[").split(b"]" + dialect.separator)

    return lines


def _dates(column: Any, dialect: Dialect) -> Callable[[slice], list[bytes]]:
    unit = coarsest_unit(column)
    return lambda rows: np.strings.replace(
        date_texts(column[rows], unit), b".", dialect.decimal
    ).tolist()


def _texts(column: Column) -> Callable[[slice], list[bytes]]:
    cell = lru_cache(4096)(_text_cell)  # the names of clusters repeat
    return lambda rows: list(map(cell, column[rows]))


def _text_cell(text: str) -> bytes:
    # The apostrophe keeps a formula text. Where ";" is the list separator, a cell starts there too.
    text = re.sub(r'(^|[;\t\r\n])(?=[\s"]*[-=+@])', r"\1'", text)
    cell = text if re.fullmatch(r"\w*", text) else '"' + text.replace('"', '""') + '"'
    return cell.encode(errors="replace")
