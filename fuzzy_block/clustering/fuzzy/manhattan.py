"""Clusters in the Manhattan metric."""

import math
from collections.abc import Iterator
from typing import Self

import numpy as np

from fuzzy_block.clustering.fuzzy.euclidean import Spheres
from fuzzy_block.clustering.fuzzy.points import Frame, Points
from fuzzy_block.clustering.fuzzy.prototypes import Shares
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import require_memory
from fuzzy_block.common.threads import chunk_length, map_chunks
from fuzzy_block.models import FuzzyPartition, RoundPartition
from fuzzy_block.models.norms import Manhattan, Measured


class Diamonds(Spheres):
    """‖x − c‖₁ stands in for D², and c is the median of each axis, weighted by uᵐ."""

    memory = 0

    def __init__(self, state: Floats, dimensions: int) -> None:
        super().__init__(state, dimensions)
        self.norm = Manhattan(self.centers)

    def partition(self, centers: Floats, frame: Frame, fuzzifier: float) -> FuzzyPartition:
        return RoundPartition(centers, frame.map, fuzzifier, "manhattan")

    def tally(self, rows: Floats, measured: Measured, shares: Shares) -> Floats:
        """uᵐ as B x C, so that one look-up fetches all the weights of a point."""
        return np.multiply(shares.weights, shares.factor, out=shares.weights).T.copy()

    def refit(self, tallies: Iterator[Floats], points: Points) -> tuple[Self, Floats]:
        require_memory(8.0 * self.count * points.count, _("Use the Euclidean metric."))
        weights, filled = np.zeros((points.count + 1, self.count)), 0
        for tally in tallies:
            weights[filled : filled + len(tally)] = tally
            filled += len(tally)
        medians = np.empty_like(self.centers)
        for axis, order in enumerate(points.ranking):
            rows, mass = _median_rows(weights, order)
            medians[:, axis] = points.z[axis].take(rows, mode="clip").mean(axis=0)
        return self.with_state(np.where(mass[:, None] > 0, medians, self.centers)), mass

    def reported_objective(self, objective: float, stretch: Floats, weight: float) -> float:
        return objective * float(stretch[0])

    def squared_radii(self, objective: float, mass: Floats) -> Floats:
        return super().squared_radii(objective, mass) ** 2


def _median_rows(weights: Floats, order: Ints) -> tuple[Ints, Floats]:
    """The two points between which each cluster's weight splits evenly, and that weight.

    `weights` ends in a row of zeros. Sums over runs of points in `order` show which run holds a
    median, so only that one is summed point by point.
    """
    length, clusters = math.isqrt(len(order)), np.arange(weights.shape[1])
    runs = np.append(order, np.full(-len(order) % length, len(order))).reshape(-1, length)
    sums = map_chunks(
        lambda some: np.ones(length) @ weights.take(runs[some], axis=0),
        len(runs),
        max(1, chunk_length(len(clusters)) // length),
    )
    before = np.vstack([weights[-1], *sums]).cumsum(axis=0)
    halves = before[-1] / 2 * np.array([[1 - 1e-12], [1 + 1e-12]])
    run = (before[1:-1, None] <= halves).sum(axis=0)
    rows = runs[run]
    below = weights[rows, clusters[:, None]].cumsum(axis=2) + before[run, clusters, None]
    place = (below[..., :-1] <= halves[..., None]).sum(axis=2)
    return runs[run, place], before[-1]
