"""The automatic scaling, count and fuzzifier, against the regimes that the data were made with."""

import numpy as np
import pytest
from fuzzy_formulas import SIX, blobs, missed
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score as agreement
from sklearn.metrics import silhouette_samples

from benchmarks.plants import plant_log
from fuzzy_block import FuzzyBlockError, cluster
from fuzzy_block.clustering.automatic.grouping import Grouping
from fuzzy_block.clustering.automatic.sample import Sample

ITERATIVE = ["fcm", "gustafson_kessel", "gath_geva"]
UNBALANCED = [[0, 0], [12, 3], [5, 14], [150, 0], [170, 20], [150, 40], [190, 0], [190, 40]]


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def grid(side, gap=10.0):
    return gap * np.mgrid[:side, :side].reshape(2, -1).T


def cycling(levels, dwell, rounds, pole=0.0):
    """A plant that goes round its levels, and the regime of each row."""
    random, levels = np.random.default_rng(0), np.array(levels, float)
    order = np.concatenate([random.permutation(len(levels)) for _ in range(rounds)])
    regimes = order.repeat(dwell)
    start = levels[regimes[0]]
    settled = lfilter([1 - pole], [1, -pole], levels[regimes] - start, axis=0) + start
    return settled + random.normal(size=settled.shape), regimes


def count_of(points, **more):
    return cluster(points, n_clusters="auto", **more).n_clusters


@pytest.mark.parametrize("seed", range(12))
def test_the_regimes_of_a_plant_are_found_and_counted(seed):
    points, regimes = plant_log(seed)
    result = cluster(points, n_clusters="auto")
    assert result.chosen["n_clusters"] == result.n_clusters == regimes.max() + 1
    assert agreement(regimes, result.labels) > 0.93
    assert agreement(regimes, cluster(points, n_clusters=result.n_clusters).labels) > 0.93


@pytest.mark.parametrize(("colour", "lag", "right"), [(0.95, 20, 9), (0.8, 40, 8)])
def test_regimes_that_settle_slowly_under_slow_noise_mostly_stay_apart(colour, lag, right):
    logs = [plant_log(seed, colour=colour, lag=lag) for seed in range(10)]
    assert sum(count_of(points) == regimes.max() + 1 for points, regimes in logs) >= right


def test_a_random_walk_seldom_makes_regimes():
    walks = [noise(3000, 1 + seed % 3, seed=seed).cumsum(axis=0) for seed in range(18)]
    assert sum(count_of(walk) == 1 for walk in walks) >= 14


def test_a_temperature_that_drifts_beneath_its_noise_seldom_adds_a_regime():
    flow, _regimes = cycling([[32], [25]], 300, 2)
    drifts = [lfilter([1], [1, -0.995], noise(1200, seed=seed)) for seed in range(20)]
    logs = [np.c_[flow, 70 + 0.05 * drift + 0.07 * noise(1200, seed=99)] for drift in drifts]
    assert sum(count_of(points) == 2 for points in logs) >= 18


@pytest.mark.parametrize("algorithm", ITERATIVE[1:])
@pytest.mark.parametrize("seed", range(3))
def test_shaped_clusters_find_them_too(algorithm, seed):
    points, regimes = plant_log(seed)
    result = cluster(points, algorithm=algorithm, n_clusters="auto")
    assert agreement(regimes, result.labels) > 0.93


@settings(max_examples=10)
@given(st.integers(0, 999), st.integers(0, 999))
def test_the_units_of_the_columns_do_not_matter(seed, unit_seed):
    points, regimes = plant_log(seed)
    units = 10 ** np.random.default_rng(unit_seed).uniform(-6, 6, points.shape[1])
    plain, other = (cluster(x, n_clusters=int(regimes.max()) + 1) for x in (points, points * units))
    assert agreement(plain.labels, other.labels) > 0.99


def test_learned_scales_are_the_noise_and_more_for_an_idle_signal():
    points = np.c_[blobs([[0, 0], [9, 20]], 1000) * [0.01, 50], 3 * noise(2000, seed=1)]
    result = cluster(points, n_clusters=2)
    assert result.chosen == {"scaling": "learned", "fuzzifier": 2}
    assert_allclose(result.scales, [0.01, 50, 30], rtol=0.05)
    squares = cdist(points / result.scales, result.centers / result.scales, "sqeuclidean")
    assert_allclose(result.memberships, 1 / squares / (1 / squares).sum(axis=1, keepdims=True))
    assert result.objective == pytest.approx((result.memberships**2 * squares).sum())


@pytest.mark.parametrize(
    "idle",
    [
        noise(1200, 1) + 0.1 * noise(1200, 6, seed=1),
        noise(1200, 200),
        np.round(0.6 * noise(1200, 1)),
        noise(1200, 1) > 0,
        np.round(0.6 * noise(1200, 1)) + 0.02 * np.sign(noise(1200, 1, seed=1)),
        np.sin(np.arange(1200) / 30)[:, None],
        np.where(np.arange(1200) == 100, 300, noise(1200))[:, None],
    ],
    ids=["correlated", "many", "converter", "last bit", "calibrated", "drift", "glitch"],
)
def test_idle_signals_hide_nothing_and_add_nothing(idle):
    flow, regimes = cycling([[32], [25]], 200, 3)
    points = np.c_[flow, 100 * idle[::-1]]
    assert agreement(regimes, cluster(points, n_clusters=2).labels) > 0.98
    assert count_of(points) == 2


def test_columns_that_were_standardised_beforehand_are_still_scaled():
    points, regimes = cycling([[0], [10], [20], [30], [40]], 100, 2)
    points = np.c_[points / points.std(), noise(1000, 2, seed=1)]
    assert agreement(regimes, cluster(points, n_clusters=5).labels) > 0.98


@pytest.mark.parametrize(
    ("points", "count"),
    [
        (load_iris().data, 3),
        (SIX, 2),
        ([[1, 1], [2, 1], [8, 1.5], [9, 1.6]], 2),
        (blobs(grid(3, 4), 100), 9),
        (blobs(grid(3), 100), 14),
        (np.random.default_rng(0).random((2000, 2)), 10),
        (blobs(grid(9), 10), 81),
    ],
    ids=["iris", "six", "typed", "overlapping", "too many", "no groups", "a tiling"],
)
def test_comparable_axes_give_the_documented_answer(points, count):
    result = cluster(points, n_clusters=count)
    assert result.chosen == {"scaling": "none", "fuzzifier": 2}
    documented = cluster(points, n_clusters=count, scaling="none", fuzzifier=2)
    assert_array_equal(result.centers, documented.centers)
    assert documented.chosen == {}


@pytest.mark.parametrize(
    "given_settings",
    [
        {"init": "random"},
        {"algorithm": "dbscan", "radius": 2000},
        {"algorithm": "subtractive", "influence_range": 5000},
    ],
)
def test_a_distance_in_data_units_or_a_random_start_is_not_scaled(given_settings):
    result = cluster(blobs(grid(2), 50) * [1000, 1], **given_settings)
    assert result.chosen["scaling"] == "none"
    assert_array_equal(result.scales, 1)


@pytest.mark.parametrize("algorithm", ["fcm", "dbscan"])
def test_the_choices_given_back_give_the_same_result(algorithm):
    points = blobs(grid(2)[:3], 100) * [1000, 1]
    first = cluster(points, algorithm=algorithm)
    again = cluster(points, algorithm=algorithm, **first.chosen)
    assert (first.chosen["scaling"], again.chosen) == ("learned", {})
    assert_array_equal(again.centers, first.centers)
    assert_array_equal(again.labels, first.labels)


@pytest.mark.parametrize(("rows", "share", "gap"), [(10_000, 0.01, 8), (2000, 0.005, 10)])
@pytest.mark.parametrize("units", [(1, 1), (1, 500)])
@pytest.mark.parametrize("count", [2, "auto"])
def test_a_rare_regime_is_found(rows, share, gap, units, count):
    true = np.array([[0, 0], [gap, 0]])
    result = cluster(blobs(true, [rows, int(rows * share)]) * units, n_clusters=count)
    assert_allclose(result.centers / units, true, atol=1.5)
    if result.chosen["scaling"] == "none":
        assert result.chosen["fuzzifier"] == 1.5


def test_the_fuzzifier_falls_where_centres_would_merge_unless_it_was_given():
    points = noise(600, 12) * np.logspace(-3, 3, 12)
    with pytest.raises(FuzzyBlockError, match="one place"):
        cluster(points, scaling="zscore", fuzzifier=2, max_iterations=1000)
    for start in ({}, {"init": "random"}, {"initial_centers": points[:3]}):
        result = cluster(points, scaling="zscore", **start)
        assert 1 < result.chosen["fuzzifier"] < 1.5
        assert pdist(result.centers / result.scales).min() > 0.5


def test_the_chosen_fuzzifier_is_the_one_in_the_formulas():
    points = noise(300, 8)
    result = cluster(points)
    m, squares = result.chosen["fuzzifier"], cdist(points, result.centers, "sqeuclidean")
    assert m < 2
    assert result.objective == pytest.approx((result.memberships**m * squares).sum())


def test_gustafson_kessel_keeps_unequal_clusters_in_many_columns():
    sizes = [1500, 600, 300, 150, 100]
    points = blobs(np.random.default_rng(1).uniform(0, 20, (5, 12)), sizes)
    result = cluster(points, algorithm="gustafson_kessel", n_clusters=5)
    assert agreement(np.repeat(range(5), sizes), result.labels) > 0.99


FAR = [[0, 0], [100, 20], [40, 90]]
COUNTS = {
    "one group": (noise(2000, 2), 1),
    "no groups": (np.random.default_rng(0).random((2000, 3)), 1),
    "long tails": (np.exp(noise(3000, 2)), 1),
    "levels": (noise(2000, 2).round(), 1),
    "one point": (np.ones((50, 2)), 1),
    "a sine wave": (np.c_[np.sin(np.arange(3000) / 40), noise(3000)], 1),
    "typed": (SIX, 2),
    "touching": (blobs(grid(3, 4.5), 200), 9),
    "nested": (blobs(UNBALANCED, [500] * 3 + [40] * 5), 8),
    "quantised": (blobs(grid(2, 9), 300, 0.8).round(), 4),
    "duplicates": (grid(2).repeat(30, axis=0), 4),
    "a staircase": (np.arange(6).repeat(50), 6),
    "skewed": (
        grid(2, 14)[:3].repeat(800, 0) + np.random.default_rng(0).exponential(1, (2400, 2)),
        3,
    ),
    "at rest": (np.r_[np.zeros((2000, 2)), blobs([[20, 40], [30, 25]], 300)], 3),
    "bars": (blobs([[0, 0], [0, 7]], 500) * [10, 1] @ [[1, 1], [-1, 1]], 2),
    "a crowd": (blobs([[0, 0], [15, 0], [0, 15]], [50_000, 50, 50]), 3),
    "repeated transients": (cycling(FAR, 60, 300, 0.7)[0], 3),
    "slow transients": (cycling(FAR, 400, 30, 0.97)[0], 3),
    "quick cycles": (cycling(FAR, 12, 100)[0].round(), 3),
    "sorted by x": (np.array(sorted(blobs(grid(2, 4.5), 500).tolist())), 4),
    "49": (blobs(grid(7), 80), 49),
    "400": (blobs(grid(20, 12), 30), 400),
}


@pytest.mark.parametrize("name", COUNTS)
def test_the_count_is_that_of_the_groups(name):
    points, count = COUNTS[name]
    assert count_of(points) == count


def test_a_small_table_typed_group_by_group_in_order_of_x_is_no_drift():
    for seed in range(40):
        random = np.random.default_rng(seed)
        count = random.integers(3, 6)
        places = random.permutation(grid(3, 8))[:count]
        groups = [place + random.normal(size=(random.integers(14, 28), 2)) for place in places]
        assert count_of(np.vstack([x[x[:, 0].argsort()] for x in groups])) == count, seed


def test_noise_is_seldom_taken_for_groups():
    random = np.random.default_rng(0)
    draws = [draw(size=(200, d)) for draw in (random.normal, random.random) for d in (1, 2, 4) * 6]
    assert sum(count_of(points) > 1 for points in draws) <= 2


@pytest.mark.parametrize("init", ["search", "random"])
@pytest.mark.parametrize("algorithm", ITERATIVE)
def test_every_iterative_algorithm_counts(algorithm, init):
    true = [[0, 0], [4, 9], [9, 0]]
    result = cluster(blobs(true, 60), algorithm=algorithm, init=init, n_clusters="auto")
    assert result.n_clusters == 3
    assert missed(result.centers, true) == 0


@pytest.mark.parametrize("algorithm", ITERATIVE[1:])
def test_shaped_clusters_count_the_arms_of_a_cross(algorithm):
    cross = np.r_[noise(300, 2) * [10, 0.3], noise(300, 2, seed=1) * [0.3, 10]]
    result = cluster(cross, algorithm=algorithm, n_clusters="auto")
    assert result.chosen["n_clusters"] == result.n_clusters == 2
    assert count_of(noise(600, 2), algorithm=algorithm) == 1


def test_the_table_shows_why_the_count_won():
    table = cluster(blobs(grid(2), 100), n_clusters="auto").validity_table
    assert list(table) == list(range(1, 9))
    assert min(table, key=lambda count: table[count]["integrated_likelihood"]) == 4
    assert table[4]["valley"] < 0.5 <= table[5]["valley"]


def test_ending_at_a_given_limit_is_said():
    points = blobs(grid(3), 50)
    result = cluster(points, n_clusters="auto", max_clusters=5)
    assert result.n_clusters == max(result.validity_table) == 5
    assert any("max_clusters" in note for note in result.notes)
    assert cluster(points, n_clusters="auto", max_clusters=9).notes == []


@given(st.integers(0, 999), st.integers(2, 5))
def test_the_cost_of_a_grouping_and_of_a_merge_follow_the_formula(seed, count):
    random = np.random.default_rng(seed)
    labels = random.permutation(np.arange(400) % count)
    points = random.normal(size=(400, 1)) + random.uniform(0, 5, (count, 1))[labels]
    grouping = Grouping.of(Sample(points.T, 400, random), labels)
    sample, shares = grouping.sample.z[0], np.bincount(labels) / 400
    within = sum(share * sample[labels == k].var() for k, share in enumerate(shares))
    price = np.log(400) / 400
    naive = np.log(within) / 2 - shares @ np.log(shares) + count * price
    assert grouping.cost == pytest.approx(naive, abs=1e-4)
    rise = grouping.merged([(0, 1)]).cost - grouping.cost + price
    assert grouping.merging_costs[0, 1] == pytest.approx(rise, abs=1e-6)


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(1, 40), st.integers(1, 4), st.integers(1, 6))
def test_any_small_table_gets_an_answer(seed, rows, columns, levels):
    points = np.random.default_rng(seed).integers(levels, size=(rows, columns)) * 1e-120
    distinct = len(np.unique(points, axis=0))
    for count in ("auto", min(distinct, 3), distinct):
        result = cluster(points, n_clusters=count)
        assert_allclose(result.memberships.sum(axis=1), 1)
        assert np.isfinite(result.validity["partition_coefficient"])


@given(st.integers(0, 999), st.integers(2, 5), st.sampled_from([1.5, 2]))
def test_indices_follow_their_formulas(seed, clusters, m):
    points = np.random.default_rng(seed).uniform(1000, 1001, (60, 3))
    result = cluster(points, n_clusters=clusters, fuzzifier=m, scaling="none")
    u, squared = result.memberships, cdist(points, result.centers, "sqeuclidean")
    coefficient = (u**2).sum() / 60
    silhouettes = silhouette_samples(points, result.labels, metric="sqeuclidean")
    certainty = np.diff(np.sort(u)[:, -2:]).ravel()
    expected = {
        "partition_coefficient": coefficient,
        "partition_entropy": -(u * np.log(u)).sum() / 60,
        "modified_partition_coefficient": 1 - clusters / (clusters - 1) * (1 - coefficient),
        "xie_beni": (u**m * squared).sum() / (60 * pdist(result.centers, "sqeuclidean").min()),
        "fuzzy_silhouette": np.average(silhouettes, weights=certainty),
        "cluster_silhouette": np.mean(np.bincount(result.labels, silhouettes) / result.sizes),
    }
    assert {name: result.validity[name] for name in expected} == pytest.approx(expected)
