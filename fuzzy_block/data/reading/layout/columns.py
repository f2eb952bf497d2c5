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
from fuzzy_block.data.reading.layout.shape import starts_with_digit
from fuzzy_block.data.reading.naming import find_column, find_columns, named
from fuzzy_block.data.reading.numbers import is_numeric, is_whole, number_in, unquoted
from fuzzy_block.data.reading.options import Options
from fuzzy_block.data.reading.spellings import spelling_of
from fuzzy_block.data.reading.table import excerpt
from fuzzy_block.data.reading.times import Unreadable, as_stamps, read_stamps, rises

type Positions = tuple[int, ...]  # of cells in a row

_STAMP_CELLS = 7  # "Mon 9 Mar 2026 1:00 PM UTC", between spaces
_TIME_NAME = re.compile(r"(?i)t(?![^\W_])|.*(?:time|время)")


@dataclass(frozen=True)
class Choice:
    layout: Layout
    columns: list[int]  # 0-based, as the user counts them
    time: Positions  # the cells that together spell the time; none if there is no time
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
    def time_columns(self) -> list[int]:
        return [k for k, position in enumerate(self.layout.positions) if position in self.time]

    @property
    def time_name(self) -> str:
        names = (self.layout.header_names[column] for column in self.time_columns)
        return " ".join(filter(None, names)) or _("time")


class Columns:
    """What the columns hold, as far as the head of the file shows."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._rows = layout, layout.sample
        self._stamps = dict(self._find_stamps())
        stamped = {position for run in self._stamps for position in run}
        first = layout.header is not None and not layout.header_names[0]
        self._row_names = first and len(layout.positions) > 1
        columns = list(enumerate(layout.positions))[self._row_names :]
        self._others = [column for column, position in columns if position not in stamped]
        self.numeric = [column for column in self._others if self._holds_numbers(column)]

    def choose(self, options: Options) -> Choice:
        layout, names = self._layout, self._layout.header_names
        time: Positions = ()
        if options.time_column == "auto":
            time = self._whole_time(self._stamps)
        elif options.time_column != "none":
            with self._about("time_column"):
                position = layout.positions[find_column(options.time_column, names)]
            run = next((run for run in self._stamps if position in run), None)
            time = self._whole_time({run: self._stamps[run]}) or run if run else (position,)
        target = []
        if options.target and not (
            options.target_optional and not named(str(options.target), names)
        ):
            with self._about("target"):
                target = [find_column(options.target, names)]
        with self._about("columns"):
            columns, passed = self._signals(options, time)
        columns = [column for column in columns if column not in target] + target
        if options.time_column == "auto" and not time and 0 not in columns and self._is_clock(0):
            time = (0,)
        plain = len(time) == 1 and time not in self._stamps and is_numeric(self._usual(time[0]))
        return Choice(layout, columns, time, plain, tuple(self._notes(passed)))

    def _signals(self, options: Options, time: Positions) -> tuple[list[int], list[int]]:
        """The chosen columns, and those that were passed over without the user's word."""
        names, given = self._layout.header_names, list(options.columns or ())
        free = [column for column in self._others if self._layout.positions[column] not in time]
        usable = [column for column in free if column in self.numeric]
        is_all = len(given) == 1 and str(given[0]).casefold() == "all" and not named("all", names)
        if is_all or (options.target and not given and not options.target_optional):
            timed = options.time_column == "auto" and not time and _TIME_NAME.match(names[0])
            # A few rows may rise by chance.
            clock = timed and len(self._rows) >= 10 and len(usable) > 1 and self._is_clock(0)
            chosen, seen = [k for k in usable if k or not clock], free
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
        odd = [column for column, cells in filled.items() if cells and starts_with_digit(cells[0])]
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

    def _usual(self, position: int) -> str:
        return self._rows[len(self._rows) // 2][position]

    def _holds_numbers(self, column: int) -> bool:
        """A signal may have a logger's word for a gap in most rows, but not many such words."""
        cells = self._filled(column)
        words = {cell for cell in cells if not is_numeric(cell)}
        numbers = set(cells) - words
        return self._layout.positions[column] in self._layout.shape.numeric or len(numbers) >= max(
            1, len(words)
        )

    def _is_clock(self, column: int) -> bool:
        cells = [row[column] for row in self._rows]
        if self._row_names and all(map(is_whole, cells)):
            return False
        return rises(np.array([number_in(cell, None) for cell in cells]))

    def _find_stamps(self) -> Iterator[tuple[Positions, re.Match[str]]]:
        """Each run of cells that spells a date, a clock time or both, and one such spelling."""
        start, total = 0, self._layout.shape.total
        while start < total:
            ends = range(min(start + _STAMP_CELLS, total), start, -1)
            runs = (tuple(range(start, end)) for end in ends)
            found = next(((run, parts) for run in runs if (parts := self._spelling(run))), None)
            if found:
                yield found
            start += len(found[0]) if found else 1

    def _spelling(self, run: Positions) -> re.Match[str] | None:
        shape = self._layout.shape
        own = set(shape.numeric) - set(self._layout.header.joined if self._layout.header else ())
        numbers = [unquoted(self._usual(k)) for k in run if k in own]
        compact = len(numbers) == len(run) and all(n.isdecimal() and len(n) >= 6 for n in numbers)
        # Between spaces or commas, the day and the year of a date in words are cells of their own.
        may_split = shape.dialect.spaces or shape.dialect.ends == ","
        if numbers and not compact and not (may_split and any(":" in self._usual(k) for k in run)):
            return None
        texts = [" ".join(row[k] for k in run) for row in self._rows if all(row[k] for k in run)]
        # A few rows stand for all, so that one spoiled stamp does not hide the column.
        tried = [spelling_of(text) for text in texts[:: len(texts) // 5 + 1]]
        found = list(filter(None, tried))
        if not found or 2 * len(found) < len(tried):
            return None
        parts = max(found, key=lambda each: bool(each["hour"]))  # midnight may be a bare date
        if compact:
            try:
                times = read_stamps(as_stamps("\n".join(texts), len(texts))).values
            except Unreadable:
                return None
            return parts if len(texts) > 1 and (rises(times) or len(run) == 1) else None
        if numbers and (
            not parts.groupdict().get("month")
            or (parts["fraction"] and parts.end("fraction") == len(parts.string) and run[-1] in own)
        ):
            return None
        return parts

    def _whole_time(self, offered: dict[Positions, re.Match[str]]) -> Positions:
        """The first of these that changes, a date being completed by a clock in another column."""
        dates = [run for run, parts in self._stamps.items() if not parts["hour"]]
        clocks = [run for run, parts in self._stamps.items() if "a" not in parts.groupdict()]
        runs = []
        for run in sorted(offered, key=lambda run: run in clocks and not dates):
            if dates and clocks and run in dates + clocks:
                run = run + clocks[0] if run in dates else dates[0] + run
            if len({tuple(row[k] for k in run) for row in self._rows}) > 1:
                return run
            runs.append(run)
        return next((run for run in runs if run not in dates), ())

    @contextmanager
    def _about(self, property_name: str) -> Iterator[None]:
        try:
            yield
        except FuzzyBlockError as error:
            raise self._layout.text.refusal(error.reason, property_name) from None
