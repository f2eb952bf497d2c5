"""Signals against time, thinned to what a screen can show."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.i18n import _
from fuzzy_block.plotting.ticks import Ticks, date_ticks, number_ticks
from fuzzy_block.plotting.wording import short_name, time_text
from fuzzy_block.results.clock import Clock

# A clock that is put back piles up the repeated rows in one place. With more of them than this
# share, the rows are not in order of time, and their numbers make the better axis.
_MOST_BEHIND = 0.05
_EPOCH = np.datetime64("1970-01-01T00:00:00")


class TimeAxis:
    """`x` is each row's place: seconds since 1970 for dates, else seconds, or numbers from 1.

    `x[order]` never falls; `order` turns round a log that has its newest row first.
    """

    def __init__(self, times: NDArray[Any] | None, count: int, name: str = "") -> None:
        self._times, self.order = times, slice(None)
        self._rising: Floats = np.arange(1.0, count + 1)
        self._breaks: Ints = np.empty(0, np.intp)
        self.label, self._ticks = _("Row"), _row_ticks
        if times is not None and count > 1:
            self._follow(Clock(times, count), times, name)
        self.x = self._rising[self.order]

    def _follow(self, clock: Clock, times: NDArray[Any], name: str) -> None:
        order, is_dated = slice(None, None, -1 if clock.backwards else 1), times.dtype.kind == "M"
        seconds = ((times - _EPOCH) / np.timedelta64(1, "s") if is_dated else times)[order]
        rising = np.maximum.accumulate(seconds, dtype=np.float64)
        if rising[-1] > rising[0] and np.mean(seconds < rising) <= _MOST_BEHIND:
            self.order, self._rising, self._breaks = order, rising, clock.breaks
            self.label = "" if is_dated else short_name(name) or _("Time, s")
            self._ticks = date_ticks if is_dated else number_ticks

    @property
    def bounds(self) -> tuple[float, float]:
        return (float(self._rising[0]), float(self._rising[-1])) if len(self.x) > 1 else (0.0, 2.0)

    def ticks(self, left: float, right: float, most: float) -> Ticks:
        return self._ticks(left, right, most)

    def row_at(self, x: float) -> int:
        """The row nearest to a place on the axis."""
        after = max(int(np.searchsorted(self._rising, x)), 1)
        place = after - 1 + int(abs(self._rising[after - 1 : after + 1] - x).argmin())
        return range(len(self.x))[self.order][place]

    def text(self, x: float) -> str:
        """The time of the row nearest to `x`."""
        row = self.row_at(x)
        return str(row + 1) if self._times is None else time_text(self._times[row])

    def rows_between(self, left: float, right: float) -> slice:
        first, stop = self._between(left, right)
        is_turned, count = self.order.step == -1, len(self.x)
        return slice(count - stop, count - first) if is_turned else slice(first, stop)

    def gaps(self, left: float, right: float, pixels: float) -> Ints:
        """The places in `x[order]` after which the log breaks off for long enough to be seen."""
        start, end = self._rising[self._breaks], self._rising[self._breaks + 1]
        is_wide = end - start >= (right - left) / pixels
        return self._breaks[(end > left) & (start < right) & is_wide]

    def trace(
        self, values: Floats, left: float, right: float, pixels: float
    ) -> tuple[Floats, Floats]:
        """A line through the least and the greatest value of each pixel, with NaN in the gaps."""
        values, (first, stop) = values[self.order], self._between(left, right)
        first, stop = max(first - 1, 0), min(stop + 1, len(values))
        resumed = self.gaps(left, right, pixels) + 1
        if stop - first <= 2 * pixels:
            x, y, breaks = self._rising[first:stop], values[first:stop], resumed - first
        else:
            edges = np.searchsorted(self._rising, np.linspace(left, right, int(pixels) + 1))
            starts = np.unique(np.concatenate([[first], edges[edges < stop], resumed]))
            ends = np.append(starts[1:], stop) - 1
            low, high = (f.reduceat(values[:stop], starts) for f in (np.fmin, np.fmax))
            rises = values[starts] <= values[ends]
            x = np.column_stack([self._rising[starts], self._rising[ends]]).ravel()
            y = np.where(rises, [low, high], [high, low]).T.ravel()
            breaks = 2 * np.searchsorted(starts, resumed)
        return np.insert(x, breaks, x[breaks]), np.insert(y.astype(np.float64), breaks, np.nan)

    def _between(self, left: float, right: float) -> tuple[int, int]:
        return int(self._rising.searchsorted(left)), int(self._rising.searchsorted(right, "right"))


def _row_ticks(low: float, high: float, most: float) -> Ticks:
    return number_ticks(low, high, most, whole=True)
