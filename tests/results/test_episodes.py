from itertools import groupby, pairwise, product

import numpy as np
import pandas as pd
import pytest
from generated_logs import MONDAY, lagged, stepping, timed
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from fuzzy_block import cluster
from fuzzy_block.data.example import REGIMES, pump_log
from fuzzy_block.results.segmenting import Runs, _best_changes

TOUR = [0, 2, 1, 0, 2, 0, 1, 2]  # the steps between 0 and 2 pass through 1
LEVELS = np.multiply(TOUR, 10)
SECOND = np.timedelta64(1, "s")


def fit(points, count=3, **settings):
    return cluster(points, n_clusters=count, scaling="none", fuzzifier=2, **settings)


def visited(result):
    return [episode.cluster for episode in result.episodes]


def two_stays(seconds, **options):
    """The first half of the rows is in cluster 0, and the second in cluster 1."""
    return fit(timed(stepping([0, 20], len(seconds) // 2), seconds, **options), 2)


def test_the_pumps_day():
    log = pump_log()
    result = cluster(log.table, cluster_names=REGIMES)
    assert [e.name for e in result.episodes] == [REGIMES[k] for k, _ in groupby(log.regimes)]
    assert np.mean(result.episode_labels == log.regimes) > 0.99
    assert all(a.end == b.start for a, b in pairwise(result.episodes))
    assert all((e.end - e.start) / SECOND == e.duration for e in result.episodes)
    assert sum(e.duration for e in result.episodes) == 24 * 3600
    assert result.chosen["min_duration"] == 8 * 30


@pytest.mark.parametrize("noise", [1, 3, 6])
def test_flicker_makes_no_episode_and_the_labels_keep_it(noise):
    result = fit(stepping(LEVELS, 1000, noise=noise))
    assert visited(result) == TOUR
    assert_array_equal(result.labels, result.memberships.argmax(axis=1))


@pytest.mark.parametrize("lag", [2, 15, 100])
def test_a_passage_makes_no_episode_however_fast_the_log_is_sampled(lag):
    assert visited(fit(stepping(LEVELS, 2000, lag=lag))) == TOUR


def test_hovering_at_a_border_makes_no_episode_but_a_visit_as_long_does():
    points = stepping([0, 5.6, 0, 10, 0, 10], [1000, 40, 1000, 40, 1000, 3000], noise=0.2)
    assert [len(e.rows) for e in fit(points, 2).episodes] == [2040, 40, 1000, 3000]


def test_a_passage_as_long_as_the_stays_beside_it_is_an_episode():
    points = stepping([10, 20, 10, 0], [3000, 150, 140, 700], noise=0.2)
    points[3150:3290, 0] += np.linspace(4.5, -4.5, 140)
    assert visited(fit(points)) == [1, 2, 1, 0]


def test_a_short_stop_on_the_way_is_an_episode():
    assert visited(fit(stepping([0, 10, 20, 10], [2000, 20, 2000, 2000], lag=1))) == [0, 1, 2, 1]


@pytest.mark.parametrize("lengths", [[5, 5] * 20, [500, 4] * 4])
def test_a_regime_that_is_always_brief_keeps_its_episodes(lengths):
    result = fit(stepping([0, 20] * (len(lengths) // 2), lengths), 2)
    assert [len(e.rows) for e in result.episodes] == lengths


def test_a_pulse_that_is_logged_faster_than_the_rest_keeps_its_episodes():
    seconds = np.tile(np.repeat([60, 1], [100, 30]), 4).cumsum()
    result = fit(timed(stepping([0, 20] * 4, [100, 30] * 4), np.r_[0, seconds[:-1]]), 2)
    assert visited(result) == [0, 1] * 4
    assert [e.duration for e in result.episodes[:6]] == [6000, 30] * 3


@given(st.lists(st.tuples(st.integers(-1, 1), st.integers(1, 9)), min_size=1, max_size=6))
def test_the_labelling_is_the_best_of_all(pieces):
    labels, sizes = np.transpose(pieces)
    runs = Runs.of(labels.repeat(sizes), np.ones(sizes.sum()))

    def score(chosen):
        return runs.durations @ (chosen == runs.labels) - 2.5 * np.count_nonzero(np.diff(chosen))

    found = runs.only(_best_changes(runs, 2.5))
    chosen = found.labels[found.firsts.searchsorted(runs.firsts, "right") - 1]
    assert score(chosen) == max(map(score, product([-1, 0, 1], repeat=len(runs.labels))))


@given(st.integers(0, 99), st.floats(0, 400), st.booleans())
def test_episodes_cover_the_rows_and_none_is_shorter_than_asked(seed, shortest, backwards):
    random = np.random.default_rng(seed)
    points = stepping(random.permutation(LEVELS), random.integers(1, 40, 8), noise=3, seed=seed)
    seconds = random.choice([0, 1, 2, 3, 500], len(points), p=[0.1, 0.3, 0.3, 0.28, 0.02]).cumsum()
    result = fit(timed(points, seconds[::-1] if backwards else seconds), min_duration=shortest)
    episodes = result.episodes
    assert [row for e in episodes for row in e.rows] == list(range(len(points)))
    assert all(a.cluster != b.cluster for a, b in pairwise(episodes))
    assert len(episodes) == 1 or min(e.duration for e in episodes) >= shortest - 1e-6
    assert all(e.start <= e.end for e in episodes)
    assert "min_duration" not in result.chosen


def test_with_no_least_duration_the_episodes_are_the_runs_of_labels():
    result = fit(stepping(LEVELS, 50, noise=4), min_duration=0)
    assert_array_equal(result.episode_labels, result.labels)


def test_a_stay_of_exactly_the_least_duration_counts():
    points = stepping([0, 20, 0, 20, 0], [50, 7, 50, 6, 50])
    result = fit(timed(points, np.arange(163) / 10), 2, min_duration=0.7)
    assert [len(e.rows) for e in result.episodes] == [50, 7, 106]


def test_without_a_time_the_rows_count():
    assert fit([1, 2, 8, 9], 2).episodes == [
        (0, "1", range(2), 0, 2, 2),
        (1, "2", range(2, 4), 2, 4, 2),
    ]


def test_a_gap_counts_for_no_episode():
    seconds = np.arange(100) + 1000 * (np.arange(100) >= 20) + 5000 * (np.arange(100) >= 50)
    result = two_stays(seconds, dated=True)
    assert [e.duration for e in result.episodes] == [50, 50]
    assert result.episodes[0].end == MONDAY + 1050 * SECOND
    assert result.episodes[1].start == MONDAY + 6050 * SECOND
    assert result.gaps.tolist() == [19, 49]


def test_a_clock_that_is_set_back_loses_no_time():
    result = two_stays(60 * (np.arange(200) - 60 * (np.arange(200) >= 130)))
    assert [e.duration for e in result.episodes] == [6000, 6000]
    assert result.gaps.tolist() == [129]


def test_a_log_with_the_newest_row_first():
    result = two_stays(np.r_[0:30, 1030:1100][::-1])
    assert [e[2:] for e in result.episodes] == [
        (range(50), 1050, 1100, 50),
        (range(50, 100), 0, 1050, 50),
    ]
    assert result.gaps.tolist() == [69]


def test_rows_that_share_a_stamp_share_its_time():
    assert_allclose([e.duration for e in two_stays(np.arange(90) // 10).episodes], [4.5, 4.5])


def test_an_extra_row_at_a_change_of_regime_takes_no_time_from_the_next_one():
    first, second = two_stays(np.r_[0, 1, 30 * np.r_[1:19], 30 * np.r_[18:38]]).episodes
    assert (first.end, second.start) == (540, 540)
    assert_allclose([first.duration, second.duration], [540, 600], atol=0.5)


def test_a_time_that_never_moves_is_no_time():
    assert [e.duration for e in two_stays(np.zeros(40)).episodes] == [20, 20]


@pytest.mark.parametrize("sizes", [[300, 100], [980, 20]])
@pytest.mark.parametrize("with_times", [False, True])
def test_shuffled_rows_are_one_mixed_episode_and_their_shares_are_of_the_points(sizes, with_times):
    order = np.random.default_rng(0).permutation(sum(sizes))
    points = stepping([0, 30], sizes)[order]
    result = fit(timed(points, order) if with_times else points, 2)
    assert not result.in_sequence
    assert [e[:3] for e in result.episodes] == [(-1, "mixed", range(sum(sizes)))]
    assert_allclose([regime.duration for regime in result.summary], sizes)


def test_a_log_of_one_regime_with_stray_rows_is_one_episode_of_it():
    points = stepping([0], 1000)
    points[::100] += 50
    assert visited(fit(timed(points, np.arange(1000)), 2)) == [0]


def test_dbscans_noise_is_an_episode_only_where_it_lasts():
    points = stepping([[0, 0], [30, 30], [0, 0]], 600, noise=0.5, lag=10)
    points[1500:1560] = np.random.default_rng(0).uniform(100, 900, (60, 2))
    result = cluster(points, algorithm="dbscan", radius=0.5, min_points=10)
    assert [e.name for e in result.episodes] == ["1", "2", "1", "noise", "1"]
    assert result.summary.unassigned.duration == 60


def test_when_all_is_noise():
    result = cluster(timed(stepping([0], 90), np.arange(90)), algorithm="dbscan", radius=1e-9)
    assert [e.name for e in result.episodes] == ["noise"]
    assert (len(result.summary), result.summary.unassigned.share) == (0, 1)


def test_a_frames_time_and_incomplete_rows():
    index = pd.date_range("2026-03-02", periods=200, freq="min")
    frame = pd.DataFrame({"flow": lagged(stepping([0, 20], 100)[:, 0], 1)}, index)
    frame.iloc[10:13] = np.nan
    result = cluster(frame, n_clusters=2, skip_incomplete=True)
    assert len(result.labels) == 197
    assert result.episodes[0].start == result.times[0] == index[0]
    assert sum(e.duration for e in result.episodes) == 200 * 60
