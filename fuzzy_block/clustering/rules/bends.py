"""Which inputs bend the target. Only those need conditions; the rest count in the lines."""

import math

import numpy as np

from fuzzy_block.clustering.rules.folds import Folds
from fuzzy_block.clustering.rules.lines import Lines
from fuzzy_block.common.arrays import Floats
from fuzzy_block.models.rules import firing, gradients

_IDLE = 0.1  # an input whose slope varies by less than this share of the most is in no condition


def bends_of(lines: Lines, ridge: int, folds: Folds, x: Floats) -> Floats:
    """How much the rules' slope along each input varies over d x B points, from 0 to 1."""
    conditions, coefficients = lines.conditions, lines.coefficients(ridge, folds)
    partition, slopes = firing(conditions.centers, conditions.sigmas), coefficients[:, :-1]
    values = slopes @ x + coefficients[:, -1:]
    found = gradients(partition, slopes, partition.assign(x).T, values.T)
    bends = (found * (folds.span[:-1] / folds.span[-1])).std(axis=0)
    if not (conditions.terms and bends.any()):
        return np.zeros(len(x))
    return np.where(bends > _IDLE * bends.max(), bends / bends.max(), 0.0)


def suspects(line: Lines, ridge: int, folds: Folds) -> Floats:
    """1 for each input whose square, cube or product with another goes with a line's misses.

    Among many inputs, rules that heed them all are too coarse to show which ones matter.
    """
    columns = np.hstack(folds.parts)
    x, coefficients = columns[:-1], line.coefficients(ridge, folds)[0]
    misses = (columns[-1] - coefficients[:-1] @ x - coefficients[-1]) / folds.span[-1]
    z = (x - x.mean(axis=1, keepdims=True)) / folds.span[:-1, None]
    squares, weights = z * z, misses * misses
    # A cube, less the part of it that a line could follow.
    cubes = z * (squares - (np.vecdot(squares, squares) / (squares.sum(axis=1) + 1e-300))[:, None])
    sums = np.column_stack([(z * misses) @ z.T, cubes @ misses])
    variances = np.column_stack([(squares * weights) @ squares.T, cubes**2 @ weights])
    # The largest of n chance scores is about √(2 ln n) deviations.
    telling = sums**2 > 2 * math.log(10 * sums.size) * variances
    return np.asarray(telling.any(axis=1), np.float64)
