"""Subtractive clustering against the direct formula, summed in blocks."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.measure import Row, best_time, largest_job
from benchmarks.samples import blobs, skewed
from fuzzy_block import cluster
from fuzzy_block.common.arrays import Floats


def ours(points: Floats, influence_range: str | float = "50%") -> Floats:
    return cluster(points, algorithm="subtractive", influence_range=influence_range).centers


def direct(points: Floats, share: float) -> Floats:
    points = points[np.lexsort(points.T[::-1])]
    z = points / (share * np.ptp(points, axis=0))
    blocks = np.array_split(z, len(z) // 8)  # small enough to stay in the cache
    potential = np.concatenate([np.exp(-4 * cdist(b, z, "sqeuclidean")).sum(1) for b in blocks])
    first, centers = potential.max(), []
    while True:
        best = np.argmax(potential >= potential.max() - 1e-10 * first)
        ratio = potential[best] / first
        if ratio < 0.15:
            return points[centers]
        if ratio > 0.5 or ratio + cdist(z[[best]], z[centers]).min() >= 1:
            centers.append(best)
            potential -= potential[best] * np.exp(-4 * ((z - z[best]) ** 2).sum(1) / 1.25**2)
        else:
            potential[best] = 0


def idle_columns(count: int, dimensions: int) -> Floats:
    """Four regimes that three columns tell apart; the other columns are noise."""
    points = np.random.default_rng(0).normal(size=(count, dimensions))
    points[:, :3] += 10 * np.eye(4, 3)[np.arange(count) % 4]
    return points


def tenfold_rows(name: str, columns: int, most: float, algorithm: str) -> Iterator[Row]:
    """With default settings, 100k rows should take at most `most` times as long as 10k."""
    for kind, make in (("blobs", blobs), ("mostly idle columns", idle_columns)):
        small, large = (
            best_time(partial(cluster, make(count, dimensions=columns), algorithm=algorithm), 2)[0]
            for count in (10_000, 100_000)
        )
        work = f"{name}, 100k x {columns}, {kind}"
        yield Row(work, large, f"{most} times our 10k", most * small, 1)


def rows() -> Iterator[Row]:
    direct_times = []
    for name, points, share, target in (
        ("20k x 2", blobs(20_000), 0.5, 50),
        ("20k x 2", blobs(20_000), 0.1, 50),
        ("20k x 2, skewed", skewed(20_000), 0.02, 50),
        ("20k x 3", blobs(20_000, dimensions=3), 0.5, None),
        ("20k x 6", blobs(20_000, dimensions=6), 0.5, None),
        ("30k x 8, mostly idle columns", idle_columns(30_000, 8), 0.5, None),
    ):
        theirs, expected = best_time(partial(direct, points, share), 1)
        time, found = best_time(partial(ours, points, f"{share:.0%}"))
        work, agrees = f"Subtractive, {name}, range {share:.0%}", np.array_equal(found, expected)
        yield Row(work, time, "direct sum", theirs, target, agrees=agrees)
        direct_times.append(theirs)

    million = blobs(10**6)
    for name, points, influence_range, target in (
        ("range 50%", million, "50%", 1),
        ("range 2%", million, "2%", 1),
        ("skewed, range 0.1%", skewed(10**6), "0.1%", 1),
        ("duplicates", million.round(), "50%", 1),
        ("far outlier", np.r_[million, [[1e12, 1e12]]], 3.0, 1),
        ("grid of ties, range 10%", np.indices((1000, 1000)).reshape(2, -1).T * 0.1, "10%", 1),
    ):
        time = best_time(partial(ours, points, influence_range), 2)[0]
        yield Row(
            f"Subtractive, 1M x 2, {name}", time, "direct sum on 20k", direct_times[0], target
        )

    yield from tenfold_rows("Subtractive", 8, 30, "subtractive")
    yield Row("Subtractive, 1M x 8", best_time(partial(ours, blobs(10**6, dimensions=8)), 1)[0])
    yield Row("Subtractive, 1M x 3", best_time(partial(ours, blobs(10**6, dimensions=3)), 1)[0])
    yield from largest_job("Subtractive", algorithm="subtractive")
