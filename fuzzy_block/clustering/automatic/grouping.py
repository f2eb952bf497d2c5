"""A crisp partition of a sample, and the length of the description that it gives."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from fuzzy_block.clustering.automatic.sample import Sample
from fuzzy_block.common.arrays import Floats, Ints

_FINEST = 1e-6  # of an axis's variance: exact states are tight, but not infinitely so
_SHRINKAGE = 0.02  # of the correlations, so that a signal logged twice is not singular


class Grouping:
    """Groups with their own centres and shares, and one covariance W for the noise in all of them.

    Its `cost` in nats per point, ½ ln det W + the entropy of the labels + a price for each
    centre, is the integrated completed likelihood (Biernacki, Celeux and Govaert 2000).
    Cutting Gaussian noise in two saves 0.51 and costs 0.69, so idle columns are left whole.
    """

    def __init__(self, sample: Sample, sums: Floats) -> None:
        """Each row of `sums` is a group's Σ w z and then Σ w. Empty groups are dropped."""
        self.sample, self._sums = sample, sums[sums[:, -1] > 0]
        self.count, self.shares = len(self._sums), self._sums[:, -1]
        self.centers: Floats = self._sums[:, :-1] / self.shares[:, None]
        within = sample.scatter - self.centers.T @ self._sums[:, :-1]
        # With few points for the axes, most of the correlations are chance.
        self._noise = within * max(0, 1 - _SHRINKAGE - sample.dimensions / sample.count)
        np.fill_diagonal(self._noise, within.diagonal().clip(0) + _FINEST)

    @classmethod
    def of(cls, sample: Sample, labels: Ints) -> Grouping:
        return cls(sample, np.array([np.bincount(labels, row) for row in sample.weighted]).T)

    @cached_property
    def cost(self) -> float:
        sample = self.sample
        price = (sample.dimensions + 1) * np.log(sample.count) / (2 * sample.count)
        entropy = -self.shares @ np.log(self.shares)
        return float(np.linalg.slogdet(self._noise)[1] / 2 + entropy + self.count * price)

    @cached_property
    def directions(self) -> Floats:
        """W⁻¹ c. The difference of two is the direction that tells those groups apart best."""
        return np.linalg.solve(self._noise, self.centers.T).T.astype(np.float64)

    @cached_property
    def gaps(self) -> Floats:
        """Squared distances between the centres in the metric of the noise; ∞ on the diagonal."""
        products = self.directions @ self.centers.T
        gaps: Floats = (products.diagonal()[:, None] + products.diagonal() - 2 * products).clip(0)
        np.fill_diagonal(gaps, np.inf)
        return gaps

    @cached_property
    def labels(self) -> Ints:
        return self.likeliest(self.sample.z)

    def likeliest(self, z: Floats) -> Ints:
        scores = z.T @ self.directions.T
        scores += np.log(self.shares) - (self.directions * self.centers).sum(axis=1) / 2
        return np.asarray(scores.argmax(axis=1))

    def relaxed(self, limit: int, least: int = 1) -> Grouping:
        """Up to `limit` rounds of moving each point to its likeliest group, keeping `least`."""
        best = self
        for _round in range(limit):
            last, moved = best, Grouping.of(self.sample, best.labels)
            if moved.count >= least:
                best = moved
            if best.cost > last.cost - 1e-4:
                break
        return best

    @cached_property
    def merging_costs(self) -> Floats:
        """What joining each pair adds to the cost; W changes by a matrix of rank one."""
        shares, joint = self.shares, self.shares[:, None] + self.shares
        own = shares * np.log(shares)
        widening = np.log1p(np.outer(shares, shares) / joint * self.gaps) / 2
        return np.asarray(widening + own[:, None] + own - joint * np.log(joint))

    def merged(self, pairs: Iterable[tuple[int, int]]) -> Grouping:
        sums = self._sums.copy()
        for kept, absorbed in pairs:
            sums[kept] += sums[absorbed]
            sums[absorbed] = 0
        return Grouping(self.sample, sums)

    def descent(self, least: int = 1) -> Iterator[Grouping]:
        """This grouping and ever coarser ones, by the cheapest merges, down to `least` groups."""
        grouping, settled = self, self.count
        yield grouping
        while grouping.count > least:
            # Among many groups one merge hardly changes the others, so several go at once.
            at_once = max(1, (grouping.count - least) // 16)
            grouping = grouping.merged(grouping._cheapest_pairs(at_once))
            if grouping.count <= settled * 2 / 3:
                grouping, settled = grouping.relaxed(3, least), grouping.count
            yield grouping

    def _cheapest_pairs(self, how_many: int) -> Iterator[tuple[int, int]]:
        costs = self.merging_costs.copy()
        for _pair in range(how_many):
            first, second = divmod(int(costs.argmin()), self.count)
            yield first, second
            costs[[first, second]] = costs[:, [first, second]] = np.inf


def seeded(sample: Sample, stretch: Floats, count: int, random: np.random.Generator) -> Grouping:
    """The cells of `count` k-means++ seeds, drawn with each axis multiplied by `stretch`."""
    z = sample.z * stretch[:, None]
    squares, nearest = np.einsum("ij,ij->j", z, z), np.full(sample.count, np.inf)
    labels, chances = np.zeros(sample.count, np.intp), sample.weights.cumsum()
    for label, place in enumerate(random.random(count)):
        seed = chances[:-1].searchsorted(place * chances[-1], "right")
        distances = squares + squares[seed] - 2 * z[:, seed] @ z
        labels[distances < nearest] = label
        chances = (np.minimum(nearest, distances, out=nearest) * sample.weights).cumsum()
        if chances[-1] < _FINEST:  # every distinct point is a seed
            break
    return Grouping.of(sample, labels)
