"""A model of clusters, whichever algorithm found them."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

from numpy.typing import ArrayLike

from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.progress import Progress, no_progress
from fuzzy_block.data.reading import PointTable
from fuzzy_block.models.base import Model
from fuzzy_block.models.envelope import Envelope
from fuzzy_block.models.partition import Partition
from fuzzy_block.models.plain import AnyKind, Vector, require, require_shape
lazy from fuzzy_block.api import apply_model
lazy from fuzzy_block.results import Result


@dataclass(frozen=True, eq=False, repr=False)
class ClusterModel(Model):
    """Clusters: their `partition` gives memberships, and their `envelope` novelty."""

    kind: ClassVar[str] = "clusters"

    algorithm: str
    cluster_names: tuple[str, ...]
    scales: Vector  # each axis's divisor
    partition: Annotated[Partition, AnyKind()]
    envelope: Envelope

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

    def novelty(self, points: ArrayLike | PointTable) -> Floats:
        """N finite values. Above 1, a point is unlike any regime that the model was fitted to."""
        return self.envelope.novelty(self.table_of(points).values.T)

    def apply(
        self, points: ArrayLike | PointTable, *, progress: Progress = no_progress, **options: object
    ) -> Result:
        """A result for another log, whose labels are −1 where the novelty is above 1.

        The options are `cluster_names`, `min_duration` and `skip_incomplete`.
        """
        return apply_model(self, points, progress, options)

    def check(self) -> None:
        super().check()
        dimensions = len(self.names)
        self.partition.check(dimensions)
        self.envelope.check(dimensions)
        require_shape("scales", self.scales, dimensions)
        require("cluster_names", len(self.cluster_names) == self.n_clusters)

    def __repr__(self) -> str:
        return f"<Model of {self.algorithm}: {self.n_clusters} clusters in {', '.join(self.names)}>"
