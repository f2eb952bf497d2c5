"""The default start."""

from functools import partial

import numpy as np
import pytest
from fuzzy_formulas import blobs, missed
from numpy.testing import assert_allclose

import fuzzy_block
from fuzzy_block.clustering.fuzzy.points import Points
from fuzzy_block.clustering.fuzzy.search import Search
from fuzzy_block.models.norms import lifted

cluster = partial(fuzzy_block.cluster, scaling="none", fuzzifier=2)

GRID = np.mgrid[:7, :7].reshape(2, -1).T * 4.5
UNBALANCED = [[0, 0], [12, 3], [5, 14], [150, 0], [170, 20], [150, 40], [190, 0], [190, 40]]
HARD = {
    "grid": (GRID, 60),
    "unbalanced": (UNBALANCED, [2000] * 3 + [100] * 5),
    "few and far": ([[0, 0], [10, 0], [300, 300]], [50_000, 50_000, 10]),
    "8-D": (np.random.default_rng(0).uniform(-50, 50, (25, 8)), 20),
}


@pytest.mark.parametrize("name", HARD)
def test_no_cluster_is_missed_whatever_the_seed(name):
    true, sizes = HARD[name]
    points = blobs(true, sizes)
    for seed in range(8):
        assert missed(cluster(points, n_clusters=len(true), seed=seed).centers, true) == 0


def test_the_search_beats_random_starts():
    points = blobs(GRID, 20)
    settings = {"n_clusters": len(GRID)}
    plain = [cluster(points, init="random", seed=s, **settings).objective for s in range(5)]
    assert cluster(points, **settings).objective <= min(plain) + 1e-3


def test_hundreds_of_clusters_are_all_found_by_moving_many_at_once():
    true = np.mgrid[:20, :20].reshape(2, -1).T * 7
    assert missed(cluster(blobs(true, 15), n_clusters=len(true)).centers, true) == 0


@pytest.mark.parametrize("weight", [None, 3.0])
def test_the_sample_stands_for_the_points_and_has_the_rare_ones(weight):
    z = blobs([[0, 0], [8, 0], [0, 90]], [70_000, 29_990, 10]).T
    points = Points(lifted(z), weight and np.full(100_000, weight))
    search = Search(points, np.ones(2), 3, 2.0, np.random.default_rng(0), lambda _: None)
    sample = search.sampled().sample
    assert sample.count <= 2500
    assert (sample.z[1] > 50).sum() >= 5
    assert sample.total_weight == pytest.approx(points.total_weight, rel=0.05)
    assert_allclose(np.average(sample.z, 1, sample.weights), z.mean(axis=1), atol=0.25)
