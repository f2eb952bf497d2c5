"""Round clusters in the Euclidean metric."""

from collections.abc import Iterator
from functools import cached_property
from typing import Self

import numpy as np

from fuzzy_block.clustering.fuzzy.points import Points
from fuzzy_block.clustering.fuzzy.prototypes import Measured, Prototypes, Shares, per_unit_mass
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.threads import chunk_length, mixed_rows, row_products

# Below this share of ‖z‖², the expanded square has lost six digits and is worked out directly.
_CANCELLED = 1e-6


class Spheres(Prototypes):
    """D² = ‖x − c‖², and c = Σ uᵐ x / Σ uᵐ."""

    @cached_property
    def _expansion(self) -> Floats:
        """‖z − c‖² = −2c·z + ‖c‖²·1 + 1·‖z‖²."""
        factors = np.ones((self.count, self.dimensions + 2))
        factors[:, :-2] = -2 * self.centers
        factors[:, -2] = np.einsum("ij,ij->i", self.centers, self.centers)
        return factors

    def _direct(self, z: Floats) -> Floats:
        differences = z[:, None, :] - self.centers.T[:, :, None]
        differences *= differences
        distances: Floats = np.add.reduce(differences)
        return distances

    def measure(self, rows: Floats) -> Measured:
        distances = mixed_rows(self._expansion, rows)
        nearest = np.minimum.reduce(distances)
        doubtful = (nearest <= _CANCELLED * rows[-1]).nonzero()[0]
        length = chunk_length(self.count * self.dimensions)
        for start in range(0, len(doubtful), length):
            some = doubtful[start : start + length]
            distances[:, some] = exact = self._direct(rows[:-2].take(some, axis=1))
            nearest[some] = np.minimum.reduce(exact)
        return Measured(distances, nearest)

    def measure_coordinates(self, z: Floats) -> Measured:
        if z.size * self.count > 2048:
            return super().measure_coordinates(z)
        distances = self._direct(z)
        return Measured(distances, np.minimum.reduce(distances))

    def tally(self, rows: Floats, measured: Measured, shares: Shares) -> Floats:
        if self.count < len(rows):
            return row_products(rows[:-1], shares.weights * shares.factor).T
        return row_products(shares.weights, rows[:-1] * shares.factor)

    def refit(self, tallies: Iterator[Floats], points: Points) -> tuple[Self, Floats]:
        sums = sum(tallies, next(tallies))
        mass = sums[:, -1]
        return self.with_state(per_unit_mass(sums[:, :-1], mass, self.centers)), mass

    def reported_objective(self, objective: float, stretch: Floats, weight: float) -> float:
        return objective * float(stretch[0]) ** 2

    def squared_radii(self, objective: float, mass: Floats) -> Floats:
        return np.full(self.count, objective / max(mass.sum(), 1e-300))
