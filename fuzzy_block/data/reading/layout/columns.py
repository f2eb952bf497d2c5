"""Which columns of a file are the signals, and which is the time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.common.limits import MAX_COLUMNS
from fuzzy_block.data.reading.layout.layout import Layout
from fuzzy_block.data.reading.layout.preamble import is_missing
from fuzzy_block.data.reading.layout.stamps import Run, StampCells
from fuzzy_block.data.reading.naming import find_column, find_columns, named
from fuzzy_block.data.reading.numbers import is_numeric, is_whole, number_in, unquoted
from fuzzy_block.data.reading.options import Options
from fuzzy_block.data.reading.table import excerpt
from fuzzy_block.data.reading.times import rises

_NUMERAL = re.compile(r"^[-+−]?[.,]?[0-9]|[0-9]:[0-9]{2}")  # what was meant for a value or a time
_COUNTER_NAME = re.compile(r"(?i)[#№]|(?:t|no|rec|record|row|index|id)(?![^\W_])|.*(?:time|время)")


@dataclass(frozen=True)
class Choice:
    layout: Layout
    columns: list[int]  # 0-based, as the user counts them
    time: Run  # the cells that together spell the time; none if there is no time
    time_is_number: bool
    messages: tuple[Message, ...]

    @cached_property
    def positions(self) -> list[int]:
        return [self.layout.positions[column] for column in self.columns]

    @cached_property
    def labels(self) -> list[int]:
        """The positions of the cells that hold words."""
        taken, rows = {*self.layout.shape.numeric, *self.positions, *self.time}, self.layout.sample
        others = (k for k in range(self.layout.shape.total) if k not in taken)
        return [k for k in others if any(any(map(str.isalpha, row[k])) for row in rows)]

    @property
    def time_columns(self) -> tuple[int, ...]:
        return tuple(k for k, at in enumerate(self.layout.positions) if at in self.time)

    @property
    def time_name(self) -> str:
        names = (self.layout.header_names[column] for column in self.time_columns)
        return " ".join(filter(None, names)) or _("time")


class Columns:
    """What the columns hold, as far as the head of the file shows."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._rows = layout, layout.sample
        self._stamps = StampCells(layout)
        stamped = {position for run in self._stamps.runs for position in run}
        first = layout.header is not None and not layout.header_names[0]
        self._row_names = first and len(layout.positions) > 1
        columns = list(enumerate(layout.positions))[self._row_names :]
        self._others = [column for column, position in columns if position not in stamped]
        self.numeric = [column for column in self._others if self._holds_numbers(column)]

    def choose(self, options: Options) -> Choice:
        layout, names = self._layout, self._layout.header_names
        time = self._stamps.time() if options.time_column == "auto" else ()
        if options.time_column not in ("auto", "none"):
            with self._about("time_column"):
                time = self._stamps.time(layout.positions[find_column(options.time_column, names)])
        target = []
        absent = options.target_optional and not named(str(options.target), names)
        if options.target and not absent:
            with self._about("target"):
                target = [find_column(options.target, names)]
        with self._about("columns"):
            columns, passed = self._signals(options, time)
        columns = [column for column in columns if column not in target] + target
        if options.time_column == "auto" and not time and 0 not in columns and self._rises(0):
            time = (0,)
        plain = time not in self._stamps.runs and len(time) == 1 and time[0] in layout.shape.numeric
        return Choice(layout, columns, time, plain, tuple(self._notes(passed)))

    def _signals(self, options: Options, time: Run) -> tuple[list[int], list[int]]:
        """The chosen columns, and those that were passed over without the user's word."""
        names, given = self._layout.header_names, list(options.columns or ())
        free = [column for column in self._others if self._layout.positions[column] not in time]
        usable = [column for column in free if column in self.numeric]
        is_all = len(given) == 1 and str(given[0]).casefold() == "all" and not named("all", names)
        if is_all or (options.target and not given and not options.target_optional):
            counts = len(usable) > 1 and options.time_column != "none" and self._counts(usable[0])
            chosen, seen = usable[counts:], free
        elif given:
            chosen, seen = [k for item in given for k in find_columns(item, names)], []
        else:
            # A named column may be empty all through the head, and have its numbers further on.
            empty = [k for k in free if names[k] and not time and not self._filled(k)]
            chosen = sorted([*usable, *empty][:2])
            seen = [k for k in free if len(chosen) < 2 or k < chosen[1]]
        if not (chosen or options.target):
            raise FuzzyBlockError(_("no column but the time or the row names holds numbers."))
        if len(chosen) > MAX_COLUMNS:
            raise FuzzyBlockError(_("choose 1 to {limit} columns.").format(limit=MAX_COLUMNS))
        if len(set(chosen)) < len(chosen):
            twice = next(column for column in chosen if chosen.count(column) > 1)
            raise FuzzyBlockError(_("column {number} is chosen twice.").format(number=twice + 1))
        return chosen, [k for k in seen if k not in usable and k not in chosen]

    def _notes(self, passed: list[int]) -> Iterator[Message]:
        filled = {column: self._filled(column) for column in passed}
        odd = [column for column, cells in filled.items() if cells and _NUMERAL.search(cells[0])]
        for column in odd[:5]:
            text = N_("“{name}” was left out, since “{text}” is neither a number nor a time.")
            name, cell = self._layout.name(column), filled[column][0]
            yield Message(text, name=excerpt(name), text=excerpt(cell))
        names = (self._layout.header_names[column] for column in passed if not filled[column])
        if empty := "; ".join(filter(None, names)):
            text = N_("Columns with no values near the top were left out: {names}.")
            yield Message(text, names=excerpt(empty))

    def _filled(self, column: int) -> list[str]:
        cells = (unquoted(row[self._layout.positions[column]]) for row in self._rows)
        return [cell for cell in cells if cell and not is_missing(cell)]

    def _holds_numbers(self, column: int) -> bool:
        """A signal may have a logger's word for a gap in most rows, but not many such words."""
        cells = self._filled(column)
        words = {cell for cell in cells if not is_numeric(cell)}
        usually = self._layout.positions[column] in self._layout.shape.numeric
        return usually or len(set(cells) - words) >= max(1, len(words))

    def _counts(self, column: int) -> bool:
        """Whether a column is called a time or a record number, and rises in enough rows."""
        is_called = _COUNTER_NAME.match(self._layout.header_names[column])
        return bool(is_called) and len(self._rows) >= 10 and self._rises(column)

    def _rises(self, column: int) -> bool:
        cells = [row[self._layout.positions[column]] for row in self._rows]
        if self._row_names and column == 0 and all(map(is_whole, cells)):
            return False
        return rises(np.array([number_in(cell, None) for cell in cells]))

    @contextmanager
    def _about(self, property_name: str) -> Iterator[None]:
        try:
            yield
        except FuzzyBlockError as error:
            raise self._layout.text.refusal(error.reason, property_name) from None
