"""DBSCAN's partition: a point joins the nearest core point within the radius."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from fuzzy_block.common.arrays import Floats, Ints, read_only
from fuzzy_block.common.limits import MAX_MAGNITUDE
from fuzzy_block.common.threads import for_chunks
from fuzzy_block.models.partition import Offer, Partition
from fuzzy_block.models.plain import Indices, Matrix, Vector, require, require_shape
lazy from fuzzy_block.common.spatial.nearest import NearestLabels

_CHUNK = 2**13  # searches, a few milliseconds' worth


@dataclass(frozen=True, eq=False)
class CorePartition(Partition):
    """Distances are between points (x − offset) / unit. The lowest x, then y, wins a tie."""

    kind: ClassVar[str] = "cores"
    offers: ClassVar[frozenset[Offer]] = frozenset({"noise", "radius"})

    radius: Annotated[float, Field(gt=0)]
    offset: Vector
    unit: Vector
    cores: Matrix  # the core points, data units
    core_clusters: Indices

    def __post_init__(self) -> None:
        # If all was noise there are no rows, and empty lists cannot say how wide those would be.
        for name in ("centers", "cores"):
            if not len(getattr(self, name)):
                object.__setattr__(self, name, np.empty((0, len(self.unit))))
        super().__post_init__()

    def assign(self, columns: Floats) -> Floats:
        return crisp(self._labels(columns), len(self.centers))

    def jacobian(self, point: Floats) -> Floats:
        return np.zeros(self.centers.shape)

    def strongest(self, columns: Floats) -> tuple[Ints, Floats]:
        labels = self._labels(columns)
        return read_only(labels), read_only((labels >= 0).astype(np.float64))

    def check(self, dimensions: int) -> None:
        super().check(dimensions)
        require_shape("offset", self.offset, dimensions, most=MAX_MAGNITUDE)
        require_shape("unit", self.unit, dimensions)
        require_shape("cores", self.cores, len(self.core_clusters), dimensions, most=MAX_MAGNITUDE)
        require("unit", (self.unit > 0).all())
        require("core_clusters", (self.core_clusters < len(self.centers)).all())

    def _labels(self, columns: Floats) -> Ints:
        labels = np.full(columns.shape[1], -1, np.intp)
        if len(self.cores):
            find = self._nearest.finder(len(labels))

            def fill(rows: slice) -> None:
                labels[rows] = find(self._scaled(columns[:, rows].T))

            for_chunks(fill, len(labels), _CHUNK)
        return labels

    @cached_property
    def _nearest(self) -> NearestLabels:
        return NearestLabels(self._scaled(self.cores), self.core_clusters, self.radius)

    @np.errstate(over="ignore")
    def _scaled(self, points: Floats) -> Floats:
        return (points - self.offset) / self.unit


def crisp(labels: Ints, clusters: int) -> Floats:
    """C x N memberships of 0 and 1."""
    return np.equal(labels, np.arange(clusters)[:, None]).astype(np.float64)
