from functools import partial

import fuzzy_formulas as naive
import numpy as np
import pytest
from fuzzy_formulas import SIX, blobs
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris

import fuzzy_block
from fuzzy_block import FuzzyBlockError
from fuzzy_block.models.norms import power

cluster = partial(fuzzy_block.cluster, scaling="none", fuzzifier=2)


def test_octaves_example():
    """Octave's fuzzy-logic-toolkit, docs/fcm.html, example 1."""
    result = fuzzy_block.cluster(SIX, n_clusters=2)
    assert_allclose(result.centers, [[4.2023, 11.2805], [12.2859, 5.3691]], atol=1e-3)
    assert result.objective == pytest.approx(28.757460, abs=1e-5)
    published = [0.965400, 0.939806, 0.888774, 0.020467, 0.033486, 0.031289]
    assert_allclose(result.memberships[:, 0], published, atol=1e-4)
    assert result.validity["partition_coefficient"] == pytest.approx(0.909483, abs=1e-5)
    assert result.validity["partition_entropy"] / np.log(2) == pytest.approx(0.267539, abs=1e-4)


def test_iris_as_in_r():
    """R's ppclust, the vignette of fcm()."""
    result = fuzzy_block.cluster(load_iris().data)
    published = [
        [5.003966, 3.414089, 1.482816, 0.2535463],
        [5.888932, 2.761069, 4.363952, 1.397315],
        [6.775011, 3.052382, 5.646782, 2.0535467],
    ]
    assert_allclose(result.centers, published, atol=1e-3)
    assert result.objective == pytest.approx(60.50571, abs=1e-4)


@given(
    st.integers(0, 999),
    st.sampled_from([12, 300, 20_000]),
    st.integers(1, 4),
    st.integers(2, 5),
    st.sampled_from([1.125, 1.2, 1.25, 1.5, 2, 2.7, 3]),
    st.integers(1, 4),
)
def test_a_random_start_follows_the_formulas(seed, count, dimensions, clusters, m, steps):
    points = np.random.default_rng(seed + 1).uniform(100, 110, (count, dimensions))
    u, history = naive.random_memberships(count, clusters, seed), []
    for _ in range(steps):
        centers, squared = naive.fcm_step(points, u, m)
        u = naive.memberships(squared, m)
        history.append((u**m * squared).sum())
    settings = {"fuzzifier": m, "max_iterations": steps, "tolerance": 1e-300, "seed": seed}
    result = cluster(points, n_clusters=clusters, init="random", **settings)
    order = np.lexsort(centers.T[::-1])
    assert_allclose(result.centers, centers[order], rtol=1e-9)
    assert_allclose(result.memberships, u[:, order], atol=1e-7)
    assert_allclose(result.history, history, rtol=1e-9)


@pytest.mark.parametrize("m", [1.3, 2, 4])
def test_centres_memberships_and_objective_agree(m):
    points = blobs([[0, 0], [4, 0], [2, 4]], 3000)
    result = cluster(points, fuzzifier=m)
    squared = cdist(points, result.centers, "sqeuclidean")
    assert_allclose(result.memberships, naive.memberships(squared, m), atol=1e-9)
    assert_allclose(result.centers, naive.means(points, result.memberships, m), atol=1e-3)
    assert result.objective == pytest.approx((result.memberships**m * squared).sum(), rel=1e-10)
    assert (np.diff(result.history) <= 1e-9).all()


def test_the_objective_rule_stops_at_the_first_small_change():
    result = cluster(SIX, n_clusters=2, init="random", tolerance=1e-3)
    changes = abs(np.diff(result.history))
    assert changes[-1] < 1e-3 <= changes[:-1].min()


def test_the_partition_rule_stops_at_the_first_small_change():
    points = blobs([[0, 0], [3, 0]], 400)
    settings = {"initial_centers": [[0, 1], [1, 0]], "stop_rule": "partition", "tolerance": 1e-3}
    steps = cluster(points, **settings).iterations
    u = [cluster(points, max_iterations=steps - k, **settings).memberships for k in range(3)]
    assert np.linalg.norm(u[0] - u[1]) < 1e-3 <= np.linalg.norm(u[1] - u[2])


@pytest.mark.parametrize("scale", [1e-200, 1e-6, 1, 1e9])
def test_slow_first_steps_do_not_count_in_any_units(scale):
    true = [[0, 0], [10, 0]]
    result = cluster(blobs(true, 100_000) * scale, n_clusters=2, init="random", tolerance=1e-3)
    assert result.converged
    assert_allclose(result.centers / scale, true, atol=0.05)


@pytest.mark.parametrize("m", [1.0001, 2, 500])
def test_a_point_on_a_centre_belongs_wholly_to_it(m):
    result = cluster(SIX + 1.7e9, n_clusters=2, fuzzifier=m)
    assert_array_equal(result.predict(result.centers), np.eye(2))
    assert_array_equal(cluster(SIX, n_clusters=6, fuzzifier=m).memberships, np.eye(6))


def test_coinciding_centres_share_a_point_equally():
    points = [[0, 0], [0, 0], [9, 9], [9, 10]]
    result = cluster(points, initial_centers=[[0, 0], [0, 0], [9, 9]])
    assert_allclose(result.predict(result.centers[0]), [[0.5, 0.5, 0]])
    assert "coincide (1, 2)" in result.notes[0]


def test_close_clusters_far_from_the_rest_keep_their_digits():
    true = np.array([[0, 0], [10, 0], [1e9, 0], [1e9 + 10, 0]])
    points = blobs(true, 2000)
    result = cluster(points, n_clusters=4)
    assert_allclose(result.centers, true, rtol=0, atol=0.1)
    expected = naive.memberships(cdist(points, result.centers, "sqeuclidean"), 2)
    assert_allclose(result.memberships, expected, atol=1e-6)


def test_initial_centres_keep_their_order():
    result = cluster(SIX, initial_centers="[12 5; 4 11]")
    assert_allclose(result.centers, [[12.2859, 5.3691], [4.2023, 11.2805]], atol=1e-3)


def test_manhattan_centres_minimise_the_weighted_distances():
    points = blobs([[0, 0], [6, 6]], 41)
    result = cluster(points, n_clusters=2, metric="manhattan", tolerance=1e-12)
    distances = cdist(points, result.centers, "cityblock")
    weights = result.memberships**2
    assert result.objective == pytest.approx((weights * distances).sum())
    for axis, values in enumerate(points.T):
        costs = abs(values[:, None] - values) @ weights
        assert_allclose(result.centers[:, axis], values[costs.argmin(axis=0)])
    assert_allclose(cluster(SIX, n_clusters=1, metric="manhattan").centers, [np.median(SIX, 0)])


@given(st.integers(3, 400), st.integers(1, 3))
def test_a_manhattan_step_takes_the_weighted_medians(count, clusters):
    points = np.random.default_rng(count).normal(size=(count, 2))
    starts = points[:clusters] + 0.01
    result = cluster(points, metric="manhattan", initial_centers=starts, max_iterations=1)
    weights = naive.memberships(cdist(points, starts, "cityblock"), 2) ** 2
    medians = [np.quantile(points, 0.5, 0, method="inverted_cdf", weights=w) for w in weights.T]
    assert_allclose(result.centers, medians if clusters > 1 else [np.median(points, axis=0)])


def test_scaled_objective_is_that_of_the_scaled_points():
    scaled = (SIX - SIX.mean(axis=0)) / SIX.std(axis=0, ddof=1)
    expected = cluster(scaled, n_clusters=2).objective
    assert cluster(SIX, n_clusters=2, scaling="zscore").objective == pytest.approx(expected)


@pytest.mark.parametrize("init", ["search", "random"])
def test_centres_that_all_coincide_are_refused(init):
    points = np.random.default_rng(0).normal(size=(500, 30))
    with pytest.raises(FuzzyBlockError, match=r"fuzzifier.*lower"):
        cluster(points, init=init)


def test_no_more_clusters_than_distinct_points():
    points = np.r_[np.zeros((50_000, 2)), [[1, 0], [0, 1]]]
    assert_allclose(cluster(points).centers, [[0, 0], [0, 1], [1, 0]], atol=1e-12)
    with pytest.raises(FuzzyBlockError, match=r"n_clusters: 4 .* distinct .* 3"):
        cluster(points, n_clusters=4)


@pytest.mark.parametrize("exponent", [0.5, 2, 3, 4, 8, 32, 64])
def test_powers_by_squaring_are_numpys(exponent):
    x = np.r_[0, 1, np.random.default_rng(0).random(100)]
    assert_allclose(power(x, exponent, np.empty_like(x)), x**exponent, rtol=1e-14)


def test_among_many_points_the_partition_rule_stops_within_a_step_of_the_first_small_change():
    points = blobs([[0, 0], [3, 0]], 60_000)
    settings = {"initial_centers": [[0, 1], [1, 0]], "stop_rule": "partition", "tolerance": 1e-2}
    steps = cluster(points, **settings).iterations
    u = [cluster(points, max_iterations=steps - k, **settings).memberships for k in range(3)]
    assert np.linalg.norm(u[0] - u[1]) < 1e-2 <= np.linalg.norm(u[1] - u[2])
