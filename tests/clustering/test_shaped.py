"""Gustafson-Kessel and Gath-Geva."""

import fuzzy_formulas as naive
import numpy as np
import pytest
from fuzzy_formulas import blobs
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from fuzzy_block import FuzzyBlockError, cluster
from fuzzy_block.clustering.fuzzy import shapes as shape_search
from fuzzy_block.clustering.fuzzy.points import Points
from fuzzy_block.clustering.fuzzy.search import Search
from fuzzy_block.models.norms import lifted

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
    settings = {"fuzzifier": m, "max_iterations": steps, "seed": seed, "scaling": "none"}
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
    result = cluster(points, algorithm="gath_geva", max_iterations=500, scaling="none", **settings)
    u, centers, shapes = result.memberships, result.centers, result.covariances
    assert_allclose(centers, naive.means(points, u, 1), atol=1e-5)
    assert_allclose(shapes, naive.covariances(points, u, 1), rtol=1e-5)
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


@pytest.mark.parametrize("algorithm", ["fcm", "gustafson_kessel", "gath_geva"])
@pytest.mark.parametrize("value", [9.9e37, -1.1e55, 7.7e98])
@pytest.mark.parametrize("place", [np.s_[5], np.s_[:7], np.s_[[5, 400], 1]])
def test_an_overload_value_moves_no_other_centre(algorithm, value, place):
    true = [[0, 0], [5, 9], [10, 0]]
    points = blobs(true, 300, 0.7)
    points[place] = value
    settings = {"n_clusters": 4, "scaling": "none", "fuzzifier": 2}
    centers = cluster(points, algorithm=algorithm, **settings).centers
    assert_allclose(centers[abs(centers[:, 1]) < 100], true, atol=0.2)


def mixture(seed):
    """Overlapping Gaussians of unequal size, shape and spread."""
    random = np.random.default_rng(seed)
    count, d = random.integers(2, 6, 2)
    sizes = random.integers(60, 500, count)
    groups = [
        random.normal(size=(size, d)) @ random.normal(size=(d, d)) + 3 * random.normal(size=d)
        for size in sizes
    ]
    return np.vstack(groups), np.repeat(np.arange(count), sizes)


@pytest.mark.parametrize("case", [load_iris(return_X_y=True), *map(mixture, range(6))])
def test_gath_geva_is_as_right_as_a_gaussian_mixture(case):
    points, labels = case
    count = len(set(labels))
    peer = GaussianMixture(count, n_init=3, random_state=0).fit_predict(points)
    result = cluster(points, algorithm="gath_geva", n_clusters=count)
    assert adjusted_rand_score(labels, result.labels) > adjusted_rand_score(labels, peer) - 0.05
    assert result.converged


def test_gath_geva_keeps_two_equal_clusters_that_overlap():
    true = [[0, 0], [2, 0]]
    result = cluster(blobs(true, 10_000), algorithm="gath_geva", n_clusters=2, scaling="none")
    assert result.converged
    assert_allclose(result.centers, true, atol=0.2)


@shaped
@pytest.mark.parametrize("columns", [12, 60])
def test_unequal_clusters_in_many_columns(algorithm, columns):
    sizes, true = [1500, 600, 300, 150, 100], np.random.default_rng(0).uniform(0, 20, (5, columns))
    result = cluster(blobs(true, sizes), algorithm=algorithm, n_clusters=5)
    assert adjusted_rand_score(np.repeat(range(5), sizes), result.labels) > 0.99


@shaped
def test_too_many_columns_are_refused_before_any_step(algorithm):
    points, stages = blobs(np.eye(3, 151) * 30, 20), []
    with pytest.raises(FuzzyBlockError, match=r"algorithm: .* 150 columns.* 151"):
        cluster(points, algorithm=algorithm, progress=lambda stage, _: stages.append(stage))
    assert not {"Searching for a start", "Iterating"} & set(stages)


@shaped
@pytest.mark.parametrize("seed", range(3))
def test_drifting_quantised_and_constant_columns_do_not_take_the_regimes_place(algorithm, seed):
    random, labels = (
        np.random.default_rng(seed),
        np.repeat([0, 1, 2, 1, 0], [500, 300, 150, 200, 400]),
    )
    noise, rows = random.normal(size=(4, len(labels))), np.arange(len(labels))
    columns = [9 * labels + noise[0], np.sin(rows / 40) + noise[1] / 3, noise[2].round(), noise[3]]
    points = np.column_stack([*columns, 0 * rows]) * 10 ** random.uniform(-3, 3, 5)
    assert adjusted_rand_score(labels, cluster(points, algorithm=algorithm).labels) > 0.97


@shaped
@pytest.mark.parametrize(("gap", "searched"), [(4, True), (6.5, False)])
def test_round_clusters_that_lie_apart_end_the_search(algorithm, gap, searched, monkeypatch):
    calls = []
    monkeypatch.setattr(shape_search, "_rivals", lambda search: calls.append(search) or [])
    cluster(blobs([[0, 0], [gap, 0]], 1000), algorithm=algorithm, n_clusters=2)
    assert bool(calls) == searched


def counted_cases():
    random = np.random.default_rng(0)
    x, noise = random.uniform(0, 4, 600), random.normal(size=(600, 2))
    yield np.c_[x, np.interp(x, range(5), [0, 3, 1, 1.5, -2]) + noise[:, 0] / 20], 4
    yield np.c_[x, (x - 2) * np.tile([1, -1], 300) + noise[:, 0] / 20], 2
    yield from ((bars(count, 0)[0], count) for count in (2, 3, 5))
    yield from ((points, 1) for points in (noise, noise.round(), np.c_[x, 2 * x], x[:, None]))
    yield from ((draw(size=(600, 2)), 1) for draw in (random.uniform, random.exponential))


@pytest.mark.parametrize(("points", "count"), list(counted_cases()))
def test_lines_that_meet_or_cross_are_counted_and_one_cloud_is_not_cut(points, count):
    sample, stretch = Points(lifted(points.T)), np.ones(points.shape[1])
    search = Search(sample, stretch, 20, 2.0, np.random.default_rng(0), lambda _: None)
    assert shape_search.count_shapes(search) == count
