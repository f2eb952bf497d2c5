"""A few thousand weighted rows that stand for a table, free of its units and its artefacts."""

import numpy as np

from fuzzy_block.clustering.automatic.converter import converter_step
from fuzzy_block.common.arrays import Floats, Ints

_PILOT_VALUES = 400_000  # looked through for rare rows; it takes a few milliseconds
_BINS, _PER_BIN = 24, 20  # every such part of an axis's range gets this many rows, if it has them
_MOST_AXES = 50  # a grouping costs the cube of their number
LAGS = np.array([1, 8])  # rows; over one, a sensor's own noise hides the drift beneath it
_GLITCHES = 1 / 400  # half the share of the rarest regime that is promised to be found


class Sample:
    """`z` is d x n, standardised, on the axes that are searched; the weights sum to 1."""

    def __init__(self, columns: Floats, size: int, random: np.random.Generator) -> None:
        count = columns.shape[1]
        rows = _spread_out(count, max(size, _PILOT_VALUES // len(columns)), random)
        pilot = columns.take(rows, axis=1)
        low, high = _fences(pilot)
        chances = _chances(pilot.clip(low, high, out=pilot), size)
        drawn = np.flatnonzero(random.random(len(rows)) < chances)
        self.rows: Ints = rows[drawn]
        self.weights: Floats = 1 / chances[drawn] / (1 / chances[drawn]).sum()
        self.count = len(drawn)
        self.stride = count / self.count  # rows of the table to one of the sample

        near = columns.take(self.rows + np.c_[[-1, 0, *LAGS]], axis=1, mode="clip")
        near = near.clip(low[:, :, None], high[:, :, None], out=near)
        spans = np.ptp(near[:, 1], axis=1)
        self.axes: Ints = np.flatnonzero(spans)  # a constant axis tells nothing
        near = (near[self.axes] - near[self.axes, 1:2, :1]) / spans[self.axes, None, None]
        values, after = near[:, 1], near[:, 2]
        # Unrelated rows differ by twice the variance; chance halves that once in 5,000 at n = 50.
        smooth = ((after - values) ** 2).mean(axis=1) < values.var(axis=1)
        self.in_order = self.count >= 50 and bool(smooth.any())
        # Rows sorted by a column change smoothly too, but that is no drift.
        rises, falls = (after > values).mean(axis=1), (after < values).mean(axis=1)
        self.may_drift = self.in_order and not ((rises * falls == 0) & (rises + falls > 0.5)).any()
        steps = np.array([converter_step(*rows[:3], in_order=self.in_order) for rows in near])
        values = values + steps[:, None] * (random.random(values.shape) - 0.5)
        self.steps: Floats = np.zeros(len(columns))  # of each axis's converter, in data units
        self.steps[self.axes] = steps * spans[self.axes]

        mean = (values @ self.weights)[:, None]
        deviations = np.sqrt((values - mean) ** 2 @ self.weights)[:, None]
        self.deviations: Floats = deviations[:, 0] * spans[self.axes]  # in data units
        self.all_z: Floats = (values - mean) / deviations
        promise = _negentropy(self.all_z, self.weights)
        searched = np.argsort(-promise, kind="stable")[:_MOST_AXES]
        self.promise, self.z = promise[searched], self.all_z[searched]
        # For each of the LAGS, d x n: to the row that much later.
        self.moves: Floats = ((near[:, 2:].swapaxes(0, 1) - values) / deviations)[:, searched]
        self.dimensions = len(searched)

        self.lifted = np.vstack([self.z, np.ones(self.count)])
        self.weighted = self.lifted * self.weights
        self.scatter: Floats = self.weighted[:-1] @ self.z.T

    def means(self, values: Floats, labels: Ints) -> Floats:
        """C x d weighted means of d x n values, for the labels that occur."""
        shares = np.bincount(labels, self.weights)
        sums = np.array([np.bincount(labels, row) for row in values * self.weights])
        return np.asarray(sums.T[shares > 0] / shares[shares > 0, None])


def _spread_out(count: int, size: int, random: np.random.Generator) -> Ints:
    """One row from each of `size` equal stretches; a fixed stride could beat with a cycle."""
    if count <= size:
        return np.arange(count)
    return ((np.arange(size) + random.random(size)) * (count / size)).astype(np.intp)


def _fences(columns: Floats) -> tuple[Floats, Floats]:
    """As far outside nearly all values as those are wide. A glitch is moved to the fence, or
    setting it apart would be worth more than finding the regimes."""
    count = columns.shape[1]
    few = max(1, int(count * _GLITCHES)) if count >= 20 else 0
    low, high = np.sort(columns)[:, [few, -1 - few]].T[:, :, None]
    width = np.where(high > low, high - low, np.inf)
    return low - width, high + width


def _chances(columns: Floats, size: int) -> Floats:
    """Of being drawn: the same for most rows, and more where a column's values are rare."""
    chances = np.full(columns.shape[1], size / columns.shape[1])
    if size < columns.shape[1]:
        for values in columns:
            bins = ((values - values.min()) / (np.ptp(values) or 1) * (_BINS - 1)).astype(np.intp)
            np.maximum(chances, (_PER_BIN / np.bincount(bins).clip(1))[bins], out=chances)
    return chances.clip(max=1)


def _negentropy(z: Floats, weights: Floats) -> Floats:
    """How far each axis is from Gaussian noise, in nats, by Vasicek's (1976) spacings."""
    order, reach = z.argsort(), max(1, int(z.shape[1] ** 0.5))
    values, below = np.take_along_axis(z, order, axis=1), weights[order].cumsum(axis=1)
    masses = below[:, reach:] - below[:, :-reach]
    volumes = np.maximum((values[:, reach:] - values[:, :-reach]) / masses, 1e-3)
    entropies = (np.log(volumes) * masses).sum(axis=1) / masses.sum(axis=1)
    return np.asarray(np.log(2 * np.pi * np.e) / 2 - entropies).clip(0)
