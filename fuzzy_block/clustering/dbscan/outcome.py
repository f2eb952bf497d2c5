"""DBSCAN's clusters: crisp, and with noise."""

from collections.abc import Iterator
from functools import cached_property

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.dbscan.index import Index, is_large
from fuzzy_block.clustering.fit import Fit
from fuzzy_block.common.arrays import Floats, Ints, read_only
from fuzzy_block.common.i18n import N_, Message, _
from fuzzy_block.common.limits import require_memory
from fuzzy_block.common.progress import no_progress
from fuzzy_block.models.cores import CorePartition, crisp


class DbscanFit(Fit):
    diagnostics = frozenset({"k_distances"})

    def __init__(
        self, data: Dataset, partition: CorePartition, labels: Ints, min_points: int
    ) -> None:
        super().__init__(data, partition)
        self._labels, self._min_points = read_only(labels), min_points
        self._count = len(partition.centers)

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
        index = Index(self.data, 0.0, no_progress, is_large(self.data, self._min_points))
        return read_only(index.k_distances(self._min_points))

    def own_notes(self) -> Iterator[Message]:
        if self._min_points > self.data.count:
            yield Message(N_("All points are noise: there are fewer of them than `min_points`."))
            return
        if "radius" in self.chosen:  # it has weighed the noise and the small clusters
            return
        noise, fixes = 1 - self.sizes.sum() / self.data.count, [{"radius": "auto"}]
        if noise > 0.5:
            text = N_("{share:.0%} of the points are noise. Raise `radius` or lower `min_points`.")
            yield Message(text, share=noise, fixes=fixes)
        crumbs = int((self.sizes < self.sizes.max(initial=0) / 100).sum())
        if 2 * crumbs > self._count:
            text = N_(
                "Most clusters ({crumbs} of {count}) are under 1% of the largest. "
                "If they are only scraps, raise `min_points`."
            )
            yield Message(text, crumbs=crumbs, count=self._count, fixes=fixes)
