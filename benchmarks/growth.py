"""Awkward jobs at two sizes. Ten times the points should cost about ten times the time, or less."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.measure import Row, best_time
from benchmarks.samples import blobs, skewed
from fuzzy_block import cluster
from fuzzy_block.common.arrays import Floats

ten = partial(cluster, n_clusters=10)
_FITTED = ten(blobs(5000))

JOBS: dict[str, tuple[Callable[[int], Floats], Callable[[Floats], object]]] = {
    "FCM, skewed data": (skewed, ten),
    "FCM, heavy duplicates": (lambda count: blobs(count).round(), ten),
    "FCM, a far outlier": (lambda count: np.r_[blobs(count, 9), [[1e9, 1e9]]], ten),
    "FCM, 100 clusters": (partial(blobs, clusters=100), partial(cluster, n_clusters=100)),
    'FCM, n_clusters="auto"': (blobs, partial(cluster, n_clusters="auto")),
    "FCM, Manhattan": (blobs, partial(ten, metric="manhattan")),
    "FCM with validity and notes": (blobs, lambda p: ((r := ten(p)).validity, r.notes)),
    "Gustafson-Kessel": (blobs, partial(ten, algorithm="gustafson_kessel")),
    "Gath-Geva": (blobs, partial(ten, algorithm="gath_geva")),
    "predict": (blobs, _FITTED.predict),
}


def rows() -> Iterator[Row]:
    for name, (make, job) in JOBS.items():
        small, large = (best_time(partial(job, make(count)), 1)[0] for count in (10**5, 10**6))
        yield Row(f"{name}, 1M x 2", large, "ten times our 100k", 10 * small)
    grid = 10.0 * np.mgrid[:40, :50].reshape(2, -1).T
    points = np.repeat(grid, 20, axis=0) + np.random.default_rng(0).normal(size=(40_000, 2))
    seconds, result = best_time(partial(cluster, points, n_clusters=len(grid)), 1)
    found = len(np.unique(np.round(result.centers / 10) + 0, axis=0))
    yield Row("FCM, 2,000 clusters, 40,000 x 2", seconds, agrees=found == len(grid))
