"""Kernels that join core points into clusters, with no list of neighbours.

A node is linked by linking its halves, and then the pairs of boxes that face each other across
the cut. Once all core points of a box are known to be in one cluster, one of them stands for the
box, and two boxes of the same cluster are passed over whole: large radii cost no more than small.
"""

from fuzzy_block.common.arrays import Ints
from fuzzy_block.common.spatial.compiling import helper
from fuzzy_block.common.spatial.tree import Tree, distance, gap

# What is known of a node, other than the row that stands for it.
UNSEEN, EMPTY, MIXED = -3, -2, -1

_SUM_UP = -1  # the task that follows a node's others


def link(
    tree: Tree, bound: float, parents: Ints, known: Ints, tasks: Ints, top: int, steps: int
) -> int:
    """Work off a stack of pairs of nodes for about `steps` distances; give its new height.

    `parents` is a union-find forest over the core points, with −1 for the other points.
    """
    while top and steps > 0:
        top -= 1
        a, b = tasks[top, 0], tasks[top, 1]
        steps -= 1
        lower, size = tree.child[a], tree.stop[a] - tree.start[a]
        other_size = tree.stop[b] - tree.start[b]
        if b == _SUM_UP:
            known[a] = _merged(parents, known[lower], known[lower + 1])
        elif a == b and known[a] != UNSEEN:
            continue
        elif a == b and lower:
            top = _push(tasks, top, a, _SUM_UP)
            top = _push(tasks, top, lower, lower + 1)
            top = _push(tasks, top, lower + 1, lower + 1)
            top = _push(tasks, top, lower, lower)
        elif a == b:
            known[a] = _link_leaf(tree, a, bound, parents)
            steps -= size * 8
        elif (
            known[a] == EMPTY
            or known[b] == EMPTY
            or gap(tree.low, tree.high, a, tree.low, tree.high, b) > bound
            or _merged(parents, known[a], known[b]) >= 0
        ):
            continue  # no link between them could add anything
        elif lower or tree.child[b]:
            if not lower or (tree.child[b] and other_size > size):
                a, b, lower = b, a, tree.child[b]
            # The nearer half goes first: a link found there settles the other.
            k = tree.axis[a]
            flip = tree.low[b, k] + tree.high[b, k] > tree.high[lower, k] + tree.low[lower + 1, k]
            top = _push(tasks, top, lower + 1 - flip, b)
            top = _push(tasks, top, lower + flip, b)
        else:
            _link_leaves(tree, a, b, bound, parents, known)
            steps -= size * other_size
    return top


@helper
def _link_leaf(tree: Tree, leaf: int, bound: float, parents: Ints) -> int:
    start, stop = max(tree.start[leaf], 0), tree.stop[leaf]
    tight = gap(tree.high, tree.low, leaf, tree.high, tree.low, leaf) <= bound
    first, groups = EMPTY, 0
    for row in range(start, stop):
        if parents[row] < 0:
            continue
        if first == EMPTY:
            first, groups = row, 1
        elif tight:
            parents[row] = first
        else:
            groups += 1
            for other in range(row - 1, start - 1, -1):
                if (
                    distance(tree.points, other, tree.points, row, bound) <= bound
                    and parents[other] >= 0
                ):
                    groups -= _join(parents, row, other)
                    if groups == 1:
                        break
    return first if groups <= 1 else MIXED


@helper
def _link_leaves(tree: Tree, a: int, b: int, bound: float, parents: Ints, known: Ints) -> None:
    if known[b] == MIXED:
        a, b = b, a
    for row in range(max(tree.start[a], 0), tree.stop[a]):
        if gap(tree.low, tree.high, b, tree.points, tree.points, row) > bound or parents[row] < 0:
            continue
        if _merged(parents, row, known[b]) >= 0:
            continue
        for other in range(max(tree.start[b], 0), tree.stop[b]):
            if (
                distance(tree.points, other, tree.points, row, bound) <= bound
                and parents[other] >= 0
            ):
                _join(parents, row, other)
                if known[a] >= 0:
                    return
                if known[b] >= 0:
                    break


@helper
def _merged(parents: Ints, first: int, second: int) -> int:
    """What is known of two nodes taken together."""
    if first == EMPTY or second == EMPTY:
        return max(first, second)
    if first == MIXED or second == MIXED or _root(parents, first) != _root(parents, second):
        return MIXED
    return first


@helper
def _push(tasks: Ints, top: int, a: int, b: int) -> int:
    tasks[top, 0], tasks[top, 1] = a, b
    return top + 1


@helper
def _root(parents: Ints, row: int) -> int:
    while parents[row] != row:
        parents[row] = parents[parents[row]]
        row = parents[row]
    return row


@helper
def _join(parents: Ints, first: int, second: int) -> bool:
    """Whether they were apart. A parent always comes before its child."""
    first, second = _root(parents, first), _root(parents, second)
    parents[max(first, second)] = min(first, second)
    return first != second


def number_clusters(parents: Ints) -> int:
    """Replace each core point's parent with the number of its cluster; give their count."""
    count = 0
    for row in range(len(parents)):
        parent = parents[row]
        if parent == row:
            parents[row] = count
            count += 1
        elif parent >= 0:
            parents[row] = parents[parent]
    return count
