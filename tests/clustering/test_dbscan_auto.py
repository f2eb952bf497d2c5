"""radius="auto" on generated data whose groups are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy.signal import lfilter
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from fuzzy_block import FuzzyClusteringBlock, cluster
from fuzzy_block.clustering.dbscan.sample import Reachability, distance_matrix, local_dimension


def dbscan(points, **settings):
    return cluster(points, algorithm="dbscan", **settings)


def blobs(centers, sizes, spreads=1.0):
    groups = np.repeat(np.arange(len(centers)), sizes)
    noise = np.random.default_rng(5).normal(size=(len(groups), len(centers[0])))
    spreads = np.broadcast_to(spreads, len(centers))
    return np.array(centers)[groups] + noise * spreads[groups, None], groups


def three_blobs(count, axes=2):
    centers = np.zeros((3, axes))
    centers[:, 0], centers[1, 1:2] = [0, 10, 20], 5
    return blobs(centers, count // 3)


def known_groups():
    rng = np.random.default_rng(6)
    for count, axes in ((30, 2), (1000, 2), (100_000, 2), (20_000, 1), (900, 12), (9000, 12)):
        yield f"{count} x {axes}", *three_blobs(count, axes)
    yield "moons", *make_moons(1000, noise=0.06, random_state=0)
    yield "few moons", *make_moons(100, noise=0.05, random_state=0)
    yield "rings", *make_circles(1500, noise=0.04, factor=0.5, random_state=0)
    yield "two near and one far", *blobs([[0, 0], [10, 0], [1000, 0]], 300)
    yield "tight and loose", *blobs([[0, 0], [3, 0], [20, 20]], [500, 500, 200], [0.2, 0.2, 3])
    yield "an idle state", *blobs([[0, 0], [30, 0], [30, 12]], [3000, 200, 200], [0, 1, 1])
    points, groups = three_blobs(3000)
    yield "both axes quantised", points.round(), groups
    yield "one axis quantised", np.c_[points[:, 0], points[:, 1].round()], groups
    yield "repeated rows", points[::5].repeat(6, axis=0), groups[::5].repeat(6)
    yield "far outlier", np.r_[points, [[1e9, 1e9]]], np.r_[groups, -1]
    yield "background", np.r_[points, rng.uniform(-15, 35, (300, 2))], np.r_[groups, [-1] * 300]
    yield "three values", np.array([[0, 0], [1, 5], [7, 2]])[groups], groups
    yield "parallel lines", np.c_[rng.uniform(0, 10, 3000), groups], groups
    levels = np.arange(800) // 200
    yield "set points", np.c_[rng.uniform(0, 1, 800), np.array([0, 10, 20, 100])[levels]], levels


@pytest.mark.parametrize(
    ("points", "groups"), [pytest.param(*case, id=name) for name, *case in known_groups()]
)
def test_the_visible_groups_are_found(points, groups):
    result = dbscan(points)
    assert result.n_clusters == groups.max() + 1
    assert adjusted_rand_score(groups, result.labels) > 0.95
    assert result.chosen["min_points"] == 5


@pytest.mark.parametrize(("crowd", "axes"), [(1500, 2), (50_000, 2), (20_000, 6)])
def test_small_clusters_are_found_beside_a_crowd(crowd, axes):
    result = dbscan(blobs(np.eye(3, axes, -1) * 15, [crowd, 50, 50])[0])
    assert np.sort(result.sizes) == pytest.approx([50, 50, crowd], rel=0.05)
    assert not result.notes


def test_as_many_clusters_as_the_limit_are_found():
    points, groups = blobs(14 * np.indices((40, 50)).reshape(2, -1).T, 20)
    assert adjusted_rand_score(groups, dbscan(points, scaling="none").labels) > 0.999


def test_many_small_clusters_are_found_though_a_sample_shows_none():
    points, groups = blobs(10 * np.indices((16, 24)).reshape(2, -1).T, 40)
    assert adjusted_rand_score(groups, dbscan(points, scaling="none").labels) > 0.99


def bars_in_noise():
    """Five dense bars, crossed by a thin line, in even noise."""
    rng, groups = np.random.default_rng(8), np.repeat(np.arange(5), 1200)
    bars = rng.uniform(0, [6, 30], (6000, 2)) + np.c_[9 * groups, np.zeros(6000)]
    line = np.c_[rng.uniform(0, 42, 120), rng.normal(15, 0.1, 120)]
    return np.r_[bars, line, rng.uniform([-8, -8], [50, 38], (1000, 2))], groups


def test_min_points_rises_where_five_would_make_crumbs_of_noise():
    points, groups = bars_in_noise()
    result = dbscan(points, scaling="none")
    assert result.n_clusters == 5
    assert adjusted_rand_score(groups, result.labels[:6000]) > 0.98
    again = dbscan(points, **{name: result.chosen[name] for name in ("radius", "min_points")})
    assert_array_equal(again.labels, result.labels)


def test_a_given_min_points_is_kept_and_the_shapes_outweigh_the_crumbs():
    points, groups = bars_in_noise()
    result = dbscan(points, min_points=5, scaling="none")
    assert "min_points" not in result.chosen
    assert_array_equal(dbscan(points, radius=result.radius).labels, result.labels)
    assert adjusted_rand_score(groups, result.labels[:6000]) > 0.75  # two bars touch


@pytest.mark.parametrize("visits", [9, 600])
def test_a_log_gives_its_regimes_and_neither_its_transients_nor_its_converters_levels(visits):
    rng = np.random.default_rng(9)
    regimes = np.repeat(np.arange(visits) % 3, 200)
    targets = np.array([[0, 0], [14, 3], [6, 15]])[regimes]
    signals = lfilter([0.2], [1, -0.8], targets, axis=0) + rng.normal(size=targets.shape)
    result = dbscan(np.c_[signals[:, 0].round(), 1000 * signals[:, 1]])
    assert result.n_clusters == 3
    assert adjusted_rand_score(regimes, result.labels) > 0.9


@pytest.mark.parametrize("seed", range(4))
def test_a_wandering_signal_does_not_crumble(seed):
    points = np.random.default_rng(seed).normal(size=(1500, 2 + seed)).cumsum(axis=0)
    assert dbscan(points).n_clusters <= 12


@pytest.mark.parametrize("scaling", ["auto", "zscore"])
def test_the_stretches_of_a_wandering_log_are_no_clusters(scaling):
    rng, lit = np.random.default_rng(0), np.arange(8000) // 200 % 2
    humidity, daylight = lfilter([1], [1, -0.999], rng.normal(size=(2, 8000)))
    result = dbscan(np.c_[humidity, lit * (450 + daylight)], scaling=scaling)
    assert result.n_clusters <= 4
    assert not set(result.labels[lit == 0]) & set(result.labels[lit == 1]) - {-1}


def test_the_example_has_three_groups_and_the_radius_reported_gives_them_again():
    result = FuzzyClusteringBlock(algorithm="dbscan").run()
    assert_array_equal(result.labels, np.repeat([0, 1, 2], 12))
    again = FuzzyClusteringBlock(algorithm="dbscan", radius=result.chosen["radius"]).run()
    assert_array_equal(again.labels, result.labels)
    assert again.radius == result.radius
    assert "radius" not in again.chosen


@pytest.mark.parametrize("draw", ["normal", "uniform"])
@pytest.mark.parametrize("shape", [(300, 2), (2000, 2), (300, 3), (500, 8), (40_000, 2)])
def test_one_group_is_not_cut_up(draw, shape):
    result = dbscan(getattr(np.random.default_rng(7), draw)(size=shape))
    assert result.n_clusters == 1
    assert result.sizes[0] > 0.98 * shape[0]


@pytest.mark.parametrize(("count", "clusters"), [(1, 0), (4, 0), (50, 1)])
def test_a_single_value_still_gets_a_positive_radius(count, clusters):
    result = dbscan(np.ones((count, 2)))
    assert result.n_clusters == clusters
    assert result.radius > 0


@given(
    seed=st.integers(0, 10**6),
    count=st.integers(1, 120),
    axes=st.integers(1, 3),
    decimals=st.sampled_from([-1, 0, 9]),
    min_points=st.sampled_from(["auto", 1, 2, 30]),
)
def test_any_points_get_a_radius_that_makes_a_cluster(seed, count, axes, decimals, min_points):
    points = np.random.default_rng(seed).standard_cauchy((count, axes)).round(decimals)
    result = dbscan(points, min_points=min_points, scaling="none")
    assert 0 < result.radius < np.inf
    assert (result.n_clusters > 0) == (count >= result.chosen.get("min_points", min_points))


@given(seed=st.integers(0, 10**6), radius=st.floats(0.1, 3), min_points=st.integers(1, 12))
def test_the_samples_clusters_are_scikit_learns_at_any_radius(seed, radius, min_points):
    points = np.random.default_rng(seed).normal(size=(80, 2)) * 3
    found = Reachability(distance_matrix(points.T), min_points).clusters(radius)
    peer = DBSCAN(radius, min_samples=min_points).fit(points)
    expected = peer.labels_[peer.core_sample_indices_]
    assert sorted(np.bincount(found[found >= 0])) == sorted(np.bincount(expected))


@pytest.mark.parametrize("dimension", [1, 2, 4])
def test_the_dimension_is_that_of_the_shape_not_of_the_table(dimension):
    rng = np.random.default_rng(3)
    columns = rng.normal(size=(9, dimension)) @ rng.normal(size=(dimension, 1000))
    found = local_dimension(columns, 9)
    assert found == pytest.approx(dimension, rel=0.15)


@pytest.mark.parametrize("seed", range(10, 20))
def test_a_chance_gap_does_not_part_a_group_in_one_column(seed):
    groups = np.repeat([0, 1, 2, 0, 1], 60)
    assert len(dbscan(10 * groups + np.random.default_rng(seed).normal(size=300)).centers) == 3
