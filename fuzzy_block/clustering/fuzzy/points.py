"""Points in working coordinates: centred and of order one, whatever the data's units."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.threads import chunk_length, for_chunks
from fuzzy_block.models import WorkingFrame
from fuzzy_block.models.fuzzy import FAR
from fuzzy_block.models.norms import lifted


@dataclass(frozen=True, eq=False)
class Points:
    """`rows` is (d + 2) x N: z, 1 and ‖z‖², so that distances and sums are matrix products."""

    rows: Floats
    weights: Floats | None = None  # in a sample, how many points each one stands for

    @property
    def z(self) -> Floats:
        return self.rows[:-2]

    @property
    def count(self) -> int:
        return int(self.rows.shape[1])

    @cached_property
    def total_weight(self) -> float:
        return self.count if self.weights is None else float(self.weights.sum())

    @cached_property
    def sum_of_squares(self) -> float:
        return float(self.weighted(self.rows[-1]).sum())

    @cached_property
    def ranking(self) -> Ints:
        """For each axis, the points in ascending order."""
        return np.argsort(self.z, axis=1)

    @cached_property
    def covariance(self) -> Floats:
        return np.atleast_2d(np.cov(self.z, bias=True))

    def totals(self, values: Floats) -> Floats:
        """The weighted sum of each row of `values`, which has a column for each point."""
        return np.asarray(values.sum(axis=1) if self.weights is None else values @ self.weights)

    def weighted(self, values: Floats, chunk: slice = slice(None)) -> Floats:
        return values if self.weights is None else values * self.weights[chunk]


class Frame:
    """Chooses the working coordinates of some data, and takes results back from them."""

    def __init__(self, data: Dataset, *, each_axis: bool) -> None:
        """Scale all axes alike, or `each_axis` alone if the distance adapts to shape anyway."""
        span = data.high - data.low
        # Quartiles of a few hundred points: an outlier must not push the rest into rounding.
        few = np.sort(data.columns[:, :: 1 + data.count // 512], axis=1)
        lower, middle, upper = (few[:, few.shape[1] * k // 4] for k in (1, 2, 3))
        self.axes = np.arange(data.dimensions)
        if each_axis:
            self.axes = np.flatnonzero(span) if span.any() else self.axes[:1]
            unit = upper - lower
            for axis in np.flatnonzero(unit == 0):  # mostly one value: take its usual excursion
                excursions = abs(few[axis][few[axis] != middle[axis]] - middle[axis])
                unit[axis] = np.quantile(excursions, 0.5, method="lower") if len(excursions) else 0
            unit = np.where(unit > span / FAR, unit, span)
            unit[unit == 0] = 1.0
        else:
            unit = data.unit * np.ldexp(1.0, np.frexp((span / data.unit).max())[1])
        self._middle = middle
        self.map = WorkingFrame(self.axes, middle[self.axes], unit[self.axes])
        self.working = self.map.working
        self.stretch: Floats = (unit / data.unit)[self.axes]  # scaled units per working unit

    def points(self, columns: Floats) -> Points:
        rows = np.empty((len(self.axes) + 2, columns.shape[1]))
        origin, unit = self.map.origin[:, None], self.map.unit[:, None]
        axes = self.axes if len(self.axes) < len(columns) else slice(None)

        def fill(chunk: slice) -> None:  # `working` in place; these points are never far
            z = np.subtract(columns[axes, chunk], origin, out=rows[:-2, chunk])
            lifted(np.divide(z, unit, out=z), out=rows[:, chunk])

        for_chunks(fill, columns.shape[1], chunk_length(len(rows)))
        return Points(rows)

    def data_centers(self, centers: Floats) -> Floats:
        full = self._middle[None].repeat(len(centers), axis=0)
        full[:, self.axes] += centers * self.map.unit
        return full

    def data_covariances(self, covariances: Floats) -> Floats:
        full = np.zeros((len(covariances), len(self._middle), len(self._middle)))
        full[:, self.axes[:, None], self.axes] = covariances * np.outer(
            self.map.unit, self.map.unit
        )
        return full


def count_distinct(columns: Floats, enough: int) -> int:
    """The number of distinct points, or `enough` as soon as that many are seen."""
    if len(set(columns[0, :enough].tolist())) == enough:
        return enough
    stride = max(1, columns.shape[1] // (4 * enough))
    while True:
        some = columns[:, ::stride]
        some = some[:, np.lexsort(some)]
        distinct = 1 + int((some[:, 1:] != some[:, :-1]).any(axis=0).sum())
        if distinct >= enough or stride == 1:
            return min(distinct, enough)
        stride = max(1, stride // 16)
