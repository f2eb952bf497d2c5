"""Fuzzy C-means against scikit-fuzzy and tribble-clustering, and the other iterative algorithms."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import skfuzzy
from scipy.spatial.distance import cdist
from sklearn.mixture import GaussianMixture
from tribbleclustering.cfcm import fuzzy_c_means

from benchmarks.measure import Row, best_time, largest_job
from benchmarks.samples import blobs
from fuzzy_block import Result, cluster
from fuzzy_block.common.arrays import Floats

CLUSTERS = 10
MILLION = 1_000_000
PLAIN: dict[str, Any] = {"scaling": "none", "fuzzifier": 2}


def our_steps(points: Floats, steps: int, **settings: Any) -> Floats:
    start = points[:CLUSTERS]
    result = cluster(points, initial_centers=start, max_iterations=steps, **(PLAIN | settings))
    assert result.iterations == steps
    return result.centers


def tribble_steps(points: Floats, steps: int, fuzzifier: float) -> Floats:
    start = points[:CLUSTERS].copy()
    return fuzzy_c_means(points, CLUSTERS, fuzzifier, initial_guess=start, max_iter=steps)[0]


def skfuzzy_steps(points: Floats, steps: int, fuzzifier: float) -> Floats:
    odds = np.maximum(cdist(points[:CLUSTERS], points), 1e-30) ** (-2 / (fuzzifier - 1))
    return skfuzzy.cmeans(points.T, CLUSTERS, fuzzifier, 0, steps, init=odds / odds.sum(axis=0))[0]


def step_time(run: Callable[[int], Floats], extra: int, repeats: int) -> tuple[float, Floats]:
    """The time of `extra` more steps, so that set-up does not count; the centres after one."""
    short, centers = best_time(partial(run, 1), repeats)
    return (best_time(partial(run, 1 + extra), repeats)[0] - short) / extra, centers


def step_row(work: str, points: Floats, fuzzifier: float, target: float) -> Row:
    ours, centers = step_time(partial(our_steps, points, fuzzifier=fuzzifier), 10, 5)
    peers = {
        "tribble-clustering": step_time(partial(tribble_steps, points, fuzzifier=fuzzifier), 8, 3),
        "scikit-fuzzy": step_time(partial(skfuzzy_steps, points, fuzzifier=fuzzifier), 4, 2),
    }
    agrees = all(np.allclose(centers, theirs, atol=1e-8) for _, theirs in peers.values())
    fastest = min(peers, key=lambda name: peers[name][0])
    return Row(work, ours, fastest, peers[fastest][0], target, agrees=agrees)


def objective(points: Floats, centers: Floats) -> float:
    return float((1 / (1 / cdist(points, centers, "sqeuclidean")).sum(axis=1)).sum())


def default_row(count: int, sets: int, target: float) -> Row:
    """Total over several data sets, since a peer's time depends on the luck of its start."""
    ours, peers, agrees = 0.0, {"tribble-clustering": 0.0, "scikit-fuzzy": 0.0}, True
    for seed in range(sets):
        points = blobs(count, seed=seed)
        seconds, result = best_time(partial(with_memberships, points))
        ours += seconds
        runs = {
            "tribble-clustering": partial(
                fuzzy_c_means, points, CLUSTERS, random_state=np.random.default_rng(seed)
            ),
            # scikit-fuzzy has no defaults; these are the settings of its own example.
            "scikit-fuzzy": partial(skfuzzy.cmeans, points.T, CLUSTERS, 2, 0.005, 1000, seed=seed),
        }
        if count > 100_000:  # its step is the slower one, and a run would take minutes
            del runs["scikit-fuzzy"]
            peers.pop("scikit-fuzzy", None)
        for name, run in runs.items():
            seconds, answer = best_time(run, 1)
            peers[name] += seconds
            agrees &= objective(points, result.centers) <= objective(points, answer[0]) * (1 + 1e-6)
    fastest = min(peers, key=lambda name: peers[name])
    work = f"FCM with defaults, to centres and U, {count:,} x 2 (mean of {sets} sets)"
    return Row(work, ours / sets, fastest, peers[fastest] / sets, target, agrees=agrees)


def with_memberships(points: Floats) -> Result:
    result = cluster(points, n_clusters=CLUSTERS)
    assert len(result.memberships) == len(points)
    return result


def mixture_row(points: Floats) -> Row:
    """The peer stops much sooner, so "same" means that our likelihood is no lower."""
    ours, result = best_time(partial(cluster, points, algorithm="gath_geva", n_clusters=CLUSTERS))
    theirs, peer = best_time(partial(GaussianMixture(CLUSTERS, random_state=0).fit, points), 1)
    loss = result.objective / len(points) + np.log(result.scales).sum()
    work, agrees = f"Gath-Geva, {len(points):,} x 2", bool(loss <= -peer.score(points) + 1e-6)
    return Row(work, ours, "GaussianMixture", theirs, 2, agrees=agrees)


def mixture_count_row(points: Floats) -> Row:
    def least_bic() -> int:
        return min(range(2, 21), key=lambda count: fitted(count).bic(points))

    def fitted(count: int) -> GaussianMixture:
        return GaussianMixture(count, random_state=0).fit(points)

    ours, result = best_time(partial(cluster, points, algorithm="gath_geva", n_clusters="auto"))
    theirs, count = best_time(least_bic, 1)
    work = f"Gath-Geva, automatic count, {len(points):,} x {points.shape[1]}"
    against = "GaussianMixture, BIC from 2 to 20"
    return Row(work, ours, against, theirs, 2, agrees=result.n_clusters == count)


def rows() -> Iterator[Row]:
    points = blobs(MILLION)
    fcm = step_row("FCM step, 1M x 2, C = 10, m = 2", points, 2, 12)
    yield fcm
    yield step_row("FCM step, m = 1.7", points, 1.7, 4)
    yield step_row("FCM step, m = 1.25", points, 1.25, 6)
    yield step_row("FCM step, 12 columns", blobs(MILLION, dimensions=12), 2, 6)
    overlapping = blobs(100_000, dimensions=12) % 20  # or the run would stop before it is timed
    yield step_row("FCM step, 100,000 x 12", overlapping, 2, 6)
    step, _ = step_time(partial(our_steps, points, algorithm="gustafson_kessel"), 10, 5)
    yield Row("Gustafson-Kessel step, 1M x 2", step, "our FCM step", fcm.ours, 1 / 3)
    yield mixture_row(points)
    yield mixture_count_row(blobs(10_000, 6, 8))
    yield default_row(500_000, 4, 30)
    yield default_row(2 * MILLION, 1, 30)
    yield default_row(5000, 10, 2)
    yield from largest_job("FCM with defaults", n_clusters=CLUSTERS)
