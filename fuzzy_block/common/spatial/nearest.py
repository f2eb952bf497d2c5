"""Labelled points, and the label of the one that is nearest to a new point."""

from collections.abc import Callable

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.progress import no_progress
from fuzzy_block.common.spatial.compiling import prepare, worth_compiling
from fuzzy_block.common.spatial.neighbours import join_nearest_core
from fuzzy_block.common.spatial.tree import (
    build_tree,
    magnification,
    new_stack,
    search_steps,
)


class NearestLabels:
    def __init__(self, points: Floats, labels: Ints, radius: float) -> None:
        """N x d points, at least one. Nothing is found beyond the `radius`."""
        box = np.array([points.min(axis=0), points.max(axis=0)])
        self._factor = factor = magnification(box)
        self._bound = radius * factor * (radius * factor)
        self._count, self._dimensions = points.shape
        self._tree, order = build_tree(
            np.multiply(points, factor, order="C"),
            box * factor,
            0.0,
            self._worth_compiling(self._count),
            no_progress,
        )
        self._labels = labels[order]

    def finder(self, searches: int) -> Callable[[Floats], Ints]:
        """From B x d points to their labels, or −1; for about so many points in all."""
        kernel = prepare(join_nearest_core, self._worth_compiling(searches))

        @np.errstate(over="ignore")
        def find(points: Floats) -> Ints:
            labels, tree = np.empty(len(points), np.intp), self._tree
            points = np.multiply(points, self._factor, order="C")
            kernel(tree, self._labels, points, self._bound, new_stack(tree), labels)
            return labels

        return find

    def _worth_compiling(self, searches: int) -> bool:
        return worth_compiling(searches * search_steps(self._count, self._dimensions, 1))
