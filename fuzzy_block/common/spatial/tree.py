"""A k-d tree: boxes of points, halved across their widest axis.

Distances to points and to boxes are summed in one order from the same differences. Rounding is
monotonic, so a box never rules a point in or out against what its own distance would say.
`max(row, 0)` tells the compiler that an index is not negative, which lets it drop a check per item.
"""

from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.i18n import _
from fuzzy_block.common.progress import Progress
from fuzzy_block.common.spatial.compiling import helper, prepare
from fuzzy_block.common.threads import for_chunks

LEAF = 32
TIGHT_LEAF = 2048  # a box whose points are all neighbours gains little from halving, if compiled


class Tree(NamedTuple):
    points: Floats  # N x d, reordered so that each node holds a run of rows
    start: Ints  # by node: its first row,
    stop: Ints  # the row after its last,
    child: Ints  # and its lower child, which the upper one follows; 0 for a leaf
    axis: Ints  # the axis across which it is halved
    low: Floats  # nodes x d: the corners of its box
    high: Floats
    depth: int


@helper
def distance(points: Floats, row: int, others: Floats, other: int, bound: float) -> float:
    """Squared; cut short if it passes the bound."""
    total = 0.0
    for k in range(points.shape[1]):
        step = points[row, k] - others[other, k]
        total += step * step
        if k & 15 == 15 and total > bound:
            break
    return total


@helper
def gap(low: Floats, high: Floats, row: int, lows: Floats, highs: Floats, other: int) -> float:
    """The least squared distance between two boxes, or with their corners swapped, the greatest.

    A point is both corners of its box.
    """
    total = 0.0
    for k in range(low.shape[1]):
        step = max(low[row, k] - highs[other, k], lows[other, k] - high[row, k], 0.0)
        total += step * step
    return total


@helper
def next_leaf(
    tree: Tree, points: Floats, row: int, bound: float, stack: Ints, top: int, repeats: bool
) -> tuple[int, int]:
    """The next leaf that may be within `bound` of a point, or −1, and the stack's new height.

    A search starts with the root alone on the stack, and visits nearer leaves first. Without
    `repeats` it visits only one of the leaves that hold copies of a single point.
    """
    while top:
        top -= 1
        node = stack[top]
        if gap(tree.low, tree.high, node, points, points, row) > bound:
            continue
        while tree.child[node]:
            lower, axis = tree.child[node], tree.axis[node]
            under, over = tree.high[lower, axis], tree.low[lower + 1, axis]
            above, below = points[row, axis] - under, over - points[row, axis]
            node, other = (lower, lower + 1) if above <= below else (lower + 1, lower)
            step = max(above, below)
            if step * step <= bound and (repeats or under != over):
                stack[top] = other
                top += 1
        if gap(tree.low, tree.high, node, points, points, row) <= bound:
            return node, top
    return -1, 0


def search_steps(count: int, dimensions: int, neighbours: int) -> int:
    """About how many coordinates the search around one point reads."""
    return dimensions * min(count, (LEAF // 2 + neighbours) << min(dimensions, 30))


def magnification(box: Floats) -> float:
    """Squares of tiny units would underflow. A power of two changes no comparison."""
    return 2.0**600 if np.abs(box).max() < 1e-100 else 1.0


def diagonals(low: Floats, high: Floats) -> Floats:
    """Squared: no two points of a box are farther apart."""
    return sum((side * side for side in (high - low).T), np.zeros(len(low)))


def new_stack(tree: Tree) -> Ints:
    return np.empty(tree.depth + 2, np.intp)


def build_tree(
    points: Floats, box: Floats, bound: float, compiled: bool, progress: Progress
) -> tuple[Tree, Ints]:
    """The tree of points in a 2 x d box, which it reorders in place, and each row's old place."""
    count, width = points.shape
    order: Ints = np.arange(count, dtype="int32" if count < 2**31 else "int64")
    kernel = prepare(_halve, compiled, progress)
    start, stop, (low, high) = np.array([0]), np.array([count]), box[:, None].copy()
    levels, nodes, tight_leaf = [], 1, TIGHT_LEAF if compiled else LEAF
    while len(start):
        sizes, child = stop - start, np.zeros_like(start)
        split = np.flatnonzero(sizes > np.where(diagonals(low, high) <= bound, tight_leaf, LEAF))
        axis = (high - low).argmax(axis=1)
        least, most = low[split, axis[split]], high[split, axis[split]]
        cuts = np.where((least + most) / 2 > least, (least + most) / 2, most)
        child[split] = nodes + 2 * np.arange(len(split))
        levels.append((start, stop, child, axis, low, high))
        runs, nodes = np.c_[start, start, stop, axis][split], nodes + 2 * len(split)
        boxes, active = np.empty((len(split), 2, 2, width)), int(sizes[split].sum())
        for_chunks(
            lambda part: kernel(points, order, runs[part], cuts[part], boxes[part]),  # noqa: B023
            len(split),
            max(1, len(split) * 2**18 // max(1, active * width)),
        )
        start, stop = runs[:, :2].ravel(), runs[:, 1:3].ravel()
        low, high = (boxes[:, :, corner].reshape(-1, width) for corner in (0, 1))
        progress(_("Indexing the points"), 1 - active / count)
    start, stop, child, axis, low, high = map(np.concatenate, zip(*levels, strict=True))
    return Tree(points, start, stop, child, axis, low, high, len(levels)), order


def _halve(points: Floats, order: Ints, runs: Ints, cuts: Floats, boxes: Floats) -> None:
    """Part each run (start, middle, stop, axis) at its cut; find its middle and halves' corners."""
    for place in range(len(runs)):
        border = start = max(runs[place, 0], 0)
        stop, axis, cut = runs[place, 2], runs[place, 3], cuts[place]
        # Every row is swapped, because a branch here would be mispredicted half of the time.
        for row in range(start, stop):
            is_lower = points[row, axis] < cut
            for k in range(points.shape[1]):
                points[row, k], points[border, k] = points[border, k], points[row, k]
            order[row], order[border] = order[border], order[row]
            border += is_lower
        runs[place, 1] = border if border > start else (start + stop) // 2  # one point, repeated
        for half in range(2):
            start, stop = runs[place, half], runs[place, half + 1]
            for first in range(start, stop, 256):  # rows that stay in the cache from axis to axis
                for k in range(points.shape[1]):
                    low = high = points[first, k]
                    if first > start:
                        low, high = boxes[place, half, 0, k], boxes[place, half, 1, k]
                    for row in range(max(first, 0), min(first + 256, stop)):
                        x = points[row, k]
                        low, high = x if x < low else low, x if x > high else high
                    boxes[place, half, 0, k], boxes[place, half, 1, k] = low, high
