"""How long each row of a log lasts."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from fuzzy_block.common.arrays import Floats, Ints

# A pause of this many usual steps is a gap. Samples that come at random, as from a logger that
# records changes, are that far apart once in 2¹⁰ times.
_GAP = 10
_AROUND = 5  # steps on each side that say what is usual there, for a logger that changes its rate
# With more of its steps going the wrong way, the rows are not in the order of time. Shuffled rows
# have half.
_DISORDER = 0.25


class Clock:
    """A row lasts until the next, or for one usual step before a gap and at the end.

    Without `times`, or if they never change, a row lasts 1. `lengths` and `breaks` are in the
    order of time, which for a log that is `backwards` is the reverse of its rows.
    """

    def __init__(self, times: NDArray[Any] | None, count: int) -> None:
        self.times, self.count = times, count
        self.backwards = self.disordered = False
        self.lengths: Floats = np.broadcast_to(1.0, count)
        self.breaks: Ints = np.empty(0, np.intp)  # the places after which a gap comes
        if times is None:
            return
        steps = _seconds_between(times[:-1], times[1:])
        rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
        if not rises + falls:
            self.times = None
        elif min(rises, falls) > max(1, _DISORDER * (rises + falls)):
            self.disordered = True
            self.lengths = np.broadcast_to(np.ptp(seconds(times)) / (count - 1), count)
        else:
            self.backwards = bool(falls > rises)
            self._measure(-steps[::-1] if self.backwards else steps)

    @property
    def gaps(self) -> Ints:
        """The rows after which the log breaks off, or its clock is set back."""
        return self.count - 2 - self.breaks[::-1] if self.backwards else self.breaks

    def spans(self, firsts: Ints, stops: Ints) -> tuple[NDArray[Any], NDArray[Any]]:
        """When stretches that follow each other in time start and end."""
        if self.times is None:
            return firsts, stops
        if self.disordered:
            return self.times.min(keepdims=True), self.times.max(keepdims=True)
        times = self.times[::-1] if self.backwards else self.times
        last: NDArray[Any] = self.lengths[stops - 1]
        if times.dtype.kind == "M":
            last = np.round(last * 1e6).astype("timedelta64[us]")
        cut = np.isin(stops - 1, self.breaks) | (stops == self.count)
        return times[firsts], np.where(cut, times[stops - 1] + last, times.take(stops, mode="clip"))

    def _measure(self, steps: Floats) -> None:
        lasts = None if steps.all() else np.flatnonzero(np.append(steps, 1))
        steps = steps if lasts is None else steps[lasts[:-1]]
        some = steps[:: 1 + len(steps) // 10_000]
        usual = np.median(some[some > 0] if (some > 0).any() else steps[steps > 0])
        long = np.flatnonzero(steps > _GAP * usual)
        if len(long):
            sides = sliding_window_view(np.pad(steps, _AROUND, constant_values=usual), _AROUND)
            local = np.maximum(*(np.median(sides[long + k], axis=1) for k in (0, _AROUND + 1)))
            long = long[steps[long] > _GAP * local]
        self.breaks = np.union1d(long, np.flatnonzero(steps < 0))
        self.lengths = np.append(steps, usual)
        self.lengths[self.breaks] = usual
        if lasts is not None:
            # Rows with one stamp, as when seconds are logged ten times a second, share one tick
            # of the clock. The last of them has the rest of the time until the next stamp.
            tick, repeats = steps[steps > 0].min(), np.diff(lasts, prepend=-1)
            rest, self.lengths = self.lengths - tick, (tick / repeats).repeat(repeats)
            self.lengths[lasts] += rest
            self.breaks = lasts[self.breaks]


def seconds(times: NDArray[Any]) -> Floats:
    """Dates as seconds since the first row; numbers as they are."""
    return _seconds_between(times[:1], times) if times.dtype.kind == "M" else times


def _seconds_between(earlier: NDArray[Any], later: NDArray[Any]) -> Floats:
    spans = later - earlier
    if spans.dtype.kind != "m":
        return np.asarray(spans, np.float64)
    # Plain integers divide several times faster than time spans do.
    return np.asarray(spans.astype("m8[us]", copy=False).view(np.int64) / 1e6)
