"""A k-d tree: boxes of points, halved across their widest axis.

Distances to points and to boxes are summed in one order from the same differences. Rounding is
monotonic, so a box never rules a point in or out against what its own distance would say.
`max(row, 0)` tells the compiler that an index is not negative, which lets it drop a check per item.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints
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
    box: Floats  # nodes x 2 x d: the lowest and highest coordinates
    axes: tuple[int, ...]  # see `width`
    depth: int


@helper
def width(tree: Tree) -> int:
    """d. A tuple's length is part of its type, so for a few axes the compiler unrolls the loops."""
    return len(tree.axes) - 1 or tree.points.shape[1]


@helper
def distance(tree: Tree, row: int, points: Floats, other: int, bound: float) -> float:
    """Squared, from a point of the tree to one of `points`; cut short if it passes the bound."""
    total = 0.0
    for k in range(width(tree)):
        step = tree.points[row, k] - points[other, k]
        total += step * step
        if k & 15 == 15 and total > bound:
            break
    return total


@helper
def gap(tree: Tree, node: int, points: Floats, row: int) -> float:
    """The squared distance from a node's box to one of `points`."""
    total = 0.0
    for k in range(width(tree)):
        x = points[row, k]
        step = max(tree.box[node, 0, k] - x, x - tree.box[node, 1, k], 0.0)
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
        if gap(tree, node, points, row) > bound:
            continue
        while tree.child[node]:
            lower, axis = tree.child[node], tree.axis[node]
            above = points[row, axis] - tree.box[lower, 1, axis]
            below = tree.box[lower + 1, 0, axis] - points[row, axis]
            node, other = (lower, lower + 1) if above <= below else (lower + 1, lower)
            step = max(above, below)
            copies = tree.box[lower, 1, axis] == tree.box[lower + 1, 0, axis]
            if step * step <= bound and (repeats or not copies):
                stack[top] = other
                top += 1
        if gap(tree, node, points, row) <= bound:
            return node, top
    return -1, 0


def unrolled_axes(dimensions: int) -> int:
    """Each of these numbers is compiled apart; 0 serves any number of axes."""
    return dimensions if dimensions <= 8 else 0


def magnification(box: Floats) -> float:
    """Squares of tiny units would underflow. A power of two changes no comparison."""
    return 2.0**600 if np.abs(box).max() < 1e-100 else 1.0


def diagonals(box: Floats) -> Floats:
    """Squared: no two points of a box are farther apart."""
    total = np.zeros(len(box))
    for side in (box[:, 1] - box[:, 0]).T:
        total += side * side
    return total


def new_stack(tree: Tree) -> Ints:
    return np.empty(tree.depth + 2, np.intp)


def build_tree(
    points: Floats, box: Floats, bound: float, compiled: bool, report: Callable[[float], object]
) -> tuple[Tree, Ints]:
    """The tree of points in a 2 x d box, which it reorders in place, and each row's old place."""
    count, axes = points.shape[0], (0,) * (1 + unrolled_axes(points.shape[1]))
    order: Ints = np.arange(count, dtype="int32" if count < 2**31 else "int64")
    kernel = prepare(_halve, compiled)
    start, stop, boxes = np.array([0]), np.array([count]), box[None].copy()
    levels, nodes, tight_leaf = [], 1, TIGHT_LEAF if compiled else LEAF
    while len(start):
        sizes, child = stop - start, np.zeros_like(start)
        split = np.flatnonzero(sizes > np.where(diagonals(boxes) <= bound, tight_leaf, LEAF))
        child[split] = 2 * np.arange(len(split))
        axis = (boxes[:, 1] - boxes[:, 0]).argmax(axis=1)
        level = Tree(points, start, stop, child, axis, boxes, axes, 0)
        middle, boxes = np.empty_like(split), np.empty((2 * len(split), *box.shape))
        active = int(sizes[split].sum())
        for_chunks(
            lambda part: kernel(level, split, part.start, part.stop, order, middle, boxes),  # noqa: B023
            len(split),
            max(1, len(split) * 2**19 // max(1, active * box.size)),
        )
        child[split] += nodes
        nodes += len(boxes)
        levels.append(level[1:6])
        start, stop = np.c_[start[split], middle].ravel(), np.c_[middle, stop[split]].ravel()
        report(1 - active / count)
    start, stop, child, axis, boxes = map(np.concatenate, zip(*levels, strict=True))
    return Tree(points, start, stop, child, axis, boxes, axes, len(levels)), order


def _halve(
    level: Tree, nodes: Ints, first: int, last: int, order: Ints, middle: Ints, boxes: Floats
) -> None:
    """Partition some nodes' rows; give where each upper half begins, and the halves' boxes."""
    points = level.points
    for place in range(first, last):
        node = nodes[place]
        start, stop, axis = level.start[node], level.stop[node], level.axis[node]
        low, high = level.box[node, 0, axis], level.box[node, 1, axis]
        cut = (low + high) / 2
        if cut <= low:
            cut = high
        border = start = max(start, 0)
        # Every row is swapped, because a branch here would be mispredicted half of the time.
        for row in range(start, stop):
            is_lower = points[row, axis] < cut
            for k in range(width(level)):
                points[row, k], points[border, k] = points[border, k], points[row, k]
            order[row], order[border] = order[border], order[row]
            border += is_lower
        if border == start:  # one point, repeated
            border = (start + stop) // 2
        middle[place] = border
        _enclose(level, start, border, boxes, 2 * place)
        _enclose(level, border, stop, boxes, 2 * place + 1)


@helper
def _enclose(tree: Tree, start: int, stop: int, boxes: Floats, place: int) -> None:
    for first in range(start, stop, 256):  # runs that stay in the cache from axis to axis
        for k in range(width(tree)):
            low = high = tree.points[first, k]
            if first > start:
                low, high = boxes[place, 0, k], boxes[place, 1, k]
            for row in range(max(first, 0), min(first + 256, stop)):
                x = tree.points[row, k]
                low, high = x if x < low else low, x if x > high else high
            boxes[place, 0, k], boxes[place, 1, k] = low, high
