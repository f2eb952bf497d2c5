"""The rows that need no judgement, which is nearly all of them, read by `numpy.loadtxt`.

Each way takes only what the full rules read alike and without remark, and hands back every other
line. It returns None if it does not suit the text, or if a cell only looked like a number.
"""

import re
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.data.reading.layout import Layout
from fuzzy_block.data.reading.numbers import NumberStyle, for_float
from fuzzy_block.data.reading.ordinary import ordinary_row

_FOREIGN, _MARK, _SIGN, _DIGIT = range(4)


class Bulk(NamedTuple):
    values: Floats  # the chosen cells of the rows that were read
    others: dict[int, str]  # the lines left over, by ascending index


def numeric_rows(
    text: str, layout: Layout, chosen: Sequence[int], style: NumberStyle
) -> Bulk | None:
    """Rows of nothing but numbers, whose cells the parser can count and check by itself."""
    shape = layout.shape
    if not len(shape.numeric) == shape.total <= 2 * len(chosen) or max(chosen) >= shape.total:
        return None
    separator = " " if shape.dialect.spaces else shape.dialect.ends[0]
    mark = "" if style.doubt or style.mark in (None, separator) else str(style.mark)
    table = bytearray(256)
    for kind, signs in ((_MARK, mark), (_SIGN, f"-+eE \n{separator}"), (_DIGIT, "0123456789")):
        for sign in signs:
            table[ord(sign)] = kind
    codes = f"\n{text}\n".encode("ascii", "replace")
    kinds = np.frombuffer(codes.translate(table), np.uint8)
    breaks = np.flatnonzero(np.frombuffer(codes, np.uint8) == ord("\n"))
    foreign = kinds == _FOREIGN
    if mark == ",":  # unlike a point, it needs a digit on either side
        foreign[1:-1] |= (kinds[1:-1] == _MARK) & (kinds[:-2] & kinds[2:] != _DIGIT)
    left = kinds[breaks[1:] - 1] != _DIGIT
    left[breaks.searchsorted(np.flatnonzero(foreign)) - 1] = True
    if left.mean() > 0.1:
        return None
    lines = (text.replace(",", ".") if mark == "," else text).split("\n")
    others = {}
    for index in np.flatnonzero(left).tolist():
        others[index], lines[index] = text[breaks[index] : breaks[index + 1] - 1], ""
    values = _parsed(lines, delimiter=None if separator == " " else separator)
    if values is None or values.shape != (len(lines) - len(others), shape.total):
        return None
    return Bulk(values.take(chosen, axis=1), others)


def ordinary_rows(
    text: str, layout: Layout, chosen: Sequence[int], style: NumberStyle
) -> Bulk | None:
    """Rows that may also have text, quotes, digit groups and trailing separators."""
    # Splitting on such rows gives their chosen cells, and between them all other lines.
    cells = re.split(ordinary_row(layout, chosen, style, quotes='"' in text), f"\n{text}")
    step = len(chosen) + 1
    gaps = cells[::step]
    del cells[::step]
    if not cells:
        return None
    values = _parsed([for_float(";".join(cells).replace('"', ""), style.mark)], delimiter=";")
    if values is None:
        return None
    others: dict[int, str] = {}
    for ordinary_before in compress(range(len(gaps)), gaps):
        lines = gaps[ordinary_before][1:].split("\n")
        others.update(enumerate(lines, ordinary_before + len(others)))
    return Bulk(values.reshape(-1, len(chosen))[:, np.argsort(np.argsort(chosen))], others)


def _parsed(lines: list[str], delimiter: str | None) -> Floats | None:
    try:
        values = np.loadtxt(lines, delimiter=delimiter, comments=None, ndmin=2)
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None
