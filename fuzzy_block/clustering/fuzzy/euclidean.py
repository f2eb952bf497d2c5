"""Round clusters in the Euclidean metric."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from fuzzy_block.clustering.fuzzy.points import Frame, Points
from fuzzy_block.clustering.fuzzy.prototypes import Prototypes, Shares, per_unit_mass
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.threads import row_products
from fuzzy_block.models import FuzzyPartition, RoundPartition
from fuzzy_block.models.norms import Euclidean, Measured

_ROUNDING = 1e-13  # of a sum over one chunk


class Spheres(Prototypes):
    """D² = ‖x − c‖², and c = Σ uᵐ x / Σ uᵐ."""

    def __init__(self, state: Floats, dimensions: int) -> None:
        super().__init__(state, dimensions)
        self.norm = Euclidean(self.centers)

    def partition(self, centers: Floats, frame: Frame, fuzzifier: float) -> FuzzyPartition:
        return RoundPartition(centers, frame.map, fuzzifier, "euclidean")

    def tally(self, rows: Floats, measured: Measured, shares: Shares) -> Floats:
        """Per cluster, Σ uᵐ z and then Σ uᵐ."""
        return row_products(shares.weights, shares.scaled(rows))

    def refit(self, tallies: Iterator[Floats], points: Points) -> tuple[Self, Floats]:
        sums = sum(tallies, next(tallies))
        mass = sums[:, -1]
        centers = per_unit_mass(sums[:, :-1], mass, self.centers)
        # A centre stays exactly on its duplicates: beside an overload value, the rounding of
        # their mean would outweigh all other points.
        np.copyto(
            centers, self.centers, where=abs(centers - self.centers) < abs(centers) * _ROUNDING
        )
        return self.with_state(centers), mass

    def reported_objective(self, objective: float, stretch: Floats, weight: float) -> float:
        return objective * float(stretch[0]) ** 2

    def squared_radii(self, objective: float, mass: Floats) -> Floats:
        return np.full(self.count, objective / max(mass.sum(), 1e-300))
