"""DBSCAN's clusters: crisp, and with noise."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.dbscan.index import Index
from fuzzy_block.clustering.fit import Fit
from fuzzy_block.common.arrays import Floats, Ints, read_only
from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.common.limits import require_memory
from fuzzy_block.models.cores import CorePartition, crisp


class DbscanFit(Fit):
    diagnostics = frozenset({"k_distances"})

    def __init__(
        self, data: Dataset, centers: Floats, labels: Ints, index: Index, cores: Ints, radius: float
    ) -> None:
        """`cores` has the cluster of each core point of the index, and −1 for its other points."""
        is_core = np.empty(data.count, bool)
        is_core[index.order] = cores >= 0
        points, clusters = data.columns.compress(is_core, axis=1).T, labels[is_core]
        partition = CorePartition(centers, radius, data.offset, data.unit, points, clusters)
        super().__init__(data, partition)
        self._labels, self._index, self._count = read_only(labels), index, len(centers)

    @property
    def labels(self) -> Ints:
        return self._labels

    def memberships_of(self, rows: slice | Ints) -> Floats:
        labels = self._labels[rows]
        require_memory(9.0 * len(labels) * self._count, _("Use the labels instead."))
        return crisp(labels, self._count).T

    @cached_property
    def strongest(self) -> tuple[Ints, Floats]:
        return self._labels, read_only((self._labels >= 0).astype(float))

    @cached_property
    def k_distances(self) -> Floats:
        return read_only(self._index.k_distances([self._index.min_points]).ravel())

    def own_notes(self) -> Iterator[Message]:
        noise = self.data.count - int(self.sizes.sum())
        if self._index.min_points > self.data.count:
            yield Message(N_("All points are noise: there are fewer of them than min_points."))
        elif not self._count:
            yield Message(N_("All points are noise. Raise radius or lower min_points."))
        elif 2 * noise > self.data.count:
            text = N_("{share:.0%} of the points are noise. Raise radius or lower min_points.")
            yield Message(text, share=noise / self.data.count)
        crumbs = int((self.sizes < self.sizes.max(initial=0) / 100).sum())
        if 2 * crumbs > self._count:
            text = N_(
                "Most clusters ({crumbs} of {count}) are under 1% of the largest. "
                "If they are only scraps, raise min_points."
            )
            yield Message(text, crumbs=crumbs, count=self._count)
