"""Data rows into numbers: ordinary rows in bulk, and every other line by the full rules."""

import re
from array import array
from collections.abc import Iterable

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.data.reading.bulk import numeric_rows, ordinary_rows
from fuzzy_block.data.reading.cells import COMMAS, dialect_of, is_content
from fuzzy_block.data.reading.layout import Layout
from fuzzy_block.data.reading.numbers import (
    NumberStyle,
    WrongMark,
    ask_for_mark,
    is_finite,
    not_a_number,
    unquoted,
)
from fuzzy_block.data.reading.table import excerpt

# The first rows are read one by one, to learn how the numbers are written.
_LESSON_LINES = 30
_SUMMARY = re.compile(r'(?i)"?(?:total|sum|mean|average|итого?|всего|сумма|среднее)\b')


class RowReader:
    """Collects the points of the chunks that it is fed, from the first data row on."""

    def __init__(self, layout: Layout, chosen: list[int], decimal: str, skip: bool) -> None:
        self._layout, self._shape, self._skip = layout, layout.shape, skip
        self._chosen = {layout.positions[column]: column for column in chosen}
        semicolons = all(";" in line for line in self._shape.lines)
        self.style = NumberStyle(decimal, trust_commas=semicolons)
        self._next_line = layout.start + 1
        self._last = max(self._chosen)
        self._doubt_place = (0, self._last)
        # These grow in place, where joining NumPy blocks would double the peak of memory.
        self._values, self._lines = array("d"), array("q")
        self.incomplete = array("q")
        self._labelled = array("q")
        for row in self._shape.rows:
            self.style.look_ahead(row[k] for k in self._chosen if k < len(row))

    @property
    def count(self) -> int:
        return len(self._lines)

    def feed(self, chunk: str) -> None:
        """Whole lines, each ended by a line feed."""
        text = chunk[:-1]
        if self._next_line == self._layout.start + 1:
            lines = text.split("\n", _LESSON_LINES)
            self._store(*self._one_by_one(lines[:_LESSON_LINES]))
            if len(lines) <= _LESSON_LINES:
                return
            text = lines[-1]
        self._store(*(self._in_bulk(text) or self._one_by_one(text.split("\n"))))

    def finish(self) -> tuple[Floats, Ints]:
        """The points and their lines."""
        if self.style.doubt:
            raise self._fault(*self._doubt_place, ask_for_mark(self.style.doubt), "decimal")
        if not self.count:
            raise self._layout.text.refusal(_("no row has a number in every chosen column."))
        values = np.frombuffer(self._values).reshape(self.count, -1)
        return values, np.frombuffer(self._lines, np.int64)

    def messages(self) -> list[Message]:
        templates = {
            N_("Incomplete rows skipped: {count} (lines: {lines})."): self.incomplete,
            N_(
                "Rows that start with a word or a gap, unlike the rest, were read as points: "
                "{count} (lines: {lines}). If they are not data, start them with #."
            ): self._labelled,
        }
        return [
            Message(
                template,
                count=len(lines),
                lines=", ".join(map(str, lines[:5])) + ", …" * (len(lines) > 5),
            )
            for template, lines in templates.items()
            if lines
        ]

    def _store(self, values: Floats, kept: Ints, line_count: int) -> None:
        self._values.frombytes(values.tobytes())
        self._lines.frombytes((kept + self._next_line).astype(np.int64).tobytes())
        self._next_line += line_count

    def _one_by_one(self, lines: list[str]) -> tuple[Floats, Ints, int]:
        """The points, the indices of their lines, and the count of all lines."""
        points = self._points(enumerate(lines))
        values = np.array(list(points.values()), np.float64).reshape(-1, len(self._chosen))
        return values, np.array(list(points), np.intp), len(lines)

    def _in_bulk(self, text: str) -> tuple[Floats, Ints, int] | None:
        """As `_one_by_one`; None if no row can be read that way."""
        job = text, self._layout, list(self._chosen), self.style
        if not (bulk := numeric_rows(*job) or ordinary_rows(*job)):
            return None
        values, others = bulk
        line_count = len(values) + len(others)
        kept = np.delete(np.arange(line_count), list(others))
        if points := self._points(others.items()):
            places = np.searchsorted(kept, list(points))
            values = np.insert(values, places, list(points.values()), axis=0)
            kept = np.insert(kept, places, list(points))
        return values, kept, line_count

    def _points(self, lines: Iterable[tuple[int, str]]) -> dict[int, list[float]]:
        return {index: point for index, line in lines if (point := self._point(line, index))}

    def _point(self, line: str, index: int) -> list[float] | None:
        """The point on one line; None if the line is blank, a comment, or skipped."""
        if not is_content(line):
            return None
        number = self._next_line + index
        cells = self._shape.dialect.cells(line)
        point = self._values_of(cells, number) or self._separated_otherwise(line, number)
        if point:
            if self._shape.digit_led and re.match(r'"?[^\W\d]|$', cells[0]):
                if _SUMMARY.match(cells[0]):
                    reason = _("“{text}” is a summary and not a point. Start the line with #.")
                    raise self._fault(number, None, reason.format(text=excerpt(line)))
                self._labelled.append(number)
            return point
        faulty = [k for k in self._chosen if k >= len(cells) or not self._is_finite(cells[k])]
        if self._skip and (faulty or len(cells) < self._shape.width):
            self.incomplete.append(number)
            return None
        if faulty:
            raise self._not_a_number(number, faulty[0], "".join(cells[faulty[0] :][:1]))
        reason = _(
            "the cells of “{text}” do not line up with those of the other rows, such as "
            "“{usual}”. Look for a missing value or a stray separator."
        )
        usual = excerpt(self._shape.lines[0])
        raise self._fault(number, None, reason.format(text=excerpt(line), usual=usual))

    def _values_of(self, cells: list[str], number: int) -> list[float] | None:
        """None unless the row has the right shape, and a finite number in every chosen cell."""
        if len(cells) <= self._last or not self._shape.fits(cells):
            return None
        if any(cells[k] for k in self._layout.padding):
            return None
        if not all(self._is_finite(cells[k]) for k in self._chosen):
            return None
        point = []
        for position in self._chosen:
            doubt = self.style.doubt
            try:
                point.append(self.style.read(cells[position]))
            except WrongMark as error:
                place = self._doubt_place if doubt else (number, position)
                raise self._fault(*place, str(error), "decimal") from None
            if self.style.doubt and not doubt:
                self._doubt_place = (number, position)
        return point

    def _separated_otherwise(self, line: str, number: int) -> list[float] | None:
        """Separators may change from row to row, unless they have another use in the file."""
        usual, own = self._shape.dialect, dialect_of(line)
        if own == usual or self.style.grouped or (usual == COMMAS and "," in line):
            return None
        if own == COMMAS and self.style.mark != ".":
            return None
        cells = own.cells(line)
        return self._values_of(cells, number) if all(cells) else None

    def _is_finite(self, cell: str) -> bool:
        # Between commas, a plain space is no digit group.
        spaced = self._shape.dialect == COMMAS and " " in cell and cell[0] != '"'
        return not spaced and is_finite(cell)

    def _not_a_number(self, number: int, position: int, cell: str) -> FuzzyBlockError:
        advice = _(
            "Correct it, start the line with # if it is not data, "
            "or set skip_incomplete to leave such rows out."
        )
        if unquoted(cell) and position not in self._shape.numeric:
            advice = _("This column holds text; choose others with columns.")
        return self._fault(number, position, f"{not_a_number(unquoted(cell))} {advice}")

    def _fault(
        self, number: int, position: int | None, reason: str, property_name: str | None = None
    ) -> FuzzyBlockError:
        place = _("line {number}").format(number=number)
        if position is not None:
            column = self._chosen[position]
            place += ", " + _("column {number}").format(number=column + 1)
            if name := self._layout.header_names[column]:
                place += f" ({excerpt(name)})"
        return FuzzyBlockError(f"{self._layout.text.name}, {place}: {reason}", property_name)
