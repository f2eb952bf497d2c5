"""The points in a tree, and the passes of DBSCAN over them, on all cores and with progress."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.clustering.dbscan import linking
from fuzzy_block.clustering.distinct import distinct_rows, even_places
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.errors import FuzzyBlockError
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import MAX_CLUSTERS
from fuzzy_block.common.progress import Progress
from fuzzy_block.common.spatial import neighbours
from fuzzy_block.common.spatial.compiling import prepare, worth_compiling
from fuzzy_block.common.spatial.tree import (
    build_tree,
    diagonals,
    magnification,
    new_stack,
    search_steps,
)
from fuzzy_block.common.threads import chunk_length, for_chunks, map_chunks

_SAMPLE = 5000  # points on the k-distance curve
_BLOCK_STEPS = 2**21  # a millisecond or two of compiled work
_ROUND_STEPS = 2**26  # of linking, by one thread, between reports of progress


def is_large(data: Dataset, min_points: int) -> bool:
    """Whether one search around each point is worth compiling for."""
    return worth_compiling(data.count * search_steps(data.count, data.dimensions, min_points))


class Index:
    """Radii are in scaled units."""

    def __init__(self, data: Dataset, radius: float, progress: Progress, compiled: bool) -> None:
        """`radius` only saves work, and any may be asked for later."""
        self._data = data
        box = data.scaled(np.c_[data.low, data.high]).T
        self._factor = magnification(box)
        self._compiled, self._last = compiled, (0.0, 0, np.empty(0, np.int8))
        self._tree, self._order = build_tree(
            self._placed(data.columns),
            box * self._factor,
            self._bound(radius),
            self._compiled,
            progress,
        )

    def k_distances(self, min_points: int) -> Floats:
        """Ascending radii that hold `min_points` around each point of a sample."""
        rows, counts = distinct_rows(self._tree.points.T)
        points = self._tree.points[rows[even_places(counts, _SAMPLE)]]
        kernel = prepare(neighbours.nearest_distances, self._compiled)

        def search(part: slice) -> Floats:
            heaps = np.full((len(points[part]), min(min_points, len(self._order))), np.inf)
            kernel(self._tree, points[part], new_stack(self._tree), heaps)
            return heaps[:, 0].copy()

        parts = map_chunks(search, len(points), self._chunk_length(min_points))
        squares = np.sort(np.concatenate(list(parts)))
        radii = np.sqrt(squares)
        return np.where(radii * radii < squares, np.nextafter(radii, np.inf), radii) / self._factor

    def clusters(self, radius: float, min_points: int, progress: Progress) -> tuple[Ints, int]:
        """Each core point's cluster (−1 for the rest) in the tree's order, and their count."""
        bound = self._bound(radius)
        kinds = self._kinds(bound, min(min_points, self._data.count + 1), progress)
        parents = np.arange(len(kinds))
        np.putmask(parents, kinds != neighbours.CORE, -1)
        self._link(bound, parents, progress)
        count = prepare(linking.number_clusters, self._compiled, progress)(parents)
        return parents, count

    def labels(
        self, radius: float, min_points: int, progress: Progress
    ) -> tuple[Ints, NDArray[np.bool_], int]:
        """In the data's order: each point's cluster, whether it is a core point; and the count."""
        cores, count = self.clusters(radius, min_points, progress)
        if count > MAX_CLUSTERS:
            reason = _(
                "gives {count} clusters, and the limit is {limit}. Raise it or `min_points`."
            ).format(count=count, limit=MAX_CLUSTERS)
            raise FuzzyBlockError(reason, "radius", fixes=[{"radius": "auto"}])
        tree, bound, labels = self._tree, self._bound(radius), np.empty_like(cores)
        length = chunk_length(4)
        for_chunks(lambda rows: labels.put(self._order[rows], cores[rows]), len(cores), length)
        is_core, doubtful = labels >= 0, np.flatnonzero(self._last[2] == neighbours.NOT_CORE)
        kernel = prepare(neighbours.join_nearest_core, self._compiled, progress)

        def join(part: slice) -> None:
            rows, found = doubtful[part], np.empty_like(doubtful[part])
            kernel(tree, cores, tree.points[rows], bound, new_stack(tree), found)
            labels[self._order[rows]] = found

        report = partial(progress, _("Assigning border points"))
        for_chunks(join, len(doubtful), self._chunk_length(1), report)
        return labels, is_core, count

    def _chunk_length(self, min_points: int) -> int:
        return max(
            1, _BLOCK_STEPS // search_steps(self._data.count, self._data.dimensions, min_points)
        )

    def _bound(self, radius: float) -> float:
        return radius * self._factor * (radius * self._factor)

    @np.errstate(over="ignore")
    def _placed(self, columns: Floats) -> Floats:
        points = np.empty(columns.shape[::-1])
        np.multiply(self._data.scaled(columns), self._factor, out=points.T)
        return points

    def _kinds(self, bound: float, min_points: int, progress: Progress) -> neighbours.Kinds:
        tree = self._tree
        # On the way down a ladder, the points that were no core points need no second count.
        last_bound, last_points, kinds = self._last
        if not (bound < last_bound and min_points == last_points):
            kinds = np.full(self._data.count, neighbours.CORE, np.int8)
        self._last = bound, min_points, kinds
        # A box that is all neighbours and has enough of them needs no counting, nor do its parts.
        dense = (tree.stop - tree.start >= min_points) & (diagonals(tree.low, tree.high) <= bound)
        fresh = np.flatnonzero(dense & (tree.child > 0))
        while len(fresh):
            halves = np.r_[tree.child[fresh], tree.child[fresh] + 1]
            fresh = halves[~dense[halves] & (tree.child[halves] > 0)]
            dense[halves] = True
        leaves = np.flatnonzero(~dense & (tree.child == 0))
        leaves = leaves[tree.start[leaves].argsort()]
        stage = _("Finding core points")
        kernel = prepare(neighbours.mark_cores, self._compiled, progress)

        def mark(part: slice) -> None:
            kernel(tree, leaves[part], bound, min_points, new_stack(tree), kinds)

        length = math.ceil(self._chunk_length(min_points) / 32)
        for_chunks(mark, len(leaves), length, lambda done: progress(stage, done))
        return kinds

    def _link(self, bound: float, parents: Ints, progress: Progress) -> None:
        tree, stage = self._tree, _("Joining core points")
        kernel = prepare(linking.link, self._compiled, progress)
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
