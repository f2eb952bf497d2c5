"""Where the marks of an axis go, and what they say."""

import math
from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.i18n import _
from fuzzy_block.plotting.wording import to_resolution

_MOST_DIGITS = 6  # of a label; what the labels share beyond that is written once
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
_MONTH = 365.25 * _DAY / 12
_CLOCK_STEPS = (
    *(count * unit for unit in (1, _MINUTE) for count in (1, 2, 5, 10, 15, 30)),
    *(count * _HOUR for count in (1, 2, 3, 6, 12)),
    *(count * _DAY for count in (1, 2, 4, 7, 14)),
)
_MONDAY = 4 * _DAY  # 1970 began on a Thursday


class Ticks(NamedTuple):
    places: Floats
    labels: list[str]
    note: str = ""  # what all the labels leave out, to be shown once


def number_ticks(low: float, high: float, most: float, *, whole: bool = False) -> Ticks:
    """Round numbers, at least two, and if that allows no more than `most` steps from end to end."""
    step = _round_step((high - low) / max(most, 1))
    while len(_multiples(step, low, high)) < 2:  # one number gives no scale
        step = _round_step(step / 2.6)
    step = max(step, 1.0) if whole else step
    places = _multiples(step, low, high)
    notes, shown = [], places
    if max(abs(low), abs(high)) >= step * 10 ** (_MOST_DIGITS - 1) and len(places):
        unit = 10.0 ** math.ceil(math.log10(high - low))
        offset = math.floor(places[0] / unit + 1e-9) * unit
        shown = np.round((places - offset) / step) * step
        notes.append(("+" if offset > 0 else "") + to_resolution(offset, unit))
    size = float(np.abs(shown).max(initial=step))
    if not 1e-3 <= size < 10**_MOST_DIGITS:
        power = 3 * math.floor(math.log10(size) / 3 + 1e-9)
        shown, step = shown / 10.0**power, step / 10.0**power
        notes.insert(0, "×10" + str(power).translate(_RAISED))
    labels = [to_resolution(value, step).replace("-", "−") for value in shown]
    return Ticks(places, labels, " ".join(notes).replace("-", "−"))


def date_ticks(low: float, high: float, most: float) -> Ticks:
    """Round clock times or dates, on an axis of seconds since 1970."""
    least = (high - low) / max(most, 1)
    if least > _CLOCK_STEPS[-1]:
        return _month_ticks(low, high, least / _MONTH)
    step = _round_step(least) if least < 1 else next(s for s in _CLOCK_STEPS if s >= least)
    places = _multiples(step, low - _MONDAY, high - _MONDAY) + _MONDAY
    # The clock takes hours and minutes, then seconds, then as many decimals as the step has.
    length = 5 if step >= _MINUTE else 8 if step >= 1 else 9 - math.floor(math.log10(step))
    labels = []
    for place in places:
        _year, month, day, clock = _calendar(place)
        is_midnight = place % _DAY == 0 and step >= _MINUTE
        labels.append(f"{day} {month}" if is_midnight else clock[:length])
    year, month, day, _clock = _calendar(places[0] if len(places) else low)
    date = f"{day} {month} {year}"
    return Ticks(places, labels, year if (places % _DAY == 0).any() and step >= _MINUTE else date)


def _month_ticks(low: float, high: float, least: float) -> Ticks:
    step = next((s for s in (1, 2, 3, 6) if s >= least), 0) or 12 * max(_round_step(least / 12), 1)
    shift = 1970 * 12  # so that decades start at years that end in 0
    months = _multiples(step, low / _MONTH + shift - 1, high / _MONTH + shift + 1) - shift
    seconds = months.astype(np.int64).astype("datetime64[M]").astype("datetime64[s]").astype(float)
    places = seconds[(seconds >= low) & (seconds <= high)]
    dates = map(_calendar, places)
    return Ticks(
        places, [year if step >= 12 else f"{month} {year}" for year, month, *_rest in dates]
    )


def _calendar(seconds: float) -> tuple[str, str, int, str]:
    date, clock = str(np.datetime64(round(seconds * 1e6), "us")).split("T")
    year, month, day = date.rsplit("-", 2)
    months = _("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec").split()
    return year, months[int(month) - 1], int(day), clock


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(lead * power for lead in (1, 2, 5, 10, 20) if lead * power >= least)


def _multiples(step: float, low: float, high: float) -> Floats:
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return (first + np.arange(last - first + 1, dtype=np.float64)) * step
