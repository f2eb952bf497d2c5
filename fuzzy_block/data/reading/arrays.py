"""Lists, arrays and DataFrames into points."""

import os
import reprlib
from collections.abc import Collection, Sized
from dataclasses import replace
from numbers import Complex, Number, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.common.limits import MAX_COLUMNS, require_memory
from fuzzy_block.data.reading.table import PointTable, excerpt, first_few
from fuzzy_block.data.reading.typed import ragged
lazy from fuzzy_block.data.reading.frames import take_apart


def as_table(
    points: object, *, skip_incomplete: bool = False, names: Collection[str] = ()
) -> PointTable:
    """Check N x d points, or N values as one column. The values may share the caller's memory.

    `names` are the columns that a model needs. Given those, a frame's other columns are ignored,
    and a Series or a dict whose keys are text is one point.
    """
    if isinstance(points, PointTable):
        return points
    if isinstance(points, str | bytes | os.PathLike):
        reason = _("Expected points, but got text or a path. Read a file with load_points().")
        raise FuzzyBlockError(reason)
    frame = None if isinstance(points, np.ndarray | list | tuple) else take_apart(points, names)
    cells = _as_matrix(frame.cells if frame else points)
    width = cells.shape[1]
    labels = frame.labels if frame else [""] * width
    if cells.dtype.kind not in "biuf":
        cells = _only_reals(cells, labels, skip_incomplete)
    if not (cells.dtype == np.float64 and cells.flags.forc):
        require_memory(8.0 * cells.size, _("Use fewer rows or columns."))
    values = _as_floats(cells)
    usable = np.isfinite(values)
    if hasattr(points, "mask") and isinstance(points, np.ma.MaskedArray):
        usable &= ~np.ma.getmaskarray(points).reshape(values.shape)
    defaults = ("x", "y")[:width] if width <= 2 else (f"x{k + 1}" for k in range(width))
    titles = tuple(label or default for label, default in zip(labels, defaults, strict=True))
    table = PointTable(values, titles, named=all(labels), **(frame.time if frame else {}))
    if usable.all():
        return table
    if skip_incomplete and (whole := usable.all(axis=1)).any():
        return _whole_rows(table, whole)
    index = int(usable.argmin())
    value = values.flat[index]
    found = (
        _("the value is masked.") if np.isfinite(value) else _("{value} is not a finite number.")
    )
    raise _fault(index, labels, found.format(value=value))


def _whole_rows(table: PointTable, whole: NDArray[np.bool_]) -> PointTable:
    shown: Any = table.written_times
    gaps = np.flatnonzero(~whole) + 1
    text = N_("Incomplete rows skipped: {count} (rows: {rows}).")
    return replace(
        table,
        values=table.values[whole],
        lines=np.flatnonzero(whole) + 1,
        skipped_incomplete=len(gaps),
        messages=(*table.messages, Message(text, count=len(gaps), rows=first_few(gaps))),
        times=None if table.times is None else table.times[whole],
        written_times=None if shown is None else shown[whole],
    )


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


def _only_reals(cells: NDArray[Any], labels: list[str], skip: bool) -> NDArray[Any]:
    """NumPy would turn dates, digits in text and the real parts of complex numbers into floats."""

    def is_real(kind: type) -> bool:
        # A Decimal is a Number but no Real; a NumPy time span passes for an integer.
        real = issubclass(kind, Real | np.bool_) or (
            issubclass(kind, Number) and not issubclass(kind, Complex)
        )
        return real and kind is not np.timedelta64

    kinds = set(map(type, cells.flat)) if cells.dtype == object else {cells.dtype.type}
    if wrong := {kind for kind in kinds if not is_real(kind)}:
        real = np.array([type(cell) not in wrong for cell in cells.flat]).reshape(cells.shape)
        if skip and real.all(axis=1).any():
            return np.where(real, cells, np.nan)
        index, cell = next((k, cell) for k, cell in enumerate(cells.flat) if type(cell) in wrong)
        shown = reprlib.repr(str(cell) if isinstance(cell, str) else cell)
        reason = _("{value} ({kind}) is not a real number.")
        raise _fault(index, labels, reason.format(value=shown, kind=type(cell).__name__))
    return cells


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
    advice = _("Correct it, leave out its column, or set `skip_incomplete` to leave such rows out.")
    return FuzzyBlockError(f"{place}: {found} {advice}")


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
