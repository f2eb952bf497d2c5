"""Clusters with a shape of their own: those of Gustafson-Kessel, and those of Gath-Geva."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from fuzzy_block.clustering.fuzzy.iteration import Step
from fuzzy_block.clustering.fuzzy.points import Frame, Points
from fuzzy_block.clustering.fuzzy.prototypes import Prototypes, Shares, per_unit_mass
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.threads import row_products
from fuzzy_block.models import EllipsoidPartition, FuzzyPartition, LikelihoodPartition
from fuzzy_block.models.norms import Exponential, Measured, Whitened

# Eigenvalues are floored relative to the largest (Babuška, van der Veen and Kaymak 2002), which
# leaves the least four good digits, and absolutely for a cluster of duplicates. Working axes are
# of one size, so units do not matter.
_FLATTEST = 1e-12
_SMALLEST = _FLATTEST**2
_HUGE = 1e100  # its square is finite
# A trial cluster is fitted to these parts of its share in turn. Each is 2.5 times the last, so
# that it reaches only a little beyond the points that gave it its shape.
_GROWTH = (0.04, 0.1, 0.25, 0.6)
_GROWN_ON = 2000  # points at most; the first stage then has eight of them among ten clusters


class Ellipsoids(Prototypes):
    """D² = (x − c)ᵀ det(F)^(1/d) F⁻¹ (x − c), with F = Σ uᵐ (x − c)(x − c)ᵀ / Σ uᵐ."""

    adapts_shape = True
    memory = 20  # each pair of overlapping shapes has several slow modes
    settles_at = 1e-9  # before two of them merge, J can rest for many steps
    trial_sizes = 1  # how many stages of its growth a trial cluster may stop at

    def __init__(self, state: Floats, dimensions: int) -> None:
        super().__init__(state, dimensions)
        d = dimensions
        variances, directions = np.linalg.eigh(state[:, d : d + d * d].reshape(-1, d, d))
        floor = np.maximum(variances[:, -1:] * _FLATTEST, _SMALLEST)
        self._flat = variances[:, 0] <= floor[:, 0]
        variances = np.maximum(variances, floor)
        self.log_determinants: Floats = np.add.reduce(np.log(variances), axis=1)
        # Offsets y = A (z − c) have D² = ‖y‖²; `_unwhiten` is A⁻¹.
        lengths = np.sqrt(variances / self._volumes()[:, None])[:, None, :]
        self._unwhiten = directions * lengths
        self.whitening = (directions / lengths).mT
        self.norm = self._norm()

    def _norm(self) -> Whitened:
        return Whitened(self.centers, self.whitening)

    def partition(self, centers: Floats, frame: Frame, fuzzifier: float) -> FuzzyPartition:
        covariances = frame.data_covariances(self.covariances)
        return EllipsoidPartition(centers, frame.map, fuzzifier, self.whitening, covariances)

    @property
    def covariances(self) -> Floats:
        """F, floored."""
        return np.asarray(self._unwhiten @ self._unwhiten.mT * self._volumes()[:, None, None])

    def _volumes(self) -> Floats:
        return np.exp(self.log_determinants / self.dimensions)

    @classmethod
    def of(cls, centers: Floats, covariances: Floats, shares: Floats) -> Self:
        state = np.concatenate([centers, covariances.reshape(len(centers), -1)], axis=1)
        return cls(state, centers.shape[1])

    @classmethod
    def at(cls, centers: Floats, stretch: Floats) -> Self:
        shape, count = np.diag((stretch.min() / stretch) ** 2), len(centers)
        return cls.of(centers, np.tile(shape, (count, 1, 1)), np.full(count, 1 / count))

    @classmethod
    def around(cls, points: Points, seeds: Ints, share: float) -> Self:
        """Grow from a few neighbours, so that the shape follows a bar and does not bridge two."""
        few = points.rows[:, :: 1 + points.count // _GROWN_ON]
        rows = np.hstack([points.rows[:, seeds], few])
        z, d, count, trials = rows[:-2].T.copy(), len(rows) - 2, rows.shape[1], len(seeds)
        # The shape of the whole cloud is the neutral start: it favours no direction or unit.
        whole = np.tile(points.covariance, (trials, 1, 1))
        model, grown = cls.of(z[:trials], whole, np.full(trials, share)), []
        for part in _GROWTH:
            size = min(count, max(2 * d + 1, round(part * share * count)))
            distances = model.norm.measure(rows).distances
            members = z.take(distances.argpartition(size - 1, axis=1)[:, :size], axis=0)
            centers = np.full(size, 1 / size) @ members
            members -= centers[:, None]
            model = cls.of(centers, members.mT @ members / size, np.full(trials, size / count))
            grown.append(model.state)
        if cls.trial_sizes == 1:
            return model
        each = np.arange(trials)
        return model.with_state(np.array(grown)[-1 - each % cls.trial_sizes, each])

    @property
    def values_per_point(self) -> int:
        return self.count * self.dimensions

    def tally(self, rows: Floats, measured: Measured, shares: Shares) -> Floats:
        """Per cluster, Σ w y [z 1]ᵀ and then Σ w. Offsets y keep the sums from cancelling."""
        offsets, weights = measured.offsets, shares.weights
        assert offsets is not None
        offsets *= weights[:, None, :]
        moments = row_products(offsets.reshape(-1, rows.shape[1]), shares.scaled(rows))
        moments = moments.reshape(self.count, -1)
        return np.concatenate([moments, np.dot(weights, shares.factor)[:, None]], axis=1)

    def refit(self, tallies: Iterator[Floats], points: Points) -> tuple[Self, Floats]:
        d, sums = self.dimensions, sum(tallies, next(tallies))
        moments, mass = sums[:, :-1].reshape(-1, d, d + 1), sums[:, -1]
        moments = self._unwhiten @ per_unit_mass(moments, mass, np.zeros(moments.shape))
        centers = self.centers + moments[:, :, d]
        covariances = moments[:, :, :d] - moments[:, :, d:] * centers[:, None, :]
        covariances = (covariances + covariances.mT) / 2
        return self.of(centers, covariances, mass / points.total_weight), mass

    def reported_objective(self, objective: float, stretch: Floats, weight: float) -> float:
        return objective * float(np.exp(2 * np.log(stretch).mean()))

    def gauged(self, change: Floats) -> Floats:
        """In each cluster's own deviations, so that a wide one does not drown the others."""
        d, whitening = self.dimensions, self.whitening / np.sqrt(self._volumes())[:, None, None]
        centers = whitening @ change[:, :d, None]
        shapes = whitening @ change[:, d : d + d * d].reshape(-1, d, d) @ whitening.mT
        parts = np.concatenate([centers, shapes, change[:, d + d * d :]], axis=None)
        return parts.clip(-_HUGE, _HUGE)

    def loss(self, objective: float, weight: float) -> float:
        """J as −ln likelihood per point, up to a constant."""
        return self.dimensions / 2 * float(np.log(max(objective, 1e-300)))

    def squared_radii(self, objective: float, mass: Floats) -> Floats:
        radii: Floats = np.trace(self.covariances, axis1=1, axis2=2)
        return radii

    def degenerate(self, mass: Floats) -> int:
        return int(np.count_nonzero(self._flat | (mass < self.dimensions + 1)))

    def shaped_like(self, cluster: int, others: Ints) -> Ints:
        mismatch = self.whitening[others] @ self._unwhiten[cluster]
        # A₁ A₂⁻¹ is a rotation if the shapes are equal. Lengths within 3% look equal on a plot.
        stretches = np.linalg.svd(mismatch, compute_uv=False)
        return np.compress(abs(stretches - 1).max(axis=1) < 0.03, others)


class Gaussians(Ellipsoids):
    """D² = √det(F) / α · exp(½ (x − c)ᵀ F⁻¹ (x − c)), held as ln D². J is −ln likelihood.

    Points count by u, as in fuzzy maximum-likelihood estimation, so at m = 2 a step is one of EM.
    Counted by uᵐ, overlapping clusters shrink and part until one takes the other's points.
    """

    settles_at = Prototypes.settles_at
    weighs_by_power = False
    trial_sizes = 3

    def _volumes(self) -> Floats:
        return np.full(self.count, 0.5)

    @classmethod
    def of(cls, centers: Floats, covariances: Floats, shares: Floats) -> Self:
        parts = [centers, covariances.reshape(len(centers), -1), shares[:, None]]
        return cls(np.concatenate(parts, axis=1), centers.shape[1])

    @classmethod
    def after(cls, fit: Step) -> Self:
        """The clusters that a Gustafson-Kessel step leads to, weighted by their mass."""
        model = fit.following
        assert isinstance(model, Ellipsoids)
        return cls.of(model.centers, model.covariances, fit.mass / (fit.mass.sum() or 1))

    @property
    def _penalties(self) -> Floats:
        return self.log_determinants / 2 - np.log(np.maximum(self.state[:, -1], 1e-300))

    def _norm(self) -> Exponential:
        return Exponential(self.centers, self.whitening, self._penalties)

    def partition(self, centers: Floats, frame: Frame, fuzzifier: float) -> FuzzyPartition:
        covariances = frame.data_covariances(self.covariances)
        return LikelihoodPartition(
            centers, frame.map, fuzzifier, self.whitening, covariances, self._penalties
        )

    def objective(self, measured: Measured, shares: Shares) -> float:
        """Σⱼ αⱼ N(x; cⱼ, Fⱼ) is Σⱼ 1 / D²ⱼ, apart from (2π)^(d/2)."""
        closeness = measured.distances  # at m = 1 and 2 it is the odds, and is summed already
        summed = shares.total if shares.weights is closeness else np.add.reduce(closeness)
        return float(np.dot((measured.nearest - np.log(summed)) * shares.total, shares.factor))

    def reported_objective(self, objective: float, stretch: Floats, weight: float) -> float:
        return objective + weight * float(np.log(np.sqrt(2 * np.pi) * stretch).sum())

    def loss(self, objective: float, weight: float) -> float:
        return objective / weight

    def yardstick(self, objective: float, weight: float) -> float:
        return weight
