"""Gustafson-Kessel (1979): each cluster has its own ellipsoidal norm of unit volume."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.fit import Fit
from fuzzy_block.clustering.fuzzy.euclidean import Spheres
from fuzzy_block.clustering.fuzzy.fitting import Method, Settings, fit_method
from fuzzy_block.clustering.fuzzy.iteration import Step, sweep
from fuzzy_block.clustering.fuzzy.points import Frame, Points
from fuzzy_block.clustering.fuzzy.prototypes import Prototypes, Shares, per_unit_mass
from fuzzy_block.clustering.fuzzy.search import Search
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.progress import Progress
from fuzzy_block.common.threads import row_products
from fuzzy_block.models import EllipsoidPartition, FuzzyPartition
from fuzzy_block.models.norms import Measured, Whitened, lifted

# Eigenvalues are floored relative to the largest (Babuška, van der Veen and Kaymak 2002), and
# absolutely for a cluster of duplicates. Working axes are of one size, so units do not matter.
_FLATTEST = 1e-12
_SMALLEST = 1e-24


class Ellipsoids(Prototypes):
    """D² = (x − c)ᵀ det(F)^(1/d) F⁻¹ (x − c), with F = Σ uᵐ (x − c)(x − c)ᵀ / Σ uᵐ."""

    adapts_shape = True
    trial_sizes = 1  # how many stages of its growth a trial cluster may stop at

    def __init__(self, state: Floats, dimensions: int) -> None:
        super().__init__(state, dimensions)
        d = dimensions
        variances, directions = np.linalg.eigh(state[:, d : d + d * d].reshape(-1, d, d))
        floor = np.maximum(variances[:, -1:] * _FLATTEST, _SMALLEST)
        self._flat = variances[:, 0] <= floor[:, 0]
        variances = np.maximum(variances, floor)
        self.log_determinants: Floats = np.log(variances).sum(axis=1)
        # Offsets y = A (z − c) have D² = ‖y‖²; `_unwhiten` is A⁻¹.
        lengths = np.sqrt(variances / self._volumes()[:, None])[:, None, :]
        self._unwhiten = directions * lengths
        self.whitening = (directions / lengths).transpose(0, 2, 1)
        self.norm = self._norm()

    def _norm(self) -> Whitened:
        return Whitened(self.centers, self.whitening)

    def partition(self, centers: Floats, frame: Frame, fuzzifier: float) -> FuzzyPartition:
        covariances = frame.data_covariances(self.covariances)
        return EllipsoidPartition(centers, frame.map, fuzzifier, self.whitening, covariances)

    @property
    def covariances(self) -> Floats:
        """F, floored."""
        shapes = self._unwhiten @ self._unwhiten.transpose(0, 2, 1)
        return np.asarray(shapes * self._volumes()[:, None, None])

    def _volumes(self) -> Floats:
        return np.exp(self.log_determinants / self.dimensions)

    @classmethod
    def of(cls, centers: Floats, covariances: Floats, share: Floats | float) -> Self:
        return cls(np.hstack([centers, covariances.reshape(len(centers), -1)]), centers.shape[1])

    @classmethod
    def at(cls, centers: Floats, stretch: Floats) -> Self:
        shape = np.diag((stretch.min() / stretch) ** 2)
        return cls.of(centers, np.tile(shape, (len(centers), 1, 1)), 1 / len(centers))

    @classmethod
    def around(cls, points: Points, seeds: Ints, share: float) -> Self:
        """Grow from a few neighbours, so that the shape follows a bar and does not bridge two."""
        rows = np.hstack([points.rows[:, seeds], points.rows[:, :: 1 + points.count // 2000]])
        z, d, count = rows[:-2], len(rows) - 2, rows.shape[1]
        # The shape of the whole cloud is the neutral start: it favours no direction or unit.
        whole = np.tile(np.cov(z, bias=True).reshape(d, d), (len(seeds), 1, 1))
        model, grown = cls.of(z[:, : len(seeds)].T, whole, share), []
        for part in (0.04, 0.1, 0.25, 0.6):
            size = min(count, max(2 * d + 1, round(part * share * count)))
            distances = model.norm.measure(rows).distances
            members = z.T[np.argpartition(distances, size - 1, axis=1)[:, :size]]
            centers = members.mean(axis=1)
            members -= centers[:, None]
            model = cls.of(centers, members.transpose(0, 2, 1) @ members / size, size / count)
            grown.append(model.state)
        trials = np.arange(len(seeds))
        return model.with_state(np.array(grown)[-1 - trials % cls.trial_sizes, trials])

    @property
    def values_per_point(self) -> int:
        return self.count * self.dimensions

    def tally(self, rows: Floats, measured: Measured, shares: Shares) -> Floats:
        """Per cluster, Σ uᵐ y [z 1]ᵀ and then Σ uᵐ. Offsets y keep the sums from cancelling."""
        offsets = measured.offsets
        assert offsets is not None
        offsets *= shares.weights[:, None, :]
        moments = row_products(offsets.reshape(-1, rows.shape[1]), rows[:-1] * shares.factor)
        mass = np.dot(shares.weights, shares.factor)
        return np.column_stack([moments.reshape(self.count, -1), mass])

    def refit(self, tallies: Iterator[Floats], points: Points) -> tuple[Self, Floats]:
        d, sums = self.dimensions, sum(tallies, next(tallies))
        moments, mass = sums[:, : d * (d + 1)].reshape(-1, d, d + 1), sums[:, d * (d + 1)]
        moments = self._unwhiten @ per_unit_mass(moments, mass, np.zeros_like(moments))
        centers = self.centers + moments[:, :, d]
        covariances = moments[:, :, :d] - moments[:, :, d:] * centers[:, None, :]
        covariances = (covariances + covariances.transpose(0, 2, 1)) / 2
        return self.of(centers, covariances, sums[:, -1] / points.total_weight), mass

    def reported_objective(self, objective: float, stretch: Floats, weight: float) -> float:
        return objective * float(np.exp(2 * np.log(stretch).mean()))

    def squared_radii(self, objective: float, mass: Floats) -> Floats:
        radii: Floats = np.trace(self.covariances, axis1=1, axis2=2)
        return radii

    def degenerate(self, mass: Floats) -> int:
        return int((self._flat | (mass < self.dimensions + 1)).sum())

    def shaped_like(self, cluster: int, others: Ints) -> Ints:
        mismatch = self.whitening[others] @ self._unwhiten[cluster]
        # A₁ A₂⁻¹ is a rotation if the shapes are equal.
        stretches = np.linalg.svd(mismatch, compute_uv=False)
        return np.compress(abs(stretches - 1).max(axis=1) < 0.03, others)


def round_starts(search: Search) -> list[Prototypes]:
    """The best round clusters, in equalised units and in the data's own."""
    sample, stretches = search.sample, [np.ones_like(search.stretch)]
    if search.stretch.max() > 2 * search.stretch.min():
        stretches.append(search.stretch / search.stretch.max())
    starts: list[Prototypes] = []
    for stretch in stretches:
        stretched = Points(lifted(sample.z * stretch[:, None]), sample.weights)
        centers = search.on(stretched).crisp_optima(Spheres)[0].centers
        starts.append(Ellipsoids.at(centers / stretch, stretch))
    return starts


def grown_starts(search: Search) -> list[Prototypes]:
    """The best clusters that follow the local shape of the data, from two attempts."""
    return [search.crisp_optima(Ellipsoids)[0] for _attempt in range(2)]


def _find_start(search: Search) -> Prototypes:
    def crisp_cost(fit: Step) -> float:
        return sweep(fit.model, search.sample, 1.0).objective

    return search.best_of(round_starts(search), grown_starts(search), crisp_cost)


def fit(data: Dataset, progress: Progress, **settings: Any) -> Fit:
    return fit_method(data, Method(Ellipsoids, _find_start), Settings(**settings), progress)
