"""The typical row of a table: its separators, its width, and where its numbers stand."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from fuzzy_block.data.reading.layout.cells import COMMAS, LOOSE, Dialect, dialect_of
from fuzzy_block.data.reading.numbers import is_numeric, is_whole, unquoted

# Enough lines that a few odd ones are outvoted; each is split under every dialect, which is slow.
_SAMPLE_LINES = 60
_SAMPLE_CHARACTERS = 50_000


@dataclass(frozen=True)
class Shape:
    dialect: Dialect
    numeric: tuple[int, ...]  # positions of the cells that hold numbers
    lines: Sequence[str]  # some rows of this shape
    rows: Sequence[list[str]]  # their cells
    among: int  # how many lines they were drawn from

    @property
    def width(self) -> int:
        """Cells up to the last number. Text and empty cells after it may come and go."""
        return self.numeric[-1] + 1

    @cached_property
    def total(self) -> int:
        """The usual count of all cells."""
        return Counter(map(len, self.rows)).most_common(1)[0][0]

    @property
    def alike(self) -> int:
        return sum(len(row) == self.total for row in self.rows)

    @cached_property
    def digit_led(self) -> bool:
        """Whether rows start with a number, a date or a time, so that a word there stands out."""
        return 2 * sum(starts_with_digit(row[0]) for row in self.rows) > len(self.rows)

    @cached_property
    def fractional(self) -> bool:
        return not all(self.always(position, is_whole) for position in self.numeric)

    def always(self, position: int, test: Callable[[str], object]) -> bool:
        return all(position < len(row) and test(row[position]) for row in self.rows)

    def cells(self, line: str) -> list[str]:
        """The cells of a line above the data, which may be a row with other separators."""
        cells = self.dialect.cells(line)
        if len(cells) == 1 and not is_numeric(cells[0]) and not self.dialect.grid:
            own = dialect_of(line).cells(line)
            return own if all(map(is_numeric, own)) else cells
        return cells

    def fits(self, cells: list[str]) -> bool:
        """Whether a row has the right count of cells, so that none can have shifted."""
        count = len(cells)
        if count < self.width:
            return False
        text_follows = not is_numeric(next(filter(None, cells[self.width :]), ""))
        if not self.dialect.spaces:
            return text_follows or count == self.total
        # Between spaces a missing cell leaves no trace, and trailing text would move up.
        last = cells[self.width - 1]
        return text_follows and (count == self.total or not last or is_numeric(last))


def starts_with_digit(cell: str) -> bool:
    return re.match(r'"?[-+−]?[.,]?[0-9]', cell) is not None


def spread(lines: Sequence[str]) -> Sequence[str]:
    """Lines spread evenly over the head of a file; fewer if they are long."""
    count = min(
        _SAMPLE_LINES, max(5, _SAMPLE_CHARACTERS * len(lines) // (1 + sum(map(len, lines))))
    )
    return lines[::-1][:: -(-len(lines) // count)][::-1]


def common_dialect(lines: Sequence[str]) -> Dialect:
    votes: Counter[Dialect] = Counter()
    for line in spread(lines):
        dialect = dialect_of(line)
        votes[dialect] += _weight(dialect.cells(line))
    best = max(votes, key=lambda dialect: (votes[dialect], dialect != LOOSE))
    if best == LOOSE and all(re.fullmatch(r"[^ ;\t]*+[;\t][^ ]*+", line) for line in lines[-5:]):
        return Dialect(LOOSE.ends)  # one column so far, and the others are empty
    if best not in (COMMAS, LOOSE) and LOOSE in votes:
        # "123 456;7" alone has a digit group; beside "12 45;7" it has three cells.
        loose, strict = common_shape(lines, LOOSE), common_shape(lines, best)
        if loose and strict and loose.alike > strict.alike:
            return LOOSE
    return best


def common_shape(lines: Sequence[str], dialect: Dialect) -> Shape | None:
    """None if no line has a number."""
    sample = spread(lines)
    rows = [dialect.cells(line) for line in sample]
    places = [tuple(k for k, cell in enumerate(row) if is_numeric(cell)) for row in rows]
    votes: Counter[tuple[int, ...]] = Counter()
    for row, numeric in zip(rows, places, strict=True):
        votes[numeric] += _weight(row)
    best = max(filter(None, votes), key=lambda numeric: votes[numeric], default=None)
    if best is None:
        return None
    chosen = [k for k, numeric in enumerate(places) if numeric == best]
    return Shape(dialect, best, [sample[k] for k in chosen], [rows[k] for k in chosen], len(lines))


def _weight(cells: list[str]) -> int:
    """How much a line looks like a point, so that a short table outvotes a long preamble."""
    numbers = sum(map(is_numeric, cells))
    return (0, 1, 10)[min(numbers, 2)] * (4 if starts_with_digit(unquoted(cells[0])) else 1)
