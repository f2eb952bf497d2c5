"""Points in sorted order, each once."""

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints


def distinct_rows(columns: Floats) -> tuple[Ints, Ints]:
    """One row for each distinct point of d x N, by x and then y, and how often each occurs."""
    order = columns[0].argsort()
    firsts = np.r_[True, np.diff(columns[0, order]) != 0]
    # Sorting by every axis is slow, so only points that share their x go through it.
    tied = np.flatnonzero(~firsts | np.r_[~firsts[1:], False])
    order[tied] = order[tied][np.lexsort(columns[::-1].take(order[tied], axis=1))]
    points = columns.take(order[tied], axis=1)
    firsts[tied[1:]] = (points[:, 1:] != points[:, :-1]).any(axis=0)
    places = np.flatnonzero(firsts)
    return order[places], np.diff(places, append=len(order))


def even_places(counts: Ints, size: int) -> Ints:
    """Which of the distinct points make a sample of at most this size, in proportion to `counts`.

    It is spread evenly over the sorted points, so the order of the rows changes nothing.
    """
    ends = counts.cumsum(dtype=np.intp)
    return ends.searchsorted(np.linspace(0, ends[-1] - 1, min(size, ends[-1])).round(), "right")
