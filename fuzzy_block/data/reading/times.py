"""A column of time stamps into times.

Stamps that differ only in their digits have their parts in the same places. So one of them is
matched against the spellings, and arithmetic on whole columns of bytes reads the rest.
"""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.i18n import N_, Message
from fuzzy_block.data.reading.numbers import for_float, is_finite
from fuzzy_block.data.reading.spellings import LONGEST, month_number, spelling_of

type Stamps = NDArray[np.bytes_]  # UTF-8

_BLOCK = 2**15  # stamps; their bytes fit in a core's cache
_SECOND = 10**6
_DAY = 86_400 * _SECOND
_NO_DAY = np.iinfo(np.int32).min
_SECONDS_IN = {
    "us|µs|μs|мкс|micros(?:econds)?": 1e-6,
    "ms|msec|мс|millis(?:econds)?": 1e-3,
    "min|minutes?|мин|минуты": 60,
    "h|hrs?|hours?|ч|час|часы": 3600,
    "days?|сут|сутки|дни": 86_400,
}


class Times(NamedTuple):
    values: NDArray[Any]  # datetime64, or seconds
    as_written: bool = False  # whether output should show the stamps instead
    messages: tuple[Message, ...] = ()

    def fields(self, stamps: Stamps) -> dict[str, Any]:
        """Those of a PointTable."""
        shown = _written(stamps) if self.as_written else None
        return {"times": self.values, "written_times": shown, "messages": self.messages}


class Unreadable(Exception):
    def __init__(self, row: int) -> None:
        self.row = row


def as_stamps(lines: str, count: int) -> Stamps:
    """`count` texts that are joined by line feeds."""
    raw = lines.encode(errors="replace") + b"\n"
    width = raw.index(b"\n")
    if 0 < width <= LONGEST and raw[width :: width + 1] == b"\n" * count:
        return np.ndarray(count, f"S{width}", raw, strides=width + 1)
    return np.array([line[: LONGEST + 1] for line in raw.split(b"\n")[:count]], np.bytes_)


def _written(stamps: Stamps) -> Any:
    """An array whose items are Python strings."""
    if b'"' in stamps[0]:
        stamps = np.strings.replace(stamps, b'"', b"")
    return np.strings.strip(stamps).astype(np.dtypes.StringDType())


def rises(values: Floats) -> bool:
    """Like time, which may stall on a coarse clock, or now and then start again."""
    up, down = np.sum(values[1:] > values[:-1]), np.sum(values[1:] < values[:-1])
    return bool(up > 100 * down and 2 * up >= len(values) - 1)


def read_numbers(stamps: Stamps, name: str) -> Times:
    """Times that are plain numbers: seconds, unless the column's `name` gives another unit."""
    cells = b"\n".join(stamps.tolist()).decode(errors="replace").replace('"', "")
    cells = for_float(cells, "." if "." in cells else ",")
    try:
        values = np.array(cells.split("\n"), np.float64)
    except ValueError:
        rows = (k for k, cell in enumerate(cells.split("\n")) if not is_finite(cell))
        raise Unreadable(next(rows, 0)) from None
    if not np.isfinite(values).all():
        raise Unreadable(int(np.isfinite(values).argmin()))
    for unit, seconds in _SECONDS_IN.items():
        if re.search(rf"(?i)(?:^|[(\[,_/\s])(?:{unit})[.)\]]?$", name):
            return Times(values * seconds, as_written=True)
    if 2e4 < values[0] < 8e4 and (re.search(r"(?i)date|дата", name) or _are_days(values[:100])):
        # A spreadsheet's count of days.
        moments = np.round(values * 86_400, 0 if _are_days(values[:100]) else 3)
        return Times(np.datetime64("1899-12-30") + np.round(moments * 1e6).astype("m8[us]"))
    if 1e12 < values[0] < 4e12:  # milliseconds since 1970, in this century
        return Times(values / 1000, as_written=True)
    return Times(values)


def _are_days(values: Floats) -> bool:
    """Whether odd fractions all come to whole seconds, as far as six decimals can show."""
    seconds, odd = values * 86_400, np.count_nonzero(values != values.round(2))
    return bool(odd > 5 and np.abs(seconds - seconds.round()).max() < 0.05)


def read_stamps(stamps: Stamps) -> Times:
    """Dates as datetime64, in UTC if they have offsets; bare clocks as seconds."""
    count = len(stamps)
    first = _parts(stamps, 0)
    dated = "a" in first
    clock, days = np.empty(count, np.int64), np.empty((3, count * dated), np.int32)
    for start in range(0, count, _BLOCK):
        block = np.ascontiguousarray(stamps[start : start + _BLOCK])
        codes = block.view(np.uint8).reshape(len(block), -1)
        digits = codes - np.uint8(ord("0"))
        outlines = (codes - digits * (digits < 10)).view(block.dtype).ravel()
        waiting = np.arange(len(block))
        while len(waiting):
            row, alike = start + int(waiting[0]), outlines == outlines[0]
            parts = _parts(stamps, row)
            if ("a" in parts) != dated:
                raise Unreadable(row)
            whole = len(waiting) == len(block) and alike.all()
            rows = slice(start, start + len(block)) if whole else start + waiting[alike]
            group = _Group(digits if whole else digits[waiting[alike]], parts)
            clock[rows], wrong = group.clock(dated)
            if wrong.any():
                raise Unreadable(start + int(waiting[alike][wrong.argmax()]))
            if dated:
                days[:, rows] = group.days()
            waiting, outlines = waiting[~alike], outlines[~alike]
    if dated:
        return _likeliest(days, clock, stamps)
    period = _DAY // 24 if _is_minutes(first) else _DAY
    if clock.max() <= period or "sign" in first:  # else it counts hours since the start
        clock[1:] += period * np.cumsum(np.diff(clock) < -period // 2)
    return Times(clock / _SECOND, as_written=True)


class _Part(NamedTuple):
    text: str
    place: int  # in bytes


def _parts(stamps: Stamps, row: int) -> dict[str, _Part]:
    text = stamps[row].decode(errors="replace")
    if not (found := spelling_of(text)) or "\ufffd" in text:
        raise Unreadable(row)
    named = ((name, part) for name, part in found.groupdict().items() if part)
    return {name: _Part(part, len(text[: found.start(name)].encode())) for name, part in named}


def _is_minutes(parts: dict[str, _Part]) -> bool:
    """A spreadsheet saves a time with a fraction as 34:37.5."""
    return "fraction" in parts and "second" not in parts


class _Group(NamedTuple):
    """Stamps of one outline."""

    digits: NDArray[np.uint8]
    parts: dict[str, _Part]

    def number(self, name: str, length: int | None = None) -> Any:
        """0 if the stamps have no such part."""
        text, place = self.parts.get(name, ("", 0))
        total: Any = np.int32(0)
        for column in range(place, place + len(text[:length])):
            total = total * 10 + self.digits[:, column]
        return total

    def clock(self, dated: bool) -> tuple[Ints, NDArray[np.bool_]]:
        """Microseconds since midnight, and which stamps no clock can show."""
        hour, minute, second = map(self.number, ("hour", "minute", "second"))
        if _is_minutes(self.parts) and not dated:
            hour, minute, second = hour // 60, hour % 60, minute
        wrong = (minute > 59) | (second > 60) | (hour > 24) & dated
        if half := self.parts.get("half"):
            hour = hour % 12 + 12 * ((hour > 12) | (half.text in "pP"))
        minutes = (self.number("days") * 24 + hour) * 60 + minute
        if sign := self.parts.get("sign"):
            east = self.number("east_hour") * 60 + self.number("east_minute")
            minutes = minutes - east if sign.text == "+" else minutes + east
        places = min(6, len(self.parts["fraction"].text)) if "fraction" in self.parts else 0
        fraction = self.number("fraction", 6) * 10 ** (6 - places)
        return minutes * np.int64(60 * _SECOND) + (second * _SECOND + fraction), wrong

    def days(self) -> NDArray[np.int32]:
        """Days since 1970 if the day, the month or the year comes first; _NO_DAY if it cannot."""
        a, b, c = np.broadcast_arrays(*map(self.number, "abc"))
        # The calendar is slow, so it is asked only where the date changes.
        starts = np.flatnonzero(
            np.r_[True, (a[1:] != a[:-1]) | (b[1:] != b[:-1]) | (c[1:] != c[:-1])]
        )
        a, b, c = a[starts], b[starts], c[starts] + ("c" not in self.parts)
        if month := self.parts.get("month"):
            b = b + month_number(month.text)
        first, last = (len(self.parts.get(name, ("",))[0]) for name in "ac")
        year_last = first <= 2 and last in (2, 4)
        readings = (
            _days(c, b, a) if year_last else None,
            _days(c, a, b) if year_last and not month else None,
            _days(a, b, c) if first in (2, 4) and last <= 2 else None,
        )
        possible = [reading for reading in readings if reading is not None]
        other = possible[0] if len(possible) == 1 else np.full(len(starts), _NO_DAY)
        days = np.array([other if reading is None else reading for reading in readings], np.int32)
        return np.repeat(days, np.diff(starts, append=len(self.digits)), axis=1)


def _days(year: Ints, month: Ints, day: Ints) -> Ints:
    year = np.where(year < 100, (year - 69) % 100 + 1969, year)  # as POSIX has it
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    real = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return np.where(real, days.view(np.int64), _NO_DAY)


def _likeliest(days: NDArray[np.int32], clock: Ints, stamps: Stamps) -> Times:
    """Of the orders of day, month and year that suit every stamp, the one that runs evenly."""
    first = _parts(stamps, 0)
    possible: list[NDArray[np.int32]] = []
    for reading in days[[1, 0, 2]] if "half" in first else days:  # AM and PM are American
        if reading.min() > _NO_DAY and not any(np.array_equal(reading, p) for p in possible):
            possible.append(reading)
    if not possible:
        raise Unreadable(int((days == _NO_DAY).argmax(axis=1).max()))
    readings = [reading * np.int64(_DAY) + clock for reading in possible]
    if len(readings) == 1:
        return Times(readings[0].view("datetime64[us]"), "sign" in first)
    unevenness = list(map(_unevenness, readings))
    # Months differ in length, so a reading has to be clearly worse to lose.
    readings = [r for r, u in zip(readings, unevenness, strict=True) if u <= 1.5 * min(unevenness)]
    if len(readings) == 1 or first.get("mark", ("",))[0] == ".":  # by custom, day first
        return Times(readings[0].view("datetime64[us]"), True)
    times, rival = (each.view("datetime64[us]") for each in sorted(readings, key=np.ptp)[:2])
    row = int((times != rival).argmax())
    text = N_("The date in “{text}” can be read in two ways, and was taken for {date}.")
    note = Message(text, text=_written(stamps[[row]])[0], date=times[row].astype("datetime64[D]"))
    return Times(times, True, (note,))


def _unevenness(times: Ints) -> float:
    """The longest step, in usual steps."""
    steps = np.abs(np.diff(times))
    steps = steps[steps > 0]
    usual = np.sort(steps[:: len(steps) // 1000 + 1])
    return float(steps.max() / usual[(len(usual) - 1) // 2]) if len(steps) else 1.0
