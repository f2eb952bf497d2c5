"""Lists, arrays and DataFrames into points."""

import os
import reprlib
from collections.abc import Collection, Sized
from numbers import Complex, Number, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import MAX_COLUMNS, require_memory
from fuzzy_block.data.reading.table import PointTable, excerpt
from fuzzy_block.data.reading.typed import ragged


def as_table(
    points: object, *, skip_incomplete: bool = False, names: Collection[str] = ()
) -> PointTable:
    """Check N x d points, or N values as one column. The values may share the caller's memory."""
    if isinstance(points, PointTable):
        return points
    if isinstance(points, str | bytes | os.PathLike):
        reason = _("Expected points, but got text or a path. Read a file with load_points().")
        raise FuzzyBlockError(reason)
    cells = _as_matrix(points)
    labels = _labels(points, cells.shape[1])
    if cells.dtype.kind not in "biuf":
        _refuse_other_types(cells, labels)
    if not (cells.dtype == np.float64 and cells.flags.forc):
        require_memory(8.0 * cells.size, _("Use fewer rows or columns."))
    values = _as_floats(cells)
    usable = np.isfinite(values)
    if isinstance(points, np.ma.MaskedArray):
        usable &= ~np.ma.getmaskarray(points).reshape(values.shape)
    if not usable.all():
        index = int(usable.argmin())
        value = values.flat[index]
        found = (
            _("the value is masked.")
            if np.isfinite(value)
            else _("{value} is not a finite number.")
        )
        raise _fault(index, labels, found.format(value=value))
    width = len(labels)
    defaults = ("x", "y")[:width] if width <= 2 else (f"x{k + 1}" for k in range(width))
    return PointTable(values, tuple(a or b for a, b in zip(labels, defaults, strict=True)))


def _as_matrix(points: Any) -> NDArray[Any]:
    try:
        cells = np.asarray(points)
    except ValueError, TypeError:
        raise _not_rectangular(points) from None
    if cells.dtype.kind in "USc" and isinstance(points, list | tuple):
        cells = np.array(points, dtype=object)  # or one word would turn all the numbers into text
    if cells.ndim == 0 and not isinstance(points, Number | np.ndarray):
        raise _not_an_array(points)
    if cells.ndim > 2:
        reason = _("Expected one row for each point, but the array has the shape {shape}.")
        raise FuzzyBlockError(reason.format(shape=cells.shape))
    if not cells.size:
        raise FuzzyBlockError(_("There are no points."))
    cells = cells if cells.ndim == 2 else cells.reshape(-1, 1)
    if cells.shape[1] > MAX_COLUMNS:
        reason = _(
            "The points have {count} columns, and the limit is {limit}. "
            "If each column is a point, transpose the array."
        )
        raise FuzzyBlockError(reason.format(count=cells.shape[1], limit=MAX_COLUMNS))
    return cells


def _labels(points: object, width: int) -> list[str]:
    """The names of a DataFrame's columns or of a Series; "" where there is none."""
    labels = list(getattr(points, "columns", [getattr(points, "name", None)]))
    if len(labels) != width or all(type(a) is int and a == k for k, a in enumerate(labels)):
        return [""] * width
    return ["" if label is None else str(label) for label in labels]


def _refuse_other_types(cells: NDArray[Any], labels: list[str]) -> None:
    """NumPy would turn dates, digits in text and the real parts of complex numbers into floats."""

    def is_real(kind: type) -> bool:
        # A Decimal is a Number but no Real; a NumPy time span passes for an integer.
        real = issubclass(kind, Real | np.bool_) or (
            issubclass(kind, Number) and not issubclass(kind, Complex)
        )
        return real and kind is not np.timedelta64

    kinds = set(map(type, cells.flat)) if cells.dtype == object else {cells.dtype.type}
    if wrong := {kind for kind in kinds if not is_real(kind)}:
        index, cell = next((k, cell) for k, cell in enumerate(cells.flat) if type(cell) in wrong)
        shown = reprlib.repr(str(cell) if isinstance(cell, str) else cell)
        reason = _("{value} ({kind}) is not a real number.")
        raise _fault(index, labels, reason.format(value=shown, kind=type(cell).__name__))


def _as_floats(cells: NDArray[Any]) -> Floats:
    try:
        with np.errstate(over="ignore"):
            return cells.astype(np.float64, copy=False)
    except OverflowError, ValueError:
        raise FuzzyBlockError(_("A value is too large for a floating-point number.")) from None


def _fault(index: int, labels: list[str], found: str) -> FuzzyBlockError:
    row, column = divmod(index, len(labels))
    place = _("row {number}").format(number=row + 1)
    if len(labels) > 1:
        place += ", " + _("column {number}").format(number=column + 1)
    if labels[column]:
        place += f" ({excerpt(labels[column])})"
    return FuzzyBlockError(f"{place}: {found} {_('Correct it, or leave out its row or column.')}")


def _not_rectangular(points: Any) -> FuzzyBlockError:
    if isinstance(points, list | tuple):
        lengths = [len(row) if isinstance(row, Sized) and np.iterable(row) else 1 for row in points]
        for number, length in enumerate(lengths, 1):
            if length != lengths[0]:
                return ragged(number, length, lengths[0])
    return _not_an_array(points)


def _not_an_array(points: object) -> FuzzyBlockError:
    reason = _("Expected an array, a DataFrame or a list of rows of numbers; got {value}.")
    return FuzzyBlockError(reason.format(value=reprlib.repr(points)))
