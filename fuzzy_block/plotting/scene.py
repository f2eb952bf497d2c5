"""A result as seen along two of its axes."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.i18n import _
from fuzzy_block.plotting.colours import cluster_hues, point_shades
from fuzzy_block.plotting.wording import short_name
from fuzzy_block.results import Result

_MARGIN = 0.06


class Box(NamedTuple):
    """A rectangle in data units."""

    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def shares(self, points: Floats) -> Floats:
        """N x 2 points as fractions of the box, from its lower left corner."""
        return (points - (self.left, self.bottom)) / (self.width, self.height)

    def widened_to(self, ratio: float) -> Box:
        """The smallest box around this one whose width is `ratio` times its height."""
        x = max(0.0, self.height * ratio - self.width) / 2
        y = max(0.0, self.width / ratio - self.height) / 2
        return Box(self.left - x, self.right + x, self.bottom - y, self.top + y)

    def at(self, shares: Floats) -> Floats:
        return shares * (self.width, self.height) + (self.left, self.bottom)


class View(NamedTuple):
    """Which side of a result to show."""

    axes: tuple[int, int] | None = None  # the two that separate the clusters best if None
    layers: Collection[str] | None = None  # names in LAYERS; the usual ones if None
    box: Box | None = None  # all the points if None
    equal_aspect: bool = False
    span: tuple[float, float] | None = None  # of the timeline, on its TimeAxis; all of it if None
    timeline: bool = True  # show one, if the result is of a log


class Scene:
    """Building one takes time in proportion to the points. One column is drawn against its
    membership."""

    def __init__(self, result: Result, axes: tuple[int, int] | None = None) -> None:
        axes = axes or result.best_axes
        self.result, self.axes = result, axes
        self.hues = cluster_hues(result)
        self.shades = point_shades(result, self.hues)
        data = result.data
        # A saved model's centres may lie outside the log that it is applied to.
        low, high = np.vstack([data.low, result.centers]), np.vstack([data.high, result.centers])
        low, high = low.min(axis=0), high.max(axis=0)
        self.is_flat = data.dimensions == 1
        self.x: Floats = data.columns[axes[0]]
        if self.is_flat:
            self.y: Floats = result.strengths
            self.centers = np.column_stack([result.centers, np.ones(result.n_clusters)])
            heights = padded(0.0, 1.0)
        else:
            self.y = data.columns[axes[1]]
            self.centers = result.centers[:, list(axes)]
            heights = padded(low[axes[1]], high[axes[1]])
        self.bounds = Box(*padded(low[axes[0]], high[axes[0]]), *heights)

    @property
    def names(self) -> tuple[str, str]:
        x, y = self.axes
        names = self.result.names
        return short_name(names[x]), _("Membership") if self.is_flat else short_name(names[y])

    def nearest(self, x: float, y: float, reach_x: float, reach_y: float) -> int | None:
        """The row of the point nearest to (x, y) within the given half-axes, if there is one."""
        rows = np.flatnonzero((self.x >= x - reach_x) & (self.x <= x + reach_x))
        distances = np.hypot((self.x[rows] - x) / reach_x, (self.y[rows] - y) / reach_y)
        return int(rows[distances.argmin()]) if (distances <= 1).any() else None


def padded(low: float, high: float) -> tuple[float, float]:
    size = max(abs(low), abs(high))
    # A range at rounding level is a constant axis.
    span = high - low if high - low > 1e-13 * size else size or 10.0
    return float(low - _MARGIN * span), float(high + _MARGIN * span)
