import numpy as np
import pytest
from fuzzy_formulas import blobs

from fuzzy_block import cluster, load_points
from fuzzy_block.common.i18n import set_language

POINTS = blobs([[0, 0], [10, 10], [20, 0]], 30)


def test_iterations_ran_out():
    result = cluster(POINTS, init="random", max_iterations=2)
    assert not result.converged
    assert "max_iterations" in result.notes[0]


@pytest.mark.parametrize(
    ("settings", "noted"),
    [
        ({}, False),
        ({"scaling": "none"}, True),
        ({"algorithm": "dbscan", "radius": 2000}, True),
        ({"algorithm": "subtractive", "influence_range": 5000}, True),
        ({"scaling": "zscore"}, False),
        ({"algorithm": "gustafson_kessel"}, False),
        ({"algorithm": "subtractive"}, False),
    ],
)
def test_one_axis_swamps_the_other(settings, noted):
    notes = cluster(POINTS * [1000, 1], **settings).notes
    assert any("swamps" in note for note in notes) == noted


@pytest.mark.parametrize(("algorithm", "words"), [("fcm", "held by"), ("subtractive", "stretches")])
def test_an_outlier_is_named_by_its_line(tmp_path, algorithm, words):
    np.savetxt(tmp_path / "log.txt", np.insert(POINTS, 40, 8765, axis=0), header="x y")
    (note,) = cluster(load_points(tmp_path / "log.txt"), algorithm=algorithm).notes
    assert words in note
    assert "line 42" in note


@pytest.mark.parametrize("repeats", [2, 6, 10])
def test_a_repeated_outlier_is_named_once(repeats):
    points = np.insert(POINTS, 40, [[5, 777]] * repeats, axis=0)
    (note,) = cluster(points, n_clusters=4).notes
    assert "point 41" in note


def test_a_stretch_of_outliers_is_named_once():
    spikes = [[5, 777], [5, 790], [5, 780]]
    points = np.insert(np.tile(POINTS, (5, 1)), [40, 40, 200], spikes, axis=0)
    first, second = cluster(points, n_clusters=4).notes
    assert "point 41" in first
    assert "point 203" in second


def test_a_plant_that_stands_at_zero_is_no_outlier():
    assert cluster(np.r_[POINTS + 100, np.zeros((8, 2))], n_clusters=4).notes == []


@pytest.mark.parametrize(
    ("first", "width", "columns", "noted"),
    [
        (np.arange(90) / 10, 3, None, True),
        (np.arange(90) / 10, 3, [1, 2], False),
        (np.arange(90) / 10, 2, None, False),
        (np.sort(POINTS[:, 0]), 3, None, False),
    ],
    ids=["time", "chosen", "no other column", "merely sorted"],
)
def test_time_that_is_clustered_by_default_is_noted(tmp_path, first, width, columns, noted):
    np.savetxt(tmp_path / "log.txt", np.c_[first, POINTS][:, :width])
    notes = cluster(load_points(tmp_path / "log.txt", columns=columns)).notes
    assert any("like time" in note for note in notes) == noted


def test_notes_follow_the_language():
    result = cluster(POINTS, init="random", max_iterations=2)
    assert "iterations" in result.notes[0]
    set_language("ru")
    assert "Итерации" in result.notes[0]
