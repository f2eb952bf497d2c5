import numpy as np
import pytest
from generated_logs import stepping, timed
from numpy.testing import assert_allclose
from sklearn.feature_selection import f_classif

from fuzzy_block import cluster
from fuzzy_block.data.example import REGIMES, pump_log


@pytest.fixture(scope="module")
def pump():
    return cluster(pump_log().table, cluster_names=REGIMES)


def test_each_regime_is_what_its_points_and_episodes_say(pump):
    assert [regime.name for regime in pump.summary] == list(REGIMES)
    assert pump.summary.unassigned is None
    for k, regime in enumerate(pump.summary):
        own = [episode.duration for episode in pump.episodes if episode.cluster == k]
        assert (regime.duration, regime.episodes, regime.size) == (
            sum(own),
            len(own),
            pump.sizes[k],
        )
        assert regime.share == pytest.approx(sum(own) / 86400)
        assert_allclose(regime.center, pump.centers[k])
        assert_allclose(regime.spread, pump.points[pump.labels == k].std(axis=0))


def test_the_separation_is_that_of_an_analysis_of_variance(pump):
    ratio = f_classif(pump.points, pump.labels)[0] * 2 / (len(pump.labels) - 3)
    assert_allclose(pump.summary.separation, ratio / (1 + ratio), rtol=1e-6)
    assert set(pump.names) - set(pump.summary.telling) == {"temperature", "voltage"}


@pytest.mark.parametrize("unit", [1e-140, 1, 1e140])
def test_the_best_axes_complement_each_other_in_any_units(unit):
    points = stepping([[0, 0, 0, 7], [0, 40, 0, 7], [0, 40, 9, 7]], 200)
    points[:, 3] = 2 * points[:, 1]  # as telling as the best one, and it adds nothing
    result = cluster(timed(points * unit, np.arange(600)), initial_centers=points[::200] * unit)
    assert result.summary.axes in ((1, 2), (2, 3))
    assert sorted(result.summary.telling) == ["q", "r", "s"]


def test_the_best_axes_show_an_unknown_regime(pump):
    later = pump.model.apply(pump_log(1, unseen=True).table)
    assert {later.names[axis] for axis in later.best_axes} & {"vibration", "flow", "pressure"}


def test_when_a_drift_makes_all_unknown_the_note_names_it_and_the_axes_stay(pump):
    later = pump.model.apply(pump.points + 50 * (np.array(pump.names) == "temperature"))
    assert "most of all in “temperature”" in later.notes[0]
    assert (later.sizes.sum(), later.best_axes) == (0, pump.best_axes)


def test_one_cluster_and_a_constant_signal():
    summary = cluster(np.c_[stepping([[0, 0]], 50), np.ones(50)], n_clusters=1).summary
    assert (summary.telling, summary.axes, summary[0].share) == ((), (0, 1), 1)
    assert_allclose(summary.separation, 0, atol=1e-12)


def test_missing_names_are_numbers_and_spare_ones_get_a_note(pump):
    assert pump.reported(["", "low"]).cluster_names == ("1", "low", "3")
    assert not pump.reported([]).has_cluster_names
    assert "has 4 names, but there are only 3" in pump.reported(list("abcd")).notes[-1]
