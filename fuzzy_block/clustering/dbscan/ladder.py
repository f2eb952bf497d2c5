"""DBSCAN on a ladder of shrinking radii, and the rung that shows the real clusters best."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fuzzy_block.clustering.dbscan.lineage import Lineage
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.limits import MAX_CLUSTERS

# Of ln(radius). Until points turn into noise only wide gaps open, and few rungs find those.
_STRIDE, _LONG_STRIDE = 1 / 9, 1 / 3
# A real cluster is worth 1, and each nat of entropy in their sizes this much: parting the data in
# halves is worth ten small clusters, so that a few crumbs do not outweigh the regimes.
_ENTROPY = 15


class Level(NamedTuple):
    """A range of radii with the same clusters."""

    worth: float
    low: float
    high: float
    noise: float  # the share of points that are not core points at `high`
    n_clusters: int
    min_points: int

    @property
    def radius(self) -> float:
        """Above the least, fringes join their clusters and outliers do not yet."""
        return min(2 * self.low, self.high)


class Ladder(NamedTuple):
    diameter: float
    floor: float  # the least radius that may be chosen
    dimension: float
    repeats: float  # how often a typical point occurs
    crumb_cost: float
    most_real: int  # any more cost as crumbs do, and pay only if they are large
    depth: float | None = None  # for a quick descent: the share of noise at which it may end

    def best(self, clusters: Callable[[float], Ints], min_points: int, turns: Floats) -> Level:
        """`clusters(radius)` gives each core point's cluster, and −1 for the rest; `turns` are
        about the radii at which that changes, ascending."""
        radius, cores = self.diameter, clusters(self.diameter)
        lineage = Lineage(cores, min_points, self.dimension, self.repeats)
        rungs: list[tuple[float, float, Ints, Ints]] = []
        while len(lineage.sizes) <= len(cores) / self.repeats / 2 or not rungs:
            names, sizes, noise = lineage.names, lineage.sizes, float((cores < 0).mean())
            if radius >= self.floor and noise <= 0.5 and len(names) <= MAX_CLUSTERS:
                rungs.append((radius, noise, names, sizes))
            deep = self.depth and noise > self.depth
            if noise > 0.75 or (deep and sizes[lineage.is_real[names]].sum() > 0.9 * sizes.sum()):
                break
            stride = _LONG_STRIDE if self.depth and noise < self.depth / 8 else _STRIDE
            ahead = turns[max(0, int(turns.searchsorted(radius)) - 1)]
            lower = min(radius * math.exp(-stride), math.e * float(ahead))
            radius = max(lower, self.floor) if radius > self.floor else lower
            # Below the floor a cluster may still prove itself, though it cannot be chosen.
            if radius < max(turns[0] / math.e, self.floor / 2):
                break
            if (cores := clusters(radius)).max() < 0:
                break
            lineage.descend(cores, radius, stride)

        is_real, worths, counts = lineage.is_real, [], []
        for _radius, _noise, names, sizes in rungs:
            real = sizes[is_real[names]]
            crumbs = len(sizes) - len(real)
            entropy = -real @ np.log(real / real.sum()) / len(cores)  # noise adds none
            proved = min(len(real), self.most_real)
            worths.append(proved + _ENTROPY * entropy - self.crumb_cost * (len(sizes) - proved))
            counts.append((len(real), crumbs))
        top = best = int(np.argmax(worths))
        while top and counts[top - 1] == counts[best]:
            top -= 1
        high, noise, names, _sizes = rungs[bottom := top]
        # The level ends where its clusters change, or have lost a tenth of the points.
        while counts[bottom + 1 : bottom + 2] == [counts[best]] and rungs[bottom][1] < noise + 0.1:
            bottom += 1
        return Level(float(worths[best]), rungs[bottom][0], high, noise, len(names), min_points)
