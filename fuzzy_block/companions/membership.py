"""Degrees of membership of a signal, for gain scheduling and regime detection."""

import numpy as np
from numpy.typing import ArrayLike

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.companions.clusters import Clusters, fitted, fitted_to_any_variables
from fuzzy_block.companions.signals import as_point


class Membership:
    """Maps d values in data units to their C memberships, in the order of the centres.

    Give it fitted `clusters`, or the properties of a block that finds them. It keeps no state,
    so a solver may call it in any order and as often as it likes. A lost signal belongs to all
    clusters equally, which keeps whatever is blended by the memberships finite.
    """

    def __init__(self, clusters: Clusters | None = None, **properties: object) -> None:
        own = clusters is None
        self.result = fitted_to_any_variables(properties) if own else fitted(clusters, properties)
        require_clusters(self.result.n_clusters)
        self._dimensions = self.result.data.dimensions

    def __call__(self, signal: ArrayLike) -> Floats:
        point = as_point(signal, self._dimensions)
        if point is None:
            return np.full(self.result.n_clusters, 1 / self.result.n_clusters)
        return self.result.partition.assign_point(point)


def require_clusters(count: int) -> None:
    if not count:
        reason = _("All points are noise, so the ports would be empty. Use a larger radius.")
        raise FuzzyBlockError(reason)
