import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from fuzzy_block import FuzzyBlockError, FuzzyClusteringBlock, cluster, fit_rules
from fuzzy_block.hosts.sklearn import (
    FuzzyCMeans,
    GustafsonKessel,
    RuleRegressor,
    SubtractiveClustering,
)
from fuzzy_block.properties import Properties
from fuzzy_block.properties.rules import RuleProperties

ESTIMATORS = {
    "fcm": FuzzyCMeans,
    "gustafson_kessel": GustafsonKessel,
    "subtractive": SubtractiveClustering,
}
each = pytest.mark.parametrize(("algorithm", "estimator"), ESTIMATORS.items(), ids=list(ESTIMATORS))


@pytest.mark.filterwarnings("ignore::UserWarning")  # the notes on its random tables
@pytest.mark.parametrize("estimator", [*ESTIMATORS.values(), RuleRegressor])
def test_scikit_learns_own_checks(estimator):
    outcomes = check_estimator(estimator(), on_skip=None)
    passed = {outcome["check_name"] for outcome in outcomes if outcome["status"] == "passed"}
    assert passed & {"check_clustering", "check_regressors_train"}


@each
def test_parameters_are_the_declared_properties(algorithm, estimator):
    shown = Properties(algorithm=algorithm, n_clusters="auto").for_stage("algorithm")
    assert estimator().get_params() == {n: getattr(Properties(), n) for n in [*shown, "scaling"]}


@each
def test_equals_the_block(algorithm, estimator):
    result = FuzzyClusteringBlock(algorithm=algorithm, scaling="minmax").run()
    model = estimator(scaling="minmax").fit(result.points)
    assert np.array_equal(model.cluster_centers_, result.centers)
    assert np.array_equal(model.predict(result.points), result.labels)
    assert model.predict_proba(result.points) == pytest.approx(result.memberships)


@pytest.mark.parametrize("estimator", ESTIMATORS.values())
def test_in_a_pipeline(estimator):
    points, truth = make_blobs(300, centers=[[0, 0], [8, 0], [4, 8]], random_state=0)
    points *= (1000, 0.01)
    pipeline = make_pipeline(StandardScaler(), estimator()).fit(points[:200])
    assert adjusted_rand_score(truth[200:], pipeline.predict(points[200:])) == 1


def test_centres_that_would_coincide_get_a_lower_fuzzifier():
    points = np.random.default_rng(0).random((60, 12))
    model = FuzzyCMeans().fit(points)
    assert model.chosen_["fuzzifier"] == model.fuzzifier_ < 2
    assert np.array_equal(model.labels_, cluster(points).labels)
    with pytest.raises(FuzzyBlockError, match="fuzzifier"):
        FuzzyCMeans(fuzzifier=2).fit(points)


def test_notes_are_kept_and_warned_of():
    points = make_blobs(100, random_state=0)[0]
    with pytest.warns(ConvergenceWarning, match="ran out") as caught:
        model = FuzzyCMeans(init="random", max_iterations=2).fit(points)
    assert str(caught[0].message) in model.notes_
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="swamps") as caught:
        FuzzyCMeans(scaling="none").fit(points * [1000, 1])
    assert [warning.category for warning in caught] == [UserWarning]


@pytest.mark.parametrize("estimator", [FuzzyCMeans, GustafsonKessel])
def test_initial_centers_give_the_count_and_the_order(estimator):
    starts = np.array([[9.0, 9], [0, 0]])
    points = make_blobs(200, centers=starts, random_state=0)[0]
    model = estimator(initial_centers=starts).fit(points)
    assert model.cluster_centers_ == pytest.approx(starts, abs=0.3)
    assert estimator(2, initial_centers=starts).fit(points).predict(starts).tolist() == [0, 1]


@pytest.mark.parametrize("estimator", ESTIMATORS.values())
def test_a_frames_names_reach_the_model(estimator):
    frame = pd.DataFrame(make_blobs(100, random_state=0)[0], columns=["Ток", "flow"])
    model = estimator().fit(frame)
    assert model.result_.names == ("Ток", "flow")
    assert model.result_.model.predict(frame[["flow", "Ток"]]) == pytest.approx(
        model.predict_proba(frame)
    )


@pytest.mark.filterwarnings("ignore:The rules correct one another")
def test_the_regressor_equals_fit_rules_and_keeps_the_names():
    frame = pd.DataFrame(np.random.default_rng(0).random((200, 2)), columns=["speed", "valve"])
    flow = (frame.speed * np.tanh(4 * frame.valve)).rename("flow")
    regressor, model = (
        RuleRegressor(max_rules=4).fit(frame, flow),
        fit_rules(frame, flow, max_rules=4),
    )
    assert str(regressor.model_) == str(model)
    assert regressor.predict(frame) == pytest.approx(model.evaluate(frame))
    assert regressor.score(frame, flow) > 0.99
    assert regressor.chosen_ == model.chosen
    assert RuleRegressor().get_params() == RuleProperties().for_stage("algorithm")
    with pytest.warns(UserWarning, match="constant"):
        assert RuleRegressor().fit(frame, 0 * flow).notes_


def test_a_bad_parameter_is_refused_by_fit():
    with pytest.raises(FuzzyBlockError, match="fuzzifier"):
        FuzzyCMeans(fuzzifier=1).fit(np.eye(4))
