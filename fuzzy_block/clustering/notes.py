"""Notes on data that can mislead any algorithm."""

from collections.abc import Iterator

import numpy as np

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.i18n import N_, Message

_SWAMPING_RATIO = 10
_MOST_OUTLIERS = 5  # at either end of an axis; more than that are a group
_FEWEST_POINTS = 8  # among fewer, nothing can be called an outlier
_ENOUGH_POINTS = 20_000  # to tell how wide the rest are


def swamping_notes(data: Dataset) -> Iterator[Message]:
    """For an algorithm that measures all axes with one yardstick."""
    span = data.high - data.low
    varying = np.flatnonzero(span)
    if data.scaling != "none" or len(varying) < 2:
        return
    spreads = np.array(
        [((data.columns[k] - data.low[k]) / span[k]).std() * span[k] for k in varying]
    )
    if spreads.max() > _SWAMPING_RATIO * spreads.min():
        yield Message(
            N_(
                "“{wide}” varies {ratio} times as much as “{narrow}” and swamps it. "
                "If their units differ, scale the axes; distances are then in scaled units."
            ),
            fixes=[{"scaling": "learned"}],
            wide=data.names[varying[spreads.argmax()]],
            narrow=data.names[varying[spreads.argmin()]],
            ratio=f"{float(spreads.max()) / max(float(spreads.min()), 1e-300):.3g}",
        )


def outlier_notes(data: Dataset, labels: Ints, sizes: Ints) -> Iterator[Message]:
    """For an algorithm that gives every point a cluster."""
    if data.count < _FEWEST_POINTS:
        return
    lone = np.flatnonzero(sizes[labels] == 1) if (sizes == 1).any() else np.empty(0, np.intp)
    if len(lone) > _MOST_OUTLIERS or data.count < 3 * len(sizes):
        lone = lone[:0]  # with this many clusters, single points are what was asked for
    for row in map(int, lone):
        yield Message(
            N_("Centre {number} is held by a lone outlier ({place}). Check that value."),
            number=labels[row] + 1,
            place=data.locate(row),
        )
    stretching = {row: axis for axis, row in _stretching_outliers(data) if row not in lone}
    firsts = [row for row in stretching if row - 1 not in stretching]  # of each stretch of rows
    for row in firsts[:_MOST_OUTLIERS]:
        yield Message(
            N_("An outlier ({place}) stretches the range of “{axis}”. Check that value."),
            place=data.locate(row),
            axis=data.names[stretching[row]],
        )


def _stretching_outliers(data: Dataset) -> Iterator[tuple[int, int]]:
    """Axis and first row of each value that lies farther from the rest than the rest are wide."""
    some = np.sort(data.columns[:, :: 1 + data.count // _ENOUGH_POINTS])
    for axis, values in enumerate(data.columns):
        low, high = _inner_end(some[axis]), _inner_end(some[axis, ::-1])
        width = high - low
        if width > 0 and (data.high[axis] > high + width or data.low[axis] < low - width):
            rows = np.flatnonzero((values > high + width) | (values < low - width))
            distinct, firsts = np.unique(values[rows], return_index=True)
            if (
                max(np.count_nonzero(distinct > high), np.count_nonzero(distinct < low))
                <= _MOST_OUTLIERS
            ):
                yield from ((axis, int(row)) for row in np.sort(rows[firsts]))


def _inner_end(ordered: Floats) -> float:
    """The first value past the few that may be outliers. A stuck reading repeats, and counts once,
    but a plant that stands at zero is in a regime."""
    few = min(_MOST_OUTLIERS, 1 + len(ordered) // 100)
    repeats = np.count_nonzero(ordered == ordered[0])
    stuck = ordered[0] != 0 and repeats <= len(ordered) / 10
    return float(ordered[few + repeats - 1 if stuck else few])
