"""DBSCAN against the C++ `dbscan` package and scikit-learn.

From three dimensions up, `dbscan` 1.0 misses some core points, so there only scikit-learn's
answer is compared.
"""

from collections.abc import Iterator
from functools import partial

import dbscan
import numpy as np
from sklearn.cluster import DBSCAN

from benchmarks.measure import Row, best_time, largest_job
from benchmarks.samples import blobs, skewed
from benchmarks.subtractive import tenfold_rows
from fuzzy_block import cluster
from fuzzy_block.common.arrays import Floats, Ints


def ours(points: Floats, radius: float | str) -> Ints:
    return cluster(points, algorithm="dbscan", radius=radius).labels


def same(labels: Ints, theirs: Ints, core: Ints) -> bool:
    """The same noise, and the same groups of core points."""
    pairs = np.unique(labels[core] * (theirs.max() + 1) + theirs[core])
    return np.array_equal(labels < 0, theirs < 0) and len(pairs) - 1 == labels.max() == theirs.max()


def rows() -> Iterator[Row]:
    cases = (
        ("200k x 2", blobs(200_000), (0.1, 2), 2),
        ("1M x 2", blobs(10**6), (0.06, 2), 2),
        ("1M x 2, skewed", skewed(10**6), (100,), 2),
        ("1M x 2, duplicates", blobs(10**6).round(1), (0.15,), 2),
        ("200k x 3", blobs(200_000, dimensions=3), (0.3, 2), 2),
        ("1M x 3", blobs(10**6, dimensions=3), (0.2, 2), 2),
        ("100k x 6", blobs(100_000, dimensions=6), (1.2, 3), 1),
    )
    # Ours go first: once `dbscan` has run, its idle threads take a share of the processor.
    yield Row("DBSCAN, 1M x 2, radius auto", best_time(partial(ours, cases[1][1], "auto"), 2)[0])
    yield from tenfold_rows("DBSCAN, radius auto", 10, 16, "dbscan")
    yield from largest_job("DBSCAN", algorithm="dbscan", radius=0.1)
    runs = {
        (name, radius): best_time(partial(ours, points, radius))
        for name, points, radii, _target in cases
        for radius in radii
    }
    for name, points, radii, target in cases:
        for radius in radii:
            work = f"DBSCAN, {name}, radius {radius}"
            time, labels = runs[name, radius]
            theirs, (found, core) = best_time(partial(dbscan.DBSCAN, points, radius, 5))
            agrees = same(labels, found, np.flatnonzero(core)) if points.shape[1] == 2 else None
            yield Row(work, time, "dbscan", theirs, target, agrees=agrees)
            if len(points) <= 200_000 and radius == radii[0]:  # it stores every neighbourhood
                theirs, peer = best_time(partial(DBSCAN(radius, n_jobs=-1).fit, points), 1)
                agrees = same(labels, peer.labels_, peer.core_sample_indices_)
                yield Row(work, time, "scikit-learn", theirs, 1, agrees=agrees)
