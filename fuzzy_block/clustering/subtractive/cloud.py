"""Distinct points with their counts, and distances between them in ranges of influence."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.buffers import work_array
from fuzzy_block.common.threads import map_chunks
from fuzzy_block.models.gaussians import squared_distances

# Beyond this many ranges a point adds less than e⁻³⁶ = 2.3e-16 to a potential.
REACH = 3.0
RUN = 2**15  # consecutive points that are worked on at once


class Cloud(NamedTuple):
    """Coordinates stay in data units: differences are taken first, so timestamps lose nothing."""

    columns: Floats  # d x N, sorted by x, then y
    weights: Ints  # how many times each point occurs, in the smallest type that holds it
    scale: Floats  # 1 / rₐ per axis

    def take(self, rows: Ints) -> Cloud:
        return Cloud(self.columns.take(rows, axis=1), self.weights[rows], self.scale)

    def map_runs[T](self, work: Callable[[int], T], row: int, reach: float) -> list[T]:
        """`work(run)` for each run whose x comes within `reach` ranges of a point's."""
        x, margin = float(self.columns[0, row]), reach / float(self.scale[0])
        first = int(self.columns[0].searchsorted(x - margin)) // RUN
        last = int(self.columns[0].searchsorted(x + margin, "right") - 1) // RUN
        return list(map_chunks(lambda one: work(first + one.start), last + 1 - first, 1))

    def around(self, row: int, reach: float, run: int) -> tuple[Ints, Floats]:
        """A run's points within `reach` ranges of a point, and their squared distances."""
        point, axes = self.columns[:, row, None], slice(0, 8)
        others = self.columns[axes, run * RUN : (run + 1) * RUN]
        squares = squared_distances(point[axes], others, self.scale[axes])[0]
        near = np.flatnonzero(squares <= reach * reach)
        near, squares = near + run * RUN, squares[near]
        # Among many axes, the first few already rule out most points.
        while axes.stop < len(point):
            axes = slice(axes.stop, 3 * axes.stop)
            others = self.columns[axes].take(near, axis=1)
            squares += squared_distances(point[axes], others, self.scale[axes])[0]
            within = squares <= reach * reach
            near, squares = near[within], squares[within]
        return near, squares


class Gaussians:
    """exp(−4 ‖x − y‖²) between d x T targets and a cloud, in blocks, each by one matrix product."""

    @np.errstate(over="ignore", invalid="ignore")
    def __init__(self, targets: Floats, sources: Cloud) -> None:
        self._targets, self._sources = targets, sources
        middle = (targets.min(axis=1, keepdims=True) + targets.max(axis=1, keepdims=True)) / 2
        x, y = ((points - middle) * sources.scale[:, None] for points in (targets, sources.columns))
        x_norms, y_norms = np.einsum("ij,ij->j", x, x), np.einsum("ij,ij->j", y, y)
        self._largest = x_norms.max()
        self._quick = self.is_quick(x[:, x_norms.argmax()])
        # With these two extra rows, the product is −4 (‖x‖² − 2x·y + ‖y‖²).
        self._x = np.vstack((8 * x, -4 * x_norms, np.full_like(x_norms, -4)))
        self._y = np.vstack((y, np.ones_like(y_norms), y_norms))

    @staticmethod
    @np.errstate(over="ignore")
    def is_quick(offset: Floats) -> bool:
        """Whether the product rounds by well under 1e-12 this far from the targets' middle."""
        return bool(offset @ offset <= 500 / math.sqrt(len(offset) + 8))

    @np.errstate(over="ignore", invalid="ignore")
    def __call__(self, rows: slice | Ints, part: slice | Ints) -> Floats:
        x, y = self._x[:, rows], self._y[:, part]
        values = np.matmul(x.T, y, out=work_array(x.shape[1], y.shape[1]))
        if self._quick:
            if self._largest > 25:  # exp() is slow where it underflows
                np.maximum(values, -100, out=values)
            return np.exp(values, out=values)
        # The product is too rough here for anything but ruling out far pairs.
        near = np.flatnonzero(~(values < -4 * REACH**2 - 1e-11 * self._largest))
        row, column = np.divmod(near, values.shape[1])
        squares, (sources, _weights, scale) = np.zeros(len(near)), self._sources
        for a, b, factor in zip(self._targets[:, rows], sources[:, part], scale, strict=True):
            squares += ((a[row] - b[column]) * factor) ** 2
        values.fill(0)
        values.ravel()[near] = np.exp(-4 * squares)
        return values
