"""The cells of a row that spell its date and time."""

import re

from fuzzy_block.data.reading.layout.cells import COMMAS
from fuzzy_block.data.reading.layout.layout import Layout
from fuzzy_block.data.reading.numbers import unquoted
from fuzzy_block.data.reading.spellings import spelling_of
from fuzzy_block.data.reading.times import Unreadable, as_stamps, read_stamps, rises

type Run = tuple[int, ...]  # the positions of cells that are read as one text

_MOST_CELLS = 7  # "Mon 9 Mar 2026 1:00 PM UTC", between spaces


class StampCells:
    def __init__(self, layout: Layout) -> None:
        self._rows, shape = layout.sample, layout.shape
        self._numeric = set(shape.numeric) - set(layout.header.joined if layout.header else ())
        self._splits_words = shape.dialect.spaces or shape.dialect == COMMAS
        # Each run that spells a date, a clock time or both, with one such spelling.
        self.runs: dict[Run, re.Match[str]] = {}
        start = 0
        while start < shape.total:
            for end in range(min(start + _MOST_CELLS, shape.total), start, -1):
                if parts := self._spelling(run := tuple(range(start, end))):
                    self.runs[run] = parts
                    break
            start = end

    def time(self, position: int | None = None) -> Run:
        """The time at a position, or else the first that changes. A date is joined by a clock."""
        dates = [run for run, parts in self.runs.items() if not parts["hour"]]
        clocks = [run for run, parts in self.runs.items() if "a" not in parts.groupdict()]
        runs = [run for run in self.runs if position is None or position in run]
        if dates and clocks:
            runs = [
                r + clocks[0] if r in dates else dates[0] + r if r in clocks else r for r in runs
            ]
        if position is not None:
            return runs[0] if runs else (position,)
        runs.sort(key=lambda run: run in clocks)
        changing = [r for r in runs if len({tuple(row[k] for k in r) for row in self._rows}) > 1]
        return next(iter(changing or [run for run in runs if run not in dates]), ())

    def _spelling(self, run: Run) -> re.Match[str] | None:
        usual = self._rows[len(self._rows) // 2]
        numbers = [unquoted(usual[k]) for k in run if k in self._numeric]
        # Numbers spell a time as 20260309 123437, or as the day and year of a month in words.
        compact = len(numbers) == len(run) and all(n.isdecimal() and len(n) >= 6 for n in numbers)
        if numbers and not (compact or (self._splits_words and any(":" in usual[k] for k in run))):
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
        takes_signal = run[-1] in self._numeric and parts.end("fraction") == len(parts.string)
        return None if numbers and (takes_signal or not parts.groupdict().get("month")) else parts
