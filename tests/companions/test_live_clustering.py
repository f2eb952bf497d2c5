import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter

from fuzzy_block import FuzzyBlockError, cluster
from fuzzy_block.companions import LiveClustering

REGIMES = np.array([[0.0, 0.0], [5.0, 1.0], [10.0, 0.0]])


def visits(regimes, count, seed=0):
    noise = np.random.default_rng(seed).normal(0, 0.2, (count, regimes.shape[1]))
    return regimes[np.arange(count) % len(regimes)] + noise


def feed(live, samples):
    for sample in samples:
        live.sample(sample)
    return live.centers


def near(centers, tolerance=0.3):
    return pytest.approx(np.array(centers, float), abs=tolerance)


def test_ready_once_the_window_has_filled():
    live, samples = LiveClustering(window=30), visits(REGIMES, 30)
    assert not feed(live, samples[:-1]).any()
    assert not live.ready
    assert np.array_equal(feed(live, samples[-1:]), cluster(samples).centers)
    assert live.ready


@pytest.mark.parametrize(
    "properties",
    [
        {},
        {"scaling": "zscore", "fuzzifier": 1.5},
        {"metric": "manhattan"},
        {"algorithm": "gustafson_kessel"},
        {"algorithm": "gath_geva"},
    ],
    ids=str,
)
def test_equals_a_fresh_fit_of_the_last_samples(properties):
    samples = visits(REGIMES * (1, 8), 140) + np.linspace(0, 1, 140)[:, None]
    centers = feed(LiveClustering(window=120, refit_every=5, **properties), samples)
    assert centers == near(cluster(samples[-120:], **properties).centers, 0.01)


def test_ports_follow_regimes_that_pass_each_other():
    lanes = np.array([[0.0, 0.0], [10.0, 4.0]])
    travel = np.linspace(0, 10, 400)[:, None] * np.tile([[1, 0], [-1, 0]], (200, 1))
    live = LiveClustering(window=40, n_clusters=2, refit_every=2)
    samples = visits(lanes, 400) + travel
    feed(live, samples[:39])
    for sample in samples[39:]:
        assert feed(live, [sample])[:, 1] == near([0, 4])
    assert live.centers[:, 0] == near([9.5, 0.5])


@pytest.mark.parametrize(
    "after",
    [[[15, 1], [5, 1], [10, 0]], [[0, 0], [-40, 30], [10, 0]], REGIMES + np.array([100, 0])],
    ids=["past the others", "far away", "all together"],
)
def test_recovers_from_a_jump_on_the_same_ports(after):
    live = LiveClustering(window=60, refit_every=2)
    feed(live, visits(REGIMES, 80))
    samples = visits(np.array(after, float), 150)
    feed(live, samples[:66])
    for sample in samples[66:]:
        assert feed(live, [sample]) == near(after)


def test_leaves_a_minimum_in_which_refits_would_stay():
    before = np.array([[0.0, 0], [0, 4], [50, 0], [50, 4], [100, 0]])
    after = np.array([[0.0, 0], [100, 9], [50, 0], [50, 4], [100, 0]])
    live = LiveClustering(window=50, n_clusters=5, refit_every=5, initial_centers=before)
    feed(live, visits(before, 50))
    assert feed(live, visits(after, 60)) == near(after)


def test_a_spike_leaves_no_trace_once_it_is_out_of_the_window():
    live = LiveClustering(window=30)
    feed(live, [*visits(REGIMES, 40), (1e12, -1e12)])
    assert feed(live, visits(REGIMES, 34)) == near(REGIMES)


def test_lost_samples_are_skipped():
    samples = visits(REGIMES, 40)
    lost = [[np.nan, 0], [0, np.inf], [-np.inf, np.nan], [1e300, 0]]
    spoiled = np.insert(samples, [0, 10, 35, 40], lost, axis=0)
    clean = feed(LiveClustering(window=30), samples)
    assert np.array_equal(feed(LiveClustering(window=30), spoiled), clean)


def test_starts_at_rest():
    live = LiveClustering(window=30)
    assert feed(live, [(5, 1)] * 40).tolist() == [[5, 1]] * 3
    assert live.ready
    assert sorted(feed(live, visits(REGIMES, 40))[:, 0]) == near(REGIMES[:, 0])


def test_comes_to_rest_and_moves_on_with_the_same_ports():
    live = LiveClustering(window=30)
    feed(live, visits(REGIMES, 40))
    assert feed(live, [REGIMES[1]] * 100)[1].tolist() == [5, 1]
    assert live.ready
    assert feed(live, visits(REGIMES, 40)) == near(REGIMES)


def test_initial_centres_pin_the_ports_and_return_after_a_reset():
    pinned = REGIMES[[2, 0, 1]] + 1
    live, samples = LiveClustering(window=30, initial_centers=pinned), visits(REGIMES, 45)
    first = feed(live, samples)
    assert first == near(pinned - 1)
    live.reset()
    assert not live.ready
    assert np.array_equal(live.centers, pinned)
    assert np.array_equal(feed(live, samples), first)


def test_a_window_without_clusters_holds_the_centres_and_says_why():
    live = LiveClustering(window=200, dimensions=30, refit_every=200, n_clusters=2, fuzzifier=2)
    sweep = np.random.default_rng(0).uniform(0, 3, (200, 1))
    held = feed(live, sweep + visits(np.zeros((1, 30)), 200))
    assert live.ready
    assert np.array_equal(feed(live, visits(np.zeros((1, 30)), 200)), held)
    assert not live.ready
    assert live.problem.property_name == "fuzzifier"


LEVELS = np.array([[20.0, 0], [30, 0], [30, 12], [55, 12]])  # in deviations of the noise
ROUTE, DWELL = [0, 0, 1, 2, 3, 0, 2, 1, 3, 2, 0], 110


def plant(noise=1.0, step=0.0, drift=0.0, lag=0.6, idle=0):
    """The levels in turn, joined by first-order transients, and where each was at each time."""
    targets = np.repeat(LEVELS[ROUTE], DWELL, axis=0)
    shift = np.linspace(0, drift, len(targets))[:, None]
    moving = lfilter([1 - lag], [1, -lag], targets - targets[0], axis=0) + targets[0] + shift
    random = np.random.default_rng(1).normal(size=(len(targets), 2 + idle))
    samples = np.column_stack([moving + noise * random[:, :2], random[:, 2:]])
    return np.round(samples / step) * step if step else samples, LEVELS + shift[:, None]


@pytest.mark.parametrize(
    ("signals", "units", "count"),
    [
        ({}, [1, 1], 4),
        ({}, [1e-3, 1e3], 4),
        ({}, [1, 1], 5),
        ({"idle": 3}, [1, 1e-3, 1e3, 1, 50], 4),
        ({"drift": 8}, [1, 1000], 4),
        ({"step": 2}, [1000, 1], 4),
        ({"noise": 0}, [1, 1000], 4),
        ({"noise": 0, "lag": 0}, [1, 1000], 4),
    ],
    ids=["plain", "units", "a spare port", "idle", "drift", "coarse", "noiseless", "set points"],
)
def test_regimes_that_come_one_by_one_keep_their_ports(signals, units, count):
    samples, levels = plant(**signals)
    live = LiveClustering(window=100, dimensions=len(units), n_clusters=count, refit_every=5)
    ports = {}
    for time, sample in enumerate(samples * units):
        live.sample(sample)
        visit, within = divmod(time, DWELL)
        if visit > 1 and within in (39, 59, 74):  # the window holds this regime and the last
            assert live.ready
            for regime in ROUTE[visit - 1 : visit + 1]:
                gaps = np.linalg.norm((live.centers / units)[:, :2] - levels[time, regime], axis=1)
                ports[regime] = ports.get(regime, True) & (gaps < 3)
                assert ports[regime].any(), (time, regime)


@pytest.mark.parametrize("window", [100, 250])
@pytest.mark.parametrize("seed", range(3))
def test_a_valve_closes_and_reopens_on_the_same_ports(window, seed):
    random = np.random.default_rng(seed)
    flow = lfilter([0.2], [1, -0.8], np.repeat([0, -5, 0], 300)) + random.normal(32.3, 0.4, 900)
    temperature = lfilter([1], [1, -0.98], random.normal(0, 0.1, 900))
    samples = np.column_stack([flow.round(), random.normal(230, 10, 900), temperature])
    live = LiveClustering(window=window, dimensions=3, n_clusters=2, refit_every=5)
    flows = np.array([feed(live, [sample])[:, 0] for sample in samples])
    parted = abs(np.sort(flows) - [27.3, 32.3]).max(axis=1) < 1.5
    assert parted[[360, 590, 660, 899]].all()
    assert len(set(flows[parted].argmax(axis=1))) == 1


def test_makes_the_choices_of_the_block_and_holds_them():
    samples = visits(REGIMES, 300) * [1, 1000]
    live, first = LiveClustering(window=90, refit_every=3), cluster(samples[:90])
    assert live.chosen == {}
    for part in (samples[:90], samples[90:] * 1.2):
        feed(live, part)
        assert live.chosen == first.chosen
        assert np.array_equal(live.scales, first.scales)
    assert first.chosen["scaling"] == "learned"


@pytest.mark.parametrize("given", [{"scaling": "none"}, {"init": "random"}], ids=str)
def test_no_scales_are_learned_against_the_settings(given):
    live = LiveClustering(window=100, n_clusters=4, refit_every=20, **given)
    feed(live, plant()[0][:500] * [1, 1000])
    assert live.scales.tolist() == [1, 1]


def test_the_port_of_an_absent_regime_is_held_until_a_new_one_needs_it():
    live = LiveClustering(window=60, refit_every=2)
    feed(live, visits(REGIMES, 60))
    assert feed(live, visits(REGIMES[1:], 200)) == near(REGIMES)
    newcomer = np.array([[12.0, 9], *REGIMES[1:]])
    assert feed(live, visits(newcomer, 90)) == near(newcomer)


def test_initial_centres_pin_regimes_that_come_later():
    pinned = LEVELS[[3, 1, 0, 2]]
    live = LiveClustering(window=100, n_clusters=4, refit_every=5, initial_centers=pinned + 1)
    assert feed(live, plant()[0][:700]) == near(pinned, 2)


def test_a_restored_state_goes_on_alike():
    samples = plant(idle=1)[0] * [1, 1000, 1]
    live, other = (LiveClustering(window=100, dimensions=3, refit_every=5) for _ in range(2))
    feed(live, samples[:403])
    other.restore(*live.state())
    assert np.array_equal(feed(other, samples[403:600]), feed(live, samples[403:600]))
    shorter = LiveClustering(window=50, dimensions=3)
    shorter.restore(*live.state())
    assert not shorter.ready


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from([0.0, 1.0, 1 + 1e-15, 1e-300, -1e140, np.nan]), max_size=14),
    st.sampled_from(["none", "minmax", "zscore"]),
)
def test_no_past_spoils_the_future(past, scaling):
    live = LiveClustering(window=6, dimensions=1, n_clusters=2, scaling=scaling)
    for value in past:
        assert np.isfinite(feed(live, [value])).all()
    assert sorted(feed(live, [3, 7, 3.1, 7.1] * 2)[:, 0]) == near([3, 7])


@pytest.mark.parametrize(
    "given",
    [
        {"window": 2},
        {"window": 10.5},
        {"window": float("nan")},
        {"dimensions": 0},
        {"refit_every": True},
        {"n_clusters": "auto"},
        {"algorithm": "dbscan"},
        {"file_name": "log.csv"},
        {"initial_centers": [[1, 2, 3], [4, 5, 6]]},
        {"fuzzifier": 1},
    ],
    ids=str,
)
def test_refusals_name_the_setting(given):
    with pytest.raises(FuzzyBlockError) as refusal:
        LiveClustering(**given)
    assert refusal.value.property_name in given
