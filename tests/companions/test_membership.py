import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzy_block import FuzzyBlockError, FuzzyClusteringBlock, cluster, fit_rules
from fuzzy_block.companions import FuzzyModel, Membership
from fuzzy_block.models import Partition

LEVELS = [1.0, 1.2, 5.0, 5.3, 9.0, 9.1]
EXAMPLE = Membership()
KINDS = [
    {},
    {"fuzzifier": 1.4, "scaling": "zscore"},
    {"metric": "manhattan", "scaling": "minmax"},
    {"algorithm": "subtractive"},
    {"algorithm": "gustafson_kessel"},
    {"algorithm": "gath_geva"},
    {"algorithm": "dbscan"},
]
SPREADS = np.array([10, 1, 1e-3])


def pressure_log():
    """Far from the origin, in unrelated units, and with a constant signal."""
    levels = np.repeat([[0, 0], [7, 2], [2, 7]], 100, axis=0)
    x, y = (levels + np.random.default_rng(0).normal(size=(300, 2))).T
    return np.column_stack([x, 0 * x, y]) * SPREADS + [101_325, 5, 7]


def differences(function, point):
    steps = np.diag(1e-5 * SPREADS)[[0, 2]]
    return np.transpose([(function(point + h) - function(point - h)) / 2e-5 for h in steps])


@given(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6))
def test_follows_the_formula(x, y):
    closeness = 1 / np.sum((EXAMPLE.result.centers - (x, y)) ** 2, axis=1)
    assert EXAMPLE([x, y]) == pytest.approx(closeness / closeness.sum())


@pytest.mark.parametrize("algorithm", ["fcm", "subtractive", "gustafson_kessel", "gath_geva"])
def test_any_signal_gives_shares_that_sum_to_one(algorithm):
    block = FuzzyClusteringBlock(algorithm=algorithm, scaling="zscore")
    membership, result = Membership(block), block.run()
    for far in (np.nan, np.inf, -np.inf, 1e308, 1e149, -1e20):
        assert membership([far, 1]).sum() == pytest.approx(1)
        assert membership(result.points[7]) == pytest.approx(result.memberships[7])


def test_a_lost_signal_belongs_to_all_clusters_equally():
    shares, novelty = EXAMPLE.outputs([2, np.nan])
    assert shares == pytest.approx([1 / 3] * 3) == EXAMPLE([2, np.nan]).tolist()
    assert novelty > 1
    assert not EXAMPLE.jacobian([2, np.nan]).any()


@pytest.mark.parametrize("properties", KINDS, ids=str)
def test_a_model_or_its_file_gives_the_models_outputs(properties, tmp_path):
    model, path = cluster(pressure_log(), **properties).model, tmp_path / "модель.json"
    model.save(path)
    points = np.vstack([pressure_log()[::40], [0, 5, 0]])
    for membership in map(Membership, (model, path, str(path))):
        shares, novelties = zip(*map(membership.outputs, points), strict=True)
        assert shares == pytest.approx(model.predict(points))
        assert novelties == pytest.approx(model.novelty(points))
        assert max(novelties[:-1]) < 1 < novelties[-1]
        assert membership.result is None


@pytest.mark.parametrize("properties", KINDS, ids=str)
def test_the_jacobian_equals_finite_differences(properties):
    membership = Membership(cluster(pressure_log(), **properties))
    partition = membership.model.partition
    between = [(a + b) / 2 + [0.1, 0, 1e-5] for a in partition.centers for b in partition.centers]
    for point in [*pressure_log()[::30], *between]:
        expected = differences(lambda x: np.hstack(membership.outputs(x)), point)
        found = (membership.jacobian(point) * SPREADS)[:, [0, 2]]
        assert found == pytest.approx(expected, rel=1e-5, abs=1e-7)
        # What an algorithm of the user's own inherits.
        inherited = (Partition.jacobian(partition, point) * SPREADS)[:, [0, 2]]
        assert inherited == pytest.approx(expected[:-1], rel=1e-4, abs=1e-6)


@pytest.mark.parametrize("algorithm", ["fcm", "gustafson_kessel"])
def test_memberships_are_flat_on_a_centre(algorithm):
    membership = Membership(algorithm=algorithm)
    center = membership.model.centers[1]
    for point in (center, np.nextafter(center, 99), center + 1e-14):
        assert membership.jacobian(point)[:-1] == pytest.approx(0, abs=1e-12)


def test_rules_from_a_model_or_its_file(tmp_path):
    points = pressure_log()
    target = np.tanh((points[:, 0] - 101_350) / 20) + 100 * points[:, 2]
    model = fit_rules(points, target, max_rules=3)
    model.save(tmp_path / "rules.json")
    for block in (FuzzyModel(model), FuzzyModel(tmp_path / "rules.json")):
        assert list(map(block, points[::30])) == pytest.approx(model.evaluate(points[::30]))
        slopes = (block.jacobian(points[0]) * SPREADS)[0, [0, 2]]
        assert slopes == pytest.approx(differences(block, points[0]), rel=1e-5)
        assert block([1, np.inf, 1]) == pytest.approx(target.mean())
        assert not block.jacobian([1, np.inf, 1]).any()
    with pytest.raises(FuzzyBlockError, match="rules, not clusters"):
        Membership(tmp_path / "rules.json")


def test_dbscan_noise_belongs_nowhere():
    membership = Membership(algorithm="dbscan", radius=1.2)
    assert membership([2, 2]).tolist() == [1, 0, 0]
    assert not membership([50, 50]).any()


def test_a_blank_file_name_is_no_model():
    assert Membership("", n_clusters=2).result.n_clusters == 2


def test_one_variable_from_an_array():
    assert Membership(x_data=LEVELS)(4.0) == pytest.approx(cluster(LEVELS).predict([4.0])[0])


@pytest.mark.parametrize("columns", [2, "2", "level", ["Level"], (2,)])
def test_one_variable_from_a_file(tmp_path, columns):
    path = tmp_path / "log.csv"
    path.write_text("t;level\n" + "".join(f"{t};{h}\n" for t, h in enumerate(LEVELS)))
    membership = Membership(file_name=path, columns=columns)
    assert membership.result.centers == pytest.approx(cluster(LEVELS).centers)
    assert Membership(file_name=path, columns="t; level").result.centers.shape == (3, 2)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: EXAMPLE(1.0), "2, not 1"),
        (lambda: Membership([[1, 2], [3, 4]]), "clusters: expected"),
        (lambda: Membership(cluster(LEVELS), n_clusters=2), "n_clusters: .*already given"),
        (lambda: Membership(algorithm="dbscan", radius=1e-6), "noise"),
        (lambda: Membership("absent.json"), "Cannot open the model"),
        (lambda: FuzzyModel(EXAMPLE.model), "model: expected"),
        (lambda: Membership(x_data=[]), "no points"),
        (lambda: Membership(file_name="log.csv", columns=0), "columns"),
        (lambda: Membership(input_mode="file", columns=1), "file_name"),
    ],
)
def test_refusals(make, message):
    with pytest.raises(FuzzyBlockError, match=message):
        make()
