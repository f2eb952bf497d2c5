import numpy as np
import pytest
from generated_logs import stepping
from scipy.stats import chi2

from fuzzy_block import cluster
from fuzzy_block.clustering.enclosing import _reach
from fuzzy_block.data.example import REGIMES, UNSEEN, pump_log

LEVELS = [[0, 0], [40, 0], [20, 30], [0, 0], [20, 30], [40, 0], [0, 0]]


def known(model, points):
    return np.mean(model.novelty(points) <= 1)


@pytest.mark.parametrize("algorithm", ["fcm", "gath_geva", "subtractive"])
def test_cavitation_is_an_episode_of_its_own(algorithm):
    model = cluster(pump_log().table, algorithm=algorithm, cluster_names=REGIMES).model
    log = pump_log(3, unseen=True)
    later = model.apply(log.table)
    assert np.mean(later.labels[log.regimes == UNSEEN] == -1) > 0.95
    assert np.mean(later.labels[log.regimes != UNSEEN] >= 0) > 0.99
    (unknown,) = (episode for episode in later.episodes if episode.cluster < 0)
    assert (unknown.name, unknown.duration) == ("unknown", pytest.approx(5400, abs=150))
    assert later.summary.unassigned.episodes == 1
    assert "unlike anything" in later.notes[0]
    assert not model.apply(pump_log(3).table).notes


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_regime_between_known_ones_is_novel_even_if_a_cluster_holds_both(count):
    model = cluster(stepping(LEVELS, 300, lag=2), n_clusters=count).model
    assert known(model, stepping(LEVELS, 300, seed=1)) > 0.998
    assert known(model, stepping([[20, 0], [10, 15], [20, 10]], 300, seed=1)) < 0.01


def test_a_broken_relation_between_signals_is_novel():
    load, noise = np.random.default_rng(0).normal(size=(2, 2000))
    model = cluster(np.c_[load, load + noise / 20], n_clusters=1).model
    assert (model.novelty([[2, 2], [2, -2]]) > 1).tolist() == [False, True]


@pytest.mark.parametrize("draw", [lambda r, n: r.laplace(size=n), lambda r, n: r.standard_t(4, n)])
def test_heavy_tails_are_recognised(draw):
    first, later = draw(np.random.default_rng(0), (2, 4000, 3))
    assert known(cluster(first, n_clusters=1).model, later) > 0.99


def test_a_converters_next_level_is_known_and_a_constant_that_moves_is_not():
    points = np.c_[stepping([0, 30], 500, noise=0.3).round(), np.full(1000, 0.1)]
    model = cluster(points, n_clusters=2).model
    assert known(model, [[1, 0.1], [29, np.float32(0.1)]]) == 1
    assert known(model, [[0, 0.11], [6, 0.1]]) == 0


def test_levels_that_a_calibration_has_blurred_are_one_regime():
    levels = stepping([0, 30], 500, noise=0.6).round()
    model = cluster(levels + stepping([0], 1000, noise=0.01, seed=1).round(2), n_clusters=2).model
    assert known(model, [0.1, 0.5, 29.8, 31.2]) == 1


def test_a_slow_drift_may_go_on_a_little_but_noise_of_the_same_spread_may_not():
    drift = np.linspace(-1, 1, 2000)
    for signal, recognised in ((drift, 1), (np.random.default_rng(0).permutation(drift), 0)):
        model = cluster(np.c_[stepping([0], 2000), signal], n_clusters=1).model
        assert known(model, [[0, 4]]) == recognised


def valve_log(levels, plant, day):
    """A flow that steps, noise, and two temperatures that wander on from day to day."""
    wander = np.random.default_rng(plant).normal(0, 0.3, (3, 1200, 4)) * [0, 0, 1, 1]
    steps = stepping([[level, 0, 0, 0] for level in levels], 400, lag=3, seed=day)
    return steps + wander[: day + 1].reshape(-1, 4).cumsum(axis=0)[-1200:]


@pytest.mark.parametrize("plant", range(6))
def test_idle_signals_that_wander_raise_no_alarm_and_hide_no_new_regime(plant):
    model = cluster(valve_log([0, 12, 0], plant, 0), n_clusters=2).model
    steady = np.arange(1200) % 400 > 20
    for day in (1, 2):
        assert known(model, valve_log([0, 12, 0], plant, day)[steady]) > 0.99
        assert known(model, valve_log([26, -14, 26], plant, day)[steady]) < 0.05


def test_a_wandering_temperature_that_runs_away_is_novel():
    log = pump_log().table
    model, warmer = cluster(log).model, np.array(log.names) == "temperature"
    assert known(model, log.values + 10 * warmer) > 0.99
    assert known(model, log.values + 35 * warmer) < 0.01


def test_a_drift_within_regimes_does_not_swallow_the_next_level():
    points = stepping([0, 40], 1000) + np.tile(np.linspace(-2, 2, 1000), 2)[:, None]
    model = cluster(points, n_clusters=2).model
    assert (model.novelty([[9], [20], [60]]) > 1).tolist() == [False, True, True]


def test_novelty_does_not_depend_on_the_units():
    points, later, units = stepping(LEVELS, 100), stepping(LEVELS, 10, lag=3), [1e-9, 1e7]
    plain, scaled = (cluster(p, scaling="zscore").model for p in (points, (points + 1e3) * units))
    assert scaled.novelty((later + 1e3) * units) == pytest.approx(plain.novelty(later), rel=1e-6)


@pytest.mark.parametrize("lag", [1, 20, 80])
def test_a_transient_is_no_unknown_episode(lag):
    levels = [0, 40, 20, 0, 40]
    model = cluster(stepping(levels, 500)).model
    later = model.apply(stepping(levels, 2500, lag=lag, seed=1))
    assert [episode.cluster for episode in later.episodes] == [0, 2, 1, 0, 2]


def test_a_short_stop_and_a_wild_spell_between_two_regimes_are_unknown_episodes():
    model = cluster(stepping([[0, 0], [30, 0]], 500), n_clusters=2).model
    later = stepping([[0, 0], [15, 0], [30, 0], [15, 0], [0, 0]], [900, 30, 900, 30, 900], lag=1)
    later[1830:1860] += np.random.default_rng(0).normal(0, 100, (30, 2))
    assert [episode.cluster for episode in model.apply(later).episodes] == [0, -1, 1, -1, 0]


@pytest.mark.parametrize("dimensions", [1, 2, 8, 100])
def test_the_reach_is_nearly_the_chi_quantile(dimensions):
    assert _reach(dimensions, 1e-4) == pytest.approx(chi2.isf(1e-4, dimensions) ** 0.5, rel=0.04)
