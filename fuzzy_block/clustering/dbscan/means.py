"""Cluster means with the same bits in any row order, so that the order of the ports holds too."""

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.spatial.compiling import prepare


def cluster_means(columns: Floats, labels: Ints, count: int, compiled: bool) -> Floats:
    """C x d; noise is left out."""
    sums, errors = np.zeros((2, len(columns), count))
    sizes = np.zeros(count)
    prepare(_add_up, compiled)(columns, labels, sums, errors, sizes)
    # A short first guess times the size is exact, and so is what it leaves of the sum.
    mantissas, exponents = np.frexp(sums / sizes)
    guess = np.ldexp(np.round(mantissas * 2**20), exponents - 20)
    means: Floats = (guess + ((sums - guess * sizes) + errors) / sizes).T
    return means


def _add_up(columns: Floats, labels: Ints, sums: Floats, errors: Floats, sizes: Floats) -> None:
    """Sums with what rounding took from them (Knuth's two-sum)."""
    for row in range(len(labels)):
        label = labels[row]
        if label >= 0:
            sizes[label] += 1
            for k in range(len(sums)):
                before, value = sums[k, label], columns[k, row]
                after = before + value
                added = after - before
                errors[k, label] += (before - (after - added)) + (value - added)
                sums[k, label] = after
