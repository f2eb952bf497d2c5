"""A model of clusters, whichever algorithm found them."""

from dataclasses import dataclass
from typing import ClassVar

from numpy.typing import ArrayLike

from fuzzy_block.common.arrays import Floats
from fuzzy_block.data.reading import PointTable
from fuzzy_block.models.base import Model
from fuzzy_block.models.partition import Partition
from fuzzy_block.models.plain import Vector


@dataclass(frozen=True, eq=False)
class ClusterModel(Model):
    kind: ClassVar[str] = "clusters"

    algorithm: str
    cluster_names: tuple[str, ...]
    scales: Vector  # each axis's divisor
    partition: Partition

    @property
    def centers(self) -> Floats:
        """C x d, in data units."""
        return self.partition.centers

    @property
    def n_clusters(self) -> int:
        return len(self.centers)

    def predict(self, points: ArrayLike | PointTable) -> Floats:
        """N x C memberships of points in data units. A flat list of d values is one point."""
        return self.partition.memberships(self.table_of(points).values.T)
