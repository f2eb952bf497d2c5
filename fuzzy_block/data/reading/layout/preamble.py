"""Where the data begin, and which line above them is the header.

A damaged first row must not pass for a title. So the data begin at the first line that
resembles a row, and reading that row is what reports its fault.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import zip_longest

from fuzzy_block.data.reading.layout.cells import ERROR_VALUE
from fuzzy_block.data.reading.layout.header import Header, as_header, is_units
from fuzzy_block.data.reading.layout.shape import Shape, starts_with_digit
from fuzzy_block.data.reading.numbers import NumberStyle, is_finite, is_numeric, is_whole, unquoted

_MISSING = re.compile(
    rf"(?i:n/?a|н/д|null|none|err(?:or)?|нет|\?+|\*+|##+|-?1\.#\w+)|{ERROR_VALUE}"
)
_LOOKALIKES = str.maketrans("OoОоlIЗзЕе–", "00001133ee-")
# So many rows of numbers are a table of their own, and not the settings of an instrument.
_TABLE_ROWS = 3


class _Kind(Enum):
    ROW = auto()  # whole or damaged
    KEYED = auto()  # "Samples;100": a setting, or a row whose first value is spoiled
    FILLER = auto()  # a lone word, or a rule
    TEXT = auto()


@dataclass(frozen=True)
class Top:
    start: int  # index of the first data row
    header: Header | None
    header_index: int  # −1 if there is no header


def find_top(
    lines: Sequence[str], shape: Shape, wanted: Collection[str], header: Header | str | int | None
) -> Top:
    """`lines` hold no blanks or comments; `wanted` are column names that the user gave.

    `header` is "auto", "none", or what was made of the line over `lines` that the user named.
    """
    rows = _Rows(lines, shape, wanted, seeks_header=header == "auto")
    first = rows.first_whole(0)
    if header is None or isinstance(header, Header):
        return Top(rows.first_under(-1, first, settings=False), header, -1)
    while (below := rows.end_of_settings(first)) is not None:
        first = below
    tabular = [k for k in range(first) if rows.is_all_numbers(k)]
    if len(tabular) >= _TABLE_ROWS:
        first = tabular[0]

    passed = first  # everything from here to `first` lies under the header, if there is one
    while passed and rows.kind(passed - 1) != _Kind.TEXT and not rows.header(passed - 1):
        passed -= 1
    keyed = {rows.cells(k)[0]: k for k in range(first) if rows.kind(k) == _Kind.KEYED}
    # Two keys make a list of settings, unless one of them is just a title such as "Test 12".
    settings = sum(k > 0 or not passed for k in keyed.values()) > 1
    if passed and rows.header(passed - 1):
        index = rows.best_header(passed - 1)
        return Top(
            rows.first_under(index, first, settings), rows.merged_header(index, first), index
        )
    while first and rows.is_damaged(first - 1, headed=False, settings=settings):
        first -= 1
    return Top(first, None, -1)


def could_be_data(line: str, shape: Shape, positions: Collection[int], below_header: int) -> bool:
    """Whether a skipped line deserves a word to the user. The nearer the data, the less it takes.

    `below_header` is how far below the header it lies; positive if there is no header.
    """
    cells = shape.cells(line)
    if below_header <= 0:
        test = is_numeric if below_header else starts_with_digit
        return all(k < len(cells) and test(cells[k]) for k in positions)
    if len(cells) > shape.total + 1 or is_units(line, shape.dialect):
        return False
    return any(starts_with_digit(cells[k]) for k in positions if k < len(cells))


class _Rows:
    def __init__(
        self, lines: Sequence[str], shape: Shape, wanted: Collection[str], seeks_header: bool
    ) -> None:
        self._lines, self._shape, self._seeks_header = lines, shape, seeks_header
        self._cells: dict[int, list[str]] = {}
        self._wanted = set(wanted)
        firsts = (unquoted(row[0]) for row in shape.rows)
        self._stamps = set(map(_outline, filter(starts_with_digit, firsts)))

    def cells(self, index: int) -> list[str]:
        if index not in self._cells:
            self._cells[index] = list(map(unquoted, self._shape.cells(self._lines[index])))
        return self._cells[index]

    def is_all_numbers(self, index: int) -> bool:
        filled = [cell for cell in self.cells(index) if cell]
        return len(filled) > 1 and all(map(is_numeric, filled))

    def first_whole(self, start: int) -> int:
        """The first row from `start` that is shaped like the rest."""
        return next(filter(self._is_whole, range(start, len(self._lines))), len(self._lines))

    def first_under(self, header: int, whole: int, settings: bool) -> int:
        """The first row under a header: a damaged one, or else the first whole one."""
        between = (k for k in range(header + 1, whole) if not self._is_units(k))
        return next(
            (k for k in between if self.is_damaged(k, headed=True, settings=settings)), whole
        )

    def end_of_settings(self, first: int) -> int | None:
        """If the numbers at `first` are settings with the header below, the row under that."""
        if first == len(self._lines):
            return None
        # A word where the rows have an empty cell is the name of a setting.
        keyed = self.cells(first)[0] and not any(row[0] for row in self._shape.rows[-_TABLE_ROWS:])
        if first and self.header(first - 1) and not keyed:
            return None
        near = range(first + 1, min(first + _TABLE_ROWS, len(self._lines)))
        gap = next((k for k in near if not self._is_whole(k)), None)
        if gap is None or (below := self.first_whole(gap)) == len(self._lines):
            return None
        numbers = [self.cells(first)[k] for k in self._shape.numeric]
        unlike_data = first > 0 or (self._shape.fractional and all(map(is_whole, numbers)))
        return below if unlike_data and self.header(below - 1) else None

    def kind(self, index: int) -> _Kind:
        cells, shape = self.cells(index), self._shape
        filled = [cell for cell in cells if cell]
        values = [cells[k] for k in shape.numeric if k < len(cells) and cells[k]]
        if not re.search(r"[^-=_+|*~\s;,]", self._lines[index]):
            return _Kind.FILLER
        if len(filled) > shape.total and not all(map(is_numeric, cells[: shape.width])):
            return _Kind.TEXT
        if 0 not in shape.numeric and shape.digit_led:
            if _outline(cells[0]) in self._stamps:
                return _Kind.ROW if len(cells) >= shape.width else _Kind.FILLER
            if any(map(_is_value, values)):
                return _Kind.KEYED
        elif values and _is_value(values[0]):
            return _Kind.ROW if len(cells) > 1 or not is_whole(cells[0]) else _Kind.FILLER
        elif any(map(is_numeric, values)):
            return _Kind.ROW if starts_with_digit(values[0]) else _Kind.KEYED
        return _Kind.FILLER if len(filled) < 2 else _Kind.TEXT

    def is_damaged(self, index: int, *, headed: bool, settings: bool) -> bool:
        """Whether a line above the first whole row is a row too."""
        kind, cells = self.kind(index), self.cells(index)
        if kind == _Kind.FILLER:  # a lone number, or a row's name with no values after it
            named = not self._shape.digit_led and self._shape.fits(cells) and cells[0][:1].isalnum()
            return headed and (named or is_numeric(cells[0]))
        if kind == _Kind.TEXT:
            return headed and all(map(starts_with_digit, filter(None, cells)))
        if kind != _Kind.KEYED:
            return kind == _Kind.ROW
        if settings or cells[0].endswith((":", "=")) or not self._shape.fits(cells):
            return False
        # With no header, "Test 12" is a title, but "abc 2.5" and "abc;12" are rows.
        titled = self._shape.dialect.spaces and all(map(is_whole, filter(is_numeric, cells)))
        return headed or (index == 0 and not titled)

    def header(self, index: int) -> Header | None:
        """The line as a header, if it can be one."""
        header = as_header(self._lines[index], self._shape) if self._seeks_header else None
        if header is None or self._has_wanted(header) or self._has_numbers_for_names(index):
            return header
        kind = self.kind(index)
        if kind == _Kind.KEYED:
            units_below = index + 1 < len(self._lines) and self._is_units(index + 1)
            numbered = _numbers_columns(header.numbers, 1) and self._shape.fractional
            return header if units_below or numbered or self._is_units(index) else None
        if kind == _Kind.ROW:
            return None
        worded = any(map(str.isalpha, self._lines[index]))
        return header if worded or self._is_units(index) else None

    def best_header(self, last: int) -> int:
        """Among the lines up to `last` that could each be the header, the one that names best."""
        while last and self._lines[last] == self._lines[last - 1]:
            last -= 1  # a sensor's "no value", row after row, must not hide the header
        block: dict[int, Header] = {}
        for index in range(last, max(last - 5, -1), -1):
            if not (header := self.header(index)):
                break
            block[index] = header

        def merit(index: int) -> tuple[bool, ...]:
            names = [name for name in block[index].names if name]
            return (
                self._has_wanted(block[index]),
                index + 1 in block and self._is_units(index + 1) and not self._is_units(index),
                self._names_corner(index) and all(block[index].names[: self._shape.width]),
                not all(map(starts_with_digit, names)),
                len(set(names)) == len(names),
                not any(name.endswith((":", "=")) for name in names),
                not (block[index].spoken and block[index].plain),
                all(len(name) == 1 for name in names) and not self._is_units(index),
            )

        return max(block, key=merit)

    def merged_header(self, index: int, first_row: int) -> Header | None:
        """In a header of two rows, a name that spans both is saved in the upper one."""
        header, upper = self.header(index), self.header(index - 1) if index else None
        firsts = [self.cells(k)[0] for k in range(first_row, len(self._lines))[:3]]
        counted = _numbers_columns(firsts, 0) or _numbers_columns(firsts, 1)
        if not (header and upper and self._names_corner(index - 1)) or counted:
            return header
        names = zip_longest(header.names, upper.names, fillvalue="")
        return replace(header, names=tuple(own or above for own, above in names))

    def _names_corner(self, index: int) -> bool:
        """Whether a line names the first column, which the header under it leaves empty."""
        if index + 1 == len(self._lines):
            return False
        upper, lower = self.header(index), self.header(index + 1)
        if not (upper and lower) or upper.spoken or lower.short:
            return False
        return bool(upper.names[0] and not lower.names[0])

    def _has_wanted(self, header: Header) -> bool:
        return bool(self._wanted) and self._wanted <= {name.casefold() for name in header.names}

    def _is_units(self, index: int) -> bool:
        return is_units(self._lines[index], self._shape.dialect)

    def _is_whole(self, index: int) -> bool:
        cells, shape = self._shape.cells(self._lines[index]), self._shape
        if not shape.fits(cells) or not all(is_numeric(cells[k]) for k in shape.numeric):
            return False
        if self._has_numbers_for_names(index):
            return False
        return not shape.digit_led or starts_with_digit(cells[0]) or self.kind(index) == _Kind.ROW

    def _has_numbers_for_names(self, index: int) -> bool:
        """pandas numbers nameless columns from 0; R quotes its names."""
        shape = self._shape
        if index or not self._seeks_header:
            return False
        cells = shape.cells(self._lines[0])
        if not cells[0] and _numbers_columns(cells[1:], 0):
            return shape.always(0, unquoted)
        if _numbers_columns(cells, 0):
            return self._is_unlike_first_row()
        bare_below = not any('"' in row[shape.width - 1] for row in shape.rows[1:])
        quoted = all(re.fullmatch(r'"\w*"', cell) for cell in cells)
        return quoted and bare_below and len(shape.rows) > 1

    def _is_unlike_first_row(self) -> bool:
        """Whether 0, 1, 2 are names, and not the initial values of a simulation."""
        shape = self._shape
        rows = [
            row for line, row in zip(shape.lines, shape.rows, strict=True) if line != self._lines[0]
        ]
        firsts = [self.cells(k)[0] for k in range(1, min(3, len(self._lines)))]
        if not rows or not all(map(is_finite, firsts)):
            return bool(rows)
        steps = [NumberStyle().read(cell) for cell in firsts]
        if steps[0] > 0 and steps[-1] == len(steps) * steps[0]:
            return False  # the first column counts on from that 0
        # pandas writes every value of a fractional column with its decimal mark, even 2.0.
        wholes = [{is_whole(row[k]) for row in rows} for k in shape.numeric]
        if not shape.dialect.grid and {True, False} in wholes:
            return False
        hints = (shape.total > 2) + (not shape.dialect.spaces) + ({False} in wholes)
        return hints > 1


def _numbers_columns(names: list[str], first: int) -> bool:
    return len(names) > 1 and names == [str(first + k) for k in range(len(names))]


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell) is not None


def _is_value(cell: str) -> bool:
    """A number, a bound, a mark for a missing one, or a slip such as O for 0 or a unit."""
    if is_numeric(cell.lstrip("<>≤≥ ").rstrip("%° ")) or is_missing(cell):
        return True
    if re.fullmatch(r"-?\d+[.,]\d+ ?\D", cell):
        return True
    mended = re.sub(r"[.,]{2}", ".", cell.translate(_LOOKALIKES))
    return is_numeric(mended) and (starts_with_digit(cell) or "." in mended or "," in mended)


def _outline(cell: str) -> str:
    return re.sub(r"[0-9]+", "0", cell)
