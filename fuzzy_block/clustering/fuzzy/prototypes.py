"""What the shared iteration needs from an algorithm: its norm, and how to refit to it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar, NamedTuple, Self

import numpy as np

from fuzzy_block.clustering.fuzzy.points import Frame, Points
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.buffers import work_array
from fuzzy_block.models import FuzzyPartition
from fuzzy_block.models.norms import Measured, Norm


class Shares(NamedTuple):
    """A point counts in a cluster by weights · factor; the per-point factor is applied last."""

    total: Floats  # of the point's odds; u = odds / total
    weights: Floats
    factor: Floats

    def scaled(self, rows: Floats) -> Floats:
        """The rows z and 1, times the factor."""
        return np.multiply(rows[:-1], self.factor, out=work_array(*rows[:-1].shape))


class Prototypes(ABC):
    """C clusters in working coordinates. Each is a row of `state` that starts with its centre."""

    adapts_shape: ClassVar[bool] = False
    memory: ClassVar[int] = 6  # steps that an extrapolation draws on; none if they are not smooth
    settles_at: ClassVar[float] = 1e-5  # a change of J that leaves the outcome of a run plain
    weighs_by_power: ClassVar[bool] = True  # a point counts by uᵐ, or else by u

    norm: Norm

    def __init__(self, state: Floats, dimensions: int) -> None:
        self.state, self.dimensions = state, dimensions
        self.count = len(state)
        self.centers = state[:, :dimensions]

    @classmethod
    def at(cls, centers: Floats, stretch: Floats) -> Self:
        """Clusters that are round once each axis is multiplied by `stretch`."""
        return cls(centers, centers.shape[1])

    @classmethod
    def around(cls, points: Points, seeds: Ints, share: float) -> Self:
        """A trial cluster at each seed, meant to hold `share` of the points."""
        return cls(points.z[:, seeds].T, len(points.z))

    def with_state(self, state: Floats) -> Self:
        return type(self)(state, self.dimensions)

    @property
    def values_per_point(self) -> int:
        return max(self.count, self.dimensions)

    @abstractmethod
    def partition(self, centers: Floats, frame: Frame, fuzzifier: float) -> FuzzyPartition:
        """These clusters as a model keeps them, about `centers` in data units."""

    @abstractmethod
    def tally(self, rows: Floats, measured: Measured, shares: Shares) -> Floats:
        """What `refit` needs to know about one chunk."""

    @abstractmethod
    def refit(self, tallies: Iterator[Floats], points: Points) -> tuple[Self, Floats]:
        """The next model, and each cluster's total weight."""

    @abstractmethod
    def reported_objective(self, objective: float, stretch: Floats, weight: float) -> float:
        """J in scaled units, from J in working units."""

    @abstractmethod
    def squared_radii(self, objective: float, mass: Floats) -> Floats:
        """How large the clusters are, to judge whether two of them coincide."""

    def objective(self, measured: Measured, shares: Shares) -> float:
        """Σ uᵐ D², which for each point comes to min D² · total^(1 − m)."""
        return float(np.dot(measured.nearest * shares.total, shares.factor))

    def gauged(self, change: Floats) -> Floats:
        """A change of `state` as a vector whose parts matter equally."""
        return change.ravel()

    def yardstick(self, objective: float, weight: float) -> float:
        """What a change of J is large or small beside."""
        return abs(objective)

    def degenerate(self, mass: Floats) -> int:
        """How many clusters fit by accident, being flat or nearly empty."""
        return 0

    def shaped_like(self, cluster: int, others: Ints) -> Ints:
        """Those of `others` that have the shape of `cluster`."""
        return others


def per_unit_mass(sums: Floats, mass: Floats, otherwise: Floats) -> Floats:
    """Weighted means; a cluster that no point belongs to stays as it was."""
    mass = mass.reshape(-1, *[1] * (sums.ndim - 1))
    return np.divide(sums, mass, out=otherwise.copy(), where=mass > 1e-290)
