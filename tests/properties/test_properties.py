import json
from typing import Annotated

import jsonschema
import numpy as np
import pytest
import update_schemas
from hypothesis import given
from hypothesis import strategies as st

from fuzzy_block import FuzzyBlockError
from fuzzy_block.clustering import ALGORITHMS
from fuzzy_block.common.resources import resource_folder
from fuzzy_block.properties import (
    PROPERTIES,
    FileProperties,
    Properties,
    Property,
    allowed_values,
    as_text,
    changed,
    checked,
    properties_schema,
)
from fuzzy_block.properties.values import Columns, Positive


def committed(name):
    return json.loads((resource_folder("schemas") / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", update_schemas.SCHEMAS)
def test_the_committed_schemas_are_current(name):
    assert committed(name) == update_schemas.SCHEMAS[name](), "run tools/update_schemas.py"
    jsonschema.Draft202012Validator.check_schema(committed(name))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("more", [{}, {"input_mode": "file"}, {"n_clusters": "auto"}])
def test_the_schema_carries_the_rules_for_showing(algorithm, more):
    schema, settings = committed("properties.schema.json"), {"algorithm": algorithm, **more}
    properties = changed(Properties(), settings)
    jsonschema.validate(properties.model_dump(mode="json"), schema)
    shown = [
        name
        for name, entry in schema["properties"].items()
        if jsonschema.Draft202012Validator(entry["x-shown-when"]).is_valid(settings)
    ]
    assert shown == properties.visible()


def test_the_documented_properties_show_as_documented():
    def documented(**settings):
        return {n for n in changed(Properties(), settings).visible() if PROPERTIES[n].documented}

    always = {"input_mode", "algorithm"}
    iterative = {"n_clusters", "tolerance", "max_iterations", "fuzzifier"}
    subtractive = {"influence_range", "squash_factor", "accept_ratio", "reject_ratio"}
    assert documented() == always | iterative | {"x_data", "y_data"}
    assert documented(algorithm="subtractive", file_name="a") == always | subtractive | {
        "file_name"
    }


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("tolerance", "1,5e-9", 1.5e-9),
        ("n_clusters", " Auto", "auto"),
        ("n_clusters", np.int64(4), 4),
        ("x_data", "[1, 2.5, 3]", (1, 2.5, 3)),
        ("x_data", "1; 2,5; 3", (1, 2.5, 3)),
        ("x_data", np.arange(3), (0, 1, 2)),
        ("influence_range", "12,5 %", "12.5%"),
        ("influence_range", "0,5", 0.5),
        ("influence_range", "[30%, 2]", ("30%", 2)),
        ("influence_range", np.array([1, 2]), (1, 2)),
        ("columns", "2 3", (2, 3)),
        ("columns", "t,p", ("t", "p")),
        ("columns", 3, (3,)),
        ("columns", "2-4, 7", ("2-4", 7)),
        ("columns", "Flow rate", ("Flow rate",)),
        ("columns", "Ток, А", ("Ток, А",)),
        ("time_column", "None", "none"),
        ("time_column", None, "none"),
        ("time_column", "2", 2),
        ("time_column", "Time", "Time"),
        ("missing_values", "-200; 999,9", (-200, 999.9)),
        ("missing_values", -1, (-1,)),
        ("sheet", 2, "2"),
        ("cluster_names", "closed,open", ("closed", "open")),
        ("cluster_names", "low, idle; ; full load", ("low, idle", "", "full load")),
        ("cluster_names", ["a,b"], ("a,b",)),
        ("min_duration", "1,5", 1.5),
        ("fuzzifier", "AUTO", "auto"),
        ("influence_range", "auto", "auto"),
        ("columns", "Ток, А; 4", ("Ток, А", 4)),
        ("columns", "[V] in; out [V]", ("[V] in", "out [V]")),
        ("columns", '"a;b"; "2"', ("a;b", "2")),
        ("file_name", '"C:\\my data.txt"', "C:\\my data.txt"),
        ("initial_centers", "[1 2; 8 5]", ((1, 2), (8, 5))),
    ],
)
def test_values_are_taken_as_people_give_them(name, given, value):
    assert checked(name, given) == value


@pytest.mark.parametrize(
    "settings",
    [
        {"fuzzifier": 1},
        {"tolerance": float("nan")},
        {"tolerance": "__import__('os')"},
        {"n_clusters": 2.5},
        {"n_clusters": True},
        {"n_clusters": 2001},
        {"algorithm": "kmeans"},
        {"accept_ratio": 1.1},
        {"reject_ratio": 0.5},
        {"influence_range": "0%"},
        {"influence_range": []},
        {"x_data": [1, "two"]},
        {"x_data": [[1, 2], [3, 4]]},
        {"time_column": 0},
        {"header_line": 0},
        {"missing_values": "lots"},
        {"min_duration": -1},
        {"columns": [0, 1]},
        {"encoding": "rot13"},
        {"initial_centers": [[1, 2]], "n_clusters": 2},
    ],
    ids=str,
)
def test_a_refusal_names_the_property(settings):
    with pytest.raises(FuzzyBlockError) as refusal:
        changed(Properties(), settings)
    assert refusal.value.property_name == next(iter(settings))


finite = st.floats(allow_nan=False, allow_infinity=False)
positive = st.floats(1e-300, 1e300)
names = st.text('ab2 ,;"[]Ж', min_size=1, max_size=5).filter(lambda name: name == name.strip())


@given(
    st.fixed_dictionaries(
        {
            "tolerance": positive,
            "x_data": st.lists(finite),
            "influence_range": st.lists(positive | st.just("2.5%"), min_size=2) | positive,
            "initial_centers": st.lists(st.tuples(finite, finite), max_size=3),
            "columns": st.lists(st.integers(1, 99) | names, min_size=1, max_size=4),
            "cluster_names": st.lists(names, max_size=3),
            "missing_values": st.lists(finite, min_size=1, max_size=3),
        }
    )
)
def test_every_value_survives_being_shown_as_text(settings):
    for name, value in changed(Properties(), settings):
        assert checked(name, as_text(value)) == value


class Amplified(FileProperties):
    gain: Annotated[Positive, Property("Gain", "What the signals are multiplied by.")] = 1.0


def test_another_block_inherits_the_reading_properties():
    properties = changed(Amplified(), {"file_name": "a.csv", "columns": "2 3", "gain": "0,5"})
    assert (properties.gain, properties.for_stage("reading")["columns"]) == (0.5, (2, 3))
    assert properties.visible()[:4] == ["file_name", "columns", "time_column", "gain"]
    assert allowed_values("gain", Amplified) == "a number > 0"
    assert properties_schema(Amplified)["properties"]["gain"]["title"] == "Gain"
    with pytest.raises(FuzzyBlockError, match="no such property"):
        changed(properties, {"n_clusters": 2})


def test_an_algorithm_registered_later_is_offered_with_its_properties(monkeypatch):
    with pytest.raises(FuzzyBlockError):
        checked("algorithm", "toy")
    monkeypatch.setitem(ALGORITHMS, "toy", ALGORITHMS["fcm"]._replace(settings=("radius", "seed")))
    settings = changed(Properties(), {"algorithm": "toy"}).for_stage("algorithm")
    assert settings == {"radius": "auto", "seed": 0}
    assert "toy" in allowed_values("algorithm")
    assert "toy" in properties_schema()["properties"]["algorithm"]["enum"]


def test_a_lent_declaration_keeps_its_range_and_takes_changes():
    class Other(FileProperties):
        columns: Columns = FileProperties.lend("columns", default=("all",))
        accept_ratio: float = Properties.lend("accept_ratio", advanced=True)

    assert (Other().columns, Other().accept_ratio) == (("all",), 0.5)
    assert checked("columns", '"2"; 3', Other) == ("2", 3)
    assert Other.declared()["accept_ratio"].advanced
    assert not PROPERTIES["accept_ratio"].advanced
    assert allowed_values("accept_ratio", Other) == "a number > 0 and ≤ 1"
    assert checked("accept_ratio", "0,25", Other) == 0.25
