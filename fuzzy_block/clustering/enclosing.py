"""Learning a model's envelope: an ellipsoid around each dense group of the training points."""

import math
from collections.abc import Iterator
from statistics import NormalDist

import numpy as np

from fuzzy_block.clustering.automatic.sample import Sample
from fuzzy_block.clustering.dataset import Dataset
from fuzzy_block.common.arrays import Floats, Ints
from fuzzy_block.common.blas import single_threaded_blas
from fuzzy_block.common.i18n import _
from fuzzy_block.common.limits import require_memory
from fuzzy_block.models import Envelope

_SAMPLE = 4000  # points of a cluster; they give its spread to about 1%
_MISSED = 1e-4  # the share of a Gaussian regime that falls outside
_STRAY = 1e-3  # points that a Gaussian gives as rarely are transients, and do not shape it
_TAIL = 0.05  # a regime's own tail is measured here; farther out, transients would pass for it
_POOLED = 0.1  # of the variance that all groups share is added, as one may have seen little drift
_STRETCHES, _SHORTEST = 8, 10  # a group's drift is seen in this many, of at least this many rows
# A drift has shown only part of its range, so it may go this many times as far. In a signal that
# tells no groups apart it has shown next to none: a random walk that lasts n times as long as the
# log goes √(6n) times its spread in it, which is 8 for n = 10.
_DRIFT, _IDLE_DRIFT = 3, 8
_VALLEY = 6  # chance makes a density dip about 3 times; regimes 8σ apart make it dip 12 times
_MOST_SPLITS = 4  # in a row, so a cluster has at most 16 groups


def enclose(data: Dataset, labels: Ints) -> Envelope:
    """Noise is left out, unless there is nothing else."""
    random = np.random.default_rng(0)
    samples = _samples(labels, random)
    require_memory(32.0 * len(samples) * data.dimensions**2, _("Use fewer columns or clusters."))
    origin, span = np.median(data.columns[:, samples[0][0]], axis=1), data.high - data.low
    size = np.where(span > 0, span, np.abs(origin) + (origin == 0))
    # Each level of a converter would be a group with no width, until it is spread over its step.
    steps = Sample(data.columns, _SAMPLE, random).steps if span.any() else span
    groups, weights = [], []
    for rows, weight in samples:
        points = data.columns[:, rows]
        points += steps[:, None] * random.uniform(-0.5, 0.5, points.shape)
        for group in _parts((points - origin[:, None]) / size[:, None], _MOST_SPLITS):
            groups.append(group)
            weights.append(weight)
    counts = np.array([group.shape[1] for group in groups])
    with single_threaded_blas():
        squares = counts @ np.array([group.var(axis=1) for group in groups])
        pooled = np.sqrt(squares / max(1, counts.sum() - len(groups)))
        # A signal that never varies may still be logged again in single precision.
        unit = np.where(pooled > 1e-12, pooled, 1e-6)
        groups = [group / unit[:, None] for group in groups]
        shares = counts * weights / (counts @ weights)
        # The share of each signal's variance that is within the groups.
        idleness = 1 / np.hstack(groups).var(axis=1).clip(1)
        slow = shares @ np.array([_drift(group).diagonal() for group in groups])
        wander = np.diag(slow * (_IDLE_DRIFT * idleness) ** 2)
        means, whitening = zip(*(_ellipsoid(group, wander) for group in groups), strict=True)
    return Envelope(origin, np.maximum(unit * size, 1e-300), np.array(means), np.array(whitening))


def _samples(labels: Ints, random: np.random.Generator) -> list[tuple[Ints, float]]:
    """Some rows of each cluster, in order, and how many of its rows each stands for."""
    order = labels.astype(np.int16).argsort(kind="stable")
    noise, *clusters = np.split(order, np.bincount(labels + 1).cumsum()[:-1])
    return [
        (np.sort(random.choice(rows, _SAMPLE, replace=False)), len(rows) / _SAMPLE)
        if len(rows) > _SAMPLE
        else (rows, 1.0)
        for rows in [rows for rows in clusters if len(rows)] or [noise]
    ]


def _parts(points: Floats, splits: int) -> Iterator[Floats]:
    """A cluster that holds several regimes is cut at the deepest valley along any axis."""
    count = points.shape[1]
    window = max(20, count // 50)
    if splits and count > 3 * window:
        ordered = np.sort(points, axis=1)
        # The width of `window` points in a row is the inverse of their density.
        widths = ordered[:, window:] - ordered[:, :-window]
        below = np.minimum.accumulate(widths, axis=1)[:, : -2 * window]
        above = np.minimum.accumulate(widths[:, ::-1], axis=1)[:, ::-1][:, 2 * window :]
        depths = widths[:, window:-window] / np.maximum(np.maximum(below, above), 1e-300)
        axis, place = np.unravel_index(depths.argmax(), depths.shape)
        if depths[axis, place] > _VALLEY:
            low, high = ordered[axis, [place + window, place + 2 * window]]
            lower = points[axis] <= (low + high) / 2
            if not lower.all():
                for part in (lower, ~lower):
                    yield from _parts(points[:, part], splits - 1)
                return
    yield points


def _drift(points: Floats) -> Floats:
    """The covariance of what changes slowly from row to row. Medians ignore the transients."""
    offsets = points - points.mean(axis=1, keepdims=True)
    stretches = np.array_split(offsets, min(_STRETCHES, 1 + len(offsets.T) // _SHORTEST), axis=1)
    slow = np.column_stack([np.median(part, axis=1) for part in stretches]) / len(stretches) ** 0.5
    # Noise moves the medians too, but then they hold only a small share of the variance.
    slow *= (np.vecdot(slow, slow) / (offsets.var(axis=1) + 1e-12)).clip(max=1)[:, None]
    covariance: Floats = slow @ slow.T
    return covariance


def _ellipsoid(points: Floats, wander: Floats) -> tuple[Floats, Floats]:
    """Its mean and whitening. The d x n points are in units of the spread within all groups."""
    dimensions, kept = len(points), points
    for _trimming in range(3):
        mean = kept.mean(axis=1)
        offsets = kept - mean[:, None]
        # Fewer points than axes show no shape, so the pooled spread counts for that many.
        weight = kept.shape[1] + dimensions
        pooled = (_POOLED + dimensions / weight) * np.eye(dimensions)
        covariance = offsets @ offsets.T / weight + pooled
        distances = np.linalg.norm(_whitening(covariance) @ (points - mean[:, None]), axis=0)
        kept = points[:, distances <= max(_reach(dimensions, _STRAY), np.median(distances))]
    heaviness = max(1.0, np.quantile(distances, 1 - _TAIL) / _reach(dimensions, _TAIL))
    covariance = heaviness**2 * covariance + _DRIFT**2 * _drift(points) + wander
    return mean, _whitening(covariance) / _reach(dimensions, _MISSED)


def _whitening(covariance: Floats) -> Floats:
    return np.linalg.inv(np.linalg.cholesky(covariance))


def _reach(dimensions: int, share: float) -> float:
    """The distance beyond which this share of a Gaussian lies (Wilson and Hilferty 1931)."""
    variance = 2 / (9 * dimensions)
    root = 1 - variance + NormalDist().inv_cdf(1 - share) * math.sqrt(variance)
    return math.sqrt(dimensions * root**3)
