import math
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.datasets import load_iris

from fuzzy_block import FuzzyBlockError, cluster
from fuzzy_block.clustering.dbscan import index, linking
from fuzzy_block.common.errors import Cancelled
from fuzzy_block.common.spatial import compiling


@pytest.fixture
def compiled(monkeypatch):
    monkeypatch.setattr(compiling, "_ALLOWANCE", -1)


@pytest.fixture(autouse=True)
def _interpreted(monkeypatch):
    monkeypatch.setattr(compiling, "_ALLOWANCE", math.inf)


@pytest.fixture(params=["interpreted", "compiled"])
def _both_ways(request):
    if request.param == "compiled":
        request.getfixturevalue("compiled")


def dbscan(points, radius, min_points=5, **others):
    return cluster(points, algorithm="dbscan", radius=radius, min_points=min_points, **others)


def naive(points, radius, min_points, new_points):
    """Groups of the points and of some new ones by the definition, numbered in any order."""
    ordered = points[np.lexsort(points.T[::-1])]
    near = cdist(ordered, ordered, "sqeuclidean") <= radius * radius
    core = near.sum(axis=1) >= min_points
    linked, groups = near[core][:, core], np.arange(core.sum())
    asked = np.r_[points, new_points]
    if not core.any():
        return np.full(len(asked), -1)
    while not np.array_equal(groups, lowest := np.where(linked, groups, len(groups)).min(axis=1)):
        groups = lowest
    squares = cdist(asked, ordered[core], "sqeuclidean")
    return np.where(squares.min(axis=1) <= radius * radius, groups[squares.argmin(axis=1)], -1)


def assert_same_groups(found, expected):
    assert_array_equal(found < 0, expected < 0)
    assert len(set(zip(found, expected, strict=True))) == len(set(found)) == len(set(expected))


def blobs(count, axes, seed=0):
    rng = np.random.default_rng(seed)
    centers = rng.uniform(0, 20, (6, axes))
    return centers[rng.integers(6, size=count)] + rng.normal(size=(count, axes))


@pytest.mark.usefixtures("_both_ways")
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    seed=st.integers(0, 10**6),
    count=st.integers(1, 300),
    axes=st.sampled_from([2, 2, 20]),
    decimals=st.sampled_from([-1, 0, 1, 9]),
    radius=st.sampled_from([0.1, 0.5, 1.0, 2.0, 5.0, 6.0, 50.0]),
    min_points=st.sampled_from([1, 2, 5, 9, 40]),
)
def test_results_follow_the_definition(seed, count, axes, decimals, radius, min_points):
    points, new_points = np.split(blobs(count + 30, axes, seed).round(decimals), [count])
    result = dbscan(points, radius, min_points)
    predicted = result.predict(new_points) @ np.arange(1, result.n_clusters + 1) - 1
    expected = naive(points, radius, min_points, new_points)
    assert_same_groups(np.r_[result.labels, predicted], expected)
    assert_array_equal(result.predict(points), result.memberships)
    assert_array_equal(result.strengths, result.memberships.sum(axis=1))
    means = [points[result.labels == label].mean(axis=0) for label in range(result.n_clusters)]
    assert_allclose(result.centers.ravel(), np.ravel(means), atol=1e-12)
    assert result.centers.tolist() == sorted(result.centers.tolist())
    kth = np.sort(cdist(points, points))[:, min(min_points, count) - 1]
    assert_allclose(result.k_distances, np.sort(kth))


LINE = np.linspace(0, 3, 3000)[:, None] * [1, 1]
LARGE = {
    "small radius": (blobs(30_000, 2), 0.08, 5),
    "large radius": (blobs(6000, 2), 2.5, 5),
    "many points needed": (blobs(10_000, 2), 1.0, 600),
    "exactly at the radius": (blobs(20_000, 2).round(1), 0.1, 12),
    "duplicates": (blobs(8000, 2).round(), 1.0, 500),
    "timestamps": (blobs(20_000, 2) + np.array([1.7e9, 0]), 0.1, 5),
    "huge range": (np.r_[blobs(20_000, 2) * 1e-6, [[1e140, -1e140]]], 1e-7, 5),
    "skewed": (np.random.default_rng(0).lognormal(0, 3, (10_000, 2)), 0.05, 5),
    "lines just apart": (np.r_[LINE, LINE + np.array([0.7072, -0.7072])], 1.0, 5),
    "lines just touching": (np.r_[LINE, LINE + np.array([0.7071, -0.7071])], 1.0, 5),
    "many axes": (blobs(2000, 40), 6.8, 5),
}


@pytest.mark.usefixtures("compiled")
@pytest.mark.parametrize("name", LARGE)
def test_core_points_and_noise_equal_scikit_learns(name):
    points, radius, min_points = LARGE[name]
    labels = dbscan(points, radius, min_points).labels
    peer = DBSCAN(radius, min_samples=min_points, algorithm="kd_tree").fit(points)
    assert len(peer.core_sample_indices_)
    assert_array_equal(labels < 0, peer.labels_ < 0)
    assert_same_groups(labels[peer.core_sample_indices_], peer.labels_[peer.core_sample_indices_])


def test_iris_as_printed_by_the_r_package():
    # github.com/mhahsler/dbscan, README: dbscan(x, eps = 0.42, minPts = 5).
    result = dbscan(load_iris().data, 0.42)
    assert (result.n_clusters, (result.labels == -1).sum()) == (3, 29)


@pytest.mark.usefixtures("compiled")
def test_row_order_threads_and_pauses_change_no_bit(monkeypatch):
    points = blobs(40_000, 2).round(3)
    monkeypatch.setenv("FUZZY_BLOCK_THREADS", "1")
    first = dbscan(points, "auto", "auto", scaling="none")
    monkeypatch.setenv("FUZZY_BLOCK_THREADS", "4")
    monkeypatch.setattr(index, "_ROUND_STEPS", 100_000)
    order = np.random.default_rng(1).permutation(len(points))
    second = dbscan(points[order], "auto", "auto", scaling="none")
    assert second.radius == first.radius
    assert_array_equal(second.centers, first.centers)
    assert_array_equal(second.labels, first.labels[order])
    assert_array_equal(second.k_distances, first.k_distances)


def test_a_border_point_between_two_clusters_goes_to_the_lower_x():
    points = np.array([[0, 0], [1, 0], [1, 1], [1, -1], [2, 0], [3, 0], [3, 1], [3, -1], [4, 0]])
    for rows in (points, points[::-1]):
        assert dbscan(rows, 1, 4).labels[4] == 0


def test_equal_means_are_equal_so_that_y_orders_the_ports():
    points = np.c_[np.full(12, 0.1), np.repeat([30, 20, 10], [2, 3, 7])]
    assert dbscan(points, 1, 2).centers.tolist() == [[0.1, 10], [0.1, 20], [0.1, 30]]


@pytest.mark.parametrize("unit", [2.0**-700, 2.0**450])
@pytest.mark.parametrize("radius", [0.5, "auto"])
def test_units_change_nothing(unit, radius):
    points = blobs(150, 2)
    plain = dbscan(points, radius)
    scaled = dbscan(points * unit, radius if radius == "auto" else radius * unit)
    assert_array_equal(scaled.labels, plain.labels)
    assert_allclose(scaled.radius, plain.radius * unit)
    assert not scaled.predict([[1.7e308, -1.7e308]]).any()


def test_the_radius_is_in_scaled_units():
    points = blobs(300, 2) * [1, 1000]
    result = dbscan(points, 0.1, scaling="zscore")
    standard = (points - points.mean(axis=0)) / points.std(axis=0, ddof=1)
    assert_same_groups(result.labels, naive(standard, 0.1, 5, np.empty((0, 2))))
    assert_array_equal(result.predict(points), result.memberships)


def test_a_point_turns_core_exactly_at_its_k_distance():
    points = blobs(60, 2)
    for radius in dbscan(points, 1.0).k_distances:
        squares = np.sort(cdist(points, points, "sqeuclidean"))[:, 4]
        assert (np.isclose(squares, radius * radius) & (squares <= radius * radius)).any()


@pytest.mark.parametrize(("radius", "min_points"), [(1e-9, 5), (1e308, 10**30), ("auto", 51)])
def test_all_noise_is_a_result_with_a_note(radius, min_points):
    result = dbscan(blobs(50, 2), radius, min_points)
    assert result.centers.shape == (0, 2)
    assert result.memberships.shape == (50, 0)
    assert result.predict([[1, 2]]).shape == (1, 0)
    assert set(result.labels) == {-1}
    assert not len(result.sizes)
    assert "noise" in result.notes[0]


def test_too_many_clusters_are_refused():
    assert dbscan(np.arange(2000), 0.5, 1).n_clusters == 2000
    with pytest.raises(FuzzyBlockError, match=r"radius.*2001.*min_points"):
        dbscan(np.arange(2001), 0.5, 1)


@pytest.mark.parametrize("stage", ["Indexing", "Choosing", "Finding", "Joining", "Assigning"])
def test_every_stage_can_be_cancelled(stage):
    def progress(name, fraction):
        assert 0 <= fraction <= 1
        if name.startswith(stage):
            raise Cancelled

    with pytest.raises(Cancelled):
        dbscan(blobs(100, 2), "auto" if stage == "Choosing" else 0.7, progress=progress)


def run_script(script, **environment):
    command = [sys.executable, "-c", script]
    subprocess.run(command, env=os.environ | environment, check=True, timeout=300)


def test_small_runs_load_no_numba_however_many_they_are():
    run_script(
        "import sys, numpy, fuzzy_block\n"
        "points = numpy.random.default_rng(0).random((1500, 2))\n"
        "for _ in range(6):\n"
        "    result = fuzzy_block.cluster(points, algorithm='dbscan')\n"
        "result.k_distances, result.predict(points)\n"
        "assert not {'scipy', 'numba'} & set(sys.modules)"
    )


@pytest.mark.usefixtures("compiled")
def test_one_compilation_serves_any_number_of_columns_and_is_announced(monkeypatch):
    monkeypatch.setattr(compiling, "_loaded", {})
    announced = []
    for axes in (2, 1, 3, 11):
        stages = set()
        dbscan(blobs(500, axes), 0.8, progress=lambda stage, done, seen=stages: seen.add(stage))
        announced.append(any(stage.startswith("Compiling") for stage in stages))
    assert announced == [True, False, False, False]
    assert {len(variants) for variants in compiling._loaded.values()} == {1}


def run_kernel(monkeypatch):
    """As a new process would; gives how often the cache served."""
    monkeypatch.setattr(compiling, "_loaded", {})
    assert compiling.prepare(linking.number_clusters, True)(np.array([0, 0, 2])) == 2
    (code,) = compiling._loaded[linking.number_clusters].values()
    return sum(code.stats.cache_hits.values())


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("damage", [b"", b"\x80\x05 torn"])
def test_a_damaged_cache_is_written_anew(files, damage, tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    assert run_kernel(monkeypatch) == 0
    next(tmp_path.rglob(files)).write_bytes(damage)
    assert [run_kernel(monkeypatch), run_kernel(monkeypatch)] == [0, 1]


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    run_kernel(monkeypatch)
    for file in list(tmp_path.rglob("*.nb?")):
        file.unlink()
        file.mkdir()
    assert [run_kernel(monkeypatch), run_kernel(monkeypatch)] == [0, 0]


def test_kernels_compile_with_nowhere_to_cache_them():
    run_script(
        "import numpy\n"
        "from fuzzy_block.clustering.dbscan import linking\n"
        "from fuzzy_block.common.spatial import compiling\n"
        "assert compiling.prepare(linking.number_clusters, True)(numpy.array([0, 0, 2])) == 2",
        # The only place that Numba may try is a folder that cannot exist.
        NUMBA_CACHE_LOCATOR_CLASSES="UserProvidedCacheLocator",
        NUMBA_CACHE_DIR=f"{__file__}/cache",
    )


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_forked_while_a_kernel_compiles_can_compile_too(tmp_path):
    run_script(
        "import os, signal, sys, threading, time, numpy\n"
        "from fuzzy_block.clustering.dbscan import linking\n"
        "from fuzzy_block.common.spatial.compiling import prepare\n"
        "def work(kind): prepare(linking.number_clusters, True)(numpy.zeros(3, kind))\n"
        "threading.Thread(target=work, args=['int64']).start()\n"
        "while 'numba' not in sys.modules: time.sleep(0.001)\n"
        "if not os.fork(): signal.alarm(100); work('int32'); os._exit(0)\n"
        "assert os.wait()[1] == 0",
        NUMBA_CACHE_DIR=str(tmp_path),
    )
