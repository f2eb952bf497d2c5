import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter
from sklearn.datasets import load_diabetes, make_friedman1

from fuzzy_block import Cancelled, FuzzyBlockError, cluster, fit_rules, load_points
from fuzzy_block.data.example import pump_log


def rmse(model, x, y):
    return np.sqrt(np.mean((model.evaluate(x) - y) ** 2))


def surface(count, seed=0, noise=0.05):
    random = np.random.default_rng(seed)
    x = random.uniform(-1, 1, (count, 2))
    return x, np.sin(3 * x[:, 0]) * x[:, 1] + noise * random.normal(size=count)


def slow(random, *shape, memory=0.99):
    """Signals of unit variance that wander, as a log's do."""
    steps = random.normal(size=(shape[0] + 1000, *shape[1:]))
    return lfilter([np.sqrt(1 - memory**2)], [1, -memory], steps, axis=0)[1000:]


def test_a_given_range_and_no_ridge_is_chius_method():
    x, y = surface(300)
    x = x * [1e-3, 50] + [1, 1e4]
    model = fit_rules(x, y, influence_range="50%", ridge=0)
    joint = cluster(np.c_[x, y], algorithm="subtractive", influence_range="50%", scaling="none")
    assert_array_equal(model.centers, joint.centers[:, :2])
    assert_allclose(model.sigmas[0], 0.5 * np.ptp(x, axis=0) / np.sqrt(8))
    weights = np.exp(-0.5 * (((x[:, None] - model.centers) / model.sigmas) ** 2).sum(axis=2))
    weights /= weights.sum(axis=1, keepdims=True)
    standard = np.c_[(x - x.mean(axis=0)) / x.std(axis=0), np.ones(300)]
    terms = (weights[:, :, None] * standard[:, None]).reshape(300, -1)
    assert_allclose(model.evaluate(x), terms @ np.linalg.lstsq(terms, y)[0], atol=1e-7)
    assert model.chosen == {}


def test_the_straight_lines_error_is_that_of_held_out_stretches():
    x, y = surface(200)
    design, fold, misses = np.c_[x, np.ones(200)], np.arange(200) // 20 % 5, []
    for held in (fold == number for number in range(5)):
        misses += list(design[held] @ np.linalg.lstsq(design[~held], y[~held])[0] - y[held])
    assert_allclose(fit_rules(x, y).linear_error, np.sqrt(np.mean(np.square(misses))))


def test_friedmans_function_is_fitted_nearly_to_its_noise():
    x, y = make_friedman1(3000, noise=1, random_state=1)
    model = fit_rules(x[:1000], y[:1000])
    found = rmse(model, x[1000:], y[1000:])
    assert found < 1.2 < 2.4 < model.linear_error
    assert model.error == pytest.approx(found, rel=0.1)


def test_idle_inputs_get_no_conditions():
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, (1000, 5))
    model = fit_rules(x, np.tanh(5 * x[:, 2]) + x[:, 0] + 0.05 * random.normal(size=1000))
    assert model.conditions == [2]
    assert model.error < 0.055


def test_the_inputs_that_matter_are_found_among_many():
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, (1500, 40))
    y = np.tanh(4 * x[:, 3]) + x[:, 17] * x[:, 30] + x[:, 5] + 0.05 * random.normal(size=1500)
    model = fit_rules(x, y)
    assert model.conditions == [3, 17, 30]
    assert model.error < 0.07


def test_where_a_line_is_enough_there_is_one_rule():
    assert fit_rules(*load_diabetes(return_X_y=True)).n_rules <= 2
    x = surface(300)[0]
    model = fit_rules(x, 2 * x[:, 0] - 3 * x[:, 1] + 7)
    assert_allclose(model.coefficients, [[2, -3, 7]], rtol=1e-6)
    assert "One straight line" in str(model)


def test_a_kink_takes_few_rules():
    counts = []
    for random in map(np.random.default_rng, range(4)):
        x = random.uniform(-1, 1, 500)
        model = fit_rules(x, abs(x) + 0.05 * random.normal(size=500))
        counts.append(model.n_rules)
        assert model.error < 0.056
    assert np.mean(counts) <= 6


def test_a_pumps_regimes_get_rules_that_hold_singly():
    model = fit_rules(pump_log()[0], "flow")
    own = (model.coefficients[:, :-1] * model.centers).sum(axis=1) + model.coefficients[:, -1]
    assert model.n_rules <= 4
    assert_allclose(own, model.evaluate(model.centers), atol=0.4 * model.spread)
    assert "correct one another" not in str(model)


def test_unrelated_slow_signals_do_not_pass_for_a_model():
    # Rows held out one by one would promise about half the true error here.
    models = [
        fit_rules(slow(random, 2000, 3), slow(random, 2000))
        for random in map(np.random.default_rng, range(6))
    ]
    assert np.mean([model.error / model.spread for model in models]) > 0.95
    assert np.median([model.n_rules for model in models]) == 1


def test_the_error_holds_on_a_later_log_of_held_samples():
    ratios = []
    for seed in range(4):
        x, y = surface(1200, seed, noise=0.2)
        model = fit_rules(x[:200].repeat(10, axis=0), y[:200].repeat(10))
        ratios.append(model.error / rmse(model, x[200:], y[200:]))
    assert 0.9 < np.mean(ratios) < 1.25


def test_a_sweep_is_not_mistaken_for_a_log():
    x = np.linspace(0, 25, 300)
    model = fit_rules(x, np.sin(x))
    assert rmse(model, x[1:] - 0.04, np.sin(x[1:] - 0.04)) < model.error < 0.01


def test_a_plant_that_mostly_idles_gets_rules_for_its_work():
    x, y = surface(3000, noise=0.01)
    idle = np.arange(3000) % 250 >= 25
    x[idle], y[idle] = x[idle] / 300 - 1, np.sin(3)
    assert rmse(fit_rules(x, y), *surface(500, seed=1, noise=0)) < 0.03


@pytest.mark.parametrize("column", [0, 2])
def test_a_spike_is_left_out_and_reported(column):
    table = np.column_stack(surface(500))
    table[123, column] = 5e3
    model = fit_rules(table, 3)
    assert (model.rows, model.spikes) == (499, 1)
    assert rmse(model, *surface(500, seed=1, noise=0)) < 0.03
    assert "1 row was left out" in str(model)


def test_units_and_origins_do_not_matter():
    x, y = surface(300)
    plain, moved = fit_rules(x, y), fit_rules(x * [1e-9, 1e3] + [0, 1.7e9], 1e6 * y - 5)
    assert moved.n_rules == plain.n_rules
    found = moved.evaluate(x * [1e-9, 1e3] + [0, 1.7e9])
    assert_allclose((found + 5) / 1e6, plain.evaluate(x), atol=1e-4)


@pytest.mark.parametrize("settings", [{}, {"influence_range": "50%", "ridge": 0}])
def test_constant_and_collinear_inputs_do_no_harm(settings):
    def padded(x):
        return np.c_[0.3 + (x[:, 1] > 0) * 1e-16, x, 1.8 * x[:, 0] + 32]

    (x, y), (later, truth) = surface(400), surface(400, seed=1, noise=0)
    model = fit_rules(padded(x), y, **settings)
    assert rmse(model, padded(later), truth) < 0.05
    assert not model.coefficients[:, 0].any()
    assert 0 not in model.conditions


@pytest.mark.parametrize("level", [0.0, 0.1, -3e9])
def test_a_constant_target_is_that_constant(level):
    model = fit_rules(surface(50)[0], np.full(50, level))
    assert (model.n_rules, model.error) == (1, 0)
    assert_array_equal(model.evaluate([[0, 0], [1e9, -1e9]]), level)
    assert "constant" in str(model)


@pytest.mark.parametrize(("rows", "inputs"), [(3, 1), (4, 6), (12, 30)])
def test_fewer_rows_than_coefficients_give_a_tame_model(rows, inputs):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows + 200, inputs))
    y = x[:, 0] + 0.1 * random.normal(size=len(x))
    assert rmse(fit_rules(x[:rows], y[:rows]), x[rows:], y[rows:]) < 3 * y.std()


@pytest.mark.parametrize("settings", [{}, {"influence_range": "20%"}])
@pytest.mark.parametrize("most", [1, 3])
def test_max_rules_is_kept(settings, most):
    assert most - 1 <= fit_rules(*surface(300), max_rules=most, **settings).n_rules <= most


def test_a_given_ridge_is_kept():
    gentle, heavy = (fit_rules(*surface(300), ridge=ridge) for ridge in (1e-6, 10))
    assert "ridge" not in gentle.chosen
    assert gentle.error < 0.1 < heavy.error


def test_a_long_table_gives_the_same_bits_on_any_number_of_threads(monkeypatch):
    x, y = surface(25_000)
    models = []
    for threads in "13":
        monkeypatch.setenv("FUZZY_BLOCK_THREADS", threads)
        models.append(fit_rules(x, y, max_rules=12))
    assert models[0].to_plain() == models[1].to_plain()
    assert models[0].rows == 25_000


def test_the_target_is_values_a_name_or_a_number():
    x, y = surface(100)
    frame = pd.DataFrame({"a": x[:, 0], "flow": y, "b": x[:, 1]})
    expected = fit_rules(frame[["a", "b"]], frame["flow"]).to_plain()
    assert (expected["names"], expected["target"]) == (["a", "b"], "flow")
    for target in ("flow", "Flow", 2, np.int64(2), frame["flow"], frame[["flow"]]):
        assert fit_rules(frame, target).to_plain() == expected


def test_a_model_of_a_file_with_no_header_remembers_its_columns(tmp_path):
    np.savetxt(tmp_path / "log.txt", np.column_stack(surface(50))[:, [0, 2, 1]])
    assert fit_rules(load_points(tmp_path / "log.txt", columns="all"), 2).columns == (1, 3)


def test_incomplete_rows_can_be_skipped():
    frame = pd.DataFrame(np.column_stack(surface(100)), columns=["a", "b", "flow"])
    frame.loc[5, "flow"] = frame.loc[9, "a"] = np.nan
    assert fit_rules(frame, "flow", skip_incomplete=True).rows == 98


X, Y = surface(40)


@pytest.mark.parametrize(
    ("arguments", "settings", "words"),
    [
        ((X, Y[1:]), {}, "target: .*40 rows"),
        ((X, np.r_[Y[1:], np.nan]), {}, "target: row 40"),
        ((X, "flow"), {}, "target: .*flow"),
        ((X, 0), {}, "target: expected a column number"),
        ((Y, 1), {}, "at least one input"),
        ((X[:2], Y[:2]), {}, "at least 3 rows"),
        ((X * 0, Y), {}, "Every input is constant"),
        ((X * 1e200, Y), {}, "Change their units"),
        ((X, Y), {"ridge": -1}, "ridge: expected"),
        ((X, Y), {"rigde": 1}, "Did you mean ridge"),
        ((X, Y), {"influence_range": "5%", "ridge": 0}, "ridge: 40 rows cannot settle"),
        ((X, Y), {"influence_range": ["50%", "50%"]}, "each of the 3 axes"),
        (surface(900), {"influence_range": "0.1%"}, "influence_range: .*limit is 2000"),
    ],
)
def test_refusals(arguments, settings, words):
    with pytest.raises(FuzzyBlockError, match=words):
        fit_rules(*arguments, **settings)


def test_progress_rises_and_can_cancel():
    seen = []
    fit_rules(X, Y, progress=lambda stage, done: seen.append((stage, done)))
    for stage in {stage for stage, _done in seen}:
        shares = [done for name, done in seen if name == stage]
        assert 0 <= shares[0] <= shares[-1] <= 1
        assert shares == sorted(shares)

    def cancel(stage, done):
        raise Cancelled

    with pytest.raises(Cancelled):
        fit_rules(X, Y, progress=cancel)


def test_a_target_in_another_order_than_the_inputs_is_refused():
    frame = pd.DataFrame(np.column_stack(surface(100)), columns=["a", "b", "flow"])
    flow = frame.pop("flow")
    with pytest.raises(FuzzyBlockError, match=r"^target: .*another order"):
        fit_rules(frame, flow[::-1])
    assert fit_rules(frame, flow.set_axis(flow.index + 1)).error == fit_rules(frame, flow).error
