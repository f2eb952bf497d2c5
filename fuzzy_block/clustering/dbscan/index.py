"""The points in a tree, and the passes of DBSCAN over them, on all cores and with progress."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.dbscan import linking
from fuzzy_block.clustering.distinct import distinct_rows
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress
from fuzzy_block.common.spatial import neighbours
from fuzzy_block.common.spatial.compiling import prepare, worth_compiling
from fuzzy_block.common.spatial.tree import (
    build_tree,
    diagonals,
    magnification,
    new_stack,
    unrolled_axes,
)
from fuzzy_block.common.threads import for_chunks

_SAMPLE = 5000  # points on the k-distance curve
_BLOCK_STEPS = 2**21  # a millisecond or two of compiled work
_ROUND_STEPS = 2**26  # of linking, by one thread, between reports of progress


class Index:
    """Radii are in scaled units. Rows are the tree's; `order` gives their places in the data."""

    def __init__(
        self,
        data: Dataset,
        min_points: int,
        radius: float | None,
        progress: Progress,
        rows: Ints | slice = slice(None),
    ) -> None:
        """`radius` only saves work, and any may be asked for later; None says that many will."""
        self._data, self.min_points = data, min(min_points, data.count + 1)
        box = data.scaled(np.c_[data.low, data.high]).T
        self.factor = magnification(box)
        # About how many coordinates the search around one point reads.
        near = (16 + self.min_points) * 2.0 ** min(data.dimensions, 30)
        self._steps = int(data.dimensions * min(data.count, near))
        self.compiled = self._worth_compiling(data.count * (10 if radius is None else 1))
        self._last_kinds = math.inf, np.empty(0, np.int8)  # with their bound
        stage = _("Indexing the points")
        self.tree, self.order = build_tree(
            self._placed(data.columns[:, rows]),
            box * self.factor,
            self._bound(radius or 0.0),
            self.compiled,
            lambda done: progress(stage, done),
        )

    def k_distances(self, ks: list[int], report: Callable[[float], object] | None = None) -> Floats:
        """A row for each k: ascending radii that hold k points around each point of a sample."""
        points, places = self._sample, np.minimum(ks, len(self.order)) - 1
        kernel = prepare(neighbours.nearest_distances, self._worth_compiling(len(points)))
        squares = np.empty((len(ks), len(points)))

        def fill(rows: slice) -> None:
            heaps = np.full((rows.stop - rows.start, places.max() + 1), np.inf)
            kernel(self.tree, points[rows], new_stack(self.tree), heaps)
            squares[:, rows] = np.sort(heaps)[:, places].T

        for_chunks(fill, len(points), self._chunk_length, report)
        squares.sort()
        radii = np.sqrt(squares)
        return np.where(radii * radii < squares, np.nextafter(radii, np.inf), radii) / self.factor

    def clusters(self, radius: float, progress: Progress) -> tuple[Ints, int, Ints]:
        """Each core point's cluster (−1 for the rest), their count, and possible border rows."""
        bound = self._bound(radius)
        kinds = self._kinds(bound, progress)
        parents = np.arange(len(kinds))
        np.putmask(parents, kinds != neighbours.CORE, -1)
        self._link(bound, parents, progress)
        count = prepare(linking.number_clusters, self.compiled)(parents)
        return parents, count, np.flatnonzero(kinds == neighbours.NOT_CORE)

    def label_rows(self, rows: Ints, clusters: Ints, radius: float, progress: Progress) -> Ints:
        labels, stage = np.empty_like(rows), _("Assigning border points")

        def fill(part: slice) -> None:
            labels[part] = self._label(self.tree.points[rows[part]], clusters, radius)

        for_chunks(fill, len(rows), self._chunk_length, lambda done: progress(stage, done))
        return labels

    def _label(self, points: Floats, clusters: Ints, radius: float) -> Ints:
        kernel = prepare(neighbours.join_nearest_core, self._worth_compiling(len(points)))
        labels = np.empty(len(points), np.intp)
        kernel(self.tree, clusters, points, self._bound(radius), new_stack(self.tree), labels)
        return labels

    @cached_property
    def _sample(self) -> Floats:
        """Drawn from the sorted points, so that the order of rows changes nothing."""
        points = self.tree.points
        if len(points) <= _SAMPLE:
            return points
        rows, counts = distinct_rows(points.T)
        places = np.linspace(0, len(points) - 1, _SAMPLE)
        return points[rows[counts.cumsum().searchsorted(places, "right")]]

    def _worth_compiling(self, searches: int) -> bool:
        return worth_compiling(unrolled_axes(self._data.dimensions), searches * self._steps)

    @property
    def _chunk_length(self) -> int:
        return max(1, _BLOCK_STEPS // self._steps)

    def _bound(self, radius: float) -> float:
        return radius * self.factor * (radius * self.factor)

    @np.errstate(over="ignore")
    def _placed(self, columns: Floats) -> Floats:
        points = np.empty(columns.shape[::-1])
        np.multiply(self._data.scaled(columns), self.factor, out=points.T)
        return points

    def _kinds(self, bound: float, progress: Progress) -> neighbours.Kinds:
        tree = self.tree
        kinds = np.full(self._data.count, neighbours.CORE, np.int8)
        # A box that is all neighbours and has enough of them needs no counting, nor do its parts.
        dense = (tree.stop - tree.start >= self.min_points) & (diagonals(tree.box) <= bound)
        fresh = np.flatnonzero(dense & (tree.child > 0))
        while len(fresh):
            halves = np.r_[tree.child[fresh], tree.child[fresh] + 1]
            fresh = halves[~dense[halves] & (tree.child[halves] > 0)]
            dense[halves] = True
        leaves = np.flatnonzero(~dense & (tree.child == 0))
        leaves = leaves[tree.start[leaves].argsort()]
        kernel, stage = prepare(neighbours.mark_cores, self.compiled), _("Finding core points")
        last_bound, below = self._last_kinds
        if not last_bound < bound:
            below = np.zeros(len(kinds), np.int8)

        def mark(part: slice) -> None:
            kernel(tree, leaves[part], bound, self.min_points, new_stack(tree), below, kinds)

        length = math.ceil(self._chunk_length / 32)
        for_chunks(mark, len(leaves), length, lambda done: progress(stage, done))
        self._last_kinds = bound, kinds
        return kinds

    def _link(self, bound: float, parents: Ints, progress: Progress) -> None:
        tree, stage = self.tree, _("Joining core points")
        kernel = prepare(linking.link, self.compiled)
        known = np.full_like(tree.start, linking.UNSEEN)
        steps = _ROUND_STEPS // self._data.dimensions
        # Branches share no rows, so threads link them side by side before the trunk is linked.
        large = (tree.stop - tree.start > max(2**13, len(parents) // 32)) & (tree.child > 0)
        halves = np.r_[tree.child[large], tree.child[large] + 1]
        for nodes in (halves[~large[halves]], np.zeros(1, np.intp)):
            tasks = np.empty((len(nodes), 4 * tree.depth + 4, 2), np.intp)
            tasks[:, 0], tops = nodes[:, None], np.ones(len(nodes), np.intp)

            def work(part: slice, tasks: Ints = tasks, tops: Ints = tops) -> None:
                at = part.start
                tops[at] = kernel(tree, bound, parents, known, tasks[at], int(tops[at]), steps)

            while tops.any():
                for_chunks(work, len(nodes), 1)
                progress(stage, float((known != linking.UNSEEN).mean()))
