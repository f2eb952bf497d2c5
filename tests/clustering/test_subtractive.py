import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris
from sklearn.metrics import homogeneity_score

from fuzzy_block import FuzzyBlockError, cluster
from fuzzy_block.clustering.subtractive import bounds, find_centers, potentials, selection
from fuzzy_block.clustering.subtractive.cloud import Cloud
from fuzzy_block.common.errors import Cancelled


def subtractive(points, influence_range="50%", **settings):
    return cluster(points, algorithm="subtractive", influence_range=influence_range, **settings)


def chiu(points, radius, squash_factor=1.25, accept_ratio=0.5, reject_ratio=0.15):
    """The published steps, one candidate at a time, on the whole matrix of distances."""
    points = points[np.lexsort(points.T[::-1])]
    squares = cdist(points, points, "sqeuclidean", w=np.ones(points.shape[1]) / radius**2)
    potential, centers = np.exp(-4 * squares).sum(axis=1), []
    first = potential.max()
    while True:
        best = np.argmax(potential >= potential.max() - 1e-10 * first)
        ratio = potential[best] / first
        if ratio <= 1e-10 or ratio < reject_ratio - 1e-10:
            return points[centers]
        nearest = np.sqrt(squares[best, centers].min(initial=np.inf))
        if ratio > accept_ratio + 1e-10 or nearest + ratio >= 1 - 1e-10:
            centers.append(best)
            potential = potential - potential[best] * np.exp(-4 * squares[best] / squash_factor**2)
        else:
            potential[best] = 0


def blobs(count, axes, seed=0):
    rng = np.random.default_rng(seed)
    return rng.uniform(0, 10, (6, axes))[rng.integers(6, size=count)] + rng.normal(
        0, 0.5, (count, axes)
    )


def grid(*shape):
    points = np.indices(shape).reshape(len(shape), -1).T * 0.1
    return np.random.default_rng(0).permutation(points)


@given(
    seed=st.integers(0, 10**6),
    count=st.integers(1, 400),
    axes=st.sampled_from([1, 2, 2, 3, 5, 30]),
    decimals=st.sampled_from([0, 1, 9]),
    radius=st.sampled_from([0.05, 0.7, 2.0, 5.0, 100.0]),
    squash=st.sampled_from([0.2, 1.25, 3.0]),
    accept=st.sampled_from([0.4, 0.5, 1.0]),
    reject=st.sampled_from([0.0, 0.15, 0.39]),
)
def test_centres_are_those_of_the_published_steps(
    seed, count, axes, decimals, radius, squash, accept, reject
):
    settings = {"squash_factor": squash, "accept_ratio": accept, "reject_ratio": reject}
    points = blobs(count, axes, seed).round(decimals)
    found = subtractive(points, radius, **settings).centers
    assert_array_equal(found, chiu(points, radius, **settings))


HARD = {
    "dense": (blobs(2500, 2), 4.0),
    "small range": (blobs(2500, 2), 0.3),
    "one axis": (blobs(2500, 1), 0.5),
    "three axes": (blobs(2500, 3), 3.0),
    "many axes": (blobs(300, 1000), 30.0),
    "many axes, far apart": (blobs(300, 1000) + 1e4 * (np.arange(300) % 2)[:, None], 15.0),
    "plateau of ties": (grid(50, 50), 0.4),
    "plateau on a line": (grid(2500), 3.0),
    "ties in three axes": (grid(12, 12, 12), 0.5),
    "duplicates": (blobs(2500, 2).round(), 1.5),
    "timestamps": (blobs(2500, 2) + np.array([1.7e9, 0]), 2.0),
    "far outliers": (np.r_[blobs(2500, 2), [[1e12, 0], [-1e100, 1e100]]], 2.0),
    "skewed": (np.random.default_rng(0).lognormal(0, 3, (2500, 2)), 0.5),
}


@pytest.mark.parametrize("name", HARD)
def test_hard_data_give_the_direct_formulas_centres(name, monkeypatch):
    for module in ("cloud", "selection", "lattice"):  # many runs, as on large data
        monkeypatch.setattr(f"fuzzy_block.clustering.subtractive.{module}.RUN", 256)
    points, radius = HARD[name]
    assert_array_equal(subtractive(points, radius).centers, chiu(points, radius))


@pytest.mark.parametrize(
    ("count", "axes", "radius"),
    [
        (20_000, 1, 0.1),
        (30_000, 2, 5),
        (30_000, 2, 0.4),
        (30_000, 2, 0.05),
        (8000, 3, 3),
        (3000, 6, 2),
        (600, 1000, 10),
        (600, 1000, 32),
    ],
)
def test_estimated_potentials_keep_well_within_their_bound(count, axes, radius):
    points = blobs(count, axes) + 1e6
    weights = np.random.default_rng(1).integers(1, 4, count).astype(float)
    cloud = Cloud(points.T.copy(), weights, np.full(axes, 1 / radius))
    estimates = potentials.estimate_potentials(cloud.columns, cloud, lambda done: None)
    rows = np.r_[:150, estimates.argmax()]
    exact = np.exp(-4 * cdist(points[rows], points, "sqeuclidean") / radius**2) @ weights
    assert np.abs(estimates[rows] - exact).max() < potentials.ERROR / 3 * exact.max()


@pytest.mark.parametrize("axes", [4, 8, 40])
@pytest.mark.parametrize("radius", [4, 10, 300])
def test_no_potential_lies_outside_its_bounds(axes, radius):
    points = blobs(1500, axes) + 1e6
    weights = np.random.default_rng(1).zipf(2, len(points)).clip(max=500)
    cloud = Cloud(points.T.copy(), weights, np.full(axes, 1 / radius))
    estimates, doubts = bounds.bound_potentials(cloud, lambda done: None)
    exact = np.exp(-4 * cdist(points, points, "sqeuclidean") / radius**2) @ weights
    assert (np.abs(estimates - exact) < doubts).all()


@given(
    seed=st.integers(0, 10**6),
    decimals=st.sampled_from([-1, 0, 9]),
    radius=st.sampled_from([3.0, 6.0, 12.0]),
    squash=st.sampled_from([0.5, 1.25]),
    reject=st.sampled_from([0.01, 0.15, 0.39]),
)
def test_centres_found_through_bounds_are_the_same(seed, decimals, radius, squash, reject):
    points = blobs(400, 6, seed).round(decimals)
    settings = {"squash_factor": squash, "reject_ratio": reject}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "fuzzy_block.clustering.subtractive.upper_bounds",
            lambda cloud, report: (
                sum(bounds.bound_potentials(cloud, report)) if len(cloud.weights) > 200 else None
            ),
        )
        found = subtractive(points, radius, **settings).centers
    assert_array_equal(found, chiu(points, radius, **settings))


def test_a_large_job_in_many_columns_sums_few_potentials_in_full(monkeypatch):
    points, summed = blobs(20_000, 8), []

    def counted(targets, *others):
        summed.append(targets.shape[1])
        return potentials.estimate_potentials(targets, *others)

    monkeypatch.setattr(selection, "estimate_potentials", counted)
    found = subtractive(points).centers
    assert 0 < sum(summed) < len(points) / 10
    monkeypatch.setattr(bounds, "_FEWEST", np.inf)
    assert_array_equal(found, subtractive(points).centers)


def regimes(count, axes, telling):
    """Four groups, 12 deviations apart, that differ in the first few axes only."""
    groups, points = np.arange(count) % 4, np.random.default_rng(2).normal(size=(count, axes))
    points[:, :telling] += np.eye(4)[groups][:, np.arange(telling) % 4] * 12 / np.sqrt(telling / 2)
    return points, groups


@pytest.mark.parametrize(
    ("count", "axes", "telling"), [(200, 10, 4), (3000, 12, 4), (1000, 20, 8), (200, 20, 20)]
)
def test_auto_widens_among_many_columns_and_reports_the_share(count, axes, telling):
    points, groups = regimes(count, axes, telling)
    result = subtractive(points, "auto")
    assert subtractive(points, "50%").n_clusters > result.n_clusters
    assert 4 <= result.n_clusters <= (4 if count >= 1000 else 6)
    assert homogeneity_score(groups, result.labels) > 0.95
    again = subtractive(points[::-1], result.chosen["influence_range"])
    assert_array_equal(again.centers, result.centers)
    assert "influence_range" not in again.chosen


@pytest.mark.parametrize(
    "points",
    [
        load_iris().data,
        np.eye(3),
        blobs(1000, 20),
        regimes(2000, 7, 4)[0],
        np.eye(6).repeat(50, axis=0),
    ],
)
def test_auto_is_half_of_each_range_where_that_serves(points):
    assert subtractive(points, "auto").chosen["influence_range"] == "50%"


def test_a_limit_keeps_the_first_centres():
    points = blobs(300, 2)
    found = find_centers(points.T, np.ones(2), limit=3)
    assert_array_equal(found, chiu(points, 1.0)[:3])


@pytest.mark.parametrize(("lead", "winner"), [(0.99e-10, 0), (1.01e-10, 1)])
def test_direct_sums_settle_what_the_estimates_get_wrong(lead, winner):
    weights = np.array([1, 1 + lead])
    cloud = Cloud(np.array([[0.0, 10.0]]), weights, np.ones(1))
    misleading = weights + np.array([potentials.ERROR, 0]) * (0.9 if winner else -0.9)
    chosen = selection.Selection(cloud, misleading, False, (1.25, 0.5, 0.15))
    assert chosen.centers(lambda done: None)[0] == winner


@pytest.mark.parametrize(("x", "centers"), [(0.9, [0, 0.9]), (0.6, [0])])
def test_the_middle_zone_weighs_distance_against_potential(x, centers):
    # With next to no squashing, the second group has 0.22 of P₁ at x = 0.9, and 0.399 at 0.6.
    points = np.repeat([0, x], [50, 9])
    assert subtractive(points, 1.0, squash_factor=0.01).centers.ravel().tolist() == centers


def test_a_share_is_of_each_axis_and_a_list_mixes_both_kinds():
    points = blobs(300, 2) * [1, 1000]
    span = np.ptp(points, axis=0)
    for given_range, radii in (("30%", 0.3 * span), ([2, "20%"], np.array([2, 0.2 * span[1]]))):
        result = subtractive(points, given_range)
        assert_array_equal(result.centers, chiu(points, radii))
        assert_allclose(result.sigmas, radii / np.sqrt(8))
    with pytest.raises(FuzzyBlockError, match=r"influence_range.*2 axes, not 3"):
        subtractive(points, [1, 2, 3])


def test_a_radius_is_in_scaled_units_and_sigmas_are_in_data_units():
    points = blobs(300, 2) * [1, 1000]
    result, radii = subtractive(points, 0.8, scaling="zscore"), 0.8 * points.std(axis=0, ddof=1)
    assert_array_equal(result.centers, chiu(points, radii))
    assert_allclose(result.sigmas, radii / np.sqrt(8))


def test_constant_axes_are_ignored():
    points = blobs(200, 2)
    plain, padded = subtractive(points), subtractive(np.c_[np.full(200, 7), points])
    assert_array_equal(padded.centers[:, 1:], plain.centers)
    assert_allclose(padded.predict([[1e300, 3, 4]]), plain.predict([[3, 4]]))
    same = subtractive(np.ones((5, 2)))
    assert_array_equal(same.centers, [[1, 1]])
    assert_array_equal(same.predict([[5, 1e300]]), [[1]])


@pytest.mark.parametrize("unit", [1e-200, 1e140])
def test_units_change_nothing(unit):
    points = blobs(500, 2)
    plain, scaled = subtractive(points, "20%"), subtractive(points * unit, "20%")
    assert_array_equal(scaled.centers, plain.centers * unit)
    assert_allclose(scaled.memberships, plain.memberships, atol=1e-12)


@pytest.mark.parametrize(("radius", "count"), [(5e-324, 300), (1e-160, 300), (1e308, 1)])
def test_extreme_ranges(radius, count):
    result = subtractive(blobs(300, 2) * 1e100, radius)
    assert result.n_clusters == count
    assert_allclose(result.predict([[0, 0], [1.7e308, -1.7e308]]).sum(axis=1), 1)


def test_memberships_are_normalised_gaussians():
    points = blobs(3000, 2)
    result = subtractive(points, "20%")
    gaussians = np.exp(-(cdist(points / result.sigmas, result.centers / result.sigmas) ** 2) / 2)
    assert_allclose(result.memberships, gaussians / gaussians.sum(1, keepdims=True), atol=1e-12)
    assert_array_equal(result.labels, gaussians.argmax(axis=1))


@pytest.mark.parametrize("far", [1e3, 1e9, 1e20, 1e160, 1e300])
def test_memberships_stay_exact_however_far_the_point(far):
    result = subtractive([[0, 0], [2, 0], [1, -3]], 1.0)
    points = [[1.1, far], [far, 0], [-far, 1], [1, -far]]
    for point, found in zip(points, result.predict(points), strict=True):
        squares = [
            sum((Fraction(a) - Fraction(b)) ** 2 for a, b in zip(point, center, strict=True))
            for center in result.centers
        ]
        gaussians = np.exp([-4 * float(min(square - min(squares), 1000)) for square in squares])
        assert_allclose(found, gaussians / gaussians.sum(), atol=1e-9)


def test_too_many_centres_are_refused():
    assert subtractive(np.arange(2000), 0.1).n_clusters == 2000
    with pytest.raises(FuzzyBlockError, match=r"influence_range.*2000"):
        subtractive(np.arange(2001), 0.1)


def test_a_share_typed_as_a_plain_number_gets_a_note():
    points = blobs(100, 2) * 1000
    assert any("50%" in note for note in subtractive(points, 0.5).notes)
    assert not subtractive(points).notes


def test_a_long_sum_reports_progress_and_can_be_cancelled():
    seen = []

    def progress(stage, fraction):
        seen.append(fraction)
        if len(seen) == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        subtractive(blobs(6000, 5), progress=progress)
    assert 0 < seen[0] < seen[1] < 1


def test_a_small_run_loads_neither_scipy_nor_numba():
    script = (
        "import sys, numpy, fuzzy_block\n"
        "points = numpy.random.default_rng(0).random((5000, 2))\n"
        "fuzzy_block.cluster(points, algorithm='subtractive').labels\n"
        "assert not {'scipy', 'numba'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
