"""The distances of the iterative algorithms, and the memberships that follow from them.

Everything here is in working coordinates z. The iteration and a saved model both run on it.
"""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.threads import chunk_length, mixed_rows

# Below this share of ‖z‖², the expanded square has lost six digits and is worked out directly.
_CANCELLED = 1e-6
_NEGLIGIBLE = -500.0  # the logarithm of a closeness that counts as 0


class Measured(NamedTuple):
    distances: Floats  # D², C x B
    nearest: Floats  # the least of each column
    offsets: Floats | None = None  # whitened, C x d x B


def lifted(z: Floats, out: Floats | None = None) -> Floats:
    """The rows z, 1 and ‖z‖², so that distances and sums are matrix products."""
    rows = np.empty((len(z) + 2, z.shape[1])) if out is None else out
    rows[:-2], rows[-2] = z, 1.0
    np.einsum("ij,ij->j", z, z, out=rows[-1])
    return rows


def odds_of(closeness: Floats, fuzzifier: float) -> Floats:
    """Memberships up to a factor. m = 1, the crisp limit, is what the search runs on."""
    if fuzzifier == 2:
        return closeness
    if fuzzifier == 1:
        return np.floor(closeness, out=closeness)
    return closeness ** (1 / (fuzzifier - 1))


class Norm(ABC):
    """The distance to each of C centres."""

    def __init__(self, centers: Floats) -> None:
        self.centers = centers
        self.count, self.dimensions = centers.shape

    @abstractmethod
    def measure(self, rows: Floats) -> Measured:
        """Distances to `lifted` points."""

    def measure_coordinates(self, z: Floats) -> Measured:
        return self.measure(lifted(z))

    def closeness(self, measured: Measured) -> Floats:
        """min D² / D², in place. A point on a centre is close to that centre alone."""
        distances, nearest = measured.distances, measured.nearest
        if np.count_nonzero(nearest) < len(nearest):
            on_centre = nearest == 0
            distances[:, on_centre] = np.where(distances[:, on_centre] == 0, 1.0, np.inf)
            nearest = nearest + on_centre
        return np.divide(nearest, distances, out=distances)

    def memberships(self, z: Floats, fuzzifier: float) -> Floats:
        """uᵢⱼ = 1 / Σₖ (D²ᵢⱼ / D²ᵢₖ)^(1 / (m − 1)), C x B."""
        odds = odds_of(self.closeness(self.measure_coordinates(z)), fuzzifier)
        odds /= np.add.reduce(odds)
        return odds


class Euclidean(Norm):
    """D² = ‖z − c‖²."""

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


class Manhattan(Norm):
    """‖z − c‖₁ stands in for D²."""

    def measure(self, rows: Floats) -> Measured:
        return self.measure_coordinates(rows[:-2])

    def measure_coordinates(self, z: Floats) -> Measured:
        distances = np.zeros((self.count, z.shape[1]))
        gap = np.empty_like(distances)
        for values, coordinates in zip(z, self.centers.T, strict=True):
            distances += np.abs(np.subtract(values, coordinates[:, None], out=gap), out=gap)
        return Measured(distances, np.minimum.reduce(distances))


class Whitened(Norm):
    """D² = ‖A (z − c)‖², with a matrix A for each cluster."""

    def __init__(self, centers: Floats, whitening: Floats) -> None:
        super().__init__(centers)
        self.whitening = whitening = np.ascontiguousarray(whitening)
        affine = np.concatenate([whitening, -whitening @ centers[:, :, None]], axis=2)
        self._affine = affine.reshape(-1, self.dimensions + 1)

    def measure(self, rows: Floats) -> Measured:
        offsets = mixed_rows(self._affine, rows[:-1]).reshape(self.count, self.dimensions, -1)
        distances = np.einsum("cdb,cdb->cb", offsets, offsets)
        return Measured(distances, np.minimum.reduce(distances), offsets)


class Exponential(Whitened):
    """ln D² = ‖A (z − c)‖² + the cluster's penalty. D² itself would overflow."""

    def __init__(self, centers: Floats, whitening: Floats, penalties: Floats) -> None:
        super().__init__(centers, whitening)
        self.penalties = penalties

    def measure(self, rows: Floats) -> Measured:
        distances, _nearest, offsets = super().measure(rows)
        distances += self.penalties[:, None]
        return Measured(distances, np.minimum.reduce(distances), offsets)

    def closeness(self, measured: Measured) -> Floats:
        logarithms = np.subtract(measured.nearest, measured.distances, out=measured.distances)
        # exp() is several times slower as it nears underflow, and far clusters are the most.
        counted = logarithms > _NEGLIGIBLE
        np.exp(np.maximum(logarithms, _NEGLIGIBLE, out=logarithms), out=logarithms)
        return np.multiply(logarithms, counted, out=logarithms)
