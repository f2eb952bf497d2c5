"""Kernels that search the tree around each point. All bounds are squared distances."""

import numpy as np
from numpy.typing import NDArray

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.spatial.compiling import helper
from fuzzy_block.common.spatial.tree import LEAF, Tree, distance, gap, next_leaf

ALONE, NOT_CORE, CORE = 0, 1, 2
type Kinds = NDArray[np.int8]


def mark_cores(
    tree: Tree, leaves: Ints, bound: float, min_points: int, stack: Ints, kinds: Kinds
) -> None:
    """Find which CORE points of these leaves are not; counting stops at `min_points`."""
    points = tree.points
    for home in leaves:
        for row in range(tree.start[home], tree.stop[home]):
            if kinds[row] != CORE:
                continue
            stack[0], top, leaf, found = 0, 1, home, 0
            while leaf >= 0:
                start, stop = max(tree.start[leaf], 0), tree.stop[leaf]
                if (
                    stop - start > LEAF
                    and gap(tree.high, tree.low, leaf, points, points, row) <= bound
                ):
                    found += stop - start
                else:
                    for other in range(start, stop):
                        found += distance(points, other, points, row, bound) <= bound
                leaf = home if found < min_points else -1
                while leaf == home:
                    leaf, top = next_leaf(tree, points, row, bound, stack, top, True)
            kinds[row] = CORE if found >= min_points else NOT_CORE if found > 1 else ALONE


def join_nearest_core(
    tree: Tree, clusters: Ints, points: Floats, bound: float, stack: Ints, labels: Ints
) -> None:
    """Label points by the nearest core point within the bound; the lowest x, then y, wins a tie.

    `clusters` has the cluster of each core point of the tree, and −1 for the others.
    """
    for row in range(len(labels)):
        nearest, least = -1, bound
        stack[0], top = 0, 1
        while True:
            leaf, top = next_leaf(tree, points, row, least, stack, top, False)
            if leaf < 0:
                break
            for other in range(max(tree.start[leaf], 0), tree.stop[leaf]):
                if clusters[other] >= 0:
                    square = distance(tree.points, other, points, row, least)
                    if square < least or (square == least and _precedes(tree, other, nearest)):
                        nearest, least = other, square
        labels[row] = clusters[nearest] if nearest >= 0 else -1


@helper
def _precedes(tree: Tree, row: int, other: int) -> bool:
    if other >= 0:
        for k in range(tree.points.shape[1]):
            if tree.points[row, k] != tree.points[other, k]:
                return bool(tree.points[row, k] < tree.points[other, k])
    return other < 0


def nearest_distances(tree: Tree, points: Floats, stack: Ints, heaps: Floats) -> None:
    """Lower each point's row of infinities to the squared distances of its nearest, unsorted."""
    for row in range(len(heaps)):
        stack[0], top = 0, 1
        while heaps[row, 0] > 0:
            nearer = heaps[row, 0] * (1 - 2**-53)
            leaf, top = next_leaf(tree, points, row, nearer, stack, top, True)
            if leaf < 0:
                break
            for other in range(max(tree.start[leaf], 0), tree.stop[leaf]):
                square = distance(tree.points, other, points, row, heaps[row, 0])
                if square < heaps[row, 0]:
                    _replace_largest(heaps, row, square)


@helper
def _replace_largest(heaps: Floats, row: int, value: float) -> None:
    place, child, size = 0, 1, heaps.shape[1]
    while child < size:
        if child + 1 < size and heaps[row, child + 1] > heaps[row, child]:
            child += 1
        if heaps[row, child] <= value:
            break
        heaps[row, place] = heaps[row, child]
        place, child = child, 2 * child + 1
    heaps[row, place] = value
