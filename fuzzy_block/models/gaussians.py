"""The partition of subtractive clustering: normalised Gaussians around its centres."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.models.fuzzy import FAR
from fuzzy_block.models.partition import Offer, Partition, share_slopes
from fuzzy_block.models.plain import Vector, require, require_shape

_FAR = 1e4  # past this exponent, rounding would show in the differences between exponents


@dataclass(frozen=True, eq=False)
class GaussianPartition(Partition):
    """uⱼ is in proportion to exp(−‖steepness · (x − cⱼ)‖²)."""

    kind: ClassVar[str] = "gaussians"
    offers: ClassVar[frozenset[Offer]] = frozenset({"graded", "sigmas"})

    sigmas: Vector  # per axis, data units
    steepness: Vector  # 1 / (σ √2), and 0 for an axis that plays no part

    def assign(self, columns: Floats) -> Floats:
        squares = squared_distances(self._center_columns, columns, self.steepness)
        least = np.minimum.reduce(squares)
        if np.maximum.reduce(least, initial=0) > _FAR:
            far = least > _FAR
            squares[:, far], least[far] = self._excess(columns[:, far]), 0
        gaussians: Floats = np.exp(least - squares)
        gaussians /= np.add.reduce(gaussians)
        return gaussians

    def assign_point(self, point: Floats) -> Floats:
        """On so few values, Python's min and sum are quicker than NumPy's."""
        if math.hypot(*point.tolist()) < self._without_overflow:
            steps = (point - self.centers) * self.steepness
            squares = np.vecdot(steps, steps)
            if (least := min(squares.tolist())) <= _FAR:
                gaussians: Floats = np.exp(least - squares)
                gaussians /= sum(gaussians.tolist())
                return gaussians
        return super().assign_point(point)

    def jacobian(self, point: Floats) -> Floats:
        # What all the exponents have in common changes no share.
        pulls = 2 * self.steepness * (self.centers - self.centers[0])
        return share_slopes(self.assign_point(point), pulls) * self.steepness

    def check(self, dimensions: int) -> None:
        super().check(dimensions)
        require_shape("sigmas", self.sigmas, dimensions)
        require_shape("steepness", self.steepness, dimensions)
        require("steepness", (self.steepness >= 0).all())

    @cached_property
    def _without_overflow(self) -> float:
        return FAR / max(float(self.steepness.max()), 1.0) - float(abs(self.centers).max())

    @cached_property
    def _center_columns(self) -> Floats:
        return np.ascontiguousarray(self.centers.T)

    @np.errstate(over="ignore")
    def _excess(self, columns: Floats) -> Floats:
        """How much each squared distance exceeds the least, with no overflow or cancellation."""
        largest = self.steepness.max()
        shares = self.steepness / largest
        centers, points = self._center_columns * shares[:, None], columns * shares[:, None]
        size = np.maximum(np.abs(points).max(axis=0), np.abs(centers).max())
        # ‖x − c‖² − ‖x − n‖² = (c − n)·((c − x) + (n − x)), for any centre n near x.
        near = squared_distances(centers, points, np.ones_like(shares)).argmin(axis=0)
        excess = np.zeros((len(self.centers), len(size)))
        for c, x in zip(centers, points, strict=True):
            excess += (c[:, None] - c[near]) * ((c[:, None] - x) / size + (c[near] - x) / size)
        excess -= excess.min(axis=0)
        for factor in (size, largest, largest):  # their product could be infinite, and 0 · ∞ is NaN
            excess *= factor
        return excess


@np.errstate(over="ignore")
def squared_distances(first: Floats, second: Floats, scale: Floats) -> Floats:
    """A x B, between d x A and d x B points; infinite where they overflow."""
    if first.shape[1] * second.shape[1] <= 2**11:  # too few pairs to pay for a loop over the axes
        steps = second[:, None, :] - first[:, :, None]
        steps *= scale[:, None, None]
        steps *= steps
        squares: Floats = np.add.reduce(steps)
        return squares
    squares = np.zeros((first.shape[1], second.shape[1]))
    steps = np.empty_like(squares)
    for a, b, factor in zip(first, second, scale, strict=True):
        np.subtract(b, a[:, None], out=steps)
        steps *= factor
        steps *= steps
        squares += steps
    return squares
