"""The rows of a table, dealt into the folds of a cross-validation."""

from typing import NamedTuple

import numpy as np

from fuzzy_block.common.arrays import Floats, Ints

FOLDS = 5
# Neighbours in a log are near copies of each other, so whole stretches are held out. With two to
# a fold, a regime that the plant visits once is seldom held out whole.
_STRETCHES = 2 * FOLDS
# In a sweep or a grid, a long stretch is a hole that the model will never have to bridge.
_STRETCHES_IF_SORTED = 10 * FOLDS


class Folds(NamedTuple):
    parts: list[Floats]  # each (d + 1) x B, the target last
    low: Floats
    span: Floats  # 1 for a constant column, so that it can divide
    spread: float  # the target's standard deviation, as a share of its span

    @property
    def rows(self) -> int:
        return sum(part.shape[1] for part in self.parts)

    def thinned(self, count: int) -> Folds:
        """About `count` rows. They are drawn by lot: a stride could match a plant's cycle."""
        share = count / self.rows
        if share >= 1:
            return self
        random = np.random.default_rng(0)
        sizes = [part.shape[1] for part in self.parts]
        picks: list[Ints] = [random.choice(n, round(share * n), replace=False) for n in sizes]
        parts = [part.take(rows, axis=1) for part, rows in zip(self.parts, picks, strict=True)]
        return self._replace(parts=parts)


def deal(columns: Floats) -> Folds:
    count = columns.shape[1]
    stretches = _STRETCHES_IF_SORTED if any(map(_is_swept, columns)) else _STRETCHES
    pieces = np.array_split(columns, min(stretches, count), axis=1)
    parts = [np.hstack(pieces[fold::FOLDS]) for fold in range(min(FOLDS, count))]
    low, high = columns.min(axis=1), columns.max(axis=1)
    span = np.where(high > low, high - low, 1.0)
    return Folds(parts, low, span, float(((columns[-1] - low[-1]) / span[-1]).std()))


def _is_swept(values: Floats) -> bool:
    """It goes one way only, and is more than a switch that was thrown once or twice."""
    rises, falls = (values[1:] > values[:-1]).sum(), (values[1:] < values[:-1]).sum()
    return bool(min(rises, falls) == 0 and max(rises, falls) >= FOLDS - 1)
