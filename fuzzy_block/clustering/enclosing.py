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
_VALLEY = 6  # chance makes a density dip about 3 times; regimes 8σ apart make it dip 12 times
_MOST_SPLITS = 4  # in a row, so a cluster has at most 16 groups


def enclose(data: Dataset, labels: Ints) -> Envelope:
    """Noise is left out, unless there is nothing else."""
    random = np.random.default_rng(0)
    clusters = [data.columns[:, rows] for rows in _samples(labels, random)]
    require_memory(32.0 * len(clusters) * data.dimensions**2, _("Use fewer columns or clusters."))
    origin = np.median(clusters[0], axis=1)
    span = data.high - data.low
    size = np.where(span > 0, span, np.abs(origin) + (origin == 0))
    # Each level of a converter would be a group with no width, until it is spread over its step.
    steps = Sample(data.columns, _SAMPLE, random).steps if span.any() else span
    clusters = [
        (points - origin[:, None] + steps[:, None] * random.uniform(-0.5, 0.5, points.shape))
        / size[:, None]
        for points in clusters
    ]
    with single_threaded_blas():
        groups = [group for points in clusters for group in _groups(points, _MOST_SPLITS)]
        counts = np.array([group.shape[1] for group in groups])
        squares = counts @ np.array([group.var(axis=1) for group in groups])
        pooled = np.sqrt(squares / max(1, counts.sum() - len(groups)))
        # A signal that never varies may still be logged again in single precision.
        unit = np.where(pooled > 1e-12, pooled, 1e-6)
        means, whitening = zip(*(_ellipsoid(g / unit[:, None]) for g in groups), strict=True)
    return Envelope(origin, np.maximum(unit * size, 1e-300), np.array(means), np.array(whitening))


def _samples(labels: Ints, random: np.random.Generator) -> list[Ints]:
    order = labels.astype(np.int16).argsort(kind="stable")
    noise, *clusters = np.split(order, np.bincount(labels + 1).cumsum()[:-1])
    return [
        random.choice(rows, _SAMPLE, replace=False) if len(rows) > _SAMPLE else rows
        for rows in [rows for rows in clusters if len(rows)] or [noise]
    ]


def _groups(points: Floats, splits: int) -> Iterator[Floats]:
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
                    yield from _groups(points[:, part], splits - 1)
                return
    yield points


def _ellipsoid(points: Floats) -> tuple[Floats, Floats]:
    """The mean and whitening of d x n points, in units of the spread pooled over all groups."""
    dimensions, kept = len(points), points
    for _trimming in range(3):
        mean = kept.mean(axis=1)
        offsets = kept - mean[:, None]
        # Fewer points than axes show no shape, so the pooled spread counts for that many.
        weight = kept.shape[1] + dimensions
        pooled = (_POOLED + dimensions / weight) * np.eye(dimensions)
        whitening = np.linalg.inv(np.linalg.cholesky(offsets @ offsets.T / weight + pooled))
        distances = np.linalg.norm(whitening @ (points - mean[:, None]), axis=0)
        kept = points[:, distances <= max(_reach(dimensions, _STRAY), np.median(distances))]
    heaviness = max(1.0, np.quantile(distances, 1 - _TAIL) / _reach(dimensions, _TAIL))
    return mean, np.tril(whitening) / (heaviness * _reach(dimensions, _MISSED))


def _reach(dimensions: int, share: float) -> float:
    """The distance beyond which this share of a Gaussian lies (Wilson and Hilferty 1931)."""
    variance = 2 / (9 * dimensions)
    root = 1 - variance + NormalDist().inv_cdf(1 - share) * math.sqrt(variance)
    return math.sqrt(dimensions * root**3)
