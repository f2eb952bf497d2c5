"""The numbers that loggers write where they have no reading."""

import math
import re

import numpy as np

from fuzzy_block.common.arrays import Floats

# No plant gives these: the ends of integer and float types, SCPI's overload and "not a number",
# netCDF's fill value, the null of well logs.
_UNMISTAKABLE = (
    *(-32768, -32767, -(2**31), 2**31 - 1, 2**32 - 1, -999.25),
    *(sign * size for sign in (1, -1) for size in (9.9e37, 9.91e37, 9.96921e36, 3.40282e38)),
    *(1.79769e308, -1.79769e308),
)
# These may be readings too. -127 is a one-wire thermometer's, ±6999 and ±7999 are Campbell's.
_USUAL = (
    *(-200, -127, 32767, 65535, -3276.8, 3276.7, 6553.5, -327.68, 327.67, 655.35),
    *(sign * size for sign in (1, -1) for size in (6999, 7999, 7777, 8888, 1e20, 1e30, 1e38)),
)
_MOST = 4  # kinds of code at each end of a column
_FEW_LEVELS = 5  # fewer distinct values are set points, and show no range


def find_codes(values: Floats) -> list[list[float]]:
    """For each column of N x d values, the codes that stand in it."""
    found = [_far_codes(column) for column in values.T]
    suspects = {code for codes in found for code in codes if not _is_unmistakable(code)}
    # By itself, such a value is an outlier like any other.
    lone = {code for code in suspects if np.count_nonzero(values == code) == 1}
    return [[code for code in codes if code not in lone] for codes in found]


def _is_among(value: float, codes: tuple[float, ...]) -> bool:
    # Large ones come rounded to six digits or more.
    return any(math.isclose(value, code, rel_tol=2e-6 * (abs(code) > 1e19)) for code in codes)


def _is_nines(value: float) -> bool:
    return re.fullmatch(r"-?99+(?:\.9+)?", f"{value:.15g}") is not None


def _is_unmistakable(value: float) -> bool:
    return _is_among(value, _UNMISTAKABLE) or (value <= -999 and _is_nines(value))


def _far_codes(column: Floats) -> list[float]:
    rest = column
    suspects: list[float] = []
    for _ in range(_MOST):
        ends = {float(rest.min()), float(rest.max())}
        ends = {end for end in ends if _is_nines(end) or _is_among(end, _USUAL + _UNMISTAKABLE)}
        suspects += ends
        if not ends or not len(rest := rest[~np.isin(rest, list(ends))]):
            break
    if not (suspects and len(rest)):
        return list(filter(_is_unmistakable, suspects))
    low, high = float(rest.min()), float(rest.max())
    few = len(np.unique(rest[:: len(rest) // 10_000 + 1])) < _FEW_LEVELS

    def is_far(code: float) -> bool:
        """The factors are pinned by tests on the ranges of real signals."""
        gap, span = max(low - code, code - high), high - low
        if gap < 0.1 * abs(code):
            return False
        if _is_unmistakable(code) or (code < 0 <= low and not few):
            return gap > 0.1 * span
        # Among a few set points, such as 0, 50 and 99, each is far from the rest.
        return gap > 20 * span > 0 if few else gap > 1.5 * span

    return list(filter(is_far, suspects))
