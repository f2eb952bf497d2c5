import json
import pickle
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from fuzzy_block import FuzzyBlockError, fit_rules, load_model
from fuzzy_block.common.i18n import set_language
from fuzzy_block.plotting.rules import RulesScene, peak_labels
from fuzzy_block.plotting.rules_figure import rules_figure, save_rules_figure


def pump(seed, count=400):
    random = np.random.default_rng(seed)
    speed, valve, mains = random.uniform([900, 10, 228], [1500, 90, 232], (count, 3)).T
    flow = speed * np.tanh(valve / 40) / 10 + random.normal(size=count)
    return pd.DataFrame({"speed": speed, "Клапан, $%$": valve, "mains": mains, "flow": flow})


@pytest.fixture(scope="module")
def model():
    return fit_rules(pump(0), "flow", max_rules=5)


def test_it_is_the_documented_formula(model):
    x = pump(1).to_numpy()[:, :3]
    weights = np.exp(-0.5 * (((x[:, None] - model.centers) / model.sigmas) ** 2).sum(axis=2))
    lines = np.c_[x, np.ones(len(x))] @ model.coefficients.T
    expected = (weights * lines).sum(axis=1) / weights.sum(axis=1)
    assert_allclose(model.evaluate(x), expected, rtol=1e-11)
    assert_allclose(model.evaluate(x[0]), expected[:1], rtol=1e-11)
    assert_allclose([model.value(point) for point in x], expected, rtol=1e-11)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=3, max_size=3))
def test_it_is_finite_however_far(model, point):
    assert np.isfinite([*model.evaluate(point), *model.evaluate([point, point])]).all()
    assert np.isfinite([model.value(np.array(point)), *model.gradient(np.array(point))]).all()


def test_the_gradient_is_the_slope(model):
    for point in pump(1, 10).to_numpy()[:, :3]:
        steps = 1e-4 * np.eye(3)
        slopes = (model.evaluate(point + steps) - model.evaluate(point - steps)) / 2e-4
        assert_allclose(model.gradient(point), slopes, atol=1e-6)


def test_columns_go_by_name(model):
    later = pump(1)
    assert_array_equal(model.evaluate(later.iloc[:, ::-1]), model.evaluate(later.to_numpy()[:, :3]))
    with pytest.raises(FuzzyBlockError, match="speed"):
        model.evaluate(later.rename(columns={"speed": "rpm"}))


def test_it_is_saved_and_pickled_whole(model, tmp_path):
    model.save(tmp_path / "flow.json")
    for copy in (load_model(tmp_path / "flow.json"), pickle.loads(pickle.dumps(model))):
        assert_array_equal(copy.evaluate(pump(1)), model.evaluate(pump(1)))
        assert str(copy) == str(model)
    with pytest.raises(ValueError, match="read-only"):
        model.coefficients[0, 0] = 0


@pytest.mark.parametrize(
    ("field", "value"),
    [("widths", [0.0] * 3), ("centers", []), ("coefficients", [[1.0]]), ("low", [9e9] * 4)],
)
def test_a_damaged_file_is_refused(model, tmp_path, field, value):
    path = tmp_path / "flow.json"
    model.save(path)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {field: value}))
    with pytest.raises(FuzzyBlockError, match=field):
        load_model(path)


def test_applying_compares_with_the_target_if_it_is_there(model):
    later = pump(1)
    result = model.apply(later.iloc[:, ::-1])
    assert_array_equal(result.measured, later["flow"])
    assert_allclose(result.error, np.sqrt(np.mean((model.evaluate(later) - later["flow"]) ** 2)))
    assert result.notes == []
    blind = model.apply(later.drop(columns="flow"))
    assert (blind.measured, blind.error) == (None, None)
    assert_array_equal(blind.modelled, result.modelled)


def test_applying_tells_of_extrapolation(model):
    later = pump(1)
    later.loc[6:8, "speed"] = 3000
    (note,) = model.apply(later).notes
    assert ": 3, the first in row 7 (speed)" in note


def test_the_printed_rules_are_the_model(model):
    def numbers(pattern, text):
        return [float(n) for n in re.findall(pattern, text.replace("−", "-").replace("- ", "-"))]

    printed = {"centers": model.centers.copy(), "widths": model.widths.copy()}
    lines = np.zeros_like(model.coefficients)
    for rule, sentence in enumerate(model.sentences()):
        assert re.fullmatch(r"IF .* THEN flow = .*", sentence)
        printed["centers"][rule, model.conditions] = numbers(r"≈ (\S+)", sentence)
        printed["widths"][model.conditions] = numbers(r"± (\S+)", sentence)
        for axis, name in enumerate(model.names):
            lines[rule, axis] = sum(numbers(rf"(\S+)·{re.escape(name)}", sentence))
        lines[rule, -1] = numbers(r" (\S+)$", sentence)[0]
    retyped = replace(model, coefficients=lines, **printed)
    assert abs(retyped.evaluate(pump(1)) - model.evaluate(pump(1))).max() < model.error / 2


def test_the_report_in_both_languages(model):
    english = str(model)
    assert f"{model.error:.3g}" in english.splitlines()[1]
    assert f"{model.linear_error:.3g}" in english.splitlines()[2]
    assert max(map(len, english.splitlines())) <= 100
    set_language("ru")
    assert re.search(r"1\. ЕСЛИ .*\n +ТО flow = ", str(model))


def test_the_figure_shows_the_fit_and_each_condition(model, tmp_path):
    result = model.apply(pump(1))
    scatter, misses, *panels = rules_figure(result).axes
    assert_array_equal(
        scatter.collections[0].get_offsets(), np.c_[result.measured, result.modelled]
    )
    assert_array_equal(misses.collections[0].get_offsets()[:, 1], result.measured - result.modelled)
    assert len(panels) == len(model.conditions)
    for panel in panels:
        axis = model.names.index(panel.get_xlabel())
        x, height = panel.collections[0].get_segments()[0].T
        assert_allclose(
            height, np.exp(-0.5 * ((x - model.centers[0, axis]) / model.widths[axis]) ** 2)
        )
    save_rules_figure(model.apply(pump(1).iloc[:, :3]), tmp_path / "blind.svg")
    assert "Клапан, $%$" in (tmp_path / "blind.svg").read_text(encoding="utf-8")


def test_rows_in_sequence_are_drawn_as_traces(model):
    result = model.apply(pump(1).sort_values("flow"))
    measured, modelled = rules_figure(result).axes[1].lines
    assert_array_equal(measured.get_ydata(), result.measured)
    assert_array_equal(modelled.get_ydata(), result.modelled)


def test_thinning_keeps_the_worst_miss(model):
    later = pump(1, 50_000)
    later.loc[31_415, "flow"] += 50
    rows = RulesScene(model.apply(later)).rows
    assert 31_415 in rows
    assert len(rows) <= 5000


def test_numbers_of_close_peaks_share_a_label(model):
    curves = RulesScene(model.apply(pump(1))).inputs[0]
    curves = curves._replace(x=np.array([0.0, 100.0]), peaks=np.array([50.0, 90.0, 51.0]))
    assert peak_labels(curves, 40) == [(50.5, "1,3"), (90, "2")]
    assert peak_labels(curves, 3) == []
