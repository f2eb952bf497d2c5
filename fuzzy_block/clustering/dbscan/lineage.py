"""Clusters followed from radius to smaller radius, and which of them are real.

A cluster is real if the place where it joins another is thinner than chance explains. If it joins
at the radius R and still has half of its core points at r, the logarithm of the density falls
there by ln(R / r) times the dimension. Any other cluster is a crumb.
"""

import math

import numpy as np
from numpy.typing import NDArray

from fuzzy_block.common.arrays import Ints


class Lineage:
    """`names` and `sizes` are of the latest radius. A cluster's largest part keeps its name."""

    def __init__(self, cores: Ints, min_points: int, dimension: float, repeats: float) -> None:
        """All points start as one cluster. Each occurs `repeats` times, which proves nothing."""
        self._cores, self.names, self.sizes = cores, np.array([0]), np.array([len(cores)])
        # A count of k neighbours errs by 1 / √k. The chance gaps beside n points shrink about as
        # n^(−¼), and the widest among N as ln N. Tests on shapeless data pin the factor.
        chance = 1.1 * math.log1p(len(cores) / repeats / 5) * repeats**0.25
        self._sharpness = dimension * math.sqrt(max(1, min_points / repeats)) / chance
        # By name: ln R; and for the two sides of the join, their names, sizes at R and ln(R / r).
        self._joins, self._sides = np.zeros(1), np.zeros((1, 2), np.intp)
        self._full, self._falls = np.full((1, 2), len(cores)), np.full((1, 2), np.inf)

    @property
    def is_real(self) -> NDArray[np.bool_]:
        """By name, as far as the radii so far have shown."""
        # The larger side always towers over a scrap of its own fringe, so it counts only by
        # the share of the smaller, and in full from a quarter up.
        own, other = self._falls.T
        weight = np.minimum(2 * self._full[:, 0] / self._full.sum(axis=1), 0.5)
        falls = (1 - weight) * own + weight * other
        return np.asarray(falls * self._sharpness * self._full[:, 0] ** 0.25 > 1)

    def descend(self, cores: Ints, radius: float, stride: float) -> None:
        """Take each core point's cluster at a radius `stride` lower in its logarithm."""
        sizes = np.bincount(cores + 1)[1:]
        parents = np.empty(len(sizes) + 1, np.intp)
        parents[cores] = self._cores
        parents, by_size = parents[:-1], np.argsort(sizes, kind="stable")
        largest = np.empty_like(self.names)
        largest[parents[by_size]] = by_size  # the last one written stays
        heirs, names = largest[parents], self.names[parents]
        # A cluster that has fallen to pieces leaves its name to none of them.
        whole = (2 * sizes >= self._full[names, 0]) | (np.bincount(parents)[parents] == 1)
        new = np.flatnonzero((heirs != np.arange(len(sizes))) | ~whole)
        names[new] = len(self._joins) + np.arange(len(new))
        sides = np.c_[new, heirs[new]]
        self._joins = np.r_[self._joins, np.full(len(new), math.log(radius) + stride / 2)]
        self._sides, self._full = np.r_[self._sides, names[sides]], np.r_[self._full, sizes[sides]]
        self._falls = np.r_[self._falls, np.zeros(sides.shape)]

        by_name = np.bincount(names, sizes, len(self._joins))
        holds = 2 * by_name[self._sides] >= self._full
        self._falls = np.maximum(self._falls, holds * (self._joins[:, None] - math.log(radius)))
        self._cores, self.names, self.sizes = cores, names, sizes
