"""The rows that need no judgement, which is nearly all of them, read by a library.

Each way takes only what the full rules read alike and without remark, and hands back every other
line. It returns None if it does not suit the text, or if a cell only looked like a number.
"""

import os
import re
import sys
from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy import polars as pl

from fuzzy_block.common.arrays import Floats
from fuzzy_block.data.reading.layout.columns import Choice
from fuzzy_block.data.reading.numbers import NumberStyle, for_float
from fuzzy_block.data.reading.rows.ordinary import ordinary_row, unusual_start
from fuzzy_block.data.reading.rows.totals import LABEL
from fuzzy_block.data.reading.source.text import CUT

# polars takes 140 ms to load. On a megabyte it saves 20 ms over `ordinary_rows`, and a third of
# that over `bare_rows`.
WORTH_POLARS = 8 * 2**20

_HIDDEN_POINT = "\x01"
_forked_with_polars = False


def _note_fork() -> None:
    global _forked_with_polars
    _forked_with_polars = "polars" in sys.modules  # it would wait for threads that are gone


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_note_fork)


class Bulk(NamedTuple):
    values: Floats  # the chosen cells of the rows that were read
    stamps: str  # their times as they are written, joined by line feeds
    others: dict[int, str]  # the lines left over, by ascending index


def is_worth_polars(size: int, bare: bool) -> bool:
    return size >= WORTH_POLARS * (3 if bare else 1)


def plain_rows(chunk: str, choice: Choice, mark: str | None) -> Bulk | None:
    """Rows with one separator, the usual count of cells and plainly written numbers, by polars."""
    shape, chosen = choice.layout.shape, choice.positions
    separator = _only_separator(chunk, choice)
    if not separator or mark == separator or CUT in chunk or _forked_with_polars:
        return None
    last, quotes = shape.total - 1, '"' in chunk
    numbers = {*chosen, last} if shape.dialect.spaces else set(chosen)
    texts = {*(range(shape.total) if quotes else (0, last)), *choice.time, *choice.labels} - numbers
    if choice.layout.padding or numbers & set(choice.time):
        return None
    raw = chunk.encode(errors="replace")
    if separator == " ":
        raw = _single_spaced(raw)
    if mark == ",":  # polars would take a point as well
        raw = raw.replace(b".", _HIDDEN_POINT.encode())
    # Until a number has shown the decimal mark, only whole ones teach nothing new.
    number = pl.Float64 if mark else pl.Int64
    try:
        frame = pl.read_csv(
            raw,
            has_header=False,
            separator=separator,
            quote_char=None,
            schema={str(k): number if k in numbers else pl.String for k in range(shape.total)},
            columns=sorted(numbers | texts),
            decimal_comma=mark == ",",
            ignore_errors=True,
            truncate_ragged_lines=True,
            missing_columns="insert",
            extra_columns="ignore",
        )
    except pl.exceptions.PolarsError, OSError:
        return None
    codes = np.frombuffer(raw, np.uint8)
    if len(frame) != np.count_nonzero(codes == ord("\n")):
        return None
    values = frame.select(str(k) for k in chosen).to_numpy().astype(np.float64, copy=False)
    usable = np.isfinite(values).all(axis=1)
    usable &= _have_cells(codes, separator, shape.total, frame[str(last)])
    # A cell with an odd quote is part of one that holds a separator.
    doubts = [pl.col(str(k)).str.count_matches('"', literal=True) % 2 == 1 for k in texts if quotes]
    doubts += [pl.col(str(k)).is_null() for k in numbers - set(chosen)]
    doubts += [pl.col(str(k)).str.contains(f"^ *{LABEL}") for k in choice.labels]
    if 0 in texts:
        doubts.append(pl.col("0").fill_null("#").str.contains(f"^{unusual_start(shape.digit_led)}"))
    if doubts:
        usable &= ~frame.select(pl.any_horizontal(doubts).fill_null(False)).to_series().to_numpy()
    left = np.flatnonzero(~usable).tolist()
    if len(left) > 0.1 * len(frame):
        return None
    if left:
        frame, values = frame.filter(usable), values[usable]
    lines, stamps = chunk.split("\n") if left else [], ""
    if choice.time:
        cells = pl.concat_str((pl.col(str(k)).fill_null("") for k in choice.time), separator=" ")
        stamps = frame.select(cells.str.join("\n")).item().replace(_HIDDEN_POINT, ".")
    return Bulk(values, stamps, {index: lines[index] for index in left})


def bare_rows(chunk: str, choice: Choice, style: NumberStyle) -> Bulk | None:
    """Nothing but plainly written numbers and one separator, which NumPy can check by itself."""
    shape, separator = choice.layout.shape, _only_separator(chunk, choice)
    # Past twice the cells that are wanted, converting the others costs more than this saves.
    few_others = len(shape.numeric) == shape.total <= 2 * len((*choice.positions, *choice.time))
    if not (separator and few_others) or style.doubt or style.mark == separator:
        return None
    signs = f"0123456789-+eE\n{separator}{style.mark or ''}"
    if not chunk.isascii() or chunk.encode().translate(None, signs.encode()) or chunk.isspace():
        return None
    delimiter = None if separator == " " else separator
    lines = chunk[:-1].split("\n")
    pointed = chunk[:-1].replace(",", ".").split("\n") if style.mark == "," else lines
    try:
        cells = np.loadtxt(pointed, delimiter=delimiter, comments=None, ndmin=2)
    except ValueError:
        return None
    if cells.shape != (len(lines), shape.total) or not np.isfinite(cells).all():
        return None
    times = ([line.split(delimiter, at + 1)[at] for line in lines] for at in choice.time)
    return Bulk(cells[:, choice.positions], _joined(times), {})


def ordinary_rows(chunk: str, choice: Choice, style: NumberStyle) -> Bulk | None:
    """Rows that may also have quotes, digit groups, and padding or trailing separators."""
    # Splitting on such rows gives their captured cells, and between them all other lines.
    cells = re.split(ordinary_row(choice, style, quotes='"' in chunk), f"\n{chunk[:-1]}")
    captured = sorted({*choice.positions, *choice.time})
    step = len(captured) + 1
    gaps, columns = cells[::step], {at: cells[k::step] for k, at in enumerate(captured, 1)}
    if len(gaps) == 1:
        return None
    numbers = ";".join(";".join(columns[at]) for at in choice.positions).replace('"', "")
    try:
        values = np.loadtxt([for_float(numbers, style.mark)], delimiter=";", comments=None)
    except ValueError:
        return None
    if not np.isfinite(values).all():
        return None
    others: dict[int, str] = {}
    for ordinary_before in compress(range(len(gaps)), gaps):
        lines = gaps[ordinary_before][1:].split("\n")
        others.update(enumerate(lines, ordinary_before + len(others)))
    stamps = _joined(columns[at] for at in choice.time)
    return Bulk(values.reshape(len(choice.positions), -1).T, stamps, others)


def _joined(time_columns: Iterable[list[str]]) -> str:
    return "\n".join(map(" ".join, zip(*time_columns, strict=True)))


def _only_separator(chunk: str, choice: Choice) -> str | None:
    shape = choice.layout.shape
    found = [sign for sign in shape.dialect.ends + " " * shape.dialect.spaces if sign in chunk]
    if shape.dialect.spaces and shape.total > shape.width:
        return None  # trailing words would hide a missing cell
    return None if len(found) > 1 else (found or shape.dialect.ends)[0]


def _single_spaced(raw: bytes) -> bytes:
    codes = np.frombuffer(raw, np.uint8)
    needless = codes == ord(" ")
    needless[:-1] &= needless[1:] | (codes[1:] == ord("\n"))
    raw = codes[~needless].tobytes() if needless.any() else raw
    return raw.replace(b"\n ", b"\n").removeprefix(b" ")


def _have_cells(
    codes: NDArray[np.uint8], separator: str, count: int, last: pl.Series
) -> NDArray[np.bool_] | bool:
    """Which lines have just `count` cells."""
    separators = codes == ord(separator)
    # No line with a last cell is short, so the sum shows that none is long.
    if not last.has_nulls() and np.count_nonzero(separators) == len(last) * (count - 1):
        return True
    ends = np.flatnonzero(codes == ord("\n"))
    found = np.add.reduceat(separators, np.r_[0, ends[:-1] + 1], dtype=np.int32)
    return np.asarray(found == count - 1)
