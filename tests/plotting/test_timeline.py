"""Ticks, traces and bands, against the naive answers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzy_block import PointTable, cluster
from fuzzy_block.common.i18n import set_language
from fuzzy_block.plotting.ticks import date_ticks, number_ticks
from fuzzy_block.plotting.timeline import Timeline, has_timeline
from fuzzy_block.plotting.traces import TimeAxis
from fuzzy_block.plotting.wording import duration, percent


def seconds(date):
    return float(np.datetime64(date, "ms").astype(np.int64)) / 1000


def log(levels, times=None, **settings):
    values = np.asarray(levels) * 10.0 + np.random.default_rng(0).normal(0, 0.3, len(levels))
    return cluster(PointTable(values[:, None], ("level",), times=times), n_clusters=2, **settings)


@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e6), st.integers(-20, 20), st.integers(1, 15))
def test_number_ticks_are_short_and_with_their_note_give_their_places(start, span, power, most):
    low, high = start * 10.0**power, (start + span) * 10.0**power
    places, labels, note = number_ticks(low, high, most)
    factor, offset = 1.0, 0.0
    for part in note.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")).split():
        factor, offset = (10.0 ** int(part[3:]), offset) if "×" in part else (factor, float(part))
    values = [float(label.replace("−", "-")) * factor + offset for label in labels]
    assert values == pytest.approx(places, abs=(high - low) * 1e-4, rel=0)
    assert 2 <= len(labels) <= max(most + 1, 5)
    assert max(map(len, labels)) <= 9


def test_large_values_lose_what_they_share():
    assert number_ticks(449369800000, 449369800900, 3)[1:] == (["0", "500"], "+449369800000")
    assert number_ticks(0, 4.4e11, 3)[1:] == (["0", "200", "400"], "×10⁹")


@pytest.mark.parametrize(
    ("start", "end", "labels", "note"),
    [
        ("2020-03-09T13:14:38", "2020-03-09T13:29", ["13:15", "13:20", "13:25"], "9 Mar 2020"),
        ("2020-03-09T17", "2020-03-10T13", ["18:00", "10 Mar", "06:00", "12:00"], "2020"),
        ("2020-03-09T01:02:03.1", "2020-03-09T01:02:04.1",
         ["01:02:03.5", "01:02:04.0"], "9 Mar 2020"),
        ("2020-03-01", "2020-03-20", ["2 Mar", "9 Mar", "16 Mar"], "2020"),
        ("2019-11-20", "2020-09-01", ["Jan 2020", "Apr 2020", "Jul 2020"], ""),
        ("1958-01-01", "1991-01-01", ["1960", "1970", "1980", "1990"], ""),
    ],
)  # fmt: skip
def test_date_ticks_fall_on_round_times(start, end, labels, note):
    assert date_ticks(seconds(start), seconds(end), 4)[1:] == (labels, note)


def test_months_are_russian_in_russian():
    set_language("ru")
    assert date_ticks(seconds("2020-03-01"), seconds("2020-03-20"), 4).labels[0] == "2 мар"


@given(st.integers(0, 4000), st.integers(2, 4000), st.integers(5, 300), st.booleans())
def test_a_trace_keeps_the_extremes_of_every_pixel(left, span, pixels, newest_first):
    times = np.r_[:2000.0, 3000:5000]
    values = np.random.default_rng(left).normal(size=len(times))
    order = slice(None, None, -1 if newest_first else 1)
    axis = TimeAxis(times[order], len(times))
    x, y = axis.trace(values[order], left, left + span, pixels)
    assert len(x) <= 2 * pixels + 8
    edges = np.linspace(left, left + span, pixels + 1)
    for low, high in zip(edges, edges[1:], strict=False):  # noqa: RUF007
        if len(own := values[(times >= low) & (times < high)]):
            assert {own.min(), own.max()} <= set(y[(x >= low) & (x < high)])
    assert x[np.isnan(y)].tolist() == [3000] * (left < 3000 and left + span > 1999)
    seen = times[order][axis.rows_between(left, left + span)]
    assert sorted(seen) == times[(times >= left) & (times <= left + span)].tolist()
    assert axis.x[axis.row_at(2400)] == 1999


def test_shuffled_times_give_way_to_row_numbers():
    axis = TimeAxis(np.random.default_rng(0).permutation(100) * 5.0, 100, "t")
    assert (axis.label, axis.bounds) == ("Row", (1, 100))


@pytest.mark.parametrize("step", [1, -1])
def test_bands_follow_the_episodes_and_leave_out_a_gap(step):
    levels, times = np.repeat([0, 1, 0], 100), np.r_[:150.0, 500:650]
    timeline = Timeline(log(levels[::step], times[::step]))
    assert timeline.bands(-50, 900, 500) == [
        (0, 100, 0),
        (100, 149, 1),
        (500, 550, 1),
        (550, 649, 0),
    ]
    assert timeline.bands(120, 510, 500) == [(120, 149, 1), (500, 510, 1)]
    assert timeline.gaps(0, 649, 500) == [(149, 500)]


def test_bands_never_outnumber_the_pixels():
    timeline = Timeline(log(np.arange(20_000) // 20 % 2))
    assert len(timeline.bands(1, 20_000, 2000)) == 1000
    assert 0 < len(timeline.bands(1, 20_000, 77)) <= 77


def test_one_unknown_episode_among_a_thousand_keeps_a_pixel():
    result = log(np.arange(20_000) // 20 % 2)
    later = result.points + 50 * (np.arange(20_000) // 20 == 501)[:, None]
    bands = Timeline(result.model.apply(later)).bands(1, 20_000, 77)
    (unknown,) = (band for band in bands if band.cluster < 0)
    assert unknown.left <= 10_021 < unknown.right < unknown.left + 300


def test_a_table_sorted_by_class_or_shuffled_is_no_log():
    assert has_timeline(log(np.repeat([0, 1, 0], 100)))
    assert has_timeline(log(np.repeat([0, 1], 100), np.arange(200.0)))
    assert not has_timeline(log(np.repeat([0, 1], 100)))
    assert not has_timeline(log(np.random.default_rng(0).integers(2, size=300)))


def test_clusters_that_do_not_follow_the_time_shade_nothing():
    result = log(np.random.default_rng(0).integers(2, size=300), np.arange(300.0))
    assert has_timeline(result)
    assert Timeline(result).bands(0, 299, 100) == []


def test_durations_and_shares_are_rounded_as_people_would():
    lengths = [0.25, 59.4, 59.7, 3599.7, 7500, 3 * 86_400 - 1]
    texts = ["0.25 s", "59.4 s", "1 min 00 s", "1 h 00 min", "2 h 05 min", "3 d 00 h"]
    assert list(map(duration, lengths)) == texts
    assert list(map(percent, [0, 1e-5, 0.5, 0.9999])) == ["0.0%", "<0.1%", "50.0%", ">99.9%"]
