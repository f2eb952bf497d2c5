"""Degrees of membership of a signal, for gain scheduling and regime detection."""

import numpy as np
from numpy.typing import ArrayLike

from fuzzy_block.common.arrays import Floats
from fuzzy_block.companions.clusters import Clusters, HasClusters, fitted, require_clusters
from fuzzy_block.companions.signals import as_point
from fuzzy_block.models.envelope import LOST_NOVELTY


class Membership(HasClusters):
    """Maps d values in data units to their C memberships, in the order of the centres.

    Give it `clusters` (a model, its file, a result or a block), or the properties that find them.
    It keeps no state, so a solver may call it in any order and as often as it likes. A lost signal
    is novel, and belongs to all clusters equally, which keeps whatever they blend finite.
    """

    def __init__(self, clusters: Clusters | None = None, **properties: object) -> None:
        self._found = fitted(clusters, properties)
        require_clusters(self.clusters)
        self._partition, self._envelope = self.model.partition, self.model.envelope
        self._count, self._dimensions = self.clusters.centers.shape

    def __call__(self, signal: ArrayLike) -> Floats:
        point = as_point(signal, self._dimensions)
        return self._lost()[0] if point is None else self._partition.assign_point(point)

    def outputs(self, signal: ArrayLike) -> tuple[Floats, float]:
        """The memberships, and the novelty: above 1, the signal is unlike any known regime."""
        point = as_point(signal, self._dimensions)
        if point is None:
            return self._lost()
        return self._partition.assign_point(point), self._envelope.novelty_at(point)

    def jacobian(self, signal: ArrayLike) -> Floats:
        """(C + 1) x d derivatives: of the memberships, and then of the novelty."""
        point = as_point(signal, self._dimensions)
        if point is None:
            return np.zeros((self._count + 1, self._dimensions))
        return np.vstack([self._partition.jacobian(point), self._envelope.gradient(point)])

    def _lost(self) -> tuple[Floats, float]:
        return np.full(self._count, 1 / self._count), LOST_NOVELTY
