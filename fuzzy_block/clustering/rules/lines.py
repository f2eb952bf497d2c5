"""The rules' straight lines, by one least-squares fit with a cross-validated ridge.

A rule's line is a line that all share, plus its own departure from it. The ridge acts on the
departures, so a rule with few rows falls back on the shared line instead of swinging wildly.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from fuzzy_block.clustering.rules.folds import Folds
from fuzzy_block.common.arrays import Floats
from fuzzy_block.common.buffers import work_array
from fuzzy_block.common.threads import map_chunks
from fuzzy_block.models.rules import ANY, firing

# From one that leaves little but the mean, to the least that rounding in the sums allows.
RIDGES = 10 ** np.arange(5, -11.1, -0.5)
# The shared line's terms are this much larger than a departure's, so the ridge reaches them only
# when it is a thousand times stronger: with more inputs than the rows can support.
_SHARED = 30.0
_ROUNDING = 1e-14  # of the largest eigenvalue; below it, terms are collinear
_CHUNK = 1024  # rows


class Conditions(NamedTuple):
    centers: Floats  # R x d
    radii: Floats  # each input's range of influence; ANY if it takes no part
    width: float = 1.0  # σ, as a multiple of Chiu's radius / √8

    @property
    def axes(self) -> list[int]:
        return np.flatnonzero(self.radii < ANY).tolist()

    @property
    def sigmas(self) -> Floats:
        return np.where(self.radii < ANY, self.radii * (self.width / np.sqrt(8)), ANY)

    @property
    def terms(self) -> int:
        """How many numbers the departures take. A lone rule has nothing to depart from."""
        return len(self.centers) * (len(self.axes) + 1) if len(self.centers) > 1 else 0

    def fill_terms(self, columns: Floats, out: Floats) -> None:
        """What those numbers multiply at B points: each w̄ᵣ, then w̄ᵣ (x − cᵣ) / radius by axis."""
        if self.terms:
            axes = self.axes
            centers, x = self.centers[:, axes], columns[axes]
            terms = out.reshape(len(axes) + 1, len(centers), -1)
            # Products of the tiniest weights are subnormal numbers, which are very slow.
            np.maximum(firing(centers, self.sigmas[axes]).assign(x), 1e-100, out=terms[0])
            np.subtract(x[:, None], centers.T[:, :, None], out=terms[1:])
            terms[1:] *= 1 / self.radii[axes, None, None]
            terms[1:] *= terms[0]


@dataclass(frozen=True)
class Lines:
    """One solution for each of K ridges. The unit of the target is its range."""

    conditions: Conditions
    ridges: Floats
    squares: Floats  # K x folds: the mean square of the misses in each, when it was held out
    solutions: Floats  # K x terms: the constant, the shared slopes, each rule's departure

    @property
    def errors(self) -> Floats:
        """The cross-validated RMSE at each ridge."""
        return np.asarray(np.sqrt(self.squares.mean(axis=1)))

    @cached_property
    def departures(self) -> Floats:
        """How far the rules' lines are from the shared one, at each ridge."""
        return np.asarray(np.linalg.norm(self._own, axis=1) / np.sqrt(len(self.conditions.centers)))

    @cached_property
    def strays(self) -> Floats:
        """How far the rules' lines are from the model at their own centres, at each ridge."""
        count = len(self.conditions.centers)
        terms = np.empty((self.conditions.terms, count))
        self.conditions.fill_terms(self.conditions.centers.T, terms)
        terms -= np.eye(*terms.shape)
        return np.asarray(np.linalg.norm(self._own @ terms, axis=1) / np.sqrt(count))

    @property
    def _own(self) -> Floats:
        return self.solutions[:, self.conditions.centers.shape[1] + 1 :]

    def coefficients(self, ridge: int, folds: Folds) -> Floats:
        """R x (d + 1) in data units, at the ridge with this index."""
        centers, radii, _width = self.conditions
        axes, solution = self.conditions.axes, self.solutions[ridge] * folds.span[-1]
        count, inputs = centers.shape
        shared = solution[1 : inputs + 1] * _SHARED / folds.span[:-1]
        slopes = np.tile(shared, (count, 1))
        constants = np.full(count, folds.low[-1] + solution[0] - shared @ folds.low[:-1])
        if self.conditions.terms:
            own = solution[inputs + 1 :].reshape(-1, count)
            tilts = own[1:].T / radii[axes]
            slopes[:, axes] += tilts
            constants += own[0] - np.einsum("ra,ra->r", tilts, centers[:, axes])
        return np.column_stack([slopes, constants])


def fit_lines(
    conditions: Conditions, folds: Folds, ridges: Floats, report: Callable[[float], object]
) -> Lines:
    """One pass over the rows. The folds' sums give every fit and every held-out error."""
    count = len(folds.parts)

    def report_fold(fold: int, done: float) -> None:
        report((fold + done) / count)

    sums = np.array(
        [_products(conditions, folds, fold, partial(report_fold, fold)) for fold in range(count)]
    )
    whole = sums.sum(axis=0)
    trainings = [*(whole - sums), whole]
    *held_out, final = map_chunks(lambda one: _solved(trainings[one.start], ridges), count + 1, 1)
    squares = np.empty((len(ridges), count))
    for fold, (products, solution) in enumerate(zip(sums, held_out, strict=True)):
        misses = np.column_stack([solution, np.full(len(ridges), -1.0)])
        # Rounding must not pass for a small error where large terms cancel.
        doubt = np.finfo(float).eps * (misses**2 @ products.diagonal())
        squares[:, fold] = np.maximum(np.vecdot(misses @ products, misses), doubt)
    return Lines(conditions, ridges, squares * (count / folds.rows), final)


def _products(
    conditions: Conditions, folds: Folds, fold: int, report: Callable[[float], object]
) -> Floats:
    """Σ t tᵀ over the rows, t being 1, the shared terms, the departures' terms and the target."""
    part, shared = folds.parts[fold], len(folds.span)

    def work(rows: slice) -> Floats:
        columns = part[:, rows]
        shares = (columns - folds.low[:, None]) / folds.span[:, None]
        terms = work_array(shared + conditions.terms + 1, columns.shape[1])
        terms[0], terms[1:shared], terms[-1] = 1.0, shares[:-1] * _SHARED, shares[-1]
        conditions.fill_terms(columns, terms[shared:-1])
        return np.asarray(np.dot(terms, terms.T))

    chunks = map_chunks(work, part.shape[1], _CHUNK, report)
    return sum(chunks, next(chunks))


def _solved(products: Floats, ridges: Floats) -> Floats:
    """K x terms. The constant is free of the ridge, and collinear terms share their slope."""
    means = products[0, 1:] / products[0, 0]
    covariance = products[1:, 1:] / products[0, 0] - np.outer(means, means)
    variances, directions = np.linalg.eigh(covariance[:-1, :-1])
    real = variances > _ROUNDING * max(variances[-1], _SHARED**2)
    variances, directions = variances[real], directions[:, real]
    slopes = (covariance[-1, :-1] @ directions / (variances + ridges[:, None])) @ directions.T
    return np.column_stack([means[-1] - slopes @ means[:-1], slopes])
