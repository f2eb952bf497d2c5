"""Data rows into numbers: ordinary rows in bulk, and every other line by the full rules."""

import re
from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain

import numpy as np

from fuzzy_block.common.errors import Fix, FuzzyBlockError
from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.common.threads import thread_count
from fuzzy_block.data.reading.layout.cells import COMMAS, dialect_of, is_content
from fuzzy_block.data.reading.layout.columns import Choice
from fuzzy_block.data.reading.numbers import (
    NumberStyle,
    WrongMark,
    ask_for_mark,
    is_finite,
    is_numeric,
    not_a_number,
    unquoted,
)
from fuzzy_block.data.reading.options import Options
from fuzzy_block.data.reading.rows import bulk
from fuzzy_block.data.reading.rows.store import Store
from fuzzy_block.data.reading.rows.totals import Totals
from fuzzy_block.data.reading.source.text import CHUNK_BYTES, CUT
from fuzzy_block.data.reading.table import excerpt, first_few
from fuzzy_block.data.reading.times import as_stamps

INCOMPLETE = N_("Incomplete rows skipped: {count} (lines: {lines}).")
TOTALS = N_("Rows of totals skipped: {count} (lines: {lines}).")
LABELLED = N_(
    "Rows that start with a word or a gap, unlike the rest, were read as points: "
    "{count} (lines: {lines}). If they are not data, start them with #."
)
_REPEATED = N_("Repeats of the header skipped: {count} (lines: {lines}).")
_CUT = N_("Rows cut short by zero bytes, as after a power cut, skipped: {count} (lines: {lines}).")
SKIP: Fix = {"skip_incomplete": True}

# The first rows are read one by one, to learn how the numbers are written.
_LESSON_LINES = 30
_AHEAD = 2  # chunks
# Once commas are known to be decimal, ",5" and "5," are numbers, as ".5" and "5." are.
_BARE_COMMA = re.compile(r"^([-+]?)(?:(,[0-9]+)|([0-9]+),)(?=$|[eE])")
_MARKS = ({"decimal": ","}, {"decimal": "."})

type _Point = tuple[list[float], str]  # the values and the time stamp


class RowReader:
    """Collects the points of the chunks that it is fed, from the first data row on."""

    def __init__(self, choice: Choice, options: Options) -> None:
        self._choice, self._options = choice, options
        self._layout, self._shape = choice.layout, choice.layout.shape
        self._chosen = dict(zip(choice.positions, choice.columns, strict=True))
        semicolons = all(";" in line for line in self._shape.lines)
        trusted = semicolons or self._layout.text.decimal_commas
        self.style = NumberStyle(options.decimal, trust_commas=trusted)
        self.store = Store(len(choice.columns))
        # The numbers of the lines that deserve a note, by its text.
        self.noted: dict[str, array[int]] = defaultdict(lambda: array("q"))
        self._next_line = self._layout.first_line
        self._bare = False  # whether the last piece had nothing but numbers
        self._last = max(self._chosen)
        self._doubt_place = (0, self._last)
        self._heading = self._layout.heading()
        self._totals = Totals(choice)
        for row in self._shape.rows:
            self.style.look_ahead(row[k] for k in self._chosen if k < len(row))

    def feed_head(self) -> None:
        head = self._layout.head
        self._take(None, head[:_LESSON_LINES])
        self._feed("\n".join([*head[_LESSON_LINES:], ""]))

    def feed_rest(self, report: Callable[[float], object]) -> None:
        """While polars is busy with one chunk, the next is decoded and the last one stored."""
        text = self._layout.text
        waiting: deque[tuple[str, Future[bulk.Bulk | None] | None, float]] = deque()
        with ThreadPoolExecutor(min(_AHEAD, thread_count())) as pool:
            for chunk in chain(self._layout.rest, [""] * _AHEAD):
                rows = None
                if chunk and bulk.is_worth_polars(text.size, self._bare) and not self.style.doubt:
                    rows = pool.submit(bulk.plain_rows, chunk, self._choice, self.style.mark)
                waiting.append((chunk, rows, text.share))
                if len(waiting) > _AHEAD:
                    chunk, rows, share = waiting.popleft()
                    if read := rows and rows.result():
                        self._take(read)
                    else:
                        self._feed(chunk)
                    report(share)

    def _feed(self, chunk: str) -> None:
        """Whole lines, each ended by a line feed."""
        start = 0
        while start < len(chunk):  # in pieces, so that what one teaches speeds up the next
            end = chunk.find("\n", start + CHUNK_BYTES) + 1 or len(chunk)
            piece, start = chunk[start:end], end
            rows = bulk.bare_rows(piece, self._choice, self.style)
            self._bare = rows is not None
            if rows is None and CUT not in piece:
                rows = bulk.ordinary_rows(piece, self._choice, self.style)
            self._take(rows, () if rows else piece[:-1].split("\n"))

    def require_sure_mark(self) -> None:
        if self.style.doubt:
            raise self.fault(*self._doubt_place, ask_for_mark(self.style.doubt), "decimal", _MARKS)

    def messages(self) -> list[Message]:
        return [
            Message(template, count=len(lines), lines=first_few(lines))
            for template, lines in self.noted.items()
            if lines
        ]

    def fault(
        self,
        number: int,
        position: int | None,
        reason: str,
        property_name: str | None = None,
        fixes: Sequence[Fix] = (),
    ) -> FuzzyBlockError:
        place = _("line {number}").format(number=number)
        if position is not None:
            column = self._chosen[position]
            place += ", " + _("column {number}").format(number=column + 1)
            if name := self._layout.header_names[column]:
                place += f" ({excerpt(name)})"
        return FuzzyBlockError(
            f"{self._layout.text.name}, {place}: {reason}", property_name, fixes=fixes
        )

    def _take(self, rows: bulk.Bulk | None, lines: Sequence[str] = ()) -> None:
        """Store the rows that were read in bulk, or else these lines, and move on."""
        values, text, others = rows or (
            np.empty((0, len(self._chosen))),
            "",
            dict(enumerate(lines)),
        )
        line_count = len(values) + len(others)
        kept = np.delete(np.arange(line_count), list(others))
        stamps = as_stamps(text, len(values)) if self._choice.time else None
        if points := self._points(others.items()):
            numbers, texts = zip(*points.values(), strict=True)
            order = np.argsort(kept := np.r_[kept, list(points)], kind="stable")
            values, kept = np.vstack([values, numbers])[order], kept[order]
            if stamps is not None:
                stamps = np.concatenate([stamps, as_stamps("\n".join(texts), len(texts))])[order]
        self.store.add(values, kept + self._next_line, stamps)
        self._next_line += line_count

    def _points(self, lines: Iterable[tuple[int, str]]) -> dict[int, _Point]:
        return {index: point for index, line in lines if (point := self._point(line, index))}

    def _point(self, line: str, index: int) -> _Point | None:
        """The point on one line; None if the line is blank, a comment, or skipped."""
        if not is_content(line):
            return None
        number, shape = self._next_line + index, self._shape
        cells = shape.dialect.cells(line)
        if CUT in line:
            note = _CUT
        elif self._totals.are_in(line, cells):
            note = TOTALS
        elif point := self._point_of(cells, number) or self._separated_otherwise(
            line, cells, number
        ):
            if shape.digit_led and re.match(r'"?[^\W\d]|$', cells[0]):
                self.noted[LABELLED].append(number)
            return point
        elif line.strip() in self._heading:
            note = _REPEATED
        else:
            faulty = [k for k in self._chosen if k >= len(cells) or not self._is_finite(cells[k])]
            if not (self._options.skip_incomplete and (faulty or len(cells) < shape.width)):
                raise self._no_point(line, number, cells, faulty)
            note = INCOMPLETE
        self.noted[note].append(number)
        return None

    def _point_of(self, cells: list[str], number: int) -> _Point | None:
        """None unless the row has the right shape, and a finite number in every chosen cell."""
        if len(cells) <= self._last or not self._shape.fits(cells):
            return None
        if any(cells[k] for k in self._layout.padding):
            return None
        if not all(self._is_finite(cells[k]) for k in self._chosen):
            mended = [_BARE_COMMA.sub(r"\g<1>0\2\3", cell) for cell in cells]
            again = self.style.mark == "," and not self.style.doubt and mended != cells
            return self._point_of(mended, number) if again else None
        point = []
        for position in self._chosen:
            doubt = self.style.doubt
            try:
                point.append(self.style.read(cells[position]))
            except WrongMark as error:
                place = self._doubt_place if doubt else (number, position)
                raise self.fault(*place, str(error), "decimal", _MARKS) from None
            if self.style.doubt and not doubt:
                self._doubt_place = (number, position)
        return point, " ".join("".join(cells[k : k + 1]) for k in self._choice.time)

    def _separated_otherwise(self, line: str, cells: list[str], number: int) -> _Point | None:
        """Separators may change from row to row, unless they have another use in the file."""
        if len(cells) == self._shape.total and any(map(is_numeric, cells)):
            return None
        usual, own = self._shape.dialect, dialect_of(line)
        if own == usual or usual.grid or self.style.grouped or (usual == COMMAS and "," in line):
            return None
        if own == COMMAS and self.style.mark != ".":
            return None
        cells = own.cells(line)
        return self._point_of(cells, number) if all(cells) else None

    def _is_finite(self, cell: str) -> bool:
        # Between commas, a plain space is no digit group.
        spaced = self._shape.dialect == COMMAS and " " in cell and cell[0] != '"'
        return not spaced and is_finite(cell)

    def _no_point(
        self, line: str, number: int, cells: list[str], faulty: list[int]
    ) -> FuzzyBlockError:
        cell = unquoted("".join(cells[faulty[0] :][:1])) if faulty else ""
        fixes = [SKIP] * bool(faulty or len(cells) < self._shape.width)
        if not faulty:
            reason = _(
                "the cells of “{text}” do not line up with those of the other rows, such as "
                "“{usual}”. Look for a missing value or a stray separator."
            ).format(text=excerpt(line), usual=excerpt(self._shape.lines[0]))
        elif cell and not any(is_numeric(row[faulty[0]]) for row in self._layout.sample):
            reason = (
                f"{not_a_number(cell)} {_('This column holds text; choose others with `columns`.')}"
            )
            fixes = []
        else:
            advice = _(
                "Correct it, start the line with # if it is not data, "
                "or set `skip_incomplete` to leave such rows out."
            )
            reason = f"{not_a_number(cell)} {advice}"
        if number > self._layout.first_line and not (faulty and any(map(is_numeric, cells))):
            advice = _(
                "If the table ends here, set `last_line` to {line}; `header_line` picks another."
            )
            reason += " " + advice.format(line=number - 1)
            fixes.insert(0, {"last_line": number - 1})
        return self.fault(number, faulty[0] if faulty else None, reason, fixes=fixes)
