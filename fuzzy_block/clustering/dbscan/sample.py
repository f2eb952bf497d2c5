"""DBSCAN at every radius at once, on few enough points to keep all their distances."""

import math
from collections.abc import Callable

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.spatial.tree import magnification
from fuzzy_block.common.threads import chunk_length, map_chunks
from fuzzy_block.models.gaussians import squared_distances

_PROBES = 250  # points whose neighbourhoods give the dimension, to about 5%


def distance_matrix(
    columns: Floats, report: Callable[[float], object] | None = None, step: int = 1
) -> Floats:
    """From every `step`-th point to all."""
    factor, origins = magnification(columns), columns[:, ::step]
    scale, length = np.full(len(columns), factor), chunk_length(4 * columns.shape[1])

    def block(rows: slice) -> Floats:
        return np.sqrt(squared_distances(origins[:, rows], columns, scale)) / factor

    return np.concatenate(list(map_chunks(block, origins.shape[1], length, report)))


def local_dimension(distinct: Floats, axes: int) -> float:
    """Of distinct points: 1 along lines, 2 in patches, however many axes they lie among."""
    if distinct.shape[1] < 9:
        return axes
    distances = distance_matrix(distinct, step=1 + distinct.shape[1] // _PROBES)
    distances.partition(8)
    second, eighth = np.sort(distances[:, :9])[:, [2, 8]].T.clip(1e-300)
    # The median ball that holds k neighbours has a volume in proportion to k − ⅓.
    growth = float(np.median(np.log(eighth) - np.log(second)))
    volumes = math.log((8 - 1 / 3) / (2 - 1 / 3))
    return max(1, volumes / max(growth, volumes / axes))


class Reachability:
    """The points in the order in which Prim's algorithm spans them, as in OPTICS.

    Two points are linked from the radius at which they are neighbours and both are core points.
    At any radius a cluster is then a run of points in this order.
    """

    def __init__(self, distances: Floats, min_points: int) -> None:
        cores = np.partition(distances, min_points - 1)[:, min_points - 1]
        self._cores, self._links = np.empty((2, len(cores)))
        waiting, nearest, row = cores.copy(), np.full(len(cores), np.inf), 0
        for place in range(len(cores)):
            self._cores[place], self._links[place] = cores[row], nearest[row]
            waiting[row] = nearest[row] = np.inf
            np.minimum(nearest, np.maximum(distances[row], waiting).clip(cores[row]), out=nearest)
            row = int(nearest.argmin())

    @property
    def turns(self) -> Floats:
        """The radii at which anything changes, ascending."""
        radii = np.unique(np.r_[self._cores, self._links[1:]])
        return radii[radii > 0]

    def clusters(self, radius: float) -> Ints:
        """Each core point's cluster, and −1 for the rest."""
        is_core = self._cores <= radius
        return np.where(is_core, np.cumsum(is_core & (self._links > radius)) - 1, -1)
