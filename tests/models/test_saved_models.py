import json
import pickle
from contextlib import suppress
from dataclasses import FrozenInstanceError
from functools import cache, reduce
from itertools import product
from operator import getitem
from pathlib import Path

import jsonschema
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fuzzy_block import FuzzyBlockError, Model, cluster, load_model, load_points
from fuzzy_block.data.example import pump_log
from fuzzy_block.models import storage

SCHEMA = Path(__file__).parents[2] / "schemas" / "model.schema.json"
VERSION_1 = Path(__file__).parent / "version_1"
NAMES = ["Ток, А", 'p "2"\n', "flow"]
KINDS = {
    "fcm": {},
    "manhattan": {"metric": "manhattan", "fuzzifier": 1.5},
    **{name: {"algorithm": name} for name in ("gustafson_kessel", "gath_geva", "subtractive")},
    "dbscan": {"algorithm": "dbscan", "scaling": "zscore", "radius": 0.3},
}


def frame(day=0):
    return pd.DataFrame(pump_log(day).table.values[::12, [3, 2, 7]], columns=NAMES)


@cache
def fitted(kind="fcm"):
    return cluster(frame(), cluster_names="low, high", **KINDS[kind])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


@pytest.mark.parametrize("kind", KINDS)
def test_a_loaded_model_gives_the_same_bits_and_the_same_file(kind, path):
    result, later = fitted(kind), pd.concat([frame(1), frame(1)[:3] * 1e60])
    result.model.save(path)
    text, loaded = path.read_bytes(), load_model(path)
    for model in (loaded, Model.from_plain(loaded.to_plain()), pickle.loads(pickle.dumps(loaded))):
        assert_array_equal(model.predict(later), result.predict(later))
        assert_array_equal(model.novelty(later), result.model.novelty(later))
        assert model.cluster_names[:2] == ("low", "high")
    assert np.isfinite(loaded.novelty(later)).all()
    loaded.save(path)
    assert path.read_bytes() == text
    assert kind == "dbscan" or len(text) < 5000
    jsonschema.validate(json.loads(text), json.loads(SCHEMA.read_bytes()))


def test_the_schema_is_current():
    assert json.loads(SCHEMA.read_bytes()) == storage.model_schema(), "run tools/update_schemas.py"


@pytest.mark.parametrize("kind", KINDS)
def test_applying_a_model_to_its_own_table_gives_what_fitting_gave(kind):
    result = fitted(kind)
    applied = result.model.apply(frame())
    assert_array_equal(applied.memberships, result.memberships)
    assert_array_equal(applied.labels, np.where(result.novelty > 1, -1, result.labels))
    assert_array_equal(applied.scales, result.scales)
    assert applied.offers >= {"novelty", "noise"} | result.partition.offers
    assert applied.objective is None
    assert applied.model.to_plain() == result.model.to_plain()


@pytest.mark.parametrize("kind", KINDS)
def test_one_point_gets_what_it_gets_among_many(kind):
    model = fitted(kind).model
    points = np.r_[frame(1)[::20], model.centers, model.centers * -1e6, model.centers * 1e140]
    one_by_one = [model.partition.assign_point(point) for point in points]
    assert_allclose(one_by_one, model.predict(points), rtol=1e-8, atol=1e-12)
    novelties = [model.envelope.novelty_at(point) for point in points]
    assert_allclose(novelties, model.novelty(points), rtol=1e-8, atol=1e-12)


@pytest.mark.parametrize("kind", KINDS)
def test_a_used_result_can_be_pickled(kind):
    result = fitted(kind)
    used = [result.notes, result.episodes, result.summary.telling, result.validity]
    result.predict(frame(1)), result.model, result.k_distances
    copy = pickle.loads(pickle.dumps(result))
    assert [copy.notes, copy.episodes, copy.summary.telling, copy.validity] == used
    assert_array_equal(copy.predict(frame(1)), result.predict(frame(1)))


def test_a_model_is_frozen():
    model = fitted().model
    with pytest.raises(FrozenInstanceError):
        model.names = ()
    with pytest.raises(ValueError, match="read-only"):
        model.centers[0] = 0


@pytest.mark.parametrize(
    ("points", "settings"),
    [
        (np.eye(4), {"algorithm": "dbscan", "radius": 0.1}),
        ([[3.0, 0.0]], {"n_clusters": 1}),
        (np.c_[[1, 2, 3, 8, 9, 11], np.ones(6)], {"algorithm": "gath_geva", "n_clusters": 2}),
        (np.c_[[1, 2, 8, 9], np.ones(4)], {"algorithm": "subtractive"}),
        (np.array([1, 2, 8, 9]) * 1e-200, {"n_clusters": 2}),
        (np.array([1, 2, 8, -9]) * 1e149, {"n_clusters": 2}),
    ],
)
def test_odd_tables_make_models_that_know_them(points, settings, path):
    result = cluster(points, **settings)
    result.model.save(path)
    applied = load_model(path).apply(points)
    assert_array_equal(applied.labels, result.labels)
    assert applied.episodes


def test_columns_go_by_name():
    model, later = fitted().model, frame(1)
    wanted = model.predict(later.to_numpy())
    assert_array_equal(model.predict(later.iloc[:, ::-1].assign(remark="text")), wanted)
    assert_array_equal(model.predict(later.rename(columns=str.upper).iloc[:, ::-1]), wanted)
    assert_allclose(model.predict(later.iloc[5, ::-1]), wanted[5:6])
    assert_allclose(model.predict(later.iloc[5].tolist()), wanted[5:6])


@pytest.mark.parametrize(
    ("points", "words"),
    [
        (frame().rename(columns={"flow": "level"}), "needs the column “flow”.*level"),
        (frame().iloc[0, :2], "needs the column “flow”"),
        (frame().iloc[:, [0, 1, 2, 2]], "Several columns are called “flow”"),
        (np.ones((5, 2)), "takes 3 coordinates, but these points have 2"),
    ],
)
def test_other_columns_are_refused(points, words):
    for use in (fitted().predict, fitted().model.novelty, fitted().model.apply):
        with pytest.raises(FuzzyBlockError, match=words):
            use(points)


def test_a_model_without_names_takes_columns_in_order():
    model = cluster(frame().to_numpy()).model
    assert model.columns is None
    assert model.apply(frame(1)).names == tuple(NAMES)


@pytest.mark.parametrize("header", ["", "t a b t", "t a b c"])
def test_a_model_knows_which_columns_of_a_file_to_read(header, path):
    log = path.with_name("log.txt")
    np.savetxt(log, pump_log().table.values[::12, :4], header=header, comments="")
    result = cluster(load_points(log, columns=[4, 1]))
    result.model.save(path)
    model = load_model(path)
    assert_array_equal(model.predict(load_points(log, columns=model.columns)), result.memberships)


def test_apply_takes_the_options_of_a_report_and_no_others():
    model, later = fitted().model, frame(1)
    later.iloc[3, 0] = np.nan
    applied = model.apply(later, cluster_names="a;b;c", min_duration=1e6, skip_incomplete=True)
    assert (applied.cluster_names, len(applied.episodes)) == (("a", "b", "c"), 1)
    with pytest.raises(FuzzyBlockError, match="n_clusters: not used"):
        model.apply(frame(1), n_clusters=2)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"version": 1', '"version": 2', "newer format 2"),
        ("fuzzy-block model", "fuzzy-block schematic", "not a model"),
        ('"round"', '"os.system"', "partition: the kind “os.system” is not known"),
        ('"fuzzifier": 2.0', '"fuzzifier": 1.0', "partition.fuzzifier has a wrong value"),
        ('"fuzzifier": 2.0', '"fuzzifier": NaN', "partition.fuzzifier has a wrong value"),
        ('"fuzzifier": 2.0,', "", "partition.fuzzifier is missing"),
        ('"named"', '"extra": 1, "named"', "extra is not known"),
        (', "flow"]', "]", "centers has a wrong value"),
        ("[0,1,2]", "[0,1,7]", "axes has a wrong value"),
        ('"metric"', "metric", "damaged at line"),
    ],
)
def test_a_damaged_file_is_refused_with_the_reason(old, new, words, path):
    fitted().model.save(path)
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(FuzzyBlockError, match=rf"model\.json: .*{words}"):
        load_model(path)


def places(plain, above=()):
    parts = plain.items() if isinstance(plain, dict) else enumerate(plain[:1])
    for key, part in parts:
        yield (*above, key)
        if isinstance(part, dict | list):
            yield from places(part, (*above, key))


@pytest.mark.parametrize("kind", KINDS)
def test_whatever_is_changed_in_a_file_it_is_refused_or_it_works(kind):
    whole = json.dumps(
        fitted(kind).model.to_plain() | {"format": storage.FORMAT.name, "version": 1}
    )
    points = frame(1).to_numpy()[:4]
    wrong_values = [None, [], [[]], "x", -1, 0, 1e308, 10**400]
    for (*above, key), wrong in product(places(json.loads(whole)), wrong_values):
        plain = json.loads(whole)
        reduce(getitem, above, plain)[key] = wrong
        with suppress(FuzzyBlockError):
            model = storage.FORMAT.parse(json.dumps(plain).encode(), storage._built)
            assert np.isfinite(np.c_[model.predict(points), model.novelty(points)]).all()


def test_a_missing_file_a_folder_and_a_file_too_large(path, monkeypatch):
    for name, words in ((path, "no such file"), (path.parent, "a folder"), (None, "name of")):
        with pytest.raises(FuzzyBlockError, match=words):
            load_model(name)
    path.write_text("[" * 200)
    monkeypatch.setattr(storage, "FORMAT", storage.FORMAT._replace(max_bytes=100))
    for use in (load_model, fitted().model.save):
        with pytest.raises(FuzzyBlockError, match="cannot exceed"):
            use(path)
    assert path.read_text() == "[" * 200


def test_the_suffix_of_another_format_is_refused(tmp_path):
    with pytest.raises(FuzzyBlockError, match=r"pump\.fmu"):
        fitted().model.save(tmp_path / "pump.fmu")


def test_an_older_file_is_migrated_as_it_loads(path, monkeypatch):
    fitted().model.save(path)
    later = storage.FORMAT._replace(version=2, migrations={1: lambda old: old.update(named=False)})
    monkeypatch.setattr(storage, "FORMAT", later)
    assert not load_model(path).named


@pytest.mark.parametrize("kind", [*KINDS, "rules"])
def test_the_files_of_version_1_give_what_they_always_gave(kind):
    jsonschema.validate(*(json.loads(p.read_bytes()) for p in (VERSION_1 / f"{kind}.json", SCHEMA)))
    recorded = json.loads((VERSION_1 / "outputs.json").read_bytes())
    model, points = load_model(VERSION_1 / f"{kind}.json"), np.array(recorded["points"])
    if kind == "rules":
        found = model.evaluate(points[:, :-1])
    else:
        found = np.c_[model.predict(points), model.novelty(points)]
    assert_allclose(found, recorded[kind], rtol=1e-9, atol=1e-12)
