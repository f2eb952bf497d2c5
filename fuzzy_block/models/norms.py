"""The distances of the iterative algorithms, and the memberships that follow from them.

Everything here is in working coordinates z. The iteration and a saved model both run on it.
"""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.buffers import work_array
from fuzzy_block.common.threads import chunk_length, mixed_rows

# Below this share of ‖z‖², the expanded square has lost six digits and is worked out directly.
_CANCELLED = 1e-6
# The logarithm of a closeness that counts as 0. exp() is several times slower as it nears
# underflow, at −708, and far clusters are the most.
_NEGLIGIBLE = -500.0


class Measured(NamedTuple):
    distances: Floats  # D², C x B
    nearest: Floats  # the least of each column
    offsets: Floats | None = None  # whitened, C x d x B


def lifted(z: Floats, out: Floats | None = None) -> Floats:
    """The rows z, 1 and ‖z‖², so that distances and sums are matrix products."""
    rows = work_array(len(z) + 2, z.shape[1]) if out is None else out
    rows[:-2], rows[-2] = z, 1.0
    np.einsum("ij,ij->j", z, z, out=rows[-1])
    return rows


def power(x: Floats, exponent: float, out: Floats) -> Floats:
    """xᵖ. A few squarings, which m = 1.5, 1.25 and 1.125 come to, beat NumPy's general way."""
    if exponent not in (2, 4, 8, 16, 32):
        return np.power(x, exponent, out=out)
    for _ in range(int(math.log2(exponent))):
        x = np.square(x, out=out)
    return x


def odds_of(closeness: Floats, fuzzifier: float, *, keep: bool = False) -> Floats:
    """Memberships up to a factor. m = 1, the crisp limit, is what the search runs on.

    At m = 1 and 2 they are `closeness` itself; otherwise they overwrite it, unless told to `keep`.
    """
    if fuzzifier == 2:
        return closeness
    if fuzzifier == 1:
        return np.floor(closeness, out=closeness)
    out = work_array(*closeness.shape) if keep else closeness
    return power(closeness, 1 / (fuzzifier - 1), out)


def _squared_lengths(vectors: Floats) -> Floats:
    squares: Floats = np.vecdot(vectors, vectors)
    return squares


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

    def distances_to(self, z: Floats) -> Floats:
        """The C distances to one point."""
        return self.measure_coordinates(z[:, None]).distances[:, 0]

    @abstractmethod
    def slopes(self, z: Floats) -> Floats:
        """The C x d derivatives of `distances_to`."""

    def log_slopes(self, z: Floats) -> Floats:
        """Those of ln D²; 0 on the centre itself."""
        distances = self.distances_to(z)[:, None]
        return self.slopes(z) / np.where(distances > 0, distances, np.inf)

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

    def memberships_at(self, z: Floats, fuzzifier: float) -> Floats:
        """Those of one point. On so few values, Python's min and sum are quicker than NumPy's."""
        odds = odds_of(self._point_closeness(self.distances_to(z)), fuzzifier)
        total: float = sum(odds.tolist())
        return odds / total

    def _point_closeness(self, distances: Floats) -> Floats:
        nearest: float = min(distances.tolist())
        return nearest / distances if nearest else (distances == 0) * 1.0


class Euclidean(Norm):
    """D² = ‖z − c‖²."""

    @cached_property
    def _expansion(self) -> Floats:
        """‖z − c‖² = −2c·z + ‖c‖²·1 + 1·‖z‖²."""
        factors = np.empty((self.count, self.dimensions + 2))
        factors[:, :-2] = -2 * self.centers
        factors[:, -2], factors[:, -1] = _squared_lengths(self.centers), 1.0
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

    def distances_to(self, z: Floats) -> Floats:
        return _squared_lengths(z - self.centers)

    def slopes(self, z: Floats) -> Floats:
        return 2 * (z - self.centers)


class Manhattan(Norm):
    """‖z − c‖₁ stands in for D²."""

    def measure(self, rows: Floats) -> Measured:
        return self.measure_coordinates(rows[:-2])

    def measure_coordinates(self, z: Floats) -> Measured:
        distances, gap = (work_array(self.count, z.shape[1]) for _ in range(2))
        distances.fill(0)
        for values, coordinates in zip(z, self.centers.T, strict=True):
            distances += np.abs(np.subtract(values, coordinates[:, None], out=gap), out=gap)
        return Measured(distances, np.minimum.reduce(distances))

    def distances_to(self, z: Floats) -> Floats:
        distances: Floats = np.add.reduce(abs(z - self.centers), axis=1)
        return distances

    def slopes(self, z: Floats) -> Floats:
        return np.sign(z - self.centers)


class Whitened(Norm):
    """D² = ‖A (z − c)‖², with a matrix A for each cluster."""

    def __init__(self, centers: Floats, whitening: Floats) -> None:
        super().__init__(centers)
        self.whitening = whitening = np.ascontiguousarray(whitening)
        affine = np.concatenate([whitening, -whitening @ centers[:, :, None]], axis=2)
        self._affine = affine.reshape(-1, self.dimensions + 1)
        self._remote = (
            (np.maximum.reduce(abs(centers), axis=1) > 1 / _CANCELLED).nonzero()[0].tolist()
        )

    def measure(self, rows: Floats) -> Measured:
        offsets = mixed_rows(self._affine, rows[:-1]).reshape(self.count, self.dimensions, -1)
        # A z − A c cancels. Beside an overload value, the rounding would outweigh all other points.
        for j in self._remote:
            np.matmul(self.whitening[j], rows[:-2] - self.centers[j, :, None], out=offsets[j])
        distances = self._lengths(offsets)
        return Measured(distances, np.minimum.reduce(distances), offsets)

    def distances_to(self, z: Floats) -> Floats:
        return _squared_lengths(np.matvec(self.whitening, z - self.centers))

    def slopes(self, z: Floats) -> Floats:
        halves: Floats = np.vecmat(np.matvec(self.whitening, z - self.centers), self.whitening)
        return 2 * halves

    def _lengths(self, offsets: Floats) -> Floats:
        out = work_array(self.count, offsets.shape[2])
        return np.asarray(np.einsum("cdb,cdb->cb", offsets, offsets, out=out))


class ExactWhitened(Whitened):
    """Exactly 0 on a centre, where the root of a large fuzzifier would magnify any rounding."""

    @cached_property
    def _doubtful_below(self) -> float:
        """A z − A c has lost six digits where it is this short. Remote centres are exact."""
        terms = np.matvec(abs(self.whitening), abs(self.centers))
        terms[self._remote] = 0
        return float(_squared_lengths(_CANCELLED * terms).max())

    def measure(self, rows: Floats) -> Measured:
        distances, nearest, _offsets = super().measure(rows)
        if len(doubtful := (nearest <= self._doubtful_below).nonzero()[0]):
            exact = self.distances_to(rows[:-2, doubtful].T[:, None]).T
            distances[:, doubtful], nearest[doubtful] = exact, np.minimum.reduce(exact)
        return Measured(distances, nearest)


class Exponential(Whitened):
    """ln D² = ‖A (z − c)‖² + the cluster's penalty. D² itself would overflow."""

    def __init__(self, centers: Floats, whitening: Floats, penalties: Floats) -> None:
        super().__init__(centers, whitening)
        self.penalties = penalties

    def _lengths(self, offsets: Floats) -> Floats:
        distances = super()._lengths(offsets)
        distances += self.penalties[:, None]
        return distances

    def distances_to(self, z: Floats) -> Floats:
        return super().distances_to(z) + self.penalties

    def log_slopes(self, z: Floats) -> Floats:
        return self.slopes(z)

    def _point_closeness(self, distances: Floats) -> Floats:
        return self.closeness(Measured(distances, min(distances.tolist())))

    def closeness(self, measured: Measured) -> Floats:
        values = np.subtract(measured.nearest, measured.distances, out=measured.distances)
        np.exp(values.clip(_NEGLIGIBLE, 0, out=values), out=values)
        values -= math.exp(_NEGLIGIBLE + 1)
        return values.clip(0, 1, out=values)
