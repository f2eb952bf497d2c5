"""Distinct points with their counts, and distances between them in ranges of influence."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.threads import map_chunks
from fuzzy_block.models.gaussians import squared_distances

# Beyond this many ranges a point adds less than e⁻³⁶ = 2.3e-16 to a potential.
REACH = 3.0
RUN = 2**15  # consecutive points that are worked on at once


class Cloud(NamedTuple):
    """Coordinates stay in data units: differences are taken first, so timestamps lose nothing."""

    columns: Floats  # d x N, sorted by x, then y
    weights: Ints  # how many times each point occurs, in the smallest type that holds it
    scale: Floats  # 1 / rₐ per axis

    def take(self, rows: Ints) -> Cloud:
        return Cloud(self.columns.take(rows, axis=1), self.weights[rows], self.scale)

    def map_runs[T](self, work: Callable[[int], T], row: int, reach: float) -> list[T]:
        """`work(run)` for each run whose x comes within `reach` ranges of a point's."""
        x, margin = float(self.columns[0, row]), reach / float(self.scale[0])
        first = int(self.columns[0].searchsorted(x - margin)) // RUN
        last = int(self.columns[0].searchsorted(x + margin, "right") - 1) // RUN
        return list(map_chunks(lambda one: work(first + one.start), last + 1 - first, 1))

    def around(self, row: int, reach: float, run: int) -> tuple[Ints, Floats]:
        """A run's points within `reach` ranges of a point, and their squared distances."""
        point, axes = self.columns[:, row, None], slice(0, 8)
        others = self.columns[axes, run * RUN : (run + 1) * RUN]
        squares = squared_distances(point[axes], others, self.scale[axes])[0]
        near = np.flatnonzero(squares <= reach * reach)
        near, squares = near + run * RUN, squares[near]
        # Among many axes, the first few already rule out most points.
        while axes.stop < len(point):
            axes = slice(axes.stop, 3 * axes.stop)
            others = self.columns[axes].take(near, axis=1)
            squares += squared_distances(point[axes], others, self.scale[axes])[0]
            within = squares <= reach * reach
            near, squares = near[within], squares[within]
        return near, squares
