"""What a timeline is given, and the part of it that a view shows. Neither needs the GUI thread."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.i18n import _
from fuzzy_block.plotting.scene import padded
from fuzzy_block.plotting.timeline import Band, Timeline
from fuzzy_block.plotting.traces import TimeAxis


class Lane(NamedTuple):
    name: str
    curves: Sequence[Floats]  # each with a value for every row
    colours: Sequence[str] = ()  # of the curves; the colour of text if there are none
    legend: Sequence[str] = ()  # the names of the curves
    includes: Sequence[float] = ()  # heights that are always in view
    limit: float | None = None  # a height that is marked by a dashed line


def novelty_lane(novelty: Floats) -> Lane:
    return Lane(_("Novelty"), [novelty], includes=(0, 1.2), limit=1)


class Tracks(NamedTuple):
    axis: TimeAxis
    lanes: Sequence[Lane]
    regimes: Sequence[Timeline] = ()  # each is a ribbon on top; the first also shades the lanes


class Traced(NamedTuple):
    lane: Lane
    lines: list[tuple[Floats, Floats]]
    low: float
    high: float


class Picture(NamedTuple):
    lanes: Sequence[Traced] = ()
    ribbons: Sequence[tuple[Timeline, list[Band]]] = ()
    veiled: Sequence[tuple[float, float]] = ()  # the stretches with no selected row


def picture_of(
    tracks: Tracks, lanes: slice, left: float, right: float, pixels: int, selected: Ints | None
) -> Picture:
    """`selected` are rows in rising order, or None if there is no selection."""
    axis = tracks.axis
    return Picture(
        [_traced(lane, axis, left, right, pixels) for lane in tracks.lanes[lanes]],
        [(regimes, regimes.bands(left, right, pixels)) for regimes in tracks.regimes],
        () if selected is None else _unselected(axis, selected, left, right, pixels),
    )


def _traced(lane: Lane, axis: TimeAxis, left: float, right: float, pixels: int) -> Traced:
    lines = [axis.trace(values, left, right, pixels) for values in lane.curves]
    heights = np.concatenate([lane.includes, *(y for _x, y in lines)])
    heights = heights[np.isfinite(heights)]
    ends = (heights.min(), heights.max()) if len(heights) else (0.0, 1.0)
    return Traced(lane, lines, *padded(*ends))


def _unselected(
    axis: TimeAxis, selected: Ints, left: float, right: float, pixels: int
) -> list[tuple[float, float]]:
    """A row lasts until the next, and one selected row is enough to clear its pixel."""
    edges = np.linspace(left, right, pixels + 1)
    rows = np.searchsorted(axis.x[axis.order], edges, "right") - 1
    if axis.order.step == -1:
        selected = len(axis.x) - 1 - selected[::-1]
    is_empty = np.searchsorted(selected, rows[:-1]) == np.searchsorted(selected, rows[1:], "right")
    changes = edges[np.flatnonzero(np.diff(is_empty, prepend=False, append=False))].tolist()
    return list(zip(changes[::2], changes[1::2], strict=True))
