"""What a run gives the user, whether it fitted the table or applied a saved model to it."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fuzzy_block.clustering import Fit
from fuzzy_block.common.arrays import Floats, Ints, read_only
from fuzzy_block.common.i18n import Message
from fuzzy_block.data.reading import PointTable
from fuzzy_block.models import ClusterModel, Offer
from fuzzy_block.models.columns import matched_table


class Result:
    """A model beside a table. `offers` says what it has; whatever else is asked for is None.

    Anything as long as the data is computed on first use.
    """

    def __init__(self, fit: Fit) -> None:
        self.fit, self.data, self.partition = fit, fit.data, fit.partition
        self.algorithm, self.offers = fit.algorithm, fit.offers
        self.centers: Floats = fit.partition.centers  # C x d, data units
        self.objective, self.history = fit.objective, fit.history
        self.iterations, self.converged = fit.iterations, fit.converged
        self.validity_table, self.chosen = fit.validity_table, fit.chosen

    @cached_property
    def model(self) -> ClusterModel:
        names = tuple(str(k + 1) for k in range(self.n_clusters))
        named = self.table.named
        return ClusterModel(self.names, named, self.algorithm, names, self.scales, self.partition)

    @property
    def table(self) -> PointTable:
        return self.data.table

    @property
    def points(self) -> Floats:
        return self.table.values

    @property
    def names(self) -> tuple[str, ...]:
        return self.table.names

    @property
    def times(self) -> NDArray[Any] | None:
        """datetime64 for dates, seconds for numbers and bare clocks, None without a time column."""
        return self.table.times

    @cached_property
    def lines(self) -> Ints:
        """Each point's 1-based line in its file, or its place in the array."""
        return np.arange(1, self.data.count + 1) if self.data.lines is None else self.data.lines

    @property
    def scales(self) -> Floats:
        """Each axis's divisor."""
        return self.data.unit

    @property
    def n_clusters(self) -> int:
        return len(self.centers)

    @cached_property
    def memberships(self) -> Floats:
        """U, N x C."""
        return read_only(self.memberships_of(slice(None)))

    def memberships_of(self, rows: slice | Ints) -> Floats:
        """Some rows of U, without building the rest."""
        return self.fit.memberships_of(rows)

    @property
    def labels(self) -> Ints:
        """Each point's 0-based cluster; −1 for noise."""
        return self.fit.labels

    @property
    def strengths(self) -> Floats:
        """Each point's largest membership."""
        return self.fit.strongest[1]

    @property
    def sizes(self) -> Ints:
        return self.fit.sizes

    @property
    def covariances(self) -> Floats | None:
        """C x d x d, in data units."""
        return self._offered("covariances")

    @property
    def sigmas(self) -> Floats | None:
        """Subtractive: rₐ / √8 per axis, in data units."""
        return self._offered("sigmas")

    @property
    def radius(self) -> float | None:
        """DBSCAN: the radius used, in scaled units."""
        return self._offered("radius")

    @property
    def validity(self) -> dict[str, float] | None:
        """Validity indices by the names in `validity.INDICES`."""
        return self.fit.validity

    @property
    def k_distances(self) -> Floats | None:
        """DBSCAN: ascending radii at which points (a sample, if many) become core points."""
        return self.fit.k_distances

    @property
    def notes(self) -> list[str]:
        """Why a result that follows the formulas may not be what the user wants."""
        return [str(message) for message in self.messages]

    def predict(self, points: ArrayLike | PointTable) -> Floats:
        """N x C memberships of new points in data units. A flat list of d values is one point."""
        table = matched_table(points, self.names, self.table.named)
        return self.partition.memberships(table.values.T)

    @property
    def leaves_noise(self) -> bool:
        return "noise" in self.offers

    def assign(self, columns: Floats) -> Floats:
        return self.partition.assign(columns)

    def __repr__(self) -> str:
        return f"<Result of {self.algorithm}: {self.n_clusters} clusters, {self.data.count} points>"

    def _offered[T](self, name: Offer) -> T | None:
        return getattr(self.partition, name) if name in self.offers else None

    @cached_property
    def messages(self) -> list[Message]:
        """The notes, untranslated."""
        return [*self.table.messages, *self.fit.notes()]
