"""Gath-Geva (1989): Gaussian clusters, each of its own size, shape and weight."""

from operator import attrgetter
from typing import Any, Self

import numpy as np

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.fit import Fit
from fuzzy_block.clustering.fuzzy.fitting import Method, Settings, fit_method
from fuzzy_block.clustering.fuzzy.gustafson_kessel import Ellipsoids, grown_starts, round_starts
from fuzzy_block.clustering.fuzzy.iteration import Step
from fuzzy_block.clustering.fuzzy.points import Frame
from fuzzy_block.clustering.fuzzy.prototypes import Prototypes, Shares
from fuzzy_block.clustering.fuzzy.search import Search
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.progress import Progress
from fuzzy_block.models import FuzzyPartition, LikelihoodPartition
from fuzzy_block.models.norms import Exponential, Measured


class Gaussians(Ellipsoids):
    """D² = √det(F) / α · exp(½ (x − c)ᵀ F⁻¹ (x − c)), held as ln D². J is −ln likelihood."""

    lowers_objective = False
    needs_memberships = True
    trial_sizes = 3

    def _volumes(self) -> Floats:
        return np.full(self.count, 0.5)

    @classmethod
    def of(cls, centers: Floats, covariances: Floats, share: Floats | float) -> Self:
        count, dimensions = centers.shape
        shares = np.broadcast_to(share, count)
        return cls(np.column_stack([centers, covariances.reshape(count, -1), shares]), dimensions)

    @classmethod
    def after(cls, fit: Step) -> Self:
        """The clusters of a Gustafson-Kessel fit, weighted by their mass."""
        assert isinstance(fit.model, Ellipsoids)
        return cls.of(fit.model.centers, fit.model.covariances, fit.mass / (fit.mass.sum() or 1))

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
        losses = measured.nearest - np.log(np.add.reduce(measured.distances))
        weights = shares.point_weights
        return float(losses.sum() if weights is None else losses @ weights)

    def tally(self, rows: Floats, measured: Measured, shares: Shares) -> Floats:
        assert shares.odds is not None
        weights = 1.0 if shares.point_weights is None else shares.point_weights
        memberships = np.dot(shares.odds, weights / shares.total)
        return np.column_stack([super().tally(rows, measured, shares), memberships])

    def reported_objective(self, objective: float, stretch: Floats, weight: float) -> float:
        return objective + weight * float(np.log(np.sqrt(2 * np.pi) * stretch).sum())


def _find_start(search: Search) -> Prototypes:
    """Gustafson-Kessel keeps volumes equal, so its best fit need not lead to the likeliest one."""
    plain, grown = (
        [Gaussians.after(search.settled(start)) for start in starts]
        for starts in (round_starts(search), grown_starts(search))
    )
    likelihood = attrgetter("objective")
    best = search.settled(search.best_of(plain, grown, likelihood)).model
    swapped = [search.swapped(model)[0] for model in (best, search.seeded(Gaussians))]
    return search.best_of(plain, [*grown, *swapped], likelihood)


def fit(data: Dataset, progress: Progress, **settings: Any) -> Fit:
    method = Method(Ellipsoids, _find_start, recast=Gaussians.after)
    return fit_method(data, method, Settings(**settings), progress)
