"""Gustafson-Kessel and Gath-Geva."""

import fuzzy_formulas as naive
import numpy as np
import pytest
from fuzzy_formulas import blobs
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score

from fuzzy_block import cluster

shaped = pytest.mark.parametrize("algorithm", ["gustafson_kessel", "gath_geva"])


def bars(count, seed, length=40, angle=0.6):
    random, labels = np.random.default_rng(seed), np.repeat(np.arange(count), 120)
    along = random.uniform(-length / 2, length / 2, len(labels))
    across = 2 * labels + random.normal(0, 0.2, len(labels))
    turned = (along + 1j * across) * np.exp(1j * angle)
    return np.c_[turned.real, turned.imag], labels


@given(st.integers(0, 999), st.integers(2, 4), st.sampled_from([1.5, 2, 2.5]), st.integers(1, 5))
def test_gustafson_kessel_follows_the_formulas(seed, dimensions, m, steps):
    units = 10.0 ** np.arange(dimensions)
    points = np.random.default_rng(seed + 1).uniform(5, 6, (80, dimensions)) * units
    u = naive.random_memberships(80, 3, seed)
    for _ in range(steps):
        shapes = naive.covariances(points, u, m)
        centers, squared = naive.gustafson_kessel_step(points, u, m)
        u = naive.memberships(squared, m)
    settings = {"fuzzifier": m, "max_iterations": steps, "seed": seed}
    result = cluster(points, algorithm="gustafson_kessel", init="random", **settings)
    order = centers[:, 0].argsort()
    assert_allclose(result.centers, centers[order], rtol=1e-9)
    assert_allclose(result.covariances, shapes[order], rtol=1e-6)
    assert_allclose(result.memberships, u[:, order], atol=1e-8)
    assert result.objective == pytest.approx((u**m * squared).sum(), rel=1e-9)


@pytest.mark.parametrize("init", ["search", "random"])
@pytest.mark.parametrize("m", [1.6, 2])
def test_gath_geva_ends_on_a_fixed_point_of_its_formulas(init, m):
    points = np.r_[blobs([[0, 0]], 300, 1.5), blobs([[6, 1]], 100, 0.7, seed=1)] * [1, 50]
    settings = {"n_clusters": 2, "init": init, "fuzzifier": m, "tolerance": 1e-8}
    result = cluster(points, algorithm="gath_geva", max_iterations=500, **settings)
    u, centers, shapes = result.memberships, result.centers, result.covariances
    assert_allclose(centers, naive.means(points, u, m), atol=1e-5)
    offsets = points[:, None] - centers
    assert_allclose(shapes, np.einsum("nc,ncd,nce->cde", u / u.sum(0), offsets, offsets), rtol=1e-5)
    priors = u.mean(axis=0)
    exponents = np.exp(naive.mahalanobis(points, centers, shapes) / 2)
    squared = np.sqrt(np.linalg.det(shapes)) / priors * exponents
    assert_allclose(u, naive.memberships(squared, m), atol=1e-6)
    densities = [
        multivariate_normal(c, f).pdf(points) for c, f in zip(centers, shapes, strict=True)
    ]
    assert result.objective == pytest.approx(-np.log(priors @ densities).sum())


@shaped
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("count", [2, 5])
def test_long_parallel_bars_are_separated_in_any_units(algorithm, count, seed):
    points, labels = bars(count, seed)
    result = cluster(points * [1e8, 1e-4], algorithm=algorithm, n_clusters=count, seed=seed)
    assert adjusted_rand_score(labels, result.labels) == 1


@shaped
@pytest.mark.parametrize("seed", range(4))
def test_the_arms_of_a_cross_are_separated_though_they_share_a_centre(algorithm, seed):
    arm = np.c_[np.linspace(1, 10, 10), 0.3 * np.sin(np.arange(10) * 2)]
    points = np.r_[arm, -arm, arm[:, ::-1], -arm[:, ::-1]]
    result = cluster(points, algorithm=algorithm, n_clusters=2, seed=seed)
    assert adjusted_rand_score(np.repeat([0, 1], 20), result.labels) == 1
    assert result.notes == []


@shaped
def test_the_levels_of_a_quantised_signal_are_not_clusters(algorithm):
    true = [[0, 1], [10, 1], [20, 1]]
    points = blobs(true, 100, [1, 0.6])
    points[:, 1] = points[:, 1].round().clip(0, 2)
    assert_allclose(cluster(points, algorithm=algorithm).centers, true, atol=0.5)


def test_gath_geva_finds_small_clusters_beside_a_large_one():
    small = [[11, -2], [11, 2]]
    points = np.r_[blobs([[0, 0]], 1000, 3), blobs(small, 60, 0.3)]
    assert naive.missed(cluster(points, algorithm="gath_geva").centers, [[0, 0], *small]) == 0


@shaped
@pytest.mark.parametrize("init", ["search", "random"])
@given(st.lists(st.tuples(*[st.integers(-2, 2)] * 2), min_size=1, max_size=9), st.integers(1, 4))
def test_collinear_points_duplicates_and_tiny_clusters_stay_finite(algorithm, init, points, count):
    count = min(count, len(set(points)))
    result = cluster(points, algorithm=algorithm, n_clusters=count, init=init, max_iterations=20)
    assert np.isfinite([*result.centers.flat, *result.covariances.flat, result.objective]).all()
    assert_allclose(result.memberships.sum(axis=1), 1)


@pytest.mark.parametrize("algorithm", ["gustafson_kessel", "gath_geva"])
def test_an_instruments_overload_value_moves_no_other_centre(algorithm):
    true = [[0, 0], [5, 9], [10, 0]]
    points = blobs(true, 300, 0.7)
    points[[5, 400], 1] = 9.9e37
    centers = cluster(points, algorithm=algorithm, n_clusters=4).centers
    assert_allclose(centers[centers[:, 1] < 100], true, atol=0.2)
