"""How each signal varies within the clusters and between them."""

from functools import cached_property

import numpy as np

from fuzzy_block.clustering import Dataset
from fuzzy_block.common.arrays import Floats, Ints, read_only
from fuzzy_block.common.buffers import work_array
from fuzzy_block.common.threads import chunk_length, map_chunks, row_products

_TELLING = 2  # spreads between the means of two regimes; any closer, and they have one peak
# The second axis is sought among this many, for this many of the largest clusters.
_MOST_AXES, _MOST_CLUSTERS = 16, 40
_SAMPLE = 20_000
_UNSEEN = 0.02  # more unknown points than transients make are a regime that the axes must show


class Signals:
    """`means` and `spreads` have a row for each cluster, and a last one for the points in none."""

    def __init__(self, data: Dataset, labels: Ints, centers: Floats, *, applied: bool) -> None:
        self.columns, self._labels, self._applied = data.columns, labels, applied
        span = data.high - data.low
        # In ranges and from each cluster's own centre, squares neither overflow nor cancel.
        self._size: Floats = np.where(span > 0, span, 1.0)
        self._origins: Floats = np.clip(
            np.vstack([centers, data.low + span / 2]), data.low, data.high
        )

    @property
    def means(self) -> Floats:
        return self._origins + self._moments[1] * self._size

    @property
    def spreads(self) -> Floats:
        return np.sqrt(self._moments[2]) * self._size

    @property
    def within(self) -> Floats:
        """Each signal's spread inside the clusters, pooled; never 0."""
        spread: Floats = np.maximum(np.sqrt(self._variances[0]) * self._size, 1e-300)
        return spread

    @cached_property
    def separation(self) -> Floats:
        """The share of each signal's variance that the clusters explain."""
        within, between = self._variances
        return read_only(between / (within + between))

    @property
    def telling(self) -> list[int]:
        """The axes on which some two clusters clearly differ, the best first."""
        means = self.means[:-1][self._moments[0][:-1] > 0]
        if len(means) < 2:
            return []
        clear = np.ptp(means, axis=0) >= _TELLING * self.within
        return [int(axis) for axis in np.argsort(-self.separation, kind="stable") if clear[axis]]

    @cached_property
    def best_axes(self) -> tuple[int, int]:
        """The most telling, and the partner that leaves the least overlap (Bhattacharyya's)."""
        counts, merits = self._moments[0], self.separation.copy()
        groups = np.argsort(-counts[:-1], kind="stable")[:_MOST_CLUSTERS]
        groups = groups[counts[groups] > 0]
        if self._applied and len(groups) and counts[-1] > _UNSEEN * counts.sum():
            apart = abs(self.means[groups] - self.means[-1]).min(axis=0) / self.within
            groups, merits[apart.argmax()] = np.append(groups, -1), 1
        if len(groups) < 2:
            return 0, 1
        axes = np.argsort(-merits, kind="stable")[:_MOST_AXES]
        means = (self.means[:, axes] - self._origins[-1, axes]) / self.within[axes]
        rows = np.flatnonzero(self._labels >= 0)
        rows = rows[:: 1 + len(rows) // _SAMPLE]
        points = (self.columns[np.ix_(axes, rows)].T - self._origins[-1, axes]) / self.within[axes]
        offsets = points - means[self._labels[rows]]
        # Signals that rise and fall together show no more than one of them does. A twentieth of
        # each variance is added, since a plot cannot show a gap between lines that nearly coincide.
        covariance = np.einsum("ni,nj->ij", offsets, offsets) / len(rows) + 0.05 * np.eye(len(axes))
        first, second = np.triu_indices(len(groups), 1)
        gaps = means[groups[first]] - means[groups[second]]

        def overlap(partner: int) -> float:
            pair = [0, partner]
            inverse = np.linalg.inv(covariance[np.ix_(pair, pair)])
            squares = np.vecdot(gaps[:, pair] @ inverse, gaps[:, pair])
            return float(np.logaddexp.reduce(-squares / 8))

        x, y = sorted(axes[[0, min(range(1, len(axes)), key=overlap)]].tolist())
        return x, y

    @cached_property
    def _moments(self) -> tuple[Floats, Floats, Floats]:
        """By cluster: the count, and in ranges the mean's offset and the variance."""
        count, dimensions = self._origins.shape
        origins = np.ascontiguousarray(self._origins.T)

        def tally(rows: slice) -> Floats:
            places = np.where(self._labels[rows] < 0, count - 1, self._labels[rows])
            members, offsets = work_array(count, len(places)), work_array(dimensions, len(places))
            np.equal(places, np.arange(count)[:, None], out=members)
            origins.take(places, axis=1, out=offsets, mode="clip")
            np.subtract(self.columns[:, rows], offsets, out=offsets)
            offsets /= self._size[:, None]
            shifts = row_products(members, offsets)
            squares = row_products(members, np.square(offsets, out=offsets))
            return np.column_stack([members.sum(axis=1), shifts, squares])

        chunks = map_chunks(tally, len(self._labels), chunk_length(2 * (count + dimensions)))
        sums = sum(chunks, np.zeros((count, 1 + 2 * dimensions)))
        shifts, squares = np.hsplit(sums[:, 1:] / np.maximum(sums[:, :1], 1), 2)
        return sums[:, 0], shifts, np.maximum(squares - shifts**2, 0)

    @cached_property
    def _variances(self) -> tuple[Floats, Floats]:
        """Within the clusters and between them, in ranges."""
        counts, shifts, variances = (part[:-1] for part in self._moments)
        shares = counts / max(counts.sum(), 1)
        means = (self._origins[:-1] - self._origins[-1]) / self._size + shifts
        between = shares @ (means - shares @ means) ** 2
        # A set point has no spread at all, yet it must not outweigh every measured signal.
        return np.maximum(shares @ variances, 1e-6 * between + 1e-24), between
