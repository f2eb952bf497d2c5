"""Novelty: how far a point lies outside everything that a model was fitted to."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.threads import chunk_length, for_chunks
from fuzzy_block.models.fuzzy import FAR, SHARPEST, WorkingFrame
from fuzzy_block.models.norms import Whitened
from fuzzy_block.models.plain import Matrices, Matrix, Plain, Vector, require, require_shape

LOST_NOVELTY = 2.0  # of a lost signal (NaN): it raises the alarm, yet is finite and easy to plot


@dataclass(frozen=True, eq=False)
class Envelope(Plain):
    """Ellipsoids around the training data. With z = (x − origin) / unit, the novelty of x is the
    least ‖whitening · (z − mean)‖, which is 1 on the surface."""

    origin: Vector
    unit: Vector
    means: Matrix
    whitening: Matrices

    def novelty(self, columns: Floats, report: Callable[[float], object] | None = None) -> Floats:
        """For d x N finite points in data units."""
        squares = np.empty(columns.shape[1])
        for_chunks(
            lambda rows: np.copyto(squares[rows], self._squares(columns[:, rows])),
            len(squares),
            chunk_length(self.means.size),
            report,
        )
        return np.sqrt(squares, out=squares)

    def novelty_at(self, point: Floats) -> float:
        """For a simulator's step; nothing is checked."""
        return math.sqrt(min(self._norm.distances_to(self._frame.working_point(point)).tolist()))

    def gradient(self, point: Floats) -> Floats:
        """The derivative of `novelty_at` by each input."""
        z = self._frame.working_point(point)
        nearest = self._norm.log_slopes(z)[self._norm.distances_to(z).argmin()]
        slopes: Floats = self.novelty_at(point) / 2 * nearest / self.unit
        return slopes

    def farthest_axis(self, columns: Floats) -> int:
        """The axis on which a few d x N points lie most outside their nearest ellipsoids."""
        z = self._frame.working(columns)
        nearest = self._norm.measure_coordinates(z).distances.argmin(axis=0)
        half_widths = np.linalg.norm(np.linalg.pinv(self.whitening), axis=2).clip(1 / FAR)
        return int((abs(z.T - self.means[nearest]) / half_widths[nearest]).mean(axis=0).argmax())

    def check(self, dimensions: int) -> None:
        self._frame.check(dimensions)
        count = len(self.means)
        require("means", count > 0)
        require_shape("means", self.means, count, dimensions, most=FAR)
        require_shape("whitening", self.whitening, count, dimensions, dimensions, most=SHARPEST)

    def _squares(self, columns: Floats) -> Floats:
        return self._norm.measure_coordinates(self._frame.working(columns)).nearest

    @cached_property
    def _frame(self) -> WorkingFrame:
        return WorkingFrame(np.arange(len(self.unit)), self.origin, self.unit)

    @cached_property
    def _norm(self) -> Whitened:
        return Whitened(self.means, self.whitening)
